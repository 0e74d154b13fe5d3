"""A code exercise that cannot be trusted fails the build, at its line."""

import shutil

import pytest

from tests.building import Project, entry

EXERCISE = """\
::: exercise exercise-NAME
Halve it.

Starter:
```python
def half(x): return ...
```
```r
half <- function(x) NA
```

Check: `half(4)`, `half(-2)`

Wrong:
```python
def half(x): return x
```
Because: Divide.

Solution: Like this.
```python
def half(x): return x / 2
```
```r
half <- function(x) x / 2
```
:::
"""
SECOND_WRONG = "Wrong:\n```python\ndef half(x): return +x\n```\nBecause: No.\n\nSolution:"
# What is replaced, by what, and the line and words of the message.
DISPROVED = {
    "python-starter": ("return ...", "return x / 2", 4, "Python starter already passes"),
    "r-starter": ("(x) NA", "(x) x * 0.5", 4, "R starter already passes"),
    "python-error": ("return x / 2", "return x / y", 20, "NameError: name 'y'"),
    "r-error": ("(x) x / 2", "(x) x / y", 20, "object 'y' not found"),
    "r-differs": ("(x) x / 2", "(x) abs(x) / 2", 20, "half(-2) gives 1 in R, but -1.0 in Python"),
    "text": ("return x / 2", "return str(x)", 20, "gives no number for half(4)"),
    "nan": ("return x / 2", "return float('nan')", 20, "NaN"),
    "not-wrong": ("return x\n", "return x // 2\n", 14, "passes every check"),
    "wrong-fails": ("return x\n", "return x[0]\n", 14, "TypeError"),
    "twins": ("Solution:", SECOND_WRONG, 20, "from an earlier one"),
    "loose": ("Wrong:", "Within: 5\n\nWrong:", 16, "passes every check"),
    "exits": ("return x\n", "import os; os._exit(1)\n", 14, "ended its process"),
}
MALFORMED = {
    "one-check": (", `half(-2)`", "", 12, "two or more different calls"),
    "unquoted": ("`half(-2)`", "`half(2)`, half(-2)", 12, "each in `backticks`"),
    "keyword": ("half(-2)", "half(x=2)", 12, "is not a check"),
    "nested": ("half(-2)", "half([[1]])", 12, "is not a check"),
    "no-check": ("Check: `half(4)`, `half(-2)`\n", "", 1, 'starts "Check:"'),
    "no-r": ("```r\nhalf <- function(x) x / 2\n```\n", "", 20, "one fence for each"),
    "prose": ("Wrong:", "Wrong: Not halved", 14, "one python fence and nothing else"),
    "no-reason": ("Because: Divide.\n", "", 14, 'needs a "Because:"'),
    "value": ("return x / 2", r"return x / \val{2}", 20, r"\val does not work"),
    "within": ("Wrong:", "Within: tight\n\nWrong:", 14, "one positive number"),
    "model": ("Solution:", "Model: Words.\n\nSolution:", 20, 'takes no "Model:"'),
}
CASES = DISPROVED | MALFORMED


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    if not shutil.which("Rscript"):
        pytest.skip("needs R (Debian: apt install r-base-core)")
    reports = []
    for stage in (DISPROVED, MALFORMED):
        pages = {
            f"{name}.md": EXERCISE.replace("NAME", name).replace(old, new)
            for name, (old, new, *_) in stage.items()
        }
        pages["sound.md"] = EXERCISE
        reports.append(Project.of(tmp_path_factory.mktemp("exercises"), pages).failure())
    assert "sound.md" not in "".join(reports)
    return "\n\n".join(reports)


@pytest.mark.parametrize("name", CASES)
def test_the_message_gives_line_and_cause(report, name):
    *_, line, cause = CASES[name]
    assert cause in entry(report, f"docs/{name}.md:{line}")


def test_the_new_fields_stay_prose_in_an_exercise_with_an_answer(course):
    question = course.article().get_element_by_id("exercise-old-question")
    assert question.text_content().split()[2:] == ["Model:", "Bernoulli."]
