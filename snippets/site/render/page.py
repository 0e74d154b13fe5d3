"""A document and its results, rendered as one page."""

import re
from html import escape
from typing import Any

from markdown.extensions.toc import unique

from snippets.site.problems import Mistake
from snippets.site.read.document import Document
from snippets.site.read.extension import Conversion, Syntax
from snippets.site.read.inline import LABEL
from snippets.site.read.stash import (
    Block,
    CellStart,
    Container,
    Dollar,
    Entry,
    Math,
    Reference,
    Value,
)
from snippets.site.render import containers, exercises
from snippets.site.render.blocks import Blocks
from snippets.site.render.context import Context, Rendered
from snippets.site.render.marks import fill
from snippets.site.render.mathml import Typesetter


def render(document: Document, context: Context, syntax: Syntax) -> Rendered:
    return _Renderer(document, context, syntax).render()


class _Renderer:
    def __init__(self, document: Document, context: Context, syntax: Syntax) -> None:
        self._document, self._context, self._syntax = document, context, syntax
        self._page = Rendered(document.stash)
        self._typesetter = Typesetter()
        self._blocks = Blocks(self._page, context, document.steps, self._printed, self._typesetter)
        self._done: dict[str, str] = {}

    def render(self) -> Rendered:
        page = self._page
        page.headings = self._headings()
        page.html = self._fill(self._document.with_containers(_style_tables(self._document.html)))
        for heading in page.headings:
            heading["name"] = self._fill(heading["name"])
        page.headings.sort(key=lambda heading: page.html.find(f'id="{heading["id"]}"'))
        return page

    def _headings(self) -> list[dict[str, Any]]:
        """Those of the text that Markdown converted last."""

        def flat(tokens: list[dict[str, Any]]) -> list[dict[str, Any]]:
            return [each for token in tokens for each in (dict(token), *flat(token["children"]))]

        return flat(getattr(self._document.md, "toc_tokens", []))

    def _fill(self, html: str) -> str:
        return fill(html, self._html_for)

    def _html_for(self, mark: str) -> str:
        if mark not in self._done:
            try:
                self._done[mark] = self._rendered(self._page.stash.entries[mark], mark)
            except Mistake as mistake:
                self._page.mistakes.append(mistake)
                self._done[mark] = ""
        return self._done[mark]

    def _rendered(self, entry: Entry, mark: str) -> str:
        match entry:
            case Value():
                return escape(self._context.results[entry].text)
            case Math():
                return self._math(entry)
            case Block():
                code, pictures = self._blocks.render(entry)
                return code + pictures
            case Container(kind="figure"):
                return containers.figure(entry, self._page, self._context, self._fill, self._blocks)
            case Container(kind="table"):
                return containers.table(entry, self._page, self._fill)
            case Container():
                return exercises.exercise(entry, self._page, self._context, self._fill)
            case Dollar():
                return "$"
            case CellStart():
                return ""
        return mark

    def _math(self, math: Math) -> str:
        hold = self._page.stash.hold
        match [part for part in math.parts if part != ""]:
            case [Reference() as only]:
                return hold(only)
        labelled = rf"\\label\{{({LABEL})\}}"
        try:
            latex, texts = self._typesetter.with_values(math, self._context.results)
            labels = re.findall(labelled, latex)
            if len(labels) > math.display:
                raise ValueError(r"only displayed math takes a \label, and only one")
            html = self._typesetter.mathml(re.sub(labelled, "", latex), display=math.display)
        except ValueError as error:
            raise Mistake(math, f"bad LaTeX: {error}\n    {math.source}") from None
        for stand_in, part in texts.items():
            if isinstance(part, Reference):
                part.is_link = False
            html = html.replace(stand_in, self._fill(hold(part)))
        if not math.display:
            return html
        anchor, tag = "", ""
        if labels:
            number = self._page.number("equation", labels[0])
            anchor = f' id="{labels[0]}"'
            link = f'href="#{labels[0]}" aria-label="Equation ({number})"'
            tag = f'<a class="number" {link}>({number})</a>'
        return f'<span class="equation"{anchor}><span class="scroll">{html}</span> {tag}</span>'

    def _printed(self, markdown: str, block: Block, takes_html: bool) -> str:
        """What a block prints goes through the page's own Markdown, which knows its links."""
        page, md = self._page, self._document.md
        assert md
        references = dict(md.references)
        md.reset().references.update(references)
        conversion = Conversion(page.stash, printed_by=block, takes_html=takes_html)
        with self._syntax.converting(conversion):
            printed = Document(md.convert(markdown), conversion)
        causes = [mistake.cause for mistake in printed.mistakes]
        causes += [r"printed text cannot hold a block or a \val"] * bool(printed.steps)
        if causes:
            hint = 'For plain text, add result="text".'
            raise Mistake(block, f"in what this block prints: {causes[0]}\n    {hint}")
        printed.html = printed.html.replace('"__tabbed_', f'"printed{self._blocks.count}__tabbed_')
        taken = {heading["id"] for heading in page.headings}
        for heading in self._headings():
            old, heading["id"] = heading["id"], unique(heading["id"], taken)
            if old != heading["id"]:
                uses = rf'(?:(?<=id=")|(?<=href="#)){re.escape(old)}"'
                printed.html = re.sub(uses, f'{heading["id"]}"', printed.html)
            page.headings.append(heading)
        return self._fill(printed.with_containers(_style_tables(printed.html)))


def _style_tables(html: str) -> str:
    """Markdown's tables get the site's look, and a box of their own to scroll in."""
    plain = r"(?s)<table>((?:(?!<table).)*?</table>)"
    return re.sub(plain, r'<div class="scroll"><table class="data">\1</div>', html)
