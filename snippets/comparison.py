"""Compare models that were fitted to the same data, by their maximum log-likelihoods.

Both comparisons trust the likelihood, so they assume what it does: independent tokens.
"""

import math
from typing import NamedTuple

import numpy as np

from snippets import _checks as check

MAX_DF = 10**6
"""The most degrees of freedom that a test may have."""


class LikelihoodRatioTest(NamedTuple):
    """The result of a likelihood-ratio test.

    Attributes:
        statistic: Twice the gain in log-likelihood.
        df: The degrees of freedom: how many more parameters the larger model has.
        p_value: About how often chance would give this much, if the smaller model were true.
            It is 0.0 where it is too small for floating point.
    """

    statistic: float
    df: int
    p_value: float


def likelihood_ratio_test(smaller: float, larger: float, df: int = 1) -> LikelihoodRatioTest:
    """Test a model against a larger one that contains it and has `df` more parameters.

    `2 · (ℓ_larger − ℓ_smaller)`, against the χ² distribution, which holds for large samples

    Examples:
        >>> test = likelihood_ratio_test(smaller=-12.0, larger=-10.0)
        >>> test.statistic, round(test.p_value, 3)
        (4.0, 0.046)
    """
    smaller, larger, df = _finite(smaller, "smaller"), _finite(larger, "larger"), _df(df)
    if larger < smaller and not math.isclose(larger, smaller, abs_tol=1e-9):
        raise ValueError(
            f"The larger model has the lower log-likelihood ({larger:g} against {smaller:g}). "
            "Either the two are swapped, or it does not contain the smaller one."
        )
    statistic = max(0.0, 2 * (larger - smaller))
    return LikelihoodRatioTest(statistic, df, _chi_squared_tail(statistic, df))


def critical_value(df: int = 1, level: float = 0.95) -> float:
    """The value that the test's statistic stays below, with probability `level`, by chance.

    `the quantile of χ² at level`

    Examples:
        >>> round(critical_value(df=1), 2)
        3.84
    """
    df, tail = _df(df), 2 * check.tail(level)
    low, high = 0.0, 2 * df + 200.0  # no level that a float can hold lies further out
    for _ in range(64):
        middle = (low + high) / 2
        low, high = (middle, high) if _chi_squared_tail(middle, df) > tail else (low, middle)
    return high


def aic(log_likelihood: float, parameters: int) -> float:
    """Akaike's information criterion, which charges for each parameter. Lower is better.

    `AIC = −2ℓ + 2 · parameters`

    Examples:
        >>> aic(-10.0, parameters=2)
        24.0
    """
    cost = float(check.whole(parameters, "parameters"))
    return -2 * _finite(log_likelihood, "log_likelihood") + 2 * cost


def _chi_squared_tail(value: float, df: int) -> float:
    """P(χ² ≥ value). For whole df it is a finite sum, with a normal tail if df is odd."""
    half = value / 2
    if half == 0:
        return 1.0
    powers = (df / 2 - step for step in range(1, df // 2 + 1))
    terms = (math.exp(a * math.log(half) - half - math.lgamma(a + 1)) for a in powers)
    return min(1.0, math.fsum(terms) + (math.erfc(math.sqrt(half)) if df % 2 else 0.0))


def _finite(value: float, name: str) -> float:
    array = check.numbers(value, name)
    if array.ndim or not np.isfinite(array):
        raise ValueError(f"{name} must be one finite log-likelihood, but got {value}.")
    return float(array)


def _df(df: int) -> int:
    array = check.whole(df, "df")
    check.require((array >= 1) & (array <= MAX_DF), array, f"df must be from 1 to {MAX_DF:,}")
    return int(array)
