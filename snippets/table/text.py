"""Delimited text as rows of cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from typing import IO, Any

from snippets.table.questions import TableError

MAX_BYTES = 500_000_000
"""The largest file, and the most that a workbook may hold once unpacked."""

MAX_LINE_LENGTH = 1_000_000

SAVE_AGAIN = "Save it from your spreadsheet program as .xlsx or as CSV UTF-8."
_BLOCK = 2**16


@dataclass(frozen=True)
class Format:
    """How a file was saved. A workbook has sheets, and text has the rest."""

    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    encoding: str | None = None
    delimiter: str | None = None
    has_quoting: bool = True
    starts_quoted: bool = False  # as R's rows do

    @property
    def is_legacy(self) -> bool:
        """The encoding is not Unicode, so it is a guess which letters the bytes stand for."""
        return not (self.encoding or "utf").startswith("utf")


def check_size(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise TableError(
            f"{name} holds {size / 1e6:,.0f} MB, and the limit is {MAX_BYTES / 1e6:,.0f} MB. "
            "Save only the columns that you need, as CSV."
        )


def read_text(file: IO[bytes], name: str) -> tuple[Format, Iterator[list[str]]]:
    """The format, and every row, the empty ones too."""
    encoding = _encoding(file)
    file.seek(0)
    lines = _lines(io.TextIOWrapper(file, encoding, newline=""), name)
    head = list(islice(lines, 200))
    if any("\0" in line for line in head):
        raise TableError(f"{name} is neither a text nor a workbook. {SAVE_AGAIN}")
    # Concordancers write tabs and leave quotation marks as they stand in the text.
    dialects = [("\t", True), ("\t", False), (";", True), (",", True), ("|", True)]
    delimiter, has_quoting = max(dialects, key=lambda dialect: _regularity(head, *dialect))
    if _has_spaces(head, is_one_column=not _regularity(head, delimiter, has_quoting)[1]):
        delimiter, has_quoting = " ", True
    if not (width := _regularity(head, delimiter, has_quoting)[1]):
        delimiter = ","
    starts_quoted = all(line.startswith('"') for line in head[:3])
    format = Format(None, (), encoding, delimiter, has_quoting, starts_quoted)
    # In prose a space follows a comma. Between cells one seldom does, and the top shows if it does.
    is_spaced = any(f"{delimiter} " in line for line in head[:1])
    boundary = re.compile(re.escape(delimiter) + ("" if is_spaced else "(?! )"))
    reader = _reader(chain(head, lines), delimiter, has_quoting)
    return format, _text_rows(reader, name, boundary, width)


def _has_spaces(head: list[str], *, is_one_column: bool) -> bool:
    """R's write.table parts cells by spaces. So might one column of phrases, but less evenly."""
    if head and re.fullmatch(r'"[^"]*"( "[^"]*")+\s*', head[0]):
        return True
    header, *widths = [len(line.split()) for line in head if line.strip()] or [0]
    return is_one_column and header > 1 and set(widths) in ({header}, {header + 1})


def _encoding(file: IO[bytes]) -> str:
    file.seek(0)
    sample = next((b for b in iter(lambda: file.read(_BLOCK), b"") if not b.isascii()), None)
    if sample is None:
        return "utf-8"
    from bs4.dammit import UnicodeDammit

    sample += file.readline(_BLOCK)
    sample += b" " * (len(sample) % 2)  # whole characters, in UTF-8 and in UTF-16
    return (
        UnicodeDammit(sample, user_encodings=["utf-8", "windows-1252"]).original_encoding or "utf-8"
    )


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
        raise TableError(f"{name} is cut short, or mixes two encodings. {SAVE_AGAIN}") from None


def _reader(lines: Iterable[str], delimiter: str, has_quoting: bool) -> Any:
    if has_quoting:
        escape = "\\" if delimiter == " " else None  # R's way with a quotation mark
        return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, escapechar=escape)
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
