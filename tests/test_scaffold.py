import pytest

from snippets import scaffold

COPIED = ["CITATION.cff", "docs/index.md", "docs/lesson/pmf.md", "mkdocs.yml"]


@pytest.fixture
def starter(tmp_path):
    for name in [*COPIED, "docs/lesson/__pycache__/a.pyc", "README.md"]:
        path = tmp_path / "starter" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(name)
    return tmp_path / "starter"


def contents(folder):
    return {
        p.relative_to(folder).as_posix(): p.read_text() for p in folder.rglob("*") if p.is_file()
    }


def test_the_lesson_is_copied_and_nothing_else(tmp_path, starter):
    scaffold.create(tmp_path / "a" / "course", starter)
    assert contents(tmp_path / "a" / "course") == {name: name for name in COPIED}


@pytest.mark.parametrize("clash", ["mkdocs.yml", "docs/lesson/pmf.md", "docs"])
def test_a_clash_writes_nothing(tmp_path, starter, clash):
    course = tmp_path / "course"
    (course / clash).parent.mkdir(parents=True)
    (course / clash).write_text("mine")
    with pytest.raises(FileExistsError, match="Nothing was written"):
        scaffold.create(course, starter)
    assert contents(course) == {clash: "mine"}


def test_a_failed_copy_leaves_no_file(tmp_path, starter):
    (starter / "CITATION.cff").unlink()
    with pytest.raises(FileNotFoundError):
        scaffold.create(tmp_path / "course", starter)
    assert contents(tmp_path / "course") == {}
