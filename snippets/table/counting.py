"""Count a table's rows by group and by cluster, and refuse what could be counted in two ways."""

from collections import Counter, deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, islice, takewhile
from operator import itemgetter
from typing import Literal, NamedTuple, TypeAlias

from snippets.corpus.tally import Counts
from snippets.table import cells
from snippets.table.cells import MISSING, TableError, listed, quoted, tidy
from snippets.table.formats import Format
from snippets.table.layout import HEAD_ROWS, Row, Table
from snippets.table.totals import RunningSums, is_footer, is_subheading

MAX_GROUPS = 50_000
MAX_COMBINATIONS = 500_000
"""The most combinations of outcome, group and cluster. Memory grows with these, and not rows."""

MAX_SUBHEADINGS = 3

NO_GROUP = "(empty)"

Lookalikes: TypeAlias = Literal["same", "different"] | None


@dataclass(frozen=True, init=False)
class Outcome:
    """Each row is a token, whose label is 1 if `column` has one of `values`, and otherwise 0.

    Examples:
        >>> Outcome("variant", "that", "which")
        Outcome(column='variant', values=('that', 'which'))
    """

    column: str
    values: tuple[str, ...]

    def __init__(self, column: str, value: str | float, *values: str | float) -> None:
        object.__setattr__(self, "column", column)
        object.__setattr__(self, "values", tuple(map(str, (value, *values))))


@dataclass(frozen=True)
class CountColumns:
    """Each row holds two counts, in the columns that `k` and `n` name."""

    k: str
    n: str


TableRule: TypeAlias = Outcome | CountColumns


@dataclass(frozen=True)
class Reading:
    """What was made of a table's rows, so that its owner can check.

    Attributes:
        rule: The rule, with names as the file spells them.
        ones: For an `Outcome`, the values counted as 1, each with its number of rows.
        zeros: The same for 0.
        left_out: How many rows had no outcome, or no counts.
        first_left_out: The number of the first such row.
        format: How the file was saved.
        header: The number of the row that names the columns.
        is_tidy: The file is a bare table, and every cell that was used is counted as it is spelt.
    """

    rule: TableRule
    ones: dict[str, int]
    zeros: dict[str, int]
    left_out: int
    first_left_out: int | None
    format: Format
    header: int
    is_tidy: bool


class Counted(NamedTuple):
    """The counts of each group's clusters. Without a column for one, its name is ""."""

    groups: dict[str, dict[str, Counts]]
    by: str | None
    cluster: str | None
    reading: Reading


@dataclass(slots=True)
class _Alike:
    """The rows that are spelt alike in every column that is used."""

    first_row: int
    rows: int = 0
    is_left_out: bool = False
    k: int = 0
    n: int = 0


_Kinds: TypeAlias = dict[tuple[str, ...], _Alike]
"""By the spelling of the outcome, then of any group, then of any cluster."""


@dataclass
class _Column:
    """Gives each spelling in a column its name. They must come in the order of their rows."""

    table: Table
    index: int
    lookalikes: Lookalikes
    names: dict[str, str] = field(default_factory=dict)
    _firsts: dict[str, tuple[str, int]] = field(default_factory=dict)

    @property
    def title(self) -> str:
        return self.table.columns[self.index]

    def name(self, cell: str, row: int) -> str:
        if cell not in self.names:
            self.names[cell] = self._new_name(tidy(cell), row)
        return self.names[cell]

    def _new_name(self, name: str, row: int) -> str:
        if name in cells.FAILED_FORMULAS:
            raise self.table.error(
                row, f"{quoted(self.title)} holds {name}, from a formula that failed. Correct it."
            )
        if self.lookalikes == "different" or name in MISSING:
            return name
        first, first_row = self._firsts.setdefault(cells.likeness(name), (name, row))
        if first != name and not self.lookalikes:
            raise self.table.error(
                row,
                f"{quoted(self.title)} has {quoted(name)} here and {quoted(first)} in row "
                f"{first_row:,}, which may or may not be one value.",
                "lookalikes",
            )
        return first


