"""Rows that sum up or remark on the data, and would spoil the counts if taken for data."""

import re
from collections import Counter

from snippets.table.cells import MISSING, tidy
from snippets.table.layout import Table

_TOTAL = re.compile(r"(.{0,40} |sub)?totals?\b.{0,12}|(sum|all|overall):?", re.IGNORECASE)


def is_footer(table: Table, row: list[str]) -> bool:
    """Whether a row of tokens is a lone note or sum, or is labelled as a total."""
    filled = [cell for cell in map(tidy, row) if cell]
    if len(filled) == 1:
        return len(list(filter(None, table.columns))) > 1
    return bool(_TOTAL.fullmatch(filled[0])) and (filled[-1].isdigit() or len(filled) < len(row))


def is_subheading(row: list[str], below: list[list[str]]) -> bool:
    """Whether a row at the top describes the columns, as a row of units or of codes does.

    It has no cell in common with the rows below, and in some column that is out of place:
    the others hold numbers, or keep to a few values.
    """
    is_out_of_place = False
    for cell, *others in zip(row, *below, strict=True):
        values = Counter(value for value in map(tidy, others) if value not in MISSING)
        if (cell := tidy(cell)) in values:
            return False
        if values and cell not in MISSING and not cell.isdigit():
            lone = sum(rows == 1 for rows in values.values())
            is_out_of_place |= 10 * lone <= values.total() or all(map(str.isdigit, values))
    return is_out_of_place


class RunningSums:
    """Follows a table of counts, and refuses a row that holds the sums of others."""

    def __init__(self, table: Table) -> None:
        self.k = self.n = 0
        self._table, self._rows = table, 0
        self._first_total: tuple[int, int, int] | None = None
        self._suspect: int | None = None

    def add(self, number: int, row: list[str], k: int, n: int) -> None:
        self._suspect = None
        if not self._rows and _is_named_total(row):
            self._first_total = number, k, n
        if n and (k, n) == (self.k, self.n):
            if _is_named_total(row):
                self._refuse(number)
            # Sums recur by chance among the first few rows, and a real total comes last.
            labels = [cell for cell in map(tidy, row) if not cell.isdigit()]
            if self._rows >= (2 if labels and not any(labels) else 3):
                self._suspect = number
        self.k, self.n, self._rows = self.k + k, self.n + n, self._rows + 1

    def finish(self) -> None:
        if self._suspect:
            self._refuse(self._suspect)
        if self._first_total:
            number, k, n = self._first_total
            if n and (2 * k, 2 * n) == (self.k, self.n):
                self._refuse(number)

    def _refuse(self, number: int) -> None:
        raise self._table.error(
            number,
            "its counts are the sums of other rows, so tokens would count twice. "
            "Delete any totals or, if this row is data, move it among the others.",
        )


def _is_named_total(row: list[str]) -> bool:
    return any(_TOTAL.fullmatch(tidy(cell)) for cell in row)
