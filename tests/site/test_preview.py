"""Plain `mkdocs serve` is never stale, and lives through errors."""

import os
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from tests.building import ROOT, Project, block
from tests.serving import serving

# Unlike random draws, the clock shows whether a page ran again.
PAGE = block(
    "import time, helper\nfrom snippets import bernoulli, corpus\nran = time.time_ns()"
) + (
    "\nprose0 \\val{helper.word} n=\\val{corpus.counts().n} "
    "mle=\\val{bernoulli.mle(1, 4)} ran\\val{ran:d}"
)
THE = "2\tthe\tthe\tDET\t_\t_\t1\tdet\t_\t_\n\n"


@pytest.fixture
def project(tmp_path):
    """A project with its own copy of the library, which must win over the installed one."""
    project = Project.of(tmp_path, {"index.md": PAGE, "other.md": "# Other"})
    shutil.copytree(ROOT / "snippets", tmp_path / "snippets")
    project.write("helper.py", "word = 'alpha'\n")
    return project


def ran(html):
    return html.partition(" ran")[2][:19]


def test_every_kind_of_edit_shows(project):
    project.write("docs/notebook.py", "# %%\nimport helper\nprint('cell0', helper.word)\n")
    with serving(project) as shows:
        first = shows("prose0 alpha n=12,280 mle=.25")

        project.replace("docs/index.md", "prose0", "prose1")
        assert ran(shows("prose1")) == ran(first), "a prose edit reuses the results"
        shows("prose1", "search/search_index.json")

        # The same size and the same time, which fools Python's bytecode cache.
        before = (project.folder / "helper.py").stat()
        project.replace("helper.py", "alpha", "gamma")
        os.utime(project.folder / "helper.py", ns=(before.st_atime_ns, before.st_mtime_ns))
        assert ran(shows("prose1 gamma")) != ran(first)
        shows("cell0 gamma", "notebook/")

        project.replace("docs/notebook.py", "cell0", "cell1")
        shows("cell1 gamma", "notebook/")

        project.replace("snippets/bernoulli.py", "return plain(k / n)", "return plain(n / k)")
        shows("mle=4.0")

        project.replace("snippets/notation.py", '"," if isinstance', '"_" if isinstance')
        shows("n=12_280")

        project.write("one.conllu", "1\tme\tI\tPRON\t_\t_\t0\troot\t_\t_\n" + THE)
        tally = [sys.executable, "-c", "from snippets.cli import main; main()"]
        subprocess.run([*tally, "tally", "one.conllu"], cwd=project.folder, check=True)
        shows("n=1 ")

        project.write("docs/other.md", "# Renamed")
        shows("Renamed")
        project.write("docs/new.md", "# Added")
        shows("Added", "new/")
        project.replace("mkdocs.yml", "site_name: Maximum", "site_name: Minimum")
        shows("Minimum Likelihood", "other/")


def test_a_renumbered_item_changes_on_the_pages_that_cite_it(tmp_path):
    project = Project.of(tmp_path, {"index.md": "\\eqref{b}", "math.md": "$$b \\label{b}$$"})
    with serving(project, "--dirty") as shows:
        shows("(1.1)")
        project.write("docs/math.md", "$$a \\label{a}$$\n\n$$b \\label{b}$$")
        shows("(1.2)")


@pytest.mark.parametrize("flags", [[], ["--strict"]])
def test_errors_show_and_clear_by_themselves(project, flags):
    project.write("helper.py", "word = 1 / 0\n")
    with serving(project, *flags) as shows:
        assert "livereload" in shows("docs/index.md:2: ZeroDivisionError")
        shows("raised in helper.py:1", "other/")
        project.write("helper.py", "word = 'mended'\n")
        shows("prose0 mended")
        shows("<h1 id=", "other/")

        for name, good, bad, message in [
            ("docs/index.md", "ran = ", "gone = ", "'ran' is not defined"),
            ("docs/other.md", "# Other", "[x](missing.md)", "missing.md"),
            ("docs/other.md", "# Other", "$\\farc$", "bad LaTeX"),
            ("helper.py", "word", "import os; os._exit(0); word", "ended its process"),
            ("mkdocs.yml", "theme:", "theme: [", "mkdocs.yml"),
            ("mkdocs.yml", "name: material", "name: nothing", "Unrecognised theme name"),
        ]:
            project.replace(name, good, bad)
            assert "prose0" not in shows(message).partition("</pre>")[2]
            project.replace(name, bad, good)
            shows("prose0 mended")

        project.replace("docs/index.md", "import time, helper", "import time, helper, later")
        shows("No module named 'later'")
        project.write("later.py", "")
        shows("prose0 mended")


