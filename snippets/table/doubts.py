"""Signs that a table is not what its owner has taken it for. Each ends in a question."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from itertools import pairwise

from snippets.table.cells import MISSING, is_number, tidy
from snippets.table.layout import Row, Table
from snippets.table.questions import Answer, TableError, quoted, rows_named

LAST_ROWS = 20


def ask_of_rows(table: Table, numbers: Collection[int], what: str) -> TableError:
    """Rows that may or may not be data."""
    them = "them" if len(numbers) > 1 else "it"
    return TableError(
        f"{table.name}: {rows_named(numbers)} may be {what}.",
        Answer(f"leave {them} out", {"skip_rows": sorted(numbers)}),
        Answer(f"count {them} as data", {"skip_rows": ["none"]}),
    )


def check_header(table: Table, counted: list[int]) -> None:
    """A first row that is like the others may be data."""
    if table.header != 1:
        return
    is_like = []
    for name, *below in zip(table.columns, *table.head, strict=True):
        recurs = name != "" and name in below
        is_like.append(recurs or (is_number(name) and any(map(is_number, below))))
    if all(is_like[place] for place in counted) and sum(is_like) >= min(2, len(is_like)):
        raise table.error(
            1,
            "this is like the rows below it, so it may not name the columns.",
            Answer("count it as data, and call the columns 1, 2 and so on", {"header": 0}),
            Answer("take it for the names", {"header": 1}),
        )


def check_frequencies(table: Table, outcome: int, used: Collection[int]) -> None:
    """Tokens do not fall into a grid, with one for each variant of each group. Counts do."""
    named = [place for place, name in enumerate(table.columns) if name and place != outcome]
    variants = len({row[outcome] for row in table.head})
    for place in (place for place in reversed(named) if place not in used):
        cells = [row[place] for row in table.head]
        groups = [tuple(row[other] for other in named if other != place) for row in table.head]
        kinds = set(zip(groups, (row[outcome] for row in table.head), strict=True))
        is_grid = len(cells) == len(kinds) >= 0.75 * max(variants, 2) * len(set(groups))
        if is_grid and _may_be_counts(cells):
            name = table.columns[place]
            raise TableError(
                f"{table.name}: no two rows are of one kind, so {quoted(name)} may say how many "
                "tokens each row stands for.",
                Answer("count each row that many times", {"weight": name}),
                Answer("count each row once", {"weight": "none"}),
            )


def _may_be_counts(cells: list[str]) -> bool:
    numbering = [str(number) for number in range(1, len(cells) + 1)]
    return all(map(str.isdigit, cells)) and cells != numbering and len(set(cells)) > 1


def summary_rows(
    table: Table, last: Iterable[Row], outcome: int, rows_with: Mapping[str, int]
) -> list[int]:
    """Those of the last rows that name a variant, as tokens do, but seem to give its count."""
    rows = [(number, list(map(tidy, cells))) for number, cells in last]
    usual = list(zip(*table.head[: max(len(table.head) // 2, 1)], strict=True))
    sums, odd, after_gap = {}, set(), set[int]()
    for (before, _), (number, cells) in pairwise(rows):
        if after_gap or number > before + 1:
            after_gap.add(number)
        others = [(cell, usual[place]) for place, cell in enumerate(cells) if place != outcome]
        if any(cell == str(rows_with.get(cells[outcome], 0) - 1) for cell, _ in others):
            sums[number] = cells[outcome]
        for cell, column in others:
            is_stray_number = is_number(cell) and not any(map(is_number, column))
            if (is_stray_number and not MISSING.issuperset(column)) or (not cell and all(column)):
                odd.add(number)
    is_block = len(set(sums.values())) > 1 and min(rows_with[v] for v in sums.values()) > 5
    signs = Counter([*sums, *odd, *after_gap, *(sums if is_block else ())])
    return [number for number, count in signs.items() if count > 1]
