"""What a build publishes for a reader to run or take away, and what it keeps back."""

import json
import re
import shutil
import subprocess
import sys
from zipfile import ZipFile

import pytest

from snippets.site.browser.runtimes import cache
from snippets.site.run.steps import DIFFERS
from tests.building import MKDOCS, PAGES, Project, environment

TREEBANK = "".join(
    f"1\t{form}\t_\tPRON\t_\t_\t0\troot\t_\t_\n\n" for form in ("me", "I", "him", "we", "they")
)


def notes(project, page=""):
    return json.loads(re.search(r"data-notes='(.*?)'", project.html(page))[1])


def own_files(project):
    files = (path for path in project.site.rglob("*") if path.is_file())
    return [path for path in files if "runtimes" not in path.relative_to(project.site).parts]


def run(*command, folder):
    # Away from the site there is no course, and no installed library to fall back on.
    variables = environment(PYTHONPATH="", MPLBACKEND="agg")
    done = subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_site_has_the_runtimes_and_their_licences(course):
    folder = course.site / "runtimes"
    index = json.loads((folder / "current.json").read_text())
    for sizes in (index["python"]["sizes"], index["r"]["sizes"], *index["wheels"].values()):
        assert sizes and all((folder / name).stat().st_size == sizes[name] for name in sizes)
    assert 'href="../runtimes/NOTICE.txt"' in course.html("files")
    notice = (folder / "NOTICE.txt").read_text()
    # After a new pin, read the runtime's parts again and bring the notice up to date.
    assert f"release {cache.PYODIDE} of" in notice and f"tag v{cache.WEBR} of" in notice
    [r_version] = re.findall(r"/R-([\d.]+)\.tar", notice)
    assert f"Version: {r_version}".encode() in next(folder.glob("webr*/R.wasm")).read_bytes()
    licences = [*folder.glob("licences/*"), *folder.glob("webr*/LICENSE.md")]
    named = re.findall(r"\S+/\S+\.(?:txt|md)", notice)
    assert {folder / name for name in named} == set(licences)
    for wheel in (folder / "wheels").iterdir():
        assert any(re.search("dist-info/.*LICEN[CS]E", name) for name in ZipFile(wheel).namelist())


def test_a_block_that_cannot_run_says_what_it_needs(course):
    assert notes(course) == {
        "3 python": "Needs matplotlib, which the browser does not have. Run its R tab."
    }
    differs = "This would not give the page’s result in your browser."
    assert notes(course, "files") == {
        "2 python": differs,
        "2 r": "Needs the file private.txt, which the browser does not have.",
        "6 python": differs,
        "7 python": "Needs the file withheld.txt, which the browser does not have.",
    }


def test_a_download_marks_the_blocks_that_differ_and_goes_on(course, tmp_path):
    for name in ("helper.py", "data/shared.txt", "docs/withheld.txt"):
        Project(tmp_path).write(name, (course.folder / name).read_bytes())
    script = shutil.copy(course.site / "files/files-code.py", tmp_path)
    printed = run(sys.executable, script, folder=tmp_path).split("\n")
    assert [printed[n + 1] for n, line in enumerate(printed) if line == DIFFERS] == [
        "NameError(\"name 'size' is not defined\")",
        "3",
    ]


def test_private_files_and_unneeded_hidden_code_stay_private(course):
    published = b"".join(path.read_bytes() for path in own_files(course))
    assert b"PRIVATE CORPUS" not in published
    assert "withheld.txt" not in str(
        json.loads((course.site / "files/run.json").read_text())["files"]
    )
    assert b"HIDDEN ANSWER" not in published
    assert b"HIDDEN TOKEN" not in published
    assert b"next(rows)" not in published
    assert b"return 2 * x" in published


def test_without_runtimes_or_run_files_the_site_builds_and_says_how_to_add_run(
    new_course, tmp_path
):
    project = new_course()
    project.replace("mkdocs.yml", "      run_files: [data/shared.*, helper.py]\n", "")
    variables = environment(SNIPPETS_RUNTIMES=tmp_path)
    command = [MKDOCS, "build", "--strict"]
    done = subprocess.run(
        command, cwd=project.folder, env=variables, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert "run `snippets runtimes`" in done.stderr
    assert re.search(r'files.md:41: .*it shows "3" where the page has "2".*setup="on"', done.stderr)
    assert "NOTICE" not in project.html()
    assert "run.js" not in project.html() and not (project.site / "runtimes").exists()
    assert not any(b"return 2 * x" in path.read_bytes() for path in own_files(project))
    assert (project.site / "index-code.py").exists()


def test_the_library_has_the_counts_that_the_build_used(new_course, tmp_path):
    (tmp_path / "tiny.conllu").write_text(TREEBANK)
    project = new_course().build(SNIPPETS_CORPUS=tmp_path / "tiny.conllu")
    ZipFile(project.site / "assets/snippets.zip").extractall(tmp_path / "away")
    code = "from snippets import corpus; print(*corpus.counts())"
    assert run(sys.executable, "-c", code, folder=tmp_path / "away") == "2 5\n"
    assert "tiny.conllu" not in project.html("files").partition("data-notes")[2]


def test_a_script_shows_what_its_page_shows(course, tmp_path):
    shutil.copy(course.site / "counts.csv", tmp_path)
    printed = run(sys.executable, course.site / "index-code.py", folder=tmp_path)
    assert printed == "11\n12\nZeroDivisionError('division by zero')\n[12]\n[12, 24]\n7\n"
    assert (
        "Save counts.csv on the site as counts.csv" in (course.site / "index-code.py").read_text()
    )


@pytest.mark.parametrize("suffix", ["py", "R"])
def test_the_lessons_scripts_run_as_their_first_lines_say(lesson, suffix, tmp_path):
    program = (
        sys.executable if suffix == "py" else shutil.which("Rscript") or pytest.skip("needs R")
    )
    ZipFile(lesson.site / "assets/snippets.zip").extractall(tmp_path)
    pages = [page for page in PAGES if page.startswith(("lesson/", "related/"))]
    assert pages
    for page in pages:
        [script] = (lesson.site / page).glob(f"*-code.{suffix}")
        for address, name in re.findall(r"# Save \S+/course/(\S+) as (\S+),", script.read_text()):
            shutil.copy(lesson.site / address, tmp_path / name)
        printed = run(program, shutil.copy(script, tmp_path), folder=tmp_path).split()
        tabs = f".//*[@class='tabbed-block'][{1 if suffix == 'py' else 2}]"
        outputs = lesson.article(page).xpath(f"{tabs}/pre[@class='output scroll']")
        assert printed == " ".join(pre.text_content() for pre in outputs).split(), page
