"""From the spellings in a column to its values, and from what she typed to those values."""

from collections.abc import Collection, Iterable, Mapping

from snippets.table.cells import MISSING, find, likeness, tidy
from snippets.table.choices import Ruling
from snippets.table.layout import Table
from snippets.table.questions import Answer, TableError, listed, quoted
from snippets.table.tallying import Kind

ANY_MISSING = "NA"


class Namer:
    def __init__(self, table: Table, lookalikes: Mapping[str, Ruling]) -> None:
        if wrong := set(lookalikes.values()) - {"same", "different"}:
            raise ValueError(f"lookalikes must be 'same' or 'different', not {wrong.pop()!r}.")
        self._table = table
        self._rulings = {table.index(column): r for column, r in lookalikes.items() if column}
        self._spare = lookalikes.get("")

    def names(
        self,
        place: int,
        kinds: Iterable[Kind],
        typed: Collection[str] = (),
        *,
        is_filter: bool = False,
    ) -> dict[str, str]:
        """Each spelling's name. Values that she has `typed` apart are known to differ."""
        typed = set(map(tidy, typed))
        asked_for = set(map(likeness, typed))
        names: dict[str, str] = {}
        firsts: dict[str, tuple[str, int]] = {}
        for kind in kinds:
            if (cell := kind.cells[place]) in names:
                continue
            name = names[cell] = tidy(cell)
            if name in MISSING or (is_filter and likeness(name) not in asked_for):
                continue
            first, row = firsts.setdefault(likeness(name), (name, kind.first_rows[0]))
            if first != name and not {first, name} <= typed:
                problem = f"has {quoted(name)} here and {quoted(first)} in row {row}"
                if self._ruling(place, kind.first_rows[0], problem) == "same":
                    names[cell] = first
        return names

    def _ruling(self, place: int, row: int, problem: str) -> Ruling:
        if place not in self._rulings and self._spare:
            self._rulings[place], self._spare = self._spare, None
        if place not in self._rulings:
            column = self._table.columns[place]
            raise self._table.error(
                row,
                f"{quoted(column)} {problem}, which may or may not be one value.",
                Answer("count such values as one", {"lookalikes": {column: "same"}}),
                Answer("keep them apart", {"lookalikes": {column: "different"}}),
            )
        return self._rulings[place]

    def meant(self, place: int, typed: Iterable[str], names: Mapping[str, str]) -> set[str]:
        """The names that these values stand for. Each must occur, or it may be a slip."""
        known, meant = list(dict.fromkeys(names.values())), set[str]()
        for value in map(tidy, typed):
            found = find(value, known)
            if value == ANY_MISSING:
                meant |= MISSING.intersection(known)
            elif found == [value] or (len(found) == 1 and self._rulings.get(place) != "different"):
                meant.update(found)
            else:
                raise self._never(place, value, [name for name in known if name])
        return meant

    def _never(self, place: int, value: str, known: list[str]) -> TableError:
        table = self._table
        have = f"Its values are {listed(known)}." if known else "The column is empty."
        if table.format.is_legacy and not "".join(known).isascii():
            have += " If their letters look wrong, save the file as CSV UTF-8."
        return TableError(
            f"{table.name}: {quoted(table.columns[place])} is never {quoted(value)}. {have}"
        )
