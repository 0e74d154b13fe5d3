"""Which kind an exercise is, and those answered by a number or a choice."""

import re
from dataclasses import replace

from snippets.site.problems import Mistake
from snippets.site.read.containers import WRITTEN_FIELDS
from snippets.site.read.stash import MARK, Container, Field, Value
from snippets.site.render.answers import window
from snippets.site.render.containers import Fill, hints, numbered, required
from snippets.site.render.context import Context, Rendered

_ONE_KIND = (
    'an exercise needs exactly one "Answer:" or one "Right:", or else a "Starter:" or a "Model:"'
)


def exercise(box: Container, page: Rendered, context: Context, fill: Fill) -> str:
    if box.named("Answer") or box.named("Right"):
        if (starter := box.named("Starter")) and "<pre" in starter.html and box.named("Check"):
            raise Mistake(box, _ONE_KIND)
        return _marked(_with_written_fields_as_prose(box), page, context, fill)
    from snippets.site.render.written_exercises import code_exercise, open_question

    if box.named("Starter"):
        _allow(box, "Starter", "Check", "Within", "Hint", "Wrong", "Because", "Solution")
        reasons = [reason for _, reason in _answers(box) if reason]
        return code_exercise(box, page, context, fill, reasons)
    if box.named("Model"):
        _allow(box, "Model", "Hint")
        return open_question(box, page, fill)
    raise Mistake(box, _ONE_KIND)


def _allow(box: Container, *names: str) -> None:
    for part in box.fields[1:]:
        if part.name not in names:
            raise Mistake(part.at, f'an exercise with a "{names[0]}:" takes no "{part.name}:"')


def _with_written_fields_as_prose(box: Container) -> Container:
    fields: list[Field] = []
    for part in box.fields:
        if part.name in WRITTEN_FIELDS:
            before = fields.pop()
            html = re.sub(r"^(<p\b[^>]*>)?", rf"\g<0>{part.name}: ", part.html, count=1)
            fields.append(replace(before, html=before.html + html))
        else:
            fields.append(part)
    return replace(box, fields=fields)


def _marked(box: Container, page: Rendered, context: Context, fill: Fill) -> str:
    if sum(part.name in ("Answer", "Right") for part in box.fields) != 1:
        raise Mistake(box, _ONE_KIND)
    answers = _answers(box)
    is_numeric = box.named("Answer") is not None
    question = numbered(box, page, fill(box.fields[0].html))
    controls, feedback = "", ""
    for index, (answer, reason) in enumerate(answers):
        verdict = "wrong" if answer.name == "Wrong" else "right"
        key = ""
        if is_numeric:
            number, shown, places = _key(answer, page, context)
            key = f' data-number="{number!r}" data-shown="{shown}" data-places="{places}"'
            key += ' data-low="{:.15g}" data-high="{:.15g}"'.format(*window(number, places))
            controls += _number_box(places, shown) if verdict == "right" else ""
        else:
            choice = f'<input type="radio" name="{box.label}" value="{index}">'
            text = _as_phrase(fill(answer.html))
            controls += f'<p><label class="choice">{choice}<span>{text}</span></label></p>\n'
        because = fill(reason.html) if reason else ""
        feedback += f'<div hidden data-verdict="{verdict}"{key}>{because}</div>\n'
    solution = fill(required(box, "Solution").html)
    if not is_numeric:
        # On paper and without scripts, nothing else says which option is right.
        right = _as_phrase(fill(required(box, "Right").html))
        solution += f"<p><strong>Answer:</strong> {right}</p>"
    return f"""<form class="exercise" id="{box.label}" data-search-exclude>
<fieldset aria-labelledby="{box.label}-question">
<div id="{box.label}-question">{question}</div>
{controls}
<button class="check">Check</button></fieldset>
<div class="feedback" role="status"></div>
{feedback}{hints(box, fill)}<details class="solution"><summary>Worked solution</summary>
{solution}</details></form>"""


def _as_phrase(html: str) -> str:
    return re.sub(r"</p>\s*<p>", "<br>", html.strip()).removeprefix("<p>").removesuffix("</p>")


def _answers(box: Container) -> list[tuple[Field, Field | None]]:
    """Each answer on offer, with the feedback that follows it."""
    answers = []
    fields = [part for part in box.fields if part.name != "Hint"]
    for part, following in zip(fields, [*fields[1:], None], strict=True):
        if part.name in ("Answer", "Right", "Wrong"):
            reason = following if following and following.name == "Because" else None
            if part.name == "Wrong" and not reason:
                raise Mistake(part.at, 'a wrong answer needs a "Because:" after it')
            answers.append((part, reason))
        elif following and following.name == "Because":
            raise Mistake(following.at, 'this "Because:" follows no answer; is one misspelt?')
    return answers


def _key(answer: Field, page: Rendered, context: Context) -> tuple[float, str, int]:
    """A numeric answer: its value, how it is written, and its number of decimal places."""
    mark = MARK.fullmatch(_as_phrase(answer.html).strip())
    if mark and isinstance(value := page.stash.entries[mark[0]], Value):
        result = context.results[value]
        written = re.fullmatch(r"−?[\d,]*(?:\.(\d{1,8}))?(%?)", result.text)
        if result.number is not None and written:
            return result.number, result.text, len(written[1] or "") + 2 * len(written[2])
    raise Mistake(answer.at, r"a numeric answer is one number with its format: \val{x:.3f}")


def _number_box(places: int, shown: str) -> str:
    prompt = "Your answer"
    if shown.endswith("%"):
        prompt, places = "Your answer in per cent", places - 2
    prompt += f", to {places} decimal place{'s' * (places > 1)}" if places else ", a whole number"
    return f'<label class="entry">{prompt} <input autocomplete="off" spellcheck="false"></label>'
