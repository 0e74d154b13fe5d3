"""A block's code, its R tab, and all that they showed."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from html import escape

from markdown_exec import default_tabs

from snippets.site.pages import Code
from snippets.site.problems import Mistake
from snippets.site.read.inline import substitute_in_html
from snippets.site.read.stash import Block, Entry, Math
from snippets.site.render import svg
from snippets.site.render.context import Context, Rendered
from snippets.site.render.mathml import Typesetter
from snippets.site.run.steps import Output, Step
from snippets.site.run.tracing import from_project

_PLAINLY_MATH = re.compile(r"\\[A-Za-z]{2}|^[A-Za-z]([_^]\w)*$")
_TEXT = ("printed", "repr", "expected")
_DIFFERS = (
    "this block has no Run. With only the code and files that readers get, {}. "
    "If it depends on hidden code, {}."
)
_FOR_BLOCKS = 'show that, or publish it in a block of its own with setup="on"'
_FOR_CELLS = "tag that cell hide-cell, which folds it, in place of removing it"


class Blocks:
    def __init__(
        self,
        page: Rendered,
        context: Context,
        steps: Mapping[Entry, Step],
        from_markdown: Callable[[str, Block, bool], str],
        typesetter: Typesetter,
    ) -> None:
        self._page, self._context, self._steps = page, context, steps
        self._from_markdown, self._typesetter = from_markdown, typesetter
        self.count = 0

    def render(self, block: Block, alt: str = "") -> tuple[str, str]:
        """The code with its printed results, and its pictures."""
        self.count += 1
        name, layout, result = (
            f"block{self.count}",
            self._context.layout,
            self._context.results[block],
        )
        location = block.options["source"] if result.shows_code else ""
        outputs, transcript = self._with_file(block, result.outputs), ""
        if location == "console":
            transcript = "\n".join(o.content.rstrip("\n") for o in outputs if o.kind in _TEXT)
            outputs = [output for output in outputs if output.kind not in _TEXT]
        html, after = "", ""
        for number, output in enumerate(outputs):
            shown = self._output(output, block, alt, f"{name}-{number}") + "\n"
            is_picture = bool(re.search('<svg class="plot"|^<img', shown))
            # Text that follows a picture stays after it.
            if after or location == "console" or (is_picture and location in ("", "above")):
                after += shown
            else:
                html += shown
        if "hide-output" in block.tags or "hide-cell" in block.tags:
            html, after = _folded("Output", html + after), ""
        if location:
            is_folded = "hide-input" in block.tags or "hide-cell" in block.tags
            results, beside = ("", html) if is_folded else (transcript or html, "")
            html = layout.block(name, "python", block.code, block.options, results)
            html = self._with_r_tab(block, name, html)
            html = _folded("Code", html) + beside if is_folded else html
        return self._noted(block, html), after

    def _with_file(self, block: Block, outputs: list[Output]) -> list[Output]:
        if not (name := block.options["file"]):
            return outputs
        if name in self._page.files:
            raise Mistake(block, f"an earlier block of this page saves {name} too")
        self._page.files[name] = "".join(o.content for o in outputs if o.kind == "printed")
        if not self._page.files[name]:
            raise Mistake(block, f"this block prints nothing to put in {name}")
        address = self._context.files_url + name
        link = f'<p><a class="download" href="{address}" download>Download {name}</a></p>'
        return [*(o for o in outputs if o.kind != "printed"), Output("link", link)]

    def _with_r_tab(self, block: Block, name: str, python: str) -> str:
        if not block.r_tab:
            return python
        result, layout = self._context.results[block.r_tab], self._context.layout
        options = {"source": "above", "tabs": default_tabs, "extra": block.r_tab.options}
        printed = "".join(map(_as_text, result.outputs))
        r = layout.block(f"{name}-r", "r", result.text, options, printed)
        return layout.in_both_languages(f"{name}-both", python, r)

    def _noted(self, block: Block, html: str) -> str:
        """Note the code that readers get, and tell the author of any that would mislead them."""
        context, step, index = self._context, self._steps[block], self.count - 1
        if step.public is None:
            return html
        folder = from_project(context.folder / step.workdir, context.project)
        shared = (step.is_shown, step.expect, "" if folder == "." else folder)
        codes: dict[Entry, Code] = {
            block: Code(index, "python", step.public, *shared, context.results[block].rehearsed)
        }
        if tab := block.r_tab:
            rehearsed = context.results[tab].rehearsed
            codes[tab] = Code(index, "r", rehearsed.browser_code, *shared, rehearsed, tab.is_run)
        for entry, code in codes.items():
            self._page.code.append(code)
            if difference := code.rehearsed.difference:
                advice = _FOR_CELLS if block.line is not None else _FOR_BLOCKS
                self._page.warnings.append(
                    Mistake(entry, _DIFFERS.format(difference.rstrip("."), advice))
                )
        return f'<div class="block" data-block="{index}">{html}</div>' if step.is_shown else html

    def _output(self, output: Output, block: Block, alt: str, name: str) -> str:
        options, content = block.options, output.content.strip("\n")
        match output.kind:
            case "printed" if options["result"] not in ("", "text"):
                return self._context.layout.highlighted(name, options["result"], content)
            case "printed" if options["html"]:
                html = svg.DOCUMENT.sub(lambda found: self._plot(found[0], alt, found[0]), content)
                return _in_box(self._with_math(html))
            case "printed" | "markdown" if output.kind == "markdown" or not options["result"]:
                return self._from_markdown(content, block, output.kind == "markdown")
            case "svg":
                return self._plot(content, alt, svg.as_picture(content, alt))
            case "html" if content.startswith("<img"):
                self._page.plot_count += bool(alt)
                return content.replace('alt="An image"', f'alt="{alt or "An image"}"')
            case "html":
                return f'<div class="output-html scroll">{self._with_math(content)}</div>'
            case "link":
                return content
        return _as_text(output)

    def _plot(self, source: str, alt: str, otherwise: str) -> str:
        if not svg.is_matplotlibs(source):
            return otherwise
        self._page.plot_count += 1
        return svg.inline(source, f"plot{self._page.plot_count}", alt)

    def _with_math(self, html: str) -> str:
        """As in Jupyter, but this may be data, such as the tag $,$: only plain math is set."""

        def typeset(entry: Entry) -> str:
            match entry:
                case Math(parts=[str(latex)]) if _PLAINLY_MATH.search(latex):
                    with suppress(ValueError):
                        return self._typesetter.mathml(latex, display=entry.display)
            return entry.source

        return substitute_in_html(html, typeset)


def _as_text(output: Output) -> str:
    style = "output expected" if output.kind == "expected" else "output"
    text = escape(output.content.strip("\n"), quote=False)
    return f'<pre class="{style} scroll">{text}</pre>'


def _in_box(html: str) -> str:
    return f'<div class="output-html scroll">{html}</div>' if "<table" in html else html


def _folded(title: str, html: str) -> str:
    return f'<details class="note"><summary>{title}</summary>{html}</details>' if html else ""
