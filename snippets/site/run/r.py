"""Running a page's R tabs, and holding their variables to those of the Python beside them."""

import json
import math
import os
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from snippets.site.run.files import existing_files, file_names, note_changes
from snippets.site.run.stamps import stamp
from snippets.site.run.steps import Job, Output, Result, Run, overran, r_tabs, readable

_DRIVER = Path(__file__).with_name("tabs.R")


def run_tabs(
    rscript: str,
    job: Job,
    run: Run,
    time_limit: float,
    supervised: Callable[[int], AbstractContextManager[None]],
) -> None:
    tabs = r_tabs(job, run)
    with tempfile.TemporaryDirectory() as scratch:
        plan, named = [], set()
        for index, result in tabs.items():
            step = job.steps[index]
            folder = Path(job.project, step.workdir)
            for path in _named_paths(result.text, folder):
                named.add(path)
                run.inputs.setdefault(path, stamp(path))
            Path(scratch, f"{index}.R").write_text(result.text, "utf-8")
            plan += [str(index), str(folder), str(bool(step.expect)).upper()]
        plan_file = Path(scratch, "plan")
        plan_file.write_text("\n".join(plan) + "\n", "utf-8")
        with (
            Path(scratch, "log").open("w") as log,
            subprocess.Popen(
                [rscript, "--vanilla", str(_DRIVER), scratch],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=os.environ | {"LANGUAGE": "en", "LC_ALL": "C.UTF-8"},
                start_new_session=True,
            ) as process,
            supervised(process.pid),
        ):
            cause = _wait(process, Path(scratch), time_limit)
        note_changes(run, named)
        for index, result in tabs.items():
            if not (report := Path(scratch, f"{index}.json")).exists():
                return run.fail(index, f"in R, {cause}")
            printed = report.with_suffix(".txt").read_text("utf-8", errors="replace")
            _judge(result, json.loads(report.read_text("utf-8")), printed)
            result.error_offset = result.typed_lines[result.error_offset]
            run.record(index, result)
            if run.stopped:
                break


def _named_paths(code: str, folder: Path) -> Iterator[str]:
    """R cannot be traced, so any plain string may be a file or a folder, even one yet to come."""
    yield from existing_files(folder / name for name in file_names(code))
    for _, name in re.findall(r"""(["'])([\w./ -]{1,200})\1""", code):
        if name.strip("./ "):
            yield os.path.normpath(folder / name)


def _wait(process: "subprocess.Popen[bytes]", scratch: Path, time_limit: float) -> str:
    """Why R stopped, should a tab be left unfinished. Each tab has the whole time limit."""
    finished = 0
    while True:
        try:
            process.wait(time_limit)
        except subprocess.TimeoutExpired:
            if finished == (finished := len(list(scratch.glob("*.json")))):
                return overran(time_limit)
        else:
            said = (scratch / "log").read_text("utf-8", errors="replace").strip()[-300:]
            return f"the code ended its process. {said}".strip()


def _judge(result: Result, report: dict[str, Any], printed: str) -> None:
    if printed.strip():
        result.outputs.append(Output("printed", readable(printed)))
    result.outputs += [Output("expected", readable(words)) for words in report["expected"]]
    if report["error"]:
        result.error, result.error_offset = f"in R, {report['error']}", report["line"] - 1
        return
    for name, values in report["variables"].items():
        # R has a constant called pi, so its p stands for Python's pi too.
        names = [n for n in (name, "pi" * (name == "p")) if n in result.twins]
        if names and not any(_agree(values, result.twins[twin]) for twin in names):
            python = result.twins[names[-1]]
            result.error = f"R's {name} {_difference(values, python)}, but Python's {names[-1]}"
            result.error += f" {_difference(python, values)}. Mend one, or rename one."
            lines = result.text.split("\n")
            assigning = (n for n, line in enumerate(lines) if line.startswith(f"{name} "))
            result.error_offset = next(assigning, 0)
            return


def _agree(ours: list[Any], theirs: list[Any]) -> bool:
    return len(ours) == len(theirs) and all(map(_is_same, ours, theirs))


def _is_same(one: Any, other: Any) -> bool:
    if isinstance(one, str) or isinstance(other, str):
        return bool(one == other)
    both_missing = math.isnan(one) and math.isnan(other)
    return both_missing or math.isclose(one, other, rel_tol=1e-6, abs_tol=1e-9)


def _difference(ours: list[Any], theirs: list[Any]) -> str:
    if len(ours) != len(theirs):
        return f"has {len(ours)} values"
    place = list(map(_is_same, ours, theirs)).index(False)
    return f"is {ours[place]!r}" + (f" at item {place + 1}" if len(ours) > 1 else "")
