"""The likelihood, its logarithm and its derivatives, as curves over π."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure

from snippets import bernoulli, intervals
from snippets.figures.style import (
    CURVE,
    ESTIMATE,
    RIVAL,
    WIDTH,
    count_ticks,
    label,
    reference_line,
    styled,
)
from snippets.notation import written


@styled
def answer(k: int, n: int) -> Figure:
    """The likelihood over all of π, relative to its peak."""
    estimate, error = k / n, intervals.standard_error(k, n)
    pi = np.clip([0, *(estimate + error * np.linspace(-6, 6, 121)), 1], 0, 1)
    drop = bernoulli.log_likelihood(pi, k, n) - bernoulli.log_likelihood(estimate, k, n)
    figure, axes = plt.subplots(figsize=(WIDTH, 2.5))
    axes.plot(pi, np.exp(drop))
    axes.plot(estimate, 1, "o", color=ESTIMATE)
    text = f"the data are most\nprobable at π = {written(estimate, '.3f')}"
    label(axes, text, (estimate, 1), 10, 0, color=ESTIMATE, va="top")
    axes.set(xlabel="candidate value of π", xlim=(0, 1), yticks=[0, 0.5, 1])
    axes.set_ylabel("probability of the data,\nrelative to the best")
    return figure


@styled
def argument_and_height(k: int, n: int) -> Figure:
    """The top of the log-likelihood, with a line to each axis."""
    estimate, error = k / n, intervals.standard_error(k, n)
    height = float(bernoulli.log_likelihood(estimate, k, n))
    pi = np.clip(estimate + error * np.linspace(-6, 5, 200), 0, 1)
    left, bottom = pi[0], height - 10
    figure, axes = plt.subplots()
    axes.plot(pi, bernoulli.log_likelihood(pi, k, n))
    axes.plot([estimate, estimate], [bottom, height], "--", color=ESTIMATE, linewidth=1.3)
    axes.plot([left, estimate], [height, height], ":", color=RIVAL, linewidth=1.5)
    axes.plot(estimate, height, "o", color=ESTIMATE)
    label(axes, f"height: {written(height, ',.2f')}", (left, height), 6, 4, color=RIVAL)
    label(axes, f"arg max:\n{written(estimate, '.3f')}", (estimate, bottom), 6, 5, color=ESTIMATE)
    axes.set(xlabel="π", ylabel="log-likelihood", xlim=(left, pi[-1]), ylim=(bottom, height + 1.5))
    axes.locator_params(axis="y", integer=True)
    count_ticks(axes)
    return figure


@styled
def tangents(k: int, n: int) -> Figure:
    """The log-likelihood with a tangent before, at and after its top."""
    pi = np.linspace(0.01, 0.9, 200)
    figure, axes = plt.subplots()
    axes.plot(pi, bernoulli.log_likelihood(pi, k, n))
    for at, text, reach, colour, dx, dy in [
        (k / n / 5, "uphill", 0.04, RIVAL, 8, -4),
        (k / n, "level", 0.12, ESTIMATE, 0, 7),
        (0.75, "downhill", 0.1, RIVAL, 8, 4),
    ]:
        height, run = bernoulli.log_likelihood(at, k, n), np.array([-reach, 0, reach])
        line = height + run * bernoulli.first_derivative(at, k, n)
        axes.plot(at + run, line, "-o", markevery=[1], color=colour, linewidth=1.5)
        label(axes, text, (at, height), dx, dy, color=colour)
    axes.set(xlabel="π", ylabel="log-likelihood", xlim=(0, 1))
    axes.margins(y=0.12)
    count_ticks(axes)
    return figure


@styled
def derivatives(k: int, n: int) -> Figure:
    """The slope above the curvature, on one scale of π."""
    pi = np.linspace(0.1, 0.8, 200)
    figure, (top, bottom) = plt.subplots(2, sharex=True, figsize=(WIDTH, 4.4))
    top.plot(pi, bernoulli.first_derivative(pi, k, n))
    top.plot(k / n, 0, "o", color=ESTIMATE)
    label(top, f"zero at k/n = {written(k / n, '.3f')}", (k / n, 0), 7, 5, color=ESTIMATE)
    bottom.plot(pi, bernoulli.second_derivative(pi, k, n))
    for axes, name in [(top, "slope"), (bottom, "curvature")]:
        axes.axhline(0, color=plt.rcParams["axes.edgecolor"], linewidth=0.8)
        reference_line(axes, k / n)
        axes.set_ylabel(name)
        count_ticks(axes)
    bottom.set_xlabel("π")
    figure.align_ylabels()
    return figure


@styled
def sharpness(k: int, n: int, times: int) -> Figure:
    """The top of ℓ for a sample and for one so many `times` as large, with a standard error."""
    estimate = k / n
    pi = np.clip(estimate + intervals.standard_error(k, n) * np.linspace(-2.4, 2.4, 161), 0, 1)
    figure, panels = plt.subplots(1, 2, sharey=True, figsize=(WIDTH, 2.7))
    for axes, size in zip(panels, (1, times), strict=True):
        counts = k * size, n * size
        error = float(intervals.standard_error(*counts))
        top = bernoulli.log_likelihood(estimate, *counts)
        axes.plot(pi, bernoulli.log_likelihood(pi, *counts) - top, color=CURVE)
        ends = estimate + error * np.array([-1, 0, 1])
        axes.plot(ends, [-0.5] * 3, "-|", color=ESTIMATE, linewidth=1.5, markeredgewidth=1.5)
        label(axes, f"SE {written(error, '.3f')}", (estimate, 0), 0, 4, color=ESTIMATE)
        axes.set_title(f"{counts[0]:,} of {counts[1]:,}", loc="center")
        axes.set(xlabel="π", ylim=(-2, 0.4), yticks=[-2, -1.5, -1, -0.5, 0])
    panels[0].set_ylabel("ℓ minus its maximum")
    return figure
