"""A page's file, and the place in it of each mistake."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from html import unescape
from pathlib import Path
from typing import Any

import yaml

from snippets.site.problems import Mistake, Problem
from snippets.site.read.document import Document
from snippets.site.read.stash import MARK, UNDISGUISE, Block, Entry, RTab, Stash
from snippets.site.run.tracing import from_project

MAX_BYTES = 50_000_000
_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?\n)(?:---|\.\.\.)[ \t]*\n", re.DOTALL)
_RESERVED = re.compile("[\ufdd0-\ufdef]")


@dataclass
class Source:
    name: str
    text: str = ""
    markdown: str = ""
    meta: dict[str, Any] = field(default_factory=dict)
    stash: Stash = field(default_factory=Stash)
    is_notebook: bool = False
    # An .ipynb has no useful lines, so its cells are counted as if laid end to end.
    cell_starts: list[int] = field(default_factory=list)

    def place(self, line: int) -> str:
        if cell := bisect_right(self.cell_starts, line):
            return f"{self.name}, cell {cell}, line {line - self.cell_starts[cell - 1] + 1}"
        return f"{self.name}:{line}"


def at_line(line: int) -> Entry:
    return Entry("", line=line)


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise Mistake("", f"a page may have at most {MAX_BYTES:,} bytes")
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Mistake(at_line(line), "this is not UTF-8; save the file as UTF-8") from None
    except OSError as error:
        raise Mistake("", f"cannot be read: {error.strerror}") from None
    if reserved := _RESERVED.search(text):
        line = text.count("\n", 0, reserved.start()) + 1
        raise Mistake(at_line(line), f"U+{ord(reserved[0]):X} is not a character; delete it")
    return text


def read_markdown(source: Source) -> None:
    """MkDocs would publish faulty front matter as text, and read `number: 1.10` as 1.1."""
    # The blank line keeps an opening "Note: …" from being taken for metadata.
    source.markdown = f"\n{source.text}"
    if front := _FRONT_MATTER.match(source.text):
        try:
            typed, meta = yaml.load(front[1], yaml.BaseLoader), yaml.safe_load(front[1])
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 2 if error.problem_mark else 1
            raise Mistake(at_line(line), f"the front matter is not YAML: {error.problem}") from None
        except (yaml.YAMLError, ValueError) as error:
            raise Mistake("", f"the front matter cannot be read: {error}") from None
        if isinstance(meta, dict):
            source.markdown = f"\n{source.text[front.end() :]}"
            source.meta = meta | {key: typed[key] for key in ("title", "number") if key in meta}


def check_meta(source: Source) -> None:
    if "\\val" in str(source.meta):
        raise Mistake("\\val", r"\val does not work in a page's metadata")
    if "template" in source.meta:
        raise Mistake("template", "every page uses the theme's main.html")


def included(paths: Iterable[str], project: Path) -> Iterator[Source]:
    for path in map(Path, paths):
        with suppress(Mistake):
            yield Source(from_project(path, project), read_text(path))


def locate(mistake: Mistake, sources: list[Source], documents: Iterable[Document]) -> Problem:
    """Markdown keeps no lines, so what was typed is sought in the page and in what it includes.

    The HTML tells how many times the same thing was typed before this one.
    """
    entry = Entry(mistake.at) if isinstance(mistake.at, str) else mistake.at
    below = mistake.lines_below + isinstance(entry, Block | RTab)  # the code is under the fence
    while entry.within and not isinstance(entry, RTab):
        # Within a block there are only its printed entries, which have no lines of their own.
        below = 1 if isinstance(entry.within, Block) else below + entry.lines_below
        entry = entry.within
    if entry.line is not None or not entry.source.strip():
        line = 1 if entry.line is None else entry.line
        return Problem(sources[0].place(line + below), mistake.cause)
    pattern, hits = _sought(entry.source, sources)
    if not hits and isinstance(entry, Block):  # its code came from another file
        (pattern, hits), below = _sought(entry.code, sources), below - 1
    if not hits:
        return Problem(sources[0].place(1), mistake.cause)
    if isinstance(mistake.at, str):  # a link or a label, rather than a mention of it
        hits.sort(key=lambda hit: hit[0].text[hit[1].start() - 1] not in "(\"'{")
    before = "".join(_typed_before(entry, document) for document in documents)
    source, found = hits[min(len(pattern.findall(before)), len(hits) - 1)]
    line = source.text.count("\n", 0, found.start()) + 1
    return Problem(source.place(line + below), mistake.cause)


def _sought(
    typed: str, sources: list[Source]
) -> tuple[re.Pattern[str], list[tuple[Source, re.Match[str]]]]:
    """Between its words may be an indent, or the marks of a quotation or a script's comment."""
    words = [word for word in typed.translate(UNDISGUISE).split() if word.strip(">")][:40]
    pattern = re.compile(r"[\s>#]*".join(map(re.escape, words or [">"])))
    return pattern, [(source, hit) for source in sources for hit in pattern.finditer(source.text)]


def _typed_before(entry: Entry, document: Document) -> str:
    entries = document.stash.entries
    marked = entry.within if isinstance(entry, RTab) else entry
    found = next((m for m in MARK.finditer(document.html) if entries[m[0]] is marked), None)

    def typed(mark: re.Match[str]) -> str:
        earlier = entries[mark[0]]
        tab = earlier.r_tab if isinstance(earlier, Block) else None
        return earlier.source + (f"\n{tab.source}" if tab else "")

    html = document.html[: found.start() if found else 0]
    return MARK.sub(typed, unescape(re.sub(r"</?[A-Za-z][^<>]*>", "", html)))
