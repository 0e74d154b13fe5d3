"""One page on its way through a build: read, run, composed, finished."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from html import escape
from pathlib import Path
from urllib.parse import urljoin, urlsplit

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import AnchorLink
from mkdocs.utils import get_relative_url

from snippets.site.finished import FinishedPage, Item
from snippets.site.problems import Mistake, Problem
from snippets.site.read.document import read_document
from snippets.site.read.nodes import Reference
from snippets.site.render import numbering
from snippets.site.render.compose import Composer, style_tables
from snippets.site.render.download import executed_notebook
from snippets.site.render.glossary import Glossary
from snippets.site.render.mathml import keep_punctuation
from snippets.site.render.survey import Survey, survey
from snippets.site.run.pool import Pool
from snippets.site.run.steps import Job, Run
from snippets.site.text import plain_text


class Sheet:
    def __init__(self, file: File, project: Path, pool: Pool, time_limit: float) -> None:
        """Reads the source and sets its code running."""
        assert file.abs_src_path and file.src_dir
        self.file, self._docs = file, Path(file.src_dir)
        name = f"{self._docs.name}/{file.src_uri}"
        self.document = document = read_document(Path(file.abs_src_path), name)
        self._running: Future[Run] | None = None
        if document.steps:
            places = file.src_uri, str(project), str(self._docs.resolve())
            job = Job(*places, tuple(document.steps), document.is_notebook)
            self._running = pool.submit(job, time_limit)
        # The page's own files, such as its citations, go here.
        self.folder = re.sub(r"(^|(?<=/))index\.html$", "", file.dest_uri).replace(".html", "/")
        self.files_url = self.folder.removeprefix(posixpath.dirname(file.dest_uri)).lstrip("/")
        self.composer = Composer({}, self._docs, self.files_url)
        # Early mistakes stand until the page is read again; late ones are found at each finish.
        self.mistakes: list[Mistake] = list(document.mistakes)
        self.late_mistakes: list[Mistake] = []
        self.number = str(document.meta.get("number", ""))
        self.skeleton = self.title = ""
        self.items: list[Item] = []
        # Kept with their pieces still out, since a later finish may bring new numbers.
        self._headings: list[tuple[AnchorLink, str]] = []
        self.survey = Survey()
        self.written: set[str] = set()

    @property
    def page(self) -> Page:
        assert self.file.page
        return self.file.page

    @property
    def url(self) -> str:
        return self.page.url

    @property
    def run(self) -> Run:
        return self._running.result() if self._running else Run()

    @property
    def problems(self) -> list[Problem]:
        mistakes = sorted([*self.mistakes, *self.late_mistakes], key=lambda m: m.line)
        return list(dict.fromkeys(map(self.document.problem, mistakes)))

    @property
    def finished(self) -> FinishedPage:
        return FinishedPage(
            self.file.src_uri,
            self.file.dest_uri,
            self.url,
            self.page.canonical_url,
            self.folder,
            self.files_url,
            self.page.is_homepage,
            self.document.is_notebook,
            self.title,
            self.number,
            self.document.meta,
            self.page.content or "",
            bool(self.survey.glyphs),
            self.items,
            self.composer.code,
            self.composer.explorers,
        )

    def compose(self) -> str:
        """Wait for the results, and return Markdown with the pieces held out of it."""
        self.composer.results = self.run.results
        if self.run.stopped:
            self.mistakes += [
                Mistake(self.document.steps[index].line + result.error_offset, result.error)
                for index, result in self.run.results.items()
                if result.error
            ]
            return ""
        try:
            return self.composer.markdown(self.document.nodes)
        except Mistake as mistake:
            self.mistakes.append(mistake)
            return ""

    def render(self, config: MkDocsConfig, files: Files) -> None:
        """MkDocs' own rendering, with a failure turned into a mistake on this page."""
        try:
            Page.render(self.page, config, files)
        except Exception as error:
            self.mistakes.append(Mistake(1, f"Markdown cannot read this page: {error}"))
            self.page.content = ""
        self._headings = list(_headings(self.page.toc))

    def finish(self, items: dict[str, list[Item]], glossary: Glossary) -> None:
        """Fill in what depends on other pages, and put the pieces back."""

        def restore(html: str) -> str:
            return self.composer.pieces.restore(html, resolve, self.late_mistakes)

        def resolve(reference: Reference) -> str:
            return numbering.link(reference, self.url, items)

        self.late_mistakes = []
        html = style_tables(self.skeleton)
        page, meta = self.page, self.document.meta
        if self.url != glossary.url and meta.get("terms", True):
            html = glossary.link_terms(html, get_relative_url(glossary.url, self.url or "./"))
        page.content = keep_punctuation(restore(html))
        self.late_mistakes += [] if self.problems else self.composer.pieces.lost()
        self.survey = survey(page.content)
        for entry, title in self._headings:
            entry.title = escape(plain_text(restore(title)), quote=False)
        heading = next((entry.title for entry in page.toc if entry.level == 1), None)
        self.title = meta.get("title") or plain_text(heading or escape(self.file.name.title()))
        # Themes write these into the page as they are.
        page.meta = meta | {"title": escape(self.title)}
        if "description" in meta:
            page.meta["description"] = escape(str(meta["description"]))

    def download(self, items: dict[str, list[Item]], files: Files, site_url: str) -> str:
        """A notebook, executed, with links that work away from the site."""

        def address(link: str) -> str | None:
            parts = urlsplit(link)
            if parts.scheme:
                return link
            path = posixpath.normpath(posixpath.join(self.file.src_uri, "..", parts.path))
            target = files.get_file_from_path(path) if parts.path else self.file
            if not (target and site_url):
                return None
            return urljoin(site_url, target.url + (parts.fragment and f"#{parts.fragment}"))

        def cite(reference: Reference) -> str:
            return plain_text(numbering.link(reference, self.url, items))

        return executed_notebook(self.document, self.composer, cite, address)


def _headings(entries: Iterable[AnchorLink]) -> Iterator[tuple[AnchorLink, str]]:
    for entry in entries:
        yield entry, entry.title
        yield from _headings(entry.children)
