"""One estimate or model set against the data's finer detail."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from snippets import poisson
from snippets.figures.style import (
    CURVE,
    ESTIMATE,
    FAINT,
    GREY,
    RIVAL,
    WIDTH,
    label,
    reference_line,
    styled,
)
from snippets.notation import written
from snippets.splits import Group


@styled
def group_estimates(
    groups: Sequence[Group],
    pooled: float,
    predicted: Mapping[str, float] | None = None,
    uncorrected: Mapping[str, float] | None = None,
) -> Figure:
    """A dot and an interval for each group.

    A diamond marks what was `predicted` of it, and a cross its `uncorrected` estimate.
    """
    figure, axes = plt.subplots(figsize=(WIDTH, 1.3 + (0.42 if predicted else 0.24) * len(groups)))
    reference_line(axes, pooled, f"pooled {written(pooled, '.3f')}")
    for row, group in enumerate(groups):
        if group.low is not None and group.high is not None:
            axes.plot([group.low, group.high], [row, row], color=CURVE)
        axes.plot(group.k / group.n, row, "o", color=CURVE)
        if predicted:
            axes.plot(predicted[group.name], row + 0.27, "D", color=RIVAL, fillstyle="none")
        if uncorrected:
            axes.plot(uncorrected[group.name], row - 0.27, "x", color=GREY, markeredgewidth=1.5)
    last, row = groups[-1].name, len(groups) - 1
    if predicted:
        label(axes, "predicted from the mix", (predicted[last], row + 0.27), 1, -7, color=RIVAL)
    if uncorrected:
        label(axes, "uncorrected", (uncorrected[last], row - 0.27), 0, 5, color=GREY)
    axes.set_yticks(range(len(groups)), [group.name for group in groups], parse_math=False)
    axes.set(xlabel="estimate of π", ylim=(len(groups) + (0.2 if predicted else -0.4), -0.6))
    axes.grid(axis="y")
    axes.set_axisbelow(True)
    return figure


@styled
def two_measures(heuristic: float, standard_error: float, treebank: float) -> Figure:
    """The heuristic's share with two standard errors each way, and the treebank's share."""
    figure, axes = plt.subplots(figsize=(WIDTH, 1.6))
    axes.errorbar(heuristic, 0, xerr=2 * standard_error, fmt="o", color=ESTIMATE)
    axes.plot(treebank, 0, "s", color=RIVAL)
    label(axes, f"heuristic\n{written(heuristic, '.3f')}", (heuristic, 0), 0, 8, color=ESTIMATE)
    label(axes, f"treebank\n{written(treebank, '.3f')}", (treebank, 0), 0, 8, color=RIVAL)
    axes.set(xlabel="share of accusatives", yticks=[], ylim=(-0.4, 1))
    axes.margins(x=0.2)
    axes.spines["left"].set_visible(False)
    return figure


@styled
def poisson_fit(counts: NDArray[Any]) -> Figure:
    """The observed shares of each count, with those of the best Poisson model."""
    values = np.arange(7)
    observed = np.bincount(np.minimum(counts, values[-1]), minlength=len(values)) / len(counts)
    expected = np.array(poisson.pmf(values, poisson.mle(counts)))
    expected[-1] = 1 - expected[:-1].sum()
    figure, axes = plt.subplots()
    axes.bar(values, observed, color=FAINT, width=0.7)
    axes.plot(values, expected, "o:", color=ESTIMATE, linewidth=1.3)
    label(axes, "corpus", (0, observed[0]), 0, 3)
    label(axes, "Poisson model", (1, expected[1]), 8, 2, color=ESTIMATE)
    axes.set_xticks(values, [*map(str, values[:-1]), f"{values[-1]}+"])
    axes.set(xlabel="tokens in the sentence", ylabel="share of sentences")
    axes.margins(y=0.12)
    return figure
