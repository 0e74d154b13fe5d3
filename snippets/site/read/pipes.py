"""Bars in a table's values and formulas, which divide no cells."""

import re
from collections.abc import Callable
from xml.etree.ElementTree import Element

from markdown import Markdown
from markdown.blockprocessors import BlockProcessor

from snippets.site.read import inline
from snippets.site.read.stash import DISGUISE, Entry, Fault

_TOO_MANY = "part of this row would be missing from the page: it has more cells than the heading"


class TablePipes(BlockProcessor):
    def __init__(
        self, md: Markdown, faults: Callable[[], list[Fault]], is_printed: Callable[[], bool]
    ) -> None:
        super().__init__(md.parser)
        self._faults, self._is_printed = faults, is_printed

    def test(self, parent: Element, block: str) -> bool:
        may_be_ours = "$" in block or "\\" in block or self._is_printed()
        return "|" in block and "\n" in block and may_be_ours

    def run(self, parent: Element, blocks: list[str]) -> bool:
        header, rule, *rows = blocks[0].split("\n")
        header = _protected(header, always=not self._cells(header, rule))
        if heading := self._cells(header, rule):

            def is_whole(row: str) -> bool:
                return self._cells(header, rule, row) == heading + _letters(row)

            rows = [_protected(row, always=not is_whole(row)) for row in rows]
            is_ours = inline.substitute(blocks[0], inline.IN_PROSE, lambda _: "") != blocks[0]
            if is_ours or self._is_printed():
                self._faults().extend(Fault(row, _TOO_MANY) for row in rows if not is_whole(row))
            blocks[0] = "\n".join([header, rule, *rows])
        return False

    def _cells(self, *rows: str) -> str:
        """The text that Markdown would keep of these rows, if it took them for a table."""
        table, scratch = self.parser.blockprocessors["table"], Element("div")
        if not table.test(scratch, block := "\n".join(rows)):
            return ""
        table.run(scratch, [block])
        return ":" + _letters("".join(scratch.itertext()))


def _protected(row: str, *, always: bool) -> str:
    """Unless the row would otherwise lose cells, "$5 | 6$" is taken for two of them."""

    def disguised(entry: Entry) -> str:
        is_one = "`" not in entry.source and (always or re.search(r"\S\|\S|[\\(]", entry.source))
        return entry.source.replace("|", DISGUISE["|"]) if is_one else entry.source

    return inline.substitute(row, inline.IN_PROSE, disguised)


def _letters(text: str) -> str:
    return re.sub(r"[\s|]", "", text)
