"""The MkDocs plugin. Its events are the steps of a build, in order."""

import gc
import logging
import signal
import sys
import threading
from pathlib import Path
from typing import Any

from jinja2 import Environment
from mkdocs.config import config_options
from mkdocs.config.base import Config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import File, Files, set_exclusions
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.utils import CountHandler, clean_directory

from snippets.site import citing, editions, settings
from snippets.site.lesson import Lesson
from snippets.site.preview import Preview
from snippets.site.problems import Problem, report
from snippets.site.publish.staging import Staging
from snippets.site.read.document import is_notebook
from snippets.site.run.pool import Pool
from snippets.site.sheet import Sheet

log = logging.getLogger("mkdocs.plugins.snippets")


class Options(Config):
    time_limit = config_options.Type((int, float), default=60)
    pdf = config_options.Type(bool, default=False)
    handout_skips = config_options.ListOfItems(config_options.Type(str), default=[])


class _NotebookFile(File):
    def is_documentation_page(self) -> bool:
        return True


class SnippetsPlugin(BasePlugin[Options]):
    lesson: Lesson
    env: Environment

    def __init__(self) -> None:
        self.pool = Pool()
        gc.set_threshold(50_000)  # a build mostly allocates what it keeps
        self._preview: Preview | None = None
        self._staging: Staging | None = None
        self._warnings = CountHandler(level=logging.WARNING)
        self._warnings.addFilter(lambda record: record.name != log.name)

    def on_startup(self, *, command: str, dirty: bool) -> None:
        if command == "serve":
            self._preview = Preview(self)
        if threading.current_thread() is threading.main_thread():
            # Being told to stop then cleans up as Ctrl-C does.
            signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))

    @event_priority(100)
    def on_config(self, config: MkDocsConfig) -> None:
        settings.apply(config)
        if self._preview:
            self._preview.begin(config)
            self.pool.forget()  # a watched file may have changed unseen by any worker
            clean_directory(config.site_dir)  # even under --dirty, which would leave old pages
        else:
            self._staging = Staging(Path(config.site_dir))
            config.site_dir = str(self._staging.folder)
        if config.strict:
            # MkDocs' own count would abort after the site was replaced, or end the preview.
            logger = logging.getLogger("mkdocs")
            others = [h for h in logger.handlers if not isinstance(h, CountHandler)]
            logger.handlers = [*others, self._warnings]

    @event_priority(-100)
    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        """Read every page, which sets its code running."""
        files = Files(_as_page(file, config) for file in files if settings.is_used(file))
        # Notebooks finish last, so the other pages are rendered while they run.
        files = Files(sorted(files, key=lambda file: isinstance(file, _NotebookFile)))
        set_exclusions(files, config)
        release, problems = citing.release(config)
        self.lesson = Lesson(config, files, release)
        self.lesson.general_problems += problems
        drafts = self._preview is not None
        for file in files:
            included = file.inclusion.is_in_serve() if drafts else file.inclusion.is_included()
            if file.is_documentation_page() and included and file.abs_src_path:
                self.read(file)
        return files

    def read(self, file: File) -> Sheet:
        project = settings.project(self.lesson.config)
        sheet = Sheet(file, project, self.pool, self.config.time_limit)
        self.lesson.sheets[file.src_uri] = sheet
        return sheet

    def on_nav(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> None:
        self.lesson.nav = nav
        self.lesson.general_problems += settings.missing_from_nav(nav.items, config)

    def on_page_read_source(self, /, *, page: Page, config: MkDocsConfig) -> str | None:
        return "" if page.file.src_uri in self.lesson.sheets else None

    @event_priority(100)
    def on_page_markdown(self, markdown: str, /, *, page: Page, **_: Any) -> str:
        """Wait for the page's results and write them in."""
        if sheet := self.lesson.sheets.get(page.file.src_uri):
            page.meta = dict(sheet.document.meta)
            page.render = sheet.render  # type: ignore[method-assign]
            return sheet.compose()
        return markdown

    @event_priority(-100)
    def on_page_content(self, html: str, /, *, page: Page, **_: Any) -> None:
        if sheet := self.lesson.sheets.get(page.file.src_uri):
            sheet.skeleton = html

    @event_priority(100)
    def on_env(self, env: Environment, /, **_: Any) -> None:
        """All pages are known: number their items and resolve their references."""
        self.env = env
        settings.extend_templates(env, self.lesson.config, has_pdf=self._exports_pdf)
        self.lesson.number()
        self.lesson.finish(self.lesson.in_order)
        if not self._preview:
            _fail_on(self.lesson.problems)

    def on_template_context(self, context: Any, /, **_: Any) -> None:
        context.update(self.lesson.context(None))

    def on_page_context(self, context: Any, /, *, page: Page, **_: Any) -> None:
        context.update(self.lesson.context(self.lesson.sheets.get(page.file.src_uri)))

    @event_priority(-100)
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        """Write the files beside the pages, check the links, and only then publish."""
        problems = self.conclude(self.lesson.in_order)
        if self._preview:
            self._preview.end(problems)
            return
        _fail_on(problems)
        if self._exports_pdf:
            from snippets.site.handout import write_handouts

            write_handouts(self.lesson.finished, self.env, self.config.handout_skips)
        assert self._staging
        self._staging.publish()
        config.site_dir = str(self._staging.site)
        log.info(f"Published to {config.site_dir}")
        self._discard_staging()

    def conclude(self, sheets: list[Sheet]) -> list[Problem]:
        if problems := self.lesson.problems:
            return problems
        self.lesson.write_files(sheets)
        site = self.lesson.finished
        problems = self.lesson.link_problems() + citing.problems(site)
        editions.publish(site)
        if self._warnings.counts:
            self._warnings.counts.clear()
            problems.append(Problem("mkdocs", "strict mode allows no warning; see the log"))
        return problems

    @property
    def _exports_pdf(self) -> bool:
        return self.config.pdf and not self._preview

    def on_serve(self, server: LiveReloadServer, /, *, config: MkDocsConfig, **_: Any) -> None:
        # `mkdocs serve --clean` starts as a plain build, and is a preview from here on.
        self._preview = self._preview or Preview(self)
        self._preview.attach(server, config)

    def on_build_error(self, *, error: Exception) -> None:
        self._discard_staging()

    def on_shutdown(self) -> None:
        self.pool.close()
        gc.freeze()  # spares a last collection of everything
        self._discard_staging()

    def _discard_staging(self) -> None:
        if self._staging:
            self._staging.discard()


def _as_page(file: File, config: MkDocsConfig) -> File:
    if file.src_dir == config.docs_dir and is_notebook(Path(config.docs_dir, file.src_uri)):
        return _NotebookFile(
            file.src_uri,
            file.src_dir,
            file.dest_dir,
            file.use_directory_urls,
            inclusion=file.inclusion,
        )
    return file


def _fail_on(problems: list[Problem]) -> None:
    if problems:
        raise PluginError(report(problems))