def count_table(
    table: Table,
    rule: TableRule,
    by: str | None = None,
    cluster: str | None = None,
    lookalikes: Lookalikes = None,
) -> Counted:
    """Go through the rows once."""
    if lookalikes not in (None, "same", "different"):
        raise ValueError(f"lookalikes must be 'same' or 'different', not {lookalikes!r}.")

    def column(name: str) -> _Column:
        return _Column(table, table.index(name), lookalikes)

    measured = [column(name) for name in columns_of(rule)]
    grouping, clustering = (None if name is None else column(name) for name in (by, cluster))
    splits = [each for each in (grouping, clustering) if each]
    for index, uses in Counter([each.index for each in measured + splits]).items():
        if uses > 1 and any(each.index == index for each in measured):
            raise TableError(
                f"{quoted(table.columns[index])} is what is counted, "
                "so it cannot serve for anything else. Choose another column."
            )

    ones: Counter[str] = Counter()
    zeros: Counter[str] = Counter()
    if isinstance(rule, Outcome):
        kinds, ones, zeros = _count_tokens(table, measured[0], rule.values, splits)
        rule = Outcome(measured[0].title, *ones)
    else:
        kinds = _add_counts(table, measured[0], measured[1], splits)
        rule = CountColumns(measured[0].title, measured[1].title)

    groups = _grouped(table, kinds, grouping, clustering)
    left_out = [kind for kind in kinds.values() if kind.is_left_out]
    spellings = (pair for each in measured + splits for pair in each.names.items())
    reading = Reading(
        rule,
        dict(ones.most_common()),
        dict(zeros.most_common()),
        sum(kind.rows for kind in left_out),
        min((kind.first_row for kind in left_out), default=None),
        table.format,
        table.header,
        table.is_regular and all(cell == name for cell, name in spellings),
    )
    by, cluster = (each.title if each else None for each in (grouping, clustering))
    return Counted(groups, by, cluster, reading)


def columns_of(rule: TableRule) -> list[str]:
    """The columns that a rule counts."""
    return [rule.column] if isinstance(rule, Outcome) else [rule.k, rule.n]


def _count_tokens(
    table: Table, outcome: _Column, values: Iterable[str], splits: list[_Column]
) -> tuple[_Kinds, Counter[str], Counter[str]]:
    kinds: _Kinds = {}
    spelling = _picker([outcome, *splits])
    rows = iter(table)
    first_rows = list(islice(rows, HEAD_ROWS))
    last_rows: deque[Row] = deque(maxlen=5)
    for number, row in chain(first_rows, rows):
        kind = kinds.get(key := spelling(row)) or _new_kind(table, kinds, key, number)
        kind.rows += 1
        last_rows.append((number, row))

    rows_with: Counter[str] = Counter()
    for key, kind in kinds.items():
        rows_with[outcome.name(key[0], kind.first_row)] += kind.rows
    if not rows_with:
        raise TableError(f"{table.name} has no rows below its header, row {table.header}.")
    wanted = [_value(outcome, value, rows_with) for value in values]
    lone_zeros = {name for name, count in rows_with.items() if count == 1} - MISSING - {*wanted}
    _refuse_remarks(outcome, lone_zeros, first_rows, last_rows)

    ones = Counter({name: rows_with[name] for name in wanted})
    zeros = Counter({v: n for v, n in rows_with.items() if v not in ones and v not in MISSING})
    for key, kind in kinds.items():
        name = outcome.names[key[0]]
        kind.is_left_out = name not in ones and name not in zeros
        if not kind.is_left_out:
            kind.k, kind.n = kind.rows * (name in ones), kind.rows
    return kinds, ones, zeros


def _refuse_remarks(
    outcome: _Column, lone_zeros: set[str], first_rows: list[Row], last_rows: Iterable[Row]
) -> None:
    """Stop at a row above or below the tokens that would be counted as a 0."""

    def name(row: list[str]) -> str:
        return outcome.names[row[outcome.index]]

    def error(number: int, row: list[str], what: str, way: str) -> TableError:
        return outcome.table.error(
            number,
            f"this looks like {what}, and is the only row whose {quoted(outcome.title)} is "
            f"{quoted(name(row))}. Delete it or, if it is a token, move it {way} among the others.",
        )

    top = first_rows[:MAX_SUBHEADINGS]
    suspects = list(takewhile(lambda r: name(r[1]) in lone_zeros or name(r[1]) in MISSING, top))
    below = [row for _, row in first_rows[len(suspects) :]]
    for number, row in suspects:
        if name(row) in lone_zeros and is_subheading(row, below):
            raise error(number, row, "a row of units or notes", "down")
    for number, row in last_rows:
        if name(row) in lone_zeros and is_footer(outcome.table, row):
            raise error(number, row, "a total or a note", "up")