READERS = """import os, pathlib, sqlite3, subprocess
os.system('cat word.txt')
print('flag', pathlib.Path('fl' + 'ag').exists())
print('row', *sqlite3.connect('words' + '.db').execute('select * from t').fetchone())
path = 'na' + 'med'
subprocess.run(['cat', path]);"""


def test_files_are_followed_however_they_are_read(tmp_path):
    project = Project.of(tmp_path, {"index.md": block(READERS) + '\n--8<-- "part.txt"'})
    project.replace("mkdocs.yml", "  - smarty", "  - smarty\n  - pymdownx.snippets")
    for name in ("word.txt", "named", "part.txt"):
        project.write(name, "first ")
    database = sqlite3.connect(tmp_path / "words.db", isolation_level=None)
    database.execute("create table t as select 1 as k")
    with closing(database), serving(project) as shows:
        shows("flag False\nrow 1")
        for name in ("word.txt", "named"):
            project.write(name, f"new {name} ")
            shows(f"new {name}")
        project.write("part.txt", "included \\val{6 * 7}")
        shows("included 42")
        project.write("flag", "")
        shows("flag True")
        database.execute("update t set k = 2")
        shows("row 2")


def test_a_file_saved_while_its_reader_runs_is_read_again(tmp_path):
    code = (
        "import os, time\nword = open('w.txt').read()\nos.makedirs(f'in/{word}', exist_ok=True)\n"
    )
    code += "while open('w.txt').read() == 'two': time.sleep(0.05)"
    project = Project.of(tmp_path, {"index.md": block(code) + "is \\val{word}", "../w.txt": "one"})
    with serving(project) as shows:
        shows("is one")
        project.write("w.txt", "two")
        while not (tmp_path / "in/two").exists():
            time.sleep(0.05)
        project.write("w.txt", "three")
        shows("is three")


def test_a_mistake_in_the_citation_file_is_named_even_at_the_start(tmp_path):
    project = Project.of(tmp_path, {"index.md": "fine"})
    project.write("CITATION.cff", "authors: [")
    with serving(project) as shows:
        for _ in range(2):
            assert "struct" not in shows("CITATION.cff")
            shutil.copy(ROOT / "CITATION.cff", tmp_path)
            shows("<p>fine")
            project.write("CITATION.cff", "version: 1")


def test_an_endless_loop_in_a_module_is_left_as_soon_as_it_is_mended(tmp_path):
    project = Project.of(tmp_path, {"index.md": block("import helper") + "is \\val{helper.k}"})
    project.replace("mkdocs.yml", "time_limit: 60", "time_limit: 6000")
    endless = "import os\nos.makedirs('began', exist_ok=True)\nwhile True: pass"
    project.write("helper.py", endless)
    with serving(project) as shows:
        for k in (1, 2):
            while not (tmp_path / "began").exists():
                time.sleep(0.05)
            (tmp_path / "began").rmdir()
            project.write("helper.py", f"k = {k}")
            shows(f"is {k}")
            project.write("helper.py", endless)


def test_mending_an_endless_loop_does_not_wait_for_its_time_limit(tmp_path):
    project = Project.of(tmp_path, {"index.md": "before"})
    project.replace("mkdocs.yml", "time_limit: 60", "time_limit: 6000")
    with serving(project) as shows:
        shows("before")
        project.write("docs/index.md", block("open('began', 'w')\nwhile True: pass"))
        while not (tmp_path / "began").exists():
            time.sleep(0.05)
        project.write("docs/index.md", "mended")
        shows("mended")


def test_a_renumbered_item_changes_in_the_title_and_contents_that_cite_it(tmp_path):
    headings = "# On \\eqref{b}\n\n## More on \\eqref{b}"
    project = Project.of(tmp_path, {"index.md": headings, "math.md": "$$b \\label{b}$$"})
    with serving(project) as shows:
        shows("(1.1)")
        project.write("docs/math.md", "$$a \\label{a}$$\n\n$$b \\label{b}$$")
        assert "(1.1)" not in shows("(1.2)")
        assert "On (1.1)" not in shows("On (1.2)", "math/")


def test_what_another_program_reads_is_followed_and_what_it_writes_is_no_edit(tmp_path):
    code = "import os\nos.system('sh script.sh');"
    script = "cat deep/*.txt docs/a.md; echo >> runs"
    files = {"index.md": block(code), "../script.sh": script, "../deep/a.txt": "one", "a.md": "A"}
    project = Project.of(tmp_path, files)
    with serving(project) as shows:
        shows("oneA")
        project.write("deep/b.txt", "two")
        shows("onetwoA")
        project.write("docs/a.md", "B")
        shows("onetwoB")
        while "changes in every build" not in (tmp_path / "serve.log").read_text():
            assert len((tmp_path / "runs").read_text()) < 12
            time.sleep(0.05)
        project.write("deep/a.txt", "three")
        shows("threetwoB")
