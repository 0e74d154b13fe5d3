"""Whom a built site credits."""

import json

import pytest

from snippets import scaffold
from tests.building import Project
from tests.releasing import cff, equations, small_course, text_of


def item(project, page=""):
    return json.loads((project.site / page / "citation.json").read_bytes())[0]


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    """A new course, cut down, whose instructor has written her own CITATION.cff."""
    project = Project(tmp_path_factory.mktemp("copy"))
    for path in scaffold.create(project.folder):
        if path.suffix in (".md", ".py"):
            path.unlink()
    small_course(project.folder)
    more = "title: Her <Course>\nurl: https://example.org/hers\ndoi: 10.5555/hers\n"
    project.write("CITATION.cff", cff("2.0", more))
    front = "date: 2031-02-03\nauthors: [{given-names: Li, family-names: Ng}, Reading Group]"
    project.write("docs/peaks.md", equations("a", "b", front=front))
    return project.build()


def test_a_copy_still_credits_the_original(copy):
    credit = "Adapted from Maximum Likelihood from a Corpus, version "
    for text in (text_of(copy, "", "credit"), text_of(copy, "", "chosen"), item(copy)["note"]):
        assert credit in text
        assert "by MLE Lesson contributors" in text
    assert "CC-BY-SA-4.0" in text_of(copy, "", "colophon")
    assert item(copy)["author"] == [{"family": "Example", "given": "Zoë"}]


def test_the_title_address_and_doi_come_from_the_citation_file(copy):
    assert text_of(copy, "aside", "//*[@class='chosen']/dd").startswith(
        "Example, Z. (2030, September 1). Aside. In Her <Course> (Version 2.0). "
        "https://doi.org/10.5555/hers. https://example.org/hers/aside/ (Adapted"
    )


def test_a_page_names_its_own_authors_and_date(copy):
    reference = text_of(copy, "peaks", "//*[@class='chosen']/dd")
    assert reference.startswith("Ng, L., & Reading Group. (2031, February 3). Peaks. In Her")
    assert item(copy, "peaks")["issued"] == {"date-parts": [[2031, 2, 3]]}


def test_with_no_citation_file_nobody_is_credited(tmp_path):
    project = Project.of(tmp_path, {}).build()
    assert item(project).keys() == {"id", "type", "title", "language"}
    assert "contributors" not in project.html()
    assert "Version" not in text_of(project, "", "colophon")


def test_each_mistake_in_the_credits_names_its_file(tmp_path):
    project = small_course(tmp_path)
    project.write("docs/aside.md", "---\ndate: 3/2/2031\n---\n# Aside")
    project.write("docs/other.md", "---\nauthors: [{surname: Ng}]\n---\n# Other")
    report = project.failure()
    assert "docs/aside.md:1: in the front matter, `date` is not a date" in report
    assert "docs/other.md:1: in the front matter, entry 1 of `authors`" in report
    project.write("docs/adapted-from/first.cff", cff("1"))
    assert "docs/adapted-from/first.cff: `title` is missing" in project.failure()
