"""`mkdocs serve`: never stale, quick after an edit, and alive through any error."""

import logging
import threading
import traceback
from collections.abc import Callable
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mkdocs.commands.build import _build_page, _build_theme_template, _populate_page
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import MkDocsException
from mkdocs.livereload import LiveReloadServer
from mkdocs.utils import write_file
from watchdog.events import FileModifiedEvent

from snippets.site import citing, settings
from snippets.site.problems import Problem, report
from snippets.site.run.pool import is_current
from snippets.site.stamps import Stamps, changed, stamp, stamp_trees

if TYPE_CHECKING:
    from snippets.site.plugin import SnippetsPlugin

log = logging.getLogger("mkdocs.plugins.snippets")
_OVERTAKEN = "Slow code was stopped, because a newer edit is waiting. Building again."


class Preview:
    """Rebuilds just the pages whose source or inputs changed; anything else rebuilds all."""

    def __init__(self, plugin: "SnippetsPlugin") -> None:
        self._plugin = plugin
        self._sources: Stamps = {}
        self._inputs: list[Stamps] = []
        self._roots: list[str] = []
        self._is_built = False
        self._shows_error = False
        self._is_overtaken = False

    def begin(self, config: MkDocsConfig) -> None:
        """A full build starts. Stamping comes first, so that an edit during it is noticed."""
        self._is_built = False
        self._roots = [
            config.docs_dir,
            config.config_file_path,
            str(citing.citation_file(config)),
            config.theme.custom_dir or str(settings.THEME),
            *config.watch,
        ]
        self._sources = stamp_trees(self._roots)

    def end(self, problems: list[Problem]) -> None:
        lesson = self._plugin.lesson
        self._inputs = [sheet.run.inputs for sheet in lesson.sheets.values()]
        if any(sheet.run.stopped for sheet in lesson.sheets.values()):
            # A worker that was killed could not say what it had read.
            project = settings.project(lesson.config)
            modules = [*project.glob("*.py"), *project.glob("*/__init__.py"), settings.THEME.parent]
            self._inputs.append(
                stamp_trees(str(m if m.parent == project else m.parent) for m in modules)
            )
        self._is_built = True
        self._shows_error = False
        if problems:
            self._show(_OVERTAKEN if self._is_overtaken else report(problems))
        self._is_overtaken = False

    def attach(self, server: LiveReloadServer, config: MkDocsConfig) -> None:
        if not self._roots:
            self.begin(config)
        full_build = server.builder
        server.builder = lambda: self._rebuild(full_build)
        server.build_delay = 0.01
        server.observer = _Watcher(self._changes, self._overtake)  # type: ignore[assignment]
        # The server's own watches went to its old observer; this one goes to the new.
        server.watch(str(citing.citation_file(config)))

    def _changes(self) -> Stamps:
        expected = {pair for stamps in (self._sources, *self._inputs) for pair in stamps.items()}
        return {path: now for path, then in expected if (now := stamp(path)) != then}

    def _overtake(self) -> None:
        """The author who mends an endless loop should not wait for its time limit."""
        if changed(self._sources):
            self._is_overtaken |= self._plugin.pool.stop_workers(older_than=2)

    def _rebuild(self, full_build: Callable[[], None]) -> None:
        """Never raises: the server would then leave every request hanging."""
        try:
            pages = {s.file.abs_src_path for s in self._plugin.lesson.sheets.values()}
            edited = changed(self._sources)
            self._sources = self._sources | edited
            if self._is_built and edited.keys() <= pages:
                self._refresh(edited)
            else:
                self._is_built = False
                full_build()
        except MkDocsException as error:
            self._show(str(error.__context__ or error))
        except Exception as error:
            self._show("".join(traceback.format_exception_only(error)))

    def _refresh(self, edited: Stamps) -> None:
        plugin, lesson = self._plugin, self._plugin.lesson
        self._is_built = False
        menu = [(sheet.title, sheet.number) for sheet in lesson.in_order]
        sheets = [
            plugin.read(sheet.file)
            for sheet in lesson.in_order
            if sheet.file.abs_src_path in edited or sheet.mistakes or not is_current(sheet.run)
        ]
        for sheet in sheets:
            _populate_page(sheet.page, lesson.config, lesson.files)
        renumbered = lesson.number()
        lesson.finish(sheets)
        retitled = menu != [(sheet.title, sheet.number) for sheet in lesson.in_order]
        if renumbered or retitled or self._shows_error:
            lesson.finish([sheet for sheet in lesson.in_order if sheet not in sheets])
            sheets = lesson.in_order
        pages = [sheet.file for sheet in lesson.in_order]
        for sheet in sheets:
            is_draft = sheet.file.inclusion.is_excluded()
            _build_page(sheet.page, lesson.config, pages, lesson.nav, plugin.env, False, is_draft)
        if self._shows_error:
            _build_theme_template("404.html", plugin.env, lesson.files, lesson.config, lesson.nav)
        self.end(plugin.conclude(sheets))

    def _show(self, message: str) -> None:
        """Put the message on every page, so that no open tab goes on showing old numbers."""
        log.error(message)
        self._shows_error = True
        lesson = self._plugin.lesson
        page = (settings.THEME / "error.html").read_text("utf-8")
        page = page.replace("{{ message }}", escape(message))
        for name in ("404.html", *(sheet.file.dest_uri for sheet in lesson.sheets.values())):
            write_file(page.encode(), str(Path(lesson.config.site_dir, name)))


class _Watcher(threading.Thread):
    """Stands in for the server's observer, which looks only twice a second.

    It compares the stamps of just the files that the build read. Unlike file-system events,
    that works on network drives and in containers too.
    """

    def __init__(self, changes: Callable[[], Stamps], while_changed: Callable[[], None]) -> None:
        super().__init__(daemon=True)
        self._changes, self._while_changed = changes, while_changed
        self._stopping = threading.Event()
        self._handler: Any = None

    def schedule(self, handler: Any, path: str, *, recursive: bool) -> None:
        self._handler = handler

    def run(self) -> None:
        reported: Stamps = {}
        while not self._stopping.wait(0.04):
            changes = self._changes()
            if changes.items() - reported.items():
                self._handler.on_any_event(FileModifiedEvent(next(iter(changes))))
            if changes:
                self._while_changed()
            reported = changes

    def stop(self) -> None:
        self._stopping.set()
