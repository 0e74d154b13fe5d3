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


def clustered_interval(clusters: Pairs, level: float = 0.95) -> Interval:
    """An interval for the pooled estimate, clipped to [0, 1]. It is rough with few clusters.

    `p ± t · SE`, with the clustered SE and Student's t on G − 1 degrees of freedom

    Examples:
        >>> np.round(clustered_interval([(2, 10), (3, 10), (4, 10), (3, 10)]), 3)
        array([0.17, 0.43])
    """
    k, n = _occupied(clusters)
    margin = _standard_error(k, n) * t_limit(len(n) - 1, check.tail(level))
    estimate = float(k.sum() / n.sum())
    return Interval(max(estimate - margin, 0.0), min(estimate + margin, 1.0))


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


def _standard_error(k: Array, n: Array) -> float:
    clusters = len(n)
    if clusters < 2:
        raise ValueError(
            f"A clustered standard error needs at least 2 clusters with tokens, but got {clusters}."
        )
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
