"""A page during a build: what each stage has made of it so far."""

import posixpath
import re
from concurrent.futures import Future
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page

from snippets.site.pages import FinishedPage, Item
from snippets.site.problems import Mistake, Problem
from snippets.site.read.document import Document
from snippets.site.read.source import Source, included, locate
from snippets.site.read.stash import Entry
from snippets.site.render.context import Rendered
from snippets.site.run.stamps import Stamps
from snippets.site.run.steps import Result, Run

_MOST_REPORTED = 20  # for one page, since each takes a search of its source


@dataclass(eq=False)
class Draft:
    page: Page
    source: Source
    meta: dict[str, Any] = field(default_factory=dict)
    # The files that Markdown and other plugins read for the page, such as its includes.
    inputs: Stamps = field(default_factory=dict)
    # A page with conditions is converted twice: with all its branches, and with those chosen.
    documents: list[Document] = field(default_factory=list)
    dropped: frozenset[int] = frozenset()
    runs: list[Future[Run]] = field(default_factory=list)
    results: dict[Entry, Result] = field(default_factory=dict)
    rendered: Rendered | None = None
    items: list[Item] = field(default_factory=list)
    finished: FinishedPage | None = None
    own_files: set[str] = field(default_factory=set)
    # Early mistakes stand until the page is read again; late ones are sought at each finish.
    mistakes: list[Mistake] = field(default_factory=list)
    late_mistakes: list[Mistake] = field(default_factory=list)

    @property
    def number(self) -> str:
        return str(self.meta.get("number", ""))

    @property
    def warnings(self) -> list[Mistake]:
        return self.rendered.warnings if self.rendered else []

    @property
    def folder(self) -> str:
        """Where the page's own files go, such as its citations."""
        return re.sub(r"(^|(?<=/))index\.html$", "", self.page.file.dest_uri).replace(".html", "/")

    @property
    def files_url(self) -> str:
        return self.folder.removeprefix(posixpath.dirname(self.page.file.dest_uri)).lstrip("/")

    def address_of(self, path: str, files: Files) -> str | None:
        """Where the file that this page's source names is published, as seen from the page."""
        uri = posixpath.normpath(posixpath.join(self.page.file.src_uri, "..", unquote(path)))
        file = files.get_file_from_path(uri)
        return file.url_relative_to(self.page.file) if file else None

    def problems(self, mistakes: list[Mistake], project: Path) -> list[Problem]:
        if not mistakes:
            return []
        others = self.inputs.keys() - {self.page.file.abs_src_path}
        sources = [self.source, *included(sorted(others), project)]
        located = (locate(each, sources, self.documents) for each in mistakes[:_MOST_REPORTED])
        return list(dict.fromkeys(located))
