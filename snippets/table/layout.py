"""Find the table in a file's rows: the row that names the columns, and the data below it."""

import io
import sys
import tempfile
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import IO, Literal, TypeAlias

from snippets.corpus.reader import File, display_name
from snippets.table import workbooks
from snippets.table.cells import find, tidy
from snippets.table.questions import Answer, TableError, listed, quoted
from snippets.table.text import MAX_BYTES, Format, check_size, read_text

Row: TypeAlias = tuple[int, list[str]]
"""A row's number, as a spreadsheet shows it, and its cells."""

HEAD_ROWS = 100
"""The header is looked for among this many rows that are not empty."""


class Table:
    """Named columns, and rows that can be gone through once.

    Attributes:
        header: The number of the row that names the columns, or 0 if they only have numbers.
        head: The first rows below it.
        repeats: The numbers of the rows so far that repeat the header.
        other_headers: Those of the rows that have its names in another order.
        skipped: The numbers of the rows that are not to be read, and so may be of any width.
        widest: The most cells that any row has had so far.
    """

    def __init__(
        self, name: str, format: Format, header: Row, head: list[Row], rest: Iterator[Row]
    ) -> None:
        self.name = f"{name}, sheet {quoted(format.sheet)}" if format.sheet else name
        self.format, self._rows = format, chain(head, rest)
        self.header, self._header_cells = header
        self.columns = [tidy(cell) for cell in self._header_cells]
        self.widest, self.repeats = len(self.columns), list[int]()
        self.other_headers: list[int] = []
        self.skipped: Container[int] = ()
        fitted = ((cells + [""] * self.widest)[: self.widest] for _, cells in head)
        self.head = [list(map(tidy, cells)) for cells in fitted if cells != self._header_cells]

    def __iter__(self) -> Iterator[Row]:
        width = len(self.columns)
        headings = set(self._header_cells if width > 1 and self.header else ())
        for number, cells in self._rows:
            if len(cells) != width:
                cells = self._fitted(number, cells)
            # Tables that were pasted one under another repeat the header.
            if cells[0] in headings and set(cells) == headings and number not in self.skipped:
                if cells == self._header_cells:
                    self.repeats.append(number)
                    continue
                self.other_headers.append(number)
            yield number, cells

    def index(self, column: str) -> int:
        """Where the one column of this name is."""
        found = find(column, filter(None, self.columns))
        places = [place for place, name in enumerate(self.columns) if name in found]
        if not places:
            where = f", in row {self.header}," if self.header else ""
            raise TableError(
                f"{self.name} has no column {quoted(column)}. The columns{where} "
                f"are {listed(filter(None, self.columns), 100)}.",
                option="header",
            )
        if len(places) > 1:
            raise self.error(
                self.header,
                f"columns {places[0] + 1} and {places[1] + 1} are both called {quoted(column)}. "
                "Rename one of them.",
            )
        return places[0]

    def error(self, row: int, cause: str, *answers: Answer) -> TableError:
        """An error that names the file and a row."""
        return TableError(f"{self.name}, row {row}: {cause}", *answers)

    def _fitted(self, number: int, cells: list[str]) -> list[str]:
        width, self.widest = len(self.columns), max(self.widest, len(cells))
        if self.format.delimiter and number not in self.skipped and "".join(cells[width:]).strip():
            raise self.error(
                number,
                f"there are {len(cells)} cells, but {width} columns have names, so some may "
                "be in the wrong column. Name every column, and put quotation marks around a cell "
                f"that holds {self.format.delimiter!r}.",
                Answer("leave this row out", {"skip_rows": [number]}),
            )
        return cells[:width] + [""] * (width - len(cells))


@contextmanager
def open_table(
    file: File,
    sheet: str | None = None,
    header: int | None = None,
    row_names: Literal["yes", "no"] | None = None,
    wanted: Sequence[str] = (),
) -> Iterator[Table]:
    """The table in a file. The `wanted` columns help to tell its header from a title."""
    name = display_name(file)
    with _open(file, name) as data:
        format, all_rows = _read(data, name, sheet)
        rows = (row for row in enumerate(all_rows, 1) if "".join(row[1]).strip())
        above = list(islice(rows, HEAD_ROWS + (header or 0)))
        head = [row for row in above if row[0] >= (header or 0)]
        if header and (not head or head[0][0] != header):
            raise TableError(f"{name}, row {header}: it is empty.", option="header")
        if not head:
            raise TableError(f"{name} is empty.")
        if header == 0:
            width = max(len(cells) for _, cells in head)
            head.insert(0, (0, [str(number + 1) for number in range(width)]))
        elif row_names == "yes" or (not row_names and _has_row_names(head, format, name)):
            head[0], header = (head[0][0], ["", *head[0][1]]), head[0][0]
        at = _header_index([cells for _, cells in head], wanted) if header is None else 0
        table = Table(name, format, head[at], head[at + 1 :], rows)
        table.widest = max(table.widest, *(len(cells) for _, cells in above))
        yield table


def _read(file: IO[bytes], name: str, sheet: str | None) -> tuple[Format, Iterator[list[str]]]:
    """The content decides how, and not the name."""
    check_size(file.seek(0, io.SEEK_END), name)
    file.seek(0)
    if file.read(4) in workbooks.SIGNATURES:
        return workbooks.read_sheet(file, name, sheet)
    if sheet is not None:
        raise TableError(f"{name} is not a workbook, so it has no sheet {quoted(sheet)}.")
    return read_text(file, name)


def _has_row_names(head: list[Row], format: Format, name: str) -> bool:
    """R's write.table starts each row with a name of its own, and has no heading for them."""
    (number, header), *rows = head
    firsts = {cells[0] for _, cells in rows}
    is_one_short = {len(cells) for _, cells in rows} == {len(header) + 1}
    if not (is_one_short and len(firsts) == len(rows) and (header[1:] or format.starts_quoted)):
        return False
    is_last_filled = any(cells[-1].strip() for _, cells in rows)
    if format.starts_quoted and (is_last_filled or format.delimiter in (" ", "\t")):
        return True
    if is_last_filled and all(first.isdigit() for first in firsts):
        return True
    raise TableError(
        f"{name}: each row has one cell more than row {number}, which names the columns. The "
        f"first row below it starts with {quoted(rows[0][1][0])}.",
        Answer("take that for a row's name, as R writes it", {"row_names": "yes"}),
        Answer(f"take it for {quoted(tidy(header[0]))}", {"row_names": "no"}),
    )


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
