"""From a table and its owner's choices to counts. What could be counted in two ways is asked."""

from collections import Counter
from collections.abc import Callable, Collection

from snippets.table import doubts, predictors
from snippets.table.cells import tidy
from snippets.table.choices import Choices, CountColumns, Outcome, as_list
from snippets.table.layout import Table
from snippets.table.naming import Namer
from snippets.table.outcomes import label
from snippets.table.questions import (
    Answer,
    TableError,
    joined,
    quoted,
    rows_named,
    shown,
)
from snippets.table.reading import Counted, LeftOut, Reading, Recipe
from snippets.table.tallying import Kind, rows_of, tally, tokens_with
from snippets.table.totals import possible_totals


def count_table(table: Table, choices: Choices, *, is_header_given: bool) -> Counted:
    return _Counter(table, choices).count(is_header_given)


class _Counter:
    def __init__(self, table: Table, choices: Choices) -> None:
        self._table, self._choices = table, choices
        self._namer, self._recipe = Namer(table, choices.lookalikes), Recipe()
        self._reasons: list[LeftOut] = []
        skips = as_list(choices.skip_rows)
        if wrong := [row for row in skips if not (row.isdigit() or row == "none")]:
            raise ValueError(f"A row to skip is a number, or none, but not {quoted(wrong[0])}.")
        self._trusts_rows = "none" in skips
        table.skipped = self._skipped = {int(row) for row in skips if row != "none"}

        self._counted = list(map(table.index, choices.counted_columns))
        self._has_tokens = isinstance(choices.rule, Outcome)
        if not self._has_tokens and (choices.against or choices.against_rest or choices.weight):
            raise ValueError(
                "against and weight are for an outcome, and not for columns of counts."
            )
        is_weighted = choices.weight and (choices.weight != "none" or "none" in table.columns)
        self._weight = [table.index(choices.weight or "")] if is_weighted else []
        self._groups = list(map(table.index, choices.groups))
        self._numbers = list(map(table.index, choices.numbers))
        self._cluster = [table.index(choices.cluster)] if choices.cluster is not None else []
        self._splits = self._groups + self._numbers + self._cluster
        uses = Counter(self._counted + self._weight + self._groups + self._numbers)
        uses.update(set(self._cluster) - set(self._groups))
        if twice := [place for place in uses if uses[place] > 1]:
            raise TableError(
                f"{quoted(table.columns[twice[0]])} is named twice, and a column can serve for "
                "only one thing. Choose another column."
            )
        self._filters = [
            (table.index(column), keeps, as_list(values))
            for keeps, filters in ((True, choices.where), (False, choices.without))
            for column, values in filters.items()
        ]

    def count(self, is_header_given: bool) -> Counted:
        table, choices, counted = self._table, self._choices, self._counted
        if not is_header_given:
            doubts.check_header(table, counted)
        if self._has_tokens and not choices.weight:
            doubts.check_frequencies(table, counted[0], self._splits)
        named = [*counted[: self._has_tokens], *self._splits, *(f[0] for f in self._filters)]
        is_part = isinstance(choices.rule, CountColumns) and choices.rule.n is not None
        amounts = self._weight if self._has_tokens else counted
        self._tally = tally(table, list(dict.fromkeys(named)), amounts, is_part)
        self._kinds = self._tally.kinds
        if not self._kinds:
            raise TableError(f"{table.name} has no rows below its header, row {table.header}.")
        self._choose_rows()
        ones, zeros = self._label() if self._has_tokens else ({}, {})
        if amounts:
            self._check_counts()
        sizes = {kind: self._size(kind, ones) for kind in self._kinds}
        self._kinds = [kind for kind in self._kinds if sizes[kind][1]]
        if not self._kinds:
            raise TableError(f"{table.name}: the rows that are left hold no token.")
        if not self._trusts_rows:
            self._ask_of_sums(ones)
        return self._split(sizes, self._reading(ones, zeros))

    def _leave_out(self, reason: str, test: Callable[[Kind], bool]) -> None:
        if gone := list(filter(test, self._kinds)):
            self._kinds = [kind for kind in self._kinds if not test(kind)]
            self._reasons.append(LeftOut(reason, *rows_of(gone)))

    def _choose_rows(self) -> None:
        table = self._table
        if absent := self._skipped - self._tally.skipped:
            raise TableError(f"{table.name} has nothing to skip in {rows_named(absent)}.")
        if self._skipped:
            self._reasons.append(
                LeftOut("that were skipped", len(self._skipped), sorted(self._skipped))
            )
        if table.other_headers and not self._trusts_rows:
            raise table.error(
                table.other_headers[0],
                "this names the columns in another order, so the rows below it would be misread. "
                "Put their columns in the order of the first table.",
                Answer("read them as they stand", {"skip_rows": table.other_headers}),
            )
        for place, keeps, typed in self._filters:
            names = self._namer.names(place, self._tally.kinds, typed, is_filter=True)
            meant = self._namer.meant(place, typed, names)
            chosen = {cell for cell in names if names[cell] in meant}
            self._recipe.filters.append((place, keeps, sorted(chosen)))
            reason = f"{'not ' * keeps}{joined(map(shown, sorted(meant)), 5, 'or')}"
            self._leave_out(
                f"where {quoted(table.columns[place])} is {reason if meant else 'not missing'}",
                lambda kind: (kind.cells[place] in chosen) != keeps,  # noqa: B023
            )
        if not self._kinds:
            raise TableError(f"{table.name}: no row is left once the rows are chosen.")

    def _label(self) -> tuple[dict[str, int], dict[str, int]]:
        """Rows with neither label are left out."""
        [place] = self._counted
        names, ones, zeros, rest = label(
            self._table, self._namer, self._choices, self._kinds, self._tally.kinds
        )
        self._recipe.spellings[place] = names
        where = f"where {quoted(self._title(place))} is {joined(map(shown, rest), 10, 'or')}"
        others, labelled = set(rest), ones | zeros
        self._leave_out(where, lambda kind: names[kind.cells[place]] in others)
        self._leave_out("with no outcome", lambda kind: names[kind.cells[place]] not in labelled)
        return ones, zeros

    def _check_counts(self) -> None:
        if fault := next((kind.fault for kind in self._kinds if kind.fault), None):
            raise fault
        self._leave_out("with no counts", lambda kind: not kind.amounts)
        spellings = {cell: str(count) for cell, count in self._tally.spellings.items()}
        self._recipe.spellings |= dict.fromkeys(self._weight or self._counted, spellings)

    def _size(
        self, kind: Kind, ones: Collection[str], amounts: tuple[int, ...] = ()
    ) -> tuple[int, int]:
        """k and n, of all the rows of a kind or of one with these amounts."""
        amounts, rule, place = amounts or kind.amounts, self._choices.rule, self._counted[0]
        if isinstance(rule, CountColumns):
            return amounts[0], amounts[1] + (0 if rule.n is not None else amounts[0])
        n = amounts[0] if amounts else kind.rows
        return n * (self._recipe.spellings[place][kind.cells[place]] in ones), n

    def _ask_of_sums(self, ones: Collection[str]) -> None:
        table, kept, place = self._table, set(self._kinds), self._counted[0]
        if not self._tally.counts:
            last = [row for row, kind in self._tally.last_rows if kind in kept]
            rows_with = tokens_with(self._kinds, place, self._recipe.spellings[place])
            if found := doubts.summary_rows(table, last, place, rows_with):
                raise doubts.ask_of_rows(table, found, "a summary of the tokens, and no token")
            return
        # A total is of all the rows, chosen or not. With frequencies, each variant has its own.
        series: dict[str, list[tuple[int, tuple[int, int], Kind]]] = {}
        for number, amounts, kind in self._tally.counts:
            size = (0, amounts[0]) if self._weight else self._size(kind, ones, amounts)
            if size[1]:
                variant = tidy(kind.cells[place]) if self._weight else ""
                series.setdefault(variant, []).append((number, size, kind))
        counted = [rows for rows in series.values() if any(kind in kept for *_, kind in rows)]
        totals = [
            [rows[at] for at in possible_totals([row[1] for row in rows])] for rows in counted
        ]
        found = [number for rows in totals for number, _, kind in rows if kind in kept]
        if found and sum(map(bool, totals)) >= min(2, len(totals)):
            what = "a total or a mean of other rows, whose tokens would then count twice"
            raise doubts.ask_of_rows(table, found, what)

    def _split(self, sizes: dict[Kind, tuple[int, int]], reading: Reading) -> Counted:
        table, values = self._table, self._recipe.spellings
        kept = set(map(table.index, as_list(self._choices.keep_missing)))
        for place in self._splits:
            role: predictors.Role = "number" if place in self._numbers else "group"
            role = "cluster" if place in self._cluster else role
            values[place] = predictors.values(
                table, self._namer, place, self._kinds, role, keeps_missing=place in kept
            )
        sums: dict[tuple[str, ...], tuple[int, int]] = {}
        for kind in self._kinds:
            key = tuple(values[place][kind.cells[place]] for place in self._splits)
            (k, n), (more_k, more_n) = sums.get(key, (0, 0)), sizes[kind]
            sums[key] = k + more_k, n + more_n
        columns = dict(zip(self._splits, map(list, zip(*sums, strict=True)), strict=True))
        return Counted(
            [k for k, _ in sums.values()],
            [n for _, n in sums.values()],
            {self._title(place): columns[place] for place in self._groups},
            {
                self._title(place): [float(x.replace(",", ".")) for x in columns[place]]
                for place in self._numbers
            },
            next(map(self._title, self._cluster), None),
            next((columns[place] for place in self._cluster), None),
            reading,
        )

    def _reading(self, ones: dict[str, int], zeros: dict[str, int]) -> Reading:
        table, recipe, rule = self._table, self._recipe, self._choices.rule
        first, *second = map(self._title, self._counted)
        if isinstance(rule, Outcome):
            rule = Outcome(first, *ones)
        else:
            rule = CountColumns(first, *second) if rule.n else CountColumns(first, None, *second)
        recipe.places = {self._title(p): p for p in self._counted + self._weight + self._splits}
        recipe.width, recipe.dropped_rows = table.widest, sorted({*table.repeats, *self._skipped})
        return Reading(
            rule,
            ones,
            zeros,
            sum(reason.rows for reason in self._reasons),
            min((reason.first_rows[0] for reason in self._reasons), default=None),
            self._reasons,
            table.format,
            table.header,
            next(map(self._title, self._weight), None),
            recipe,
        )

    def _title(self, place: int) -> str:
        return self._table.columns[place]
