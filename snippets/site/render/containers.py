"""Figures and tables, and what all numbered containers have in common."""

import re
from collections.abc import Callable
from html import escape

from snippets.site.problems import Mistake
from snippets.site.read.stash import MARK, Block, Container, Field
from snippets.site.render.blocks import Blocks
from snippets.site.render.context import Context, Later, Rendered
from snippets.site.text import plain_text

Fill = Callable[[str], str]


def required(box: Container, name: str) -> Field:
    found = [part for part in box.fields if part.name == name]
    if len(found) != 1 or not re.sub(r"</?p>", "", found[0].html).strip():
        raise Mistake(box, f'this {box.kind} needs one paragraph that starts "{name}:"')
    return found[0]


def numbered(box: Container, page: Rendered, html: str) -> str:
    """The HTML, with the container's name and number at the start of its first paragraph."""
    number = page.number(box.kind, box.label)
    link = f'<a class="number" href="#{box.label}">{box.kind.title()} {number}</a>'
    html = html.strip()
    return f"<p>{link} {html[3:]}" if html.startswith("<p>") else f"<p>{link}</p>{html}"


def hints(box: Container, fill: Fill) -> str:
    texts = (fill(part.html) for part in box.fields if part.name == "Hint")
    return "".join(f'<details class="hint"><summary>Hint</summary>{t}</details>' for t in texts)


def _caption(box: Container, page: Rendered, fill: Fill) -> str:
    return f"<figcaption>{numbered(box, page, fill(required(box, 'Caption').html))}</figcaption>"


def table(box: Container, page: Rendered, fill: Fill) -> str:
    body = fill(box.fields[0].html)
    return f'<figure class="table" id="{box.label}">{_caption(box, page, fill)}{body}</figure>'


def figure(box: Container, page: Rendered, context: Context, fill: Fill, blocks: Blocks) -> str:
    """The code comes first, outside the <figure>, which holds the picture and its caption."""
    if required(box, "Alt").html.partition("</p>")[2].strip():
        raise Mistake(
            required(box, "Alt").at, 'only one paragraph may follow "Alt:"; move the rest'
        )
    alt = escape(plain_text(fill(required(box, "Alt").html)))
    code, inside, start, plots_before = "", "", 0, page.plot_count
    body = box.fields[0].html
    for mark in MARK.finditer(body):
        if isinstance(block := page.stash.entries[mark[0]], Block):
            inside += fill(body[start : mark.start()])
            source, pictures = blocks.render(block, alt)
            code, inside, start = code + source, inside + pictures, mark.end()
    inside += fill(body[start:])
    if not inside.strip():
        raise Mistake(box, "this figure has no picture: its code drew nothing")
    if explorer := box.named("Explorer"):
        inside += _explorer(explorer, page, context) + fill(explorer.html)
    # A picture that no block drew has nowhere else to carry the text alternative.
    described = "" if page.plot_count > plots_before else f' aria-label="{alt}"'
    caption = _caption(box, page, fill)
    return f'{code}<figure id="{box.label}"{described}>{inside}{caption}</figure>'


def _explorer(field: Field, page: Rendered, context: Context) -> str:
    name = field.at.argument.partition(" ")[0]
    controls = context.docs / "explorers" / f"{name}.html"
    if not (controls.is_file() and controls.with_suffix(".js").is_file()):
        raise Mistake(field.at, f"this explorer needs explorers/{name}.html and {name}.js")
    page.explorers.append(name)
    data = escape(context.results[field.at].text, quote=False).replace("'", "&#39;")
    opening = (
        f'<div class="explorer" data-explorer="{name}" data-json=\'{data}\' data-search-exclude>'
    )
    html = f"{opening}{controls.read_text('utf-8-sig')}</div>"
    return page.stash.hold(Later("", lambda: html))  # out of the glossary's reach
