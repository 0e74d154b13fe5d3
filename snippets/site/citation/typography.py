"""The rules of CSL for case, initials and quotation marks."""

import re
import unicodedata

# The stop words of the CSL specification.
_STOP_WORD = re.compile(
    "a|an|and|as|at|but|by|down|for|from|in|into|nor|of|on|onto|or|over|so|the|till|to|up|via"
    "|with|yet"
)
# A word stands between spaces, dashes, brackets or quotes; "np.log" and "f(x)" are not words.
_WORD = re.compile(
    r"""(?<![^\s–—-])([("“‘']*)([^\W\d_]+(?:['’]\w+)?)(?=[)"”’'.,:;?!]*(?![^\s–—-]))"""
)


def title_case(title: str) -> str:
    """Capitalise an English title, but not its symbols: π is not Π, and n is not N.

    >>> title_case("The log-likelihood of π for n trials: a first look")
    'The Log-Likelihood of π for n Trials: A First Look'
    """

    def cased(match: re.Match[str]) -> str:
        opening, word = match.groups()
        before, after = title[: match.start()].rstrip(), title[match.end() :]
        starts_or_ends = not before or before[-1] in ":?!" or not re.search(r"\w", after)
        is_latin = unicodedata.name(word[0], "").startswith("LATIN")
        is_symbol = not is_latin or (len(word) == 1 and word != "a")
        if is_symbol or not word.islower() or (_STOP_WORD.fullmatch(word) and not starts_or_ends):
            return match[0]
        return opening + word.capitalize()

    return _WORD.sub(cased, title)


def initials(given_names: str) -> str:
    """Shorten given names, keeping hyphens and any particle between them.

    >>> initials("Jean-Émile de Paul")
    'J.-É. de P.'
    """
    names = given_names.replace(".", ". ").replace(". -", ".-").split()
    return " ".join(
        name if position and name.islower() else re.sub(r"(\w)[^-]*", r"\1.", name)
        for position, name in enumerate(names)
    )


def punctuated(text: str, mark: str) -> str:
    """Add a full stop or comma: inside a closing quote, and no full stop after another stop.

    >>> punctuated('The "best"', "."), punctuated("Why?", ".")
    ('The "best."', 'Why?')
    """
    body = text.rstrip('"”')
    if mark == "." and body.endswith((".", "?", "!")):
        return text
    return body + mark + text[len(body) :]


def nested(text: str) -> str:
    """Turn double quotes into single ones, for text that is itself in quotes."""
    return re.sub(r'["“]([^"“”]*)["”]', r"‘\1’", text)
