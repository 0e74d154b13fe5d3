"""The Bernoulli model: n independent labels, each 1 with the same probability π.

`k` is the number of labels that are 1, and `pi` is π. Numbers give a number, and arrays give an
array, so a whole curve is one call. Counts go up to 10¹². Impossible input raises `ValueError`.
"""

import numpy as np
from numpy.typing import ArrayLike

from snippets import _checks as check
from snippets._checks import Numbers, plain
from snippets._maths.edges import (
    binomial_drop,
    binomial_peak,
    ratio,
    times_log,
    times_log_complement,
)


def pmf(x: ArrayLike, pi: ArrayLike) -> Numbers:
    """The probability of one label.

    `p(x | π) = π^x · (1 − π)^(1 − x)`

    Examples:
        >>> pmf([1, 0], 0.3)
        array([0.3, 0.7])
    """
    x, pi = check.labels(x), check.probability(pi)
    return plain(pi**x * (1 - pi) ** (1 - x))


def count(labels: ArrayLike) -> tuple[int, int]:
    """The counts `(k, n)` of a list, array or data-frame column of 0/1 labels.

    `k = x₁ + … + xₙ`

    The masked labels of a masked array count in neither.

    Examples:
        >>> count([1, 0, 0, 1])
        (2, 4)
    """
    if hasattr(labels, "compressed") and np.ndim(labels) == 1:
        labels = labels.compressed()
    x = check.sequence(check.labels(labels), "The labels")
    return int(x.sum()), len(x)


def sequence_probability(labels: ArrayLike, pi: ArrayLike) -> Numbers:
    """The probability of these labels in this order.

    `p(x₁, …, xₙ | π) = p(x₁ | π) · … · p(xₙ | π)`

    Examples:
        >>> round(sequence_probability([1, 0, 0, 1], 0.3), 4)
        0.0441
    """
    k, n = count(labels)
    return likelihood(pi, k, n)


def likelihood(pi: ArrayLike, k: ArrayLike, n: ArrayLike) -> Numbers:
    """The probability of one sequence with k ones among n labels, as a function of π.

    `L(π) = π^k · (1 − π)^(n − k)`

    A value too small for floating point raises `ValueError`, so 0.0 always means impossible.

    Examples:
        >>> likelihood(0.5, k=2, n=4)
        0.0625
    """
    pi, (k, n) = check.probability(pi), check.counts(k, n)
    log_value = log_likelihood(pi, k, n)
    # A high power would magnify the rounding error in 1 − π.
    value = np.where(n <= 1000, pi**k * (1 - pi) ** (n - k), np.exp(log_value))
    return check.no_underflow(value, log_value, "log_likelihood")


def log_likelihood(pi: ArrayLike, k: ArrayLike, n: ArrayLike) -> Numbers:
    """The natural logarithm of the likelihood; `-inf` where π makes the data impossible.

    `ℓ(π) = k · log π + (n − k) · log(1 − π)`

    Examples:
        >>> round(log_likelihood(0.5, k=2, n=4), 4)
        -2.7726
    """
    pi, (k, n) = check.probability(pi), check.counts(k, n)
    return plain(times_log(k, pi) + times_log_complement(n - k, pi))


def log_choose(n: ArrayLike, k: ArrayLike) -> Numbers:
    """The logarithm of the number of sequences with k ones among n labels.

    `log C(n, k) = log n! − log k! − log (n − k)!`

    Examples:
        >>> round(log_choose(4, 2), 4)  # log 6
        1.7918
    """
    k, n = check.counts(k, n)
    k = np.minimum(k, n - k)  # the same by symmetry, and a small k/n rounds less
    # The gap between the two log-likelihoods, which is the same at any π.
    return plain(binomial_peak(k, n) - log_likelihood(ratio(k, n), k, n))


