"""The standard error of k/n, four confidence intervals for π, and how often they cover it.

All of these assume independent tokens; `snippets.groups` has an interval that does not. In the
formulas, p is k/n and z is the normal quantile for the level (1.96 at .95).
"""

from collections.abc import Callable
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from snippets import _checks as check
from snippets._checks import Array, Numbers, plain
from snippets._maths.beta import beta_limit
from snippets._maths.edges import binomial_drop, boundary, score_limits
from snippets.bernoulli import binomial_log_likelihood

MAX_COVERAGE_N = 10**6
"""The largest sample size for which `coverage` adds up the outcomes."""


class Interval(NamedTuple):
    """The two ends of an interval: floats, or arrays if the counts were arrays."""

    low: Numbers
    high: Numbers


Method = Callable[[ArrayLike, ArrayLike, float], Interval]


def standard_error(k: ArrayLike, n: ArrayLike) -> Numbers:
    """The standard error of the estimate, from the curvature of ℓ at its peak.

    `SE = √(p · (1 − p) / n)`

    Examples:
        >>> standard_error(50, 100)
        0.05
    """
    k, n = check.sample(k, n)
    return plain(np.sqrt(k * (n - k) / n) / n)


def wald(k: ArrayLike, n: ArrayLike, level: float = 0.95) -> Interval:
    """The Wald interval, clipped to [0, 1]. It has no width at k = 0 or k = n.

    `p ± z · SE`

    Examples:
        >>> np.round(wald(1, 10), 3)
        array([0.   , 0.286])
    """
    k, n = check.sample(k, n)
    margin = _z(level) * standard_error(k, n)
    return Interval(plain(np.maximum(k / n - margin, 0)), plain(np.minimum(k / n + margin, 1)))


def wilson(k: ArrayLike, n: ArrayLike, level: float = 0.95) -> Interval:
    """The Wilson score interval, as R's `prop.test(k, n, correct = FALSE)` gives it.

    `(k + z²/2 ± z · √(k · (n − k) / n + z²/4)) / (n + z²)`

    Examples:
        >>> np.round(wilson(1, 10), 3)
        array([0.018, 0.404])
    """
    k, n = check.sample(k, n)
    return Interval(*map(plain, score_limits(k / n, n, _z(level))))


def exact(k: ArrayLike, n: ArrayLike, level: float = 0.95) -> Interval:
    """The exact (Clopper–Pearson) interval, as R's `binom.test(k, n)` gives it.

    `P(K ≥ k | low) = P(K ≤ k | high) = (1 − level) / 2`

    Examples:
        >>> np.round(exact(1, 10), 3)
        array([0.003, 0.445])
    """
    k, n = check.sample(k, n)
    low = beta_limit(np.maximum(k, 1), n - k + 1, check.tail(level), upper=False)
    high = beta_limit(k + 1, np.maximum(n - k, 1), check.tail(level), upper=True)
    return _reaching_the_edges(low, high, k, n)


def likelihood(k: ArrayLike, n: ArrayLike, level: float = 0.95) -> Interval:
    """The likelihood interval: every π whose log-likelihood is close enough to the peak.

    `2 · (ℓ(p) − ℓ(π)) ≤ z²`

    Examples:
        >>> np.round(likelihood(1, 10), 3)
        array([0.006, 0.372])
    """
    ones, total = check.sample(k, n)
    z = _z(level)

    def is_close(pi: Array) -> ArrayLike:
        return 2 * binomial_drop(pi, ones, total) <= z**2

    low = boundary(is_close, ones / total, np.zeros_like(ones))
    high = boundary(is_close, ones / total, np.ones_like(ones))
    return _reaching_the_edges(low, high, ones, total)


METHODS: dict[str, Method] = {
    "wald": wald,
    "wilson": wilson,
    "exact": exact,
    "likelihood": likelihood,
}
"""The four intervals by name."""


def coverage(method: Method, pi: ArrayLike, n: int, level: float = 0.95) -> Numbers:
    """The probability that the interval from a sample of size n contains the true π.

    `Σ P(K = k | π) over each k whose interval contains π`

    Nothing is simulated. `method` is one of the four intervals, or a function like them that
    takes an array of k. `n` is one number, at most 1,000,000.

    Examples:
        >>> round(coverage(wald, 0.05, n=20), 3)
        0.639
    """
    if not callable(method):
        raise ValueError(f"method must be a function such as intervals.wilson, not {method!r}.")
    pi, (_, size) = check.probability(pi), check.sample(0, n)
    if size.ndim:
        raise ValueError("coverage takes one sample size n at a time.")
    check.require(size <= MAX_COVERAGE_N, size, f"coverage needs n of at most {MAX_COVERAGE_N:,}")

    windows = [_plausible_counts(p, int(size)) for p in pi.flat]
    needed = np.zeros(int(size) + 1, dtype=bool)
    for window in windows:
        needed[window] = True
    k = np.arange(len(needed))
    low, high = np.empty((2, len(k)))
    low[needed], high[needed] = method(k[needed], size, level)

    def covered(p: float, window: slice) -> float:
        hits = k[window][(low[window] <= p) & (p <= high[window])]
        return min(float(np.exp(binomial_log_likelihood(p, hits, size)).sum()), 1.0)

    return plain(np.reshape(list(map(covered, pi.flat, windows)), pi.shape))


def _plausible_counts(pi: float, n: int) -> slice:
    # By Bernstein's inequality, the counts left out have probability below 1e-20 together.
    reach = 10 * np.sqrt(n * pi * (1 - pi)) + 40
    return slice(max(int(n * pi - reach), 0), int(n * pi + reach) + 1)


def _z(level: float) -> float:
    return -NormalDist().inv_cdf(check.tail(level))


def _reaching_the_edges(low: Array, high: Array, k: Array, n: Array) -> Interval:
    return Interval(plain(np.where(k == 0, 0, low)), plain(np.where(k == n, 1, high)))
