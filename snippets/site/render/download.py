"""The executed .ipynb that a notebook's page offers."""

import json
import re
from collections.abc import Callable
from html import escape
from itertools import count
from typing import Any

from snippets.site.read.document import Cell, Document
from snippets.site.read.nodes import Container, Math, Node, Reference, Value
from snippets.site.render.compose import Composer
from snippets.site.render.mathml import number_as_latex
from snippets.site.run.steps import MEDIA_TYPES, Output

_CODE = r"(?P<ticks>`+).*?(?P=ticks)"
_LINK = re.compile(
    rf"{_CODE}|\\.|(?P<signs>\$\$?).*?(?P=signs)"
    r"|(?P<image>!?)\[(?P<words>[^\[\]]*)\]\((?P<link>[^\s()]+)\)",
    re.DOTALL,
)
_METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "language_info": {"name": "python"},
}


def executed_notebook(
    document: Document,
    page: Composer,
    cite: Callable[[Reference], str],
    address: Callable[[str], str | None],
) -> str:
    """`cite` words a reference; `address` makes a link absolute, where that can be done."""

    def prose(nodes: list[Node], *, in_math: bool = False) -> str:
        written = ""
        for node, following in zip(nodes, [*nodes[1:], ""], strict=False):
            match node:
                case str():
                    written += re.sub(r"\\label\{.*?\}", "", node) if in_math else _prose(node)
                case Value():
                    result = page.results[node.step]
                    if not in_math:
                        written += re.sub(r"[\\`*_\[\]$]", r"\\\g<0>", escape(result.text, False))
                    elif result.number is None:
                        written += f"\\text{{{result.text}}}"
                    else:
                        latex = number_as_latex(result.text, written, str(following))
                        written += latex.replace("−", "-")
                case Reference():
                    written += cite(node)
                case Math():
                    fence = "$$" if node.display else "$"
                    written += fence + prose(node.parts, in_math=True) + fence
                case Container(kind="if"):
                    written += prose(page.chosen(node))
                case Container():
                    written += "\n".join(prose(part.nodes) for part in node.fields)
        return written

    def relink(found: re.Match[str]) -> str:
        if not found["link"]:
            return found[0]
        url = address(found["link"])
        return f"{found['image']}[{found['words']}]({url})" if url else found["words"]

    cells: list[dict[str, Any]] = []
    executions = count(1)
    for cell in document.cells:
        if cell.block:
            cells.append(_code_cell(cell, page, next(executions)))
        captions = [node.named("Caption") for node in cell.nodes if isinstance(node, Container)]
        nodes = [n for c in captions if c for n in c.nodes] if cell.block else cell.nodes
        if nodes:
            source = _LINK.sub(relink, prose(nodes))
            cells.append({"cell_type": "markdown", "metadata": {}, "source": source})
    numbered = [cell | {"id": f"cell-{number}"} for number, cell in enumerate(cells, 1)]
    notebook = {"cells": numbered, "metadata": _METADATA, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"


def _prose(text: str) -> str:
    """Jupyter would show a heading's {#anchor}, and take any two dollar signs for math."""
    text = re.sub(rf"(?s){_CODE}|\$", lambda found: found[0] if found["ticks"] else r"\$", text)
    return re.sub(r"(?m) *\{ *#[\w-]+ *\}$", "", text)


def _code_cell(cell: Cell, page: Composer, number: int) -> dict[str, Any]:
    assert cell.block
    source, outputs = cell.block.code, page.results[cell.block.step].outputs
    metadata: dict[str, Any] = (
        {"tags": ["raises-exception"]} if cell.block.options["expect"] else {}
    )
    if cell.literals_step is not None:
        literals = page.results[cell.literals_step].text
        source, outputs = (
            f"# The data, written out so that no other file is needed.\n{literals}",
            [],
        )
    return {
        "cell_type": "code",
        "execution_count": number,
        "metadata": metadata,
        "source": source,
        "outputs": [_output(output) for output in outputs],
    }


def _output(output: Output) -> dict[str, Any]:
    if output.kind in ("printed", "expected"):
        name = "stdout" if output.kind == "printed" else "stderr"
        return {"output_type": "stream", "name": name, "text": output.content}
    media = next(media for media, kind in MEDIA_TYPES.items() if kind == output.kind)
    # An SVG's metadata holds the time of the build.
    content = re.sub(r"(?s)<metadata>.*?</metadata>", "", output.content)
    return {"output_type": "display_data", "metadata": {}, "data": {media: content}}
