"""What the plugin takes from, and adds to, a project's MkDocs settings."""

import logging
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, cast
from urllib.parse import urlsplit

from jinja2 import Environment, FileSystemBytecodeCache
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File
from mkdocs.theme import Theme

from snippets.site.problems import Problem
from snippets.site.publish.offline import module_as_url

THEME = Path(__file__).parent / "theme"
# Parts of Material that no page loads: source maps, other languages' search, its palette.
_UNUSED = re.compile(r"assets/(javascripts/lunr/|stylesheets/palette|images/favicon|.*\.map$)")


def project(config: MkDocsConfig) -> Path:
    return Path(config.config_file_path or "mkdocs.yml").resolve().parent


def apply(config: MkDocsConfig) -> None:
    config.theme.dirs.insert(1 if config.theme.custom_dir else 0, str(THEME))
    config.theme.get_env = lambda: _environment(config)  # type: ignore[method-assign]
    # Links are checked on the finished pages, where no flag can silence the check.
    for check in ("not_found", "unrecognized_links", "absolute_links", "anchors"):
        config.validation.links[check] = logging.DEBUG
    config.validation.nav["not_found"] = logging.DEBUG


def _environment(config: MkDocsConfig) -> Environment:
    env: Any = Theme.get_env(config.theme)
    env.bytecode_cache = FileSystemBytecodeCache()
    env.loader.list_templates = lambda: _theme_files(config)
    return cast(Environment, env)


def _theme_files(config: MkDocsConfig) -> list[str]:
    """The theme's files, without a walk through Material's thousands of icons."""
    return sorted(
        {
            path.relative_to(folder).as_posix()
            for folder in map(Path, config.theme.dirs)
            for entry in folder.glob("[!.]*")
            for path in (entry.rglob("*") if entry.is_dir() else [entry])
            if path.is_file()
        }
    )


def is_used(file: File) -> bool:
    from_material = Path(file.src_dir or "").parts[-2:] == ("material", "templates")
    return not (from_material and _UNUSED.match(file.src_uri))


def missing_from_nav(items: Iterable[Any], config: MkDocsConfig) -> Iterator[Problem]:
    for item in items:
        if item.is_link and not (urlsplit(item.url).scheme or item.url.startswith("/")):
            lines = Path(config.config_file_path).read_text("utf-8-sig").split("\n")
            line = next((n for n, text in enumerate(lines, 1) if item.url in text), 1)
            yield Problem(f"mkdocs.yml:{line}", f'the nav lists "{item.url}", which is no page')
        yield from missing_from_nav(item.children or (), config)


def extend_templates(env: Environment, config: MkDocsConfig, *, has_pdf: bool) -> None:
    env.globals.update(
        has_pdf=has_pdf,
        from_folder=not config.use_directory_urls,
        module_as_url=lambda path: module_as_url(Path(config.docs_dir, path)),
    )
