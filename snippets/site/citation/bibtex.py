"""One BibTeX entry that suits classic BibTeX, natbib and biblatex alike."""

import hashlib
import re
import unicodedata
from functools import cache
from typing import Any

from snippets.site.citation.record import Author, Record

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")

_SIGNS = {
    # BibTeX counts even an escaped brace, so a lone \{ would swallow the rest of the file.
    ord("{"): r"\textbraceleft",
    ord("}"): r"\textbraceright",
    ord("|"): r"\textbar",  # a bare one prints as a dash
}
# pdflatex stops at a combining accent, as in an estimate's hat.
_MATH_ACCENTS = {"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar"}
_ACCENTED_SYMBOL = re.compile(rf"(\w)([{''.join(_MATH_ACCENTS)}])")


def _accented_symbol(match: re.Match[str]) -> str:
    return rf"\ensuremath{{\{_MATH_ACCENTS[match[2]]}{{{_latex(match[1])}}}}}"


@cache
def _encoder() -> Any:
    from pylatexenc import latexencode  # type: ignore[import-untyped]

    rule = latexencode.UnicodeToLatexConversionRule
    return latexencode.UnicodeToLatexEncoder(
        conversion_rules=[
            rule(latexencode.RULE_DICT, _SIGNS),
            rule(latexencode.RULE_REGEX, [(_ACCENTED_SYMBOL, _accented_symbol)]),
            "defaults",
        ],
        replacement_latex_protection="braces-all",  # BibTeX sorts and abbreviates {\'E} as a letter
        unknown_char_warning=False,
    )


def entry(record: Record) -> str:
    """The page as a ``@misc`` entry, the only fitting type that every style knows."""
    release, date = record.release, record.release.date
    fields = {
        "author": " and ".join(map(_name, release.authors)),
        "title": "{" + _latex(record.title) + "}",  # or a style may change the case of π and MLE
        "howpublished": _latex(record.container),
        "note": _latex(". ".join(release.notes)),  # classic styles ignore a `version` field
        "year": date and str(date.year),
        "date": date and date.isoformat(),
        "doi": release.doi,
        "url": record.url,
    }
    lines = [f"  {name} = {{{value}}}," for name, value in fields.items() if value]
    if date:
        # Unbraced, the month is a macro that each style spells in its own way.
        lines.append(f"  month = {_MONTHS[date.month - 1]},")
    return "\n".join([f"@misc{{{key(record)},", *lines, "}"])


def key(record: Record) -> str:
    """A key such as ``maximum2027.lesson.pmf:v1.0``, different for every page and version."""
    year = record.release.date.year if record.release.date else ""
    stem = f"{[*_ascii_words(record.site), 'site'][0]}{year}"
    parts = _ascii_words(record.slug)
    name = ".".join([stem, *parts])
    if "/".join(parts) != record.slug:
        # The slug lost a capital or a sign, so another page could have the same words.
        name += f":{hashlib.sha256(record.slug.encode()).hexdigest()[:8]}"
    version = re.sub(r"[^a-z0-9._+-]+", "-", record.release.version.lower())
    return f"{name}:v{version}" if version else name


def _ascii_words(text: str) -> list[str]:
    unaccented = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return re.findall(r"[a-z0-9]+(?:-[a-z0-9]+)*", unaccented.lower())


def _latex(text: str) -> str:
    if re.fullmatch(r"[A-Za-z0-9 .,:;()/-]*", text):
        return text  # most sites never need to load the encoder
    # TeX has no straight double quote: the encoder would close the quotation at both ends.
    return str(_encoder().unicode_to_latex(re.sub(r'"([^"]*)"', r"“\1”", text)))


def _name(author: Author) -> str:
    if author.is_single_name:
        return "{" + _latex(author.family) + "}"
    parts = [author.surname, author.suffix] if author.suffix else [author.surname]
    return ", ".join(_name_part(part) for part in [*parts, author.given])


def _name_part(text: str) -> str:
    """Brace what BibTeX would take for the end of a name or of one of its parts."""
    return re.sub(r"(?i),|(?<!\S)and(?!\S)", r"{\g<0>}", _latex(text)) or "{}"
