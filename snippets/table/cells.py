"""What the text of a cell means: a name, a missing value, a count or a number."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from decimal import Decimal

from snippets._checks import MAX_COUNT
from snippets._text import lower

MISSING = frozenset({"", "NA", "N/A", "n/a", "#N/A", "NaN"})
"""What R, pandas, Excel and people write for no value."""

_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\u00ad"))
# East Asian keyboards' wide letters. NFKC would do more, and make tʰ into th.
_PLAIN = _INVISIBLE | {code + 0xFEE0: code for code in range(0x21, 0x7F)}
# Three zeros may be a thousand, so they stay.
_WHOLE_WITH_DECIMALS = re.compile(r"(-?[0-9]+)[.,](?!000$)0+")
_PADDED_NUMBER = re.compile(r"\+?0*([0-9]+?)(?:[.,]000)?")
_COUNT = re.compile(r"\+?[0-9]{1,20}|[0-9](\.[0-9]{1,20})?[eE]\+?[0-9]{1,2}")
_NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,3})?")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}([,. '’])[0-9]{3}(\1[0-9]{3}){0,4}")


class Merged(str):
    """The value of a merged cell, on one of its rows after the first."""


def tidy(cell: str) -> str:
    """A cell without the differences that nobody means.

    Examples:
        >>> tidy("  noun   phrase "), tidy("1.0"), tidy("1,0"), tidy("1.10")
        ('noun phrase', '1', '1', '1.10')
    """
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", cell.translate(_PLAIN))
    cell = " ".join(cell.split())
    return whole[1] if (whole := _WHOLE_WITH_DECIMALS.fullmatch(cell)) else cell


def likeness(name: str) -> str:
    """What two tidy cells share if they may or may not be meant as one.

    Examples:
        >>> likeness("PP") == likeness("pp"), likeness("07") == likeness("7")
        (True, True)
    """
    number = _PADDED_NUMBER.fullmatch(name) if len(name) < 30 else None
    return number[1] if number else lower(name).replace("’", "'").rstrip(".") or name


def find(name: str, names: Iterable[str]) -> list[str]:
    """The names that equal this one, or else those that look like it."""
    name, names = tidy(name), list(names)
    return [n for n in names if n == name] or [n for n in names if likeness(n) == likeness(name)]


def count(cell: str, *, commas_group: bool) -> int:
    """The whole number in a tidy cell.

    Examples:
        >>> count("1e+05", commas_group=False), count("1,200", commas_group=True)
        (100000, 1200)
    """
    if grouped := _GROUPED.fullmatch(cell):
        mark, digits = grouped[1], cell.replace(grouped[1], "")
        if not grouped[2] and (mark == "." or (mark == "," and not commas_group)):
            raise ValueError(
                f"may mean {digits} or have three decimals. Save counts as plain digits"
            )
        cell = digits
    if not _COUNT.fullmatch(cell) or (number := Decimal(cell)) != int(number):
        raise ValueError("is not a count. A count is a whole number, 0 or more")
    if number > MAX_COUNT:
        raise ValueError(f"is above the limit of {MAX_COUNT:,}")
    return int(number)


def numbers(cells: Collection[str], delimiter: str | None) -> dict[str, float | str]:
    """The number in each tidy cell of a column, or what is wrong with it.

    Examples:
        >>> numbers(["1,5", "−2", "1,250"], ";"), numbers(["1,250", "1.5"], ",")
        ({'1,5': 1.5, '−2': -2.0, '1,250': 1.25}, {'1,250': 1250.0, '1.5': 1.5})
    """
    # A mark parts thousands, and not decimals, only if it could do so in every cell that has it.
    may_group = {
        mark: all(_GROUPED.fullmatch(cell.lstrip("-−")) for cell in cells if mark in cell)
        for mark in ",."
    }
    is_unclear = {",": delimiter != ",", ".": delimiter == ";"}
    is_mixed = any(not re.search("[,.]", cell) for cell in cells)

    def number(cell: str) -> float | str:
        for mark in (mark for mark in ",." if mark in cell and may_group[mark]):
            if is_unclear[mark] and (is_mixed or delimiter != ";"):
                return "may have a mark for thousands, or three decimals. Save it as plain digits"
            cell = cell.replace(",", "") if delimiter == "," else cell
        cell = cell.replace(",", ".").replace("−", "-")
        if not _NUMBER.fullmatch(cell) or abs(float(cell)) > 1e100:
            return "is not a number"
        return float(cell)

    return {cell: number(cell) for cell in cells}


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell.removesuffix("%").strip().replace(",", ".")))
