"""The lesson as one PDF, printed by Chromium."""

import io
import json
import posixpath
import re
from fnmatch import fnmatch
from html import escape
from pathlib import Path
from typing import Any
from unicodedata import normalize
from urllib.parse import urljoin, urlsplit

import lxml.html
from jinja2 import Environment
from lxml.html.builder import CLASS, P
from mkdocs.exceptions import PluginError
from pypdf import PdfReader, PdfWriter
from pypdf.generic import NameObject, TextStringObject

from snippets._files.atomic import write_atomically
from snippets.site.citation import Release, page_context
from snippets.site.citation.record import listed
from snippets.site.pages import FinishedPage, FinishedSite
from snippets.site.publish import chromium
from snippets.site.publish.scratch_build import fresh_build
from snippets.site.text import parse, plain_text

_FOR_SCREEN = ".//*[@class='explorer' or @data-verdict or contains(@class, 'screen-only')]"


def _file_name(*, solutions: bool) -> str:
    return "handout-solutions.pdf" if solutions else "handout.pdf"


def export(config_file: Path, output: Path, *, solutions: bool) -> None:
    """Build the site afresh, so that the handout has today's numbers, and keep its PDF."""
    browser = chromium.working_browser()
    if not output.resolve().parent.is_dir():
        raise ValueError(f"There is no folder {output.parent} to write {output.name} in.")
    with fresh_build(config_file, SNIPPETS_PDF="true", CHROMIUM=browser) as site:
        handout = site / _file_name(solutions=solutions)
        if not handout.exists():
            raise ValueError("Set `pdf: !ENV [SNIPPETS_PDF, false]` for the snippets plugin.")
        write_atomically(output, handout.read_bytes())


def write_handouts(site: FinishedSite, env: Environment, skips: list[str]) -> None:
    """Write the handout into the site, with and without its solutions."""
    pages = [s for s in site.pages if not any(fnmatch(s.source, p) for p in skips)]
    if not pages:
        raise PluginError("handout_skips leaves no page for the handout.")
    headings = _headings(pages)
    try:
        browser = chromium.working_browser()
        for solutions in (False, True):
            pdf = _print(site, pages, env, browser, solutions=solutions)
            writer = PdfWriter(clone_from=pdf)
            _mend_bookmarks(writer.get_outline_root(), headings)
            writer.metadata = {"/Title": site.config.site_name}  # drops the time of printing
            writer.write(site.folder / _file_name(solutions=solutions))
    except chromium.BrowserError as error:
        raise PluginError(str(error)) from None


def _print(
    site: FinishedSite,
    pages: list[FinishedPage],
    env: Environment,
    browser: str,
    *,
    solutions: bool,
) -> PdfReader:
    names = {page.path: f"part{number}" for number, page in enumerate(pages)}
    stylesheet = next(site.folder.glob("assets/stylesheets/main.*.css")).relative_to(site.folder)
    home = next((page for page in site.pages if page.is_home), pages[0])
    context = page_context.context(home, site.config, site.release) | {
        "config": site.config,
        "solutions": solutions,
        "revised": [page for page in pages if _differs_from_kept(page, site)],
        "stylesheet": stylesheet.as_posix(),
        "parts": [
            (names[page.path], page, _part(page, names, site.release, solutions=solutions))
            for page in pages
        ],
    }
    source = site.folder / "handout-source.html"
    # The first printing finds where each part starts, and the second puts that in the contents.
    starts: dict[str, int] = {}
    for _ in range(2):
        source.write_text(env.get_template("handout.html").render(context, starts=starts), "utf-8")
        pdf = PdfReader(io.BytesIO(chromium.print_page(browser, source)))
        _refuse_unreadable(pdf, Path(site.config.docs_dir).name)
        starts = {
            name.lstrip("/"): (pdf.get_destination_page_number(destination) or 0) + 1
            for name, destination in pdf.named_destinations.items()
        }
    source.unlink()
    return pdf


