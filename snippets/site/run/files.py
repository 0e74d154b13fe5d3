"""A worker's record of the files on which its page depends."""

import errno
import os
import re
from collections.abc import Callable, Hashable, Iterator
from os import stat  # bound before it is traced
from pathlib import Path

from snippets.site.problems import Problem
from snippets.site.run.stamps import stamp
from snippets.site.run.steps import Job, Run
from snippets.site.run.tracing import PACKAGE, Use, from_project, trace

OWN_COUNTS = "stored-counts.json"
_NO_WRITING = 'code may not write into the docs folder. Just draw a figure, or print with file="…".'
_INSTEAD_OF_SHARING = "give each its own file, or compute it in a module that both import."
_LIBRARY_CACHE = re.compile(r"[/\\](\.[^/\\]+|__pycache__|[Cc]aches?)[/\\]")


def is_library(path: str, course: str) -> bool:
    """Whether readers get this file, or the counts from it, in snippets.zip."""
    corpus = Path(os.environ.get("SNIPPETS_CORPUS", "")).expanduser()
    is_counts = Path(path) in (Path(course, OWN_COUNTS), Path(os.path.abspath(corpus)))  # noqa: PTH100
    return is_counts or path.startswith((f"{PACKAGE}{os.sep}", f"{course}{os.sep}snippets{os.sep}"))


class FileRecord:
    """Each input is also announced at once, since a worker that is killed returns no run."""

    def __init__(self, job: Job, run: Run, announce: Callable[[tuple[str, Hashable]], None]):
        self._job, self._run, self._announce = job, run, announce
        self._seen: set[str] = set()
        self._used: set[str] = set()
        self._changeable: set[str] = set()
        self._process = os.getpid()
        trace(self._note)

    def _note(self, path: str, use: Use) -> None:
        if use == "writes":
            # The next build would publish the file, whether or not its code was still there.
            if path.startswith(self._job.docs + os.sep):
                raise PermissionError(_NO_WRITING)
            self._run.written.add(path)
        else:
            self._used.add(path)
        if use != "reads":
            self._changeable.add(path)
        if path not in self._seen and os.getpid() == self._process:
            self._seen.add(path)
            if use != "writes":
                self._run.inputs[path] = now = stamp(path)
                self._announce((path, now))
        if use != "writes" and self._job.rehearses == "browser" and self._is_left_behind(path):
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)

    def _is_left_behind(self, path: str) -> bool:
        """Whether it is a file of this computer's, which no browser would find."""
        is_own = path in self._run.written or path.startswith(self._job.project + os.sep)
        is_there = isinstance(self._run.inputs.get(path), str)
        return is_there and not (is_own or is_library(path, self._job.course))

    def after_step(self) -> list[str]:
        """The files that the step used. What the page itself did to a file is not an edit."""
        inputs = self._run.inputs
        for path in inputs.keys() & (inputs if self._run.starts_programs else self._changeable):
            inputs[path] = stamp(path)
        used, self._used = self._used - self._run.written, set()
        return sorted(path for path in used if isinstance(inputs.get(path), str))


def shared_files(runs: dict[str, Run], project: Path) -> Iterator[Problem]:
    """Pages run side by side, so one would read what another wrote in the build before."""
    users: dict[str, list[str]] = {}
    for page, run in runs.items():
        for path in sorted(run.inputs.keys() | run.written):
            users.setdefault(path, []).append(page)
    for path, pages in users.items():
        for writer, event in _writers(path, pages, runs):
            name = from_project(Path(path), project)
            if not (_LIBRARY_CACHE.search(f"/{name}") or Path(path).is_dir()):
                cause = f"this page uses {name}, which {event}. Pages share nothing: "
                yield from (Problem(p, cause + _INSTEAD_OF_SHARING) for p in pages if p != writer)


def _writers(path: str, users: list[str], runs: dict[str, Run]) -> list[tuple[str, str]]:
    """A database or another program writes unseen, but the time of the change tells whose it is."""
    if known := [(page, f"{page} writes") for page in users if path in runs[page].written]:
        return known
    time = _changed_at(path)
    running = [page for page, run in runs.items() if run.start <= time <= run.end]
    with_programs = [page for page in running if runs[page].starts_programs]
    among_users = [page for page in with_programs or running if page in users]
    return [(page, f"changed while {page} ran") for page in among_users or with_programs]


def _changed_at(path: str) -> float:
    try:
        return stat(path).st_mtime  # noqa: PTH116
    except OSError:
        return 0
