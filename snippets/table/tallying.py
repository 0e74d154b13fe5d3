"""The one pass through a table, which gathers the rows that are spelt alike."""

from collections import Counter, deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from operator import itemgetter

from snippets.table import cells
from snippets.table.cells import MISSING, Merged, tidy
from snippets.table.doubts import LAST_ROWS
from snippets.table.layout import Row, Table
from snippets.table.questions import MAX_ROWS_NAMED, Answer, TableError, quoted

MAX_COMBINATIONS = 500_000
"""The most combinations of values in the columns that are used. Memory grows with these."""


@dataclass(slots=True, eq=False)
class Kind:
    """The rows that are spelt alike in every column that is used."""

    cells: dict[int, str]
    first_rows: list[int] = field(default_factory=list)
    rows: int = 0
    # The sums of the columns of counts. A fault in one matters only if these rows are counted.
    amounts: tuple[int, ...] = ()
    fault: TableError | None = None


@dataclass
class Tally:
    kinds: list[Kind]
    last_rows: deque[tuple[Row, Kind]]
    counts: list[tuple[int, tuple[int, ...], Kind]]  # each row's number and counts
    spellings: dict[str, int]  # of counts
    skipped: set[int]


def tally(table: Table, named: list[int], counted: list[int], is_part: bool) -> Tally:
    """`is_part` says that the first of the two `counted` columns is a part of the second."""
    kinds: dict[object, Kind] = {}
    found = Tally([], deque(maxlen=LAST_ROWS), [], {}, set())
    spelling = itemgetter(*named) if named else lambda _: None
    read_counts = _count_reader(table, counted, is_part, found.spellings)
    skipped, remember = table.skipped, found.last_rows.append
    for row in table:
        number, cells = row
        if number in skipped:
            found.skipped.add(number)
            continue
        key, amounts = spelling(cells), None
        if counted:
            amounts = read_counts(number, cells)
            key = key, type(amounts)
        if not (kind := kinds.get(key)):
            if len(kinds) >= MAX_COMBINATIONS:
                raise table.error(
                    number,
                    f"the chosen columns pass the limit of {MAX_COMBINATIONS:,} combinations of "
                    "values. One of them may hold a token's number or its sentence.",
                )
            kind = kinds[key] = Kind({place: cells[place] for place in named})
        kind.rows += 1
        if kind.rows <= MAX_ROWS_NAMED:
            kind.first_rows.append(number)
        if isinstance(amounts, tuple):
            found.counts.append((number, amounts, kind))
            kind.amounts = _added([kind.amounts, amounts]) if kind.amounts else amounts
        elif amounts:
            kind.fault = kind.fault or amounts
        remember((row, kind))
    found.kinds = list(kinds.values())
    return found


def _added(amounts: Iterable[tuple[int, ...]]) -> tuple[int, ...]:
    return tuple(map(sum, zip(*amounts, strict=True)))


def _count_reader(
    table: Table, counted: list[int], is_part: bool, spellings: dict[str, int]
) -> Callable[[int, list[str]], tuple[int, ...] | TableError | None]:
    """Gives a row's counts, or None if it has none, or what is wrong with them."""

    @lru_cache(maxsize=2**14)
    def parse(cell: str) -> int | None:
        if (name := tidy(cell)) in MISSING:
            return None
        count = cells.count(name, commas_group=table.format.delimiter == ",")
        spellings.update({} if cell.strip() == str(count) else {cell: count})
        return count

    def read(number: int, row: list[str]) -> tuple[int, ...] | TableError | None:
        def fault(place: int, cause: str) -> TableError:
            skipping = Answer("leave this row out", {"skip_rows": [number]})
            return table.error(number, f"{quoted(table.columns[place])} {cause}", skipping)

        counts = []
        for place in counted:
            try:  # a merged count has been counted in its first row
                counts.append(None if type(row[place]) is Merged else parse(row[place]))
            except ValueError as error:
                return fault(place, f"has {quoted(row[place].strip())}, which {error}.")
        if not (known := tuple(count for count in counts if count is not None)):
            return None
        if len(known) < len(counts):
            return fault(counted[counts.index(None)], "has no count. If there were none, write 0.")
        if is_part and known[0] > known[1]:
            return fault(
                counted[0],
                f"is {known[0]:,}, which is more than the {known[1]:,} of n. n counts all the "
                "tokens. If each variant has a column, name the second as the zeros.",
            )
        return known

    return read


def tokens_with(kinds: list[Kind], place: int, names: dict[str, str]) -> Counter[str]:
    """The tokens of each value of an outcome, the commonest first."""
    tokens: Counter[str] = Counter()
    for kind in kinds:
        tokens[names[kind.cells[place]]] += kind.amounts[0] if kind.amounts else kind.rows
    return Counter(dict(tokens.most_common()))


def rows_of(kinds: list[Kind]) -> tuple[int, list[int]]:
    """How many rows these are, and the numbers of the first."""
    first = sorted(number for kind in kinds for number in kind.first_rows)
    return sum(kind.rows for kind in kinds), first[:MAX_ROWS_NAMED]
