"""What a page says, apart from how it is marked up, so that two builds of it can be compared.

Both are read by this code, so a page that an earlier release kept needs no stored summary.
"""

import json
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any
from urllib.parse import unquote, urlsplit

from snippets.site.text import parse

# What the theme and Material put round a page's own text.
_FRAME = (
    "./*[@class='edition' or @class='page-number' or @class='notebook' or @class='code-files' or "
    "@class='turn' or @class='cite' or starts-with(@class, 'md-') or starts-with(@id, '__')] | "
    "./h1[not(@id)] | .//*[@class='headerlink' or @class='entry'] | .//button"
)
# These vary with Python's wording of errors, and with whether R is installed.
_UNSTEADY = (
    ".//script | .//style | .//pre[contains(@class, 'expected')] | "
    ".//div[div/label[2] = 'R']/div[@class='tabbed-content']/div[2]"
    "//pre[contains(@class, 'output')]"
)
_KEYS = ".//form[contains(@class, 'code-exercise')]/div/@data-key"
_ELSEWHERE = re.compile(r"[A-Za-z][\w+.-]*:|//")
_TELLING_TAGS = frozenset({"sub", "sup", "em", "strong", "del", "s", "tr", "td", "th"})
_TELLING_ATTRIBUTES = ("alt", "data-verdict", "data-shown", "notation", "linethickness")
_DECIMAL = re.compile(r"(-?(?<![\d.])\d+(?:\.\d*(?:e[-+]\d+)?|e[-+]\d+))")


class Position(float):
    """A place in a plot, as a share of the width or height of its axes."""


Token = str | float


@dataclass(frozen=True)
class Content:
    tokens: list[Token]
    files: list[str]  # the relative addresses of its downloads and pictures
    bounds: list[Token]  # what its code exercises accept, which 2.0.0 did not write


@lru_cache(maxsize=1024)  # the preview asks about every page after each edit
def read(html: str) -> Content:
    root = parse(html)
    for element in root.xpath(f"{_FRAME} | {_UNSTEADY}"):
        element.drop_tree()
    links = (link for link in root.xpath(".//a/@href | .//@src") if not _ELSEWHERE.match(link))
    paths = (unquote(urlsplit(link).path) for link in links)
    keys = list(map(json.loads, root.xpath(_KEYS)))
    checks = [(key["python"]["calls"], [each["numbers"] for each in key["right"]]) for key in keys]
    return Content(
        [*_tokens(root), *computed(str(checks))],
        [path for path in paths if path and not path.endswith(("/", ".", ".html"))],
        list(computed("".join(str(key.get("bounds", "")) for key in keys))),
    )


def computed(text: str) -> Iterator[Token]:
    """Text that code made, whose decimals differ in their last digits between computers."""
    for place, part in enumerate(_DECIMAL.split(text)):
        yield from [float(part)] if place % 2 else _words(part)


def agree(old: Sequence[Token], new: Sequence[Token]) -> bool:
    return len(old) == len(new) and all(map(_is_same, old, new))


def _is_same(old: Token, new: Token) -> bool:
    if isinstance(old, str) or isinstance(new, str):
        return old == new
    if isinstance(old, Position):
        return abs(old - new) < 0.003
    # Likelihoods are tiny, so it is the ratio that counts. But a 0 may come out as 1e-17.
    is_nearly_zero = 0 in (old, new) and 1e-18 < abs(old - new) < 1e-14
    return is_nearly_zero or math.isclose(old, new, rel_tol=1e-9)


def _words(text: str | None) -> list[str]:
    return re.findall(r"\w+|\S", text or "")


def _tokens(element: Any, *, in_math: bool = False) -> Iterator[Token]:
    if element.tag == "pre":
        for line in element.text_content().splitlines():
            if element.find("code") is not None:
                yield line.removesuffix(line.lstrip())  # an indent is part of a program
            yield from computed(line)
    elif element.tag == "svg" and element.get("class") == "plot" and element.get("viewbox"):
        yield from _plot(element)
    elif element.tag == "svg":  # drawn by hand
        yield from _words(" ".join(element.xpath(".//@* | .//text()")))
    elif isinstance(element.tag, str):  # and so not a comment
        in_math |= element.tag == "math"
        marks = [f"<{element.tag}>"] if in_math or element.tag in _TELLING_TAGS else []
        yield from (*marks, *_attributes(element), *_words(element.text))
        for child in element:
            yield from (*_tokens(child, in_math=in_math), *_words(child.tail))
        yield from marks


def _attributes(element: Any) -> Iterator[Token]:
    yield from filter(None, map(element.get, _TELLING_ATTRIBUTES))
    if _ELSEWHERE.match(address := element.get("href") or element.get("src") or ""):
        yield address
    yield from computed(element.get("data-json", ""))  # an explorer's data


def _plot(svg: Any) -> Iterator[Token]:
    """Its words, and where its marks lie on their axes, which matplotlib may lay out anew."""
    yield from _words(" ".join([svg.get("aria-label", ""), *svg.itertext()]))
    frames = {
        f"url(#{rect.getparent().get('id')})": [rect.get(n) for n in ("x", "y", "width", "height")]
        for rect in svg.xpath(".//clippath/rect")
    }
    for mark in svg.xpath(".//*[self::path or self::use or self::circle][not(ancestor::defs)]"):
        frame = frames.get(mark.xpath("string(ancestor-or-self::*/@clip-path)"))
        if frame or not frames:  # a pie has no axes
            yield from re.findall(r"#[0-9a-f]{6}", mark.get("style", ""))
            yield from _outline(mark, *map(float, frame or svg.get("viewbox").split()))
    yield from svg.xpath(".//image/@href")


def _outline(mark: Any, left: float, top: float, width: float, height: float) -> list[Position]:
    """Points evenly spaced along a mark, however many it is drawn through."""
    import numpy as np  # slow, and only a site with a kept version needs it

    written = " ".join(mark.get(name, "") for name in ("d", "x", "y", "cx", "cy"))
    points = np.array(re.findall(r"(-?\d+\.?\d*) +(-?\d+\.?\d*)", written) or [(0, 0)], float)
    points = np.clip((points - (left, top)) / (width, height), 0, 1)
    along = np.cumsum([0, *np.hypot(*np.diff(points, axis=0).T)])
    stops = np.linspace(0, along[-1], 16 if len(points) > 1 else 1)
    return [Position(at) for axis in points.T for at in np.interp(stops, along, axis)]
