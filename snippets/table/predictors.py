"""The group, the cluster or the number that each spelling in a column stands for."""

import re
from typing import Literal

from snippets.table import cells
from snippets.table.cells import MISSING
from snippets.table.layout import Table
from snippets.table.naming import ANY_MISSING, Namer
from snippets.table.questions import Answer, TableError, joined, quoted, rows_named, shown
from snippets.table.tallying import Kind, rows_of

MAX_GROUPS = 50_000
NO_GROUP = "(empty)"

Role = Literal["group", "cluster", "number"]


def values(
    table: Table, namer: Namer, place: int, kinds: list[Kind], role: Role, *, keeps_missing: bool
) -> dict[str, str]:
    column = table.columns[place]
    names = namer.names(place, kinds, is_filter=role == "number")
    # A failed formula starts and ends so in every language. No one is called "?".
    unnamed = r"#.*[!?]|[\W_]*" if role == "cluster" else r"#.*[!?]"
    gaps = {name for name in names.values() if name in MISSING or re.fullmatch(unnamed, name)}
    if gaps and (role == "number" or not keeps_missing):
        rows, first = rows_of([kind for kind in kinds if names[kind.cells[place]] in gaps])
        typed = sorted({ANY_MISSING if name in MISSING else name for name in gaps})
        keeping = Answer(f"count that as one {role}", {"keep_missing": [column]})
        raise TableError(
            f"{table.name}: {quoted(column)} is {joined(map(shown, sorted(gaps)), 5, 'or')} in "
            f"{rows:,} row{'s' * (rows > 1)} ({rows_named(first, rows)}). "
            "If a cell above holds for them, fill them in.",
            Answer("leave them out", {"without": {column: typed}}),
            *[keeping] * (role != "number"),
        )
    if role == "group" and (groups := len(set(names.values()))) > MAX_GROUPS:
        raise TableError(
            f"{table.name}: {quoted(column)} makes {groups:,} groups, and the limit is "
            f"{MAX_GROUPS:,}. Group by a column with fewer values."
        )
    if role == "number":
        return _as_numbers(table, place, kinds, names)
    return {cell: name or NO_GROUP for cell, name in names.items()}


def _as_numbers(
    table: Table, place: int, kinds: list[Kind], names: dict[str, str]
) -> dict[str, str]:
    """Each spelling stays, unless it is more than a decimal comma away from its number."""
    column, numbers = table.columns[place], cells.numbers({*names.values()}, table.format.delimiter)
    for kind in kinds:
        if isinstance(cause := numbers[name := names[kind.cells[place]]], str):
            raise table.error(
                kind.first_rows[0],
                f"{quoted(column)} has {quoted(name)}, which {cause}.",
                Answer("leave such rows out", {"without": {column: [name]}}),
            )

    def spelt(cell: str, number: float | str) -> str:
        plain = cell.strip().replace(",", ".")
        return cell.strip() if cells.is_number(plain) and float(plain) == number else repr(number)

    return {cell: spelt(cell, numbers[name]) for cell, name in names.items()}
