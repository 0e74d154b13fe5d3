"""What a build asks of citations: the release, and each page's citation box and files."""

from datetime import date
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig

from snippets.scaffold import starter_folder
from snippets.site import citation
from snippets.site.finished import FinishedPage
from snippets.site.problems import Problem
from snippets.site.settings import project


def citation_file(config: MkDocsConfig) -> Path:
    return project(config) / "CITATION.cff"


def release(config: MkDocsConfig) -> tuple[citation.Release, list[Problem]]:
    """The project's own authors, version and date, or else the package's."""
    problems = []
    if config.site_author:
        problems.append(Problem("mkdocs.yml", "set the authors in CITATION.cff, not site_author"))
    if citation_file(config).exists():
        try:
            return citation.read_release(citation_file(config)), problems
        except ValueError as error:
            problems.append(Problem("CITATION.cff", str(error)))
    if problems:
        # The build is going to fail, and until then needs some release.
        return citation.Release((), "", date.min), problems
    return citation.read_release(starter_folder() / "CITATION.cff"), problems


def context(
    page: FinishedPage | None, config: MkDocsConfig, release: citation.Release
) -> dict[str, Any]:
    """For the templates. The 404 page is no page."""
    if not page:
        return {"release": release}
    record = _record(page, config, release)
    styles, head_tags = citation.styled(record), citation.head_tags(record)
    return {"release": release, "styles": styles, "head_tags": head_tags}


def page_files(
    page: FinishedPage, config: MkDocsConfig, release: citation.Release
) -> dict[str, str]:
    return citation.files(_record(page, config, release))


def _record(page: FinishedPage, config: MkDocsConfig, release: citation.Release) -> citation.Record:
    site, language = config.site_name, config.theme.get("language") or "en"
    title, slug = site if page.is_home else page.title, page.folder.strip("/")
    return citation.Record(release, title, site, page.canonical_url, slug, language)
