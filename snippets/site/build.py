"""A build, with its steps in order. `mkdocs build` and the preview both take them."""

import logging
import posixpath
from concurrent.futures import Future
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import urljoin, urlsplit

from jinja2 import Environment
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.structure.files import File, Files, set_exclusions
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import get_toc
from mkdocs.utils import CountHandler, clean_directory, get_relative_url, write_file

from snippets.site import browser
from snippets.site.citation import page_context, releasing
from snippets.site.draft import Draft
from snippets.site.mkdocs import patches, settings, theme_settings
from snippets.site.pages import FinishedPage, FinishedSite, Item
from snippets.site.problems import Mistake, Problem, report
from snippets.site.publish.font import math_font
from snippets.site.publish.links import inventory, link_mistakes
from snippets.site.publish.offline import module_as_url
from snippets.site.publish.previews import preview_files
from snippets.site.publish.search import search_files
from snippets.site.publish.staging import Staging
from snippets.site.read.document import Document
from snippets.site.read.extension import Conversion, Convert, Syntax
from snippets.site.read.notebook import is_notebook, read_notebook
from snippets.site.read.source import Source, check_meta, read_markdown, read_text
from snippets.site.render import numbering, references
from snippets.site.render.answers import misleading_reasons
from snippets.site.render.context import Context, Rendered
from snippets.site.render.glossary import Glossary
from snippets.site.render.layout import Layout
from snippets.site.render.mathml import keep_punctuation
from snippets.site.render.page import render
from snippets.site.run.files import shared_files
from snippets.site.run.pool import Pool
from snippets.site.run.steps import Job, Run, Step
from snippets.site.run.tracing import note_reads_in
from snippets.site.text import plain_text

log = logging.getLogger("mkdocs.plugins.snippets")


