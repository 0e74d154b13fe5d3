"""What the owner of a table says about it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias


@dataclass(frozen=True, init=False)
class Outcome:
    """Each row is a token, whose label is 1 if `column` has one of `values`.

    If the column has just one other value, that is the label 0. If not, `fit_table` needs
    `against` or `against_rest`.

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
    """Each row holds two counts: the 1s in the column `k`, and either `n` or the `zeros`."""

    k: str
    n: str | None = None
    zeros: str | None = None

    def __post_init__(self) -> None:
        if (self.n is None) == (self.zeros is None):
            raise ValueError("CountColumns needs the column of n, or else that of the zeros.")


Rule: TypeAlias = Outcome | CountColumns
Ruling: TypeAlias = Literal["same", "different"]
Values: TypeAlias = str | float | Sequence[str | float]


def as_list(values: Values | None) -> list[str]:
    """One value or several, as texts."""
    if values is None:
        return []
    return [str(values)] if isinstance(values, str | float | int) else list(map(str, values))


@dataclass(frozen=True)
class Choices:
    """The arguments of `fit_table` that say how to count, which explains them."""

    rule: Rule
    groups: Sequence[str] = ()
    numbers: Sequence[str] = ()
    cluster: str | None = None
    against: Values = ()
    against_rest: bool = False
    weight: str | None = None
    where: Mapping[str, Values] = field(default_factory=dict)
    without: Mapping[str, Values] = field(default_factory=dict)
    skip_rows: Values = ()
    keep_missing: Values = ()
    # By column. The ruling under "" serves one column that is not named.
    lookalikes: Mapping[str, Ruling] = field(default_factory=dict)

    @property
    def counted_columns(self) -> list[str]:
        if isinstance(self.rule, Outcome):
            return [self.rule.column]
        return [self.rule.k, self.rule.n or self.rule.zeros or ""]
