"""Does a π for each group fit better than one π for all? What `snippets fit --by` reports."""

import math
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from snippets import bernoulli, groups
from snippets._checks import Array
from snippets._maths.beta import f_tail
from snippets.comparison import likelihood_ratio_test

__all__ = ["ClusteredTest", "Comparison", "compare"]

Indices = NDArray[np.intp]


@dataclass(frozen=True)
class ClusteredTest:
    """The likelihood-ratio test with Rao and Scott's first-order correction for clusters.

    Attributes:
        design_effect: How far clustering inflates the statistic. It is never taken as below 1.
        f: The statistic, divided by its degrees of freedom and by the design effect.
        denominator_df: F's second degrees of freedom, which are few if a group has few clusters.
    """

    design_effect: float
    f: float
    denominator_df: float
    p_value: float


@dataclass(frozen=True)
class Comparison:
    """The likelihood-ratio test of the split model against the pooled one.

    Attributes:
        log_likelihood: ℓ with each group at its own estimate.
        statistic: Twice the gain in ℓ.
        df: One less than the number of groups.
        p_value: For independent tokens. `None` if the groups are too small for χ² to hold.
        is_rough: Over a fifth of the expected counts are below 5.
        clustered: `None` without clusters or a `p_value`, or if a group lies in one cluster.
    """

    log_likelihood: float
    statistic: float
    df: int
    p_value: float | None
    is_rough: bool
    clustered: ClusteredTest | None


def compare(split: Mapping[str, Mapping[Any, tuple[int, int]]]) -> Comparison:
    """Compare two or more groups, each given as the counts `(k, n)` of its clusters, by name.

    Examples:
        >>> result = compare({"old": {"all": (30, 50)}, "young": {"all": (20, 50)}})
        >>> round(result.statistic, 2), round(result.p_value, 3), result.clustered
        (4.03, 0.045, None)
    """
    numbers: dict[Hashable, int] = {}
    cells = [
        (group, numbers.setdefault(name, len(numbers)), *counts)
        for group, clusters in enumerate(split.values())
        for name, counts in clusters.items()
    ]
    group, cluster, k, n = np.array(cells).T
    group_k, group_n = np.bincount(group, k), np.bincount(group, n)
    ones, total, df = group_k.sum(), group_n.sum(), len(split) - 1

    pooled = float(bernoulli.log_likelihood(ones / total, ones, total))
    separate = groups.log_likelihood(zip(group_k, group_n, strict=True))
    test = likelihood_ratio_test(pooled, separate, df)
    expected = np.outer(group_n, [ones, total - ones]) / total
    is_rough = bool(np.mean(expected < 5) > 0.2)
    if not 0 < ones < total or _is_too_sparse(ones, group_n):
        return Comparison(separate, test.statistic, df, None, is_rough, None)

    clustered = None
    if np.bincount(group).min() > 1:
        effect = max(_design_effect(group, cluster, k, n), 1.0)
        f, denominator_df = test.statistic / df / effect, _denominator_df(group, n)
        clustered = ClusteredTest(effect, f, denominator_df, f_tail(f, df, denominator_df))
    return Comparison(separate, test.statistic, df, test.p_value, is_rough, clustered)


def _is_too_sparse(ones: float, group_n: NDArray[Any]) -> bool:
    """Whether small counts push the statistic up by over a quarter of χ²'s standard deviation."""
    total, df = group_n.sum(), len(group_n) - 1
    # Williams's estimate of how far the statistic's mean lies above df.
    rows, columns = total * np.sum(1 / group_n) - 1, total / ones + total / (total - ones) - 1
    return bool(rows * columns / (6 * total) > math.sqrt(2 * df) / 4)


def _design_effect(group: Indices, cluster: Indices, k: Array, n: Array) -> float:
    """The variance between the groups that clusters give, over what independence would give."""
    group_k, group_n = np.bincount(group, k)[group], np.bincount(group, n)[group]
    # A large cluster pulls its group's estimate towards itself, so its residual is scaled up.
    residuals = (k - n * group_k / group_n) / np.sqrt(1 - n / group_n)
    within_groups = np.sum(residuals**2 / group_n)
    shared = np.sum(np.bincount(cluster, residuals) ** 2) / n.sum()
    p = k.sum() / n.sum()
    return float((within_groups - shared) / (p * (1 - p) * group.max()))


def _denominator_df(group: Indices, n: Array) -> float:
    """df times the harmonic mean of G − 1, where clusters of unequal size make G smaller."""
    shares = n / np.bincount(group, n)[group]
    effective = 1 / np.bincount(group, shares**2)
    return max(float((len(effective) - 1) / np.mean(1 / (effective - 1))), 1.0)
