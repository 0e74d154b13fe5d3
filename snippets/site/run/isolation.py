"""Giving a page a clean start."""

import multiprocessing
import multiprocessing.spawn
import os
import random
import sys
from importlib import import_module
from importlib.machinery import SourceFileLoader
from multiprocessing.reduction import ForkingPickler
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

import matplotlib as mpl
import numpy as np

from snippets.site.run.steps import Job
from snippets.site.run.tracing import PACKAGE, is_authored


def isolate(job: Job) -> None:
    # As in Jupyter, a notebook runs in its own folder and can import from there.
    folder = str(Path(job.docs, job.page).parent) if job.in_kernel else job.project
    os.chdir(folder)
    os.environ["SNIPPETS_COURSE"] = job.project
    _import_afresh([folder, job.project])
    _seed(job.page)
    _prepare_child_processes()
    np.set_printoptions(legacy="1.25")  # 0.5, not np.float64(0.5)
    # The figure style, from the project's own `snippets` if it has one.
    styles = (Path(root, "figures/matplotlibrc") for root in (f"{job.project}/snippets", PACKAGE))
    style = next(path for path in styles if path.is_file())
    mpl.rcParams.update(mpl.rc_params_from_file(style, use_default_template=False))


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
    vars(import_module("snippets"))["site"] = sys.modules["snippets.site"]


def _seed(page: str) -> None:
    """Make unseeded draws repeat from build to build, and differ from page to page."""
    entropy = random.Random(page).getrandbits
    random.seed(entropy(64))
    np.random.seed(entropy(32))
    np.random.bit_generator.randbits = entropy  # type: ignore[attr-defined]


def _prepare_child_processes() -> None:
    """Only a forked process has a page's own functions. Any other would wait for ever."""
    if sys.platform == "linux":
        multiprocessing.set_start_method("fork", force=True)
    prepare = multiprocessing.spawn.get_preparation_data

    def refuse_page_code(_: object, value: object) -> Any:
        if isinstance(value, FunctionType | type) and value.__module__ == "__main__":
            raise TypeError(
                f"a process that is not forked cannot see this page's {value.__name__}. "
                "Define it in a module beside mkdocs.yml, and import it."
            )
        return NotImplemented

    def prepare_unforked(name: str) -> Any:
        ForkingPickler.reducer_override = refuse_page_code  # type: ignore[method-assign]
        return prepare(name)

    multiprocessing.spawn.get_preparation_data = prepare_unforked
