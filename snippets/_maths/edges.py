"""Arithmetic that stays accurate at the edges, kept apart so that the formulas stay readable.

Log-probabilities of counts are written as a peak height less a drop from the peak. Written with
log-factorials, they would be small differences of huge numbers.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from snippets._checks import Array


def times_log(count: Array, p: Array) -> Array:
    """count · log p, where 0 · log 0 is 0."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(count == 0, 0.0, count * np.log(p))


def times_log_complement(count: Array, p: Array) -> Array:
    """count · log(1 − p), where 0 · log 0 is 0."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(count == 0, 0.0, count * np.log1p(-p))


def ratio(count: Array, p: Array) -> Array:
    """count / p, where a count of 0 contributes nothing even at p = 0."""
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        return np.where(count == 0, 0.0, count / p)


def poisson_peak(x: Array) -> Array:
    """x log x − x − log x!, by Stirling's series for all but small x."""
    large = np.maximum(x, 30)
    series = (1 / 12 - (1 / 360 - (1 / 1260 - 1 / 1680 / large**2) / large**2) / large**2) / large
    peak = np.asarray(-0.5 * np.log(2 * np.pi * large) - series)
    small, places = np.unique(np.asarray(x)[x < 30], return_inverse=True)
    log_factorials = np.array([math.lgamma(value + 1) for value in small])
    peak[x < 30] = (times_log(small, small) - small - log_factorials)[places]
    return peak


def poisson_drop(x: Array, mean: Array) -> Array:
    """x log(x / mean) + mean − x."""
    gap = mean - x
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        log_ratio = np.where(abs(gap) < x / 2, np.log1p(gap / x), np.log(mean) - np.log(x))
        return np.where(x == 0, mean, gap - x * log_ratio)


def binomial_peak(k: Array, n: Array) -> Array:
    """The binomial log-likelihood at π = k/n."""
    return poisson_peak(k) + poisson_peak(n - k) - poisson_peak(n)


def binomial_drop(pi: Array, k: Array, n: Array) -> Array:
    """ℓ(k/n) − ℓ(π)."""
    at_an_edge = -times_log(k, pi) - times_log_complement(n - k, pi)
    inside = poisson_drop(k, n * pi) + poisson_drop(n - k, n * (1 - pi))
    return np.where((k == 0) | (k == n), at_an_edge, inside)


def boundary(holds: Callable[[Array], ArrayLike], inside: Array, outside: Array) -> Array:
    """The last probability at which `holds` is true, on the way from `inside` to `outside`."""
    # Positive floats are ordered as their bits are, so halving the bits finds 1e-13 as exactly
    # as it finds .5, in at most 62 steps.
    good, bad = (np.asarray(end, dtype=np.float64).view(np.int64) for end in (inside, outside))
    while np.any(abs(good - bad) > 1):
        middle = np.asarray((good + bad) // 2)
        is_good = holds(middle.view(np.float64))
        good, bad = np.where(is_good, middle, good), np.where(is_good, bad, middle)
    return good.view(np.float64)


def score_limits(p: Array, n: Array, z: ArrayLike) -> tuple[Array, Array]:
    """Wilson's two limits, for an n that need not be whole."""
    z = np.asarray(z, dtype=np.float64)
    reach = z**2 / 2 + z * np.sqrt(n * p * (1 - p) + z**2 / 4)
    # Multiplied out, the lower limit is no small difference of large numbers.
    low = n * p**2 / np.maximum(n * p + reach, 1e-300)
    return low, np.where(p == 1, 1, np.minimum((n * p + reach) / (n + z**2), 1))


def log_probability(odds: Array) -> Array:
    """log π from log-odds, without the overflow of computing π first."""
    return np.asarray(np.minimum(odds, 0) - np.log1p(np.exp(-abs(odds))))
