"""What is sent to a worker, and what comes back."""

import re
from dataclasses import dataclass, field
from typing import Any, Literal

from snippets.site.run.stamps import Stamps

Kind = Literal["block", "value", "r value", "r", "condition", "data", "literals"]
OutputKind = Literal["printed", "repr", "expected", "markdown", "html", "svg", "link", "jupyter"]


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


@dataclass(frozen=True)
class Job:
    page: str
    project: str
    docs: str
    steps: tuple[Step, ...]
    in_kernel: bool


@dataclass(frozen=True)
class Output:
    """A "jupyter" output is a notebook's, as JSON, until mkdocs-jupyter has converted it."""

    kind: OutputKind
    content: str


@dataclass
class Result:
    text: str = ""
    number: float | None = None
    holds: bool = False
    outputs: list[Output] = field(default_factory=list)
    files: list[str] = field(default_factory=list)  # the authored files that the step read
    shows_last_value: bool = False
    # For a cell: whether its tags leave its code to be seen, and its outputs for the download.
    shows_code: bool = True
    cell_outputs: list[Any] = field(default_factory=list)
    # For an R tab: the Python variables that it mentions, each as a flat list.
    twins: dict[str, list[Any]] = field(default_factory=dict)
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
    # While the code ran: by the code, its child or a C library, another page, or the author.
    changed: set[str] = field(default_factory=set)
    stopped: bool = False

    @property
    def is_in_doubt(self) -> bool:
        return not self.changed <= self.written

    def record(self, index: int, result: Result) -> None:
        self.results[index] = result
        self.stopped |= bool(result.error)

    def fail(self, index: int, cause: str, offset: int = 0) -> None:
        self.record(index, Result(error=cause, error_offset=offset))


def r_tabs(job: Job, run: Run) -> dict[int, Result]:
    """The R tabs that the page reached, less those that are only to be shown."""
    steps = ((index, job.steps[index]) for index in run.results)
    return {
        index: run.results[index] for index, step in steps if step.kind == "r" and not step.tags
    }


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


def without_marks(text: str) -> str:
    """Data may hold anything, even the noncharacters of the stash."""
    return re.sub("[\ufdd0-\ufdef]", "\ufffd", text)
