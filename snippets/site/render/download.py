"""The executed .ipynb that a notebook's page offers: its Markdown as typed, with the values in."""

import json
import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Mapping
from html import escape
from textwrap import dedent
from typing import Any

from snippets.site.read import inline
from snippets.site.read.document import Document
from snippets.site.read.stash import (
    MARK,
    UNDISGUISE,
    Block,
    CellStart,
    Container,
    Entry,
    Math,
    Reference,
    Value,
)
from snippets.site.render.mathml import Typesetter
from snippets.site.run.steps import DIFFERS, Result, without_hidden_lines

_METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "language_info": {"name": "python"},
}
_CODE_SPAN = re.compile(r"(?<![\\`])(`+)(?!`)(?:[^\n]|\n(?!\n))+?(?<!`)\1(?!`)")
_ADDRESS = re.compile(r"""(\]\(<?|^ *\[[^^\]]+\]: *|\b(?:src|href)=["'])([^\s()<>"']+)""", re.M)
# What Material's Markdown has, and Jupyter's does not.
_ATTRIBUTES = re.compile(r"(?<=\))\{[^{}\n]*\}|\n *\{:? *\.[\w-]+ *\}$", re.M)
_HEADING_WITH_ANCHOR = re.compile(r"^(#.*?) *\{:? *#([\w-]+) *\}$", re.M)
_BOX = re.compile(
    r'^(?P<margin> *)(?P<sign>\?\?\?\+?|!!!|===) (?P<kind>[\w -]*)(?:"(?P<title>.*)")? *$'
    r"(?P<body>(?:\n*\n(?P=margin)    .*)*)",
    re.M,
)


def executed_notebook(
    document: Document,
    results: Mapping[Entry, Result],
    cite: Callable[[Reference], str],
    address_of: Callable[[str], str],
) -> str:
    """`cite` words a reference, and `address_of` makes a link work away from the site."""
    entries, typesetter = document.stash.entries, Typesetter()
    # Markdown has said which values, formulas and references are live, and in which cell.
    live: defaultdict[tuple[Entry | None, str], deque[Entry]] = defaultdict(deque)
    cell: Entry | None = None
    for entry in document.entries:
        cell = entry if isinstance(entry, CellStart) else cell
        live[cell, _letters(entry.source)].append(entry)

    def written(entry: Entry) -> str:
        match entry:
            case Value():
                return re.sub(r"[\\`*_\[\]$]", r"\\\g<0>", escape(results[entry].text, quote=False))
            case Reference():
                return cite(entry)
            case Math():
                latex, texts = typesetter.with_values(entry, results)
                for stand_in, part in texts.items():
                    latex = latex.replace(stand_in, written(part))
                latex = re.sub(r"\\label\{.*?\}", "", latex).replace("−", "-")
                typesetter.mathml(latex, display=entry.display)  # which may define a macro
                return f"$${latex}$$" if entry.display else f"${latex}$"
        return entry.source

    def held(typed: Entry) -> str:
        waiting = live[cell, _letters(typed.source)]
        return document.stash.hold(Entry(written(waiting.popleft()))) if waiting else typed.source

    def for_jupyter(text: str) -> str:
        text = _CODE_SPAN.sub(lambda span: document.stash.hold(Entry(span[0])), text)
        text = re.sub(inline.COMMENT, "", text, flags=re.DOTALL)
        text = inline.substitute(
            inline.substitute(text, inline.IN_PROSE, held), inline.IN_CODE, held
        )
        text = _HEADING_WITH_ANCHOR.sub(r'<a id="\2"></a>\n\n\1', _ATTRIBUTES.sub("", text))
        text = _ADDRESS.sub(lambda link: link[1] + address_of(link[2]), text)
        return unmarked(document.with_containers(text))

    def unmarked(text: str) -> str:
        text = _with_details(text)

        def typed(mark: re.Match[str]) -> str:
            if isinstance(entry := entries[mark[0]], Container):
                whole = "\n\n".join(filter(None, map(unmarked, _shown(entry))))
            else:
                whole = entry.source
            margin = re.match("[ >]*", text[text.rfind("\n", 0, mark.start()) + 1 :])
            return whole.replace("\n", f"\n{margin[0] if margin else ''}")

        return MARK.sub(typed, text).translate(UNDISGUISE).strip("\n")

    text = document.typed
    starts = [mark for mark in MARK.finditer(text) if isinstance(entries[mark[0]], CellStart)]
    cells: list[dict[str, Any]] = []
    for start, end in zip(starts, [*(mark.start() for mark in starts[1:]), None], strict=False):
        cell = entries[start[0]]
        if isinstance(cell, CellStart) and cell.block:
            number = 1 + sum(earlier["cell_type"] == "code" for earlier in cells)
            cells += _code_cell(cell.block, results, number)
        if source := for_jupyter(text[start.end() : end]):
            cells.append({"cell_type": "markdown", "metadata": {}, "source": source})
    numbered = [cell | {"id": f"cell-{number}"} for number, cell in enumerate(cells, 1)]
    notebook = {"cells": numbered, "metadata": _METADATA, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"


def _letters(typed: str) -> str:
    """Without the margins that Markdown takes off the lines of a formula."""
    return re.sub(r"\s+|(?<=\n)[ >]+", "", typed.translate(UNDISGUISE))


def _with_details(text: str) -> str:
    def details(box: re.Match[str]) -> str:
        title, body = box["title"] or box["kind"].strip().title(), dedent(box["body"])
        return box["margin"] + _folded(title, _with_details(body), is_open=box["sign"] != "???")

    return _BOX.sub(details, text)


def _folded(title: str, text: str, *, is_open: bool = False) -> str:
    opening = "<details open>" if is_open else "<details>"
    return f"{opening}<summary>{title}</summary>\n\n{text.strip()}\n\n</details>"


def _shown(box: Container) -> Iterator[str]:
    """Jupyter marks nothing, so an exercise is its question, its choices and a folded solution."""
    for part in box.fields:
        if part.name in ("", "Caption", "Starter"):
            yield part.html
        elif part.name in ("Right", "Wrong") and box.named("Right"):
            yield f"- {part.html.strip()}"
        elif part.name in ("Hint", "Solution", "Model"):
            key = box.named("Right") or box.named("Answer") if part.name == "Solution" else None
            yield _folded(part.name, f"{part.html.strip()}\n\n{key.html if key else ''}")


def _code_cell(block: Block, results: Mapping[Entry, Result], number: int) -> list[dict[str, Any]]:
    """What a tag keeps from the page stays out of the download too."""
    result = results[block]
    source = without_hidden_lines(block.code) if result.shows_code else ""
    outputs = list(result.cell_outputs)
    expected = (output.content for output in result.outputs if output.kind == "expected")
    outputs += [{"output_type": "stream", "name": "stderr", "text": text} for text in expected]
    if block.embed:
        literals = results[block.embed].text
        source = f"# These values come from the site, so its library is not needed.\n{literals}"
        outputs = []
    cells = []
    if differs := result.rehearsed.download_differs:
        cells.append({"cell_type": "markdown", "metadata": {}, "source": f"**{DIFFERS}**"})
    may_fail = differs or bool(block.options["expect"])
    tags = list(dict.fromkeys([*block.tags, *["raises-exception"] * may_fail]))
    cell = {"cell_type": "code", "execution_count": number, "source": source, "outputs": outputs}
    return (
        [*cells, cell | {"metadata": {"tags": tags} if tags else {}}] if source or outputs else []
    )
