"""Checking every link and anchor in the finished pages, whatever MkDocs is set to log."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import unquote, urlsplit

from snippets.site.pages import FinishedPage
from snippets.site.problems import Mistake, suggestion
from snippets.site.text import parse_without_plots

_THEME_ANCHORS = ("cite-this-page", "top")


@dataclass(frozen=True)
class Inventory:
    anchors: list[str]
    links: list[str]
    glyphs: set[str]  # of its math


@lru_cache(maxsize=1024)  # the preview checks every page again after each edit
def inventory(html: str) -> Inventory:
    root = parse_without_plots(html)
    return Inventory(
        anchors=[str(name) for name in root.xpath(".//@id | .//a[not(@id = @name)]/@name")],
        links=[str(link) for link in root.xpath(".//a/@href | .//@src")],
        glyphs=set("".join(root.xpath(".//math//text()"))),
    )


def link_mistakes(
    page: FinishedPage,
    pages: dict[str, FinishedPage],
    is_written: Callable[[str], bool],
    site_path: str,
) -> Iterator[Mistake]:
    """`pages` is by output path."""
    own = inventory(page.html)
    for anchor, times in Counter(own.anchors).items():
        if times > 1:
            yield Mistake(anchor, f'the label "{anchor}" is used twice')
    for link in dict.fromkeys(own.links):
        if re.match(r"[A-Za-z][\w+.-]*:|//", link):
            continue
        parts = urlsplit(link)
        path, anchor = unquote(parts.path), unquote(parts.fragment)
        if path.startswith("/"):
            # Outside the site's own sub-path, an absolute link finds nothing.
            path = path.removeprefix(site_path) or "."
        else:
            path = posixpath.join(page.path, path and "..", path)
        path = posixpath.normpath(path)
        if not is_written(path):
            path = posixpath.normpath(f"{path}/index.html")
        if not is_written(path):
            yield Mistake(link, f'the link "{link}" leads to no page or file')
        elif anchor and path in pages and not anchor.startswith("fnref"):  # of an unused footnote
            known = [*inventory(pages[path].html).anchors, *_THEME_ANCHORS]
            if anchor not in known:
                cause = f'{pages[path].source} has no anchor "{anchor}".'
                yield Mistake(f"#{anchor}", cause + suggestion(anchor, known))
