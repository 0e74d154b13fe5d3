"""Where R is installed, the build runs each R tab and holds it to the Python beside it."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.building import LESSON_PAGES, RELATED_PAGES, Project, block, entry, environment
from tests.serving import serving

pytestmark = pytest.mark.skipif(
    not shutil.which("Rscript"), reason="needs R (Debian: apt install r-base-core)"
)


def twins(python, r, options=""):
    return block(python, f'source="above" result="text" {options}') + f"\n```r\n{r}\n```\n\n"


FRAME = "import pandas; d = pandas.DataFrame({'g': ['a', 'b'], 'k': [1, 2]})"
EXPECTS = 'expect="ZeroDivisionError"'
FAILING = {
    "differs": (twins("k = 3", "n <- 1\nk <- 4"), 7, "R's k is 4, but Python's k is 3.0"),
    "item": (twins("x = [1, 2]", "x <- c(1, 2.001)"), 6, "is 2.001 at item 2"),
    "length": (twins("x = [1, 2]", "x <- 1:3"), 6, "has 3 values"),
    "pi": (twins("pi = 0.3", "p <- 0.4"), 6, "but Python's pi is 0.3"),
    "text": (twins("s = 'é'", "s <- 'e'"), 6, "R's s is 'e'"),
    "stale": (twins("y = 1", "y <- 1") + twins("y = 2", "y + 0"), 14, "R's y is 1"),
    "error": (twins("1", "1\nundefined"), 7, "object 'undefined' not found"),
    "warning": (twins("1", "log(-1)"), 6, "NaNs produced"),
    "syntax": (twins("1", "1 +* 2"), 6, "unexpected '*'"),
    "quits": (twins("1", "quit()"), 6, "ended its process"),
    "endless": (twins("1", "repeat {}"), 6, "still running"),
    "series": (twins("import pandas; x = pandas.Series([1, 2])", "x <- c(5, 6)"), 6, "is 5"),
    "after-long-value": (twins("1", "v <- c(\\val{list(range(200))})\nnope"), 7, "'nope' not"),
    "value": (twins("1", "1\nk <- \\val{nothing}"), 7, "NameError"),
    "tiny": (twins("lik = .5**100", "lik <- .3^100"), 6, "R's lik is 5.15"),
    "dict": (twins("d = {'a': 1, 'b': 2}", "d <- c(b = 1, a = 2)"), 6, 'is 1 under "b"'),
    "list": (twins("d = {'k': [1, 2]}", "d <- list(k = 1:2, n = 3)"), 6, 'has "n"'),
    "factor": (twins("f = ['a', 'b']", "f <- factor(c('a', 'a'))"), 6, "is 'a' at item 2"),
    "frame": (twins(FRAME, "d <- data.frame(k = c(1, 3), g = c('a', 'b'))"), 6, '2 under "k"'),
    "slip": (twins("1 / 0", "1\nlgo(0)", EXPECTS), 7, 'could not find function "lgo"'),
    "slip-of-syntax": (twins("1 / 0", "log(0))", EXPECTS), 6, "unexpected ')'"),
}


def test_a_tab_that_fails_or_differs_fails_the_build(tmp_path):
    project = Project.of(tmp_path, {f"{name}.md": case[0] for name, case in FAILING.items()})
    project.replace("mkdocs.yml", "time_limit: 60", "time_limit: 6")
    report = project.failure()
    for name, (_, line, cause) in FAILING.items():
        assert cause in entry(report, f"docs/{name}.md:{line}")


AGREEING = (
    twins(
        "import numpy\nm = numpy.array([[1, 2], [3, 4]])", "m <- rbind(1:2, 3:4)\nplot(m)\nsum(m)"
    )
    + twins("z = float('-inf')", "z <- log(0)\nmessage('<said>')")
    + twins("v = 2.25", "v <- \\val{-1.5}^2\nv<\\val{-1}")
    + twins("1", "library(absent)").replace("```r", '```r exec="off"')
    + twins("1 / 0", "log(-1)", 'expect="ZeroDivisionError"')
    + twins("word = 'é\"'", "word <- readLines('word.txt')\ncat(word)", 'workdir="data"')
)


def r_outputs(article):
    return article.xpath(".//div[@class='tabbed-block'][2]/pre[contains(@class, 'output')]/text()")


def test_a_tab_shows_what_r_prints_and_needs_no_r_to_build(tmp_path):
    project = Project.of(tmp_path, {"index.md": AGREEING, "../data/word.txt": 'é"\n'})
    shown = r_outputs(project.build().article())
    assert shown == ["[1] 10", "<said>", "[1] FALSE", "[1] NaN", "Warning: NaNs produced", 'é"']
    assert not list(tmp_path.rglob("Rplots*"))
    assert not r_outputs(project.build(PATH=Path(sys.executable).parent).article())


def test_the_same_data_pass_in_each_languages_own_form(tmp_path):
    page = (
        twins(FRAME, "d <- data.frame(k = 1:2, g = factor(c('a', 'b')), stringsAsFactors = TRUE)")
        + twins("t = {'b': 2, 'a': 1}", "t <- table(c('a', 'b', 'b'))")
        + twins("y = [0, 1]; e = []", "y <- factor(0:1); e <- list()")
        + twins("fit = (1, 2)", "fit <- lm(dist ~ speed, cars)")
        + twins("nope", "nope", 'expect="NameError"')
        + twins("1 / 0", "stop('no file ', file.path(getwd(), 'a.csv'))", EXPECTS)
    )
    shown = r_outputs(Project.of(tmp_path, {"index.md": page}).build().article())
    assert shown == ["Error: object 'nope' not found", "Error: no file a.csv"]


def test_r_sorts_as_the_browser_does_in_the_build_and_in_the_download(tmp_path):
    page = twins("1", 'cat(levels(factor(c("adult", "Child"))))')
    project = Project.of(tmp_path, {"index.md": page}).build()
    assert r_outputs(project.article()) == ["Child adult"]

    def in_english(code):
        command = ["Rscript", "-e", f"icuSetCollate(locale = 'en'); {code}"]
        variables = environment(LC_ALL="C.UTF-8")
        return subprocess.check_output(command, cwd=project.site, env=variables, text=True)

    assert in_english("cat(sort(c('Child', 'adult')))") == "adult Child"
    assert in_english("source('index-code.R')") == "Child adult"


@pytest.mark.parametrize("page", [*LESSON_PAGES, *RELATED_PAGES, "data/"])
def test_every_block_of_the_lesson_has_an_r_tab_that_ran(lesson, page):
    blocks = lesson.article(page).xpath(".//div[@data-block]")
    assert all(each.xpath(".//label/text()") == ["Python", "R"] for each in blocks)
    assert r_outputs(lesson.article(page))


def test_a_file_that_r_writes_is_not_shared(tmp_path):
    pages = {
        "writer.md": twins("1", "writeLines('2', 'k.txt')"),
        "reader.md": twins("1", "file.exists('k.txt')"),
    }
    report = Project.of(tmp_path, pages).failure()
    assert "docs/reader.md: this page uses k.txt, which docs/writer.md writes" in report


def test_the_preview_follows_what_r_looks_for_but_not_what_it_writes(tmp_path):
    r = """cat("flag", file.exists("flag"), length(list.files('data')))
cat("ran\\n", file = "runs.txt", append = TRUE)"""
    files = {"index.md": twins("1", r) + "prose0", "../data/one": "", "../runs.txt": ""}
    project = Project.of(tmp_path, files)
    with serving(project) as shows:
        shows("flag FALSE 1")
        project.write("flag", "")
        shows("flag TRUE 1")
        project.write("data/two", "")
        shows("flag TRUE 2")
        runs = (tmp_path / "runs.txt").read_text()
        project.replace("docs/index.md", "prose0", "prose1")
        shows("prose1")
        assert (tmp_path / "runs.txt").read_text() == runs


def test_the_preview_follows_a_file_that_r_sources_under_a_computed_name(tmp_path):
    r = 'source(paste0("hel", "per.R"))\n'
    r += 'cat("word", word, length(readLines(paste0("docs/a", ".md"))))'
    files = {"index.md": twins("1", r), "../helper.R": "word <- 'one'", "a.md": "x\n"}
    project = Project.of(tmp_path, files)
    with serving(project) as shows:
        shows("word one 1")
        project.write("helper.R", "word <- 'two'")
        shows("word two 1")
        project.write("docs/a.md", "x\n\ny\n")
        shows("word two 3")
