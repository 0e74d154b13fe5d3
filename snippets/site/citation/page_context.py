"""What a build asks of citations: the release, each page's box and files, and any problems."""

import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.utils import get_build_date, get_relative_url

from snippets.scaffold import ORIGINALS
from snippets.site import citation
from snippets.site.citation import Record, Release, Work, cff, changes, edition
from snippets.site.citation.formats import csl_item
from snippets.site.citation.kept_page import KeptPage
from snippets.site.citation.record import one_line, safe_address
from snippets.site.mkdocs.settings import project
from snippets.site.pages import FinishedPage, FinishedSite
from snippets.site.problems import Problem

T = TypeVar("T")

_NOT_HER_OWN = (
    "these are the authors and the version of the work that this course was adapted from, so it "
    "would be cited as an adaptation of itself. Put in your own authors, version and date."
)
_CREDITS = {"author": "authors", "issued": "date", "container-title": "site's title"}


def citation_file(config: MkDocsConfig) -> Path:
    return project(config) / "CITATION.cff"


def release(config: MkDocsConfig) -> tuple[Release, list[Problem]]:
    """What the course says of itself. Pages can be rendered with it, whatever the problems."""
    own, found = citation_file(config), []
    if config.site_author:
        found.append(Problem("mkdocs.yml", "set the authors in CITATION.cff, not site_author"))

    def each(read: Callable[[Path], T], paths: Iterable[Path]) -> tuple[T, ...]:
        results = []
        for path in paths:
            try:
                results.append(read(path))
            except ValueError as error:
                name = path.relative_to(own.parent) if own.parent in path.parents else path
                found.append(Problem(name.as_posix(), str(error)))
        return tuple(results)

    work, *_ = *each(cff.read_work, filter(os.path.lexists, [own])), Work()
    originals = each(_original, sorted(Path(config.docs_dir, ORIGINALS).glob("*.cff")))
    editions = each(edition.read_edition, edition.edition_files(own.with_name(edition.FOLDER)))
    is_archive = bool(os.environ.get("SNIPPETS_EDITION"))
    found += _missing_editions(own.with_name(edition.FOLDER), Path(config.site_dir))
    if is_archive and any(
        (o.authors, o.version) == (work.authors, work.version) for o in originals
    ):
        found.append(Problem(own.name, _NOT_HER_OWN))
    if root := config.site_url or work.url:
        root = root.rstrip("/") + "/" + (edition.prefix(work.version) if is_archive else "")
    return Release(
        **vars(work), originals=originals, root=root or "", editions=editions, is_archive=is_archive
    ), found


def _missing_editions(folder: Path, site: Path) -> list[Problem]:
    """The last build remembers a version too, in case the register has gone with the zip."""
    published = site.glob(edition.prefix("*") + edition.LIST)
    traces = {path.parent.name: f"the folder {path.parent}" for path in published}
    for version in edition.registered(folder):
        line = f"its line in {edition.FOLDER}/{edition.REGISTER}"
        traces[version] = f"{line} and {traces[version]}" if version in traces else line
    return [
        Problem(
            f"{edition.FOLDER}/{version}.zip",
            f"the file is missing, so citations of {edition.prefix(version)} would lead nowhere. "
            f"Restore it from version control or a backup. To withdraw it, delete {trace}.",
        )
        for version, trace in sorted(traces.items())
        if not (folder / f"{version}.zip").exists()
    ]


def _original(path: Path) -> Work:
    work = cff.read_work(path, is_cited=False)
    if not work.title:
        raise ValueError("`title` is missing. Give the title of the work that was adapted.")
    return work


def update_date(release: Release) -> str:
    """The date for the sitemap."""
    if release.date and not os.environ.get("SOURCE_DATE_EPOCH"):
        return release.date.isoformat()
    return get_build_date()


