"""The figure for `snippets fit --plot`: the report's pictures, or the log-likelihood curve."""

import io
import textwrap
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from snippets._files.atomic import write_atomically
from snippets._text import printable
from snippets.figures.style import STYLE_FILE
from snippets.fit import Fit, report
from snippets.fit.numbers import decimals, percent

# Each format, less its date, so that the same fit gives the same file.
_METADATA = {".png": {}, ".svg": {"Date": None}, ".pdf": {"CreationDate": None}}


def check_format(path: Path) -> None:
    """Refuse a file name that does not end in a format that `save` writes."""
    if path.suffix.lower() not in _METADATA:
        raise ValueError(f"The plot's name must end in .png, .svg or .pdf, but is {path.name!r}.")


def save(fit: Fit, path: str | Path) -> None:
    """Draw the predictors if the fit has any, or else the curve, to a PNG, SVG or PDF file."""
    path = Path(path)
    check_format(path)
    suffix, image = path.suffix.lower(), io.BytesIO()
    with matplotlib.rc_context(fname=STYLE_FILE):
        draw(fit).savefig(image, format=suffix[1:], dpi=200, metadata=_METADATA[suffix])
    write_atomically(path, image.getvalue())


def draw(fit: Fit) -> Figure:
    pictures = [picture for section in report.report(fit).sections for picture in section.pictures]
    if not pictures:
        return _curve(fit)
    heights = [1.5 + 0.28 * len(picture.marks) for picture in pictures]
    figure = Figure(figsize=(7.5, sum(heights)), layout="constrained")
    panels = figure.subplots(len(pictures), squeeze=False, height_ratios=[h - 1.2 for h in heights])
    for axes, picture in zip(panels.flat, pictures, strict=True):
        _dots(axes, picture)
    return figure


def _curve(fit: Fit) -> Figure:
    method, (low, high) = fit.recommended
    figure = Figure(layout="constrained")
    axes = figure.subplots()
    axes.axvspan(float(low), float(high), color="C3", alpha=0.4, linewidth=0)
    axes.plot(*np.transpose(report.curve(fit)), color="C0")
    axes.axvline(fit.estimate, color="C1", linestyle="--", linewidth=1.5)
    axes.locator_params(axis="x", nbins=5 if decimals(fit) <= 4 else 3)
    axes.set(xlabel="π", ylabel="log-likelihood")
    figure.suptitle(
        f"Dashed: {fit.k:,} / {fit.n:,} ≈ {fit.estimate:.{decimals(fit)}f}\n"
        f"Shaded: {percent(fit.level)} {method.replace('wilson', 'Wilson')} interval",
        fontsize="medium",
        wrap=True,
    )
    return figure


def _dots(axes: Axes, picture: report.Picture) -> None:
    marks, rows = picture.marks, range(len(picture.marks))
    axes.axvline(picture.reference, color="C1", linestyle="--", linewidth=1.5)
    for row, mark in enumerate(marks):
        if mark.interval:
            axes.hlines(row, *mark.interval, color="C0")
    axes.plot([mark.value for mark in marks], rows, "o", color="C0")
    axes.set_yticks(rows, [printable(mark.label) for mark in marks], parse_math=False)
    axes.set(xlabel=picture.axis, ylim=(len(marks) - 0.5, -0.5))
    caption = textwrap.fill(printable(picture.caption), 62)
    axes.set_title(caption, fontsize="small", parse_math=False)
