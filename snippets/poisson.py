"""The Poisson model: independent counts 0, 1, 2, … that share one rate λ."""

import numpy as np
from numpy.typing import ArrayLike

from snippets import _checks as check
from snippets._checks import Array, Numbers, plain
from snippets._maths.edges import poisson_drop, poisson_peak


def pmf(y: ArrayLike, rate: ArrayLike) -> Numbers:
    """The probability of one count.

    `p(y | λ) = λ^y · e^(−λ) / y!`

    A value too small for floating point raises `ValueError`, so 0.0 always means impossible.

    Examples:
        >>> pmf([0, 1, 2], rate=1).round(3)
        array([0.368, 0.368, 0.184])
    """
    log_value = _log_pmf(check.whole(y, "y"), _rate(rate))
    return check.no_underflow(np.exp(log_value), log_value, "log_likelihood(rate, [y])")


def likelihood(rate: ArrayLike, counts: ArrayLike) -> Numbers:
    """The probability of all the counts, as a function of λ.

    `L(λ) = p(y₁ | λ) · … · p(yₙ | λ)`

    A value too small for floating point raises `ValueError`, so 0.0 always means impossible.

    Examples:
        >>> round(likelihood(1, [0, 2, 1]), 4)
        0.0249
    """
    log_value = log_likelihood(rate, counts)
    return check.no_underflow(np.exp(log_value), log_value, "log_likelihood")


def log_likelihood(rate: ArrayLike, counts: ArrayLike) -> Numbers:
    """The natural logarithm of the likelihood, with one value for each rate.

    `ℓ(λ) = Σ (yᵢ · log λ − λ − log yᵢ!)`

    Examples:
        >>> round(log_likelihood(1, [0, 2, 1]), 4)
        -3.6931
    """
    rate, y = _rate(rate), _counts(counts)
    total = np.asarray(y.sum())
    # The rate meets the data only through their total, so a whole curve costs one pass.
    peak = _log_pmf(y, total / max(len(y), 1)).sum()
    return plain(peak - poisson_drop(total, len(y) * rate))


def mle(counts: ArrayLike) -> float:
    """The maximum likelihood estimate of λ: the mean count.

    `arg max ℓ(λ) = (y₁ + … + yₙ) / n`

    Examples:
        >>> mle([0, 2, 1, 3])
        1.5
    """
    y = _counts(counts)
    if len(y) == 0:
        raise ValueError("With no counts every rate fits equally well, so there is no estimate.")
    return float(y.mean())


def _log_pmf(y: Array, rate: Array) -> Array:
    return poisson_peak(y) - poisson_drop(y, rate)


def _counts(counts: ArrayLike) -> Array:
    return check.sequence(check.whole(counts, "A count"), "The counts")


def _rate(rate: ArrayLike) -> Array:
    rate = check.numbers(rate, "rate")
    rule = f"rate must lie between 0 and {check.MAX_COUNT:,}"
    check.require((rate >= 0) & (rate <= check.MAX_COUNT), rate, rule)
    return rate
