"""Figures, tables and exercises: the numbered containers."""

import re
from html import escape
from typing import TYPE_CHECKING

from snippets.site.problems import Mistake
from snippets.site.read.nodes import Block, Container, Field, Node, Value
from snippets.site.render.pieces import Piece

if TYPE_CHECKING:
    from snippets.site.render.compose import Composer


def container(page: "Composer", box: Container) -> list[str]:
    """The container's paragraphs, without its margin."""
    return {"figure": _figure, "table": _table, "exercise": _exercise}[box.kind](page, box)


def _text(page: "Composer", box: Container, nodes: list[Node]) -> str:
    margin = rf"(?m)^[ >]{{0,{len(box.indent)}}}"
    return re.sub(margin, "", page.markdown(nodes)).strip()


def _required(box: Container, name: str) -> Field:
    found = [part for part in box.fields if part.name == name]
    if len(found) != 1 or not any(str(node).strip("\n >") for node in found[0].nodes):
        raise Mistake(box.line, f'this {box.kind} needs one paragraph that starts "{name}:"')
    return found[0]


def _name(page: "Composer", box: Container) -> str:
    number = page.number(box.kind, box.argument, box.line)
    link = f'<a class="number" href="#{box.argument}">{box.kind.title()} {number}</a>'
    return page.pieces.hold(Piece(link))


def _caption(page: "Composer", box: Container) -> list[str]:
    caption = f"{_name(page, box)} {_text(page, box, _required(box, 'Caption').nodes)}"
    return [page.html("<figcaption>", box.line), caption, page.html("</figcaption>", box.line)]


def _table(page: "Composer", box: Container) -> list[str]:
    opening = page.html(f'<figure class="table" id="{box.argument}">', box.line)
    body = _text(page, box, box.fields[0].nodes)
    return [opening, *_caption(page, box), body, page.html("</figure>", box.line)]


def _figure(page: "Composer", box: Container) -> list[str]:
    """The code comes first, outside the <figure>, which holds the picture and its caption."""
    alt = escape(" ".join(_text(page, box, _required(box, "Alt").nodes).split()))
    code, inside, plots_before = [], [], page.plot_count
    for node in page.unconditional(box.fields[0].nodes):
        if isinstance(node, Block):
            source, pictures = page.block(node, alt)
            code.append(source)
            inside += pictures
        elif text := _text(page, box, [node]):
            inside.append(text)
    if not inside:
        raise Mistake(box.line, "this figure has no picture: its code drew nothing")
    if explorer := box.named("Explorer"):
        inside.append(_explorer(page, explorer))
    # A picture that no block drew has nowhere else to carry the text alternative.
    described = "" if page.plot_count > plots_before else f' aria-label="{alt}"'
    opening = page.html(f'<figure id="{box.argument}"{described}>', box.line)
    return [*code, opening, *inside, *_caption(page, box), page.html("</figure>", box.line)]


def _explorer(page: "Composer", field: Field) -> str:
    name = str(field.nodes[0]).strip()
    assert field.step is not None
    controls = page.docs / "explorers" / f"{name}.html"
    if not (controls.is_file() and controls.with_suffix(".js").is_file()):
        raise Mistake(field.line, f"this explorer needs explorers/{name}.html and {name}.js")
    page.explorers.append(name)
    data = escape(page.results[field.step].text, quote=False).replace("'", "&#39;")
    opening = (
        f'<div class="explorer" data-explorer="{name}" data-json=\'{data}\' data-search-exclude>'
    )
    return page.html(f"{opening}{controls.read_text('utf-8-sig')}</div>", field.line)


def _exercise(page: "Composer", box: Container) -> list[str]:
    def html(markup: str) -> str:
        return page.html(markup, box.line)

    answers = _answers(box)
    is_numeric = box.named("Answer") is not None
    parts = [
        html(f'<form class="exercise" id="{box.argument}" data-search-exclude>'),
        html(f'<fieldset aria-labelledby="{box.argument}-question">'),
        html(f'<div id="{box.argument}-question">'),
        f"{_name(page, box)} {_text(page, box, box.fields[0].nodes)}",
        html("</div>"),
    ]
    if is_numeric and len({_key(page, answer)[1] for answer, _ in answers}) < len(answers):
        raise Mistake(box.line, "two of this exercise's answers are the same number")
    feedback = []
    for index, (answer, reason) in enumerate(answers):
        verdict = "wrong" if answer.name == "Wrong" else "right"
        key = ""
        if is_numeric:
            number, shown, places = _key(page, answer)
            key = f' data-number="{number!r}" data-shown="{shown}" data-places="{places}"'
            parts += [html(_number_box(places, shown))] if verdict == "right" else []
        else:
            choice = f'<input type="radio" name="{box.argument}" value="{index}">'
            opening, closing = f'<label class="choice">{choice}<span>', "</span></label>"
            text = _text(page, box, answer.nodes)
            parts.append(page.pieces.hold(Piece(opening)) + text + page.pieces.hold(Piece(closing)))
        feedback += [
            html(f'<div hidden data-verdict="{verdict}"{key}>'),
            _text(page, box, reason.nodes) if reason else "",
            html("</div>"),
        ]
    return [
        *parts,
        html('<button class="check">Check</button></fieldset>'),
        html('<div class="feedback" role="status"></div>'),
        *feedback,
        html('<details class="solution"><summary>Worked solution</summary>'),
        _text(page, box, _required(box, "Solution").nodes),
        # On paper and without scripts, nothing else says which option is right.
        "" if is_numeric else f"**Answer:** {_text(page, box, _required(box, 'Right').nodes)}",
        html("</details></form>"),
    ]


def _answers(box: Container) -> list[tuple[Field, Field | None]]:
    """Each answer on offer, with the feedback that follows it."""
    if sum(part.name in ("Answer", "Right") for part in box.fields) != 1:
        raise Mistake(box.line, 'an exercise needs exactly one "Answer:" or one "Right:"')
    answers = []
    for part, following in zip(box.fields, [*box.fields[1:], None], strict=True):
        if part.name in ("Answer", "Right", "Wrong"):
            reason = following if following and following.name == "Because" else None
            if part.name == "Wrong" and not reason:
                raise Mistake(part.line, 'a wrong answer needs a "Because:" after it')
            answers.append((part, reason))
        elif following and following.name == "Because":
            raise Mistake(following.line, 'this "Because:" follows no answer; is one misspelt?')
    return answers


def _key(page: "Composer", answer: Field) -> tuple[float, str, int]:
    """A numeric answer: its value, how it is written, and its number of decimal places."""
    match [node for node in answer.nodes if str(node).strip("\n >")]:
        case [Value() as value]:
            result = page.results[value.step]
            if result.error:
                raise Mistake(value.line, result.error)
            written = re.fullmatch(r"−?[\d,]*(?:\.(\d{1,8}))?(%?)", result.text)
            if result.number is not None and written:
                return result.number, result.text, len(written[1] or "") + 2 * len(written[2])
    raise Mistake(answer.line, r"a numeric answer is one number with its format: \val{x:.3f}")


def _number_box(places: int, shown: str) -> str:
    prompt = "Your answer"
    if shown.endswith("%"):
        prompt, places = "Your answer in per cent", places - 2
    prompt += f", to {places} decimal place{'s' * (places > 1)}" if places else ", a whole number"
    return f'<label class="entry">{prompt} <input autocomplete="off" spellcheck="false"></label>'
