"""The index for Material's search, made from each page's clean text."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from html import escape
from pathlib import Path

from snippets.site.finished import FinishedPage, FinishedSite
from snippets.site.text import flatten_math, parse

_SETTINGS = {
    "lang": ["en"],
    "separator": r"[\s\-,:;!?=\[\]()\"“”/]+|\.(?!\d)|&[lg]t;",
    "pipeline": ["stopWordFilter"],
    "fields": {"title": {"boost": 1e3}, "text": {"boost": 1.0}, "tags": {"boost": 1e6}},
}


_NOT_SEARCHED = (
    ".//svg | .//pre | .//script | .//style | .//a[@class='headerlink']"
    " | .//*[@data-search-exclude] | .//*[@class='tabbed-labels']"
)


@dataclass
class Section:
    anchor: str
    title: str
    text: str


def search_files(site: FinishedSite) -> dict[str, str]:
    index = _index(site.pages)
    scripts = {} if site.config.use_directory_urls else _scripts(index, site.folder)
    return {"search/search_index.json": index} | scripts


def _index(pages: Iterable[FinishedPage]) -> str:
    entries = []
    for page in pages:
        options = page.meta.get("search") or {}
        for place, section in enumerate(() if options.get("exclude") else _sections(page.html)):
            entry = {
                "location": f"{page.url}#{section.anchor}" if place else page.url,
                "title": section.title or escape(page.title),
                "text": section.text,
            }
            entries.append(entry | ({"boost": options["boost"]} if "boost" in options else {}))
    index = {"config": _SETTINGS, "docs": entries}
    return json.dumps(index, ensure_ascii=False, separators=(",", ":"))


@lru_cache(maxsize=1024)  # the preview indexes every page again after each edit
def _sections(html: str) -> list[Section]:
    root = parse(re.sub(r'(?s)<svg class="plot".*?</svg>', "", html))
    sections: list[Section] = []
    for element in root.xpath(_NOT_SEARCHED):
        element.drop_tree()
    flatten_math(root)
    for element in root:
        text = escape(" ".join(element.text_content().split()), quote=False)
        if element.tag in ("h1", "h2", "h3"):
            sections.append(Section(element.get("id", ""), text, ""))
        elif text and isinstance(element.tag, str):
            sections = sections or [Section("", "", "")]
            sections[-1].text += f"<p>{text}</p>"
    return sections


def _scripts(index: str, site: Path) -> dict[str, str]:
    """Material's search index and worker, as scripts that a page may include."""
    worker = next(site.glob("assets/javascripts/workers/search.*.js")).read_text("utf-8")
    return {
        "search/search_index.js": f"var __index = {index}",
        "search/worker.js": f"var searchWorkerSource = {json.dumps(worker)}",
    }
