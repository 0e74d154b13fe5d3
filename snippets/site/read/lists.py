"""Lists as Jupyter and GitHub read them, rewritten so that Python-Markdown agrees."""

import re


class Lists:
    """Python-Markdown wants a blank line before a list, and four spaces for each level."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._indents: list[int] = []
        self._last_item = -1

    def margin(self, start: int, indent: int) -> str:
        """What should stand before the marker of the item whose line begins at `start`."""
        continues = self._last_item >= 0 and not re.search(
            r"\n *\n", self._text[self._last_item : start]
        )
        if not continues:
            line_above = self._text[self._text.rfind("\n", 0, max(start - 1, 0)) + 1 : start]
            follows_text = bool(re.match(r"\S", line_above)) and indent == 0
            if follows_text and not (line_above.rstrip().endswith(":") or self._has_sibling(start)):
                return ""  # a sentence that happens to wrap before a number or a minus
            self._indents, self._last_item = [indent], start
            return "\n" * follows_text + " " * indent
        self._last_item = start
        self._indents = [*(outer for outer in self._indents if outer < indent), indent]
        return " " * (self._indents[0] + 4 * (len(self._indents) - 1))

    def _has_sibling(self, start: int) -> bool:
        rest = r".*(\n .*)*\n"
        return bool(re.compile(rf"([-*+] ){rest}\1|1\. {rest}2\. ").match(self._text, start))
