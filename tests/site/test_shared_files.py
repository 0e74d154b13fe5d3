"""A file that one page writes and another reads fails the build, whichever of them runs first."""

import json

import pytest
from nbformat.v4 import new_code_cell, new_notebook

from tests.building import Project, block

# Each side waits for the other's mark. Hidden folders are exempt from the rule under test.
TURNS = """import os, sqlite3, subprocess, time
is_rehearsal = not os.getcwd().startswith(os.environ['SNIPPETS_COURSE'])
def mark(name): os.makedirs(f'.turns/{name}')
def wait(name):
    while not (is_rehearsal or os.path.isdir(f'.turns/{name}')): time.sleep(0.01)
"""
ORDERS = {
    "during the reader's block": (
        "wait('read'); {}; mark('written')",
        "{}; mark('read'); wait('written')",
    ),
    "before": ("{}; mark('written')", "wait('written'); {}"),
}
TEXT = "open('k.txt').read()"


def course(folder, order, writing, reading):
    writer, reader = ORDERS[order]
    # A notebook runs beside a page even on one core.
    cells = [new_code_cell(TURNS + "os.chdir('..')"), new_code_cell(reader.format(reading))]
    pages = {
        "writer.md": block(TURNS + writer.format(writing)),
        "reader.ipynb": json.dumps(new_notebook(cells=cells)),
        "../k.txt": "",
    }
    return Project.of(folder, pages)


@pytest.mark.parametrize("order", ORDERS)
def test_the_reader_is_not_blamed_for_the_writing(tmp_path, order):
    said = course(tmp_path, order, "open('k.txt', 'w').write('2')", TEXT).failure()
    assert "docs/reader.ipynb: this page uses k.txt, which docs/writer.md writes" in said
    assert "docs/writer.md:" not in said


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize(
    ("writing", "reading"),
    [
        ("subprocess.run('echo 2 > k.txt', shell=True)", TEXT),
        (
            "sqlite3.connect('k.' + 'txt').execute('create table t(k)').connection.close()",
            "sqlite3.connect('k.' + 'txt').close()",
        ),
    ],
    ids=["child", "database"],
)
def test_unseen_writing_is_reported_as_a_change(tmp_path, order, writing, reading):
    said = course(tmp_path, order, writing, reading).failure()
    assert "docs/reader.ipynb: this page uses k.txt, which changed while docs/writer.md ran" in said
    assert "writes" not in said


@pytest.mark.parametrize("use", ["os.path.exists('n.' + 'txt')", "open('n.' + 'txt', 'w').close()"])
def test_looking_for_a_file_or_writing_it_too_is_using_it(tmp_path, use):
    said = course(tmp_path, "before", "open('n.txt', 'w').close()", use).failure()
    assert "docs/reader.ipynb: this page uses n.txt, which docs/writer.md writes" in said


def test_pages_may_keep_their_own_files_in_one_folder(tmp_path):
    writing = "os.path.exists('out') or os.mkdir('out'); open('out/k.txt', 'w').write('2')"
    course(tmp_path, "during the reader's block", writing, "os.path.exists('out')").build()
    assert (tmp_path / "out/k.txt").read_text() == "2"
