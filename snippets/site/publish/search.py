"""The index for Material's search engine, made from each page's clean text."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from html import escape
from pathlib import Path
from typing import Any

from snippets.site.pages import FinishedPage, FinishedSite
from snippets.site.text import flatten_math, parse_without_plots

_SETTINGS = {
    "lang": ["en"],
    # A leading zero and a minus part words too, so that 0.271 finds .271 and −.271.
    "separator": r"[\s\-−–—,:;!?=·\[\]()\"“”‘’'/]+|\.(?!\d)|(?<![\w.])0(?=\.\d)|&[lg]t;",
    "pipeline": [],
    "fields": {"title": {"boost": 1e3}, "text": {"boost": 1.0}, "tags": {"boost": 1e6}},
}
_NOT_SEARCHED = (
    ".//svg | .//pre | .//script | .//style | .//a[@class='headerlink']"
    " | .//*[@data-search-exclude] | .//*[@class='tabbed-labels']"
)
_BLOCKS = ("p", "li", "tr", "dt", "dd", "div", "br", "summary", "figcaption", "h4", "h5", "h6")
# Noncharacters, which Unicode sets aside for a program's own marks.
_BREAK, _HEADING = "\ufdd0", "\ufdd1"


@dataclass(frozen=True)
class Result:
    anchor: str
    title: str
    text: str
    boost: int = 1


def search_files(site: FinishedSite) -> dict[str, str]:
    index = _index(site.pages)
    scripts = {} if site.config.use_directory_urls else _scripts(index, site.folder)
    return {"search/search_index.json": index} | scripts


def _index(pages: Iterable[FinishedPage]) -> str:
    entries = []
    for page in pages:
        options = page.meta.get("search") or {}
        for result in () if options.get("exclude") else _results(page.html):
            entry = {
                "location": page.url + (result.anchor and f"#{result.anchor}"),
                "title": escape(result.title or page.title, quote=False),
                "text": result.text,
            }
            boost = options.get("boost", result.boost)
            entries.append(entry | ({} if boost == 1 else {"boost": boost}))
    index = {"config": _SETTINGS, "docs": entries}
    return json.dumps(index, ensure_ascii=False, separators=(",", ":"))


@lru_cache(maxsize=1024)  # the preview indexes every page again after each edit
def _results(html: str) -> list[Result]:
    """The page itself, then each of its sections, terms, numbered items and folded notes."""
    root = parse_without_plots(html)
    for number, note in enumerate(root.iter("details"), 1):
        note.set("id", note.get("id") or f"__note-{number}")  # as site.js names them
    # Of an exercise only the question is searched, so that no result gives an answer away.
    for exercise in root.find_class("exercise"):
        exercise.attrib.pop("data-search-exclude", None)
        exercise[:] = exercise.xpath(".//*[@id=$name]", name=f"{exercise.get('id')}-question")
    for element in root.xpath(_NOT_SEARCHED):
        element.drop_tree()
    flatten_math(root)
    for block in root.iter(*_BLOCKS):
        block.tail = _BREAK + (block.tail or "")
    for cell in root.iter("td", "th"):
        cell.tail = "" if cell.getnext() is None else " · "
    own = [*_take_terms(root), *_take_items(root), *_take_notes(root)]
    return [*_sections(root), *own]


def _take_terms(root: Any) -> Iterator[Result]:
    for term in root.xpath(".//dt[@id]"):
        definition = ""
        while (following := term.getnext()) is not None and following.tag == "dd":
            definition += " " + _take(following)
        yield Result(term.get("id"), _line(_take(term)), _paragraphs([definition]), boost=2)


def _take_items(root: Any) -> Iterator[Result]:
    for number in root.xpath(".//a[@class='number']"):
        label = number.get("href", "").removeprefix("#")
        for item in number.xpath("ancestor::*[@id=$label]", label=label):
            title = re.sub("[()]", "", number.get("aria-label", number.text_content()))
            number.drop_tree()
            yield Result(label, _line(title), _sentences(_take(item)))


def _take_notes(root: Any) -> Iterator[Result]:
    for note in reversed(root.xpath(".//details[summary]")):  # an inner one first
        title = _line(_take(note.find("summary")))
        if text := _sentences(_take(note)):
            yield Result(note.get("id"), title, text)


def _sections(root: Any) -> Iterator[Result]:
    starts = [("", "")]
    for heading in root.xpath(".//h1[@id] | .//h2[@id] | .//h3[@id]"):
        anchor, title = heading.get("id"), _line(heading.text_content())
        is_title = heading.tag == "h1" and starts == [("", "")]
        starts = [("", title)] if is_title else [*starts, (anchor, title)]
        heading.clear(keep_tail=True)
        heading.text = _BREAK if is_title else _HEADING
    for start, text in zip(starts, root.text_content().split(_HEADING), strict=False):
        yield Result(*start, _sentences(text))


def _take(element: Any) -> str:
    """Remove an element from its page, and return its text."""
    element.drop_tree()
    return str(element.text_content())


def _line(text: str) -> str:
    return " ".join(text.replace(_BREAK, " ").split())


def _sentences(text: str) -> str:
    """A result quotes whole paragraphs, so each sentence and table row becomes one."""
    return _paragraphs(re.split(rf"{_BREAK}|(?<=[a-z]{{2}}[.?!])\s+(?=[A-Z])", text))


def _paragraphs(texts: list[str]) -> str:
    return "".join(f"<p>{escape(line, quote=False)}</p>" for line in map(_line, texts) if line)


def _scripts(index: str, site: Path) -> dict[str, str]:
    """The index and Material's worker as a script, which a page opened from a folder may load."""
    worker = next(site.glob("assets/javascripts/workers/search.*.js")).read_text("utf-8")
    source = f"var searchFiles = {{index: {index}, worker: {json.dumps(worker)}}}"
    return {"search/search_index.js": source}
