"""Exercises that a student answers by writing: in code, or in words."""

import json
import math
import re
from html import escape

from snippets.site.browser.exercise_key import Call, Disproof, Task, prove
from snippets.site.problems import Mistake
from snippets.site.read.stash import MARK, Container, Field
from snippets.site.render.containers import Fill, hints, numbered, required
from snippets.site.render.context import Context, Later, Rendered
from snippets.site.text import parse, plain_text

_FENCE = re.compile(
    r'(?s)<div class="[^"]*\bhighlight\b.*?</code></pre></div>(?:</td></tr></table></div>)?'
)


def open_question(box: Container, page: Rendered, fill: Fill) -> str:
    question = numbered(box, page, fill(box.fields[0].html))
    return f"""<form class="exercise open-question" id="{box.label}" data-search-exclude>
<div id="{box.label}-question">{question}</div>
<textarea class="on-screen" rows="4" autocomplete="off" aria-label="Your answer"
 aria-describedby="{box.label}-question"></textarea><div class="on-paper"></div>
<button class="check">Compare</button>
<div class="feedback" role="status"></div>
{hints(box, fill)}<details class="solution"><summary>Model answer</summary>
{fill(required(box, "Model").html)}</details></form>"""


def code_exercise(
    box: Container, page: Rendered, context: Context, fill: Fill, reasons: list[Field]
) -> str:
    """`reasons` has the "Because:" of each "Wrong:"."""
    task = _task(box)
    running = context.run_apart(box.label, task.steps())

    def key() -> str:
        try:
            proved = prove(task, running.result())
        except Disproof as fault:
            at = (
                _wrong(box)[fault.part]
                if isinstance(fault.part, int)
                else required(box, fault.part)
            )
            raise Mistake(at.at, fault.cause) from None
        data = escape(json.dumps(proved, ensure_ascii=False, separators=(",", ":")), quote=False)
        return "<div hidden data-key='{}'></div>".format(data.replace("'", "&#39;"))

    def prose_and_code(name: str) -> tuple[str, str]:
        html = required(box, name).html
        python, *r = _FENCE.findall(html)
        tabs = context.layout.in_both_languages(f"{box.label}-{name}", python, *r) if r else python
        return fill(re.sub(r"<p>\s*</p>", "", _FENCE.sub("", html))), tabs

    question = numbered(box, page, fill(box.fields[0].html))
    remark, starter = prose_and_code("Starter")
    feedback = "".join(f'<div hidden data-verdict="wrong">{fill(r.html)}</div>\n' for r in reasons)
    return f"""<form class="exercise code-exercise" id="{box.label}" data-search-exclude>
<div id="{box.label}-question">{question}</div>
{remark}<div class="starter">{starter}</div>
<div class="feedback" role="status"></div>
{page.stash.hold(Later("", key))}
{feedback}{hints(box, fill)}<details class="solution"><summary>Worked solution</summary>
{"".join(prose_and_code("Solution"))}</details></form>"""


def _wrong(box: Container) -> list[Field]:
    return [part for part in box.fields if part.name == "Wrong"]


def _task(box: Container) -> Task:
    starter, solution = required(box, "Starter"), required(box, "Solution")
    starters, solutions = _code(starter), _code(solution)
    if len(starters) not in (1, 2) or re.search(r"<- *function", starters[0]):
        raise Mistake(starter.at, "a starter is one python fence, and then perhaps one r fence")
    if len(solutions) != len(starters):
        raise Mistake(solution.at, "the solution needs one fence for each of the starter's")
    for part in _wrong(box):
        if len(_code(part)) != 1 or plain_text(_FENCE.sub("", part.html)).strip():
            raise Mistake(part.at, "here a wrong answer is one python fence and nothing else")
    mistakes = [_code(part)[0] for part in _wrong(box)]
    return Task(starters, solutions, mistakes, _calls(required(box, "Check")), _within(box))


def _code(part: Field) -> list[str]:
    fences = [parse(html).find(".//code").text_content() for html in _FENCE.findall(part.html)]
    if any(r"\val{" in code for code in fences):
        raise Mistake(part.at, r"\val does not work in an exercise's code")
    return [code.strip("\n") for code in fences]


def _calls(check: Field) -> list[Call]:
    root = parse(check.html)
    try:
        calls = [Call.read(span.text_content()) for span in root.iter("code")]
    except ValueError as error:
        raise Mistake(check.at, str(error)) from None
    outside = "".join(root.xpath(".//text()[not(ancestor::code)]"))
    if len(set(calls)) < 2 or re.sub(r"\band\b|[\s,;.]", "", outside) or MARK.search(check.html):
        raise Mistake(
            check.at, "give two or more different calls, each in `backticks`, and no more"
        )
    return calls


def _within(box: Container) -> float | None:
    if not box.named("Within"):
        return None
    part = required(box, "Within")
    try:
        if 0 < (within := float(plain_text(part.html))) < math.inf:
            return within
    except ValueError:
        pass
    raise Mistake(part.at, '"Within:" takes one positive number, such as 0.001')
