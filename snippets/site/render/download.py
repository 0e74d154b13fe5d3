"""The executed .ipynb that a notebook's page offers."""

import json
import re
from collections.abc import Callable, Mapping
from html import escape
from typing import Any
from urllib.parse import urljoin, urlsplit

from markdownify import MarkdownConverter

from snippets.site.read.document import Document
from snippets.site.read.notebook import CellStart
from snippets.site.read.stash import MARK, Block, Container, Entry, Math, Reference, Value
from snippets.site.render.mathml import Typesetter
from snippets.site.run.steps import Result

_METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "language_info": {"name": "python"},
}
# A cell with none of these reads in Jupyter as it was typed.
_NOT_FOR_JUPYTER = re.compile(r"[$\\{]|:::|!!!|\?\?\?|===|\]\((?!https?:|data:)|\]:|(src|href)=")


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
        return f"<{el.name}>{text}</{el.name}>"

    convert_summary = convert_sub = convert_sup = convert_u = _kept

    def escape(self, text: str, parent_tags: Any) -> str:
        return _as_text(text)


def _as_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]$]", r"\\\g<0>", escape(text, quote=False))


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
                shown = (part for part in entry.fields if part.name not in ("Alt", "Explorer"))
                return "\n\n".join(filter(None, (prose(part.html) for part in shown)))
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
        is_as_typed = not (cell.block or _NOT_FOR_JUPYTER.search(cell.typed))
        if source := cell.typed if is_as_typed else prose(html[start.end() : end]):
            cells.append({"cell_type": "markdown", "metadata": {}, "source": source})
    numbered = [cell | {"id": f"cell-{number}"} for number, cell in enumerate(cells, 1)]
    notebook = {"cells": numbered, "metadata": _METADATA, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"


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
