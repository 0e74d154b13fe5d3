"""What pages and notebooks share: evaluating fields, and judging how a step went."""

import json
import os
import re
import sys
import threading
import traceback
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np

from snippets.site.run.conditions import holds
from snippets.site.run.files import FileRecord
from snippets.site.run.fingerprints import fingerprints, is_inert
from snippets.site.run.isolation import Lack, isolate
from snippets.site.run.steps import (
    Job,
    Output,
    Result,
    Run,
    Step,
    readable,
    without_marks,
    without_paths,
)
from snippets.site.run.tracing import STARTS_PROGRAM, is_authored
from snippets.site.run.twins import as_data

# These speak of future versions of a library, not of the numbers.
_HARMLESS = (
    DeprecationWarning,
    PendingDeprecationWarning,
    FutureWarning,
    ImportWarning,
    ResourceWarning,
)
_BUILDER = str(Path(__file__).parents[1]) + os.sep


@dataclass
class _Incident:
    error: BaseException
    frames: list[tuple[str, int, bool]]  # file, line, whether it is page code; outermost first


class Session:
    """One page's namespace, with the errors and warnings raised by its current step."""

    def __init__(self, job: Job, namespace: dict[str, Any], build: Connection) -> None:
        self.job, self.namespace, self.run = job, namespace, Run()
        self._build, self._sending = build, threading.RLock()
        self._files = FileRecord(job, self.run, self._send)
        isolate(job)
        sys.addaudithook(self._note_program)
        self._files.after_step()
        self._index, self._is_inert = 0, False
        self._incidents: list[_Incident] = []
        # Warnings are recorded, not raised, so that no `except` can swallow one.
        warnings.simplefilter("always")
        for category in _HARMLESS:
            warnings.simplefilter("ignore", category)
        # Text stays text in our SVG, so it is the reader's fonts that need the glyph.
        warnings.filterwarnings(
            "ignore", "Glyph .* missing from font|Matplotlib currently does not"
        )
        warnings.showwarning = self._note_warning
        threading.excepthook = lambda hook: self.note(hook.exc_value)
        sys.unraisablehook = lambda hook: self.note(hook.exc_value)

    def _send(self, message: object) -> None:
        with self._sending:
            self._build.send(message)

    def _note_program(self, event: str, _: object) -> None:
        if event.startswith(STARTS_PROGRAM):
            self.run.starts_programs = True

    def blocks(self) -> Iterator[Step]:
        """Evaluates the steps in order, but yields each block, to be run and then concluded."""
        for number, step in enumerate(self.job.steps):
            self._index = number
            if self.run.stopped:
                break
            results = self.run.results
            if not all(results[index].holds == wanted for index, wanted in step.guards):
                continue
            self._send(self._index)
            self._is_inert = step.kind in ("r", "literals") or (
                step.public != step.code and is_inert(step.code, self.namespace)
            )
            if "skip-execution" in step.tags:
                self.run.record(self._index, Result(is_inert=True))
            elif step.kind == "block":
                yield step
            else:
                self.conclude(self._r_tab(step) if step.kind == "r" else self._evaluate(step))
        self._send(self.run)

    def note(self, error: BaseException | None) -> None:
        if error is not None:
            self._record(error, traceback.walk_tb(error.__traceback__))

    def _note_warning(self, message: Warning | str, *_: Any, **__: Any) -> None:
        warning = message if isinstance(message, Warning) else Warning(message)
        self._record(warning, reversed(list(traceback.walk_stack(sys._getframe()))))

    def _record(self, error: BaseException, stack: Iterable[tuple[FrameType, int]]) -> None:
        frames = [(f.f_code.co_filename, n, f.f_globals is self.namespace) for f, n in stack]
        self._incidents.append(_Incident(error, frames))

    def _evaluate(self, step: Step) -> Result:
        result = Result()
        try:
            if step.kind == "condition":
                return Result(holds=holds(step.code, self.namespace))
            value = eval(f"({step.code}\n)", self.namespace)
            spec = eval(f"f{step.spec!r}", self.namespace)
            result.text = without_marks(_written(step.kind, value, spec))
            if step.kind == "value" and _is_number(value):
                with suppress(OverflowError):
                    result.number = float(value)
        except BaseException as error:
            self.note(error)
        return result

    def _r_tab(self, step: Step) -> Result:
        """The tab's code with its values in it, and the variables that R's must equal."""
        code, *stretches = step.code.split("\0")
        lines = list(range(code.count("\n") + 1))
        for index, stretch in enumerate(stretches, self._index - len(stretches)):
            value = self.run.results[index].text
            # In R, -2^2 is −4, and x<-2 assigns.
            if value.startswith("-") and (code.endswith("<") or re.match(r" *(\^|\*\*)", stretch)):
                value = f"({value})"
            code += value.replace("\n", "\n" + " " * len(code.rpartition("\n")[2])) + stretch
            lines += lines[-1:] * value.count("\n")
            lines += range(lines[-1] + 1, lines[-1] + 1 + stretch.count("\n"))
        names = {"pi", *re.findall(r"\w+", step.code)} & self.namespace.keys()
        twins = {name: data for name in names if (data := as_data(self.namespace[name]))}
        return Result(code, typed_lines=lines, twins=twins)

    def conclude(self, result: Result) -> None:
        step = self.job.steps[self._index]
        self._judge(step, result)
        result.is_inert = self._is_inert
        if step.public is not None:
            result.fingerprints = fingerprints(step.public, self.namespace)
            self._incidents.clear()
        elif result.error and step.kind != "block":
            field = f"\\val{{{step.code}}}" if step.kind.endswith("value") else step.code
            result.error, result.error_offset = f"in {field}: {result.error}", 0
        result.files = self._files.after_step()
        self.run.record(self._index, result)
        self.run.stopped &= not self.job.rehearses  # a reader goes on to the next block

    def _judge(self, step: Step, result: Result) -> None:
        """Fail the result on anything unexpected, or on the absence of what was expected."""
        incidents, self._incidents = self._incidents, []
        for incident in incidents:
            if step.expect not in (kind.__name__ for kind in type(incident.error).__mro__):
                result.error, result.error_offset = self._explain(step, incident)
                result.lack = _lack(incident.error)
                return
        shown = dict.fromkeys(_headline(incident.error) for incident in incidents)
        result.outputs += [
            Output("expected", without_paths(line, self.job, step)) for line in shown
        ]
        if step.expect and step.kind == "block" and not incidents:
            result.error = f"this code is marked to show a {step.expect}, but raised none"

    def _explain(self, step: Step, incident: _Incident) -> tuple[str, int]:
        error = incident.error
        in_page = [(file, line) for file, line, is_page in incident.frames if is_page]
        within = [line for file, line in in_page if file == in_page[0][0]]
        modules = [
            (file, line)
            for file, line, is_page in incident.frames
            if not is_page and _is_module(file)
        ]
        if isinstance(error, SyntaxError) and error.lineno:
            if in_page and _is_module(error.filename or ""):
                modules.append((error.filename or "", error.lineno))
            within = within or [error.lineno]
        offset = within[-1] - 1 if within else 0
        cause = _headline(error)
        if step.kind == "block":
            cause += "".join(f"\n    {line.strip()}" for line in step.code.split("\n")[offset:][:1])
        if modules and in_page:
            file, line = modules[-1]
            cause += f"\n    raised in {file.removeprefix(self.job.project + os.sep)}:{line}"
        return cause, offset


