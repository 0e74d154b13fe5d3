"""What the Run buttons need: a note for each block that has none, and the page's run.json."""

import json
import posixpath
from typing import Any
from urllib.parse import quote

from mkdocs.utils import get_relative_url

from snippets.site.browser import scripts
from snippets.site.browser.public_files import PublicFiles
from snippets.site.browser.runtimes import cache
from snippets.site.citation import Release
from snippets.site.pages import Code, FinishedPage


def can_run(release: Release) -> bool:
    # A kept edition uses the runtimes of whichever site it is later published in.
    return release.is_archive or cache.is_whole()


def context(page: FinishedPage, release: Release) -> dict[str, Any]:
    """For the templates."""
    shown = [code for code in page.code if code.is_shown]
    runs_in_r = {code.index for code in shown if code.language == "r" and code.rehearsed.can_run}
    notes = {
        f"{code.index} {code.language}": _note(code) + " Run its R tab." * (code.index in runs_in_r)
        for code in shown
        if not code.rehearsed.can_run
    }
    return {
        "can_run": can_run(release),
        "has_code": can_run(release) and (bool(shown) or "code-exercise" in page.html),
        "notes": notes,
        "scripts": scripts.names(page),
    }


def _note(code: Code) -> str:
    if code.rehearsed.difference:
        return "This would not give the page’s result in your browser."
    return f"Needs {code.rehearsed.lack}, which the browser does not have."


def page_files(page: FinishedPage, public: PublicFiles) -> dict[str, str | bytes]:
    """The page's run.json, and the files that it names and the site does not have already."""
    files: dict[str, str | bytes] = {}
    addresses = {}
    for path in sorted({path for code in page.code for path in code.rehearsed.browser_files}):
        if published := public.addresses.get(path):
            addresses[path] = quote(get_relative_url(published, f"{page.folder}run.json"))
        else:
            files[f"files/{path}"] = (public.project / path).read_bytes()
            addresses[path] = quote(f"files/{path}")
    folders = {code.workdir for code in page.code} | set(map(posixpath.dirname, addresses))
    # A notebook starts in its own folder, and no cell goes back there.
    home = page.code[0].workdir if page.is_notebook else ""
    plan: dict[str, Any] = {"home": home, "files": addresses, "folders": sorted(folders - {""})}
    for code in page.code:
        step = {
            "index": code.index,
            "code": code.rehearsed.browser_code,
            "workdir": "" if home else code.workdir,
            "mayFail": bool(code.expect) or not code.rehearsed.can_run,
            "pastErrors": not (code.expect or code.rehearsed.can_run),
            "isReplayed": code.is_run,
        }
        plan.setdefault(code.language, []).append(step)
    return files | {"run.json": json.dumps(plan, ensure_ascii=False)}
