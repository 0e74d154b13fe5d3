"""Finished HTML that waits outside Markdown, behind one private-use character each.

Markdown therefore cannot reinterpret a value, and no number gets into a heading's anchor.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from html import escape

from snippets.site.problems import Mistake
from snippets.site.read.nodes import Reference
from snippets.site.text import plain_text

_FIRST = 0xF0000
_MARK = "[\U000f0000-\U0010ffff]"
_IN_CONTEXT = re.compile(
    rf"<p>(?P<alone>{_MARK})</p>|(?P<bare>{_MARK})"
    rf"|(?P<code><(?P<name>code|pre)\b.*?</(?P=name)>)|(?P<tag><[^<>\U000f0000-\U0010ffff]*+{_MARK}[^<>]*>)",
    re.DOTALL,
)


@dataclass
class Piece:
    html: str = ""
    line: int = 0
    # What the author typed, which comes back if Markdown takes the place for code.
    source: str = ""
    is_block: bool = False
    reference: Reference | None = None
    mistake: Mistake | None = None


class Pieces:
    def __init__(self) -> None:
        self._pieces: dict[str, Piece] = {}
        self._restored: set[str] = set()

    def hold(self, piece: Piece) -> str:
        mark = chr(_FIRST + len(self._pieces))
        self._pieces[mark] = piece
        return mark

    def lost(self) -> list[Mistake]:
        """What Markdown left out of the page."""
        why = "would be missing from the page. Has its table row more cells than the heading?"
        return [
            Mistake(piece.line, f"{piece.source} {why}")
            for mark, piece in self._pieces.items()
            if piece.source and mark not in self._restored
        ]

    def restore(
        self, html: str, resolve: Callable[[Reference], str], mistakes: list[Mistake]
    ) -> str:
        """Put each piece back: as HTML in prose, as text in an attribute, as typed in code."""

        def as_html(mark: str) -> str:
            piece = self._pieces.get(mark, Piece(mark))
            self._restored.add(mark)
            try:
                if piece.mistake:
                    raise piece.mistake
                if piece.reference:
                    return resolve(piece.reference)
            except Mistake as mistake:
                mistakes.append(mistake)
            # Pieces nest only where markup cannot go: in math and in attributes.
            return re.sub(_MARK, as_text, piece.html) if mark in self._pieces else mark

        def as_text(found: re.Match[str]) -> str:
            return escape(plain_text(as_html(found[0])))

        def as_typed(found: re.Match[str]) -> str:
            piece = self._pieces.get(found[0], Piece(source=found[0]))
            self._restored.update(found[0], piece.html)
            if piece.is_block:
                cause = "this is indented so far that Markdown takes it for quoted code"
                mistakes.append(Mistake(piece.line, cause))
            return escape(piece.source, quote=False)

        def in_context(found: re.Match[str]) -> str:
            if found["code"] or found["tag"]:
                return re.sub(_MARK, as_typed if found["code"] else as_text, found[0])
            mark = found["alone"] or found["bare"]
            keeps_paragraph = found["alone"] and not self._pieces.get(mark, Piece()).is_block
            return f"<p>{as_html(mark)}</p>" if keeps_paragraph else as_html(mark)

        return _IN_CONTEXT.sub(in_context, html)
