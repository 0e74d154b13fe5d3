"""What is sent to a worker, and what comes back."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from snippets.site.run.stamps import Stamps
from snippets.site.run.twins import Data

Kind = Literal["block", "value", "r value", "r", "condition", "data", "literals"]
OutputKind = Literal["printed", "repr", "expected", "markdown", "html", "svg", "link", "jupyter"]
# What a download says above a block that failed its rehearsal.
DIFFERS = "Away from the site, the code below does not give the page's result."
# The folders of an absolute path. A name may have a space in it, but not at its end.
_FOLDERS = re.compile(
    r"""(?<![\w.:/])(?P<top>(?:/|[A-Z]:\\+)[\w.-]+[/\\]+)(?:[^/\\'"\n]*[^/\\'"\s][/\\]+)*"""
)


@dataclass(frozen=True)
class Step:
    """One block to run or one expression to evaluate."""

    kind: Kind
    code: str  # in an R tab, with a NUL for each of the values just before it
    spec: str = ""
    expect: str = ""
    workdir: str = ""
    width: int = 0
    tags: tuple[str, ...] = ()
    # The step runs only if each of these earlier conditions came out as given.
    guards: tuple[tuple[int, bool], ...] = ()
    # A block's code as readers get it. None if it is hidden, and so must never leave the build.
    public: str | None = None
    is_shown: bool = False


@dataclass(frozen=True)
class Job:
    """A rehearsal runs in a scratch `project`, but with the library and counts of the `course`."""

    page: str
    project: str
    docs: str
    steps: tuple[Step, ...]
    course: str
    is_notebook: bool
    hides_names: bool = True  # of a private corpus
    rehearses: Literal["", "download", "browser"] = ""

    @property
    def in_kernel(self) -> bool:
        return self.is_notebook and self.rehearses != "browser"

    @property
    def folder(self) -> Path:
        """Where the code starts. As in Jupyter, that is a notebook's own folder."""
        return Path(self.docs, self.page).parent if self.is_notebook else Path(self.project)


@dataclass(frozen=True)
class Output:
    """A "jupyter" output is a notebook's, as JSON, until mkdocs-jupyter has converted it."""

    kind: OutputKind
    content: str


@dataclass
class Rehearsed:
    """How a block or an R tab fares away from the build."""

    browser_code: str = ""
    lack: str = ""  # what it needs and the browser does not have
    difference: str = ""  # how its result differs for any other reason
    download_differs: bool = False
    # From the project's folder: those that the download reads, and those that the browser gets.
    files: set[str] = field(default_factory=set)
    browser_files: set[str] = field(default_factory=set)

    @property
    def can_run(self) -> bool:
        return not (self.lack or self.difference)


@dataclass
class Result:
    text: str = ""
    number: float | None = None
    holds: bool = False
    outputs: list[Output] = field(default_factory=list)
    files: list[str] = field(default_factory=list)  # the authored files that the step read
    last_value: str = ""  # of a cell, if it is worth showing
    is_inert: bool = False  # whether the step surely changed nothing
    fingerprints: dict[str, int] = field(default_factory=dict)  # of the variables that it names
    lack: str = ""  # what it failed to find, in a rehearsal
    rehearsed: Rehearsed = field(default_factory=Rehearsed)
    # For a cell: whether its tags leave its code to be seen, and its outputs for the download.
    shows_code: bool = True
    cell_outputs: list[Any] = field(default_factory=list)
    # For an R tab: the Python variables that it mentions.
    twins: dict[str, Data] = field(default_factory=dict)
    # And for each line of its code, the line that was typed, since a long value takes several.
    typed_lines: list[int] = field(default_factory=list)
    error: str = ""
    error_offset: int = 0  # counted from the step's first line


@dataclass
class Run:
    """The results of a job by step, and the files that its code read and wrote."""

    results: dict[int, Result] = field(default_factory=dict)
    inputs: Stamps = field(default_factory=dict)
    written: set[str] = field(default_factory=set)
    # Nothing says which files another program reads or writes.
    starts_programs: bool = False
    start: float = 0
    end: float = 0
    stopped: bool = False

    def record(self, index: int, result: Result) -> None:
        self.results[index] = result
        self.stopped |= bool(result.error)

    def fail(self, index: int, cause: str, offset: int = 0) -> None:
        self.record(index, Result(error=cause, error_offset=offset))


def r_tabs(job: Job, run: Run) -> dict[int, Result]:
    """The R tabs that the page reached."""
    return {index: result for index, result in run.results.items() if job.steps[index].kind == "r"}


def without_hidden_lines(code: str) -> str:
    """Less the lines that markdown-exec leaves out of the page."""
    return "\n".join(line for line in code.split("\n") if "markdown-exec: hide" not in line)


def overran(seconds: float) -> str:
    return (
        f"the code was still running after {seconds:g} s. "
        "To allow more, set time_limit under the snippets plugin in mkdocs.yml."
    )


def readable(text: str) -> str:
    """Output less its memory addresses, colour codes and lines that a terminal would overwrite."""
    text = re.sub(r" at 0x[0-9a-fA-F]{8,}(?=[>;,:])|\x1b\[[0-9;]*[A-Za-z]", "", text)
    lines = (line.rstrip("\r").rpartition("\r")[2] for line in without_marks(text).split("\n"))
    return "\n".join(lines)


def without_paths(message: str, job: Job, step: Step) -> str:
    """An error's message, less this computer's folders, which may name a person."""

    def shortened(folders: re.Match[str]) -> str:
        is_shown = folders[0] in (step.public or "")
        return folders[0] if is_shown or not Path(folders["top"]).is_dir() else "…/"

    return _FOLDERS.sub(shortened, message.replace(job.project + os.sep, ""))


def without_marks(text: str) -> str:
    """Data may hold anything, even the noncharacters of the stash."""
    return re.sub("[\ufdd0-\ufdef]", "\ufffd", text)


def undated(text: str) -> str:
    """matplotlib writes the time into each picture."""
    return re.sub("<dc:date>.*?</dc:date>", "", text) if "Matplotlib v" in text else text
