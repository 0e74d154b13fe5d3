"""Sending a notebook's cells to its kernel."""

import json
import logging
import os
from contextlib import suppress
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from snippets.site.run.steps import Job, Output, Result, readable, undated

_SILENT = logging.Logger("nbclient", logging.CRITICAL)


class Kernel(AsyncKernelManager):
    """The way to a kernel that the pool starts and ends."""

    has_kernel = True
    worker: BaseProcess

    def __init__(self, scratch: Path) -> None:
        transport = "ipc" if os.name == "posix" else "tcp"
        super().__init__(connection_file=str(scratch / "kernel.json"), transport=transport)
        self.ip = str(scratch / "socket") if transport == "ipc" else "127.0.0.1"
        self.write_connection_file()

    async def _async_is_alive(self) -> bool:
        return self.worker.is_alive()

    is_alive = _async_is_alive


def send_cells(job: Job, kernel: Kernel) -> dict[int, list[Any]]:
    """Each cell's outputs, by step. Errors pass, because the kernel judges them."""
    cells = {
        index: new_code_cell(step.code, metadata={"tags": list(step.tags)})
        for index, step in enumerate(job.steps)
        if step.kind == "block"
    }
    notebook = new_notebook()
    notebook.cells = list(cells.values())
    client = NotebookClient(notebook, km=kernel, allow_errors=True, log=_SILENT)
    with suppress(RuntimeError):  # how the Jupyter libraries report a kernel that has gone
        client.execute()
    if client.kc:
        client.kc.stop_channels()
    return {index: cell.outputs for index, cell in cells.items()}


def add_outputs(result: Result, outputs: list[Any]) -> None:
    kept: list[Any] = []
    for output in outputs:
        if output.output_type == "stream":
            # A kernel cuts a stream wherever its timer falls.
            joins = kept and kept[-1].get("name") == output.name
            output.text = readable((kept.pop().text if joins else "") + output.text)
        elif output.output_type == "error":
            continue
        elif output.output_type == "execute_result" and list(output.data) == ["text/plain"]:
            if not result.last_value:
                continue
        elif form := next((media for media in output.data if media.startswith("image/")), None):
            output.data[form] = undated(output.data[form])
            # A bare `fig` is drawn once as the value and once as an open figure.
            values = (earlier for earlier in kept if earlier.output_type == "execute_result")
            if any(value.data.get(form) == output.data[form] for value in values):
                continue
        kept.append(output)
    result.outputs[:0] = [Output("jupyter", json.dumps(output)) for output in kept]
