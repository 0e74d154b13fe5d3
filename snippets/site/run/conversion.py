"""Jupyter's outputs, converted by mkdocs-jupyter, which applies the tags and picks each form."""

import json
import logging
import re
import tempfile
import threading
from html import escape
from pathlib import Path
from typing import Any

import lxml.html
from mkdocs_jupyter.nbconvert2 import nb2html

from snippets.site.run.steps import Job, Output, Result, Run, readable, without_marks

_TAGS = {
    "remove_cell_tags": ["remove-cell"],
    "remove_input_tags": ["remove-input"],
    "remove_all_outputs_tags": ["remove-output"],
}
_ADVICE = "Show a picture, a table or text instead, or hide it with a final `;` or remove-output."
_REQUESTS = re.compile(
    r"""<(?:script|iframe|object|embed)\b|(?:\bsrc|<link\b[^>]*\bhref)=["']?(?:https?:)?//"""
    r"""|(?:url\(|@import )["']?(?:https?:)?//""",
    re.IGNORECASE,
)
_ONE_AT_A_TIME = threading.Lock()  # mkdocs-jupyter keeps its state in globals

# It warns of pictures without a text alternative, which they get later.
logging.getLogger("traitlets").setLevel(logging.ERROR)
logging.getLogger("mkdocs.mkdocs-jupyter").setLevel(logging.WARNING)


def convert(job: Job, run: Run) -> None:
    """Replace each "jupyter" output by what the reader is to see, or fail its step."""
    results = {i: result for i, result in run.results.items() if job.steps[i].kind == "block"}
    cells = {
        index: {
            "id": f"step-{index}",
            "cell_type": "code",
            "execution_count": None,
            "metadata": {"tags": sorted(set(job.steps[index].tags))},
            "source": job.steps[index].code,
            "outputs": [json.loads(o.content) for o in result.outputs if o.kind == "jupyter"],
        }
        for index, result in results.items()
    }
    page = _as_html(list(cells.values()))
    for index, result in results.items():
        shown = page.xpath(f"//*[@id='cell-id=step-{index}']")
        try:
            _take(result, cells[index], shown[0] if shown else lxml.html.Element("div"))
        except ValueError as error:
            run.fail(index, f"{error}. {_ADVICE}")


def _as_html(cells: list[Any]) -> Any:
    notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
    with _ONE_AT_A_TIME, tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "executed.ipynb")
        path.write_text(json.dumps(notebook), "utf-8")
        html: str = nb2html(str(path), no_prompt=True, remove_tag_config=_TAGS)
    # The styles and scripts before and after the cells give way to the theme's.
    body = html[html.index('<div class="jupyter-wrapper">') : html.rindex("<!-- jupyter-wrapper")]
    return lxml.html.fromstring(body, parser=lxml.html.HTMLParser(huge_tree=True))


def _take(result: Result, cell: Any, shown: Any) -> None:
    result.shows_code = bool(shown.find_class("jp-InputArea"))
    boxes, tags = shown.find_class("jp-OutputArea-child"), cell["metadata"]["tags"]
    if {"remove-cell", "remove-output"} & set(tags):
        result.outputs = [output for output in result.outputs if output.kind == "jupyter"]
    if boxes and len(boxes) != len(cell["outputs"]):
        raise ValueError("the HTML that this code shows closes tags that it did not open")
    pairs = iter(zip(cell["outputs"], boxes, strict=False))
    outputs = []
    for output in result.outputs:
        if output.kind != "jupyter":
            outputs.append(output)
        elif (pair := next(pairs, None)) and f"remove-{pair[0].get('name')}" not in tags:
            outputs.append(_restyled(*pair))
            result.cell_outputs.append(pair[0])
    result.outputs = outputs


def _restyled(output: Any, box: Any) -> Output:
    if output["output_type"] == "stream":
        return Output("printed", output["text"])
    data = {media: without_marks(str(content)) for media, content in output["data"].items()}
    chosen = next(iter(box.find_class("jp-OutputArea-output")), lxml.html.Element("div"))
    media = chosen.get("data-mime-type")
    if media in ("text/markdown", "text/latex"):
        return Output("markdown", data[media])
    if media == "image/svg+xml":
        return Output("svg", data[media])
    if media == "text/plain" and len(data) == 1:
        return Output("repr", readable(data[media]))
    is_widget = any("jupyter.widget" in form for form in data)
    if is_widget or not (media == "text/html" or "jp-RenderedImage" in chosen.classes):
        what = "a widget" if is_widget else " or ".join(sorted(data.keys() - {"text/plain"}))
        raise ValueError(f"this code shows {what}, which a static page cannot show truly")
    if _REQUESTS.search(data.get(media, "")):
        raise ValueError("what this code shows needs a script, or a request to another host")
    for picture in chosen.xpath(".//img[starts-with(@alt, 'No description')]"):
        picture.set("alt", "An image")
    for style in chosen.xpath(".//style[@scoped]"):  # pandas', which no browser scopes
        style.drop_tree()
    inner = "".join(lxml.html.tostring(child, encoding="unicode") for child in chosen)
    return Output("html", without_marks(escape(chosen.text or "", quote=False) + inner).strip())
