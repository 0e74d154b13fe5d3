"""What the parts of a page share while it is rendered, and what they leave beside its HTML."""

from collections.abc import Callable, Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from snippets.site.pages import Code
from snippets.site.problems import Mistake
from snippets.site.read.stash import Entry, Reference, Stash
from snippets.site.render.layout import Layout
from snippets.site.run.steps import Result, Run, Step


@dataclass(frozen=True)
class Label:
    name: str
    kind: str


@dataclass(eq=False)
class Later(Entry):
    """HTML that is asked for only when all pages are rendered. It may raise a Mistake."""

    html: Callable[[], str]


@dataclass
class Rendered:
    """A page's HTML, with marks still for its references, and what goes with it."""

    stash: Stash
    html: str = ""
    headings: list[dict[str, Any]] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)
    code: list[Code] = field(default_factory=list)
    explorers: list[str] = field(default_factory=list)
    mistakes: list[Mistake] = field(default_factory=list)
    warnings: list[Mistake] = field(default_factory=list)  # which do not fail the build
    plot_count: int = 0

    def number(self, kind: str, name: str) -> str:
        """Declare a label. Its number comes later, when the whole site is known."""
        self.labels.append(Label(name, kind))
        return self.stash.hold(Reference(name, "ref", name, is_link=False))


@dataclass(frozen=True)
class Context:
    results: Mapping[Entry, Result]
    layout: Layout
    project: Path
    docs: Path
    folder: Path  # where the page's code runs
    files_url: str  # the folder of the page's own files, as seen from the page
    # Runs steps in a fresh process, under a name that is theirs alone on this page.
    run_apart: Callable[[str, tuple[Step, ...]], Future[Run]]
