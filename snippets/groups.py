"""Counts that come in groups: an estimate for each, and uncertainty that respects clusters.

A cluster is a set of tokens that may depend on each other, such as a document. Clusters are
`(k, n)` pairs, alone or as the values of a mapping. Those with n = 0 are left out.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np

from snippets import _checks as check
from snippets import bernoulli, intervals
from snippets._checks import Array
from snippets._maths.beta import t_limit
from snippets._maths.edges import score_limits
from snippets.intervals import Interval

Pairs: TypeAlias = Mapping[Any, tuple[int, int]] | Iterable[tuple[int, int]]


def estimates(groups: Mapping[str, tuple[int, int]]) -> dict[str, float]:
    """A separate estimate for each group g.

    `p_g = k_g / n_g`

    Examples:
        >>> estimates({"email": (1, 4), "reviews": (3, 6)})
        {'email': 0.25, 'reviews': 0.5}
    """
    if not hasattr(groups, "keys"):
        raise ValueError("estimates needs named groups, as in {'email': (1, 4)}.")
    k, n = _columns(groups)
    names = list(groups.keys())  # a pandas Series is no Mapping, and iterates over its values
    if len(set(names)) < len(names):
        raise ValueError(f"Two groups have the name {Counter(names).most_common(1)[0][0]!r}.")
    if np.any(n == 0):
        raise ValueError(f"Group {names[n.argmin()]!r} has n = 0, so it has no estimate.")
    return dict(zip(names, (k / n).tolist(), strict=True))


def log_likelihood(groups: Pairs) -> float:
    """The log-likelihood of all the labels, with each group at its own estimate.

    `Σ (k_g · log p_g + (n_g − k_g) · log(1 − p_g))`

    Examples:
        >>> round(log_likelihood({"I": (0, 5), "you": (2, 4)}), 4)
        -2.7726
    """
    k, n = _occupied(groups)
    return float(np.sum(bernoulli.log_likelihood(k / n, k, n)))


def clustered_standard_error(clusters: Pairs) -> float:
    """The standard error of the pooled estimate p = k/n when only the G clusters are independent.

    `SE = √(G / (G − 1) · Σ (k_g − n_g · p)²) / n`

    Examples:
        >>> clustered_standard_error([(1, 10), (9, 10)])
        0.4
    """
    return _standard_error(*_occupied(clusters))


def effective_sample(clusters: Pairs) -> tuple[float, float]:
    """How many independent tokens the clusters are worth, and the degrees of freedom of that.

    `v = Σ e`, where `e = ((k_g − n_g · p) / n)² / (1 − w)` and `w = n_g / n`

    The effective n is `p · (1 − p) / v`, but never more than n. The degrees of freedom are the
    smaller of Bell and McCaffrey's, which few large clusters make small, and Satterthwaite's,
    which one odd cluster does.

    Examples:
        >>> np.round(effective_sample([(1, 10), (5, 10), (9, 10)]), 1)
        array([4.7, 2. ])
    """
    k, n = _occupied(clusters)
    _check_several(n)
    total, share = n.sum(), n / n.sum()
    rest, estimate = (total - n) / total, k.sum() / total
    parts = ((k * total - n * k.sum()) / total**2) ** 2 / rest
    weights = share**2 / rest
    df = 1 / (share @ share + weights @ (weights.sum() - weights))
    if not (variance := parts.sum()):
        return float(total), float(df)
    size = min(estimate * (1 - estimate) / variance, total)
    return float(size), float(min(df, variance**2 / (parts @ parts)))


def clustered_interval(clusters: Pairs, level: float = 0.95) -> Interval:
    """An interval for the pooled estimate that needs only the clusters to be independent.

    `Wilson's interval, with the effective n in place of n and Student's t in place of z`

    It is never narrower than Wilson's own.

    Examples:
        >>> np.round(clustered_interval([(2, 10), (3, 10), (4, 10), (3, 10)]), 3)
        array([0.098, 0.629])
    """
    return clustered_intervals([clusters], level)[0]


def clustered_intervals(samples: Iterable[Pairs], level: float = 0.95) -> list[Interval]:
    """The `clustered_interval` of each of many samples, which is quicker than one at a time."""
    counts = [np.transpose(_occupied(clusters)) for clusters in samples]
    estimate = np.array([pairs[:, 0].sum() / max(pairs[:, 1].sum(), 1) for pairs in counts])
    size, df = np.reshape(list(map(effective_sample, counts)), (-1, 2)).T
    ends = score_limits(estimate, size, t_limit(df, check.tail(level)))
    return [Interval(low, high) for low, high in np.transpose(ends).tolist()]


def design_effect(clusters: Pairs) -> float:
    """The factor by which clustering multiplies the variance of the pooled estimate.

    `(clustered SE / independent SE)²`

    Examples:
        >>> round(design_effect([(1, 10), (9, 10)]), 1)
        12.8
    """
    k, n = _occupied(clusters)
    clustered = _standard_error(k, n)
    independent = float(intervals.standard_error(k.sum(), n.sum()))
    if independent == 0:
        raise ValueError("Every label is the same, so both standard errors are 0: no ratio exists.")
    return (clustered / independent) ** 2


def _check_several(n: Array) -> None:
    if len(n) < 2:
        raise ValueError(f"Clustering needs at least 2 clusters with tokens, but got {len(n)}.")


def _standard_error(k: Array, n: Array) -> float:
    _check_several(n)
    clusters = len(n)
    residuals = k - n * k.sum() / n.sum()
    return math.sqrt(clusters / (clusters - 1) * np.sum(residuals**2)) / float(n.sum())


def _occupied(groups: Pairs) -> tuple[Array, Array]:
    k, n = _columns(groups)
    return k[n > 0], n[n > 0]


def _columns(groups: Pairs) -> tuple[Array, Array]:
    pairs = list(groups.values() if isinstance(groups, Mapping) else groups)
    if not all(hasattr(p, "__len__") and len(p) == 2 and not isinstance(p, str) for p in pairs):
        raise ValueError("Each group must be a pair of counts, (k, n).")
    return check.counts([k for k, _ in pairs], [n for _, n in pairs])
