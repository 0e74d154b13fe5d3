"""A notebook's worker, which is a Jupyter kernel."""

import os
import pickle
import sys
import warnings
from pathlib import Path
from typing import Any

from snippets.site.run.capture import Capture
from snippets.site.run.session import Session, is_worth_showing
from snippets.site.run.steps import Job, Result

_OPTIONS = [
    "--HistoryManager.enabled=False",
    "--InlineBackend.figure_formats=svg",
    "--IPKernelApp.capture_fd_output=False",  # its own capture can come a cell too late
    "--IPKernelApp.quiet=True",
]


def serve(job: Job, scratch: Path) -> None:
    """After each cell, judge it, evaluate the fields that follow it, and save the run."""
    os.environ["IPYTHONDIR"] = str(scratch)  # the author's start-up files must not shape the site
    sys.modules["debugpy"] = None  # type: ignore[assignment]  # slow to load, and no use here
    from ipykernel.kernelapp import IPKernelApp

    capture = Capture()
    app: Any = IPKernelApp.instance()
    app.initialize(["-f", str(scratch / "kernel.json"), *_OPTIONS])
    app.shell.enable_matplotlib("inline")
    session = Session(job, app.shell.user_ns)
    steps = list(enumerate(job.steps))
    capture.take()

    def evaluate_fields() -> None:
        while steps and steps[0][1].kind != "block" and not session.run.stopped:
            index, step = steps.pop(0)
            if session.is_reached(step):
                session.run.record(index, step, session.evaluate(step))
        (scratch / "run.pickle").write_bytes(pickle.dumps(session.run))

    def after_cell(outcome: Any) -> None:
        session.note(outcome.error_before_exec or outcome.error_in_exec)
        if not outcome.info.store_history:
            return  # a magic such as %%capture ran its body as a cell within the cell
        sys.stdout.write(capture.take())
        index, step = steps.pop(0)
        result = Result(shows_last_value=is_worth_showing(outcome.result))
        session.judge(step, result)
        session.run.record(index, step, result)
        evaluate_fields()

    def note_traceback(exc_tuple: Any = None, *_: Any, **__: Any) -> None:
        session.note((exc_tuple or sys.exc_info())[1])

    # An error in drawing or displaying is only shown by IPython, and never fails the cell.
    app.shell.showtraceback = note_traceback
    # IPython's own `exit` ends the kernel quietly, and its advice on exiting would hide the cause.
    app.shell.user_ns.update(exit=sys.exit, quit=sys.exit)
    warnings.filterwarnings("ignore", "To exit: use")
    app.shell.events.register("post_run_cell", after_cell)
    evaluate_fields()
    app.start()
