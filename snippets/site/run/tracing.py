"""Noting which files this process reads, looks for and writes."""

import os
import sys
import sysconfig
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from stat import S_ISDIR
from typing import Any, Literal

from snippets.site.run.stamps import Stamps, stamp

PACKAGE = Path(__file__).parents[2]
# The parts of the package that readers do not get.
NOT_IN_LIBRARY = {"site", "cli", "starter", "scaffold", "__pycache__"}
_NOT_AUTHORED = (
    *(sysconfig.get_path(name) + os.sep for name in ("stdlib", "platstdlib", "purelib", "platlib")),
    *("/dev/", "/proc/", "/sys/"),
)
# What code does to a file that it only "names" is unseen, as with a database.
Use = Literal["reads", "writes", "names"]
# Python's audit events for starting another program.
STARTS_PROGRAM = (
    "subprocess.Popen",
    "os.system",
    "os.fork",
    "os.posix_spawn",
    "os.spawn",
    "os.exec",
)


def is_authored(path: str) -> bool:
    """Whether a file is the lesson's own, as opposed to Python's or a dependency's."""
    return path.startswith(f"{PACKAGE}{os.sep}") or not path.startswith(_NOT_AUTHORED)


def from_project(path: Path, project: Path) -> str:
    """A file's name from the project's folder, or its whole path if it lies outside."""
    return (path.relative_to(project) if path.is_relative_to(project) else path).as_posix()


def trace(listener: Callable[[str, Use], None]) -> None:
    """Call the listener for each use of an authored file, from now until the process ends."""

    def note(path: Any, use: Use) -> None:
        if not isinstance(path, int):
            path = os.path.abspath(os.fsdecode(path or "."))  # noqa: PTH100
            if is_authored(path):
                listener(path, use)

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            note(arguments[0], "writes" if arguments[2] & (os.O_WRONLY | os.O_RDWR) else "reads")
        elif event in ("os.listdir", "os.scandir"):
            note(arguments[0], "reads")
        elif event == "os.rename":
            note(arguments[1], "writes")
        elif event == "sqlite3.connect":
            database = os.fsdecode(arguments[0]).removeprefix("file:").partition("?")[0]
            for suffix in ("", "-wal") if database.strip(":") not in ("", "memory") else ():
                note(database + suffix, "names")

    # Python has no audit event for the call behind `exists()` and its relatives.
    untraced_stat = os.stat

    def stat(path: Any, **options: Any) -> os.stat_result:
        try:
            status = untraced_stat(path, **options)
        except FileNotFoundError:
            note(path, "names")
            raise
        if not S_ISDIR(status.st_mode):
            note(path, "names")
        return status

    sys.addaudithook(audit)
    os.stat = stat
    for supported in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
        supported.update([stat] if untraced_stat in supported else [])


def note_reads_in(inputs: Stamps | None) -> None:
    """From now on, note there each file that this thread reads or looks for."""
    _this_thread().inputs = inputs


@cache
def _this_thread() -> threading.local:
    state = threading.local()

    def note(path: str, use: Use) -> None:
        inputs = getattr(state, "inputs", None)
        is_own = path.startswith(f"{PACKAGE}{os.sep}") or "__pycache__" in path
        if inputs is not None and use != "writes" and not is_own and path not in inputs:
            inputs[path] = None  # since stamping a folder reads it
            inputs[path] = stamp(path)

    trace(note)
    return state
