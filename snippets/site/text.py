"""Finished HTML as a tree, and as plain text."""

import re
from html import unescape
from typing import Any
from unicodedata import normalize

import lxml.html

_SCRIPTS = {"msub": "_", "munder": "_", "msup": "^", "msubsup": "_^", "munderover": "_^"}
# In a script or an attribute, the same signs open no comment.
_COMMENT_OR_KEPT = re.compile(
    r"<!--(?:-?>|.*?(?:-->|\Z))|(?P<kept><(?P<raw>script|style|textarea)\b.*?</(?P=raw)>"
    r"""|<[a-z](?:=\s*"[^"]*"|=\s*'[^']*'|[^<>])*+>)""",
    re.DOTALL | re.IGNORECASE,
)


def parse(html: str) -> Any:
    printable = re.sub("[\x00-\x08\x0b-\x1f]", "", html)  # lxml refuses control characters
    return lxml.html.fragment_fromstring(printable, create_parent="div")


def parse_without_plots(html: str) -> Any:
    """A plot's insides are most of a page, and hold no link, anchor or prose."""
    return parse(re.sub(r'(?s)<svg class="plot".*?</svg>', "", html))


def without_comments(html: str) -> str:
    """An author's comment may hold an answer.

    >>> without_comments('a<!-- b --> <i title="<!-- c -->">')
    'a <i title="<!-- c -->">'
    """
    return _COMMENT_OR_KEPT.sub(r"\g<kept>", html) if "<!--" in html else html


def plain_text(html: str) -> str:
    """HTML as one line of text, with math spelt out.

    >>> plain_text("<math><mfrac><mn>3</mn><mn>12</mn></mfrac></math> of <em>it</em>")
    '3/12 of it'
    """
    if "<" not in html:
        return unescape(html)
    root = parse(html)
    flatten_math(root)
    return " ".join(root.text_content().split())


def flatten_math(root: Any) -> None:
    for math in list(root.iter("math")):
        # Mathematical letters such as a bold x fold to the ones that people type.
        text = re.sub("[\U0001d400-\U0001d7ff]", _fold, _linear(math))
        math.clear(keep_tail=True)
        math.text = text.replace("\u2061", " ")


def _fold(letter: re.Match[str]) -> str:
    return normalize("NFKC", letter[0])


def _linear(element: Any) -> str:
    parts = [_linear(child) for child in element]
    if not parts:
        text: str = element.text or ""
        return f" {text} " if text in ("=", "≈", "<", ">", "∣", "+", "×") else text
    grouped = [part if re.fullmatch(r"−?[\w.,]*", part) else f"({part})" for part in parts]
    if element.tag == "mfrac":
        return (" choose " if element.get("linethickness") == "0" else "/").join(grouped)
    if element.tag == "mover":
        return parts[0] + {"ˆ": "\u0302", "¯": "\u0304", "‾": "\u0304"}.get(parts[1], parts[1])
    if element.tag == "msqrt":
        return f"√({''.join(parts)})"
    if marks := _SCRIPTS.get(element.tag):
        return parts[0] + "".join(map(str.__add__, marks, grouped[1:])) + " "
    return (" " if element.tag == "mtable" else "").join(parts)
