"""What the plugin takes from, and adds to, a project's MkDocs settings."""

import logging
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from mkdocs.config.config_options import PathSpec
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel, set_exclusions

from snippets.site.mkdocs.patches import NotebookFile
from snippets.site.problems import Problem
from snippets.site.read.notebook import is_notebook

THEME = Path(__file__).parents[1] / "theme"
# Parts of Material that no page loads: source maps, other languages' search, its palette.
_UNUSED = re.compile(r"assets/(javascripts/lunr/|stylesheets/palette|images/favicon|.*\.map$)")
# What editors and merges leave behind. A copy of a page's source has all that the page withholds.
_LEFTOVERS = "*~ ~$* [#]*# *.bak *.orig *.rej *.swp *.md.* *.ipynb.* *.py.* __pycache__/"


def project(config: MkDocsConfig) -> Path:
    return Path(config.config_file_path or "mkdocs.yml").resolve().parent


def apply(config: MkDocsConfig) -> None:
    config.theme.dirs.insert(1 if config.theme.custom_dir else 0, str(THEME))
    # Links are checked on the finished pages, where no flag can silence the check.
    for check in ("not_found", "unrecognized_links", "absolute_links", "anchors"):
        config.validation.links[check] = logging.DEBUG
    config.validation.nav["not_found"] = logging.DEBUG
    # The build typesets math itself.
    config.markdown_extensions = [
        e for e in config.markdown_extensions if e != "pymdownx.arithmatex"
    ]
    needed = {"pymdownx.superfences": "preserve_tabs", "pymdownx.tabbed": "alternate_style"}
    for extension, option in needed.items():
        config.markdown_extensions += [extension] * (extension not in config.markdown_extensions)
        config.mdx_configs.setdefault(extension, {})[option] = True
    # Or the include of a missing file would leave a gap.
    config.mdx_configs.setdefault("pymdownx.snippets", {}).setdefault("check_paths", True)


def with_notebooks(files: Files, config: MkDocsConfig) -> Files:
    """Notebooks become pages, and come first because they take longest."""
    notebooks, others = list[File](), list[File]()
    for file in filter(_is_used, files):
        if file.src_dir == config.docs_dir and is_notebook(Path(config.docs_dir, file.src_uri)):
            places = file.src_uri, file.src_dir, file.dest_dir, file.use_directory_urls
            notebooks.append(NotebookFile(*places, inclusion=file.inclusion))
        else:
            others.append(file)
    chosen = Files([*notebooks, *others])
    set_exclusions(chosen, config)
    return chosen


def exclude_leftovers(files: Files, config: MkDocsConfig) -> None:
    """A line such as `!data.bak` under exclude_docs publishes one after all."""
    patterns = PathSpec().run_validation(_LEFTOVERS.replace(" ", "\n"))
    patterns = patterns + config.exclude_docs if config.exclude_docs else patterns
    for file in files:
        is_copied = file.src_dir == config.docs_dir and not file.is_documentation_page()
        if is_copied and patterns.match_file(file.src_uri):
            file.inclusion = InclusionLevel.EXCLUDED


def _is_used(file: File) -> bool:
    from_material = Path(file.src_dir or "").parts[-2:] == ("material", "templates")
    return not (from_material and _UNUSED.match(file.src_uri))


def missing_from_nav(items: Iterable[Any], config: MkDocsConfig) -> Iterator[Problem]:
    for item in items:
        if item.is_link and not (urlsplit(item.url).scheme or item.url.startswith("/")):
            lines = Path(config.config_file_path).read_text("utf-8-sig").split("\n")
            line = next((n for n, text in enumerate(lines, 1) if item.url in text), 1)
            yield Problem(f"mkdocs.yml:{line}", f'the nav lists "{item.url}", which is no page')
        yield from missing_from_nav(item.children or (), config)
