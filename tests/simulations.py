"""Made-up studies whose truth is known, for the tests and for `make bench`."""

from typing import NamedTuple

import numpy as np
from scipy import optimize, special, stats

from snippets import groups
from snippets.split_model import compare


def tokens_per_speaker(random, speakers, median, spread):
    return np.maximum(np.round(random.lognormal(np.log(median), spread, speakers)), 1).astype(int)


def coverage(speakers, sd, rate, sizes, samples):
    """The share of 95% intervals that hold `rate`, the mean of all speakers' probabilities."""
    random = np.random.default_rng([speakers, int(10 * sd), int(100 * rate), int(sum(sizes) * 2)])
    z = stats.norm.ppf(np.linspace(0, 1, 20_001)[1::2])
    centre = optimize.brentq(lambda odds: special.expit(odds + sd * z).mean() - rate, -9, 9)
    n = tokens_per_speaker(random, (samples, speakers), *sizes)
    k = random.binomial(n, special.expit(random.normal(centre, sd, n.shape)))
    low, high = np.transpose(groups.clustered_intervals(np.dstack([k, n])))
    return np.mean((low <= rate) & (rate <= high))


class Design(NamedTuple):
    is_within: bool
    effect: float = 0
    slope_sd: float = 0
    size_spread: float = 0.7
    intercept: float = -0.85
    groups: int = 2


DESIGNS = {
    "No effect, between speakers": Design(False),
    "  very unequal speakers": Design(False, size_spread=1.2),
    "  a rare variant": Design(False, intercept=-3),
    "  three groups, very unequal speakers": Design(False, size_spread=1.2, groups=3),
    "No effect, within speakers": Design(True),
    "  slopes that vary": Design(True, slope_sd=1),
    "  slopes that vary, very unequal speakers": Design(True, slope_sd=1, size_spread=1.2),
    "  slopes that vary, a rare variant": Design(True, slope_sd=1, intercept=-3),
    "  slopes that vary, very unequal, four groups": Design(True, 0, 1, 1.2, groups=4),
    "An effect of 1.5, between speakers": Design(False, effect=1.5),
    "  in two steps, over three groups": Design(False, effect=0.75, groups=3),
}


def rejections(name, speakers, samples):
    """The shares of samples with p below .05, and with no p. Speakers' intercepts have sd 1."""
    design, p_values = DESIGNS[name], []
    random = np.random.default_rng([list(DESIGNS).index(name), speakers])
    for _ in range(samples):
        sizes = tokens_per_speaker(random, speakers, 30, design.size_spread)
        n = random.multinomial(sizes, np.ones(design.groups) / design.groups)
        if not design.is_within:
            n = sizes[:, None] * (
                np.arange(speakers)[:, None] % design.groups == range(design.groups)
            )
        odds = design.intercept + random.normal(size=(speakers, 1))
        # Each group has its own deviation, so that no group varies more than another.
        odds = odds + random.normal(0, design.slope_sd / 2**0.5, n.shape)
        k = random.binomial(n, special.expit(odds + design.effect * np.arange(design.groups)))
        split = {
            f"g{g}": dict(enumerate(zip(k[:, g], n[:, g], strict=True), 1))
            for g in range(design.groups)
        }
        test = compare(split).clustered
        p_values.append(test.p_value if test else np.nan)
    return np.mean(np.array(p_values) < 0.05), np.mean(np.isnan(p_values))
