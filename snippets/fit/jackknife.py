"""A mixed model's errors and tests, which hold even if a predictor acts otherwise in each cluster.

The model's own errors trust it to act alike. The jackknife leaves out one cluster at a time, and
sees how far the estimates move. Each coefficient gets the larger of the two.
"""

from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from snippets._checks import Array
from snippets._maths.beta import f_tail
from snippets._maths.columns import independent_columns
from snippets.mixed import ConvergenceError, Hill, Survey

# One Newton step stands in for a fit without a cluster, unless the step is long. Large data get
# few whole fits, but there no one cluster moves the estimates far.
_LONG_STEP = 0.05  # in standard errors
_MOST_REFITS, _ROWS_TO_REFIT = 20, 150_000
_RUNAWAY = 12  # in log-odds


class Jackknife:
    def __init__(self, hill: Hill, top: Survey, indispensable: set[Any]) -> None:
        """Without one of the `indispensable` clusters, some coefficient has no estimate."""
        self.names, whole = hill.names.tolist(), top.curvatures.sum(axis=0)
        variance = np.linalg.inv(whole)
        self._variance = variance[:-1, :-1]
        self.model_errors: Array = np.sqrt(np.diag(self._variance))
        steps = np.linalg.solve(whole * (1 + 1e-6) - top.curvatures, -top.slopes[..., np.newaxis])
        self.shifts: Array = steps[:, :-1, 0].copy()
        self.is_unbounded = np.zeros(len(self.model_errors), dtype=bool)
        self.refitted: list[Any] = []
        lengths = np.max(abs(steps[..., 0]) / np.sqrt(np.diag(variance)), axis=1)
        long = [g for g in np.argsort(-lengths) if lengths[g] > _LONG_STEP]
        long = [g for g in long if self.names[g] not in indispensable]
        for cluster in long[: np.clip(_ROWS_TO_REFIT // len(hill.k), 3, _MOST_REFITS)]:
            self._refit(hill, top, cluster)

        count = len(self.names)
        self._spread = self.shifts.T @ self.shifts * (count - 1) / count
        self.errors: Array = np.maximum(self.model_errors, np.sqrt(np.diag(self._spread)))
        # What is the same for all a cluster's tokens is estimated from clusters, and uses them up.
        is_constant = np.all(hill.design == hill.design[hill.starts][hill.cluster], axis=0)
        self._constants = int(is_constant.sum())
        self._parts: Array = variance @ top.curvatures @ variance  # each cluster's part of it
        self.df = self._df(np.diagonal(self._parts, axis1=1, axis2=2))[:-1]

    def _df(self, shares: Array) -> Array:
        """The effective number of clusters, from their shares of a variance, less those used up."""
        shares = np.maximum(shares, 0)
        effective = shares.sum(axis=0) ** 2 / np.sum(shares**2 + 1e-300, axis=0)
        return np.asarray(np.maximum(effective - self._constants, 1))

    def _refit(self, hill: Hill, top: Survey, cluster: int) -> None:
        rest = hill.cluster != cluster
        design = hill.design[rest]
        with suppress(ConvergenceError):
            if len(has_estimate := independent_columns(design)[1]) < design.shape[1]:
                self.is_unbounded[np.setdiff1d(range(design.shape[1]), has_estimate)] = True
                return
            others = Hill(design[:, 1:], hill.k[rest], hill.cluster[rest], hill.n[rest])
            # σ = 0 is level ground, from which no climb would start.
            start = np.append(top.point[:-1], max(abs(top.point[-1]), 0.3))
            shift = (others.climb(start).point - top.point)[:-1]
            if np.all(abs(design @ shift) < _RUNAWAY):
                self.shifts[cluster] = shift
                self.refitted.append(self.names[cluster])
            else:
                self.is_unbounded |= abs(shift) * np.ptp(design, axis=0) > _RUNAWAY / 2

    def test(self, estimates: Array, places: list[int]) -> tuple[float, float, float] | None:
        """F, its second degrees of freedom and the p-value, that these coefficients are all 0."""
        if not places or len(self.names) <= max(self._constants, len(places)):
            return None
        # The model's own statistic, over how many times larger the jackknife finds the variances.
        # With the jackknife's matrix inverted, as in Hotelling's test, unequal clusters gave 19%.
        block = np.ix_(places, places)
        inverse, values = np.linalg.inv(self._variance[block]), estimates[places]
        f = float(
            values @ inverse @ values / max(len(places), np.sum(inverse * self._spread[block]))
        )
        df = float(self._df(np.sum(inverse * self._parts[:, places][:, :, places], axis=(1, 2))))
        return f, df, f_tail(f, len(places), df)

    def decisive_clusters(self) -> NDArray[np.intp]:
        """For each coefficient, the cluster that moves it more than all others do, or −1."""
        squares = self.shifts**2
        largest = squares.max(axis=0)
        is_decisive = (2 * largest > squares.sum(axis=0)) & (
            largest > (1.5 * self.model_errors) ** 2
        )
        return np.where(is_decisive, squares.argmax(axis=0), -1)
