import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from snippets import scaffold
from tests.building import ROOT

COPIED = ["constraints.txt", "docs/index.md", "docs/lesson/pmf.md", "mkdocs.yml"]
CITATION = """\
# A remark.
title: The Lesson
doi: 10.5555/original
authors:
  - name: Zoë
url: https://example.org/original/
version: "1.10"
"""


@pytest.fixture
def starter(tmp_path):
    for name in [*COPIED, "docs/lesson/__pycache__/a.pyc", "README.md"]:
        path = tmp_path / "starter" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(name)
    (tmp_path / "starter/CITATION.cff").write_text(CITATION, "utf-8")
    return tmp_path / "starter"


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".whl")
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in files}


def test_the_lesson_is_copied_with_what_publishes_it(tmp_path, starter):
    scaffold.create(tmp_path / "a" / "course", starter)
    written = contents(tmp_path / "a" / "course")
    assert "/site/\n" in written.pop(".gitignore")
    steps = yaml.safe_load(written.pop(".github/workflows/pages.yml"))["jobs"]["build"]["steps"]
    assert "mkdocs build" in [step.get("run") for step in steps]
    del written["CITATION.cff"], written["docs/adapted-from/original-1.cff"]
    assert written == {name: name for name in COPIED}


def test_a_copy_records_the_originals_doi_and_does_not_take_it(tmp_path, starter):
    scaffold.create(tmp_path / "course", starter)
    written = {
        name: yaml.safe_load(text)
        for name, text in contents(tmp_path / "course").items()
        if name.endswith("cff")
    }
    assert written == {
        "CITATION.cff": {"title": "The Lesson", "authors": [{"name": "Zoë"}], "version": "1.10"},
        "docs/adapted-from/original-1.cff": yaml.safe_load(CITATION),
    }


def test_a_copy_of_a_copy_credits_both(tmp_path, starter):
    scaffold.create(tmp_path / "first", starter)
    scaffold.create(tmp_path / "second", tmp_path / "first")
    assert len(list((tmp_path / "second/docs/adapted-from").iterdir())) == 2


def test_the_builder_in_a_course_installs_and_runs(tmp_path, starter):
    scaffold.create(tmp_path / "course", starter)
    (wheel,), target = (tmp_path / "course/builder").iterdir(), tmp_path / "installed"
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-index", "--no-deps"]
    subprocess.run([*pip, "--target", target, wheel], check=True)
    variables = os.environ | {"PYTHONPATH": str(target)}
    subprocess.run([target / "bin/snippets", "new", tmp_path / "again"], env=variables, check=True)
    assert contents(tmp_path / "again") == contents(tmp_path / "course")


@pytest.mark.parametrize("clash", ["mkdocs.yml", "docs/lesson/pmf.md", "docs", ".github"])
def test_a_clash_writes_nothing(tmp_path, starter, clash):
    course = tmp_path / "course"
    (course / clash).parent.mkdir(parents=True)
    (course / clash).write_text("mine")
    with pytest.raises(FileExistsError, match="Nothing was written"):
        scaffold.create(course, starter)
    assert contents(course) == {clash: "mine"}


def test_a_repository_keeps_its_own_gitignore(tmp_path, starter):
    (tmp_path / ".gitignore").write_text("mine")
    assert tmp_path / "mkdocs.yml" in scaffold.create(tmp_path, starter)
    assert (tmp_path / ".gitignore").read_text() == "mine"


def test_a_failed_copy_leaves_no_file(tmp_path, starter, monkeypatch):
    def open_until_full(path, mode="r", *arguments, real=Path.open, **options):
        if (path.name, mode) == ("CITATION.cff", "xb"):
            raise OSError("No space left")
        return real(path, mode, *arguments, **options)

    monkeypatch.setattr(Path, "open", open_until_full)
    with pytest.raises(OSError, match="No space"):
        scaffold.create(tmp_path / "course", starter)
    assert contents(tmp_path / "course") == {}


@pytest.mark.skipif(not shutil.which("git"), reason="needs Git")
def test_the_manuals_steps_bring_a_newer_lesson_and_touch_nothing_of_hers(tmp_path, starter):
    manual = (ROOT / "docs/manual/publishing.md").read_text("utf-8")
    start, follow = re.findall(r"(?s)```sh\n(.*?)```", manual.partition("{#upstream}")[2])[:2]
    course = tmp_path / "course"

    def run(lines):
        for program, *words in map(shlex.split, lines.splitlines()):
            if program == "snippets":
                scaffold.create((course / words[-1]).resolve(), starter)
                continue
            user = ["-c", "user.name=Zoë", "-c", "user.email=zoe@example.org"]
            said = subprocess.check_output([program, *user, *words], cwd=course, text=True)
        return said

    scaffold.create(course, starter)
    run(start)
    hers = {
        ".gitignore": "answers.md\n",
        "docs/answers.md": "Private",
        "CITATION.cff": (course / "CITATION.cff").read_text("utf-8").replace("The Lesson", "Mine"),
    }
    for name, text in hers.items():
        (course / name).write_text(text, "utf-8")
    run("git commit -a -m Mine")
    (starter / "docs/index.md").write_text("Newer")
    (starter / "CITATION.cff").write_text(CITATION.replace("1.10", "2.0"), "utf-8")
    run(follow)
    assert {name: (course / name).read_text("utf-8") for name in hers} == hers
    assert (course / "docs/index.md").read_text() == "Newer"
    assert '"2.0"' in (course / "docs/adapted-from/original-1.cff").read_text("utf-8")
    assert "answers.md" not in run("git log --all --name-only")


def test_no_page_has_what_the_bibliography_plugin_would_take_for_a_citation():
    for page in (ROOT / "docs").rglob("*.md"):
        assert not re.findall(r"\[[^]\n]*(?<!\w)@\w.*\]", page.read_text("utf-8")), page