class Build:
    env: Environment

    def __init__(
        self, config: MkDocsConfig, options: dict[str, Any], pool: Pool, *, is_preview: bool
    ) -> None:
        self.config, self.project = config, settings.project(config)
        self.files, self.nav = Files([]), Navigation([], [])
        self.drafts: dict[str, Draft] = {}
        self._options, self._pool, self._is_preview = options, pool, is_preview
        self._release, self._site_problems = page_context.release(config)
        self._site_problems += theme_settings.unsupported(config)
        self._items: dict[str, list[Item]] = {}
        self._glossary = Glossary()
        self._glyphs: set[str] | None = None
        self._on_show: Draft | None = None

        settings.apply(config)
        patches.quicken_theme(config)
        patches.quicken_jupyter()
        patches.skip_anchor_search()
        self._layout = Layout(config.markdown_extensions, config.mdx_configs)
        self._syntax = Syntax(self._convert_elsewhere)
        extensions: list[Any] = config.markdown_extensions
        extensions.append(self._syntax)
        self._warnings = CountHandler(level=logging.WARNING)
        self._warnings.addFilter(lambda record: record.name != log.name)
        if config.strict:
            patches.count_warnings_with(self._warnings)
        self._staging = None if is_preview else Staging(Path(config.site_dir))
        if self._staging:
            config.site_dir = str(self._staging.folder)
        clean_directory(config.site_dir)  # even under --dirty, which would leave old pages

    @property
    def in_order(self) -> list[Draft]:
        listed = [page.file.src_uri for page in self.nav.pages]
        return [
            self.drafts[uri] for uri in dict.fromkeys([*listed, *self.drafts]) if uri in self.drafts
        ]

    # 1. Read

    def choose_files(self, files: Files) -> Files:
        """Notebooks become pages, and come first because they take longest."""
        notebooks, others = list[File](), list[File]()
        for file in filter(settings.is_used, files):
            is_authored = file.src_dir == self.config.docs_dir
            if is_authored and is_notebook(Path(self.config.docs_dir, file.src_uri)):
                places = file.src_uri, file.src_dir, file.dest_dir, file.use_directory_urls
                notebooks.append(patches.NotebookFile(*places, inclusion=file.inclusion))
            else:
                others.append(file)
        self.files = Files([*notebooks, *others])
        set_exclusions(self.files, self.config)
        return self.files

    def check_nav(self, nav: Navigation) -> None:
        self.nav = nav
        self._site_problems += settings.missing_from_nav(nav.items, self.config)

    def read(self, page: Page) -> None:
        """Other plugins then have their turn with the Markdown, before it is converted."""
        file = page.file
        source = Source(f"{Path(self.config.docs_dir).name}/{file.src_uri}")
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

    def _convert(self, draft: Draft) -> Document:
        source, page = draft.source, draft.page
        conversion = Conversion(source.stash, source.is_notebook, dropped=draft.dropped)
        try:
            with self._syntax.converting(conversion):
                patches.render(page, self.config, self.files)
        except Exception as error:
            page.content = ""
            draft.mistakes.append(Mistake("", f"Markdown cannot read this page: {error}"))
        document = Document(page.content or "", conversion)
        page.content = document.html
        draft.documents.append(document)
        draft.mistakes += document.mistakes
        return document

    # 2. Run

    def _convert_and_start(self, draft: Draft) -> None:
        """The code runs in the background while the other pages are read."""
        draft.meta = dict(draft.page.meta)
        document = self._convert(draft)
        note_reads_in(None)
        if document.steps and not draft.mistakes:
            self._start(draft, tuple(document.steps.values()))

    def _start(self, draft: Draft, steps: tuple[Step, ...], part: str = "") -> Future[Run]:
        places = str(self.project), str(Path(self.config.docs_dir).resolve())
        in_kernel = draft.source.is_notebook and not part
        job = Job(draft.page.file.src_uri + part, *places, steps, in_kernel)
        draft.runs.append(self._pool.submit(job, self._options["time_limit"]))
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

    # 3. Render

    def assemble(self, drafts: list[Draft]) -> list[Draft]:
        """Render and finish these pages. Returns them with any others that changed with them."""
        before = self._shared_by_all()
        # Notebooks finish last, so the other pages are rendered while they run.
        for draft in sorted(drafts, key=lambda draft: draft.source.is_notebook):
            self._render(draft)
        self._number()
        for draft in drafts:
            self._finish(draft)
        if before != self._shared_by_all():
            for draft in (other for other in self.in_order if other not in drafts):
                self._finish(draft)
            drafts = self.in_order
        if not self._is_preview and (problems := self._problems()):
            raise PluginError(report(problems))
        return drafts

    def _render(self, draft: Draft) -> None:
        document, page = draft.documents[0], draft.page
        if draft.runs:
            self._wait(draft, document, draft.runs[0])
        draft.dropped = document.dropped_lines(draft.results)
        if draft.dropped and not draft.mistakes:
            document = self._convert(draft)
            self._share_results(draft, document)
            page.content = self.config.plugins.on_page_content(
                document.html, page=page, config=self.config, files=self.files
            )
        draft.rendered = Rendered(document.stash)
        if not draft.mistakes:
            document.html = page.content or ""  # as other plugins have left it
            draft.rendered = render(document, self._context(draft, draft.files_url), self._syntax)
            draft.mistakes += draft.rendered.mistakes

    def _context(self, draft: Draft, files_url: str) -> Context:
        docs = Path(self.config.docs_dir).resolve()
        folder = (
            (docs / draft.page.file.src_uri).parent if draft.source.is_notebook else self.project
        )

        def run_apart(name: str, steps: tuple[Step, ...]) -> Future[Run]:
            return self._start(draft, steps, f"#{name}")

        return Context(
            draft.results, self._layout, self.project, docs, folder, files_url, run_apart
        )

    def _number(self) -> None:
        """Gather the whole site's labels and terms."""
        stated: dict[str, str] = {}
        labels = {d.page.url: d.rendered.labels if d.rendered else [] for d in self.in_order}
        for draft in (draft for draft in self.in_order if draft.number):
            if cause := numbering.check_page_number(draft.number, stated.values()):
                draft.mistakes.append(Mistake("number:", cause))
            stated[draft.page.url] = draft.number
        numbers = numbering.page_numbers(stated, (url for url in labels if labels[url]))
        self._items, self._glossary = {}, Glossary()
        for draft in self.in_order:
            url = draft.page.url
            draft.items = numbering.number_items(url, numbers.get(url, ""), labels[url])
            for item in draft.items:
                self._items.setdefault(item.label, []).append(item)
            if draft.meta.get("glossary") and draft.rendered:
                self._glossary = Glossary.read(draft.rendered.html, url)

    def _shared_by_all(self) -> object:
        return self._items, self._glossary

    def _finish(self, draft: Draft) -> None:
        page, rendered, meta = draft.page, draft.rendered, draft.meta
        assert rendered
        draft.late_mistakes = []

        def resolved(html: str) -> str:
            return references.resolve(html, rendered, page.url, self._items, draft.late_mistakes)

        def address_of(path: str) -> str | None:
            uri = posixpath.normpath(posixpath.join(page.file.src_uri, "..", path))
            file = self.files.get_file_from_path(uri)
            return file.url_relative_to(page.file) if file else None

        html = rendered.html
        if page.url != self._glossary.url and meta.get("terms", True):
            glossary = get_relative_url(self._glossary.url, page.url or "./")
            html = self._glossary.link_terms(html, glossary)
        if draft.source.is_notebook:
            html = references.beside_notebook(html, address_of)
        page.content = html = keep_punctuation(resolved(html))
        page.toc = get_toc(references.contents(rendered, resolved))
        heading = next((entry.title for entry in page.toc if entry.level == 1), None)
        title = meta.get("title") or plain_text(heading or escape(page.file.name.title()))
        # Themes write these into the page as they are.
        page.meta = meta | {"title": escape(title)}
        if "description" in meta:
            page.meta["description"] = escape(str(meta["description"]))
        page.update_date = page_context.update_date(self._release)
        draft.finished = FinishedPage(
            source=page.file.src_uri,
            path=page.file.dest_uri,
            url=page.url,
            canonical_url=page.canonical_url,
            folder=draft.folder,
            files_url=draft.files_url,
            is_home=page.is_homepage,
            is_notebook=draft.source.is_notebook,
            title=title,
            number=draft.number,
            meta=meta,
            html=html,
            has_math=bool(inventory(html).glyphs),
            items=draft.items,
            code=rendered.code,
            explorers=rendered.explorers,
        )

    def _convert_elsewhere(self, text: str, convert: Convert) -> str:
        """Another plugin's conversion, such as a blog's excerpt of a post, takes all the steps."""
        shown = self._on_show or next(reversed(self.drafts.values()), None)
        owners = (d for d in self.in_order if d.rendered and text.endswith(d.page.markdown or "\0"))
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
        return references.resolve(
            rendered.html, rendered, shown.page.url, self._items, owner.mistakes
        )

    # 4. Publish

    def prepare_templates(self, env: Environment) -> None:
        self.env = env
        env.globals.update(
            has_pdf=self._options["pdf"] and not self._is_preview,
            from_folder=not self.config.use_directory_urls,
            module_as_url=lambda path: module_as_url(Path(self.config.docs_dir, path)),
        )

    def template_context(self, page: Page | None) -> dict[str, Any]:
        """What the templates need beyond MkDocs' own context."""
        self._on_show = self.drafts.get(page.file.src_uri) if page else None
        about = self._on_show.finished if self._on_show else None
        running = browser.context(about, self.config, self._release) if about else {}
        return {"about": about} | running | page_context.context(about, self.config, self._release)

    @property
    def _site(self) -> FinishedSite:
        pages = [draft.finished for draft in self.in_order if draft.finished]
        return FinishedSite(self.config, self._release, pages)

    def write_and_check(self, drafts: list[Draft]) -> list[Problem]:
        """Write these pages' own files and those that all share, and check the whole site."""
        if problems := self._problems():
            return problems
        site = self._site
        files: dict[str, str | bytes] = {**search_files(site), **preview_files(site)}
        for draft in drafts:
            own = {draft.folder + name: data for name, data in self._own_files(draft).items()}
            draft.own_files = set(own)
            files |= own
        glyphs = {glyph for page in site.pages for glyph in inventory(page.html).glyphs}
        if glyphs != self._glyphs:
            files["assets/math.woff2"], self._glyphs = math_font(glyphs), glyphs
        for name, data in files.items():
            write_file(data.encode() if isinstance(data, str) else data, str(site.folder / name))
        browser.publish(site)
        releasing.publish(site)
        problems = self._page_problems(site) + page_context.problems(site)
        if self._warnings.counts:
            self._warnings.counts.clear()
            problems.append(Problem("mkdocs", "strict mode allows no warning; see the log"))
        return problems

    def _own_files(self, draft: Draft) -> dict[str, str | bytes]:
        page, rendered = draft.finished, draft.rendered
        assert page and rendered
        files = browser.page_files(page, self.config, self._release)
        files |= page_context.page_files(page, self.config, self._release)
        if page.is_notebook:
            from snippets.site.render.download import executed_notebook

            root = self._release.root
            files[f"{draft.page.file.name}.ipynb"] = executed_notebook(
                draft.documents[-1],
                draft.results,
                lambda reference: plain_text(numbering.link(reference, page.url, self._items)),
                urljoin(root, page.url) if root else "",
            )
        return files | rendered.files

    def _problems(self) -> list[Problem]:
        """A page that failed has no labels or anchors, so its own problems come alone."""
        runs = {d.source.name: d.runs[0].result() for d in self.in_order if d.runs}
        has_failed = any(draft.mistakes for draft in self.in_order)
        problems = [*self._site_problems, *shared_files(runs, self.project)]
        for draft in self.in_order:
            mistakes = draft.mistakes if has_failed else draft.late_mistakes
            problems += draft.problems(mistakes, self.project)
        return problems

    def _page_problems(self, site: FinishedSite) -> list[Problem]:
        pages = {page.path: page for page in site.pages}
        known = {*pages, *(f.dest_uri for f in self.files if not f.inclusion.is_excluded())}
        known.update(*(draft.own_files for draft in self.in_order))

        def is_written(path: str) -> bool:
            """Other plugins write files too."""
            return path in known or (path[0] not in "./" and (site.folder / path).is_file())

        site_path = urlsplit(self.config.site_url or "/").path
        problems = []
        for page in site.pages:
            mistakes = list(link_mistakes(page, pages, is_written, site_path))
            mistakes += [Mistake(*found) for found in misleading_reasons(page.html)]
            problems += self.drafts[page.source].problems(mistakes, self.project)
        return problems

    def publish(self, problems: list[Problem]) -> None:
        """Only a whole site with no problem takes the place of the last."""
        if problems:
            raise PluginError(report(problems))
        if self._options["pdf"]:
            from snippets.site.publish.handout import write_handouts

            write_handouts(self._site, self.env, self._options["handout_skips"])
        assert self._staging
        self._staging.publish()
        self.config.site_dir = str(self._staging.site)
        log.info(f"Published to {self.config.site_dir}")
        self.discard()

    def discard(self) -> None:
        if self._staging:
            self._staging.discard()
