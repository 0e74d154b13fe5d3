"""What can be cited on a page, and whether a build would break a citation of a released version."""

import os
from functools import lru_cache
from urllib.parse import quote

from snippets.site.citation import Release
from snippets.site.citation.edition import Edition, key
from snippets.site.citation.kept_page import setup_digest
from snippets.site.pages import FinishedPage, FinishedSite
from snippets.site.problems import Problem
from snippets.site.text import parse

_LINKED = ".//*[self::h1 or self::h2 or self::h3 or self::h4 or self::h5 or self::h6 or self::dt]"
_MOST_SHOWN = 8


def place(page: FinishedPage, anchor: str = "") -> str:
    return f"/{page.url.removeprefix('./')}" + (anchor and f"#{quote(anchor)}")


def citable(page: FinishedPage) -> dict[str, str]:
    """The page with a digest, its headings and terms, and its items with their numbers."""
    headings = {place(page, anchor): "" for anchor in _anchors(page.html)[1]}
    return {place(page): setup_digest(page)} | headings | _numbers(page)


def binding(release: Release) -> list[Edition]:
    """A kept version binds the builds that bear its number. A held one binds them all."""
    if os.environ.get("SNIPPETS_CORPUS"):
        return []  # a trial on another corpus leaves out the sections that it has no data for
    return [e for e in release.editions if not e.is_kept or e is release.kept]


def problems(site: FinishedSite) -> list[Problem]:
    if not (editions := binding(site.release)):
        return []
    now: dict[str, str] = {}
    for page in site.pages:
        anchors = {place(page, anchor): "" for anchor in ("", *_anchors(page.html)[0])}
        now |= {key(where): number for where, number in (anchors | _numbers(page)).items()}
    sources = {key(place(page)): page.source for page in site.pages}
    return [
        Problem(edition.name, explanation(edition, breaks))
        for edition in editions
        if (breaks := _breaks(edition, now, sources))
    ]


def _numbers(page: FinishedPage) -> dict[str, str]:
    return {place(page, item.label): f"{item.kind} {item.number}" for item in page.items}


@lru_cache(maxsize=1024)  # the preview asks about every page after each edit
def _anchors(html: str) -> tuple[list[str], list[str]]:
    """A page's anchors, and those of them that it offers as links."""
    root = parse(html)
    anchors, linked = (list(map(str, root.xpath(f"{tags}/@id"))) for tags in (".//*", _LINKED))
    return anchors, linked


def _breaks(edition: Edition, now: dict[str, str], sources: dict[str, str]) -> list[str]:
    breaks = []
    for where, number in edition.places.items():
        page, _, anchor = key(where).partition("#")
        if page not in sources:
            breaks.append(f"the page {where.partition('#')[0]} has gone")
        elif anchor and number and not now.get(key(where)):
            breaks.append(f"{sources[page]}: {number} (#{anchor}) has gone")
        elif key(where) not in now:
            breaks.append(f"{sources[page]}: the anchor #{anchor} has gone")
        elif anchor and number and (new := now[key(where)]) != number:
            breaks.append(f"{sources[page]}: {number} (#{anchor}) would now be {new}")
    return list(dict.fromkeys(breaks))


def explanation(edition: Edition, breaks: list[str]) -> str:
    if more := len(breaks[_MOST_SHOWN:]):
        breaks = [*breaks[:_MOST_SHOWN], f"and {more} more"]
    if edition.is_kept:
        advice = "Undo that, or raise the version in CITATION.cff: a new one may renumber freely."
    else:
        advice = (
            "That version is cited at these very addresses, so they hold in later ones too. Undo "
            "that, or give up those citations: delete their lines from this file, and raise the "
            "version in CITATION.cff."
        )
    opening = f"this build would break citations of version {edition.version}."
    return "\n    ".join([opening, *breaks, advice])
