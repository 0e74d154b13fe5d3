"""Logistic regression with one predictor: each token has a π of its own, set by a straight line.

`log(π / (1 − π)) = intercept + slope · predictor`

`predictor` holds one number for each token, and `labels` one 0 or 1. The results are those of R's
`glm(labels ~ predictor, family = binomial)`, and assume independent tokens as it does.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from snippets import _checks as check
from snippets._checks import Array, Numbers, plain

_MAX_STEPS = 200


class SeparationError(ValueError):
    """The predictor sorts the labels so cleanly that the likelihood has no highest point."""


class Line(NamedTuple):
    """A candidate: a straight line for the log-odds."""

    intercept: float
    slope: float


class Fit(NamedTuple):
    """The maximum likelihood estimates, their standard errors, and the log-likelihood there."""

    intercept: float
    slope: float
    intercept_se: float
    slope_se: float
    log_likelihood: float


def log_odds(pi: ArrayLike) -> Numbers:
    """A probability as log-odds, which run from `-inf` to `inf`.

    `log(π / (1 − π))`

    Examples:
        >>> log_odds([0.2, 0.5, 0.8]).round(3)
        array([-1.386,  0.   ,  1.386])
    """
    pi = check.probability(pi)
    with np.errstate(divide="ignore"):
        return plain(np.log(pi) - np.log1p(-pi))


def probability(log_odds: ArrayLike) -> Numbers:
    """Log-odds as a probability: the logistic function.

    `π = 1 / (1 + e^(−log-odds))`

    Examples:
        >>> probability(0)
        0.5
    """
    values = check.numbers(log_odds, "log_odds")
    check.require(~np.isnan(values), values, "log_odds must be a number")
    return plain(np.exp(_log_probability(values)))


def log_likelihood(
    intercept: ArrayLike, slope: ArrayLike, predictor: ArrayLike, labels: ArrayLike
) -> Numbers:
    """The log-likelihood of a line. Arrays of intercepts and slopes give a whole surface.

    `ℓ = Σ (xᵢ · log πᵢ + (1 − xᵢ) · log(1 − πᵢ))`, where xᵢ is a label

    Examples:
        >>> round(log_likelihood(0, 0, predictor=[1, 2, 3, 4], labels=[1, 0, 0, 1]), 4)
        -2.7726
    """
    intercept, slope = _finite(intercept, "intercept"), _finite(slope, "slope")
    values, ones, zeros = _tabulate(predictor, labels)
    return plain(_height(intercept[..., np.newaxis] + slope[..., np.newaxis] * values, ones, zeros))


def climb(
    predictor: ArrayLike, labels: ArrayLike, start: tuple[float, float] = (0.0, 0.0)
) -> list[Line]:
    """The lines that Newton's method visits, from `start` to the top of the log-likelihood.

    Each step aims at the top of the smooth hill that has the slope and curvature found
    underfoot, and is halved for as long as half of it leads higher.

    Raises:
        SeparationError: If there is no top.

    Examples:
        >>> path = climb(predictor=[0, 0, 1, 1, 1], labels=[0, 1, 0, 1, 1])
        >>> [round(line.slope, 3) for line in path[:3]]
        [0.0, 0.667, 0.693]
    """
    values, ones, zeros = _tabulate(predictor, labels)
    _check_has_a_top(values, ones, zeros)
    path = [Line(*_finite(start, "start").tolist())]
    odds = path[0].intercept + path[0].slope * values
    for _ in range(_MAX_STEPS):
        centre, total, spread = _curvature(values, odds, ones + zeros)
        gaps = ones * probability(-odds) - zeros * probability(odds)  # 1s seen less 1s expected
        lift, tilt = gaps.sum() / total, gaps @ (values - centre) / spread
        step = lift + tilt * (values - centre)
        if np.all(abs(step) < 1e-11 * (1 + abs(odds))):
            return path
        while _is_higher(_height(odds + step / 2, ones, zeros), _height(odds + step, ones, zeros)):
            lift, tilt, step = lift / 2, tilt / 2, step / 2
        odds = odds + step
        intercept, slope = path[-1]
        path.append(Line(float(intercept + lift - tilt * centre), float(slope + tilt)))
    raise ValueError(f"The top was not reached in {_MAX_STEPS} steps. Start nearer to it.")


def fit(predictor: ArrayLike, labels: ArrayLike) -> Fit:
    """The best line, with standard errors from the curvature of ℓ at its top.

    `arg max ℓ(intercept, slope)`

    Raises:
        SeparationError: If no estimate exists.

    Examples:
        >>> best = fit(predictor=[0, 0, 1, 1, 1], labels=[0, 1, 0, 1, 1])
        >>> round(best.slope, 3), round(best.slope_se, 3)
        (0.693, 1.871)
    """
    intercept, slope = climb(predictor, labels)[-1]
    values, ones, zeros = _tabulate(predictor, labels)
    odds = intercept + slope * values
    centre, total, spread = _curvature(values, odds, ones + zeros)
    errors = np.sqrt([1 / total + centre**2 / spread, 1 / spread]).tolist()
    return Fit(intercept, slope, errors[0], errors[1], float(_height(odds, ones, zeros)))


def _log_probability(odds: Array) -> Array:
    """log π from log-odds, without the overflow of computing π first."""
    return np.asarray(np.minimum(odds, 0) - np.log1p(np.exp(-abs(odds))))


def _height(odds: Array, ones: Array, zeros: Array) -> Array:
    return np.asarray(_log_probability(odds) @ ones + _log_probability(-odds) @ zeros)


def _is_higher(height: Array, other: Array) -> bool:
    """By more than rounding, which near the top is all that tells two heights apart."""
    return bool(height > other + 1e-13 * abs(other))


def _curvature(values: Array, odds: Array, n: Array) -> tuple[float, float, float]:
    """A pivot, and how sharply ℓ bends if the line is lifted, or is tilted about that pivot.

    At this pivot the two movements do not interfere, so no matrix has to be inverted.
    """
    weights = n * probability(odds) * probability(-odds)
    if np.count_nonzero(weights > 1e-200) < 2:
        raise ValueError("The log-likelihood is too flat here to climb. Start nearer to the top.")
    centre = weights @ values / weights.sum()
    return float(centre), float(weights.sum()), float(weights @ (values - centre) ** 2)


def _tabulate(predictor: ArrayLike, labels: ArrayLike) -> tuple[Array, Array, Array]:
    """Each value of the predictor, in order, with its numbers of 1s and 0s."""
    predictor = check.sequence(_finite(predictor, "The predictor"), "The predictor")
    labels = check.sequence(check.labels(labels), "The labels")
    if len(predictor) != len(labels):
        raise ValueError(
            f"Each token needs a predictor and a label, but there are {len(predictor):,} values "
            f"of the predictor and {len(labels):,} labels."
        )
    values, places = np.unique(predictor, return_inverse=True)
    ones, zeros = (np.bincount(places, weights).astype(float) for weights in (labels, 1 - labels))
    return values, ones, zeros


def _check_has_a_top(values: Array, ones: Array, zeros: Array) -> None:
    if len(values) == 0:
        raise ValueError("With no tokens every line fits equally well, so there is no estimate.")
    if not (ones.any() and zeros.any()):
        raise SeparationError(
            f"No estimate exists: every label is {int(ones.any())}, so the likelihood keeps rising "
            f"as the intercept {'grows' if ones.any() else 'falls'}."
        )
    if len(values) == 1:
        raise ValueError(
            f"The predictor is {values[0]:.15g} for every token, so every slope fits equally well."
        )
    where = values[zeros > 0], values[ones > 0]
    for low, high in ((0, 1), (1, 0)):
        if where[low].max() <= where[high].min():
            raise SeparationError(
                f"No estimate exists: the data are separated. Every {low} has a predictor of at "
                f"most {where[low].max():.15g} and every {high} of at least "
                f"{where[high].min():.15g}, so a steeper line always fits better."
            )


def _finite(values: ArrayLike, name: str) -> Array:
    array = check.numbers(values, name)
    check.require(abs(array) <= 1e100, array, f"{name} must be a number within ±1e100")
    return array
