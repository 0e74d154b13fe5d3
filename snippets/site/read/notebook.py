"""A notebook as one Markdown page, with a mark for each code cell."""

import json
import re
from pathlib import Path
from typing import Any
from urllib.parse import quote

import yaml

from snippets.site.problems import Mistake, suggestion
from snippets.site.read.fences import read_options
from snippets.site.read.inline import LABEL
from snippets.site.read.source import Source, at_line
from snippets.site.read.stash import Block, CellStart, Value

_CELL_OPTIONS = ("figure", "alt", "caption", "expect", "embed")
_SHOWN = {"exec": "on", "source": "above", "result": "text"}


def is_notebook(path: Path) -> bool:
    """True for an .ipynb, and for a .py in jupytext's percent format."""
    if path.suffix == ".py":
        return bool(re.search(rb"(?m)^(\xef\xbb\xbf)?# ?%%", path.read_bytes()))
    return path.suffix == ".ipynb"


def read_notebook(source: Source) -> None:
    source.is_notebook = True
    try:
        notebook = _load(source)
        _check_language(notebook.get("metadata", {}))
        source.meta = dict(notebook.get("metadata", {}).get("page", {}))
        source.markdown = "\n" + "\n\n".join(_cells(notebook["cells"], source))
    except (ValueError, LookupError, TypeError, AttributeError, yaml.YAMLError) as error:
        line = at_line(getattr(error, "lineno", 1))
        source.cell_starts = []
        raise Mistake(line, f"this is not a readable notebook: {error}") from None


def _load(source: Source) -> Any:
    if source.name.endswith(".ipynb"):
        notebook = json.loads(source.text)
    else:
        import jupytext

        notebook = jupytext.reads(source.text, fmt="py:percent")
    for cell in notebook["cells"]:
        cell["source"] = "".join(cell["source"]).replace("\r\n", "\n")
    return notebook


def _check_language(metadata: dict[str, Any]) -> None:
    kernel = metadata.get("kernelspec", {})
    language = kernel.get("language") or metadata.get("language_info", {}).get("name")
    language = language or {"ir": "R"}.get(kernel.get("name"), "python")
    if not language.lower().startswith("python"):
        name = kernel.get("display_name") or kernel.get("name") or language
        raise Mistake("", f'the kernel "{name}" runs {language}; only Python notebooks are built')


def _cells(cells: list[dict[str, Any]], source: Source) -> list[str]:
    is_script = source.name.endswith(".py")
    if not is_script:
        source.text = "\n".join(cell["source"] for cell in cells)
    lines, line = source.text.split("\n"), 1
    parts = []
    for cell in cells:
        text, metadata = cell["source"], cell.get("metadata", {})
        if is_script:
            # Jupytext keeps no positions, but a line is at most commented out in the file.
            opening = text.partition("\n")[0]
            found = (n for n in range(line, len(lines) + 1) if lines[n - 1].endswith(opening))
            line = next(found, line)
        else:
            source.cell_starts.append(line)
        tags = tuple(tag.replace("_", "-") for tag in metadata.get("tags", ()))
        markdown, block = "", None
        if cell.get("cell_type") == "code" and text.strip():
            block = _block(text, metadata, tags, line)
            markdown = _as_figure(source.stash.hold(block), metadata, line)
        elif text.strip() and not {"remove-cell", "remove-input"} & set(tags):
            markdown = _prose(cell)
        if markdown:
            parts += [source.stash.hold(CellStart("", block, line=line)), markdown]
        line += text.count("\n") + 1
    return parts


def _prose(cell: dict[str, Any]) -> str:
    text: str = cell["source"]
    if cell.get("cell_type") != "markdown":
        # As in Jupyter's own HTML, a raw cell is shown unless it is meant for another format.
        media = cell.get("metadata", {}).get("raw_mimetype", "")
        return text if media in ("", "text/html", "text/markdown") else ""
    for name, pasted in sorted(cell.get("attachments", {}).items(), reverse=True):
        media, data = next(iter(pasted.items()))
        address = f"data:{media};base64,{''.join(''.join(data).split())}"
        for spelling in (name, quote(name), name.replace(" ", "%20")):
            text = text.replace(f"attachment:{spelling}", address)
    return text


def _block(text: str, metadata: dict[str, Any], tags: tuple[str, ...], line: int) -> Block:
    here = at_line(line)
    for name in metadata.keys() - set(_CELL_OPTIONS):
        # Jupyter tools add metadata of their own, so only a near miss is a mistake.
        if (hint := suggestion(name, _CELL_OPTIONS, cutoff=0.75)) or "incorrectly" in name:
            raise Mistake(here, f'unknown or malformed cell option "{name}".{hint}')
    if str(metadata.get("title", "")).startswith("["):
        raise Mistake(here, f'{metadata["title"]} is no kind of cell. Did you mean "[markdown]"?')
    expected = metadata.get("expect", "Exception" if "raises-exception" in tags else "")
    options = read_options("python", _SHOWN | ({"expect": expected} if expected else {}))
    code = text.lstrip("\n")
    above_code = line + len(text) - len(code) - 1  # where a fence would be
    block = Block("", code.rstrip(), options, tags=tags, line=above_code)
    if names := re.findall(r"\w+", metadata.get("embed", "")):
        variables = ", ".join(f"{name!r}: {name}" for name in names)
        block.embed = Value("", f"{{{variables}}}", "", line=line)
    return block


def _as_figure(mark: str, metadata: dict[str, Any], line: int) -> str:
    if not metadata.keys() & {"figure", "alt", "caption"}:
        return mark
    if re.search(r"[\x00-\x1f]", f"{metadata.get('alt')}{metadata.get('caption')}"):
        raise Mistake(at_line(line), r"in a cell's options, double each backslash: \\theta")
    if not (
        re.fullmatch(LABEL, metadata.get("figure", "")) and metadata.keys() >= {"alt", "caption"}
    ):
        cause = 'a figure needs all three: figure="figure-curve" alt="…" caption="…"'
        raise Mistake(at_line(line), cause)
    fields = f"Alt: {metadata['alt']}\n\nCaption: {metadata['caption']}"
    return f"::: figure {metadata['figure']}\n{mark}\n\n{fields}\n:::"
