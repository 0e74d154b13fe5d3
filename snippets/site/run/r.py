"""Running a page's R tabs, and holding their variables to those of the Python beside them."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from snippets.site.run.rehearsal import IsPublic, project_files
from snippets.site.run.stamps import stamp
from snippets.site.run.steps import (
    Job,
    Output,
    Rehearsed,
    Result,
    Run,
    Step,
    overran,
    r_tabs,
    readable,
    without_hidden_lines,
    without_paths,
)
from snippets.site.run.twins import Data, difference

_DRIVER = Path(__file__).with_name("tabs.R")
_BASE_R = {
    *("base", "compiler", "datasets", "graphics", "grDevices", "grid", "methods", "splines"),
    *("stats", "stats4", "tools", "utils"),
}
_TOKEN = re.compile(
    r"""#.*|\b(?:library|require)\(["']?(?P<attached>[\w.]+)|(?<![\w.])(?P<named>[\w.]+)::"""
    r"""|(?P<quote>["'])(?P<text>(?:\\.|[^\\])*?)(?P=quote)"""
)
# R's errors have no kinds. These words mean a slip of the pen, unless Python is to show that slip.
_SLIPS = {
    r"line \d+:\d+: |unrecognized escape": ("SyntaxError", "IndentationError"),
    r"object .* not found|could not find function": ("NameError", "UnboundLocalError"),
    r"unused argument|is missing, with no default|non-function": ("TypeError",),
    r"no package called|not an exported object": ("ImportError", "ModuleNotFoundError"),
    r"cannot open file": ("OSError", "FileNotFoundError", "PermissionError"),
}
Supervised = Callable[[int], AbstractContextManager[None]]


def run_tabs(
    job: Job, run: Run, time_limit: float, supervised: Supervised, is_public: IsPublic | None
) -> None:
    """Run the tabs, if R is installed, and note what the browser would lack for each."""
    tabs = r_tabs(job, run)
    to_run = {index: result for index, result in tabs.items() if not job.steps[index].tags}
    rscript = shutil.which("Rscript")
    if rscript and to_run:
        _run(rscript, job, run, to_run, time_limit, supervised)
    earlier = Rehearsed()
    for index, result in tabs.items():
        step, rehearsed = job.steps[index], result.rehearsed
        tokens = list(_TOKEN.finditer(result.text))
        if not (rscript and index in to_run):  # R has not said which files it reads
            named = (
                os.path.normpath(job.folder / step.workdir / (t["text"] or "")) for t in tokens
            )
            result.files = [path for path in named if os.path.isfile(path)]  # noqa: PTH113
        rehearsed.files = project_files(job, result.files)
        rehearsed.browser_files = set(filter(is_public or bool, rehearsed.files))
        packages = {token["attached"] or token["named"] or "base" for token in tokens} - _BASE_R
        lacks = [f"the package {name}" for name in sorted(packages)]
        lacks += [
            f"the file {Path(p).name}" for p in sorted(rehearsed.files - rehearsed.browser_files)
        ]
        rehearsed.lack = next(filter(None, [earlier.lack, *lacks, result.lack]), "")
        rehearsed.browser_code = without_hidden_lines(result.text)
        if earlier.difference or rehearsed.browser_code != result.text:
            rehearsed.difference, rehearsed.download_differs = "it lacks R's hidden lines", True
        earlier = rehearsed if index in to_run else earlier


def _run(
    rscript: str,
    job: Job,
    run: Run,
    tabs: dict[int, Result],
    time_limit: float,
    supervised: Supervised,
) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        plan = []
        for index, result in tabs.items():
            step = job.steps[index]
            Path(scratch, f"{index}.R").write_text(result.text, "utf-8")
            plan += [str(index), str(job.folder / step.workdir), str(bool(step.expect)).upper()]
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
        for index, result in tabs.items():
            if not (file := Path(scratch, f"{index}.json")).exists():
                return run.fail(index, f"in R, {cause}")
            report = json.loads(file.read_text("utf-8"))
            _note_files(run, result, report)
            printed = file.with_suffix(".txt").read_text("utf-8", errors="replace")
            if printed.strip():
                result.outputs.append(Output("printed", readable(printed)))
            _judge(job, job.steps[index], result, report)
            result.error_offset = result.typed_lines[result.error_offset]
            run.record(index, result)
            if run.stopped:
                break


def _note_files(run: Run, result: Result, report: dict[str, Any]) -> None:
    run.written.update(map(os.path.normpath, report["written"]))
    read = {path: stamp(path) for path in set(map(os.path.normpath, report["read"])) - run.written}
    run.inputs = read | run.inputs
    result.files = sorted(path for path in read if read[path] is not None)
    if report["programs"]:
        run.starts_programs, result.lack = True, "another program"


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


def _judge(job: Job, step: Step, result: Result, report: dict[str, Any]) -> None:
    expected = [without_paths(readable(words), job, step) for words in report["expected"]]
    result.outputs += [Output("expected", words) for words in expected]
    slips = (
        f"{words}\n    The block expects a {step.expect}, and this is another mistake."
        for words in expected
        for slip, kinds in _SLIPS.items()
        if re.search(slip, words) and step.expect not in kinds
    )
    if error := report["error"] or next(slips, ""):
        result.error, result.error_offset = f"in R, {error}", report["line"] - 1
        return
    for name, data in report["variables"].items():
        # R has a constant called pi, so its p stands for Python's pi too.
        names = [n for n in (name, "pi" * (name == "p")) if n in result.twins]
        differences = [difference(Data(**data), result.twins[twin]) for twin in names]
        if names and all(differences):
            in_r, in_python = differences[-1] or ("", "")
            result.error = f"R's {name} {in_r}, but Python's {names[-1]} {in_python}."
            result.error += " Mend one, or rename one."
            lines = result.text.split("\n")
            assigning = (n for n, line in enumerate(lines) if line.startswith(f"{name} "))
            result.error_offset = next(assigning, 0)
            return
