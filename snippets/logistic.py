"""Logistic regression: each token has a π of its own, set by a straight line.

`log(π / (1 − π)) = intercept + slope · predictor`

`predictor` holds one number for each token or, with several predictors, one row of numbers, and
there is then a slope for each column. `labels` holds a 0 or 1 for each token. Where `n` is given,
each entry stands for n tokens, and `labels` counts their 1s. The results are those of R's
`glm(labels ~ predictor, family = binomial)`, and assume independent tokens as it does.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from snippets import _checks as check
from snippets._checks import Array, Numbers, plain
from snippets._maths.columns import independent_columns
from snippets._maths.edges import log_probability

_MAX_STEPS = 200


class SeparationError(ValueError):
    """The predictor sorts the labels so cleanly that the likelihood has no highest point."""


class Line(NamedTuple):
    """A candidate: a straight line for the log-odds."""

    intercept: float
    slope: Numbers


class Fit(NamedTuple):
    """The maximum likelihood estimates, their standard errors, and the log-likelihood there."""

    intercept: float
    slope: Numbers
    intercept_se: float
    slope_se: Numbers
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
    return plain(np.exp(log_probability(values)))


def log_likelihood(
    intercept: ArrayLike, slope: ArrayLike, predictor: ArrayLike, labels: ArrayLike
) -> Numbers:
    """The log-likelihood of a line. With one predictor, arrays of lines give a whole surface.

    `ℓ = Σ (xᵢ · log πᵢ + (1 − xᵢ) · log(1 − πᵢ))`, where xᵢ is a label

    Examples:
        >>> round(log_likelihood(0, 0, predictor=[1, 2, 3, 4], labels=[1, 0, 0, 1]), 4)
        -2.7726
    """
    intercept, slope = check.finite(intercept, "intercept"), check.finite(slope, "slope")
    values, ones, zeros = _tabulate(predictor, labels)
    slopes = slope if np.ndim(predictor) > 1 else slope[..., np.newaxis]
    return plain(_height(intercept[..., np.newaxis] + slopes @ values.T, ones, zeros))


def climb(
    predictor: ArrayLike, labels: ArrayLike, start: ArrayLike | None = None, *, n: ArrayLike = 1
) -> list[Line]:
    """The lines that Newton's method visits, from `start`, or 0, to the top of the log-likelihood.

    Each step aims at the top of the smooth hill that has the slope and curvature found
    underfoot, and is halved for as long as half of it leads higher.

    Raises:
        SeparationError: If there is no top.

    Examples:
        >>> path = climb(predictor=[0, 0, 1, 1, 1], labels=[0, 1, 0, 1, 1])
        >>> [round(line.slope, 3) for line in path[:3]]
        [0.0, 0.667, 0.693]
    """
    values, ones, zeros = _tabulate(predictor, labels, n)
    _check_has_a_top(values, ones, zeros)
    line = np.zeros(1 + values.shape[1]) if start is None else check.finite(start, "start")
    path = []
    for here, odds, step in _steps(line, values, ones, zeros):
        path.append(Line(float(here[0]), _like(predictor, here[1:])))
        if np.all(abs(step) < 1e-11 * (1 + abs(odds))):
            return path
    raise ValueError(f"The top was not reached in {_MAX_STEPS} steps. Start nearer to it.")


def fit(predictor: ArrayLike, labels: ArrayLike, *, n: ArrayLike = 1) -> Fit:
    """The best line, with standard errors from the curvature of ℓ at its top.

    `arg max ℓ(intercept, slope)`

    Raises:
        SeparationError: If no estimate exists.

    Examples:
        >>> best = fit(predictor=[0, 0, 1, 1, 1], labels=[0, 1, 0, 1, 1])
        >>> round(best.slope, 3), round(best.slope_se, 3)
        (0.693, 1.871)
        >>> fit([[0, 0], [1, 0], [0, 1]], labels=[5, 8, 2], n=10).slope.round(3)
        array([ 1.386, -1.386])
    """
    intercept, slope = climb(predictor, labels, n=n)[-1]
    values, ones, zeros = _tabulate(predictor, labels, n)
    odds = intercept + values @ np.atleast_1d(slope)
    centre, total, inverse = _curvature(values, odds, ones + zeros)
    errors = np.sqrt([1 / total + centre @ inverse @ centre, *np.diag(inverse)])
    height = float(_height(odds, ones, zeros))
    return Fit(intercept, slope, float(errors[0]), _like(predictor, errors[1:]), height)


def separated(predictor: ArrayLike, labels: ArrayLike, *, n: ArrayLike = 1) -> NDArray[np.bool]:
    """Which entries an ever steeper line predicts ever better, so that ℓ has no top.

    Without them it has one, of the height that it approached with them.

    Examples:
        >>> separated([[0], [0], [1], [1]], labels=[0, 1, 0, 0])
        array([False, False,  True,  True])
    """
    values, ones, zeros = _tabulate(np.column_stack([np.asarray(predictor)]), labels, n)
    is_running = np.zeros(len(values), dtype=bool)
    # Once a step gains nothing, the only log-odds that still move are on their way to infinity.
    for _, odds, step in _steps(np.zeros(1 + values.shape[1]), values, ones, zeros):
        is_running = (abs(step) > 0.1) & (ones * zeros == 0)
        if step @ (ones - (ones + zeros) * probability(odds)) < 1e-7:
            break
    rest = np.column_stack([np.ones(len(values)), values])[~is_running]
    has_free_direction = len(independent_columns(rest)[0]) < rest.shape[1]
    return is_running if has_free_direction else np.zeros_like(is_running)


def _steps(
    line: Array, values: Array, ones: Array, zeros: Array
) -> Iterator[tuple[Array, Array, Array]]:
    """Each line on the way, with its log-odds and what a whole step would add to them."""
    odds = line[0] + values @ line[1:]
    for _ in range(_MAX_STEPS):
        centre, total, inverse = _curvature(values, odds, ones + zeros)
        gaps = ones * probability(-odds) - zeros * probability(odds)  # 1s seen less 1s expected
        lift, tilt = gaps.sum() / total, inverse @ (gaps @ (values - centre))
        step = lift + (values - centre) @ tilt
        yield line, odds, step
        while _is_higher(_height(odds + step / 2, ones, zeros), _height(odds + step, ones, zeros)):
            lift, tilt, step = lift / 2, tilt / 2, step / 2
        line, odds = line + np.array([lift - tilt @ centre, *tilt]), odds + step


def _height(odds: Array, ones: Array, zeros: Array) -> Array:
    return np.asarray(log_probability(odds) @ ones + log_probability(-odds) @ zeros)


def _is_higher(height: Array, other: Array) -> bool:
    """By more than rounding, which near the top is all that tells two heights apart."""
    return bool(height > other + 1e-13 * abs(other))


def _curvature(values: Array, odds: Array, n: Array) -> tuple[Array, float, Array]:
    """A pivot, how sharply ℓ bends if the line is lifted, and the inverse of that for tilts.

    About this pivot, lifting and tilting do not interfere.
    """
    weights = n * probability(odds) * probability(-odds)
    if np.count_nonzero(weights > 1e-200) <= values.shape[1]:
        raise ValueError("The log-likelihood is too flat here to climb. Start nearer to the top.")
    centre = weights @ values / weights.sum()
    spread = (values - centre).T * weights @ (values - centre)
    scales = np.outer(*[np.diag(spread) ** -0.5] * 2)
    return centre, float(weights.sum()), np.linalg.inv(spread * scales) * scales


def _like(predictor: ArrayLike, values: Array) -> Numbers:
    """One number for one predictor, and an array for a table of them."""
    return values if np.ndim(predictor) > 1 else float(values[0])


def _tabulate(
    predictor: ArrayLike, labels: ArrayLike, n: ArrayLike = 1
) -> tuple[Array, Array, Array]:
    """Rows of predictors, with their numbers of 1s and 0s. One predictor has each value once."""
    values, ones, zeros = check.regression(predictor, labels, n)
    if np.ndim(predictor) > 1:
        return values, ones, zeros
    distinct, places = np.unique(values[:, 0], return_inverse=True)
    ones, zeros = (np.bincount(places, counts).astype(float) for counts in (ones, zeros))
    return distinct[:, np.newaxis], ones, zeros


def _check_has_a_top(values: Array, ones: Array, zeros: Array) -> None:
    if len(values) == 0:
        raise ValueError("With no tokens every line fits equally well, so there is no estimate.")
    if not (ones.any() and zeros.any()):
        raise SeparationError(
            f"No estimate exists: every label is {int(ones.any())}, so the likelihood keeps rising "
            f"as the intercept {'grows' if ones.any() else 'falls'}."
        )
    if values.shape[1] == 1:
        return _check_overlap(values[zeros > 0], values[ones > 0])
    design = np.column_stack([np.ones(len(values)), values])
    if repeated := set(range(design.shape[1])) - set(independent_columns(design)[0]):
        raise ValueError(
            f"Predictor {min(repeated)} is constant or follows from the earlier ones, "
            "so many lines fit equally well."
        )
    if separated(values, ones, n=ones + zeros).any():
        raise SeparationError(
            "No estimate exists: the data are separated, so a steeper line always fits better."
        )


def _check_overlap(*where: Array) -> None:
    """`where` has the one predictor's values at the 0s, and at the 1s."""
    if np.ptp(np.concatenate(where)) == 0:
        raise ValueError(
            f"The predictor is {where[0].max():.15g} for every token, "
            "so every slope fits equally well."
        )
    for low, high in ((0, 1), (1, 0)):
        if where[low].max() <= where[high].min():
            raise SeparationError(
                f"No estimate exists: the data are separated. Every {low} has a predictor of at "
                f"most {where[low].max():.15g} and every {high} of at least "
                f"{where[high].min():.15g}, so a steeper line always fits better."
            )
