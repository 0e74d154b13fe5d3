"""An instructor's first two years: releasing, editing, and what becomes of citations."""

import json
import re
import shutil
from functools import cache
from zipfile import ZipFile

import pytest

from snippets._files.atomic import write_once
from snippets.site.citation import edition
from tests.building import ROOT, SITE_URL, Project, block
from tests.releasing import cff, equations, release, small_course, snippets, text_of
from tests.serving import serving

KEPT = f"{SITE_URL}v/1.0/"


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    project = small_course(tmp_path_factory.mktemp("released"))
    project.write("docs/runtimes.md", "# How long it takes")
    return release(project, SITE_URL=SITE_URL).build(SITE_URL=SITE_URL)


@pytest.fixture
def course(released, tmp_path):
    def heavy(folder, names):
        return ["runtimes"] if folder == str(released.site) else []

    return Project(shutil.copytree(released.folder, tmp_path / "course", ignore=heavy))


def kept_files(project):
    files = {path: path.read_bytes() for path in project.site.glob("v/1.0/**/*") if path.is_file()}
    assert project.site / "v/1.0/peaks/index.html" in files
    return files


def cited(project, page):
    """The one address that the box, the tags and all the files give."""
    address = text_of(project, page, "address")
    assert f'name="citation_public_url" content="{address}"' in project.html(page)
    assert f"url = {{{address}}}" in (project.site / page / "citation.bib").read_text("utf-8")
    assert f"UR  - {address}\n" in (project.site / page / "citation.ris").read_text("utf-8")
    assert json.loads((project.site / page / "citation.json").read_bytes())[0]["URL"] == address
    return address


def test_a_kept_version_is_cited_at_its_permanent_address(released):
    assert cited(released, "peaks") == cited(released, "v/1.0/peaks") == f"{KEPT}peaks/"
    assert cited(released, "") == KEPT
    assert "will always open version 1.0" in text_of(released, "peaks", "lasting")
    assert text_of(released, "peaks", "editions") == "Kept versions: 1.0."
    assert "newer" not in (released.site / "v/1.0.css").read_text()


def test_runtimes_are_not_stored_again_but_a_page_of_that_name_is(released):
    kept = {path.name for path in released.site.glob("v/1.0/runtimes/*")}
    assert kept == {"index.html", "citation.bib", "citation.ris", "citation.json"}


def test_old_citations_open_what_they_cited_after_renumbering_and_renaming(course):
    before = kept_files(course)
    (course.folder / "docs/peaks.md").unlink()
    course.write("docs/summits.md", equations("c", "a", "b"))
    course.write("docs/aside.md", "# Aside")
    course.write("CITATION.cff", cff("2.0"))
    course.build(SITE_URL=SITE_URL)
    assert kept_files(course) == before
    assert "4.1" in text_of(course, "v/1.0/peaks", "//*[@id='equation-a']")
    assert "4.2" in text_of(course, "summits", "//*[@id='equation-a']")
    assert cited(course, "summits") == f"{SITE_URL}summits/"
    assert "may move or be renumbered" in text_of(course, "summits", "lasting")

    release(course).build()
    assert kept_files(course) == before
    assert text_of(course, "", "editions") == "Kept versions: 2.0, 1.0."
    assert not (course.site / "v/2.0/v").exists()


def test_the_guard_names_each_break_and_leaves_the_site(course):
    before = course.contents()
    course.write("docs/peaks.md", equations("c", "a").replace("top-of-it", "summit"))
    (course.folder / "docs/aside.md").rename(course.folder / "docs/other.md")
    course.write("docs/other.md", "# Other")
    report = course.failure()
    for words in (
        "the page /aside/ has gone",
        "peaks.md: equation 4.1 (#equation-a) would now be equation 4.2",
        "peaks.md: equation 4.2 (#equation-b) has gone",
        "peaks.md: the anchor #top-of-it has gone",
        "raise the version",
    ):
        assert words in report
    assert course.contents() == before


