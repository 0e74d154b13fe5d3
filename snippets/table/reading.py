"""What was made of a table."""

from dataclasses import dataclass, field
from typing import NamedTuple

from snippets.table.choices import Rule
from snippets.table.text import Format


class LeftOut(NamedTuple):
    """Rows that were not counted: why, as in "with no outcome", how many, and the first few."""

    reason: str
    rows: int
    first_rows: list[int]


@dataclass
class Recipe:
    """What another program must do to the file's cells, by the places of their columns."""

    places: dict[str, int] = field(default_factory=dict)
    width: int = 0
    dropped_rows: list[int] = field(default_factory=list)
    filters: list[tuple[int, bool, list[str]]] = field(default_factory=list)  # True keeps them
    spellings: dict[int, dict[str, str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Reading:
    """What was made of a table's rows, so that its owner can check.

    Attributes:
        rule: The rule, with names as the file spells them.
        ones: For an `Outcome`, the values counted as 1, each with its number of tokens.
        zeros: The same for 0.
        left_out: How many rows were not counted.
        first_left_out: The number of the first such row.
        reasons: For each kind of row that was left out, its `reason`, `rows` and `first_rows`.
        format: How the file was saved.
        header: The number of the row that names the columns, or 0.
        weight: The column that says how many tokens a row stands for.
    """

    rule: Rule
    ones: dict[str, int]
    zeros: dict[str, int]
    left_out: int
    first_left_out: int | None
    reasons: list[LeftOut]
    format: Format
    header: int
    weight: str | None
    recipe: Recipe = field(repr=False)


class Counted(NamedTuple):
    """One entry in each list for each combination of the predictors and the cluster."""

    k: list[int]
    n: list[int]
    groups: dict[str, list[str]]
    numbers: dict[str, list[float]]
    cluster: str | None
    clusters: list[str] | None
    reading: Reading
