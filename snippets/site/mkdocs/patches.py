"""Every patch of MkDocs, and every call to what it does not make public."""

import logging
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

from jinja2 import Environment, FileSystemBytecodeCache
from mkdocs.commands.build import _build_page, _build_theme_template, _populate_page
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.livereload import LiveReloadServer
from mkdocs.structure import pages
from mkdocs.structure.files import File, Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.theme import Theme
from mkdocs.utils import CountHandler


class NotebookFile(File):
    def is_documentation_page(self) -> bool:
        return True


def apply(config: MkDocsConfig) -> None:
    _quicken_theme(config)
    _quicken_jupyter()
    _skip_anchor_search()


def _quicken_theme(config: MkDocsConfig) -> None:
    """Keep compiled templates, and list the theme without Material's thousands of icons."""

    def theme_files() -> list[str]:
        return sorted(
            {
                path.relative_to(folder).as_posix()
                for folder in map(Path, config.theme.dirs)
                for entry in folder.glob("[!.]*")
                for path in (entry.rglob("*") if entry.is_dir() else [entry])
                if path.is_file()
            }
        )

    def environment() -> Environment:
        env: Any = Theme.get_env(config.theme)
        env.bytecode_cache = FileSystemBytecodeCache()
        env.loader.list_templates = theme_files
        return cast(Environment, env)

    config.theme.get_env = environment  # type: ignore[method-assign]


def _skip_anchor_search() -> None:
    """We check anchors on the finished pages. MkDocs' own search is quadratic in open comments."""
    pages._RawHTMLPreprocessor.run = lambda self, lines: lines  # type: ignore[method-assign]


def _quicken_jupyter() -> None:
    """On import, mkdocs-jupyter would start all of nbconvert's exporters, and load a web server."""
    os.environ.setdefault("NBCONVERT_DISABLE_CONFIG_EXPORTERS", "1")
    modules: dict[str, Any] = sys.modules
    for optional in ("jupytext.sync_contentsmanager", "jupytext.async_contentsmanager"):
        modules.setdefault(optional, None)


def count_warnings_with(counter: CountHandler) -> None:
    """MkDocs' own strict count would abort after the site was replaced, or end the preview."""
    logger = logging.getLogger("mkdocs")
    logger.handlers = [*(h for h in logger.handlers if not isinstance(h, CountHandler)), counter]


def replace_render(page: Page, render: Callable[[], None]) -> None:
    page.render = lambda *_: render()  # type: ignore[method-assign]


def render(page: Page, config: MkDocsConfig, files: Files) -> None:
    """MkDocs' own conversion of the page's Markdown, at any time in a build."""
    before, config._current_page = config._current_page, page
    try:
        type(page).render(page, config, files)
    finally:
        config._current_page = before


def read_again(page: Page, config: MkDocsConfig, files: Files) -> None:
    _populate_page(page, config, files)


def write_again(
    stale: list[Page], config: MkDocsConfig, files: Files, nav: Navigation, env: Environment
) -> None:
    every = files.documentation_pages()
    for page in stale:
        _build_page(page, config, every, nav, env, excluded=page.file.inclusion.is_excluded())


def write_404_again(config: MkDocsConfig, files: Files, nav: Navigation, env: Environment) -> None:
    _build_theme_template("404.html", env, files, config, nav)


def take_over_server(server: LiveReloadServer, rebuild: Callable[[], None], observer: Any) -> None:
    server.builder, server.observer, server.build_delay = rebuild, observer, 0.005
    error_page = server.error_handler

    def live_error_page(code: int) -> bytes | None:
        """A tab whose page has gone must still reload when the page is back."""
        page = error_page(code) or b""
        return cast(bytes, server._inject_js_into_html(page, server._visible_epoch))

    server.error_handler = live_error_page
