"""Telling whether a file or folder has changed since it was read."""

import os
from collections.abc import Callable, Hashable, Iterable
from os import stat  # bound before it is traced
from stat import S_ISDIR

Stamps = dict[str, Hashable]


def _entries(folder: str) -> tuple[str, ...]:
    """A folder's names, less those that editors and Python leave lying about."""
    return tuple(
        name
        for name in sorted(os.listdir(folder))  # noqa: PTH208
        if not (name.startswith((".", "#")) or name.endswith("~") or name == "__pycache__")
    )


def stamp(path: str) -> Hashable:
    """A value that changes with the file or the folder's listing; None if there is neither."""
    try:
        status = stat(path)  # noqa: PTH116 (runs many times a second under `mkdocs serve`)
        if S_ISDIR(status.st_mode):
            return _entries(path)
    except OSError:
        return None
    return f"{status.st_mtime_ns} {status.st_ctime_ns} {status.st_size} {status.st_ino}"


def stamp_trees(
    roots: Iterable[str], is_wanted: Callable[[str, Hashable], bool] = lambda *_: True
) -> Stamps:
    """The stamps of these paths and of everything below them that is wanted."""
    stamps: Stamps = {}
    paths = list(roots)
    for path in paths:
        if is_wanted(path, found := stamp(path)):
            stamps[path] = found
            paths += [f"{path}{os.sep}{name}" for name in found] if isinstance(found, tuple) else []
    return stamps


def changed(stamps: Stamps) -> Stamps:
    """The present stamps of the paths that no longer match."""
    return {path: now for path, then in stamps.items() if (now := stamp(path)) != then}
