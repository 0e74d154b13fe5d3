"""How far an estimate may be off: repeated samples, coverage and posteriors."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from snippets import intervals
from snippets.figures.style import CURVE, RIVAL, WIDTH, label, reference_line, styled
from snippets.notation import written
from snippets.posterior import Beta


@styled
def sample_estimates(by_size: Mapping[int, NDArray[Any]], parameter: float) -> Figure:
    """A histogram of estimates for each sample size."""
    figure, rows = plt.subplots(len(by_size), sharex=True, sharey=True, figsize=(WIDTH, 3.6))
    # One bar for each estimate that the smallest sample can give.
    step = 1 / min(by_size)
    edges = np.arange(-step / 2, max(map(np.max, by_size.values())) + step, step) + 1e-9
    for axes, (size, estimates) in zip(rows, by_size.items(), strict=True):
        axes.hist(estimates, edges, color=CURVE, rwidth=0.85, zorder=0)
        label(axes, f"n = {written(size)}", (0, 1), 8, -2, xycoords="axes fraction")
        named = f"parameter {written(parameter, '.3f')}" if axes is rows[0] else ""
        reference_line(axes, parameter, named)
        axes.set_ylabel("samples")
    rows[-1].set_xlabel("estimate")
    return figure


@styled
def coverage(methods: Mapping[str, intervals.Method], n: int) -> Figure:
    """The exact coverage of four 95% intervals, at each value of π."""
    pi = np.linspace(0.002, 0.998, 333)
    figure, panels = plt.subplots(2, 2, sharex=True, sharey=True, figsize=(WIDTH, 4))
    for axes, (name, method) in zip(panels.flat, methods.items(), strict=True):
        axes.axhline(0.95, color=RIVAL, linestyle="--", linewidth=1.3)
        axes.plot(pi, intervals.coverage(method, pi, n), linewidth=1.2)
        axes.set(title=name, xlim=(0, 1), ylim=(0.6, 1.01), xticks=[0, 0.5, 1])
        axes.yaxis.set_major_formatter("{x:.0%}")
    for axes in panels[-1]:
        axes.set_xlabel("π")
    figure.supylabel("coverage", fontsize="medium")
    return figure


@styled
def posteriors(priors: Mapping[str, Beta], samples: Sequence[tuple[int, int]]) -> Figure:
    """For each sample, the posteriors under two priors."""
    figure, rows = plt.subplots(len(samples), figsize=(WIDTH, 4.4))
    for axes, (k, n) in zip(rows, samples, strict=True):
        reach = 5 * intervals.standard_error(k, n)
        pi = np.linspace(max(0, k / n - reach), min(1, k / n + reach), 200)
        lines = zip(priors.items(), [(CURVE, "-", 10), (RIVAL, "-.", 0)], strict=True)
        for (name, prior), (colour, dashes, shift) in lines:
            posterior = prior.update(k, n)
            axes.plot(pi, posterior.density(pi), dashes, color=colour)
            if axes is rows[0]:
                at = posterior.mode, posterior.density(posterior.mode)
                label(axes, name, at, shift, 3, color=colour)
        axes.margins(y=0.18)
        axes.set_ylim(bottom=0)
        reference_line(axes, k / n, "k/n")
        axes.set(title=f"{written(k)} of {written(n)}", ylabel="density", xlim=pi[[0, -1]])
    rows[-1].set_xlabel("π")
    figure.align_ylabels()
    return figure
