"""A code exercise's key: what its solution and its usual mistakes give, once they are proved."""

import ast
import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from snippets.site.run.steps import Run, Step

_PYTHON_CONSOLE = "snippets.site.browser.console"
_R_CONSOLE = Path(__file__).parents[1] / "theme" / "assets" / "run" / "console.R"
_NAMES = {"python": "Python", "r": "R"}
# Rounding leaves about this much of a sum that should be 0. Other values are compared by ratio,
# since a likelihood may be tiny.
_NEARLY_ZERO = 1e-9

# What _console.attempt gives: an "error", or "results" with one outcome to each call.
Attempt = dict[str, Any]


@dataclass(frozen=True)
class Call:
    """One check, as each language writes it.

    >>> Call.read("pooled([0, 10], -1.5, True, 'a')")
    Call(python="pooled(np.array([0, 10]), -1.5, True, 'a')", r='pooled(c(0, 10), -1.5, TRUE, "a")')
    """

    python: str
    r: str

    @classmethod
    def read(cls, typed: str) -> "Call":
        try:
            match ast.parse(typed.strip(), mode="eval").body:
                case ast.Call(ast.Name(name), arguments, []):
                    values = list(map(ast.literal_eval, arguments))
                    python = (f"np.array({v})" if isinstance(v, list) else repr(v) for v in values)
                    r = map(_as_r, values)
                    return cls(f"{name}({', '.join(python)})", f"{name}({', '.join(r)})")
        except (SyntaxError, ValueError, TypeError):
            pass
        raise ValueError(
            f"`{typed}` is not a check. Call the function on numbers, strings, True, False "
            "or flat lists, without naming the arguments"
        )


def _as_r(value: object, *, in_list: bool = False) -> str:
    if isinstance(value, list) and not in_list:
        items = ", ".join(_as_r(item, in_list=True) for item in value)
        return f"c({items})" if items else "numeric()"
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, str):
        return _quoted(value)
    if isinstance(value, int | float) and math.isfinite(value):
        return repr(value)
    raise ValueError


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)  # which R reads too


@dataclass(frozen=True)
class Task:
    """Starters and solutions are Python and then, if it is offered, R. Mistakes are Python."""

    starters: list[str]
    solutions: list[str]
    mistakes: list[str]
    calls: list[Call]
    within: float | None

    def steps(self) -> tuple[Step, ...]:
        """Each gives an attempt: the solution, the starter, the mistakes, and then R's two."""
        python = [call.python for call in self.calls]
        attempt = f"__import__('importlib').import_module({_PYTHON_CONSOLE!r}).attempt_quietly"
        steps = [
            Step("data", f"{attempt}({code!r}, {python!r})")
            for code in (self.solutions[0], self.starters[0], *self.mistakes)
        ]
        calls = ", ".join(_quoted(call.r) for call in self.calls)
        console = f"source({_quoted(_R_CONSOLE.as_posix())}, encoding = 'UTF-8')$value"
        for code in (*self.solutions[1:], *self.starters[1:]):
            attempt = f"{console}$attempt({_quoted(code)}, c({calls}))"
            steps.append(Step("r", f"local({{ capture.output(json <- {attempt}); cat(json) }})"))
        return tuple(steps)

    def bounds(self, key: Attempt) -> list[list[list[str]]]:
        """For each number of each call, the least and the most that count as it."""

        def around(written: str) -> list[str]:
            if not math.isfinite(value := float(written)):
                return [written, written]
            slack = self.within or abs(value) * 1e-6 or _NEARLY_ZERO
            return [repr(value - slack), repr(value + slack)]

        return [list(map(around, outcome["numbers"])) for outcome in key["results"]]

    def first_miss(self, attempt: Attempt, key: Attempt) -> int | None:
        """The first call on which an attempt does not give the key's numbers."""
        if "error" in attempt:
            return 0
        for call, bounds in enumerate(self.bounds(key)):
            numbers = attempt["results"][call].get("numbers", ())
            if len(numbers) != len(bounds) or not all(
                number == low or float(low) <= float(number) <= float(high)
                for number, (low, high) in zip(numbers, bounds, strict=True)
            ):
                return call
        return None


class Disproof(Exception):
    """`part` is "Solution", "Starter", or the place of a mistake among the mistakes."""

    def __init__(self, part: str | int, cause: str) -> None:
        self.part, self.cause = part, cause


def prove(task: Task, run: Run) -> dict[str, Any]:
    """The key for the browser, if the solutions pass and all the rest fails in its own way."""
    parts = ["Solution", "Starter", *range(len(task.mistakes)), "Solution", "Starter"]
    for index, result in run.results.items():
        if result.error:
            raise Disproof(parts[index], result.error.rpartition("): ")[2])
    results = list(run.results.values())
    python = 2 + len(task.mistakes)
    solution, starter, *mistakes = (json.loads(json.loads(r.text)) for r in results[:python])
    # Where R is not installed, its steps print nothing.
    in_r = [json.loads(r.outputs[0].content) for r in results[python:] if r.outputs]

    for language, attempt in zip(("python", "r"), (solution, *in_r[:1]), strict=False):
        if cause := _without_numbers(task, attempt, language):
            raise Disproof("Solution", f"the {_NAMES[language]} solution {cause}")
    for call, outcome in zip(task.calls, solution["results"], strict=True):
        if "NaN" in outcome["numbers"]:
            raise Disproof("Solution", f"the solution gives NaN for {call.python}")
    if in_r and (miss := task.first_miss(in_r[0], solution)) is not None:
        r, ours = (", ".join(a["results"][miss]["numbers"]) for a in (in_r[0], solution))
        raise Disproof("Solution", f"{task.calls[miss].r} gives {r} in R, but {ours} in Python")
    for name, attempt in zip(_NAMES.values(), (starter, *in_r[1:]), strict=False):
        if task.first_miss(attempt, solution) is None:
            raise Disproof("Starter", f"the {name} starter already passes every check")
    for place, mistake in enumerate(mistakes):
        if cause := _without_numbers(task, mistake, "python"):
            raise Disproof(place, f"this wrong answer {cause}")
        if task.first_miss(mistake, solution) is None:
            raise Disproof(place, "this wrong answer passes every check. Add one that it fails")
        if any(task.first_miss(mistake, other) is None for other in mistakes[:place]):
            cause = "no check tells this wrong answer from an earlier one. Add one that does"
            raise Disproof(place, cause)
    key: dict[str, Any] = {
        language: {"starter": code, "calls": [getattr(call, language) for call in task.calls]}
        for language, code in zip(_NAMES, task.starters, strict=False)
    }
    bounds = [task.bounds(attempt) for attempt in (solution, *mistakes)]
    return key | {"right": solution["results"], "bounds": bounds}


def _without_numbers(task: Task, attempt: Attempt, language: str) -> str:
    """How an attempt fails to give numbers for every call, or ""."""
    if "error" in attempt:
        return f"stops with an error. {attempt['error']}"
    for call, outcome in zip(task.calls, attempt["results"], strict=True):
        if "error" in outcome:
            return f"stops with an error on {getattr(call, language)}. {outcome['error']}"
        if not outcome.get("numbers"):
            return f"gives no number for {getattr(call, language)}"
    return ""
