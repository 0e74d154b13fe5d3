"""Putting HTML in the place of marks."""

import re
from collections.abc import Callable
from html import escape

from snippets.site.read.stash import MARK
from snippets.site.text import plain_text

_IN_CONTEXT = re.compile(f"<[A-Za-z][^<>\ufdd0]*+\ufdd0[^<>]*>|{MARK.pattern}")


def fill(html: str, html_for: Callable[[str], str]) -> str:
    """Inside a tag, where no markup can go, a mark gets just the text of its HTML."""

    def in_context(found: re.Match[str]) -> str:
        if not found[0].startswith("<"):
            return html_for(found[0])
        return MARK.sub(lambda mark: escape(plain_text(html_for(mark[0]))), found[0])

    return _IN_CONTEXT.sub(in_context, html) if "\ufdd0" in html else html
