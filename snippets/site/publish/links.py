"""Checking every link and anchor in the finished pages, whatever MkDocs is set to log."""

import posixpath
from collections import Counter
from collections.abc import Collection, Iterator
from urllib.parse import unquote, urlsplit

from snippets.site.problems import Mistake, suggestion
from snippets.site.sheet import Sheet

_THEME_ANCHORS = ("cite-this-page", "top")


def link_mistakes(
    sheet: Sheet, sheets: dict[str, Sheet], written: Collection[str], site_path: str
) -> Iterator[Mistake]:
    """`sheets` is by output path, and `written` holds every output path."""
    for anchor, times in Counter(sheet.survey.anchors).items():
        if times > 1:
            yield Mistake(sheet.document.line_of(anchor), f'the label "{anchor}" is used twice')
    for link in dict.fromkeys(sheet.survey.links):
        parts = urlsplit(link)
        if parts.scheme or parts.netloc:
            continue
        path, anchor = unquote(parts.path), unquote(parts.fragment)
        if path.startswith("/"):
            # Outside the site's own sub-path, an absolute link finds nothing.
            path = path.removeprefix(site_path) or "."
        else:
            path = posixpath.join(sheet.file.dest_uri, path and "..", path)
        path = posixpath.normpath(path)
        if path not in written:
            path = posixpath.normpath(f"{path}/index.html")
        if path not in written:
            line = sheet.document.line_of(f"({link}", link, posixpath.basename(parts.path))
            yield Mistake(line, f'the link "{link}" leads to no page or file')
        elif anchor and path in sheets:
            known = [*sheets[path].survey.anchors, *_THEME_ANCHORS]
            if anchor not in known:
                cause = f'{sheets[path].document.name} has no anchor "{anchor}".'
                line = sheet.document.line_of(f"#{anchor})", f"#{anchor}")
                yield Mistake(line, cause + suggestion(anchor, known))
