"""What can be cited on a page, and whether a build would break a citation of a released version."""

import hashlib
import os
import re
from functools import lru_cache
from urllib.parse import quote

from snippets.site.citation import Release
from snippets.site.citation.edition import Edition, key
from snippets.site.pages import FinishedPage, FinishedSite
from snippets.site.problems import Problem
from snippets.site.text import parse

_LINKED = ".//*[self::h1 or self::h2 or self::h3 or self::h4 or self::h5 or self::h6 or self::dt]"
# These vary with the libraries, with Python's wording of errors, and with whether R is installed.
_UNSTEADY = (
    ".//svg | .//script | .//pre[contains(@class, 'expected')] | "
    ".//div[div/label[2] = 'R']/div[@class='tabbed-content']/div[2]"
    "//pre[contains(@class, 'output')]"
)
_DECIMAL = re.compile(r"-?(?<!\d)\d+(\.\d*(e[-+]\d+)?|e[-+]\d+)")
_MOST_SHOWN = 8


def place(page: FinishedPage, anchor: str = "") -> str:
    return f"/{page.url.removeprefix('./')}" + (anchor and f"#{quote(anchor)}")


def citable(page: FinishedPage) -> dict[str, str]:
    """The page with its digest, its headings and terms, and its items with their numbers."""
    _, headings, _ = _read(page.html)
    return {place(page): digest(page)} | {place(page, a): "" for a in headings} | _numbers(page)


def digest(page: FinishedPage) -> str:
    """Changes with the wording, the values and the code, but not with how a figure is drawn."""
    shown = (code.code for code in page.code if code.is_shown and code.language == "python")
    texts = [page.title, _read(page.html)[2], *shown]
    return hashlib.sha256(" ".join(" ".join(texts).split()).encode()).hexdigest()[:12]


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
        anchors = {place(page, anchor): "" for anchor in ("", *_read(page.html)[0])}
        now |= {key(where): number for where, number in (anchors | _numbers(page)).items()}
    sources = {key(place(page)): page.source for page in site.pages}
    return [
        Problem(edition.name, _explanation(edition, breaks))
        for edition in editions
        if (breaks := _breaks(edition, now, sources))
    ]


def _numbers(page: FinishedPage) -> dict[str, str]:
    return {place(page, item.label): f"{item.kind} {item.number}" for item in page.items}


@lru_cache(maxsize=1024)  # the preview asks about every page after each edit
def _read(html: str) -> tuple[list[str], list[str], str]:
    """A page's anchors, those of them that it offers as links, and its text."""
    root = parse(html)
    anchors, linked = (list(map(str, root.xpath(f"{tags}/@id"))) for tags in (".//*", _LINKED))
    for element in root.xpath(_UNSTEADY):
        element.drop_tree()
    for printed in root.xpath(".//pre"):
        # The last digits of a result differ from one computer to the next.
        text = _DECIMAL.sub(lambda found: f"{float(found[0]):z.6f}", printed.text_content())
        printed.clear(keep_tail=True)
        printed.text = text
    return anchors, linked, str(root.text_content())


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


def _explanation(edition: Edition, breaks: list[str]) -> str:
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