def problems(site: FinishedSite) -> list[Problem]:
    """Pages whose authors or date cannot be read, or are not those that were kept."""
    found = []
    for page in site.pages:
        try:
            credited(page, site.release)
        except ValueError as error:
            source = f"{Path(site.config.docs_dir).name}/{page.source}:1"
            found.append(Problem(source, f"in the front matter, {error}"))
    if not found and (kept := site.release.kept) and (breaks := _recredited(site)):
        found.append(Problem(kept.name, changes.explanation(kept, breaks)))
    return found


def _recredited(site: FinishedSite) -> list[str]:
    """One version has one citation."""
    pages: dict[str, list[str]] = {}
    for page in site.pages:
        if kept := KeptPage.at(changes.place(page), site.release):
            old, new = kept.citation, csl_item(_record(page, site.config, site.release))
            for field, name in _CREDITS.items():
                if old.get(field) != new.get(field):
                    pages.setdefault(name, []).append(page.source)
    return [
        f"{first}{' and other pages' * bool(more)}: the {name} would differ from the kept copy's"
        for name, (first, *more) in pages.items()
    ]


def context(page: FinishedPage | None, config: MkDocsConfig, release: Release) -> dict[str, Any]:
    """For the templates. The 404 page is no page."""
    shared = {"release": release, "shared_root": "../../" if release.is_archive else ""}
    if not page:
        return shared
    record = _record(page, config, release)
    return shared | {
        "styles": citation.styled(record),
        "head_tags": citation.head_tags(record),
        "downloads": citation.around_address(record),
        "place": changes.place(page),
        "lasting": lasting(page, config, release),
        "address": _address(page, release),
        "newer_items": {
            item.label: address
            for item in page.items
            if (address := _address(page, release, item.label)) != _address(page, release)
        },
    }


def page_files(page: FinishedPage, config: MkDocsConfig, release: Release) -> dict[str, str]:
    return citation.files(_record(page, config, release))


def _record(page: FinishedPage, config: MkDocsConfig, release: Release) -> Record:
    site, language = release.title or config.site_name, config.theme.get("language") or "en"
    title, slug = site if page.is_home else page.title, page.folder.strip("/")
    if kept := KeptPage.at(changes.place(page), release):
        title = kept.citation.get("title", title)  # that of the page at the cited address
    url = _address(page, release) if release.root else None
    try:
        return Record(credited(page, release), title, site, url, slug, language)
    except ValueError:  # `problems` reports it
        return Record(release, title, site, url, slug, language)


def credited(page: FinishedPage, release: Release) -> Release:
    """The release, with the page's own authors and date if it names any."""
    entries = cff.as_list(page.meta.get("authors") or page.meta.get("author"))
    authors = tuple(
        cff.read_author({"name": entry} if isinstance(entry, str) else entry, number)
        for number, entry in enumerate(entries, start=1)
    )
    # A post of Material's blog may have several dates.
    dates = page.meta.get("date")
    date = (
        cff.read_date(dates, "created")
        if isinstance(dates, dict)
        else cff.read_date(page.meta, "date")
    )
    return replace(release, authors=authors or release.authors, date=date or release.date)


def _address(page: FinishedPage, release: Release, label: str = "") -> str:
    """The page to cite: the kept one, if that has the item. Relative, if the root is unknown."""
    path = changes.place(page)[1:]
    if release.kept and (kept := release.kept.find(changes.place(page, label))):
        path = edition.prefix(release.version) + kept[1:].partition("#")[0]
    if release.root:
        return safe_address(release.root + path)
    return get_relative_url(path or "./", page.url or "./")


def lasting(page: FinishedPage, config: MkDocsConfig, release: Release) -> str:
    """How much the box may promise of a citation of this page."""
    if release.is_archive:
        return "kept"
    if kept := KeptPage.at(changes.place(page), release):
        is_retitled = not page.is_home and kept.citation.get("title") != one_line(page.title)
        return (
            "revised" if is_retitled or kept.differs_from(page, Path(config.docs_dir)) else "kept"
        )
    held = [e for e in changes.binding(release) if not e.is_kept]
    places = [changes.place(page, label) for label in ("", *(item.label for item in page.items))]
    return "held" if all(any(e.find(place) for e in held) for place in places) else "unkept"
