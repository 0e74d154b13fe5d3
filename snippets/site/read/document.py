"""A page or a notebook, read from its file."""

import json
import re
from bisect import bisect_right
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from snippets.site.problems import Mistake, Problem, suggestion
from snippets.site.read.fences import read_fence
from snippets.site.read.nodes import Block, Container, Field, Node
from snippets.site.read.patterns import LABEL
from snippets.site.read.scanner import Scanner
from snippets.site.run.steps import Step

MAX_SOURCE_BYTES = 50_000_000
_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?\n)(?:---|\.\.\.)[ \t]*\n", re.DOTALL)
_CELL_OPTIONS = ("figure", "alt", "caption", "expect", "embed")


@dataclass
class Cell:
    """A notebook cell: prose nodes, or a block and perhaps its literal stand-in."""

    nodes: list[Node]
    block: Block | None = None
    literals_step: int | None = None


@dataclass
class Document:
    name: str
    is_notebook: bool
    text: str = ""
    meta: dict[str, Any] = field(default_factory=dict)
    nodes: list[Node] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    cells: list[Cell] = field(default_factory=list)
    # An .ipynb has no useful lines, so its cells are counted as if laid end to end.
    cell_starts: list[int] = field(default_factory=list)
    mistakes: list[Mistake] = field(default_factory=list)

    def problem(self, mistake: Mistake) -> Problem:
        if cell := bisect_right(self.cell_starts, mistake.line):
            line = mistake.line - self.cell_starts[cell - 1] + 1
            return Problem(f"{self.name}, cell {cell}, line {line}", mistake.cause)
        return Problem(f"{self.name}:{mistake.line}", mistake.cause)

    def line_of(self, *fragments: str) -> int:
        """The line of the first of these fragments that the source holds."""
        found = next((self.text.find(f) for f in fragments if f and f in self.text), 0)
        return self.text.count("\n", 0, found) + 1


def is_notebook(path: Path) -> bool:
    """True for an .ipynb, and for a .py in jupytext's percent format."""
    if path.suffix == ".py":
        return bool(re.search(rb"(?m)^(\xef\xbb\xbf)?# ?%%", path.read_bytes()))
    return path.suffix == ".ipynb"


def read_document(path: Path, name: str) -> Document:
    """Never raises for a faulty source: the document then holds the mistake and no nodes."""
    document = Document(name, is_notebook=path.suffix in (".py", ".ipynb"))
    scanner = Scanner()
    try:
        if path.stat().st_size > MAX_SOURCE_BYTES:
            raise Mistake(1, f"a page may have at most {MAX_SOURCE_BYTES:,} bytes")
        document.text = path.read_text(encoding="utf-8-sig")
        read = _read_notebook if document.is_notebook else _read_markdown
        document.nodes = read(document, scanner)
        document.steps = scanner.steps
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        document.mistakes.append(Mistake(line, "this is not UTF-8; save the file as UTF-8"))
    except OSError as error:
        document.mistakes.append(Mistake(1, f"cannot be read: {error.strerror}"))
    except Mistake as mistake:
        document.mistakes.append(mistake)
    return document


def _read_markdown(document: Document, scanner: Scanner) -> list[Node]:
    start = 0
    if front := _FRONT_MATTER.match(document.text):
        start = front.end()
        try:
            # BaseLoader keeps `number: 1.10` and `title: No` as they were typed.
            typed, meta = yaml.load(front[1], yaml.BaseLoader), yaml.safe_load(front[1])
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 2 if error.problem_mark else 1
            raise Mistake(line, f"the front matter is not YAML: {error.problem}") from None
        except (yaml.YAMLError, ValueError) as error:
            raise Mistake(1, f"the front matter cannot be read: {error}") from None
        if isinstance(meta, dict):
            texts = {key: typed[key] for key in ("title", "number") if key in meta}
            _set_meta(document, meta | texts)
    return scanner.scan(document.text[start:], document.text.count("\n", 0, start) + 1)


def _set_meta(document: Document, meta: dict[str, Any]) -> None:
    if "\\val" in str(meta):
        raise Mistake(document.line_of("\\val"), r"\val does not work in a page's metadata")
    if "template" in meta:
        raise Mistake(document.line_of("template"), "every page uses the theme's main.html")
    document.meta = meta


