"""Writing a page's results into its Markdown."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from textwrap import indent

from markdown_exec import add_source, code_block, tabbed

from snippets.site.finished import Code
from snippets.site.problems import Mistake
from snippets.site.read.nodes import Block, Container, Math, Node, Reference, Value
from snippets.site.read.patterns import LABEL
from snippets.site.read.scanner import Scanner
from snippets.site.render import svg
from snippets.site.render.containers import container
from snippets.site.render.mathml import number_as_latex, to_mathml
from snippets.site.render.pieces import Piece, Pieces
from snippets.site.run.steps import Output, Result


@dataclass(frozen=True)
class Label:
    name: str
    kind: str


@dataclass
class Composer:
    """Builds one page's Markdown, and collects what the page needs beside it."""

    results: dict[int, Result]
    docs: Path
    # The folder of the page's own files, as seen from the page.
    files_url: str
    pieces: Pieces = field(default_factory=Pieces)
    labels: list[Label] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)
    explorers: list[str] = field(default_factory=list)
    code: list[Code] = field(default_factory=list)
    plot_count: int = 0

    def markdown(self, nodes: list[Node]) -> str:
        written = []
        for node in self.unconditional(nodes):
            match node:
                case str():
                    written.append(node)
                case Value():
                    written.append(self._value(node))
                case Reference():
                    written.append(
                        self.pieces.hold(Piece("", node.line, node.source, reference=node))
                    )
                case Math():
                    written.append(self._math(node))
                case Block():
                    code, pictures = self.block(node)
                    written.append(apart([code, *pictures], node.indent))
                case Container():
                    written.append(apart(container(self, node), node.indent) + "\n")
        return "".join(written)

    def unconditional(self, nodes: list[Node]) -> Iterator[Node]:
        """The nodes, with each `::: if` replaced by its chosen branch."""
        for node in nodes:
            if isinstance(node, Container) and node.kind == "if":
                yield from self.unconditional(self.chosen(node))
            else:
                yield node

    def chosen(self, condition: Container) -> list[Node]:
        first, *rest = condition.fields
        assert first.step is not None
        return first.nodes if self.results[first.step].holds else rest[0].nodes if rest else []

    def html(self, html: str, line: int) -> str:
        """Block-level HTML, to stand as a paragraph of its own."""
        return self.pieces.hold(Piece(html, line, is_block=True))

    def number(self, kind: str, name: str, line: int) -> str:
        """Declare a label. Its number comes later, when the whole site is known."""
        self.labels.append(Label(name, kind))
        return self.pieces.hold(Piece(reference=Reference(line, "", "ref", name)))

    def _value(self, value: Value) -> str:
        result = self.results[value.step]
        mistake = Mistake(value.line, result.error) if result.error else None
        return self.pieces.hold(
            Piece(escape(result.text), value.line, value.source, mistake=mistake)
        )

    def _math(self, math: Math) -> str:
        match [part for part in math.parts if part != ""]:
            case [Reference() as only]:
                return self.markdown([only])
        latex = ""
        for part, following in zip(math.parts, [*math.parts[1:], ""], strict=True):
            if isinstance(part, Value) and self.results[part.step].number is not None:
                latex += number_as_latex(self.results[part.step].text, latex, str(following))
            else:
                latex += part if isinstance(part, str) else f"{{\\text{{{self.markdown([part])}}}}}"
        labelled = rf"\\label\{{({LABEL})\}}"
        labels = re.findall(labelled, latex)
        piece = Piece(line=math.line, source=math.source)
        try:
            if len(labels) > math.display:
                raise ValueError(r"only displayed math takes a \label, and only one")
            piece.html = to_mathml(re.sub(labelled, "", latex), display=math.display)
        except ValueError as error:
            piece.mistake = Mistake(math.line, f"bad LaTeX: {error}\n    {math.source}")
        if math.display:
            anchor, tag = "", ""
            if labels:
                number = self.number("equation", labels[0], math.line)
                anchor = f' id="{labels[0]}"'
                link = f'href="#{labels[0]}" aria-label="Equation ({number})"'
                tag = f'<a class="number" {link}>({number})</a>'
            formula = f'<span class="scroll">{piece.html}</span>'
            piece.html = f'<span class="equation"{anchor}>{formula} {tag}</span>'
        return self.pieces.hold(piece)

    def block(self, block: Block, alt: str = "") -> tuple[str, list[str]]:
        """A block's code with its printed results, and its pictures."""
        options, outputs = block.options, self.results[block.step].outputs
        shown: list[str] = []
        pictures: list[str] = []
        if name := options["file"]:
            self.files[name] = "".join(o.content for o in outputs if o.kind == "printed")
            if not self.files[name]:
                raise Mistake(block.line, f"this block prints nothing to put in {name}")
            link = f'<a class="download" href="{self.files_url}{name}" download>Download {name}</a>'
            outputs = [
                *(o for o in outputs if o.kind != "printed"),
                Output("html", f"<p>{link}</p>"),
            ]
        location, transcript = options["source"], ""
        if location == "console":
            texts = [o for o in outputs if o.kind in ("printed", "repr", "expected")]
            transcript = "\n".join(output.content.rstrip("\n") for output in texts)
            outputs = [output for output in outputs if output not in texts]
        for output in outputs:
            is_picture = output.kind in ("svg", "png") or bool(svg.DOCUMENT.search(output.content))
            # Text that follows a picture stays after it.
            place = pictures if is_picture or pictures else shown
            place.append(self._output(output, block, alt))
        result = "\n\n".join(shown)
        if location == "console":
            result, pictures = transcript, [*shown, *pictures]
        elif location not in ("", "above"):
            result, pictures = "\n\n".join([*shown, *pictures]), []
        if location:
            result = add_source(
                source=block.code,
                location=location,
                output=result,
                language="python",
                tabs=options["tabs"],
                **options["extra"],
            )
        r_code = None if block.r_code is None else self._r_code(block.r_code)
        if r_code is not None:
            result = tabbed(("Python", result), ("R", code_block("r", r_code)))
        index, workdir = len(self.code), options["workdir"] or ""
        self.code.append(
            Code(index, block.code, r_code, bool(location), options["expect"], workdir)
        )
        ends = (f'<div class="block" data-block="{index}">', "</div>") if location else ("", "")
        opening, closing = (self.html(end, block.line - 1) for end in ends)
        return f"{opening}\n\n{result}\n\n{closing}", pictures

    def _r_code(self, parts: list[Node]) -> str:
        code = ""
        for part in parts:
            if isinstance(part, Value):
                column = len(code.rpartition("\n")[2])
                code += self.results[part.step].text.replace("\n", "\n" + " " * column)
            elif isinstance(part, str):
                code += part
        return code.strip("\n")

    def _output(self, output: Output, block: Block, alt: str) -> str:
        options, content = block.options, output.content.strip("\n")
        kind = output.kind
        if kind == "printed":
            if options["result"] not in ("", "text"):
                return code_block(options["result"], content)
            kind = "html" if options["html"] else "repr" if options["result"] else "markdown"
        match kind:
            case "markdown":
                return self._printed_markdown(content, block.line)
            case "svg":
                html = self._plot(content, alt)
            case "html":
                html = svg.DOCUMENT.sub(lambda found: self._plot(found[0], alt), content)
                html = style_tables(html)
            case "png":
                html = f'<img src="data:image/png;base64,{content}" alt="{alt or "An image"}">'
            case _:
                style = "output expected" if kind == "expected" else "output"
                html = f'<pre class="{style} scroll">{escape(content, quote=False)}</pre>'
        return self.html(html, block.line)

    def _plot(self, source: str, alt: str) -> str:
        self.plot_count += 1
        return svg.inline(source, f"plot{self.plot_count}", alt)

    def _printed_markdown(self, printed: str, line: int) -> str:
        scanner = Scanner(is_printed=True)
        try:
            nodes = scanner.scan(printed, line)
            if scanner.steps:
                raise Mistake(line, r"printed text cannot hold a block or a \val")
        except Mistake as mistake:
            hint = 'For plain text, add result="text".'
            raise Mistake(line, f"in what this block prints: {mistake.cause}\n    {hint}") from None
        return self.markdown(nodes)


def style_tables(html: str) -> str:
    """Markdown's and pandas' tables get the site's look, and a box of their own to scroll in."""
    plain = r'(?s)<table(?: border="1" class="dataframe")?>(.*?</table>)'
    return re.sub(plain, r'<div class="scroll"><table class="data">\1</div>', html)


def apart(parts: list[str], margin: str) -> str:
    """Parts as paragraphs of their own, at the indent of a list, box or quotation."""
    return indent("\n" + "\n\n".join(parts) + "\n\n", margin, lambda _: True)[:-1]
