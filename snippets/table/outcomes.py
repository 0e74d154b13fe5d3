"""Every value of the outcome is accounted for: as 1, as 0, or as left out."""

from collections import Counter
from typing import NamedTuple

from snippets.table.cells import MISSING, tidy
from snippets.table.choices import Choices, Outcome, as_list
from snippets.table.layout import Table
from snippets.table.naming import ANY_MISSING, Namer
from snippets.table.questions import Answer, TableError, joined, quoted, rows_named, shown
from snippets.table.tallying import Kind, rows_of, tokens_with
from snippets.table.workbooks import UNSAVED_FORMULAS


class Labels(NamedTuple):
    names: dict[str, str]  # by spelling
    ones: dict[str, int]  # with their numbers of tokens
    zeros: dict[str, int]
    left_out: list[str]  # but for missing values


def label(
    table: Table, namer: Namer, choices: Choices, chosen: list[Kind], every: list[Kind]
) -> Labels:
    """The labels of the `chosen` rows. A value that she names may lie only in others."""
    assert isinstance(choices.rule, Outcome)
    place, against = table.index(choices.rule.column), as_list(choices.against)
    names = namer.names(place, chosen, [*choices.rule.values, *against])
    everywhere = {kind.cells[place]: tidy(kind.cells[place]) for kind in every} | names
    ones = namer.meant(place, choices.rule.values, everywhere)
    zeros = namer.meant(place, against, everywhere)
    if not ones:
        raise TableError(f"{table.name}: {quoted(table.columns[place])} is never missing.")
    if ones & zeros:
        raise TableError(f"{shown(min(ones & zeros))} cannot count both as 1 and as 0.")
    tokens = tokens_with(chosen, place, names)
    others = [name for name in tokens if name not in ones and name not in MISSING]
    if not against and not choices.against_rest:
        is_chosen = place in map(table.index, [*choices.where, *choices.without])
        in_file = tokens if is_chosen else tokens_with(every, place, everywhere)
        if not _is_plain(tokens, in_file, ones, others, is_chosen):
            raise _question(table, place, chosen, names, ones, others)
    if choices.against_rest or not against:
        zeros.update(others)
    return Labels(
        names,
        {name: tokens[name] for name in [*tokens, *sorted(ones)] if name in ones},
        {name: tokens[name] for name in tokens if name in zeros},
        [name for name in others if name not in zeros],
    )


def _is_plain(
    tokens: Counter[str], in_file: Counter[str], ones: set[str], others: list[str], is_chosen: bool
) -> bool:
    """With two values the other is 0, unless blanks outnumber it or the file's rival is another."""
    rivals = [name for name in in_file if name not in ones and name not in MISSING]
    blanks = tokens[""] * ("" not in ones)
    if not others:
        return not blanks and (is_chosen or len(rivals) == 1)
    return len(ones) == 1 and others == rivals[:1] and blanks <= tokens[others[0]]


def _question(
    table: Table,
    place: int,
    kinds: list[Kind],
    names: dict[str, str],
    ones: set[str],
    others: list[str],
) -> TableError:
    values = list(tokens_with(kinds, place, names))
    answers = [
        Answer(f"count {quoted(name)} as 0 and leave the rest out", {"against": [name]})
        for name in others[:1]
    ]
    rest = "count every other value as 0" if others else "count no token as 0"
    answers.append(Answer(rest, {"against_rest": True}))
    if MISSING.intersection(values) - ones:
        answers.append(Answer("count empty and NA cells as 0", {"against": [ANY_MISSING]}))

    def described(name: str) -> str:
        rows, first = rows_of([kind for kind in kinds if names[kind.cells[place]] == name])
        return f"{shown(name)} ({rows_named(first) if rows <= 3 else f'{rows:,} rows'})"

    # A slip is rare, so it is at the end.
    listing = joined(map(described, values if len(values) <= 30 else values[:15] + values[-15:]))
    more = f", among {len(values):,} values" if len(values) > 30 else ""
    hint = f" {UNSAVED_FORMULAS}" if "" in values and table.format.sheet else ""
    return TableError(
        f"{table.name}: {quoted(table.columns[place])} has {listing}{more}. "
        f"Nothing counts as 0 until you say so.{hint}",
        *answers,
    )
