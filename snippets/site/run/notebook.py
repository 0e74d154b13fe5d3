"""Running a notebook's cells in a Jupyter kernel, as mkdocs-jupyter sets it up."""

import os
import pickle
from collections.abc import Callable
from pathlib import Path
from subprocess import DEVNULL
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import run_sync

from snippets.site.run.isolation import style_file
from snippets.site.run.session import without_addresses
from snippets.site.run.steps import MEDIA_TYPES, Job, Output, Result, Run

_KERNEL_OPTIONS = [
    "--HistoryManager.enabled=False",
    "--InlineBackend.figure_formats=svg",
]


class _Stopped(Exception):
    """A cell failed, so the rest are not run."""


def run_notebook(job: Job, announce: Callable[[int], None], scratch: str) -> Run:
    # The author's own Jupyter and IPython settings must not shape the site.
    os.environ.update(
        IPYTHONDIR=scratch,
        JUPYTER_CONFIG_DIR=scratch,
        MATPLOTLIBRC=str(style_file(job.project)),
        MPLBACKEND="module://matplotlib_inline.backend_inline",
    )
    manager = AsyncKernelManager(
        # With no folders to search, the kernel is this Python, whatever else is installed.
        kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
        connection_file=str(Path(scratch, "kernel.json")),
        transport="ipc" if os.name == "posix" else "tcp",
    )
    start = run_sync(manager.start_kernel)
    start(extra_arguments=_KERNEL_OPTIONS, cwd=scratch, stdout=DEVNULL, stderr=DEVNULL)
    try:
        return _execute(job, announce, manager, Path(scratch, "run.pickle"))
    finally:
        run_sync(manager.shutdown_kernel)(now=True)


def _execute(job: Job, announce: Callable[[int], None], manager: Any, report: Path) -> Run:
    # Imported late, while the kernel is starting.
    from mkdocs_jupyter.nbconvert2 import get_nbconvert_app
    from nbclient.exceptions import DeadKernelError
    from nbconvert.preprocessors.execute import ExecutePreprocessor
    from nbformat.v4 import new_code_cell, new_notebook

    setup = (
        "__import__('snippets.site.run.kernel', fromlist=['attach'])"
        f".attach(get_ipython(), {pickle.dumps(job)!r}, {str(report)!r})"
    )
    indices = [index for index, step in enumerate(job.steps) if step.kind == "block"]
    sources = [setup, *(job.steps[index].code for index in indices)]
    notebook = new_notebook(cells=[new_code_cell(source) for source in sources])
    run, current = Run(), 0

    def before(cell_index: int, **_: Any) -> None:
        nonlocal run, current
        if cell_index:
            run = pickle.loads(report.read_bytes())
            if run.stopped:
                raise _Stopped
            announce(current := indices[cell_index - 1])

    # Errors are allowed through because the kernel side judges them, expected ones included.
    settings = get_nbconvert_app(execute=True, allow_errors=True).config
    executor = ExecutePreprocessor(config=settings, on_cell_execute=before, timeout=None)
    try:
        executor.preprocess(notebook, km=manager)
        run = pickle.loads(report.read_bytes())
    except _Stopped:
        pass
    except DeadKernelError:
        run = Run({current: Result(error="the code ended its kernel")}, stopped=True)
    for index, cell in zip(indices, notebook.cells[1:], strict=True):
        if result := run.results.get(index):
            result.outputs[:0] = _outputs(cell.outputs, show_value=result.shows_last_value)
    return run


def _outputs(cell_outputs: list[Any], *, show_value: bool) -> list[Output]:
    outputs: list[Output] = []
    for output in cell_outputs:
        if output.output_type == "stream":
            # A kernel cuts a stream wherever its timer falls.
            earlier = outputs.pop().content if outputs and outputs[-1].kind == "printed" else ""
            outputs.append(Output("printed", without_addresses(earlier + output.text)))
        elif media := next((m for m in MEDIA_TYPES if m in output.get("data", {})), None):
            is_repr = media == "text/plain" and output.output_type == "execute_result"
            if show_value or not is_repr:
                outputs.append(Output(MEDIA_TYPES[media], without_addresses(output.data[media])))
    # A bare `fig` is drawn once as the value and once as an open figure.
    return [o for i, o in enumerate(outputs) if o.kind != "svg" or o not in outputs[:i]]
