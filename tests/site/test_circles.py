import io

import pytest
from matplotlib.figure import Figure
from matplotlib.patches import Ellipse

from snippets.site.render import svg
from snippets.site.text import parse


def test_dots_become_circles_of_the_same_place_and_size_and_an_ellipse_does_not():
    figure = Figure(figsize=(2, 2))  # 144 points each way
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, 1), ylim=(0, 1))
    axes.scatter([0.25, 0.5], [0.5, 0.75], s=[4**2, 10**2])
    axes.add_patch(Ellipse((0.5, 0.5), 0.4, 0.39))
    figure.savefig(drawn := io.StringIO(), format="svg")
    plot = parse(svg.inline(drawn.getvalue(), "plot", "Dots"))
    found = [float(dot.get(name)) for dot in plot.iter("circle") for name in ("cx", "cy", "r")]
    assert found == pytest.approx([36, 72, 2, 72, 36, 5], abs=0.02)
