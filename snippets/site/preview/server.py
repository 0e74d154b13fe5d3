"""`mkdocs serve`: never stale, quick after an edit, and alive through any error."""

import logging
import tempfile
import traceback
from collections.abc import Callable
from html import escape
from logging.handlers import BufferingHandler
from pathlib import Path

from mkdocs.exceptions import MkDocsException
from mkdocs.livereload import LiveReloadServer
from mkdocs.utils import write_file

from snippets.site.build import Build
from snippets.site.citation import page_context, releasing
from snippets.site.draft import Draft
from snippets.site.mkdocs import patches, settings
from snippets.site.preview.watcher import OtherFiles, Watcher
from snippets.site.problems import Problem, report
from snippets.site.run.pool import Pool, is_current
from snippets.site.run.stamps import Stamps, changed, stamp, stamp_trees

log = logging.getLogger("mkdocs.plugins.snippets")
_OVERTAKEN = "Slow code was stopped, because a newer edit is waiting. Building again."


class Preview:
    """An edit to a page, an include or a module rebuilds the pages that have it; any other, all."""

    _build: Build

    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._sources: Stamps = {}
        self._inputs: list[Stamps] = []
        self._is_built = self._shows_error = self._is_overtaken = False
        self._other_files = OtherFiles()
        self._texts: set[str] = set()  # pages, includes and modules
        self._written: set[str] = set()
        self._other_changes: Stamps = {}
        self._runs_all = True
        self._rebuilds = 0  # raised at the start of each and at its end, so odd during one
        self._watcher = Watcher([self._changes, self._look_elsewhere], self._overtake)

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
        if self._runs_all:
            self._other_files.begin(build.project, [*roots, tempfile.gettempdir()])
            self._other_changes = {}

    def end(self, problems: list[Problem]) -> None:
        drafts = self._build.in_order
        self._inputs = [draft.inputs for draft in drafts]
        runs = [run.result() for draft in drafts for run in draft.runs]
        self._texts = {path for draft in drafts for path in draft.inputs}
        self._texts |= {draft.page.file.abs_src_path or "" for draft in drafts}
        self._texts |= {path for run in runs for path in run.inputs if path.endswith(".py")}
        self._inputs += [run.inputs for run in runs]
        self._written = {path for run in runs for path in run.written}
        if self._runs_all:
            self._other_files.end(self._other_files.changes(self._is_accounted_for))
        self._is_built, self._runs_all, self._shows_error = True, False, False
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

    def _look_elsewhere(self) -> Stamps:
        """What changes during a build may yet turn out to be the code's own work, so wait."""
        rebuilds = self._rebuilds
        changes = self._other_files.changes(self._is_accounted_for)
        if rebuilds == self._rebuilds and not rebuilds % 2:
            self._other_changes = changes
        return self._other_changes

    def _is_accounted_for(self, path: str) -> bool:
        return path in self._texts or path in self._written

    def _overtake(self) -> None:
        """The author who mends an endless loop should not wait for its time limit."""
        self._is_overtaken |= self._pool.stop_slow_workers(2, lambda: bool(changed(self._sources)))

    def _rebuild(self, full_build: Callable[[], None]) -> None:
        """Never raises: the server would then leave every request hanging."""
        logged = BufferingHandler(capacity=100)
        logged.setLevel(logging.ERROR)
        logging.getLogger("mkdocs.config").addHandler(logged)
        self._rebuilds += 1
        try:
            build = self._build
            edited = changed(self._sources)
            self._runs_all |= bool(self._other_changes or self._changes().keys() - self._texts)
            self._sources = self._sources | edited
            for draft in build.in_order:
                if any(run.done() and run.result().starts_programs for run in draft.runs):
                    self._pool.forget(draft.page.file.src_uri)
            if self._runs_all:
                self._pool.forget()  # any page may have read that file, unseen
            # Another plugin may show one page's text on another.
            is_alone = list(build.config.plugins) == ["snippets"]
            was_built, self._is_built = self._is_built, False
            if was_built and is_alone and not self._runs_all:
                self._refresh([d for d in build.in_order if _is_stale(d, edited)])
            else:
                full_build()
        except MkDocsException as error:
            causes = "\n".join(record.getMessage() for record in logged.buffer)
            self._show(f"mkdocs.yml: {causes}" if causes else str(error.__context__ or error))
        except Exception as error:
            self._show("".join(traceback.format_exception_only(error)))
        finally:
            self._rebuilds += 1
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
    runs = [run.result() for run in draft.runs]
    return is_edited or has_failed or any(r.starts_programs or not is_current(r) for r in runs)