def binomial_likelihood(pi: ArrayLike, k: ArrayLike, n: ArrayLike) -> Numbers:
    """The probability of k ones among n labels in any order, as a function of π.

    `C(n, k) · π^k · (1 − π)^(n − k)`

    A value too small for floating point raises `ValueError`, so 0.0 always means impossible.

    Examples:
        >>> round(binomial_likelihood(0.5, k=2, n=4), 4)
        0.375
    """
    log_value = binomial_log_likelihood(pi, k, n)
    return check.no_underflow(np.exp(log_value), log_value, "binomial_log_likelihood")


def binomial_log_likelihood(pi: ArrayLike, k: ArrayLike, n: ArrayLike) -> Numbers:
    """The natural logarithm of the binomial likelihood.

    `log C(n, k) + ℓ(π)`

    Examples:
        >>> round(binomial_log_likelihood(0.5, k=2, n=4), 4)
        -0.9808
    """
    pi, (k, n) = check.probability(pi), check.counts(k, n)
    # For large n the formula's two terms nearly cancel, so measure down from the peak.
    return plain(binomial_peak(k, n) - binomial_drop(pi, k, n))


def first_derivative(pi: ArrayLike, k: ArrayLike, n: ArrayLike) -> Numbers:
    """The slope of the log-likelihood.

    `ℓ′(π) = k / π − (n − k) / (1 − π)`

    Examples:
        >>> first_derivative([0.2, 0.5, 0.8], k=2, n=4)
        array([ 7.5,  0. , -7.5])
    """
    pi, (k, n) = check.probability(pi), check.counts(k, n)
    return plain(ratio(k, pi) - ratio(n - k, 1 - pi))


def second_derivative(pi: ArrayLike, k: ArrayLike, n: ArrayLike) -> Numbers:
    """The curvature of the log-likelihood.

    `ℓ″(π) = −k / π² − (n − k) / (1 − π)²`

    Examples:
        >>> second_derivative(0.5, k=2, n=4)
        -16.0
    """
    pi, (k, n) = check.probability(pi), check.counts(k, n)
    return plain(-ratio(k, pi**2) - ratio(n - k, (1 - pi) ** 2))


def mle(k: ArrayLike, n: ArrayLike) -> Numbers:
    """The maximum likelihood estimate of π.

    `arg max ℓ(π) = k / n`

    Examples:
        >>> mle(k=3, n=12)
        0.25
    """
    k, n = check.sample(k, n)
    return plain(k / n)


def mle_by_grid(k: ArrayLike, n: ArrayLike, grid: ArrayLike) -> Numbers:
    """The best of the candidates in `grid`; the first of them if several tie.

    `arg max ℓ(π) over π in grid`

    Examples:
        >>> mle_by_grid(k=1, n=3, grid=[0.1, 0.2, 0.3, 0.4])
        0.3
    """
    k, n = check.sample(k, n)
    grid = check.sequence(check.probability(grid, "A grid point"), "The grid")
    # The drop from the peak ranks candidates as ℓ does, and tells close ones apart at large n.
    drops = binomial_drop(grid, k[..., np.newaxis], n[..., np.newaxis])
    if not np.isfinite(drops).any(axis=-1).all():
        raise ValueError("The grid has no value of pi under which these data are possible.")
    return plain(grid[drops.argmin(axis=-1)])


def mle_by_optimiser(k: ArrayLike, n: ArrayLike) -> Numbers:
    """The estimate as a numerical search finds it, good to about seven decimal places.

    `arg min −ℓ(π) over 0 ≤ π ≤ 1`

    Examples:
        >>> round(mle_by_optimiser(k=1, n=3), 6)
        0.333333
    """
    k, n = check.sample(k, n)
    low, high = np.zeros_like(k), np.ones_like(k)
    for _ in range(120):
        # Try two points, and drop the third of the range that lies beyond the worse one.
        left, right = low + (high - low) / 3, high - (high - low) / 3
        rises = np.less(log_likelihood(left, k, n), log_likelihood(right, k, n))
        low, high = np.where(rises, left, low), np.where(rises, high, right)
    # The search only closes in on 0 and 1, so try them as well.
    candidates = np.array([np.zeros_like(k), np.ones_like(k), low])
    return plain(np.choose(np.argmax(log_likelihood(candidates, k, n), axis=0), candidates))
