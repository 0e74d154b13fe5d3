"""Taking one page from its source, through its code, to its HTML."""

import re
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url

from snippets.site.draft import Draft
from snippets.site.mkdocs import patches, settings
from snippets.site.problems import Mistake
from snippets.site.read.document import Document
from snippets.site.read.extension import Conversion, Convert, Syntax
from snippets.site.read.notebook import read_notebook
from snippets.site.read.source import Source, check_meta, read_markdown, read_text
from snippets.site.render import references
from snippets.site.render.context import Context, Rendered
from snippets.site.render.finishing import Targets
from snippets.site.render.layout import Layout
from snippets.site.render.page import render
from snippets.site.run.pool import Pool
from snippets.site.run.rehearsal import IsPublic
from snippets.site.run.steps import Job, Run, Step
from snippets.site.run.tracing import note_reads_in


class Drafter:
    def __init__(
        self, config: MkDocsConfig, pool: Pool, time_limit: float, *, hides_names: bool
    ) -> None:
        self.drafts: dict[str, Draft] = {}
        # The build sets these as it comes to know them.
        self.files, self.targets = Files([]), Targets()
        self.is_public: IsPublic | None = None
        self.on_show: Draft | None = None

        self._config, self._pool, self._time_limit = config, pool, time_limit
        self._hides_names = hides_names
        self._project, self._docs = settings.project(config), Path(config.docs_dir).resolve()
        self._layout = Layout(config.markdown_extensions, config.mdx_configs)
        self._syntax = Syntax(self._convert_elsewhere)
        extensions: list[Any] = config.markdown_extensions
        extensions.append(self._syntax)

    def read(self, page: Page) -> None:
        """Other plugins then have their turn with the Markdown, before it is converted."""
        file = page.file
        source = Source(f"{Path(self._config.docs_dir).name}/{file.src_uri}")
        self.drafts[file.src_uri] = draft = Draft(page, source)
        try:
            path = file.abs_src_path
            source.text = read_text(Path(path)) if path else file.content_string
            (read_notebook if isinstance(file, patches.NotebookFile) else read_markdown)(source)
            check_meta(source)
        except Mistake as mistake:
            source.markdown = ""
            draft.mistakes.append(mistake)
        patches.replace_render(page, lambda: self._convert_and_start(draft))
        note_reads_in(draft.inputs)

    def render(self, draft: Draft) -> None:
        """Wait for the page's code, and put the results in."""
        document, page = draft.documents[0], draft.page
        if draft.runs:
            self._wait(draft, document, draft.runs[0])
        draft.dropped = document.dropped_lines(draft.results)
        if draft.dropped and not draft.mistakes:
            document = self._convert(draft)
            self._share_results(draft, document)
            page.content = self._config.plugins.on_page_content(
                document.html, page=page, config=self._config, files=self.files
            )
        draft.rendered = Rendered(document.stash)
        if not draft.mistakes:
            document.html = page.content or ""  # as other plugins have left it
            draft.rendered = render(document, self._context(draft, draft.files_url), self._syntax)
            draft.mistakes += draft.rendered.mistakes

    def _convert(self, draft: Draft) -> Document:
        source, page = draft.source, draft.page
        conversion = Conversion(source.stash, source.is_notebook, dropped=draft.dropped)
        try:
            with self._syntax.converting(conversion):
                patches.render(page, self._config, self.files)
        except Exception as error:
            page.content = ""
            named = re.search("'(.+?)'", str(error))  # such as the file of an include
            cause = f"Markdown cannot read this page: {error}"
            draft.mistakes.append(Mistake(named[1] if named else "", cause))
        document = Document(page.content or "", conversion)
        page.content = document.html
        draft.documents.append(document)
        draft.mistakes += document.mistakes
        return document

    def _convert_and_start(self, draft: Draft) -> None:
        draft.meta = dict(draft.page.meta)
        document = self._convert(draft)
        note_reads_in(None)
        if document.steps and not draft.mistakes:
            self._start(draft, tuple(document.steps.values()))

    def _start(self, draft: Draft, steps: tuple[Step, ...], part: str = "") -> Future[Run]:
        page, project = draft.page.file.src_uri + part, str(self._project)
        is_notebook = draft.source.is_notebook and not part
        job = Job(page, project, str(self._docs), steps, project, is_notebook, self._hides_names)
        draft.runs.append(self._pool.submit(job, self._time_limit, self.is_public))
        return draft.runs[-1]

    def _wait(self, draft: Draft, document: Document, running: Future[Run]) -> None:
        entries = list(document.steps)
        for index, result in running.result().results.items():
            draft.results[entries[index]] = result
            if result.error:
                draft.mistakes.append(Mistake(entries[index], result.error, result.error_offset))

    def _share_results(self, draft: Draft, document: Document) -> None:
        """Give a second conversion of the page the results of the first."""
        if shared := document.same_steps_as(draft.documents[0], draft.results):
            draft.results.update(shared)
        elif document.steps:
            self._wait(draft, document, self._start(draft, tuple(document.steps.values())))

    def _context(self, draft: Draft, files_url: str) -> Context:
        project, docs = self._project, self._docs
        folder = (docs / draft.page.file.src_uri).parent if draft.source.is_notebook else project

        def run_apart(name: str, steps: tuple[Step, ...]) -> Future[Run]:
            return self._start(draft, steps, f"#{name}")

        return Context(draft.results, self._layout, project, docs, folder, files_url, run_apart)

    def _convert_elsewhere(self, text: str, convert: Convert) -> str:
        """Another plugin's conversion, such as a blog's excerpt of a post, takes all the steps."""
        drafts = self.drafts.values()
        shown = self.on_show or next(reversed(drafts), None)
        owners = (d for d in drafts if d.rendered and text.endswith(d.page.markdown or "\0"))
        owner = next(owners, shown)
        if not (owner and shown):
            raise PluginError("Another plugin converts Markdown before any page is read.")
        conversion = Conversion(owner.source.stash, dropped=owner.dropped)
        with self._syntax.converting(conversion):
            document = Document(convert(text), conversion)
        owner.mistakes += document.mistakes
        if document.steps and not owner.mistakes:
            self._share_results(owner, document)
        if owner.mistakes:
            return ""
        files_url = get_relative_url(owner.folder, shown.page.url or "./")
        rendered = render(document, self._context(owner, files_url), self._syntax)
        owner.mistakes += rendered.mistakes
        items = self.targets.items
        return references.resolve(rendered.html, rendered, shown.page.url, items, owner.mistakes)
