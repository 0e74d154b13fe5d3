"""A published figure, read as a reader reads it: each mark against the axes' own tick labels."""

import re
from dataclasses import dataclass
from xml.etree import ElementTree

import numpy as np
import pytest

# In points. The page's coordinates have two decimals, and a tick label's scale rests on them too.
PRECISION = 0.1
# How far a straight piece of a drawn curve may cut a corner: about the width of the line.
SMOOTHNESS = 2.5


def panels(lesson, label):
    """The panels of the one figure on the site that has this label, in drawing order."""
    pattern = re.compile(rf'(?s)<figure[^>]* id="{label}".*?(<svg class="plot".*?</svg>)')
    [svg] = [found[1] for page in lesson.pages() if (found := pattern.search(lesson.html(page)))]
    return read(svg)


def read(svg):
    root = ElementTree.fromstring(re.sub(r' xmlns="[^"]*"', "", svg))
    groups = [group for group in root.iter("g") if "axes_" in group.get("id", "")]
    axes = [_axes(group) for group in groups]
    # A shared axis is labelled in one panel only.
    for pair in axes:
        for side, axis in enumerate(pair):
            for other in (both[side] for both in axes):
                if other.ticks.keys() == axis.ticks.keys() and not any(axis.ticks.values()):
                    axis.ticks = other.ticks
    return [Panel(group, *pair) for group, pair in zip(groups, axes, strict=True)]


@dataclass
class Axis:
    ticks: dict  # place on the page -> label
    title: str = ""

    def _scale(self):
        places, values = list(self.ticks), [_number(label) for label in self.ticks.values()]
        slope, origin = np.polyfit(places, values, 1)
        assert np.polyval([slope, origin], places) == pytest.approx(values, abs=abs(slope) / 10)
        return slope, origin

    def value(self, place):
        return np.polyval(self._scale(), place)

    def place(self, value):
        slope, origin = self._scale()
        return (np.asarray(value) - origin) / slope

    def name(self, place):
        """The nearest label, on an axis of categories."""
        return self.ticks[min(self.ticks, key=lambda tick: abs(tick - place))]

    def near(self, expected):
        return pytest.approx(expected, abs=abs(self._scale()[0]) * PRECISION, rel=0)


@dataclass
class Mark:
    """A line, a filled shape or a dot. `across` and `down` are its points on the page."""

    panel: "Panel"
    kind: str
    colour: str
    across: np.ndarray
    down: np.ndarray
    is_dashed: bool = False
    width: float = 0

    @property
    def x(self):
        return self.panel.x.value(self.across)

    @property
    def y(self):
        return self.panel.y.value(self.down)

    @property
    def row(self):
        return self.panel.y.name(self.down.mean())

    def follows(self, function, start, end):
        """Assert that this line is the function's graph from start to end, wherever it shows."""
        x, (_, top, _, bottom) = self.panel.x, self.panel.frame

        def check(across, down, slack):
            shows = self.panel.shows(across, down)
            assert shows.any()
            beside = x.value(across[shows] + np.linspace(-slack, slack, 51)[:, None])
            true = self.panel.y.place(function(np.clip(beside, start, end)))
            miss = np.maximum(true.min(axis=0) - down[shows], down[shows] - true.max(axis=0))
            assert miss.max() <= slack, f"off the curve at x = {beside[25, miss.argmax()]:.4f}"

        inside = (top <= self.down) & (self.down <= bottom)
        for index, expected in [(0, start), (-1, end)]:
            assert not inside[index] or self.x[index] == x.near(expected)
        check(self.across, self.down, PRECISION)
        check(*((v[1:] + v[:-1]) / 2 for v in (self.across, self.down)), SMOOTHNESS)

    def is_at(self, x, y):
        return self.x == self.panel.x.near(x) and self.y == self.panel.y.near(y)


