"""Log-odds, and the fit of a line to the lengths of clauses."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from snippets import logistic
from snippets._checks import Array
from snippets.figures.style import CURVE, ESTIMATE, GREY, RIVAL, WIDTH, label, styled
from snippets.notation import written

_BIN_EDGES = (4, 6, 8, 12, 16, 24, 32)
_CONTOUR_DROPS = (2, 20, 60, 160, 360)
_INTERCEPTS, _SLOPES = (-4.0, 1.0), (-0.4, 1.2)  # as far as the explorer's sliders go


@styled
def log_odds_steps() -> Figure:
    """The probability at each log-odds, with what two equal steps add to it."""
    log_odds = np.linspace(-5, 5, 101)
    figure, axes = plt.subplots(figsize=(WIDTH, 2.9))
    axes.plot(log_odds, logistic.probability(log_odds))
    for start in (0, 2):
        before, after = np.asarray(logistic.probability([start, start + 1]))
        corners = [start, start + 1, start + 1], [before, before, after]
        axes.plot(*corners, "-o", markevery=[0, 2], markersize=4, color=RIVAL, linewidth=1.3)
        text = f"+{written(after - before, '.2f')}"
        label(axes, text, (start + 1, (before + after) / 2), 6, 0, color=RIVAL)
        label(axes, "+1", (start + 0.5, before), 0, -4, color=RIVAL)
    axes.set(xlabel="log-odds", ylabel="probability", xlim=(-5, 5), ylim=(0, 1.02))
    axes.set_yticks(np.linspace(0, 1, 5))
    axes.grid(axis="y")
    return figure


def surface_data(lengths: ArrayLike, labels: ArrayLike) -> dict[str, Any]:
    """What `surface` and its explorer draw: counts, shares by length, and contours of ℓ."""
    lengths, labels = np.asarray(lengths), np.asarray(labels)
    predictor, bins = np.log2(lengths), np.digitize(lengths, _BIN_EDGES)
    best = logistic.fit(predictor, labels)
    if not (
        _INTERCEPTS[0] < best.intercept < _INTERCEPTS[1] and _SLOPES[0] < best.slope < _SLOPES[1]
    ):
        raise ValueError(
            f"The top is off this plot of intercepts in {_INTERCEPTS} and slopes in {_SLOPES}."
        )
    heights = [10 * ((best.log_likelihood - drop) // 10) for drop in _CONTOUR_DROPS]
    return {
        "counts": [
            (float(value), int(labels[predictor == value].sum()), int(np.sum(predictor == value)))
            for value in np.unique(predictor)
        ],
        "bins": [
            (round(float(predictor[own].mean()), 3), int(labels[own].sum()), int(own.sum()))
            for own in (bins == number for number in np.unique(bins))
        ],
        "contours": _contours(predictor, labels, best, heights),
    }


def _contours(
    predictor: Array, labels: Array, best: logistic.Fit, heights: list[float]
) -> list[dict[str, Any]]:
    """ℓ is concave, so each ray from its top crosses each height once."""
    angles = np.linspace(0, 2 * np.pi, 73)
    # Stretched along the ridge, so that its narrow ends get as many rays as its sides.
    tilt = np.cos(angles) / predictor.std()
    rays = np.column_stack([np.sin(angles) - tilt * predictor.mean(), tilt])
    top, distances = np.array(best[:2]), np.linspace(0, 2, 21) ** 2
    points = top + distances[:, np.newaxis, np.newaxis] * rays
    drops = best.log_likelihood - np.asarray(
        logistic.log_likelihood(points[..., 0], points[..., 1], predictor, labels)
    )
    roots = np.sqrt(abs(drops))  # all but straight along a ray
    contours = []
    for number, height in enumerate(heights):
        reach = [
            np.interp((best.log_likelihood - height) ** 0.5, ray, distances) for ray in roots.T
        ]
        ring = (top + np.array(reach)[:, np.newaxis] * rays).round(3)
        # Labels lie along the upper sides, staggered so that none touches the next.
        upper = ring[: ring[:, 0].argmax() + 1]
        across = best.intercept + (0.3 if number % 2 else 1.4) + np.array([-0.1, 0.1])
        ends = np.column_stack([across, np.interp(across, *upper.T)]).round(3)
        contours.append({"height": height, "ring": ring.tolist(), "label": ends.tolist()})
    return contours


@styled
def surface(lengths: ArrayLike, labels: ArrayLike, start: tuple[float, float]) -> Figure:
    """The best curve over the shares by length, and the climb to it on a contour map of ℓ."""
    data = surface_data(lengths, labels)
    path = np.array(logistic.climb(np.log2(lengths), labels, start))
    figure, (fit, hill) = plt.subplots(2, figsize=(WIDTH, 5.8), height_ratios=(2, 3))

    predictor, k, n = np.transpose(data["bins"])
    fit.scatter(predictor, k / n, s=n / n.max() * 60, color=CURVE, linewidths=0)
    span = np.linspace(1, 6, 51)
    for line, colour, dashes, name in [
        (path[0], RIVAL, "--", "start"),
        (path[-1], ESTIMATE, "-", "best"),
    ]:
        pi = np.asarray(logistic.probability(line[0] + line[1] * span))
        fit.plot(span, pi, dashes, color=colour, linewidth=1.5, zorder=0)
        label(fit, name, (span[-1], pi[-1]), -1, 4, color=colour)
    fit.set_xticks(range(1, 7), [str(2**power) for power in range(1, 7)])
    fit.set(xlabel="words in the clause", ylabel="share with “that”", xlim=(1, 6), ylim=(0, 1))

    along: dict[str, Any] = {"ha": "center", "va": "center", "size": 10, "color": GREY}
    along |= {"transform_rotates_text": True, "rotation_mode": "anchor"}
    along |= {"bbox": {"facecolor": "white", "linewidth": 0, "pad": 0}}
    for contour in data["contours"]:
        hill.plot(*np.transpose(contour["ring"]), color=GREY, linewidth=0.9)
    for contour in data["contours"][1:]:
        # The spaces part the minus sign from the contour.
        text = "\N{NO-BREAK SPACE}".join(["", written(contour["height"], ",.0f"), ""])
        ends = np.array(contour["label"])
        run, rise = ends[1] - ends[0]
        hill.text(*ends.mean(axis=0), text, rotation=np.degrees(np.arctan2(rise, run)), **along)
    hill.plot(*np.transpose(path), "-o", color=RIVAL, linewidth=1.3, markersize=3.5)
    hill.plot(*path[-1], "o", color=ESTIMATE)
    label(hill, "start", tuple(path[0]), -5, -3, color=RIVAL)
    hill.set(xlabel="intercept α", ylabel="slope β", xlim=_INTERCEPTS, ylim=_SLOPES)
    figure.align_ylabels()
    return figure
