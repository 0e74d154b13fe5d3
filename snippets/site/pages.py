"""Finished pages: all that templates, citations, search and the handout may know of a build."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from mkdocs.config.defaults import MkDocsConfig

from snippets.site.citation import Release
from snippets.site.run.steps import Rehearsed


@dataclass(frozen=True)
class Item:
    """A numbered equation, figure, table or exercise."""

    url: str
    label: str
    kind: str
    number: str


@dataclass(frozen=True)
class Code:
    """A block or an R tab that readers get. A shown one is in a <div> with this `data-block`."""

    index: int
    language: Literal["python", "r"]
    code: str
    is_shown: bool
    expect: str
    workdir: str  # from the project's folder
    rehearsed: Rehearsed
    is_run: bool = True  # by the build, and so before later blocks in the browser


@dataclass(frozen=True)
class FinishedPage:
    source: str  # lesson/pmf.md
    path: str  # lesson/pmf/index.html
    url: str  # lesson/pmf/
    canonical_url: str | None
    # Where the page's own files go, as seen from the site's root and from the page.
    folder: str
    files_url: str
    is_home: bool
    is_notebook: bool
    title: str
    number: str
    meta: dict[str, Any]
    html: str
    has_math: bool
    items: list[Item]
    code: list[Code]
    explorers: list[str]
    files: dict[str, str]  # the downloads that its blocks printed, by name


@dataclass(frozen=True)
class FinishedSite:
    config: MkDocsConfig
    release: Release
    pages: list[FinishedPage]  # in the order of the nav

    @property
    def folder(self) -> Path:
        """Where the build is being written."""
        return Path(self.config.site_dir)
