"""A logistic regression in which each cluster, such as a speaker, has a shift of its own.

`log(π / (1 − π)) = intercept + slope · predictor + σ · z`

Each cluster has one z, from a bell curve. Its likelihood is its likelihood at each z, averaged with
the curve's weights.

`predictor`, `labels` and `n` are as in `logistic`, and `clusters` has a name for each token. The
results are those of lme4's `glmer(labels ~ predictor + (1 | clusters), family = binomial)` with
`nAGQ` at 15 or more. Like its standard errors, these assume that a predictor acts alike in every
cluster. `snippets.fit` has errors and tests that do not.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from snippets import _checks as check
from snippets import logistic
from snippets._checks import Array, Numbers
from snippets._maths.columns import products_by_cluster
from snippets._maths.edges import log_probability

__all__ = ["ConvergenceError", "Fit", "fit", "log_likelihood"]

MAX_SD = 10
_MAX_STEPS = 60


class ConvergenceError(ValueError):
    """The climb found no top, as when nearly every cluster keeps to one label."""


class Fit(NamedTuple):
    """The maximum likelihood estimates, their standard errors, and the log-likelihood there.

    Attributes:
        sd: σ, the standard deviation of the clusters' shifts.
        shifts: Each cluster's most probable shift, given its tokens, by its name.
    """

    intercept: float
    slope: Numbers
    sd: float
    intercept_se: float
    slope_se: Numbers
    log_likelihood: float
    shifts: dict[Any, float]


def log_likelihood(
    intercept: float,
    slope: ArrayLike,
    sd: float,
    predictor: ArrayLike,
    labels: ArrayLike,
    clusters: ArrayLike,
) -> float:
    """The log-likelihood of a line and a σ.

    `ℓ = Σ log(average over z of the cluster's likelihood)`

    Examples:
        >>> round(log_likelihood(0, 0, 2, [0, 0, 0, 0], [1, 1, 0, 0], clusters=[*"aabb"]), 2)
        -2.11
    """
    point = check.finite(np.hstack([intercept, slope, sd]), "A parameter")
    return Hill(predictor, labels, clusters).survey(point).height


def fit(predictor: ArrayLike, labels: ArrayLike, clusters: ArrayLike, *, n: ArrayLike = 1) -> Fit:
    """The best line and σ, with standard errors from the curvature of ℓ at its top.

    `arg max ℓ(intercept, slope, σ)`

    Raises:
        SeparationError: If no estimate exists even without clusters.
        ConvergenceError: If none exists with them.

    Examples:
        >>> best = fit([0, 1] * 3, labels=[1, 3, 4, 7, 8, 9], clusters=[*"aabbcc"], n=10)
        >>> round(best.slope, 2), round(best.sd, 2)
        (1.1, 1.27)
    """
    hill, plain = Hill(predictor, labels, clusters, n), logistic.fit(predictor, labels, n=n)
    top = hill.climb(np.hstack([plain.intercept, plain.slope, 1.0]))
    errors = np.sqrt(np.diag(np.linalg.inv(top.curvatures.sum(axis=0))))
    slopes = (v[1:-1] if np.ndim(predictor) > 1 else float(v[1]) for v in (top.point, errors))
    shifts = dict(zip(hill.names.tolist(), (top.point[-1] * top.modes).tolist(), strict=True))
    line, sd = (float(top.point[0]), next(slopes)), abs(float(top.point[-1]))
    return Fit(*line, sd, float(errors[0]), next(slopes), top.height, shifts)


class Survey(NamedTuple):
    """The ground at a point (intercept, slopes, σ), with each cluster's part in it."""

    point: Array
    height: float
    slopes: Array
    curvatures: Array  # with the sign turned, so positive at a top
    modes: Array  # each cluster's most probable z