def _value(outcome: _Column, value: str, rows_with: Counter[str]) -> str:
    names = [name for name, _ in rows_with.most_common() if name]
    found = cells.find(value, names)
    if len(found) == 1 and (found[0] == tidy(value) or outcome.lookalikes != "different"):
        return found[0]
    have = f"Its values are {listed(names)}." if names else "The column is empty."
    if outcome.table.format.is_legacy and not "".join(names).isascii():
        have += " If their letters look wrong, save the file as CSV UTF-8."
    raise TableError(
        f"{outcome.table.name}: {quoted(outcome.title)} is never {quoted(value)}. {have}"
    )


def _add_counts(table: Table, ones: _Column, totals: _Column, splits: list[_Column]) -> _Kinds:
    commas_group = table.format.delimiter == ","

    @lru_cache(maxsize=2**14)
    def parse(cell: str) -> int | None:
        name = tidy(cell)
        count = None if name in MISSING else cells.count(name, commas_group=commas_group)
        table.is_regular &= cell == (name if count is None else str(count))
        return count

    def read(column: _Column, number: int, row: list[str]) -> int | None:
        try:
            return parse(row[column.index])
        except ValueError as error:
            cell = quoted(row[column.index].strip())
            raise table.error(number, f"{cell} in {quoted(column.title)} {error}.") from None

    kinds: _Kinds = {}
    spelling = _picker(splits)
    sums = RunningSums(table)
    for number, row in table:
        k, n = read(ones, number, row), read(totals, number, row)
        is_left_out = k is None and n is None
        key = ("" if is_left_out else "counts", *spelling(row))
        kind = kinds.get(key) or _new_kind(table, kinds, key, number)
        kind.rows, kind.is_left_out = kind.rows + 1, is_left_out
        if is_left_out:
            continue
        if k is None or n is None:
            lacking = quoted((ones if k is None else totals).title)
            raise table.error(number, f"{lacking} has no count. If there were none, write 0.")
        if k > n:
            raise table.error(
                number,
                f"{quoted(ones.title)} is {k:,}, which is more than the {n:,} of "
                f"{quoted(totals.title)}. n counts all the tokens, and k some of them.",
            )
        kind.k, kind.n = kind.k + k, kind.n + n
        sums.add(number, row, k, n)
    sums.finish()
    if not sums.n:
        raise TableError(f"{table.name}: {quoted(totals.title)} counts no token.")
    return kinds


def _picker(columns: list[_Column]) -> Callable[[list[str]], tuple[str, ...]]:
    indices = [column.index for column in columns]
    if len(indices) > 1:
        return itemgetter(*indices)
    return (lambda row: (row[indices[0]],)) if indices else (lambda row: ())


def _new_kind(table: Table, kinds: _Kinds, key: tuple[str, ...], number: int) -> _Alike:
    if len(kinds) >= MAX_COMBINATIONS:
        raise table.error(
            number,
            f"the chosen columns pass the limit of {MAX_COMBINATIONS:,} combinations of values. "
            "One of them may hold a token's number or its sentence.",
        )
    kinds[key] = _Alike(number)
    return kinds[key]


def _grouped(
    table: Table, kinds: _Kinds, by: _Column | None, cluster: _Column | None
) -> dict[str, dict[str, Counts]]:
    groups: dict[str, dict[str, Counts]] = {}
    for key, kind in kinds.items():
        if not kind.n:
            continue
        group = (by.name(key[1], kind.first_row) or NO_GROUP) if by else ""
        member = cluster.name(key[-1], kind.first_row) if cluster else ""
        if cluster and not member:
            raise table.error(
                kind.first_row,
                f"{quoted(cluster.title)} is empty, so the row is in no cluster. "
                "Fill it in on every row, and split any merged cells.",
            )
        k, n = groups.setdefault(group, {}).get(member, (0, 0))
        groups[group][member] = Counts(k + kind.k, n + kind.n)
    if by and len(groups) > MAX_GROUPS:
        raise TableError(
            f"{table.name}: {quoted(by.title)} makes {len(groups):,} groups, "
            f"and the limit is {MAX_GROUPS:,}. Group by a column with fewer values."
        )
    return groups
