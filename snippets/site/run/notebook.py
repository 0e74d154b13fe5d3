"""Sending a notebook's cells to its kernel, as mkdocs-jupyter sets that up."""

import logging
import math
import os
import pickle
from contextlib import suppress
from pathlib import Path
from typing import Any

from jupyter_client.manager import AsyncKernelManager
from mkdocs_jupyter.nbconvert2 import get_nbconvert_app
from nbclient.exceptions import CellTimeoutError
from nbconvert.preprocessors.execute import ExecutePreprocessor
from nbformat.v4 import new_code_cell, new_notebook

from snippets.site.run.steps import MEDIA_TYPES, Job, Output, Run, readable

# Errors are allowed through because the kernel judges them, expected ones included.
_SETTINGS = get_nbconvert_app(execute=True, allow_errors=True).config
_SILENT = logging.Logger("nbclient", logging.CRITICAL)


class _Stopped(Exception):
    """A cell failed, so the rest are not run."""


class Connection(AsyncKernelManager):
    """The way to a kernel that the pool starts and ends."""

    has_kernel = True
    worker: Any

    def __init__(self, scratch: Path) -> None:
        transport = "ipc" if os.name == "posix" else "tcp"
        super().__init__(connection_file=str(scratch / "kernel.json"), transport=transport)
        self.ip = str(scratch / "socket") if transport == "ipc" else "127.0.0.1"
        self.write_connection_file()

    async def _async_is_alive(self) -> bool:
        return bool(self.worker.is_alive())

    is_alive = _async_is_alive


def run_notebook(job: Job, kernel: Connection, scratch: Path, time_limit: float) -> Run:
    indices = [index for index, step in enumerate(job.steps) if step.kind == "block"]
    notebook = new_notebook(cells=[new_code_cell(job.steps[index].code) for index in indices])
    current = 0

    def saved_run() -> Run:
        run: Run = pickle.loads((scratch / "run.pickle").read_bytes())
        return run

    def before(cell_index: int, **_: Any) -> None:
        nonlocal current
        current = indices[cell_index]
        if saved_run().stopped:
            raise _Stopped

    executor = ExecutePreprocessor(
        config=_SETTINGS, log=_SILENT, on_cell_execute=before, timeout=math.ceil(time_limit)
    )
    try:
        with suppress(_Stopped):
            executor.preprocess(notebook, km=kernel)
    except CellTimeoutError:
        return Run.overran(current, time_limit)
    except RuntimeError:  # how the Jupyter libraries report a kernel that died
        return Run.crashed(current)
    finally:
        if executor.kc:
            executor.kc.stop_channels()
    run = saved_run()
    for index, cell in zip(indices, notebook.cells, strict=True):
        if result := run.results.get(index):
            result.outputs[:0] = _outputs(cell.outputs, show_value=result.shows_last_value)
    return run


def _outputs(cell_outputs: list[Any], *, show_value: bool) -> list[Output]:
    outputs: list[Output] = []
    for output in cell_outputs:
        if output.output_type == "stream":
            # A kernel cuts a stream wherever its timer falls.
            earlier = outputs.pop().content if outputs and outputs[-1].kind == "printed" else ""
            outputs.append(Output("printed", readable(earlier + output.text)))
        elif media := next((m for m in MEDIA_TYPES if m in output.get("data", {})), None):
            is_repr = media == "text/plain" and output.output_type == "execute_result"
            if show_value or not is_repr:
                outputs.append(Output(MEDIA_TYPES[media], readable(output.data[media])))
    # A bare `fig` is drawn once as the value and once as an open figure.
    return [o for i, o in enumerate(outputs) if o.kind != "svg" or o not in outputs[:i]]
