"""The part of a notebook's run that lives inside its Jupyter kernel."""

import pickle
import warnings
from typing import Any

from snippets.site.run.session import Session, is_worth_showing
from snippets.site.run.steps import Job, Result


def attach(shell: Any, pickled_job: bytes, report_file: str) -> None:
    """After each cell, judge it, evaluate the fields that follow it, and save the run."""
    job: Job = pickle.loads(pickled_job)
    session = Session(job, shell.user_ns)
    steps = list(enumerate(job.steps))
    is_setup_cell = True

    def after_cell(outcome: Any) -> None:
        nonlocal is_setup_cell
        if not is_setup_cell:
            index, step = steps.pop(0)
            session.note(outcome.error_before_exec or outcome.error_in_exec)
            result = Result(shows_last_value=is_worth_showing(outcome.result))
            session.judge(step, result)
            session.run.record(index, step, result)
        is_setup_cell = False
        while steps and steps[0][1].kind != "block" and not session.run.stopped:
            index, step = steps.pop(0)
            if session.is_reached(step):
                session.run.record(index, step, session.evaluate(step))
        with open(report_file, "wb") as file:  # noqa: PTH123
            pickle.dump(session.run, file)

    def leave(code: object = None) -> None:
        raise SystemExit(code)

    # IPython's own `exit` ends the kernel quietly, after the cell.
    shell.user_ns.update(exit=leave, quit=leave)
    warnings.filterwarnings("ignore", "To exit: use")  # its advice would hide the SystemExit
    shell.events.register("post_run_cell", after_cell)
