"""What a site needs to work from a folder, where a page may load no module and fetch no page."""

import json
import re
from base64 import b64encode
from pathlib import Path

from snippets.site.pages import FinishedSite


def module_as_url(path: Path) -> str:
    """A script module, with those that it imports, as one data: address."""
    source = re.sub(
        r'(?<=from ")\./[^"]+',
        lambda found: module_as_url(path.parent / found[0]),
        path.read_text("utf-8-sig"),
    )
    return f"data:text/javascript;charset=utf-8;base64,{b64encode(source.encode()).decode()}"


def pages_as_scripts(site: FinishedSite) -> dict[str, str]:
    """Each page that a term or a reference can lead to, for showing its target in place."""
    if site.config.use_directory_urls:
        return {}
    return {
        f"{page.path}.js": f"document.currentScript.pageHtml = {json.dumps(page.html)}"
        for page in site.pages
        if page.items or page.meta.get("glossary")
    }
