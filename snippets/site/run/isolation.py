"""Giving a page a clean start, and noting which files it reads."""

import os
import random
import sys
import sysconfig
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType
from typing import Any

import matplotlib as mpl
import numpy as np

from snippets.site.stamps import Stamps, stamp

_PACKAGE = Path(__file__).parents[2]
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


def isolate(page: str, project: str) -> Stamps:
    """Prepare this process for one page. The stamps returned fill up as files are read."""
    os.chdir(project)
    _import_afresh(project)
    _seed(page)
    np.set_printoptions(legacy="1.25")  # 0.5, not np.float64(0.5)
    inputs = _record_reads()
    mpl.rcParams.update(mpl.rc_params_from_file(_style_file(project), use_default_template=False))
    return inputs


def _import_afresh(project: str) -> None:
    # The project's own modules win over installed ones, however MkDocs was started.
    sys.path.insert(0, project)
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


def _record_reads() -> Stamps:
    inputs: Stamps = {}
    seen: set[str] = set()

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event not in ("open", "os.listdir", "os.scandir") or isinstance(arguments[0], int):
            return
        path = os.path.abspath(os.fsdecode(arguments[0] or "."))  # noqa: PTH100
        if path not in seen and is_authored(path):
            seen.add(path)
            if event != "open" or not arguments[2] & (os.O_WRONLY | os.O_RDWR):
                inputs[path] = stamp(path)

    sys.addaudithook(audit)
    return inputs
