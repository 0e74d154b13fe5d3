"""Finished pages: all that templates, citations, search and the handout may know of a build."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig

from snippets.site.citation import Release


@dataclass(frozen=True)
class Item:
    """A numbered equation, figure, table or exercise."""

    url: str
    label: str
    kind: str
    number: str


@dataclass(frozen=True)
class Code:
    """A block that ran. If it is shown, its HTML is in a <div> with this `data-block`."""

    index: int
    python: str
    r: str | None
    is_shown: bool
    expect: str
    workdir: str
    # The authored files that it read: from the project's folder, or else absolute.
    files: tuple[str, ...] = ()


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


@dataclass(frozen=True)
class FinishedSite:
    config: MkDocsConfig
    release: Release
    pages: list[FinishedPage]  # in the order of the nav

    @property
    def folder(self) -> Path:
        """Where the build is being written."""
        return Path(self.config.site_dir)
