"""Lists in a notebook, where authors write them as Jupyter reads them."""

import re
from collections.abc import Callable
from xml.etree.ElementTree import Element

from markdown import Markdown
from markdown.blockprocessors import BlockProcessor

_ITEM = re.compile(r"(?m)^( *)((?:[-*+]|\d+\.) )")
_STARTS_LIST = re.compile(r"\n(?=(?:[-*+]|1\.) +\S)")


class AsInJupyter(BlockProcessor):
    """There a list needs no blank line before it, and two spaces make a level."""

    def __init__(self, md: Markdown, applies: Callable[[], bool]) -> None:
        super().__init__(md.parser)
        self._applies = applies

    def test(self, parent: Element, block: str) -> bool:
        return self._applies()

    def run(self, parent: Element, blocks: list[str]) -> bool:
        if not _ITEM.match(blocks[0]):
            blocks[:1] = parts = _STARTS_LIST.split(blocks[0], maxsplit=1)
            return len(parts) > 1
        indents: list[int] = []

        def indented(item: re.Match[str]) -> str:
            indents[:] = [*(outer for outer in indents if outer < len(item[1])), len(item[1])]
            return " " * self.tab_length * (len(indents) - 1) + item[2]

        blocks[0] = _ITEM.sub(indented, blocks[0])
        return False
