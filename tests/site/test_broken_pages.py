"""Each kind of broken page fails a real, quiet build with its file, line and cause."""

import json
import re
import signal
import subprocess
import time

import psutil
import pytest

from tests.building import MKDOCS, Project, block, environment

EXERCISE = "::: exercise e\nQ\nAnswer: \\val{2 / 3:.2f}\nWRONG\nBecause: c\nSolution: s\n:::"
LOG_ZERO = "import numpy as np\nnp.log(0)"


def nested(text, prefix):
    return "".join(prefix + line for line in text.splitlines(True))


# Each case is a page, the line that its message must name, and words of the cause.
IN_CODE_OR_SOURCE = {
    "exception": (block("x = 1\n1 / 0"), 3, "ZeroDivisionError"),
    "front-matter": ("---\ntitle: T\n---\n\n" + block("oops"), 6, "NameError"),
    "syntax": (block("x = 1\nx = = 2"), 3, "SyntaxError"),
    "in-function": (block("def f():\n    return [][1]\nf()"), 3, "IndexError"),
    "in-library": (block("from snippets import bernoulli\nbernoulli.mle(5, 2)"), 3, "ValueError"),
    "assert": (block("assert 1 > 2, 'one beats two'"), 2, "one beats two"),
    "bare-assert": (block("assert 1 > 3"), 2, "assert 1 > 3"),
    "exit": (block("import sys\nsys.exit(0)"), 3, "SystemExit"),
    "hard-exit": (block("import os\nos._exit(0)"), 2, "ended its process"),
    "warning": (block(LOG_ZERO), 3, "divide by zero"),
    "swallowed": (block("import numpy\ntry: numpy.sqrt(-1)\nexcept Exception: pass"), 3, "sqrt"),
    "thread": (
        block("from threading import *\n(t := Thread(target=min)).start()\nt.join()"),
        2,
        "min",
    ),
    "in-box": ("!!! note\n\n" + nested(block("{}['box']"), "    "), 4, "KeyError: 'box'"),
    "in-quote": (nested(block("{}['quote']"), "> "), 2, "KeyError: 'quote'"),
    "in-tab": ('??? a\n\n    === "T"\n\n' + nested(block("{}['tab']"), " " * 8), 6, "'tab'"),
    "expected-absent": (block("1", 'expect="KeyError"'), 2, "raised none"),
    "expected-other": (block("int('x')", 'expect="KeyError"'), 2, "invalid literal"),
    "option": ('```python exce="on"\n1\n```', 1, 'Did you mean "exec"'),
    "unquoted": ("```python exec=on\n1\n```", 1, 'exec="on"'),
    "switch": ('```python exec="no way"\n1\n```', 1, "is not one of"),
    "source": (block("1", 'source="abvoe"'), 1, '"abvoe" is not one of'),
    "result": (block("1", 'result="txet"'), 1, "not a language"),
    "language": ('```pyhton exec="on"\n1\n```', 1, "pyhton"),
    "no-exec": ('```python source="above"\n1\n```', 1, "needs exec"),
    "unclosed": ('text\n\n```python exec="on"\n1\n', 3, "never closed"),
    "after-bullet": ('- ```python exec="on"\n  1\n  ```', 1, "line of its own"),
    "value-malformed": ("a\n\\val{(1 + 2}", 2, "malformed"),
    "value-empty": ("\\val{}", 1, "malformed"),
    "value-misspelt": ("\\vla{k}", 1, 'Did you mean "\\val"'),
    "value-in-metadata": ("---\ndescription: \\val{1}\n---\n", 2, "metadata"),
    "math-unclosed": ("a\n\n$$\nx\n\ntext", 3, "not closed by $$"),
    "math-spaced": ("so $ \\pi $ is", 1, "opens math"),
    "container": ("::: figur a\n:::", 1, 'Did you mean "figure"'),
    "container-open": ("::: if True\ntext", 1, "never closed"),
    "no-alt": ("::: figure f\n![a](b)\n\nCaption: c\n:::", 1, '"Alt:"'),
    "no-picture": ("::: figure f\nAlt: a\n\nCaption: c\n:::", 1, "no picture"),
    "typed-key": ("::: exercise e\nQ\n\nAnswer: 3\n\nSolution: s\n:::", 4, "one number"),
    "swallowed-block": ("```python\n1\n\n" + block("assert False"), 1, "never closed"),
    "else-if": ("::: if False\n::: else if False\nx\n:::", 2, "takes no condition"),
    "math-spaced-plain": ("so $ p = 0.5 $ is", 1, "opens math"),
    "math-open": ("so $x^2 is", 1, "opens math"),
    "link-key": ("[text][nope]", 1, "[nope]:"),
    "footnote": ("text[^1]", 1, "[^1]:"),
    "bad-address": ("[b](http://[bad)", 1, "Markdown cannot read"),
    "date": ("---\ndate: 2024-13-45\n---\n", 1, "month"),
    "writes-docs": (block("open('docs/made.txt', 'w')"), 2, "may not write"),
    "empty-file": (block("pass", 'file="a.csv"'), 2, "prints nothing"),
    "same-answers": (EXERCISE.replace("WRONG", "Wrong: \\val{0.67:.2f}"), 1, "same number"),
    "misspelt-answer": (EXERCISE.replace("WRONG", "Because: a\nWong: b"), 6, "follows no answer"),
    "yaml": ("---\ntitle: [a\n---\n", 3, "not YAML"),
    "encoding": ("a\nb\ncafé".encode("cp1252"), 3, "not UTF-8"),
}
IN_PROSE = {
    "unknown": ("a\n\n\\val{nothing}", 3, "NameError"),
    "too-early": ("\\val{later}\n\n" + block("later = 1"), 1, "'later' is not defined"),
    "nan": ("\\val{float('nan')}", 1, "nan, not a finite"),
    "infinite": ("$x = \\val{-float('inf'):.2f}$", 1, "-inf, not a finite"),
    "format": ("\\val{0.5:d}", 1, "format code"),
    "function": ("\\val{len}", 1, "only a number or a text"),
    "none": ("\\val{None}", 1, "NoneType"),
    "value-warning": ("\\val{__import__('numpy').log(0) < 0}", 1, "divide by zero"),
    "latex": ("a\n$\\farc{1}{2}$", 2, "farc"),
    "latex-brace": ("$$\\frac{1}{2$$", 1, "bad LaTeX"),
    "latex-comment": ("$50% x$", 1, "hide the rest"),
    "latex-break": (r"$$\begin{bmatrix}1\end{bmatrix} = a \\ b$$", 1, "line break"),
    "latex-tag": (r"$$a \tag{3}$$", 1, "with \\label"),
    "extra-cell": ("| a |\n|-|\n| 1 | \\val{99} |", 3, "more cells"),
    "reference": ("\\cref{nowhere}", 1, '"nowhere"'),
    "math-reference": ("$x = \\eqref{elsewhere}$", 1, '"elsewhere"'),
    "over-indented": ("text\n\n" + nested(block("1"), "    "), 3, "indented so far"),
}
IN_LINKS = {
    "link": ("a\n\n[x](missing.md)", 3, "missing.md"),
    "anchor": ("a\n[x](index.md#nowhere)", 2, 'no anchor "nowhere"'),
    "own-anchor": ("[x](#gone)", 1, 'no anchor "gone"'),
    "image": ("![x](missing.png)", 1, "missing.png"),
    "html-link": ('<a href="../lost/">x</a>', 1, "../lost/"),
    "absolute": ("[x](/absent/)", 1, "/absent/"),
    "printed-link": (block("print('[x](printed.md)')"), 2, "printed.md"),
    "label-twice": ("$$a \\label{twice}$$\n\n$$b \\label{twice}$$", 1, "used twice"),
}
STAGES = [IN_CODE_OR_SOURCE, IN_PROSE, IN_LINKS]
CASES = {name: case for stage in STAGES for name, case in stage.items()}