def test_additions_need_no_ceremony_and_cite_no_address_that_is_not_there(course):
    course.write("docs/peaks.md", equations("a", "b", "c"))
    course.write("docs/new.md", "# New")
    course.build(SITE_URL=SITE_URL)
    assert cited(course, "new") == f"{SITE_URL}new/"
    assert cited(course, "peaks") == f"{KEPT}peaks/"
    assert f'value="equation-c" data-address="{SITE_URL}peaks/"' in course.html("peaks")
    assert "the page has changed since" in text_of(course, "peaks", "lasting")
    assert "changed" not in text_of(course, "aside", "lasting")


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")
def test_a_computer_without_r_builds_the_version_that_was_kept(tmp_path):
    project = small_course(tmp_path)
    both = block("print(6 * 7)", 'source="above" result="text"') + "```r\nprint(6 * 7)\n```\n"
    project.write("docs/both.md", both)
    release(project).build(PATH="")
    assert "[1] 42" in project.html("v/1.0/both")
    assert "[1] 42" not in project.html("both")
    assert "will always open" in text_of(project, "both", "lasting")


def test_a_build_for_a_folder_cites_the_same_permanent_address(course):
    course.build("--no-directory-urls", SITE_URL=SITE_URL)
    assert f"UR  - {KEPT}peaks/\n" in (course.site / "peaks/citation.ris").read_text("utf-8")


def test_a_held_version_binds_later_versions_too(tmp_path):
    project = release(small_course(tmp_path), "--hold")
    project.write("CITATION.cff", cff("2.0"))
    project.build(SITE_URL=SITE_URL)
    assert cited(project, "peaks") == f"{SITE_URL}peaks/"
    assert "numbering stay the same" in text_of(project, "peaks", "lasting")
    project.write("docs/peaks.md", equations("b", "a"))
    assert "editions/1.0.txt: this build would break" in project.failure()


def test_holding_again_adds_lines_and_drops_none(tmp_path):
    project = small_course(tmp_path)
    # A build passes with an id that is on no heading, but would not list it afresh.
    project.write("docs/aside.md", "# Aside\n\nA remark.\n{#remark}\n")
    project.write("editions/1.0.txt", "/aside/#remark\n")
    lines = (release(project, "--hold").folder / "editions/1.0.txt").read_text().splitlines()
    assert {"/aside/#remark", "/peaks/#equation-b equation 4.2"} <= set(lines)


def test_one_version_has_one_citation(course):
    course.replace("docs/peaks.md", "# Peaks", "# Summits {#peaks}")
    course.build(SITE_URL=SITE_URL)
    today, kept = (course.site / place / "citation.bib" for place in ("peaks", "v/1.0/peaks"))
    assert today.read_bytes() == kept.read_bytes()

    course.write("CITATION.cff", cff("1.0", "title: Renamed").replace("Zoë", "Li"))
    course.write("docs/aside.md", "---\ndate: 2031-02-03\n---\n# Aside")
    report = course.failure()
    for words in ("other pages: the authors", "aside.md: the date", "site's title", "raise the"):
        assert words in report


def test_a_missing_zip_fails_the_build_until_the_version_is_withdrawn(course):
    (course.folder / "editions/1.0.zip").unlink()
    assert "editions/1.0.zip: the file is missing" in course.failure("-d", "elsewhere")
    shutil.rmtree(course.folder / "editions")
    assert f"delete the folder {course.site / 'v/1.0'}" in course.failure()
    shutil.rmtree(course.site / "v/1.0")
    assert not (course.build().site / "v").exists()


def test_a_copy_is_not_released_under_the_originals_name(tmp_path):
    project = small_course(tmp_path)
    project.write("docs/adapted-from/original-1.cff", cff("1.0", "title: The original"))
    assert "Put in your own authors" in snippets(project, "release").stderr
    assert not (tmp_path / "editions").exists()
    project.replace("CITATION.cff", "Zoë", "Li")
    release(project)


