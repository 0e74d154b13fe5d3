"""STIX Two Math, cut down to the glyphs that the site uses."""

import hashlib
import io
import string
from contextlib import suppress
from importlib.metadata import distribution, version
from pathlib import Path
from unicodedata import lookup, name

from platformdirs import user_cache_path

from snippets._files.atomic import write_atomically

_FONT = "ziamath/fonts/STIXTwoMath-Regular.ttf"
# Always there, so that a new number or root never needs a new font.
_ALWAYS = string.digits + ".,−√ "


def math_font(glyphs: set[str]) -> bytes:
    """A WOFF2 font. Cutting is slow, so results are kept in the user's cache folder."""
    text = "".join(sorted({*_ALWAYS, *glyphs, *map(_italic, glyphs)}))
    recipe = f"{text} {version('ziamath')} {version('fonttools')}".encode()
    key = hashlib.sha256(recipe + Path(__file__).read_bytes()).hexdigest()
    cached = user_cache_path("mle-lesson") / f"{key}.woff2"
    with suppress(OSError):
        return cached.read_bytes()
    font = _cut(text)
    with suppress(OSError):
        cached.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(cached, font)
    return font


def _italic(letter: str) -> str:
    """The letter that a browser draws for a one-letter identifier."""
    plain = name(letter, "").replace("LATIN ", "").replace("GREEK ", "").replace("LETTER ", "")
    try:
        return lookup(f"MATHEMATICAL ITALIC {plain.replace('LUNATE ', '')}")
    except KeyError:
        return "ℎ" if letter == "h" else letter


def _cut(text: str) -> bytes:
    from fontTools import subset

    # The shapes for scripts double the font, and Chromium ignores them. Firefox's primes need them.
    features = ["dtls", "flac", *(["ssty"] if set(text) & set("′″‴⁗‵‶‷") else [])]
    options = subset.Options(flavor="woff2", hinting=False, layout_features=features)
    options.name_IDs += [13, 14]  # the licence
    font = subset.load_font(str(distribution("ziamath").locate_file(_FONT)), options)
    cutter = subset.Subsetter(options)
    # A browser draws an accent from the combining form of its character.
    cutter.populate(text=text + "\u0302\u0303\u0304\u0305")
    cutter.subset(font)
    subset.save_font(font, output := io.BytesIO(), options)
    return output.getvalue()
