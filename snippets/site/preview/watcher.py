"""Noticing changes by looking, which unlike file-system events works on network drives too."""

import logging
import os
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from snippets.site.run.stamps import Stamps, stamp_trees

log = logging.getLogger("mkdocs.plugins.snippets")
# A folder with one of these in it is an environment or a built site.
_NOT_AUTHORED = {"pyvenv.cfg", "conda-meta", "sitemap.xml.gz"}
_MOST_REBUILDS = 3


class Watcher:
    """Stands in for the server's observer, which looks only twice a second.

    Each look has a thread of its own, so that a large project does not slow the look at its pages.
    """

    def __init__(self, looks: Iterable[Callable[[], Stamps]], at_each_look: Callable[[], None]):
        self._stopping = threading.Event()
        self._handler: Any = None
        self._at_each_look = at_each_look
        # Even the first build, before there is a server, may meet an endless loop.
        for look in looks:
            threading.Thread(target=self._watch, args=[look], daemon=True).start()
        self.stop = self._stopping.set

    def schedule(self, handler: Any, path: str, *, recursive: bool) -> None:
        self._handler = handler

    def start(self) -> None:
        """It is running already."""

    def join(self) -> None:
        """Its threads end with the process."""

    def _watch(self, look: Callable[[], Stamps]) -> None:
        reported: Stamps = {}
        pause = 0.0
        while not self._stopping.wait(pause):
            start = time.thread_time()
            self._at_each_look()
            if self._handler:
                changes = look()
                if changes.items() - reported.items():
                    self._handler.on_any_event(SimpleNamespace(is_directory=False))
                reported = changes
            # However many files there are, a look takes at most a twentieth of a core.
            pause = max(0.01, 20 * (time.thread_time() - start))


class OtherFiles:
    """The rest of the project, which another program or a C library may have read unseen."""

    def __init__(self) -> None:
        self._folder, self._known = "", set[str]()
        self._before: Stamps = {}
        self._rebuilds: Counter[str] = Counter()

    def begin(self, folder: Path, known: Iterable[str]) -> None:
        """All the code is about to run. The `known` paths are followed in another way."""
        self._folder, self._known = str(folder), set(known)
        self._before = self._scan()

    def changes(self, but: Callable[[str], bool]) -> Stamps:
        before, now = self._before, self._scan()
        paths = {path for path, _ in before.items() ^ now.items()}
        return {
            path: now.get(path)
            for path in paths
            if not (but(path) or self._rebuilds[path] >= _MOST_REBUILDS or _is_our_log(path))
        }

    def end(self, changed_meanwhile: Iterable[str]) -> None:
        """A file that every build changes is the code's own work, or there would be no end."""
        ignored = {path: n for path, n in self._rebuilds.items() if n >= _MOST_REBUILDS}
        self._rebuilds = Counter({path: self._rebuilds[path] + 1 for path in changed_meanwhile})
        for path in (path for path, n in self._rebuilds.items() if n == _MOST_REBUILDS):
            log.info(f"{path} changes in every build, so from now on that starts no other.")
        self._rebuilds.update(ignored)

    def _scan(self) -> Stamps:
        found = stamp_trees([self._folder], self._is_followed)
        return {path: isinstance(mark, tuple) or mark for path, mark in found.items()}

    def _is_followed(self, path: str, entries: object) -> bool:
        is_foreign = isinstance(entries, tuple) and not _NOT_AUTHORED.isdisjoint(entries)
        return path == self._folder or not (is_foreign or path in self._known)


def _is_our_log(path: str) -> bool:
    with suppress(OSError):
        return any(os.path.samestat(Path(path).stat(), os.fstat(stream)) for stream in (1, 2))
    return False
