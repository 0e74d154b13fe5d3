"""matplotlib's SVG, made fit to stand inline: small, reproducible and themed."""

import math
import re
from base64 import b64encode
from html import escape

# The colours of figures/matplotlibrc, and the stylesheet's name for each.
_THEMED = {
    "#2f4b66": "var(--curve)",
    "#b4431c": "var(--estimate)",
    "#17736e": "var(--rival)",
    "#b9c0c8": "var(--faint)",
    "#6b727a": "var(--axis)",
    "#e4e6e9": "var(--grid)",
    "#22262b": "currentColor",
    "#000000": "currentColor",
    "#ffffff": "var(--paper)",
}
DOCUMENT = re.compile(r"(?:<\?xml[^>]*>\s*)(?:<!DOCTYPE[^>]*>\s*)?<svg\b.*?</svg>", re.DOTALL)
_UNUSED = re.compile(r"<metadata>.*?</metadata>|<!--.*?-->|<defs>\s*<style.*?</defs>", re.DOTALL)
_ATTRIBUTE = re.compile(r' (id|style|xlink:href|clip-path|transform|d|x|y)="([^"]*)"(?=[^<]*>)')
_REFERENCE = re.compile(r"(?:^|(?<=url\())#([^)]+)")
_COLOUR = re.compile(r"(?<=: )#[0-9a-f]{6}")
_DEFAULT_FONT = re.compile(r"font-family: ([^;]*sans-serif|'DejaVu Sans');? ?")
_FINER_THAN_A_PIXEL = re.compile(r"(?<=\.\d\d)\d+")
_EIGHT_CURVES = re.compile(r'<path d="(M(?: [-\d.]+){2}(?: C(?: [-\d.]+){6}){8}) z\s*"')


def is_matplotlibs(svg: str) -> bool:
    return '<g id="figure_1">' in svg


def as_picture(svg: str, alt: str) -> str:
    """Any other SVG stands unchanged in an image, where its styles cannot reach the page."""
    if "xmlns=" not in svg:
        svg = svg.replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"', 1)
    data = b64encode(svg.encode()).decode()
    return f'<img src="data:image/svg+xml;base64,{data}" alt="{alt or "An image"}">'


def inline(svg: str, prefix: str, alt: str) -> str:
    """`prefix` keeps the figure's ids apart from those of others on the page."""
    opening = re.search(r"<svg\b[^>]*>", svg)
    assert opening
    body = _UNUSED.sub("", svg[opening.end() :])
    keeps_paper = _needs_white_paper(body)
    colours = {} if keeps_paper else _THEMED
    used = dict.fromkeys(re.findall(r'(?:href="|url\()#([^")]+)', body))
    names = {name: f"{prefix}-{number}" for number, name in enumerate(used)}

    def tidy(found: re.Match[str]) -> str:
        name, value = found.groups()
        if name == "id":
            is_kept = value.startswith("axes_")  # tools know a matplotlib plot by this
            value = f"{prefix}-{value}" if is_kept else names.get(value, "")
        elif name in ("style", "xlink:href", "clip-path"):
            value = _COLOUR.sub(lambda m: colours.get(m[0], m[0]), _DEFAULT_FONT.sub("", value))
            value = _REFERENCE.sub(lambda m: f"#{names[m[1]]}", value)
        elif value.startswith("rotate(-0 "):
            value = ""
        elif "scale" not in value and "matrix" not in value:
            value = _FINER_THAN_A_PIXEL.sub("", value).replace(" \n", " ")
        return f' {name.removeprefix("xlink:")}="{value}"' if value else ""

    body = re.sub(r"\n *(?=<)", "", _ATTRIBUTE.sub(tidy, body))
    body = _EIGHT_CURVES.sub(_as_circle, body)
    # Tick labels follow the site's notation: 0, .25 and 1.0.
    body = re.sub(r">0\.0+(?=</text>)", ">0", body)
    body = re.sub(r">(−?)0(?=\.\d+</text>)", r">\1", body)
    body = re.sub(r">−(\d{4,})(?=</text>)", lambda found: f">−{int(found[1]):,}", body)
    size = re.search(r'viewBox="[^"]*"', opening[0])
    label = alt or escape(_describe(body), quote=False).replace('"', "&quot;")
    view = (size[0] if size else "") + (' style="fill: #000; background: #fff"' * keeps_paper)
    return f'<svg class="plot" {view} role="img" aria-label="{label}">{body.strip()}'


def _as_circle(found: re.Match[str]) -> str:
    """matplotlib spells out each dot of a scatter plot, at many times the weight of a circle."""
    numbers = [float(number) for number in re.findall(r"[-\d.]+", found[1])]
    points = list(zip(numbers[0::6], numbers[1::6], strict=True))[:8]
    x, y = (sum(axis) / 8 for axis in zip(*points, strict=True))
    radii = [math.dist(point, (x, y)) for point in points]
    is_circle = max(radii) - min(radii) < 0.03
    return f'<circle cx="{x:.2f}" cy="{y:.2f}" r="{sum(radii) / 8:.2f}"' if is_circle else found[0]


def _needs_white_paper(body: str) -> bool:
    """Dark mode would turn a colour scale upside down, and clash with another style's greys."""
    foreign = (bytes.fromhex(colour[1:]) for colour in set(_COLOUR.findall(body)) - _THEMED.keys())
    has_own = any(max(channels) < 0x60 or min(channels) > 0xE0 for channels in foreign)
    return has_own or bool(re.search(r'<image|id="(QuadMesh|\w*ContourSet)', body))


def _describe(body: str) -> str:
    """For a plot that the author has not described: the words written on it."""
    words = re.findall(r"<text[^>]*>([^<&]*[^\W\d][^<&]*)</text>", body)
    return f"A plot labelled: {', '.join(words)}" if words else "A plot"
