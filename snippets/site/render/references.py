"""Filling in a page's references and contents, once the whole site's labels are known."""

import re
from collections.abc import Callable
from html import escape
from typing import Any
from urllib.parse import urlsplit

from markdown.extensions.toc import nest_toc_tokens

from snippets.site.pages import Item
from snippets.site.problems import Mistake
from snippets.site.read.stash import Reference
from snippets.site.render import numbering
from snippets.site.render.context import Later, Rendered
from snippets.site.render.marks import fill
from snippets.site.text import plain_text


def resolve(
    html: str, page: Rendered, url: str, items: dict[str, list[Item]], mistakes: list[Mistake]
) -> str:
    """Fill the marks that rendering left, for the page at `url`."""

    def html_for(mark: str) -> str:
        try:
            match entry := page.stash.entries[mark]:
                case Reference():
                    return numbering.link(entry, url, items)
                case Later():
                    return fill(entry.html(), html_for)
        except Mistake as mistake:
            mistakes.append(mistake)
        return ""

    return fill(html, html_for)


def contents(page: Rendered, resolved: Callable[[str], str]) -> list[Any]:
    """The table of contents, with any math in its headings spelt out."""
    headings: list[Any] = [
        heading | {"name": escape(plain_text(resolved(heading["name"])), quote=False)}
        for heading in page.headings
    ]
    return nest_toc_tokens(headings)


def beside_notebook(html: str, address_of: Callable[[str], str | None]) -> str:
    """In Jupyter an address in raw HTML starts from the notebook's folder, as others do."""

    def moved(found: re.Match[str]) -> str:
        parts = urlsplit(found[2])
        address = None if parts.scheme or not parts.path else address_of(parts.path)
        return found[1] + parts._replace(path=address).geturl() if address else found[0]

    return re.sub(
        r"""(<(?:a|img|source|audio|video)\b[^<>]*?\s(?:src|href)=["'])([^"']*)""", moved, html
    )