@pytest.mark.skipif((ROOT / "docs/adapted-from").exists(), reason="a fork makes its own promises")
def test_this_lesson_keeps_its_first_addresses_and_numbers(lesson):
    """The build holds it to this list. Here the list is checked against the pages themselves."""
    listed = edition.read_edition(ROOT / "editions/1.0.0.txt").places
    assert listed["/lesson/arg-max/#equation-estimate"] == "equation 4.1"
    article = cache(lesson.article)
    for place, number in listed.items():
        page, _, anchor = place[1:].partition("#")
        (element,) = article(page).xpath(".//*[@id=$id]", id=anchor) if anchor else [article(page)]
        if number:
            shown = element.xpath("string(.//a[@class='number'][@href=$to])", to=f"#{anchor}")
            assert re.findall(r"\w+\.\d+", shown) == number.split()[1:], place


def test_the_preview_unpacks_an_edition_once_and_outlives_a_broken_citation_file(
    course, monkeypatch
):
    (course.folder / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(course.folder / "scratch"))
    course.write("CITATION.cff", "authors: [")
    with serving(course) as shows:
        shows("CITATION.cff: the file is not valid YAML")
        course.write("CITATION.cff", cff("1.0"))
        shows("Kept versions")
        shows("This is version 1.0", "v/1.0/peaks/")
        (unpacked,) = course.folder.glob("scratch/*/v/1.0/index.html")
        written = unpacked.stat().st_mtime_ns
        course.write("docs/peaks.md", equations("a", "b") + "An afterthought.")
        shows("An afterthought.", "peaks/")
        course.write("docs/peaks.md", equations("b", "a"))
        shows("raise the version", "peaks/")
        assert unpacked.stat().st_mtime_ns == written
        course.write("CITATION.cff", cff("1.0").replace("09-01", "13-01"))
        shows("CITATION.cff: `date-released` is not a date", "peaks/")


@pytest.mark.parametrize(
    ("name", "content", "variables", "message"),
    [
        ("docs/aside.md", "# Changed", {}, "already kept"),
        ("CITATION.cff", cff("../2"), {}, "can stand in an address"),
        ("CITATION.cff", cff(""), {}, "needs a `version`"),
        ("CITATION.cff", "a: b: c", {}, "CITATION.cff: the file is not valid YAML"),
        ("CITATION.cff", cff("2.0"), {"SNIPPETS_CORPUS": "other.conllu"}, "snippets tally"),
    ],
)
def test_a_refused_release_changes_nothing(course, name, content, variables, message):
    before = {path: path.read_bytes() for path in course.folder.glob("editions/*")}
    course.write(name, content)
    outcome = snippets(course, "release", **variables)
    assert (outcome.returncode != 0, message in outcome.stderr) == (True, True)
    assert {path: path.read_bytes() for path in course.folder.glob("editions/*")} == before


def test_a_site_that_does_not_build_is_not_released(tmp_path):
    project = small_course(tmp_path)
    project.write("docs/aside.md", r"\val{1 / 0}")
    assert "nothing was written" in snippets(project, "release").stderr
    assert not (tmp_path / "editions").exists()


def test_a_release_that_comes_second_replaces_nothing(tmp_path):
    write_once(tmp_path / "1.zip", b"first")
    with pytest.raises(FileExistsError):
        write_once(tmp_path / "1.zip", b"second")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"first"]


@pytest.mark.parametrize("damage", ["cut short", "one byte"])
def test_a_damaged_edition_is_not_published(course, damage):
    kept = course.folder / "editions/1.0.zip"
    content = bytearray(kept.read_bytes())
    with ZipFile(kept) as archive:
        content[archive.getinfo("peaks/index.html").header_offset + 200] ^= 1
    kept.write_bytes(content[:5000] if damage == "cut short" else content)
    assert "editions/1.0.zip: the file is damaged" in course.failure()


def test_a_page_cannot_take_an_editions_address(course):
    course.write("docs/v/1.0/peaks.md", "# Usurper")
    assert "it is published at v/1.0/" in course.failure()


def test_versions_are_in_the_order_of_their_numbers(tmp_path):
    names = ["1.2.zip", "1.10.txt", "2.0.zip", "10.0.zip"]
    for name in [*names, "README.txt", ".2.1.zip.7.tmp"]:
        (tmp_path / name).touch()
    assert [path.name for path in edition.edition_files(tmp_path)] == names
