"""The 16 sequences of four labels."""

from collections.abc import Sequence
from itertools import product

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure

from snippets import bernoulli
from snippets.figures.style import CURVE, FAINT, RIVAL, WIDTH, label, styled
from snippets.notation import written

FOUR_LABEL_SEQUENCES = sorted(product((0, 1), repeat=4), key=sum)
_NAMES = [" ".join(map(str, sequence)) for sequence in FOUR_LABEL_SEQUENCES]
_ROWS = range(len(_NAMES))


@styled
def sequence_bars(pi: float, chosen: Sequence[int]) -> Figure:
    """The probability of each sequence at one value of π."""
    heights = [float(bernoulli.sequence_probability(s, pi)) for s in FOUR_LABEL_SEQUENCES]
    colours = [CURVE if sequence == tuple(chosen) else FAINT for sequence in FOUR_LABEL_SEQUENCES]
    figure, axes = plt.subplots(figsize=(WIDTH, 4.1))
    axes.barh(_NAMES, heights, color=colours, height=0.7)
    for row, height in enumerate(heights):
        weight = "bold" if colours[row] == CURVE else "normal"
        label(axes, written(height, ".4f"), (height, row), 4, 0, weight=weight)
    axes.set(xlabel=f"probability at π = {written(pi, '.2f')}", ylim=(len(_NAMES) - 0.4, -0.6))
    axes.margins(x=0.15)
    axes.tick_params(axis="y", length=0)
    return figure


@styled
def two_passes(pi: float, chosen: Sequence[int]) -> Figure:
    """Sequences against π, with one column summed and one row drawn as a curve."""
    figure, (grid, below) = plt.subplots(2, sharex=True, figsize=(WIDTH, 5.4), height_ratios=[3, 1])
    columns, row = np.linspace(0.1, 0.9, 9), FOUR_LABEL_SEQUENCES.index(tuple(chosen))
    dots = np.array([bernoulli.sequence_probability(s, columns) for s in FOUR_LABEL_SEQUENCES])
    grid.axhspan(row - 0.5, row + 0.5, color=CURVE, alpha=0.15, linewidth=0)
    grid.axvspan(pi - 0.03, pi + 0.03, color=RIVAL, alpha=0.15, linewidth=0)
    grid.scatter(*np.meshgrid(columns, _ROWS), s=420 * dots, color=CURVE, linewidths=0)
    column = [bernoulli.sequence_probability(sequence, pi) for sequence in FOUR_LABEL_SEQUENCES]
    for place, probability in enumerate(column):
        label(grid, written(probability, ".4f"), (1, place), 4, 0, color=RIVAL)
    label(grid, f"sum {written(sum(column), '.0f')}", (1, 16.2), 4, 0, color=RIVAL, weight="bold")
    label(grid, f"π = {written(pi, '.2f')}", (1, -1.1), 4, 0, color=RIVAL, weight="bold")
    grid.set(yticks=_ROWS, yticklabels=_NAMES, xlim=(0, 1), ylim=(16.3, -1.2))
    grid.tick_params(length=0)
    grid.spines[:].set_visible(False)

    fine = np.linspace(0, 1, 101)
    curve = bernoulli.sequence_probability(chosen, fine)
    below.plot(fine, curve)
    below.fill_between(fine, curve, alpha=0.15)
    below.plot(pi, column[row], "o", color=RIVAL)
    label(below, f"area 1/{1 / np.trapezoid(curve, fine):.0f}", (np.mean(chosen), 0), 0, 6)
    below.set(xlabel="π", ylabel=f"L for {_NAMES[row]}", ylim=(0, 1.15 * np.max(curve)))
    return figure