def entry(report, place):
    """The part of a report that names this place."""
    found = [part for part in report.split("\n\n") if re.search(rf"{re.escape(place)}\b", part)]
    assert found, f"{place} is not in:\n{report}"
    return found[0]


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """A build reports all pages that fail at one stage, so three builds serve every case."""
    reports = []
    for stage in STAGES:
        pages = {f"{name}.md": source for name, (source, _, _) in stage.items()}
        project = Project.of(tmp_path_factory.mktemp("broken"), pages)
        reports.append(project.failure(PYTHONOPTIMIZE=1))
        assert not project.site.exists()
    return "\n\n".join(reports)


@pytest.mark.parametrize("name", CASES)
def test_the_message_gives_file_line_and_cause(report, name):
    _, line, cause = CASES[name]
    assert cause in entry(report, f"docs/{name}.md:{line}")


NOTEBOOKS = {
    "error": ("x = 1\n1 / 0", 6, "ZeroDivisionError"),
    "warning": (LOG_ZERO, 6, "divide by zero"),
    "exit": ("x = 1\nexit(0)", 6, "SystemExit"),
    "hard-exit": ("import os\nos._exit(0)", 5, "ended its process"),
    "captured": ("%%capture\nx = 1\n# %%\n[][0]", 8, "IndexError"),
    "undrawable": ("import matplotlib.pyplot as plt\nplt.title(r'$\\pie$');", 5, "pie"),
    "kind": ("# %% [markdwn]\n# text", 6, "no kind of cell"),
    "backslash": ('# %% figure="f" caption="$\\theta$"\n1', 6, "double each backslash"),
    "absent": ('# %% expect="KeyError"\n1', 6, "raised none"),
    "option": ('# %% expcet="KeyError"\n1', 6, 'Did you mean "expect"'),
    "value": ("1\n\n# %% [markdown]\n# \\val{unknown}\n# %%\n1 / 0", 8, "NameError"),
}


