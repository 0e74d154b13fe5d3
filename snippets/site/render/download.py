"""The executed .ipynb that a notebook's page offers."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from html import escape
from typing import Any
from urllib.parse import urljoin, urlsplit

from markdownify import MarkdownConverter

from snippets.site.read.document import Document
from snippets.site.read.inline import QUOTED
from snippets.site.read.stash import (
    MARK,
    Block,
    CellStart,
    Container,
    Dollar,
    Entry,
    Math,
    Reference,
    Value,
)
from snippets.site.render.mathml import Typesetter
from snippets.site.run.steps import Result

_METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "language_info": {"name": "python"},
}
# A cell whose HTML has none of these, outside code, reads in Jupyter as it was typed.
_NOT_FOR_JUPYTER = re.compile(
    r'[$\ufdd0]|class="(admonition|tabbed)|<summary|(src|href)="(?!https?:|data:|#)'
)


class _ForJupyter(MarkdownConverter):
    """The page's HTML as Markdown again, with links that work away from the site."""

    def __init__(self, address: str) -> None:
        super().__init__(heading_style="ATX", bullets="-", autolinks=False)
        self._address = address

    def _is_made_absolute(self, element: Any, name: str) -> bool:
        element[name] = urljoin(self._address, element.get(name, ""))
        return bool(urlsplit(element[name]).scheme)

    def convert_a(self, el: Any, text: str, parent_tags: Any) -> str:
        if "headerlink" in el.get("class", ()):
            return ""
        is_link = self._is_made_absolute(el, "href")
        return str(super().convert_a(el, text, parent_tags)) if is_link else text  # type: ignore[misc]

    def convert_img(self, el: Any, text: str, parent_tags: Any) -> str:
        if self._is_made_absolute(el, "src"):
            return f"![{el.get('alt', '')}]({el['src']})"
        return str(el.get("alt", ""))

    def convert_details(self, el: Any, text: str, parent_tags: Any) -> str:
        return f"\n\n<details>{text.strip()}\n\n</details>\n\n"

    def _kept(self, el: Any, text: str, parent_tags: Any) -> str:
        style = f' style="{escape(el["style"])}"' if el.get("style") else ""
        return f"<{el.name}{style}>{text}</{el.name}>" if style or el.name != "span" else text

    convert_span = convert_kbd = convert_summary = convert_sub = convert_sup = convert_u = _kept

    def escape(self, text: str, parent_tags: Any) -> str:
        return _as_text(text)


def _as_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]$]", r"\\\g<0>", escape(text, quote=False))


def _without_anchors(markdown: str) -> str:
    return re.sub(r"(?m)^(#.*?) *\{ *#[\w-]+ *\}$", r"\1", markdown)


def executed_notebook(
    document: Document,
    results: Mapping[Entry, Result],
    cite: Callable[[Reference], str],
    address: str,
) -> str:
    """`cite` words a reference. `address` is the page's, if that is known."""
    entries, converter, typesetter = document.stash.entries, _ForJupyter(address), Typesetter()

    def written(entry: Entry) -> str:
        match entry:
            case Value():
                return _as_text(results[entry].text)
            case Dollar():
                return entry.source
            case Reference():
                return cite(entry)
            case Math():
                latex, texts = typesetter.with_values(entry, results)
                for stand_in, part in texts.items():
                    latex = latex.replace(stand_in, written(part))
                latex = re.sub(r"\\label\{.*?\}", "", latex).replace("−", "-")
                typesetter.mathml(latex, display=entry.display)  # which may define a macro
                return f"$${latex}$$" if entry.display else f"${latex}$"
            case Container():
                return "\n\n".join(filter(None, map(prose, _shown(entry))))
        return ""

    def prose(html: str) -> str:
        return MARK.sub(lambda mark: written(entries[mark[0]]), converter.convert(html)).strip()

    html = document.with_containers(document.html)
    starts = [mark for mark in MARK.finditer(html) if isinstance(entries[mark[0]], CellStart)]
    cells: list[dict[str, Any]] = []
    for start, end in zip(starts, [*(mark.start() for mark in starts[1:]), None], strict=False):
        cell = entries[start[0]]
        assert isinstance(cell, CellStart)
        if cell.block:
            number = 1 + sum(earlier["cell_type"] == "code" for earlier in cells)
            cells += _code_cell(cell.block, results, number)
        own = html[start.end() : end]
        is_as_typed = not (cell.block or re.search(r":::|\]\(#", cell.typed))
        is_as_typed &= not _NOT_FOR_JUPYTER.search(re.sub(QUOTED, "", own))
        if source := _without_anchors(cell.typed) if is_as_typed else prose(own):
            cells.append({"cell_type": "markdown", "metadata": {}, "source": source})
    numbered = [cell | {"id": f"cell-{number}"} for number, cell in enumerate(cells, 1)]
    notebook = {"cells": numbered, "metadata": _METADATA, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"


def _shown(box: Container) -> Iterator[str]:
    """Jupyter marks nothing, so an exercise is its question, its choices and a folded solution."""
    for part in box.fields:
        if part.name in ("", "Caption", "Starter"):
            yield part.html
        elif part.name in ("Right", "Wrong") and box.named("Right"):
            yield f"<ul><li>{part.html}</li></ul>"
        elif part.name in ("Hint", "Solution", "Model"):
            key = box.named("Right") or box.named("Answer") if part.name == "Solution" else None
            folded = part.html + (key.html if key else "")
            yield f"<details><summary>{part.name}</summary>{folded}</details>"


def _code_cell(block: Block, results: Mapping[Entry, Result], number: int) -> list[dict[str, Any]]:
    """What a tag keeps from the page stays out of the download too."""
    result = results[block]
    source, outputs = block.code if result.shows_code else "", list(result.cell_outputs)
    expected = (output.content for output in result.outputs if output.kind == "expected")
    outputs += [{"output_type": "stream", "name": "stderr", "text": text} for text in expected]
    if block.embed:
        literals = results[block.embed].text
        source = f"# These values come from the site, so its library is not needed.\n{literals}"
        outputs = []
    tags = list(dict.fromkeys([*block.tags, *["raises-exception"] * bool(block.options["expect"])]))
    cell = {"cell_type": "code", "execution_count": number, "source": source, "outputs": outputs}
    return [cell | {"metadata": {"tags": tags} if tags else {}}] if source or outputs else []
