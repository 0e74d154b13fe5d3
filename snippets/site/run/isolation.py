"""Giving a page a clean start."""

import builtins
import multiprocessing
import multiprocessing.spawn
import os
import random
import sys
import threading
from importlib import import_module
from importlib.machinery import PathFinder, SourceFileLoader
from multiprocessing.reduction import ForkingPickler
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

import matplotlib as mpl
import numpy as np

from snippets.site.run.steps import Job
from snippets.site.run.tracing import NOT_IN_LIBRARY, PACKAGE, STARTS_PROGRAM, is_authored


def isolate(job: Job) -> None:
    os.chdir(job.folder)
    os.environ["SNIPPETS_COURSE"] = job.course
    os.environ["SNIPPETS_HIDES_NAMES"] = "1" if job.hides_names else ""
    _import_afresh([str(job.folder), job.project], job.course)
    _seed(job.page)
    _prepare_child_processes()
    np.set_printoptions(legacy="1.25")  # 0.5, not np.float64(0.5)
    # The figure style, from the project's own `snippets` if it has one.
    styles = (Path(root, "figures/matplotlibrc") for root in (f"{job.course}/snippets", PACKAGE))
    style = next(path for path in styles if path.is_file())
    mpl.rcParams.update(mpl.rc_params_from_file(style, use_default_template=False))
    if job.rehearses == "browser":
        _keep_to_the_browser()


def _import_afresh(folders: list[str], course: str) -> None:
    # The project's own modules win over installed ones, however MkDocs was started.
    sys.path[:0] = folders
    # Listing these folders again notes them as inputs, so that a new module is noticed.
    for folder in [f for f in sys.path_importer_cache if is_authored(f + os.sep)]:
        del sys.path_importer_cache[folder]
    del sys.modules["snippets"]  # of which a worker has loaded only the builder's part

    # Cached bytecode misses an edit of the same size made within the same second.
    cached_code = SourceFileLoader.get_code

    def get_code(self: SourceFileLoader, fullname: str) -> CodeType | None:
        if is_authored(self.path):
            return compile(self.get_data(self.path), self.path, "exec", dont_inherit=True)
        return cached_code(self, fullname)

    SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]
    sys.path.insert(0, course)
    vars(import_module("snippets"))["site"] = sys.modules["snippets.site"]
    del sys.path[0]


class Lack(OSError):
    """What the code asked for, and a browser does not have."""


def _keep_to_the_browser() -> None:
    for name in [name for name in os.environ if not name.startswith("SNIPPETS_")]:
        del os.environ[name]
    usual_import = builtins.__import__

    def restricted_import(name: str, scope: Any = None, *rest: Any, **options: Any) -> Any:
        importer = scope or {}
        is_builder = importer.get("__name__", "").startswith("snippets.site")
        if not is_builder and is_authored(importer.get("__file__") or ""):
            is_relative = options.get("level") or rest[2:] not in ((), (0,))
            if not (is_relative or _is_in_browser(name)):
                raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        return usual_import(name, scope, *rest, **options)

    def refuse(_: object) -> None:
        raise Lack("a thread, another program or a connection")

    def audit(event: str, _: object) -> None:
        if event.startswith((*STARTS_PROGRAM, "socket.")):
            refuse(event)

    builtins.__import__ = restricted_import  # type: ignore[assignment]
    threading.Thread.start = refuse  # type: ignore[method-assign, assignment]
    sys.addaudithook(audit)


def _is_in_browser(module: str) -> bool:
    package, part, *_ = *module.split("."), ""
    if package == "snippets":
        return part not in NOT_IN_LIBRARY
    if package in sys.stdlib_module_names or package == "numpy":
        return True
    return PathFinder.find_spec(package, sys.path[:2]) is not None  # one of the project's own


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