def test_broken_notebooks_fail_too(tmp_path):
    pages = {f"{name}.py": f"# %%\nx = 0\n\n# %%\n{case[0]}\n" for name, case in NOTEBOOKS.items()}
    cells = [{"cell_type": "code", "source": source} for source in ("1", "a = 1\n[][a]")]
    pages["saved.ipynb"] = json.dumps({"cells": cells})
    pages["cut.ipynb"] = '{"cells": ['
    report = Project.of(tmp_path, pages).failure()
    for name, (_, line, cause) in NOTEBOOKS.items():
        assert cause in entry(report, f"docs/{name}.py:{line}")
    assert "IndexError" in entry(report, "docs/saved.ipynb, cell 2, line 2")
    assert "not a readable notebook" in entry(report, "docs/cut.ipynb:1")


def test_code_that_overruns_the_limit_is_stopped(tmp_path):
    endless = "while True: pass"
    pages = {"page.md": block("x = 1") + block(endless), "notebook.py": f"# %%\n{endless}\n"}
    project = Project.of(tmp_path, pages)
    project.replace("mkdocs.yml", "time_limit: 60", "time_limit: 2")
    report = project.failure()
    assert "after 2 s" in entry(report, "docs/page.md:5")
    assert "after 2 s" in entry(report, "docs/notebook.py:2")


def test_mistakes_in_the_settings_fail(tmp_path):
    project = Project.of(tmp_path, {})
    project.replace("mkdocs.yml", "theme:", "nav: [index.md, gone.md]\ntheme:")
    project.write("CITATION.cff", "version: 1\n")
    report = project.failure()
    assert '"gone.md", which is no page' in report
    assert "CITATION.cff" in report


@pytest.fixture
def published(tmp_path):
    project = Project.of(tmp_path, {"index.md": "# Good"}).build()
    project.write("site/.git/HEAD", "kept")
    return project, project.contents()


@pytest.mark.parametrize(
    ("page", "flags"),
    [
        (block("1 / 0"), ["--dirty"]),
        ("[x](missing.md)", ["--strict"]),
        ("[x](missing.md)", ["--no-strict"]),
    ],
)
def test_a_failed_build_leaves_the_last_site(published, page, flags):
    project, before = published
    project.write("docs/index.md", page)
    project.failure(*flags)
    assert project.contents() == before
    assert not list(project.folder.glob(".site-*"))


def test_a_good_build_replaces_the_site_and_keeps_hidden_files(published):
    project, _ = published
    project.write("site/old/index.html", "old")
    contents = project.build("--strict").contents()
    assert "old/index.html" not in contents
    assert contents[".git/HEAD"] == b"kept"


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_an_interrupted_build_leaves_the_last_site_and_no_worker(published, name):
    project, before = published
    code = "import os\nopen('pid', 'w').write(str(os.getpid()))\nwhile True: pass"
    project.write("docs/index.md", block(code))
    marker = project.folder / "pid"
    with subprocess.Popen([MKDOCS, "build", "-q"], cwd=project.folder, env=environment()) as build:
        while not (marker.exists() and marker.read_text()):
            assert build.poll() is None
            time.sleep(0.05)
        worker = psutil.Process(int(marker.read_text()))
        build.send_signal(getattr(signal, name))
        assert build.wait(30) != 0
    _, alive = psutil.wait_procs([worker], timeout=5)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)
    assert project.contents() == before
