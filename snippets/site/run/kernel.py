"""A notebook's worker, which is a Jupyter kernel."""

import os
import sys
import warnings
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from snippets.site.run.capture import Capture
from snippets.site.run.session import Session, is_worth_showing
from snippets.site.run.shell import make_strict
from snippets.site.run.steps import Job, Result, readable

_CD_MODULE = "IPython.core.magics.osm"
_OPTIONS = [
    "--HistoryManager.enabled=False",
    "--InlineBackend.figure_formats=svg",
    "--InteractiveShell.system_raise_on_error=True",
    "--IPKernelApp.capture_fd_output=False",  # its own capture can come a cell too late
    "--IPKernelApp.quiet=True",
    *(f"--ScriptMagics.script_paths={shell}={shell} -e" for shell in ("bash", "sh")),
]


def serve(job: Job, build: Connection, scratch: Path) -> None:
    """After each cell, judge it, and evaluate the fields that follow it."""
    os.environ["IPYTHONDIR"] = str(scratch)  # the author's start-up files must not shape the site
    sys.modules["debugpy"] = None  # type: ignore[assignment]  # slow to load, and no use here
    from ipykernel.kernelapp import IPKernelApp

    capture = Capture()
    app: Any = IPKernelApp.instance()
    app.initialize(["-f", str(scratch / "kernel.json"), *_OPTIONS])
    app.shell.enable_matplotlib("inline")
    make_strict(app.shell, scratch)
    session = Session(job, app.shell.user_ns, build)
    capture.take()
    blocks = session.blocks()

    def after_cell(outcome: Any) -> None:
        session.note(outcome.error_before_exec or outcome.error_in_exec)
        if not outcome.info.store_history:
            return  # a magic such as %%capture ran its body as a cell within the cell
        sys.stdout.write(capture.take())
        last_value = repr(outcome.result) if is_worth_showing(outcome.result) else ""
        session.conclude(Result(last_value=readable(last_value)))
        next(blocks, None)

    def note_traceback(exc_tuple: Any = None, *_: Any, **__: Any) -> None:
        session.note((exc_tuple or sys.exc_info())[1])

    # An error in drawing or displaying is only shown by IPython, and never fails the cell.
    app.shell.showtraceback = note_traceback
    # IPython's own `exit` ends the kernel quietly, and its advice on exiting would hide the cause.
    app.shell.user_ns.update(exit=sys.exit, quit=sys.exit)
    warnings.filterwarnings("ignore", "To exit: use")
    sys.addaudithook(_refuse_missing_folder)
    app.shell.events.register("post_run_cell", after_cell)
    next(blocks, None)
    app.start()


def _refuse_missing_folder(event: str, arguments: tuple[Any, ...]) -> None:
    """`%cd` only prints an OSError, and later cells would read another folder's files."""
    is_magic = event == "os.chdir" and sys._getframe(1).f_globals.get("__name__") == _CD_MODULE
    if is_magic and not Path(arguments[0]).is_dir():
        raise ValueError(f"there is no folder {arguments[0]!r} to change to")
