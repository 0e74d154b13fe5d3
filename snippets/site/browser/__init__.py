"""Code that the reader runs or takes away: all that a build adds for it."""

import json
import logging
import posixpath
from typing import Any
from urllib.parse import quote

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.utils import get_relative_url, write_file

from snippets.site.browser import scripts
from snippets.site.browser.library import library
from snippets.site.browser.plan import plan
from snippets.site.browser.runtimes import cache
from snippets.site.browser.supplies import Supplies
from snippets.site.citation import Release
from snippets.site.pages import FinishedPage, FinishedSite

LIBRARY = "assets/snippets.zip"

log = logging.getLogger("mkdocs.plugins.snippets")


def context(page: FinishedPage, config: MkDocsConfig, release: Release) -> dict[str, Any]:
    """For the templates."""
    can_run = _can_run(release)
    has_blocks = can_run and any(block.is_shown for block in page.code)
    notes = plan(page.code, Supplies(config)).notes if has_blocks else {}
    return {
        "live": {
            "can_run": can_run,
            "has_code": has_blocks or (can_run and "code-exercise" in page.html),
            "notes": notes,
            "scripts": scripts.names(page),
        }
    }


def page_files(
    page: FinishedPage, config: MkDocsConfig, release: Release
) -> dict[str, str | bytes]:
    """What goes in the page's own folder."""
    if not any(block.is_shown for block in page.code):
        return {}
    supplies = Supplies(config)
    writers = {"Python": scripts.python_script, "R": scripts.r_script}
    files: dict[str, str | bytes] = {
        name: writers[language](page, supplies, release.root)
        for language, name in scripts.names(page).items()
    }
    if _can_run(release):
        made, addresses = plan(page.code, supplies), {}
        for path in sorted(made.files):
            if published := supplies.address(path):
                addresses[path] = quote(get_relative_url(published, f"{page.folder}run.json"))
            else:
                files[f"files/{path}"] = (supplies.project / path).read_bytes()
                addresses[path] = quote(f"files/{path}")
        folders = {block.workdir for block in page.code if block.is_shown}
        folders |= {step["workdir"] for step in made.steps["python"]}
        folders |= set(map(posixpath.dirname, made.files))
        # A notebook starts in its own folder, and no cell goes back there.
        home = page.code[0].workdir if page.is_notebook else ""
        steps = {
            language: [step | {"workdir": ""} if home else step for step in listed]
            for language, listed in made.steps.items()
        }
        whole = steps | {"home": home, "files": addresses, "folders": sorted(folders - {""})}
        files["run.json"] = json.dumps(whole, ensure_ascii=False)
    return files


def publish(site: FinishedSite) -> None:
    """Write what all pages share."""
    write_file(library(Supplies(site.config).project), str(site.folder / LIBRARY))
    if site.release.is_archive:
        return
    if cache.is_whole():
        cache.copy_to(site.folder / "runtimes")
    else:
        log.info("The pages have no Run button. To add it, run `snippets runtimes`; it needs npm.")


def _can_run(release: Release) -> bool:
    # A kept edition uses the runtimes of whichever site it is later published in.
    return release.is_archive or cache.is_whole()
