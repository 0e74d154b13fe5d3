"""Exercises that mark themselves."""

import re

from snippets.site.problems import Mistake
from snippets.site.read.stash import MARK, Container, Field, Value
from snippets.site.render.containers import Fill, numbered, required
from snippets.site.render.context import Context, Rendered


def exercise(box: Container, page: Rendered, context: Context, fill: Fill) -> str:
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
{feedback}<details class="solution"><summary>Worked solution</summary>
{solution}</details></form>"""


def _as_phrase(html: str) -> str:
    return re.sub(r"</p>\s*<p>", "<br>", html.strip()).removeprefix("<p>").removesuffix("</p>")


def _answers(box: Container) -> list[tuple[Field, Field | None]]:
    """Each answer on offer, with the feedback that follows it."""
    if sum(part.name in ("Answer", "Right") for part in box.fields) != 1:
        raise Mistake(box, 'an exercise needs exactly one "Answer:" or one "Right:"')
    answers = []
    for part, following in zip(box.fields, [*box.fields[1:], None], strict=True):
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