class Hill:
    """The log-likelihood of some data, over all lines and values of σ."""

    def __init__(
        self, predictor: ArrayLike, labels: ArrayLike, clusters: ArrayLike, n: ArrayLike = 1
    ) -> None:
        values, ones, zeros = check.regression(predictor, labels, n)
        self.names, cluster = np.unique(np.asarray(clusters), return_inverse=True)
        if cluster.shape != ones.shape or len(self.names) < 2:
            raise ValueError("Each token needs a cluster, and there must be at least 2 clusters.")
        order = np.argsort(cluster, kind="stable")
        self.design = np.column_stack([np.ones(len(values)), values])[order]
        self.k, self.n, self.cluster = ones[order], (ones + zeros)[order], cluster[order]
        self.starts = np.searchsorted(self.cluster, range(len(self.names)))

    def survey(self, point: Array, near: Survey | None = None) -> Survey:
        odds, sd = self.design @ point[:-1], point[-1]
        k, n = self.k[:, np.newaxis], self.n[:, np.newaxis]
        # The average needs few values of z if they lie where the cluster's likelihood is high.
        modes, widths = self._modes(odds, sd, near.modes if near else np.zeros(len(self.names)))
        nodes, weights = _nodes(15 if abs(sd) < 2 else 61)
        z = modes[:, np.newaxis] + widths[:, np.newaxis] * nodes
        odds_at = odds[:, np.newaxis] + sd * z[self.cluster]
        log_pi = log_probability(odds_at)
        terms = self._sums(n * log_pi - (n - k) * odds_at) - z**2 / 2
        terms += np.log(weights * widths[:, np.newaxis]) + nodes**2 / 2
        heights = np.logaddexp.reduce(terms, axis=1)

        # The slope and curvature are averages too, with each z weighted by its share.
        shares, pi = np.exp(terms - heights[:, np.newaxis]), np.exp(log_pi)
        gaps = k - n * pi  # 1s seen less 1s expected
        pulls = np.dstack(
            [products_by_cluster(gaps, self.design, self.starts), z * self._sums(gaps)]
        )
        slopes = np.einsum("gq,gqp->gp", shares, pulls)
        bends, zs = n * pi * (1 - pi) * shares[self.cluster], z[self.cluster]
        bend = bends.sum(axis=1) + 1e-300
        rows = np.column_stack([self.design, (bends * zs).sum(axis=1) / bend])
        curvatures = products_by_cluster(rows * bend[:, np.newaxis], rows, self.starts)
        curvatures[:, -1, -1] = self._sums((bends * zs**2).sum(axis=1))
        pulls -= slopes[:, np.newaxis]
        curvatures -= (pulls * shares[:, :, np.newaxis]).transpose(0, 2, 1) @ pulls
        return Survey(point, float(heights.sum()), slopes, curvatures, modes)

    def climb(self, start: Array) -> Survey:
        """Newton's method. Unlike a plain regression's, this hill is not concave everywhere."""
        here = self.survey(start)
        for _ in range(_MAX_STEPS):
            slope, curvature = here.slopes.sum(axis=0), here.curvatures.sum(axis=0)
            scales = (abs(np.diag(curvature)) + 1e-12) ** -0.5
            sizes, axes = np.linalg.eigh(curvature * np.outer(scales, scales))
            step = scales * (axes @ (axes.T @ (scales * slope) / (abs(sizes) + 1e-14)))
            if step @ slope < 1e-10:
                if sizes[0] > 0:
                    return here
                step = scales * axes[:, 0]  # σ = 0 is level even where it is a pass, and no top
            step /= max(1, abs(step[-1]))
            # The heights are only as exact as the average is.
            while (there := self.survey(here.point + step, here)).height < here.height - 0.01:
                if abs(step @ slope) < 1e-10:
                    break
                step /= 2
            if abs((here := there).point[-1]) > MAX_SD:
                raise ConvergenceError(
                    "No estimate exists: nearly every cluster keeps to one label, so σ has no"
                    " bound."
                )
        raise ConvergenceError(f"The top was not reached in {_MAX_STEPS} steps.")

    def _modes(self, odds: Array, sd: float, z: Array) -> tuple[Array, Array]:
        """Each cluster's most probable z, and the width of the peak there."""
        for _ in range(200):
            pi = np.exp(log_probability(odds + sd * z[self.cluster]))
            curvature = sd**2 * self._sums(self.n * pi * (1 - pi)) + 1
            step = (sd * self._sums(self.k - self.n * pi) - z) / curvature
            z = z + step / np.maximum(1, abs(sd * step))
            if np.all(step**2 * curvature < 1e-10):
                break
        return z, curvature**-0.5

    def _sums(self, values: Array) -> Array:
        return np.add.reduceat(values, self.starts)


@cache
def _nodes(count: int) -> tuple[Array, Array]:
    """Gauss and Hermite's values of z, and their weights, for an average over a bell curve."""
    nodes, weights = np.polynomial.hermite_e.hermegauss(count)
    return nodes, weights / weights.sum()
