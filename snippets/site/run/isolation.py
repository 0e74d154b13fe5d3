"""Giving a page a clean start, and noting which files it reads."""

import multiprocessing
import os
import random
import re
import sys
import sysconfig
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType
from typing import Any

import matplotlib as mpl
import numpy as np

from snippets.site.run.steps import Job
from snippets.site.stamps import Stamps, stamp

_PACKAGE = Path(__file__).parents[2]
_NO_WRITING = 'code may not write into the docs folder. Just draw a figure, or print with file="…".'
_NOT_AUTHORED = (
    *(sysconfig.get_path(name) + os.sep for name in ("stdlib", "platstdlib", "purelib", "platlib")),
    *("/dev/", "/proc/", "/sys/"),
)


def is_authored(path: str) -> bool:
    """Whether a file is the lesson's own, as opposed to Python's or a dependency's."""
    return path.startswith(f"{_PACKAGE}{os.sep}") or not path.startswith(_NOT_AUTHORED)


def _style_file(project: str) -> Path:
    """The figure style, from the project's own `snippets` if it has one."""
    own = Path(project, "snippets", "figures", "matplotlibrc")
    return own if own.is_file() else _PACKAGE / "figures" / "matplotlibrc"


def isolate(job: Job) -> Stamps:
    """Prepare this process for one page. The stamps returned fill up as files are read."""
    # As in Jupyter, a notebook runs in its own folder and can import from there.
    folder = str(Path(job.docs, job.page).parent) if job.in_kernel else job.project
    os.chdir(folder)
    inputs = _record_reads(job.docs)
    _import_afresh([folder, job.project])
    _seed(job.page)
    if sys.platform == "linux":
        # No other way can hand a block's own functions to a process that it starts.
        multiprocessing.set_start_method("fork", force=True)
    np.set_printoptions(legacy="1.25")  # 0.5, not np.float64(0.5)
    style = mpl.rc_params_from_file(_style_file(job.project), use_default_template=False)
    mpl.rcParams.update(style)
    return inputs


def _import_afresh(folders: list[str]) -> None:
    # The project's own modules win over installed ones, however MkDocs was started.
    sys.path[:0] = folders
    # Listing these folders again notes them as inputs, so that a new module is noticed.
    for folder in [f for f in sys.path_importer_cache if is_authored(f + os.sep)]:
        del sys.path_importer_cache[folder]
    for name in list(sys.modules):
        if name.partition(".")[0] == "snippets" and not name.startswith("snippets.site"):
            del sys.modules[name]

    # Cached bytecode misses an edit of the same size made within the same second.
    cached_code = SourceFileLoader.get_code

    def get_code(self: SourceFileLoader, fullname: str) -> CodeType | None:
        if is_authored(self.path):
            return compile(self.get_data(self.path), self.path, "exec", dont_inherit=True)
        return cached_code(self, fullname)

    SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]


def _seed(page: str) -> None:
    """Make unseeded draws repeat from build to build, and differ from page to page."""
    entropy = random.Random(page).getrandbits
    random.seed(entropy(64))
    np.random.seed(entropy(32))
    np.random.bit_generator.randbits = entropy  # type: ignore[attr-defined]


def _record_reads(docs: str) -> Stamps:
    inputs: Stamps = {}
    seen: set[str] = set()

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event not in ("open", "os.listdir", "os.scandir") or isinstance(arguments[0], int):
            return
        path = os.path.abspath(os.fsdecode(arguments[0] or "."))  # noqa: PTH100
        is_new = path not in seen and is_authored(path)
        seen.add(path)
        if event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR):
            # The next build would publish the file, whether or not its code was still there.
            if path.startswith(docs + os.sep):
                raise PermissionError(_NO_WRITING)
            inputs.pop(path, None)
        elif is_new:
            inputs[path] = stamp(path)

    sys.addaudithook(audit)
    return inputs


def named_files(code: str) -> list[str]:
    """Files that code mentions by name, which a C library or a child process may have read."""
    words = dict.fromkeys(re.findall(r"[\w./\\:-]+\.\w+", code))
    return [os.path.abspath(word) for word in words if os.path.isfile(word)]  # noqa: PTH100, PTH113
