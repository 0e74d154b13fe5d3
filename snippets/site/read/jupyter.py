"""Where Jupyter reads Markdown differently, a notebook is read as its author saw it."""

import re
from collections.abc import Callable
from textwrap import dedent, indent
from typing import Any
from xml.etree.ElementTree import Element

from markdown import Markdown
from markdown.blockprocessors import BlockProcessor

_ITEM = re.compile(r"(?m)^( *)((?:[-*+]|\d+\.) )")
_STARTS_LIST = re.compile(r"\n(?=(?:[-*+]|1\.) +\S)")
_BOX = re.compile(
    r"(?m)^<(div|details)\b(?![^<>]*markdown=)(?=[^<>]*>(?:\s*<summary>.*</summary>)? *\n\n)"
)


def with_markdown_in_boxes(lines: list[str]) -> list[str]:
    """After a blank line, what is inside a <div> or <details> is Markdown again."""
    return _BOX.sub(r'<\1 markdown="1"', "\n".join(lines)).split("\n")


class Lists(BlockProcessor):
    """A list needs no blank line before it, keeps its first number, and nests by two spaces."""

    def __init__(self, md: Markdown, applies: Callable[[], bool]) -> None:
        super().__init__(md.parser)
        self._applies = applies

    def test(self, parent: Element, block: str) -> bool:
        return self._applies()

    def run(self, parent: Element, blocks: list[str]) -> bool:
        numbered: Any = self.parser.blockprocessors["olist"]
        numbered.LAZY_OL = False
        follows_list = len(parent) and parent[-1].tag in ("ul", "ol")
        if follows_list and blocks[0].startswith(" ") and not self.parser.state.isstate("detabbed"):
            continued, *items = re.split(r"\n(?=(?:[-*+]|\d+\.) )", blocks[0], maxsplit=1)
            blocks[:1] = [indent(dedent(continued), " " * self.tab_length), *items]
            return True
        if not _ITEM.match(blocks[0]):
            blocks[:1] = parts = _STARTS_LIST.split(blocks[0], maxsplit=1)
            return len(parts) > 1
        indents: list[int] = []

        def indented(item: re.Match[str]) -> str:
            indents[:] = [*(outer for outer in indents if outer < len(item[1])), len(item[1])]
            return " " * self.tab_length * (len(indents) - 1) + item[2]

        blocks[0] = _ITEM.sub(indented, blocks[0])
        return False
