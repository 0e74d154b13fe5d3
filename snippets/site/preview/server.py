"""`mkdocs serve`: never stale, quick after an edit, and alive through any error."""

import logging
import threading
import time
import traceback
from collections.abc import Callable
from html import escape
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Any

from mkdocs.exceptions import MkDocsException
from mkdocs.livereload import LiveReloadServer
from mkdocs.utils import write_file
from watchdog.events import FileModifiedEvent

from snippets.site.build import Build
from snippets.site.citation import page_context, releasing
from snippets.site.draft import Draft
from snippets.site.mkdocs import patches, settings
from snippets.site.problems import Problem, report
from snippets.site.run.pool import Pool, is_current
from snippets.site.run.stamps import Stamps, changed, stamp, stamp_trees

log = logging.getLogger("mkdocs.plugins.snippets")
_OVERTAKEN = "Slow code was stopped, because a newer edit is waiting. Building again."


class Preview:
    """Rebuilds just the pages whose source or inputs changed; anything else rebuilds all."""

    _build: Build

    def __init__(self, pool: Pool) -> None:
        self._pool, pool.expects_edits = pool, True
        self._sources: Stamps = {}
        self._inputs: list[Stamps] = []
        self._is_built = self._shows_error = self._is_overtaken = False
        self._watcher = _Watcher(self._changes, self._overtake)

    def begin(self, build: Build) -> None:
        """A full build starts. Stamping comes first, so that an edit during it is noticed."""
        self._build, config = build, build.config
        self._is_built = False
        roots = [
            config.docs_dir,
            config.config_file_path,
            str(page_context.citation_file(config)),
            str(releasing.folder(config)),
            config.theme.custom_dir or str(settings.THEME),
            *config.watch,
        ]
        self._sources = stamp_trees(roots)

    def end(self, problems: list[Problem]) -> None:
        drafts = self._build.in_order
        self._inputs = [draft.inputs for draft in drafts]
        self._inputs += [run.result().inputs for draft in drafts for run in draft.runs]
        self._is_built, self._shows_error = True, False
        if problems:
            self._show(_OVERTAKEN if self._is_overtaken else report(problems))
        self._is_overtaken = False

    def attach(self, server: LiveReloadServer, build: Build) -> None:
        if not self._sources:
            self.begin(build)
            self._inputs = [run.result().inputs for draft in build.in_order for run in draft.runs]
        full_build = server.builder
        patches.take_over_server(server, lambda: self._rebuild(full_build), self._watcher)
        # The server's own watches went to its old observer; this one goes to the new.
        server.watch(str(page_context.citation_file(build.config)))

    def _changes(self) -> Stamps:
        expected = {pair for stamps in (self._sources, *self._inputs) for pair in stamps.items()}
        return {path: now for path, then in expected if (now := stamp(path)) != then}

    def _overtake(self) -> None:
        """The author who mends an endless loop should not wait for its time limit."""
        self._is_overtaken |= self._pool.stop_slow_workers(2, lambda: bool(changed(self._sources)))

    def _rebuild(self, full_build: Callable[[], None]) -> None:
        """Never raises: the server would then leave every request hanging."""
        logged = BufferingHandler(capacity=100)
        logged.setLevel(logging.ERROR)
        logging.getLogger("mkdocs.config").addHandler(logged)
        try:
            build = self._build
            edited = changed(self._sources)
            self._sources = self._sources | edited
            only_pages = edited.keys() <= {d.page.file.abs_src_path for d in build.in_order}
            if not only_pages:
                self._pool.forget()  # a watched file may have changed unseen by any worker
            # Another plugin may show one page's text on another.
            is_alone = list(build.config.plugins) == ["snippets"]
            was_built, self._is_built = self._is_built, False
            if was_built and only_pages and is_alone:
                self._refresh([d for d in build.in_order if _is_stale(d, edited)])
            else:
                full_build()
        except MkDocsException as error:
            causes = "\n".join(record.getMessage() for record in logged.buffer)
            self._show(f"mkdocs.yml: {causes}" if causes else str(error.__context__ or error))
        except Exception as error:
            self._show("".join(traceback.format_exception_only(error)))
        finally:
            logging.getLogger("mkdocs.config").removeHandler(logged)

    def _refresh(self, stale: list[Draft]) -> None:
        build = self._build

        def menu() -> list[object]:
            return [(d.finished and d.finished.title, d.number) for d in build.in_order]

        before = menu()
        for draft in stale:
            patches.read_again(draft.page, build.config, build.files)
        drafts = build.assemble([build.drafts[draft.page.file.src_uri] for draft in stale])
        site = build.config, build.files, build.nav, build.env
        if self._shows_error or menu() != before:
            drafts = build.in_order
            patches.write_404_again(*site)
        patches.write_again([draft.page for draft in drafts], *site)
        self.end(build.write_and_check(drafts))

    def _show(self, message: str) -> None:
        """Put the message on every page, so that no open tab goes on showing old numbers."""
        log.error(message)
        self._shows_error = True
        page = (settings.THEME / "error.html").read_text("utf-8")
        page = page.replace("{{ message }}", escape(message))
        for name in ("404.html", *(draft.page.file.dest_uri for draft in self._build.in_order)):
            write_file(page.encode(), str(Path(self._build.config.site_dir, name)))


def _is_stale(draft: Draft, edited: Stamps) -> bool:
    is_edited = draft.page.file.abs_src_path in edited or bool(changed(draft.inputs))
    has_failed = bool(draft.mistakes or draft.late_mistakes)
    return is_edited or has_failed or not all(is_current(run.result()) for run in draft.runs)


class _Watcher:
    """Stands in for the server's observer, which looks only twice a second.

    It compares the stamps of just the files that the build read. Unlike file-system events,
    that works on network drives and in containers too.
    """

    def __init__(self, changes: Callable[[], Stamps], at_each_look: Callable[[], None]) -> None:
        self._changes, self._at_each_look = changes, at_each_look
        self._stopping = threading.Event()
        self._handler: Any = None
        # Even the first build, before there is a server, may meet an endless loop.
        thread = threading.Thread(target=self._watch, daemon=True)
        thread.start()
        self.stop, self.join = self._stopping.set, thread.join

    def schedule(self, handler: Any, path: str, *, recursive: bool) -> None:
        self._handler = handler

    def start(self) -> None:
        """It is running already."""

    def _watch(self) -> None:
        reported: Stamps = {}
        pause = 0.0
        while not self._stopping.wait(pause):
            start = time.thread_time()
            self._at_each_look()
            if self._handler:
                changes = self._changes()
                if changes.items() - reported.items():
                    self._handler.on_any_event(FileModifiedEvent(next(iter(changes))))
                reported = changes
            # However many files there are, looking takes at most a twentieth of a core.
            pause = max(0.01, 20 * (time.thread_time() - start))
