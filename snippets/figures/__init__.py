"""The lesson's figures. Each function draws one with pyplot and returns it."""

from snippets.figures.clusters import shrinkage, shrinkage_data
from snippets.figures.comparisons import group_estimates, poisson_fit, two_measures
from snippets.figures.curves import answer, argument_and_height, derivatives, sharpness, tangents
from snippets.figures.regression import log_odds_steps, surface, surface_data
from snippets.figures.sequences import FOUR_LABEL_SEQUENCES, sequence_bars, two_passes
from snippets.figures.uncertainty import coverage, posteriors, sample_estimates

__all__ = [
    "FOUR_LABEL_SEQUENCES",
    "answer",
    "argument_and_height",
    "coverage",
    "derivatives",
    "group_estimates",
    "log_odds_steps",
    "poisson_fit",
    "posteriors",
    "sample_estimates",
    "sequence_bars",
    "sharpness",
    "shrinkage",
    "shrinkage_data",
    "surface",
    "surface_data",
    "tangents",
    "two_measures",
    "two_passes",
]
