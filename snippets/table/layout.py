"""Find the table in a file's rows: the row that names the columns, and the data below it."""

import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import IO, TypeAlias

from snippets.corpus.reader import File, display_name
from snippets.table.cells import TableError, find, listed, quoted, tidy
from snippets.table.formats import MAX_BYTES, Format, read_rows

Row: TypeAlias = tuple[int, list[str]]
"""A row's number, as a spreadsheet shows it, and its cells."""

HEAD_ROWS = 100
"""The header is looked for among this many rows that are not empty."""


class ColumnError(TableError):
    """The table has no `column`."""

    def __init__(self, problem: str, column: str) -> None:
        super().__init__(problem, "header")
        self.column = column


class Table:
    """Named columns, and rows that can be gone through once.

    Attributes:
        header: The number of the row that names the columns.
        is_regular: So far, the file has held a header and rows of its width, and nothing else.
    """

    def __init__(self, name: str, format: Format, header: Row, rows: Iterator[Row]) -> None:
        self.name = f"{name}, sheet {quoted(format.sheet)}" if format.sheet else name
        self.format, self._rows = format, rows
        self.header, self._header_cells = header
        self.columns = [tidy(cell) for cell in self._header_cells]
        self.is_regular = self.header == 1 and self.columns == self._header_cells

    def __iter__(self) -> Iterator[Row]:
        width, last = len(self.columns), self.header
        for number, cells in self._rows:
            if len(cells) != width:
                cells = self._fitted(number, cells)
            # Tables that were pasted one under another repeat the header.
            if width > 1 and cells == self._header_cells:
                continue
            if number != last + 1:
                self.is_regular = False
            last = number
            yield number, cells

    def index(self, column: str) -> int:
        """Where the one column of this name is."""
        found = find(column, filter(None, self.columns))
        places = [place for place, name in enumerate(self.columns) if name in found]
        if not places:
            raise ColumnError(
                f"{self.name} has no column {quoted(column)}. The columns, in row {self.header}, "
                f"are {listed(filter(None, self.columns), 100)}.",
                column,
            )
        if len(places) > 1:
            raise self.error(
                self.header,
                f"columns {places[0] + 1} and {places[1] + 1} are both called {quoted(column)}. "
                "Rename one of them.",
            )
        return places[0]

    def error(self, row: int, cause: str, option: str | None = None) -> TableError:
        """An error that names the file and a row."""
        return TableError(f"{self.name}, row {row:,}: {cause}", option)

    def _fitted(self, number: int, cells: list[str]) -> list[str]:
        width, self.is_regular = len(self.columns), False
        if self.format.delimiter and "".join(cells[width:]).strip():
            raise self.error(
                number,
                f"there are {len(cells)} cells, but row {self.header} names {width}, so some may "
                "be in the wrong column. Name every column, and put quotation marks around a cell "
                f"that holds {self.format.delimiter!r}.",
            )
        return cells[:width] + [""] * (width - len(cells))


@contextmanager
def open_table(
    file: File, sheet: str | None = None, header: int | None = None, wanted: Sequence[str] = ()
) -> Iterator[Table]:
    """The table in a file. The `wanted` columns help to tell its header from a title."""
    name = display_name(file)
    with _open(file, name) as data, read_rows(data, name, sheet) as (format, all_rows):
        rows = (row for row in enumerate(all_rows, 1) if "".join(row[1]).strip())
        if header is not None:
            rows = (row for row in rows if row[0] >= header)
        head = list(islice(rows, HEAD_ROWS))
        if header is not None and (not head or head[0][0] != header):
            raise TableError(f"{name}, row {header:,}: it is empty, so it names nothing.", "header")
        if not head:
            raise TableError(f"{name} is empty.")
        at = 0 if header else _header_index([cells for _, cells in head], wanted)
        yield Table(name, format, head[at], chain(head[at + 1 :], rows))


def _header_index(head: list[list[str]], wanted: Sequence[str]) -> int:
    """The first row that names about every column in use, which a title does not."""
    filled = [{place for place, cell in enumerate(cells) if cell.strip()} for cells in head]
    lower_half = filled[len(filled) // 2 :]
    uses = Counter(chain.from_iterable(lower_half))
    used = {place for place, rows in uses.items() if 2 * rows > len(lower_half)}
    # R and pandas leave their column of row numbers without a name.
    unnamed = [len(used - places - {0}) for places in filled]
    full = [at for at, count in enumerate(unnamed) if 3 * count < max(len(used), 1)]

    def has_wanted(at: int) -> bool:
        names = list(map(tidy, head[at]))
        return all(find(column, names) for column in wanted)

    def could_be_names(at: int) -> bool:
        others = (cells for other, cells in enumerate(head) if other != at)
        return not any(a == b != "" for row in others for a, b in zip(head[at], row, strict=False))

    guess = full[0] if full else 0
    if has_wanted(guess):
        return guess
    return next((at for at in range(len(head)) if has_wanted(at) and could_be_names(at)), guess)


@contextmanager
def _open(file: File, name: str) -> Iterator[IO[bytes]]:
    with ExitStack() as stack:
        try:
            data: IO[bytes] = (
                sys.stdin.buffer if file == "-" else stack.enter_context(Path(file).open("rb"))
            )
            if file == "-" or not data.seekable():
                source, data = data, stack.enter_context(tempfile.TemporaryFile())
                while data.tell() <= MAX_BYTES and (block := source.read(2**20)):
                    data.write(block)
        except OSError as error:
            raise TableError(f"{name}: cannot be read ({error.strerror or error}).") from None
        yield data
