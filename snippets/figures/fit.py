"""The figure for `snippets fit --plot`: the log-likelihood curve, or the groups."""

import io
from itertools import islice
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from snippets import bernoulli, intervals
from snippets._files.atomic import write_atomically
from snippets._text import printable
from snippets.figures.style import STYLE_FILE
from snippets.fit import Fit
from snippets.report import decimals, percent

MAX_GROUPS = 30
MAX_NAME_LENGTH = 32

# Each format, less its date, so that the same fit gives the same file.
_METADATA = {".png": {}, ".svg": {"Date": None}, ".pdf": {"CreationDate": None}}


def check_format(path: Path) -> None:
    """Refuse a file name that does not end in a format that `save` writes."""
    if path.suffix.lower() not in _METADATA:
        raise ValueError(f"The plot's name must end in .png, .svg or .pdf, but is {path.name!r}.")


def save(fit: Fit, path: str | Path) -> None:
    """Draw the groups if the fit has any, or else the curve, to a PNG, SVG or PDF file."""
    path = Path(path)
    check_format(path)
    suffix, image = path.suffix.lower(), io.BytesIO()
    with matplotlib.rc_context(fname=STYLE_FILE):
        figure = groups(fit) if fit.groups else curve(fit)
        figure.savefig(image, format=suffix[1:], dpi=200, metadata=_METADATA[suffix])
    write_atomically(path, image.getvalue())


def curve(fit: Fit) -> Figure:
    """The log-likelihood near its peak, with the estimate and the likelihood interval."""
    pi = np.linspace(*intervals.likelihood(fit.k, fit.n, max(fit.level, 0.9999)), 300)
    low, high = fit.intervals["likelihood"]
    figure = Figure(layout="constrained")
    axes = figure.subplots()
    axes.axvspan(float(low), float(high), color="C3", alpha=0.4, linewidth=0)
    axes.plot(pi, bernoulli.log_likelihood(pi, fit.k, fit.n), color="C0")
    axes.axvline(fit.estimate, color="C1", linestyle="--", linewidth=1.5)
    axes.locator_params(axis="x", nbins=5 if decimals(fit) <= 4 else 3)
    axes.set(xlabel="π", ylabel="log-likelihood")
    figure.suptitle(
        f"Dashed: {fit.k:,} / {fit.n:,} ≈ {fit.estimate:.{decimals(fit)}f}\n"
        f"Shaded: {percent(fit.level)} likelihood interval",
        fontsize="medium",
        wrap=True,
    )
    return figure


def groups(fit: Fit) -> Figure:
    """The estimates of the largest groups, with Wilson intervals, beside the pooled estimate."""
    shown = dict(islice(fit.groups.items(), MAX_GROUPS))
    rows = range(len(shown))
    lows, highs = np.transpose([group.intervals["wilson"] for group in shown.values()])
    figure = Figure(figsize=(7.5, 1.6 + 0.28 * len(shown)), layout="constrained")
    axes = figure.subplots()
    axes.axvline(fit.estimate, color="C1", linestyle="--", linewidth=1.5)
    axes.hlines(rows, lows, highs, color="C0")
    axes.plot([group.estimate for group in shown.values()], rows, "o", color="C0")
    names = [f"{_shorten(printable(name))} (n = {group.n:,})" for name, group in shown.items()]
    axes.set_yticks(rows, names, parse_math=False)
    axes.set(xlabel="estimate of π", ylim=(len(shown) - 0.5, -0.5))
    cut = f": the {len(shown)} largest of {len(fit.groups):,}" if shown != fit.groups else ""
    figure.suptitle(
        f"By {_shorten(printable(str(fit.by)))}{cut}. Dashed: all together\n"
        f"Bars: {percent(fit.level)} Wilson intervals, which assume independent tokens",
        fontsize="medium",
        parse_math=False,
    )
    return figure


def _shorten(name: str) -> str:
    # Paths and document ids tend to differ at either end, so the middle goes.
    half = MAX_NAME_LENGTH // 2
    return name if len(name) <= MAX_NAME_LENGTH else f"{name[:half]}…{name[1 - half :]}"
