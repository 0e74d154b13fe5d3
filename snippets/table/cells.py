"""What the text of a cell means: a name, a missing value or a count."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal

from snippets._checks import MAX_COUNT
from snippets._text import lower

MISSING = frozenset({"", "NA", "N/A", "n/a", "#N/A", "NaN"})
"""What R, pandas, Excel and people write for no value."""

FAILED_FORMULAS = frozenset({"#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#SPILL!", "#VALUE!"})

_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\u00ad"))
# East Asian keyboards' wide letters. NFKC would do more, and make tʰ into th.
_PLAIN = _INVISIBLE | {code + 0xFEE0: code for code in range(0x21, 0x7F)}
# Three zeros may be a thousand, so they stay.
_WHOLE_WITH_DECIMALS = re.compile(r"(-?[0-9]+)[.,](?!000$)0+")
_PADDED_NUMBER = re.compile(r"\+?0*([0-9]+?)(?:[.,]000)?")
_COUNT = re.compile(r"\+?[0-9]{1,20}|[0-9](\.[0-9]{1,20})?[eE]\+?[0-9]{1,2}")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}([,. '’])[0-9]{3}(\1[0-9]{3}){0,4}")


class TableError(ValueError):
    """A table cannot be read, or lacks what was asked for. The message says where and why.

    Attributes:
        problem: The place and the cause.
        option: The option that settles it, if one does: "sheet", "header" or "lookalikes".
    """

    def __init__(self, problem: str, option: str | None = None) -> None:
        super().__init__(f"{problem} {_WAYS_OUT[option]}" if option else problem)
        self.problem, self.option = problem, option


_WAYS_OUT = {
    "sheet": "Choose one with --sheet NAME.",
    "header": "If the columns are named in another row, give its number with --header ROW.",
    "lookalikes": "Correct the file, or say what they are: --lookalikes same, or different.",
}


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


def quoted(name: str) -> str:
    """A cell's text, set off in a message."""
    return f"“{name[:60]}…”" if len(name) > 60 else f"“{name}”"


def listed(names: Iterable[str], limit: int = 30) -> str:
    """Names in the order given, for a message."""
    names = list(names)
    more = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return ", ".join(map(quoted, names[:limit])) + more
