"""The Beta distribution, as a prior and a posterior for π."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from snippets import _checks as check
from snippets._checks import Numbers, plain
from snippets._maths.beta import beta_area, beta_limit
from snippets._maths.edges import poisson_drop, poisson_peak
from snippets.intervals import Interval


@dataclass(frozen=True)
class Beta:
    """A distribution over π with two positive shape parameters, `a` and `b`."""

    a: float
    b: float

    def __post_init__(self) -> None:
        limit = 2 * check.MAX_COUNT  # room for a prior and the largest sample
        for name in ("a", "b"):
            shape = check.numbers(getattr(self, name), name)
            if shape.ndim:
                raise ValueError(f"{name} must be one number.")
            rule = f"{name} must be above 0 and at most {limit:,}"
            check.require((shape > 0) & (shape <= limit), shape, rule)

    def update(self, k: int, n: int) -> "Beta":
        """The posterior, with this as the prior, after k ones among n labels.

        `Beta(a + k, b + n − k)`

        Examples:
            >>> Beta(1, 1).update(k=1, n=4)
            Beta(a=2, b=4)
        """
        ones, total = check.counts(k, n)
        if ones.ndim:
            raise ValueError("update takes one k and one n at a time.")
        return Beta(self.a + int(ones), self.b + int(total - ones))

    def density(self, pi: ArrayLike) -> Numbers:
        """The height of the curve, whose area is 1. Far out in a tail it rounds to 0.0.

        `π^(a − 1) · (1 − π)^(b − 1) / B(a, b)`

        Examples:
            >>> round(Beta(2, 2).density(0.5), 4)
            1.5
        """
        pi = check.probability(pi)
        a, b = np.asarray(self.a, dtype=float), np.asarray(self.b, dtype=float)
        # Measured down from the peak, as the binomial is, so that large counts do not cancel.
        peak = poisson_peak(a) + poisson_peak(b) - poisson_peak(a + b) + np.log(a / (a + b) * b)
        drop = poisson_drop(a, (a + b) * pi) + poisson_drop(b, (a + b) * (1 - pi))
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            inside = np.exp(peak - drop - np.log(pi) - np.log1p(-pi))
            ends = [b * 0.0 ** (a - 1), a * 0.0 ** (b - 1)]
        return plain(np.select([pi == 0, pi == 1], ends, inside))

    def cdf(self, pi: ArrayLike) -> Numbers:
        """The probability that the parameter is at most `pi`.

        `the area under the density from 0 to π`

        Examples:
            >>> round(Beta(2, 1).cdf(0.5), 4)
            0.25
        """
        return plain(beta_area(float(self.a), float(self.b), check.probability(pi)))

    @property
    def mean(self) -> float:
        """The expected value of π.

        `a / (a + b)`

        Examples:
            >>> Beta(1, 3).mean
            0.25
        """
        return float(self.a / (self.a + self.b))

    @property
    def mode(self) -> float:
        """The π with the highest density. A flat or U-shaped curve raises `ValueError`.

        `(a − 1) / (a + b − 2)`, or 0 or 1 if the curve is highest at that end

        Examples:
            >>> Beta(2, 4).mode
            0.25
        """
        a, b = self.a, self.b
        if a > 1 and b > 1:
            return float((a - 1) / ((a - 1) + (b - 1)))
        if a == b or max(a, b) < 1:
            raise ValueError(f"Beta({a}, {b}) has no single highest point, so it has no mode.")
        return 0.0 if a < b else 1.0

    def interval(self, level: float = 0.95) -> Interval:
        """The credible interval that leaves equal probability on each side.

        `cdf(low) = 1 − cdf(high) = (1 − level) / 2`

        Examples:
            >>> np.round(Beta(1, 1).interval(0.9), 3)
            array([0.05, 0.95])
        """
        a, b, tail = float(self.a), float(self.b), check.tail(level)
        low, high = (plain(beta_limit(a, b, tail, upper=upper)) for upper in (False, True))
        return Interval(low, high)


UNIFORM = Beta(1, 1)
"""The prior that gives every π the same density."""