def _lack(error: BaseException) -> str:
    """What an error shows to be missing, if anything."""
    match error:
        case ModuleNotFoundError(name=str(name)):
            return "the site's builder" if name.startswith("snippets.") else name.partition(".")[0]
        case FileNotFoundError(filename=str(name)):
            return f"the file {Path(name).name}"
        case NameError(name="get_ipython"):
            return "Jupyter"
    return str(error) if isinstance(error, Lack) else ""


def _is_module(file: str) -> bool:
    return Path(file).is_file() and is_authored(file) and not file.startswith(_BUILDER)


def _headline(error: BaseException) -> str:
    if isinstance(error, SystemExit):
        return f"SystemExit: the code tried to exit with {error.code!r}"
    message = error.msg if isinstance(error, SyntaxError) else str(error)
    if isinstance(error, AssertionError):
        message = message or "this claim is false"
    return readable(f"{type(error).__name__}: {message}".removesuffix(": "))


def is_worth_showing(value: Any) -> bool:
    """False for a bare last expression that holds a matplotlib artist, or is a mere address."""
    leaves = list(_leaves(value))
    if value is None or any(map(_is_artist, leaves)):
        return False
    return not leaves or not all(re.search(r" at 0x\w+>?$", repr(leaf)) for leaf in leaves)


def _is_artist(value: Any) -> bool:
    return any(kind.__module__.startswith("matplotlib") for kind in type(value).__mro__)


def _leaves(value: Any, depth: int = 3) -> Iterator[Any]:
    if isinstance(value, dict):
        value = list(value.values())
    elif isinstance(value, np.ndarray) and value.dtype == object:
        value = list(value.flat)
    if depth and isinstance(value, list | tuple) and not _is_artist(value):
        for item in value:
            yield from _leaves(item, depth - 1)
    else:
        yield value


def _is_number(value: Any) -> bool:
    # numpy takes fractions, decimals and huge integers for objects.
    return np.asarray(value).dtype.kind in "iufO"


def _written(kind: str, value: Any, spec: str) -> str:
    from snippets import notation  # afresh, like the rest of the lesson's library

    if kind in ("value", "r value"):
        return (notation.written if kind == "value" else notation.as_r)(value, spec)
    data = json.dumps(value, default=notation.plain, allow_nan=False, separators=(",", ":"))
    if kind == "literals":
        return "\n".join(f"{name} = {plain!r}" for name, plain in json.loads(data).items())
    return data
