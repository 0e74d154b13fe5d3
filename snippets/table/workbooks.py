"""A workbook's sheet as rows of cells, read by python-calamine."""

import datetime
import re
import zipfile
import zlib
from collections.abc import Iterator
from functools import reduce
from itertools import chain
from typing import IO, Any

from snippets.table.cells import Merged, find, tidy
from snippets.table.questions import Answer, TableError, listed, quoted
from snippets.table.text import SAVE_AGAIN, Format, check_size

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
MAX_EMPTY_CELLS = 5_000_000
"""A sheet is held as a rectangle, so one far-off cell could take gigabytes."""

UNSAVED_FORMULAS = "A formula with no saved value reads as empty: open and save the file."

_SPAN = re.compile(rb'dimension ref="\w+:([A-Z]+)([0-9]+)"')
_FILLED_CELL = re.compile(rb'c r="([A-Z]+)([0-9]+)"[^>/]*>')


class SheetError(TableError):
    """It is not clear which of `sheets` to read."""

    def __init__(self, problem: str, sheets: list[str]) -> None:
        self.sheets = sheets
        answers = (Answer(f"read {quoted(sheet)}", {"sheet": sheet}) for sheet in sheets[:5])
        super().__init__(f"{problem}: {listed(sheets)}.", *answers)


def read_sheet(file: IO[bytes], name: str, sheet: str | None) -> tuple[Format, Iterator[list[str]]]:
    """The format, and every row, the empty ones too."""
    import python_calamine as calamine

    try:
        if zipfile.is_zipfile(file):
            _check_parts(file, name)
        file.seek(0)
        book = calamine.CalamineWorkbook.from_filelike(file)
        sheets = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
        titles = [each.name for each in sheets]
        filled: dict[str, Any] = {}
        for each in sheets:
            is_named = sheet is not None and bool(find(sheet, [tidy(each.name)]))
            if is_named or each.visible == calamine.SheetVisibleEnum.Visible:
                cells, merges = _load(book, each.name)
                rows = cells.iter_rows() if cells.height else ()
                if is_named or any(str(cell).strip() for row in rows for cell in row):
                    filled[each.name] = cells, merges
    except (calamine.CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise TableError(
            f"{name} is damaged, has a password, or is too large ({error}). {SAVE_AGAIN}"
        ) from None
    chosen = [title for title in filled if sheet is None or find(sheet, [tidy(title)])]
    if sheet is not None and not chosen:
        raise SheetError(f"{name} has no sheet {quoted(sheet)}. It has", titles)
    if sheet is None and len(chosen) > 1:
        raise SheetError(f"{name} has {len(chosen)} sheets with data", chosen)
    if not chosen:
        raise TableError(f"{name} is empty.")
    title = sheet if sheet in chosen else chosen[0]
    return Format(title, tuple(filled)), _rows(*filled[title])


def _load(book: Any, title: str) -> tuple[Any, list[Any]]:
    """A sheet and its merged ranges. Those of an .ods file stay empty, which is asked of."""
    from python_calamine import MergedCellsNotSupported

    try:
        sheet = book.get_sheet_by_name(title, load_merged_cells=True)
    except MergedCellsNotSupported:
        return book.get_sheet_by_name(title, load_merged_cells=False), []
    return sheet, sheet.merged_cell_ranges


def _check_parts(file: IO[bytes], name: str) -> None:
    with zipfile.ZipFile(file) as archive:
        check_size(sum(part.file_size for part in archive.infolist()), f"{name}, unpacked,")
        for part in (p for p in archive.infolist() if p.filename.startswith("xl/worksheets/")):
            most = MAX_EMPTY_CELLS + part.file_size // 10  # no cell takes fewer bytes
            with archive.open(part) as xml:
                span = _SPAN.search(start := xml.read(2**20))
                if span and _column_number(span[1]) * int(span[2]) <= most:
                    continue
                # The span takes in cells that are only formatted, so look at those with a value.
                columns, row = {b"A"}, b"1"
                for block in chain([start], iter(lambda: xml.read(2**20), b"")):
                    if cells := _FILLED_CELL.findall(block):
                        columns, row = columns | {letters for letters, _ in cells}, cells[-1][1]
            column = max(columns, key=_column_number)
            if _column_number(column) * int(row) > most:
                raise TableError(
                    f"{name} has cells as far off as column {column.decode()} and row {int(row):,},"
                    f" past the limit of {MAX_EMPTY_CELLS:,} empty cells between. Delete the"
                    " strays."
                )


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - ord("@"), letters, 0)


def _rows(sheet: Any, merges: list[Any]) -> Iterator[list[str]]:
    if not sheet.height:
        return
    # calamine gives the empty rows above the cells, but not the empty columns beside them.
    starting: dict[int, list[tuple[int, int]]] = {}
    for (top, left), (bottom, _) in merges:
        starting.setdefault(top, []).append((left - sheet.start[1], bottom))
    running: list[tuple[int, int, Merged]] = []
    for number, values in enumerate(sheet.iter_rows(preserve_errors=True)):
        cells = [value if type(value) is str else _as_text(value) for value in values]
        if running:
            running = [merge for merge in running if number <= merge[1]]
            # A row that has nothing of its own is no token.
            for column, _, value in running if any(cells) else ():
                cells[column] = value
        if number in starting:
            running += [
                (c, end, Merged(cells[c])) for c, end in starting[number] if 0 <= c < len(cells)
            ]
        yield cells


def _as_text(value: Any) -> str:
    """A cell as Excel would write it to CSV, but with dates in ISO form."""
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(getattr(value, "value", value))  # an error, such as #REF!, has one
