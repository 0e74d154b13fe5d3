"""A file as rows of text, whether it is delimited text or an Excel workbook."""

import csv
import datetime
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from itertools import chain, islice
from typing import IO, Any

from snippets.table.cells import TableError, find, listed, quoted, tidy

MAX_BYTES = 500_000_000
"""The largest file, and the most that a workbook may hold once unpacked."""

MAX_LINE_LENGTH = 1_000_000
MAX_SHEET_ROWS = 2**20  # Excel's own limit

_SAVE_AGAIN = "Save it from your spreadsheet program as .xlsx or as CSV UTF-8."
_BLOCK = 2**16


@dataclass(frozen=True)
class Format:
    """How a file was saved. A workbook has sheets, and text has the rest."""

    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    encoding: str | None = None
    delimiter: str | None = None
    has_quoting: bool = True

    @property
    def is_legacy(self) -> bool:
        """The encoding is not Unicode, so it is a guess which letters the bytes stand for."""
        return not (self.encoding or "utf").startswith("utf")


class SheetError(TableError):
    """It is not clear which of `sheets` to read."""

    def __init__(self, problem: str, sheets: Iterable[str]) -> None:
        self.sheets = tuple(sheets)
        super().__init__(f"{problem}: {listed(self.sheets)}.", "sheet")


@contextmanager
def read_rows(
    file: IO[bytes], name: str, sheet: str | None
) -> Iterator[tuple[Format, Iterator[list[str]]]]:
    """The format, and every row, the empty ones too. The content decides, and not the name."""
    _check_size(file.seek(0, io.SEEK_END), name)
    file.seek(0)
    start = file.read(4)
    if start == b"PK\x03\x04":
        with ExitStack() as stack:
            with _workbook_errors(name):
                found = _open_workbook(file, name, sheet, stack)
            yield found
    elif start == b"\xd0\xcf\x11\xe0":
        raise TableError(f"{name} is an old .xls file, or has a password. {_SAVE_AGAIN}")
    elif sheet is not None:
        raise TableError(f"{name} is not an .xlsx workbook, so it has no sheet {quoted(sheet)}.")
    else:
        yield _open_text(file, name)


