"""Areas and quantiles of the Beta distribution, and of Student's t and F, which are Betas too.

They need numpy only, so that the intervals also run in a reader's browser.
"""

import math
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from snippets._checks import Array
from snippets._maths.edges import poisson_drop, poisson_peak


def beta_area(a: ArrayLike, b: ArrayLike, x: ArrayLike) -> Array:
    """The probability that a Beta(a, b) variable is at most x."""
    a, b, x = np.broadcast_arrays(*(np.asarray(v, dtype=np.float64) for v in (a, b, x)))
    log_area, _ = _log_area(a.ravel(), b.ravel(), x.ravel(), 1 - x.ravel())
    return np.reshape(np.exp(log_area), x.shape)


def beta_limit(a: ArrayLike, b: ArrayLike, tail: float, *, upper: bool) -> Array:
    """The point that cuts probability `tail` off one end of a Beta(a, b) distribution."""
    a, b = np.broadcast_arrays(np.asarray(a, dtype=np.float64), np.asarray(b, dtype=np.float64))
    a, b, shape = a.ravel(), b.ravel(), a.shape
    log_odds = -_log_odds_below(b, a, tail) if upper else _log_odds_below(a, b, tail)
    return _probability(log_odds).reshape(shape)


def t_limit(df: ArrayLike, tail: float) -> Array:
    """The point that Student's t exceeds with probability `tail`, which is below a half."""
    half = np.asarray(df, dtype=np.float64).ravel() / 2
    log_odds = _log_odds_below(half, np.full_like(half, 0.5), min(2 * tail, 1 - 1e-16))
    return np.reshape(np.sqrt(2 * half) * np.exp(-log_odds / 2), np.shape(df))


def f_tail(value: float, numerator_df: float, denominator_df: float) -> float:
    """The probability that F exceeds `value`."""
    odds = np.array([value * numerator_df / denominator_df])
    a, b = np.array([[denominator_df / 2], [numerator_df / 2]])
    return math.exp(_log_area(a, b, 1 / (1 + odds), odds / (1 + odds))[0][0])


def _probability(log_odds: Array) -> Array:
    small = np.exp(-abs(log_odds))
    probability: Array = np.where(log_odds < 0, small, 1) / (1 + small)
    return probability


def _log_odds_below(a: Array, b: Array, tail: float) -> Array:
    """Newton's method. The log area is concave in the log-odds, so any start leads there."""
    furthest = 708  # the log-odds of the smallest float
    guess = np.log(a / b) + NormalDist().inv_cdf(tail) * np.sqrt(1 / a + 1 / b)
    log_odds, left = np.clip(guess, -furthest, furthest), np.arange(len(a))
    for _ in range(200):
        now = log_odds[left]
        log_area, log_slope = _log_area(a[left], b[left], _probability(now), _probability(-now))
        miss = log_area - math.log(tail)
        step = miss * np.exp(np.minimum(log_area - log_slope, 600))
        log_odds[left] = np.clip(now - step, -furthest, furthest)
        # The next miss would be about the square of this one.
        left = left[(abs(miss) > -1e-8 * math.log(tail)) & (abs(log_odds[left] - now) > 1e-14)]
        if not left.size:
            break
    return np.where(abs(log_odds) == furthest, np.copysign(np.inf, log_odds), log_odds)


def _log_area(a: Array, b: Array, x: Array, y: Array) -> tuple[Array, Array]:
    """The logs of the area below x and of its slope in log-odds. y is 1 − x, without rounding."""
    total = a + b
    peak = poisson_peak(a) + poisson_peak(b) - poisson_peak(total) + np.log(a / total * b)
    log_slope = peak - poisson_drop(a, total * x) - poisson_drop(b, total * y)
    # The fraction settles only below the middle, so above it measure the other end.
    is_low = x * (b + 1) < y * (a + 1)
    a, b, x, y = np.where(is_low, [a, b, x, y], [b, a, y, x])
    near = np.minimum(log_slope - np.log(_continued_fraction(a, b, x, y)), -1e-300)
    return np.where(is_low, near, np.log(-np.expm1(near))), log_slope


def _continued_fraction(a: Array, b: Array, x: Array, y: Array) -> Array:
    """xᵃ yᵇ / B(a, b), divided by the area below x. Evaluated from the top, by Lentz's method."""
    gap = a * y - b * x + 1  # written so, it does not cancel when x is close to 1
    value = a * gap / (a + 1)
    result, left = value.copy(), np.arange(len(a))
    up, down, m = value, np.zeros_like(value), 0
    while left.size:
        m += 1
        shared = m * (b - m) * x / (a + (2 * m - 1))
        numerator = shared * x * (a + (m - 1)) * (a + b + (m - 1)) / (a + (2 * m - 1))
        denominator = m + shared + (a + m) * (gap + m * (1 + y)) / (a + (2 * m + 1))
        up, down = denominator + numerator / up, 1 / (denominator + numerator * down)
        result[left] *= up * down
        moving = abs(up * down - 1) > 1e-15
        if not moving.all():
            left = left[moving]
            a, b, x, y, gap, up, down = (v[moving] for v in (a, b, x, y, gap, up, down))
    return result
