"""The lesson's figures. Each function draws one with pyplot and returns it."""

from snippets.figures.comparisons import group_estimates, poisson_fit, two_measures
from snippets.figures.curves import answer, argument_and_height, derivatives, tangents
from snippets.figures.sequences import FOUR_LABEL_SEQUENCES, sequence_bars, two_passes
from snippets.figures.uncertainty import coverage, posteriors, sample_estimates

__all__ = [
    "FOUR_LABEL_SEQUENCES",
    "answer",
    "argument_and_height",
    "coverage",
    "derivatives",
    "group_estimates",
    "poisson_fit",
    "posteriors",
    "sample_estimates",
    "sequence_bars",
    "tangents",
    "two_measures",
    "two_passes",
]