class Panel:
    def __init__(self, group, x, y):
        self.x, self.y = x, y
        box = next(group.iter("path"))
        corners = _points(box.get("d"))
        self.frame = (*corners.min(axis=0) - PRECISION, *corners.max(axis=0) + PRECISION)
        drawn = [child for child in group if not _is_axis(child)]
        self.marks = [mark for child in drawn for mark in self._marks(child)]
        # Each piece of writing, with the place where it starts.
        self.notes = [
            (" ".join(text.text.strip() for text in texts), _place(texts[-1]))
            for child in drawn
            if (texts := child.findall(".//text"))
        ]
        self.words = [words for words, _ in self.notes]

    def _marks(self, element, is_clipped=False):
        is_clipped = is_clipped or "clip-path" in element.attrib
        style = dict(re.findall(r"([\w-]+): ([^;]+)", element.get("style", "")))
        is_line = style.get("fill") == "none" or style.get("fill-opacity") == "0"
        colour = style.get("stroke" if is_line else "fill", "").removeprefix("var(--").rstrip(")")
        if is_clipped and element.tag == "use":
            yield Mark(self, "dot", colour, *np.array(_place(element)))
        elif is_clipped and element.tag == "circle":
            x, y, radius = (np.float64(element.get(name)) for name in ("cx", "cy", "r"))
            yield Mark(self, "dot", colour, x, y, width=2 * radius)
        elif is_clipped and element.tag == "path":
            for piece in element.get("d", "").split("M")[1:]:
                points = _points(piece)
                if "C" in piece:
                    centre = (points.min(axis=0) + points.max(axis=0)) / 2
                    yield Mark(self, "dot", colour, *centre, width=np.ptp(points[:, 0]))
                else:
                    kind = "line" if is_line else "shape"
                    yield Mark(self, kind, colour, *points.T, "stroke-dasharray" in style)
        for child in element:
            if child.tag != "defs":
                yield from self._marks(child, is_clipped)

    def shows(self, across, down):
        left, top, right, bottom = self.frame
        return (left <= across) & (across <= right) & (top <= down) & (down <= bottom)

    def all(self, kind, colour=None):
        return [mark for mark in self.marks if mark.kind == kind and colour in (None, mark.colour)]

    def one(self, kind, colour=None):
        [mark] = self.all(kind, colour)
        return mark

    def note_beside(self, mark):
        """The writing that starts nearest to a dot."""
        here = np.array([mark.across, mark.down])
        return min(self.notes, key=lambda note: np.hypot(*(note[1] - here)))[0]

    def has_dashed_line_at(self, x):
        upright = [line for line in self.all("line", "estimate") if np.ptp(line.across) == 0]
        return [line.is_dashed and line.x[0] == self.x.near(x) for line in upright] == [True]


def _is_axis(group):
    return group.find("g/g/text") is not None or group.find("g/g/g/use") is not None


def _axes(panel):
    found = [Axis({}), Axis({})]
    for group in filter(_is_axis, panel):
        ticks = [(tick.find("g/g/use"), tick.find("g/text")) for tick in group]
        ticks = [(dash, text) for dash, text in ticks if dash is not None or text is not None]
        places = np.array([_place(text if dash is None else dash) for dash, text in ticks])
        side = int(np.ptp(places[:, 1]) > np.ptp(places[:, 0]))
        for place, (dash, text) in zip(places[:, side], ticks, strict=True):
            # With no dash to go by, a label's baseline lies a little below its row.
            found[side].ticks[place - 4 * (side and dash is None)] = getattr(text, "text", "")
        found[side].title = " ".join(text.text for text in group.findall("g/text"))
    return found


def _place(element):
    if "x" in element.attrib:
        return np.array([float(element.get("x")), float(element.get("y"))])
    return _points(re.search(r"translate\((.*?)\)", element.get("transform"))[1])[0]


def _points(text):
    return np.array(re.findall(r"-?[\d.]+(?:e-?\d+)?", text), dtype=float).reshape(-1, 2)


def _number(label):
    plain = label.replace("−", "-").replace(",", "").rstrip("+")
    return float(plain[:-1]) / 100 if plain.endswith("%") else float(plain)
