"""matplotlib's SVG, made fit to stand inline: small, reproducible and themed."""

import re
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
_UNUSED_IN_TAG = re.compile(
    r""" transform="rotate\(-0 [^)]*\)"|font-family: ([^;"]*sans-serif|'DejaVu Sans');? ?"""
)


def inline(svg: str, prefix: str, alt: str) -> str:
    """`prefix` keeps the figure's ids apart from those of others on the page."""
    opening = re.search(r"<svg\b[^>]*>", svg)
    assert opening
    body = _UNUSED.sub("", svg[opening.end() :])
    # Swapping black and white would turn a colour scale upside down, so these keep their paper.
    has_scale = re.search(r'<image|id="(QuadMesh|\w*ContourSet)', body)
    colours = {} if has_scale else _THEMED
    used = dict.fromkeys(re.findall(r'(?:href="|url\()#([^")]+)', body))
    names = {name: f"{prefix}-{number}" for number, name in enumerate(used)}

    def rename_id(found: re.Match[str]) -> str:
        name = f"{prefix}-{found[1]}" if found[1].startswith("axes_") else names.get(found[1])
        return f' id="{name}"' if name else ""

    def tidy(found: re.Match[str]) -> str:
        tag = _UNUSED_IN_TAG.sub("", found[0].strip())
        tag = re.sub(r' id="([^"]*)"', rename_id, tag).replace("xlink:href", "href")
        tag = re.sub(r'(href="|url\()#([^")]+)', lambda m: f"{m[1]}#{names[m[2]]}", tag)
        tag = re.sub(r"(?<=: )#[0-9a-f]{6}", lambda m: colours.get(m[0], m[0]), tag)
        # Two decimals are finer than a pixel, except in a scale factor.
        if "scale(" not in tag and "matrix(" not in tag:
            tag = re.sub(r"(\.\d\d)\d+", r"\1", tag)
        return tag.replace(" \n", " ")

    body = re.sub(r"(?:\n *)?<[^>]+>", tidy, body)
    # Tick labels follow the site's notation: 0, .25 and 1.0.
    body = re.sub(r">0\.0+(?=</text>)", ">0", body)
    body = re.sub(r">(−?)0(?=\.\d+</text>)", r">\1", body)
    body = re.sub(r">−(\d{4,})(?=</text>)", lambda found: f">−{int(found[1]):,}", body)
    size = re.search(r'viewBox="[^"]*"', opening[0])
    label = alt or escape(_describe(body), quote=False).replace('"', "&quot;")
    view = (size[0] if size else "") + (' style="fill: #000"' if has_scale else "")
    return f'<svg class="plot" {view} role="img" aria-label="{label}">{body.strip()}'


def _describe(body: str) -> str:
    """For a plot that the author has not described: the words written on it."""
    words = re.findall(r"<text[^>]*>([^<&]*[^\W\d][^<&]*)</text>", body)
    return f"A plot labelled: {', '.join(words)}" if words else "A plot"