def _differs_from_kept(page: FinishedPage, site: FinishedSite) -> bool:
    release = site.release
    return bool(release.kept) and page_context.lasting(page, site.config, release) != "kept"


def _refuse_unreadable(pdf: PdfReader, docs: str) -> None:
    """The template's script lists, in the title, whatever it had to shrink too far."""
    advice = (
        "would be too small to read on the handout's page. "
        "Split it, or list the page under handout_skips in mkdocs.yml."
    )
    if named := json.loads((pdf.metadata and pdf.metadata.title) or "[]"):
        raise PluginError("\n".join(f"{docs}/{source}: {name} {advice}" for source, name in named))


def _headings(pages: list[FinishedPage]) -> dict[str, str]:
    """Each heading's text, by its letters alone."""
    headings = {_letters(page.title): page.title for page in pages}
    for page in pages:
        for heading in parse(page.html).iter("h1", "h2", "h3", "h4", "h5", "h6"):
            for permalink in heading.find_class("headerlink"):
                permalink.drop_tree()
            html = lxml.html.tostring(heading, encoding="unicode", with_tail=False)
            headings[_letters(heading.text_content())] = plain_text(html)
    return headings


def _letters(text: str) -> str:
    return re.sub(r"\s", "", normalize("NFKC", text))


def _mend_bookmarks(parent: Any, headings: dict[str, str]) -> None:
    """Chromium doubles a heading at the top of a page, and drops the space where one wraps."""
    reference = parent.get("/First")
    while reference:
        bookmark = reference.get_object()
        letters = _letters(bookmark["/Title"])
        if title := headings.get(letters) or headings.get(letters[: len(letters) // 2]):
            bookmark[NameObject("/Title")] = TextStringObject(title)
        _mend_bookmarks(bookmark, headings)
        reference = bookmark.get("/Next")


def _part(page: FinishedPage, names: dict[str, str], release: Release, *, solutions: bool) -> str:
    """A page's content, with ids and links made to work inside one document."""
    prefix, root_url = names[page.path], release.root
    root = parse(page.html if "<h1" in page.html else f"<h1>{escape(page.title)}</h1>{page.html}")
    if byline := _byline(page, release):
        root.find(".//h1").addnext(P(byline, CLASS("byline")))
    for element in root.xpath(_FOR_SCREEN + ("" if solutions else " | .//*[@class='solution']")):
        element.drop_tree()
    for link in root.find_class("download"):
        address = _relink(link.get("href", ""), page, names, root_url)
        link.text = f"{link.text or ''}, from {address or 'this page of the website'}"
    for element in root.iter(lxml.html.etree.Element):
        for name in {"id", "for", "name", "aria-labelledby"} & set(element.attrib):
            element.set(name, f"{prefix}-{element.get(name)}")
        for name in {"clip-path", "style"} & set(element.attrib):
            element.set(name, element.get(name).replace("url(#", f"url(#{prefix}-"))
        if element.tag == "details":
            element.set("open", "")
        if (source := element.get("src")) and not urlsplit(source).scheme:
            element.set("src", posixpath.normpath(f"{page.path}/../{source}"))
        if (link := element.attrib.pop("href", None)) and (
            new := _relink(link, page, names, root_url)
        ):
            element.set("href", new)
    return str(lxml.html.tostring(root, encoding="unicode"))


def _byline(page: FinishedPage, release: Release) -> str:
    """The page's own authors and date, where they are not those on the cover."""
    own = page_context.credited(page, release)
    names = listed([author.full_name for author in own.authors])
    parts = [
        own.authors != release.authors and f"By {names}",
        own.date != release.date and own.date,
    ]
    return ", ".join(str(part) for part in parts if part)


def _relink(link: str, page: FinishedPage, names: dict[str, str], root_url: str) -> str | None:
    parts = urlsplit(link)
    if parts.scheme:
        return link
    path = re.sub(r"/$", "/index.html", urljoin(f"/{page.path}", parts.path))[1:]
    if path in names:
        return f"#{names[path]}-{parts.fragment}".removesuffix("-")
    return urljoin(root_url + page.url, link) if root_url else None