def _load_notebook(document: Document) -> Any:
    try:
        if document.name.endswith(".ipynb"):
            notebook = json.loads(document.text)
        else:
            import jupytext

            notebook = jupytext.reads(document.text, fmt="py:percent")
        for cell in notebook["cells"]:
            cell["source"] = "".join(cell["source"]).replace("\r\n", "\n")
            for name, pasted in cell.get("attachments", {}).items():
                media, data = next(iter(pasted.items()))
                address = f"data:{media};base64,{''.join(''.join(data).split())}"
                cell["source"] = cell["source"].replace(f"attachment:{name}", address)
    except (ValueError, LookupError, TypeError, yaml.YAMLError) as error:
        line = getattr(error, "lineno", 1)
        raise Mistake(line, f"this is not a readable notebook: {error}") from None
    return notebook


def _read_notebook(document: Document, scanner: Scanner) -> list[Node]:
    notebook = _load_notebook(document)
    _set_meta(document, dict(notebook.get("metadata", {}).get("page", {})))
    is_script = document.name.endswith(".py")
    if not is_script:
        document.text = "\n".join(cell["source"] for cell in notebook["cells"])
    lines, line = document.text.split("\n"), 1
    for cell in notebook["cells"]:
        source: str = cell["source"]
        if is_script:
            # Jupytext keeps no positions, but a line is at most commented out in the file.
            opening = source.partition("\n")[0]
            found = (n for n in range(line, len(lines) + 1) if lines[n - 1].endswith(opening))
            line = next(found, line)
        else:
            document.cell_starts.append(line)
        if cell.get("cell_type") == "markdown":
            before = len(scanner.steps)
            document.cells.append(Cell(scanner.scan(source, line)))
            if blocks := [step for step in scanner.steps[before:] if step.kind == "block"]:
                raise Mistake(blocks[0].line - 1, "in a notebook, code belongs in a code cell")
        elif cell.get("cell_type") == "code" and source.strip():
            document.cells.append(_code_cell(source, cell.get("metadata", {}), line, scanner))
        line += source.count("\n") + 1
    return [node for cell in document.cells for node in (*cell.nodes, "\n\n")]


def _code_cell(source: str, metadata: dict[str, Any], line: int, scanner: Scanner) -> Cell:
    for name in metadata.keys() - set(_CELL_OPTIONS):
        # Jupyter tools add metadata of their own, so only a near miss is a mistake.
        if (hint := suggestion(name, _CELL_OPTIONS, cutoff=0.75)) or "incorrectly" in name:
            raise Mistake(line, f'unknown or malformed cell option "{name}".{hint}')
    if str(metadata.get("title", "")).startswith("["):
        raise Mistake(line, f'{metadata["title"]} is no kind of cell. Did you mean "[markdown]"?')
    if re.search(r"[\x00-\x1f]", f"{metadata.get('alt')}{metadata.get('caption')}"):
        raise Mistake(line, r"in a cell's options, double each backslash: \\theta")
    tagged = "Exception" if "raises-exception" in metadata.get("tags", ()) else ""
    expected = metadata.get("expect", tagged)
    expect = f' expect="{expected}"' if expected else ""
    _, options = read_fence(f'python exec="on" source="above" result="text"{expect}', line)
    assert options
    code = source.lstrip("\n")
    block = scanner.block(code.rstrip(), line + len(source) - len(code), "", options)
    cell = Cell([block], block)
    if names := re.findall(r"\w+", metadata.get("embed", "")):
        variables = ", ".join(f"{name!r}: {name}" for name in names)
        cell.literals_step = scanner.add_step(Step("literals", f"{{{variables}}}", line))
    if metadata.keys() & {"figure", "alt", "caption"}:
        if not re.fullmatch(LABEL, metadata.get("figure", "")):
            raise Mistake(line, 'a captioned cell needs a label, such as figure="figure-curve"')
        fields = [
            Field(line, name.title(), scanner.scan(metadata[name], line))
            for name in ("alt", "caption")
            if name in metadata
        ]
        start = Field(line, "", [block])
        cell.nodes = [Container(line, "", "figure", metadata["figure"], [start, *fields])]
    return cell
