"""What the figures share: one colour for one thing, and labels beside their lines."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from snippets.notation import written

CURVE, ESTIMATE, RIVAL, FAINT = "C0", "C1", "C2", "C3"
GREY = "#6b727a"  # that of the axes, which is dark enough for text
WIDTH = 5.2
STYLE_FILE = Path(__file__).with_name("matplotlibrc")
_Arguments = ParamSpec("_Arguments")


def styled(draw: Callable[_Arguments, Figure]) -> Callable[_Arguments, Figure]:
    """Draw in the site's style, whatever the caller's own settings."""

    @wraps(draw)
    def in_style(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> Figure:
        layout: Any = {"figure.constrained_layout.use": True}
        with mpl.rc_context(layout, STYLE_FILE):
            return draw(*args, **kwargs)

    return in_style


def label(axes: Axes, text: str, at: tuple[Any, Any], dx: float, dy: float, **style: Any) -> None:
    """Text set off from a point by so many points, on the side that the signs give."""
    across = "left" if dx > 0 else "right" if dx < 0 else "center"
    upright = "bottom" if dy > 0 else "top" if dy < 0 else "center"
    placed: dict[str, Any] = {"ha": across, "va": upright, "size": 11, "parse_math": False}
    axes.annotate(text, at, (dx, dy), textcoords="offset points", **placed | style)


def reference_line(axes: Axes, value: float, text: str = "") -> None:
    """The dashed line at an estimate, named above the plot."""
    axes.axvline(value, color=ESTIMATE, linestyle="--", linewidth=1.3, zorder=1)
    if text:
        label(axes, text, (value, 1), 0, 3, color=ESTIMATE, xycoords=("data", "axes fraction"))


def count_ticks(axes: Axes) -> None:
    axes.yaxis.set_major_formatter(lambda value, _: written(value, ",.0f"))
