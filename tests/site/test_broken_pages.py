"""Each kind of broken page fails a real, quiet build with its file, line and cause."""

import json
import shutil
import signal
import subprocess
import time

import psutil
import pytest

from snippets.site.publish.staging import Staging
from tests.building import MKDOCS, Project, block, cases, entry, environment

LOG_ZERO = "import numpy as np\nnp.log(0)"
WARNS = "logging.getLogger('mkdocs.hook').warning('careful')"
STAGES = [
    cases("fails-on-its-own") | {"encoding": ("a\nb\ncafé".encode("cp1252"), "3: not UTF-8")},
    cases("fails-in-references"),
    cases("fails-when-finished"),
]
CASES = {name: case for stage in STAGES for name, case in stage.items()}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """A build reports all pages that fail at one stage, so three builds serve every case."""
    reports = []
    for stage in STAGES:
        pages = {f"{name}.md": source for name, (source, _) in stage.items()}
        project = Project.of(tmp_path_factory.mktemp("broken"), pages)
        reports.append(project.failure(PYTHONOPTIMIZE=1))
        assert not project.site.exists()
    return "\n\n".join(reports)


@pytest.mark.parametrize("name", CASES)
def test_the_message_gives_file_line_and_cause(report, name):
    line, cause = CASES[name][1].split(": ", 1)
    assert cause in entry(report, f"docs/{name}.md:{line}")


NOTEBOOKS = {
    "error": ("x = 1\n1 / 0", 6, "ZeroDivisionError"),
    "warning": (LOG_ZERO, 6, "divide by zero"),
    "exit": ("x = 1\nexit(0)", 6, "SystemExit"),
    "hard-exit": ("import os\nos._exit(0)", 5, "ended its process"),
    "captured": ("%%capture\nx = 1\n# %%\n[][0]", 8, "IndexError"),
    "undrawable": ("import matplotlib.pyplot as plt\nplt.title(r'$\\pie$');", 5, "pie"),
    "fence": ('# %% [markdown]\n# ```python exec="on"\n# 1\n# ```', 7, "belongs in a code cell"),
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
        ("[x](missing.md)", ["--no-strict"]),
    ],
)
def test_a_failed_build_leaves_the_last_site(published, page, flags):
    project, before = published
    project.write("docs/index.md", page)
    project.failure(*flags)
    assert project.contents() == before
    assert not list(project.folder.glob(".site-*"))


def test_a_warning_fails_a_strict_build_and_no_other(published):
    project, before = published
    project.write("docs/index.md", "# Changed")
    project.write("hook.py", "import logging\ndef on_nav(*_, **__):\n    " + WARNS)
    project.replace("mkdocs.yml", "plugins:", "hooks: [hook.py]\nplugins:")
    failed = subprocess.run([MKDOCS, "build", "--strict"], cwd=project.folder, capture_output=True)
    assert b"strict mode allows no warning" in failed.stderr
    assert project.contents() == before
    assert project.build().text() == "Changed"


@pytest.mark.parametrize("failing_move", range(4))
def test_a_swap_that_fails_halfway_is_undone(tmp_path, monkeypatch, failing_move):
    project = Project(tmp_path)
    for name in ("a", "b/c"):
        project.write(f"site/{name}", "old")
    before, staging, moves, move = project.contents(), Staging(project.site), [], shutil.move
    staging.folder.mkdir()
    for name in ("a", "d"):
        (staging.folder / name).write_text("new")

    def move_on_a_full_disk(source, target):
        moves.append(source)
        if len(moves) == failing_move + 1:
            raise OSError("No space left on device")
        move(source, target)

    monkeypatch.setattr(shutil, "move", move_on_a_full_disk)
    with pytest.raises(OSError, match="No space"):
        staging.publish()
    assert project.contents() == before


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
