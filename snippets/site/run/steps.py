"""What is sent to a worker, and what comes back."""

import re
from dataclasses import dataclass, field
from typing import Literal

from snippets.site.stamps import Stamps

Kind = Literal["block", "value", "r value", "condition", "data", "literals"]
OutputKind = Literal["printed", "repr", "expected", "markdown", "html", "svg", "png"]

# Jupyter's names for outputs, the most wanted first.
MEDIA_TYPES: dict[str, OutputKind] = {
    "image/svg+xml": "svg",
    "image/png": "png",
    "text/markdown": "markdown",
    "text/latex": "markdown",
    "text/html": "html",
    "text/plain": "repr",
}


@dataclass(frozen=True)
class Step:
    """One block to run or one expression to evaluate."""

    kind: Kind
    code: str
    # Left out of comparisons, so that an edit to the prose above keeps the results.
    line: int = field(compare=False)
    spec: str = ""
    expect: str = ""
    workdir: str = ""
    width: int = 0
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
    kind: OutputKind
    content: str


@dataclass
class Result:
    text: str = ""
    number: float | None = None
    holds: bool = False
    shows_last_value: bool = False
    outputs: list[Output] = field(default_factory=list)
    error: str = ""
    # Counted from the step's first line.
    error_offset: int = 0


@dataclass
class Run:
    """The results of a job by step, and the files that its code read."""

    results: dict[int, Result] = field(default_factory=dict)
    inputs: Stamps = field(default_factory=dict)
    stopped: bool = False

    @classmethod
    def overran(cls, step: int, seconds: float) -> "Run":
        cause = (
            f"the code was still running after {seconds:g} s. "
            "To allow more, set time_limit under the snippets plugin in mkdocs.yml."
        )
        return cls({step: Result(error=cause)}, stopped=True)

    @classmethod
    def crashed(cls, step: int) -> "Run":
        cause = "the code ended its process, by an exit or a crash"
        return cls({step: Result(error=cause)}, stopped=True)

    def record(self, index: int, step: Step, result: Result) -> None:
        self.results[index] = result
        # A failed value harms nothing after it, and may yet turn out to be quoted code.
        self.stopped |= bool(result.error) and step.kind != "value"

    @property
    def failed(self) -> bool:
        return any(result.error for result in self.results.values())


def readable(text: str) -> str:
    """Output less its memory addresses, colour codes and lines that a terminal would overwrite."""
    text = re.sub(r" at 0x[0-9a-fA-F]{8,}|\x1b\[[0-9;]*[A-Za-z]", "", text)
    lines = (line.rstrip("\r").rpartition("\r")[2] for line in text.split("\n"))
    return "\n".join(lines)