def _check_size(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise TableError(
            f"{name} holds {size / 1e6:,.0f} MB, and the limit is {MAX_BYTES / 1e6:,.0f} MB. "
            "Save only the columns that you need, as CSV."
        )


def _open_text(file: IO[bytes], name: str) -> tuple[Format, Iterator[list[str]]]:
    encoding = _encoding(file)
    file.seek(0)
    lines = _lines(io.TextIOWrapper(file, encoding, newline=""), name)
    head = list(islice(lines, 200))
    if any("\0" in line for line in head):
        raise TableError(f"{name} is not CSV, TSV or .xlsx. {_SAVE_AGAIN}")
    # Concordancers write tabs and leave quotation marks as they stand in the text.
    dialects = [("\t", True), ("\t", False), (";", True), (",", True), ("|", True)]
    delimiter, has_quoting = max(dialects, key=lambda dialect: _regularity(head, *dialect))
    if not (width := _regularity(head, delimiter, has_quoting)[1]):
        delimiter = ","
    format = Format(encoding=encoding, delimiter=delimiter, has_quoting=has_quoting)
    # In prose a space follows a comma. Between cells one seldom does, and the top shows if it does.
    is_spaced = any(f"{delimiter} " in line for line in head[:1])
    boundary = re.compile(re.escape(delimiter) + ("" if is_spaced else "(?! )"))
    reader = _reader(chain(head, lines), delimiter, has_quoting)
    return format, _text_rows(reader, name, boundary, width)


def _encoding(file: IO[bytes]) -> str:
    file.seek(0)
    sample = next((b for b in iter(lambda: file.read(_BLOCK), b"") if not b.isascii()), None)
    if sample is None:
        return "utf-8"
    from bs4.dammit import UnicodeDammit

    sample += file.readline(_BLOCK)
    sample += b" " * (len(sample) % 2)  # whole characters, in UTF-8 and in UTF-16
    excels = ["utf-8", "windows-1252", "macintosh"]
    return UnicodeDammit(sample, user_encodings=excels).original_encoding or "utf-8"


def _lines(text: IO[str], name: str) -> Iterator[str]:
    try:
        line = text.readline(MAX_LINE_LENGTH).lstrip("\ufeff")
        while line:
            if len(line) >= MAX_LINE_LENGTH - 1:
                raise TableError(
                    f"{name} has a line of {MAX_LINE_LENGTH:,} characters or more, "
                    "which is the limit. It may not be a table."
                )
            yield line
            line = text.readline(MAX_LINE_LENGTH)
    except UnicodeError:
        raise TableError(f"{name} is cut short, or mixes two encodings. {_SAVE_AGAIN}") from None


def _reader(lines: Iterable[str], delimiter: str, has_quoting: bool) -> Any:
    if has_quoting:
        return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    return csv.reader(lines, delimiter=delimiter, quoting=csv.QUOTE_NONE)


def _regularity(head: list[str], delimiter: str, has_quoting: bool) -> tuple[int, int]:
    """How many rows have the commonest width above 1, and that width."""
    widths: Counter[int] = Counter()
    with suppress(csv.Error):  # reported, with its row, if this dialect is chosen
        widths.update(len(row) for row in _reader(head, delimiter, has_quoting) if len(row) > 1)
    return max(((rows, width) for width, rows in widths.items()), default=(0, 0))


def _text_rows(
    reader: Any, name: str, boundary: re.Pattern[str], width: int
) -> Iterator[list[str]]:
    stray = (
        "a quotation mark opens a cell and is not closed there, so the cell takes in the rows "
        'below. Remove the mark, or write it as """".'
    )
    number = lines_read = 0
    try:
        for number, row in enumerate(reader, 1):
            lines_read += 1
            if reader.line_num != lines_read:
                lines_read = reader.line_num
                if _holds_rows(reader.dialect.delimiter.join(row), boundary, width):
                    raise TableError(f"{name}, row {number:,}: {stray}")
            yield row
    except csv.Error:
        raise TableError(
            f"{name}, row {number + 1:,}: a cell is longer than the limit of "
            f"{csv.field_size_limit():,} characters. Perhaps {stray}"
        ) from None


def _holds_rows(text: str, boundary: re.Pattern[str], width: int) -> bool:
    """Line breaks in a cell are fine, unless they part what look like whole rows."""
    lines = [line for line in text.splitlines() if line.strip()]
    whole = sum(len(boundary.findall(line)) >= width - 1 for line in lines)
    return whole > max(1, 0.8 * len(lines))


def _open_workbook(
    file: IO[bytes], name: str, sheet: str | None, stack: ExitStack
) -> tuple[Format, Iterator[list[str]]]:
    with zipfile.ZipFile(file) as archive:
        _check_size(sum(part.file_size for part in archive.infolist()), f"{name}, unpacked,")
    import openpyxl

    stack.enter_context(warnings.catch_warnings())
    warnings.filterwarnings("ignore", module="openpyxl")  # of styles and menus that it drops
    book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
    stack.callback(book.close)

    def rows(title: str) -> Iterator[list[str]]:
        cells: Any = book[title]
        cells.reset_dimensions()  # some programs record a wrong size, which would cut rows off
        with _workbook_errors(name):
            for number, row in enumerate(cells.iter_rows(values_only=True), 1):
                if number > MAX_SHEET_ROWS:
                    raise TableError(f"{name} goes past Excel's last row, {MAX_SHEET_ROWS:,}.")
                yield [cell if isinstance(cell, str) else _as_text(cell) for cell in row]

    visible = (each.title for each in book.worksheets if each.sheet_state == "visible")
    filled = [title for title in visible if any("".join(row).strip() for row in rows(title))]
    if sheet is None:
        if len(filled) > 1:
            raise SheetError(f"{name} has {len(filled)} sheets with data", filled)
        chosen = filled or book.sheetnames
    else:
        titles = [each.title for each in book.worksheets]
        if not (chosen := [title for title in titles if find(sheet, [tidy(title)])]):
            raise SheetError(f"{name} has no sheet {quoted(sheet)}. It has", titles)
        chosen = [sheet] if sheet in chosen else chosen
    return Format(sheet=chosen[0], sheets=tuple(filled)), rows(chosen[0])


@contextmanager
def _workbook_errors(name: str) -> Iterator[None]:
    try:
        yield
    except (TableError, ImportError, MemoryError):
        raise
    except Exception:  # openpyxl lets through whatever its zip, XML and number parsers raise
        raise TableError(f"{name} is damaged, or is not .xlsx. {_SAVE_AGAIN}") from None


def _as_text(value: object) -> str:
    """A cell as Excel would write it to CSV, but with dates in ISO form."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value)
