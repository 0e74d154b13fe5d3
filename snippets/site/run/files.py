"""A worker's record of the files on which its page depends."""

import os
import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from os import stat  # bound before it is traced
from pathlib import Path
from stat import S_ISREG

from snippets.site.problems import Problem
from snippets.site.run.stamps import changed, stamp
from snippets.site.run.steps import Run
from snippets.site.run.tracing import Use, from_project, is_authored, trace

_NO_WRITING = 'code may not write into the docs folder. Just draw a figure, or print with file="…".'
_INSTEAD_OF_SHARING = "give each its own file, or compute it in a module that both import."
_LIBRARY_CACHE = re.compile(r"[/\\](\.[^/\\]+|__pycache__|[Cc]aches?)[/\\]")


class FileRecord:
    """Each input is also announced at once, since a worker that is killed returns no run."""

    def __init__(self, run: Run, docs: str, announce: Callable[[tuple[str, Hashable]], None]):
        self._run, self._docs, self._announce = run, docs + os.sep, announce
        self._seen: set[str] = set()
        self._named: set[str] = set()
        self._opened: dict[str, None] = {}
        self._process = os.getpid()
        trace(self._note)

    def _note(self, path: str, use: Use) -> None:
        if use == "writes":
            # The next build would publish the file, whether or not its code was still there.
            if path.startswith(self._docs):
                raise PermissionError(_NO_WRITING)
            self._run.written.add(path)
            if path in self._run.inputs:
                self._named.add(path)
        elif use == "reads":
            self._opened[path] = None
        else:
            self._named.add(path)
        if path not in self._seen and os.getpid() == self._process:
            self._seen.add(path)
            if use != "writes":
                self._run.inputs[path] = now = stamp(path)
                self._announce((path, now))

    def note_named(self, words: Iterable[object]) -> None:
        """Files that code or its variables name, which a C library or a child may read."""
        for path in existing_files(words):
            self._note(path, "names")

    def after_step(self) -> list[str]:
        """The files that the step read."""
        note_changes(self._run, self._named)
        opened, self._opened = self._opened.keys() - self._run.written - self._run.changed, {}
        return sorted(existing_files(opened))


def note_changes(run: Run, paths: set[str]) -> None:
    """What the page itself did to one of these inputs is not an edit."""
    now = changed({path: run.inputs[path] for path in paths & run.inputs.keys()})
    run.inputs |= now
    run.changed.update(now)


def shared_files(runs: dict[str, Run], project: Path) -> Iterator[Problem]:
    """Pages run side by side, so one would read what another wrote in the build before."""
    written = {path for run in runs.values() for path in run.written}
    for writer, run in runs.items():
        # A reader sees the change too, so a change names its maker only if no page is known to be.
        for path in sorted(run.written | (run.changed - written)):
            name = from_project(Path(path), project)
            if _LIBRARY_CACHE.search(f"/{name}") or Path(path).is_dir():
                continue
            event = f"{writer} writes" if path in written else f"changed while {writer} ran"
            cause = f"this page uses {name}, which {event}. Pages share nothing: "
            for page, other in runs.items():
                if page != writer and (path in other.inputs or path in other.written):
                    yield Problem(page, cause + _INSTEAD_OF_SHARING)


def file_names(code: str) -> list[str]:
    return re.findall(r"(?<![\w./\\:-])[\w./\\:-]+\.\w+", code)


def existing_files(words: Iterable[object]) -> Iterator[str]:
    for word in words:
        if isinstance(word, os.PathLike) or (isinstance(word, str) and len(word) < 300):
            try:
                path = os.path.abspath(word)  # noqa: PTH100
                if S_ISREG(stat(path).st_mode) and is_authored(path):  # noqa: PTH116
                    yield path
            except (OSError, ValueError):
                continue
