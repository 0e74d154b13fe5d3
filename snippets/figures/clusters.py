"""How a mixed model's σ moves each cluster from the line towards its own share."""

from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from snippets import logistic, mixed
from snippets.figures.style import CURVE, ESTIMATE, FAINT, GREY, WIDTH, count_ticks, label, styled
from snippets.notation import written

_SIGMAS = np.arange(41) / 10  # as far as the explorer's slider goes


def shrinkage_data(
    predictors: ArrayLike, labels: ArrayLike, clusters: ArrayLike, names: Sequence[str]
) -> dict[str, Any]:
    """With the best line held still: ℓ at each σ, and the share of 1s for each named cluster."""
    hill, best = mixed.Hill(predictors, labels, clusters), mixed.fit(predictors, labels, clusters)
    rows = [hill.names[hill.cluster] == name for name in names]
    line, heights, shares = np.hstack([best.intercept, best.slope]), [], []
    for sd in _SIGMAS:
        here = hill.survey(np.append(line, sd))
        pi = np.asarray(logistic.probability(hill.design @ line + sd * here.modes[hill.cluster]))
        heights.append(round(here.height, 2))
        shares.append([round(float(pi[own].mean()), 3) for own in rows])
    counts = [(int(hill.k[own].sum()), int(own.sum())) for own in rows]
    return {
        "clusters": [(name, *pair) for name, pair in zip(names, counts, strict=True)],
        "sigmas": _SIGMAS.tolist(),
        "heights": heights,
        "shares": shares,
    }


@styled
def shrinkage(data: dict[str, Any]) -> Figure:
    """The clusters of `shrinkage_data` at its best σ, and ℓ against σ."""
    best = int(np.argmax(data["heights"]))
    figure, (dots, hill) = plt.subplots(2, figsize=(WIDTH, 5.6), height_ratios=(5, 2))
    rows, own = range(len(data["clusters"])), [k / n for _, k, n in data["clusters"]]
    dots.hlines(rows, data["shares"][0], own, color=FAINT)
    dots.plot(data["shares"][0], rows, "|", color=GREY, markersize=9, mew=1.5, label="line")
    dots.plot(own, rows, "x", color=CURVE, mew=1.5, label="seen")
    dots.plot(data["shares"][best], rows, "o", color=ESTIMATE, markersize=5, label="model")
    dots.legend(loc="lower center", bbox_to_anchor=(0.5, 0.98), ncols=3, frameon=False)
    dots.set_yticks(rows, [f"{name} {k}/{n}" for name, k, n in data["clusters"]])
    dots.set(xlabel="share with “that”", xlim=(-0.03, 1.03), ylim=(len(own) - 0.5, -0.5))

    top = data["sigmas"][best], data["heights"][best]
    hill.plot(data["sigmas"], data["heights"])
    hill.plot(*top, "o", color=ESTIMATE)
    label(hill, f"σ = {written(top[0], '.1f')}", top, 0, -7, color=ESTIMATE)
    hill.set(xlabel="σ", ylabel="log-likelihood", xlim=(0, _SIGMAS[-1]))
    hill.margins(y=0.12)
    count_ticks(hill)
    return figure
