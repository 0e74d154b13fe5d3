"""The predictors as columns of numbers, laid out and named as R does it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from snippets._checks import Array
from snippets.fit.result import Data, Predictor


class Column(NamedTuple):
    name: str
    term: str
    groups: tuple[str, ...]


class Spread(NamedTuple):
    """How a group's tokens lie: its counts, and the clusters in which it has each label."""

    k: int
    n: int
    with_ones: set[Any]
    with_zeros: set[Any]

    @property
    def has_both(self) -> bool:
        return 0 < self.k < self.n

    @property
    def sole_cluster(self) -> Any:
        """The cluster without which the group would lack a label, if there is one."""
        return next((min(s) for s in (self.with_ones, self.with_zeros) if len(s) == 1), None)


def spreads(data: Data, predictors: Sequence[Predictor]) -> dict[tuple[str, ...], Spread]:
    found: dict[tuple[str, ...], Spread] = {}
    keys = zip(*(predictor.values for predictor in predictors), strict=True)
    for key, k, n, cluster in zip(keys, data.k, data.n, data.clusters or data.k, strict=True):
        old = found.get(key) or Spread(0, 0, set(), set())
        found[key] = Spread(old.k + k, old.n + n, *old[2:])
        if data.clusters:
            old.with_ones.update([cluster] * (k > 0))
            old.with_zeros.update([cluster] * (k < n))
    return found


def has_own_order(groups: Iterable[str]) -> bool:
    """As numbers and periods have."""
    return all(re.match(r"[-−<>]? ?\.?\d", name) for name in groups)


def in_order(groups: Iterable[str]) -> list[str]:
    def by_number(name: str) -> tuple[float, str]:
        number = re.search(r"-?\d*[.,]?\d+", name.replace("−", "-"))
        return float(number[0].replace(",", ".")) if number else 0, name.replace("<", " ")

    groups = list(groups)
    return sorted(groups, key=by_number if has_own_order(groups) else lambda g: (g.casefold(), g))


def with_baseline(predictor: Predictor, data: Data) -> Predictor:
    """As in R the first group is the baseline, unless nothing could be measured against it."""
    spread = spreads(data, [predictor])
    groups = in_order(name for (name,) in spread)
    baseline = min(
        groups, key=lambda g: (not spread[g,].has_both, spread[g,].sole_cluster is not None)
    )
    return predictor._replace(groups=(baseline, *(name for name in groups if name != baseline)))


def terms(data: Data) -> dict[str, list[Predictor]]:
    """Each term's predictors, by its name. One that never varies has no term."""
    varying = {p.column: p for p in data.predictors if len(set(p.values)) > 1}
    pairs = [
        [varying[c] for c in pair] for pair in data.interactions if set(pair) <= varying.keys()
    ]
    parts = [*([predictor] for predictor in varying.values()), *pairs]
    return {":".join(predictor.name for predictor in part): part for part in parts}


def width(predictors: Sequence[Predictor]) -> int:
    return int(np.prod([max(len(predictor.groups) - 1, 1) for predictor in predictors]))


def matrix(data: Data) -> tuple[Array, list[Column]]:
    vectors, columns = [np.ones(len(data.k))], [Column("(Intercept)", "", ())]
    for term, predictors in terms(data).items():
        # In R, the first of two predictors varies faster.
        for parts in product(*(list(_coded(predictor)) for predictor in reversed(predictors))):
            groups = tuple(group for group, _ in reversed(parts))
            name = ":".join(p.name + group for p, group in zip(predictors, groups, strict=True))
            vectors.append(np.prod([vector for _, vector in parts], axis=0))
            columns.append(Column(name, term, groups))
    return np.column_stack(vectors), columns


def _coded(predictor: Predictor) -> Iterator[tuple[str, Array]]:
    if predictor.kind == "by":
        numbers = {group: number for number, group in enumerate(predictor.groups)}
        codes = np.array([numbers[value] for value in predictor.values])
        yield from ((group, 1.0 * (codes == numbers[group])) for group in predictor.groups[1:])
    else:
        values = np.array(predictor.values, dtype=float)
        yield "", np.log2(values) if predictor.kind == "log_slope" else values
