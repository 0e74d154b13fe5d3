"""All that must hold of the pages before a build is published."""

from pathlib import Path
from urllib.parse import urlsplit

from mkdocs.structure.files import Files

from snippets.site.draft import Draft
from snippets.site.mkdocs.settings import project
from snippets.site.pages import FinishedSite
from snippets.site.problems import Mistake, Problem
from snippets.site.publish.links import link_mistakes
from snippets.site.render.answers import misleading_reasons
from snippets.site.run.files import shared_files


def drafts(in_order: list[Draft], folder: Path) -> list[Problem]:
    """A page that failed has no labels or anchors, so its own problems come alone."""
    runs = {draft.source.name: draft.runs[0].result() for draft in in_order if draft.runs}
    has_failed = any(draft.mistakes for draft in in_order)
    problems = list(shared_files(runs, folder))
    for draft in in_order:
        problems += draft.problems(draft.mistakes if has_failed else draft.late_mistakes, folder)
    return problems


def finished_pages(site: FinishedSite, drafts: dict[str, Draft], files: Files) -> list[Problem]:
    pages = {page.path: page for page in site.pages}
    known = {*pages, *(file.dest_uri for file in files if not file.inclusion.is_excluded())}
    known.update(*(draft.own_files for draft in drafts.values()))

    def is_written(path: str) -> bool:
        """Other plugins write files too."""
        return path in known or (path[0] not in "./" and (site.folder / path).is_file())

    site_path, folder = urlsplit(site.config.site_url or "/").path, project(site.config)
    problems = []
    for page in site.pages:
        mistakes = list(link_mistakes(page, pages, is_written, site_path))
        mistakes += [Mistake(*found) for found in misleading_reasons(page.html)]
        problems += drafts[page.source].problems(mistakes, folder)
    return problems
