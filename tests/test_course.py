"""The commands that start and recount a course."""

import shutil

import pytest
from click.testing import CliRunner

from snippets import corpus
from snippets.cli import main
from snippets.corpus import store
from tests.building import Project, block
from tests.reference_values import K, N
from tests.treebanks import ENGLISH, word, write


def sentence(text):
    """From words such as `her/ADV`."""
    pairs = (f"{entry}/X".split("/")[:2] for entry in text.split())
    return "".join(word(n, form, upos) for n, (form, upos) in enumerate(pairs, 1)) + "\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, ENGLISH, "en.conllu")
    write(tmp_path, ENGLISH[:70], "cut.conllu")


def run(command):
    return CliRunner().invoke(main, command, catch_exceptions=False)


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_tally_changes_this_course_and_no_other(tmp_path, monkeypatch):
    lessons = store.STORED.read_bytes()
    for name in ("mine", "other"):
        Project.of(tmp_path / name, {})
    monkeypatch.chdir(tmp_path / "mine/docs")
    assert "k = 4 of n = 6" in run("tally ../../en.conllu").stdout
    assert corpus.counts() == (4, 6)
    assert (
        store.for_course(tmp_path / "mine") == (tmp_path / "mine/stored-counts.json").read_bytes()
    )
    monkeypatch.chdir(tmp_path / "other")
    assert corpus.counts() == (K, N)
    assert store.for_course(tmp_path / "other") == store.STORED.read_bytes() == lessons


def test_a_build_uses_the_courses_counts_wherever_its_code_runs(tmp_path):
    code = "from snippets import corpus\nprint('counts', *corpus.counts())"
    pages = {"index.md": block(f"import os\nos.chdir('/')\n{code}"), "a/lab.py": f"# %%\n{code}"}
    project = Project.of(tmp_path / "course", pages)
    assert run("tally en.conllu -o course/stored-counts.json").exit_code == 0
    Project(tmp_path).build("-f", "course/mkdocs.yml")
    assert "counts 4 6" in project.text()
    assert "counts 4 6" in project.text("a/lab")


def test_counts_that_cannot_be_read_are_not_passed_over(tmp_path):
    Project.of(tmp_path, {})
    (tmp_path / "stored-counts.json").symlink_to("moved.json")
    with pytest.raises(corpus.CorpusError, match=r"stored-counts\.json"):
        corpus.counts()


def test_counts_from_the_first_release_open_in_a_course(tmp_path):
    Project.of(tmp_path, {}).write(
        "stored-counts.json",
        '{"format":1,"source":{"file":"a.conllu","sha256":"00","words":9,"sentences":2,'
        '"documents":0,"title":null,"release":null,"url":null,"licence":null,"credit":null},'
        '"columns":["written","upos","relation","case","k","n"],'
        '"documents":{"":[["I","PRON","nsubj","Nom",0,2],["me","PRON","obj","Acc",1,1]]},'
        '"labels":[0,1,0],"tokens_per_sentence":[2,1]}',
    )
    assert corpus.counts_by("form") == {"i": (0, 2), "me": (1, 1)}


def test_tally_replaces_counts_even_damaged_ones_but_a_bad_treebank_leaves_them(tmp_path):
    write(tmp_path, store.STORED.read_bytes()[:500], "out.json")
    assert run("tally en.conllu -o out.json").exit_code == 0
    assert run("tally cut.conllu -o out.json").exit_code == 1
    assert store.load(tmp_path / "out.json").labels == (0, 1, 0, 1, 1, 1)


@pytest.mark.parametrize(
    "text",
    [
        "Komm bitte her/ADV , es ist lange her/ADV",
        "I/DET ragazzi parlano con me/PRON",
        "Me/PRON he/AUX dormido",
        "We/PRON zien of het goed is",
    ],
)
def test_another_language_is_refused(tmp_path, monkeypatch, text):
    treebank = write(tmp_path, sentence(text) * 20 + sentence("The Beatles"))
    result = run(["tally", str(treebank), "-o", "out.json"])
    assert (result.exit_code, "does not look like English" in result.stderr) == (1, True)
    assert not (tmp_path / "out.json").exists()
    monkeypatch.setenv("SNIPPETS_CORPUS", str(treebank))
    with pytest.raises(corpus.CorpusError, match="does not look like English"):
        corpus.counts()


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("tally en.conllu", "Run this in a course"),
        ("tally en.conllu -o en.conllu", "replace the treebank"),
        ("tally en.conllu -o other.conllu", "other.conllu is not a file of stored counts"),
        ("tally en.conllu -o notes.json", "notes.json is not a file of stored counts"),
        ("tally en.conllu -o absent/out.json", "out.json: No such file"),
        ("pdf", "'mkdocs.yml' does not exist"),
        ("release", "'mkdocs.yml' does not exist"),
    ],
)
def test_a_mistake_gets_a_sentence_and_changes_nothing(tmp_path, command, message):
    shutil.copy("en.conllu", "other.conllu")
    write(tmp_path, '{"format": 1, "notes": []}', "notes.json")
    before = files(tmp_path)
    result = run(command)
    assert (result.exit_code != 0, result.stdout) == (True, "")
    assert message in result.stderr
    assert files(tmp_path) == before


def test_new_writes_a_course_once(tmp_path):
    assert run("new course").exit_code == 0
    assert (tmp_path / "course" / "docs" / "index.md").is_file()
    again = run("new course")
    assert (again.exit_code, "Nothing was written" in again.stderr) == (1, True)
