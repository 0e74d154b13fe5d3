"""Run, Stop, Edit, Reset and Check, pressed in Chromium on a plain static host."""

import math
import re
import shutil
import subprocess
import threading
from contextlib import contextmanager
from functools import partial
from http.server import ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.conftest import FLAGS, SubPath, elsewhere
from tests.building import MKDOCS, PAGES, ROOT, environment

LANGUAGES = ["python", "r"]


class Host(SubPath):
    def do_GET(self):
        self.server.asked.append(self.path)
        if self.server.broken and self.path.endswith(self.server.broken):
            self.send_error(503)
        else:
            super().do_GET()


class CarelessHost(Host):
    """Knows neither .wasm nor .mjs, has the browser unzip .gz, and lets all be kept for long."""

    def guess_type(self, path):
        is_unknown = path.endswith((".wasm", ".mjs"))
        return "application/octet-stream" if is_unknown else super().guess_type(path)

    def end_headers(self):
        if self.path.endswith(".gz"):
            self.send_header("Content-Encoding", "gzip")
        self.send_header("Cache-Control", "max-age=600")
        super().end_headers()


@pytest.fixture(scope="module")
def browser(chromium, runtimes):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=FLAGS)


@contextmanager
def reader(browser, project, kind=Host):
    """A tab on the project's site. Any script error or outside request fails the test."""
    faults = []

    def refuse(route):
        faults.append(route.request.url)
        route.abort()

    handler = partial(kind, directory=project.site)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as host:
        host.asked, host.broken, host.handle_error = [], "", lambda *_: None
        threading.Thread(target=host.serve_forever, daemon=True).start()
        root = f"http://127.0.0.1:{host.server_port}/course/"
        with browser.new_context(base_url=root) as context:
            context.set_default_timeout(120_000)
            outside = elsewhere(root)
            if kind is CarelessHost:  # a route turns the cache off, so FLAGS alone abort these
                context.on("request", lambda r: outside.match(r.url) and faults.append(r.url))
            else:
                context.route(outside, refuse)
            page = context.new_page()
            page.on("pageerror", lambda error: faults.append(str(error)))
            page.host, page.root = host, root
            page.goto("")
            yield page
        host.shutdown()
    assert faults == []


@pytest.fixture(scope="module")
def shared(browser, course):
    with reader(browser, course) as page:
        yield page


@pytest.fixture
def warm(shared):
    """A tab that keeps its runtimes from test to test."""
    yield shared
    shared.evaluate("document.querySelectorAll('.run-bar .reset').forEach((b) => b.click())")


@pytest.fixture
def cold(browser, course):
    with reader(browser, course) as page:
        yield page


class Box:
    """One language's code in a block or an exercise."""

    def __init__(self, page, owner, language):
        owner = page.locator(f'[data-block="{owner}"]' if isinstance(owner, int) else owner)
        order = LANGUAGES.index(language)
        if (tabs := owner.locator(".tabbed-set > input")).count():
            tabs.nth(order).evaluate("(tab) => tab.click()")
        self.box = owner.locator(".highlight:has(.run-bar)").nth(order)
        self.result = self.box.locator("xpath=following-sibling::*[1][@class='yours']")

    def button(self, name):
        return self.box.get_by_role("button", name=name, exact=True)

    def write(self, code):
        if self.button("Edit").is_visible():
            self.button("Edit").click()
        self.box.locator("textarea").fill(code)
        return self

    def finished(self):
        self.box.locator(".run[aria-disabled=false]").wait_for()
        return "".join(self.result.locator("pre").all_text_contents()).strip()

    def start(self):
        before = self.box.evaluate_handle(WATCH)
        self.box.locator(".run").click()
        self.box.page.wait_for_function("(seen) => seen.press", arg=before)
        return self

    def run(self):
        return self.start().finished()


# Notes that a press was taken: its run began, or its script did not load.
WATCH = """(box) => {
    const seen = {};
    const began = (changes) => changes.some((c) => c.oldValue == "false" || c.addedNodes[0]?.data);
    new MutationObserver((changes) => (seen.press ||= began(changes))).observe(
        box.querySelector(".run-bar"),
        {subtree: true, childList: true, attributeOldValue: true,
         attributeFilter: ["aria-disabled"]},
    );
    return seen;
}"""


def said(language, value):
    return f"[1] {value}" if language == "r" else str(value)


def test_nothing_loads_or_moves_before_the_reader_asks(cold):
    cold.wait_for_load_state("networkidle")
    assert [path for path in cold.host.asked if "run" in path] == ["/course/assets/run.js"]
    height = cold.evaluate("document.body.scrollHeight")
    cold.evaluate("document.querySelectorAll('.run-bar').forEach((bar) => bar.remove())")
    assert cold.evaluate("document.body.scrollHeight") == height


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_block_sees_the_earlier_ones_as_the_reader_left_them(warm, language):
    second = Box(warm, 2, language)
    assert [second.run(), second.run()] == [said(language, 12)] * 2
    first = Box(warm, 1, language).write("k = 100; extra = 1")
    expect(second.result).to_contain_text("From before your last change")
    assert second.run() == said(language, 101)
    first.write("k = nothing")
    assert "nothing" in second.run()
    second.result.get_by_role("button", name="an earlier block").click()
    expect(first.box.locator("textarea")).to_be_focused()
    first.button("Reset").click()
    assert second.run() == said(language, 12)
    assert "extra" in second.write("extra").run()  # the error names it
    published = second.box.locator("xpath=following-sibling::pre")
    assert published.text_content() == said(language, 12)


@pytest.mark.parametrize("language", LANGUAGES)
def test_data_files_are_there_afresh_for_each_run(warm, language):
    box = Box(warm, 6, language)
    spoil = 'cat("", file = "counts.csv")' if language == "r" else 'open("counts.csv", "w").close()'
    assert box.write(spoil).run() == ""
    box.button("Reset").click()
    assert box.run() == said(language, 7)


# What a run does, and code whose result would show it.
TRACES = {
    "python": [
        ("import numpy as np; np.random.seed = 1", "import numpy as np; np.random.seed(1)"),
        ("import math; math.pi = 3; math.mine = 1", "import math; math.pi, hasattr(math, 'mine')"),
        ("import builtins; builtins.sum = max", "sum([1, 2])"),
        (
            "from fractions import Fraction; Fraction.__repr__ = lambda _: '?'",
            "from fractions import Fraction; Fraction(1, 2)",
        ),
        (
            "from snippets import corpus; corpus.counts = 1",
            "import snippets.corpus as c; c.counts()",
        ),
        (
            "from snippets import corpus, intervals\n"
            "corpus.labels()[:] = 0; intervals.METHODS.clear()",
            "from snippets import corpus, intervals; corpus.labels().sum(), len(intervals.METHODS)",
        ),
        ("import decimal; decimal.getcontext().prec = 2", "import decimal; decimal.Decimal(1) / 3"),
        ("import os; os.environ['K'] = '1'", "import os; os.getenv('K')"),
        (
            "import sys; sys.path.append('x'); sys.setrecursionlimit(99); sys.stdout = None",
            "import sys; sys.path, sys.getrecursionlimit()",
        ),
        (
            "import os; os.mkdir('new'); [open(f, 'w') for f in ('new/a', '/b', '/tmp/c')]",
            "import os; [os.path.exists(f) for f in ('new', '/b', '/tmp/c')]",
        ),
        ("open('mine.py', 'w').close(); import mine", "import mine"),
        ("exit()", "import sys; sys.stdin.read()"),
    ],
    "r": [
        ("attach(list(secret = 1)); library(splines)", "search()"),
        ("options(digits = 3, mine = 1, warn = 2)", "c(pi, getOption('mine'), sqrt(-1))"),
        ("RNGkind('Wichmann-Hill')", "set.seed(1); runif(1)"),
        ("Sys.setenv(K = '1', HOME = '/')", "Sys.getenv(c('K', 'HOME'))"),
        ("setHook('plot.new', function() cat('hook')); palette('R3')", "plot(1); palette()"),
        (
            "dir.create('new'); file.create('new/a', '/b', '~/c', file.path(tempdir(), 'd'))",
            "file.exists('new', '/b', '~/c', file.path(tempdir(), 'd'))",
        ),
        ("sink(file('log', 'w')); out <- file('out', 'w')", "nrow(showConnections())"),
        ("rm <- options <- length <- function(...) 0", "length(1:3)"),
    ],
}


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_run_leaves_no_trace_and_needs_no_restart(warm, language):
    box = Box(warm, 1, language)
    before = [box.write(probe).run() for _, probe in TRACES[language]]
    warm.host.asked.clear()
    for (deed, probe), result in zip(TRACES[language], before, strict=True):
        assert "Error" not in box.write(deed).run()
        assert box.write(probe).run() == result, deed
    assert not any(path.endswith("current.json") for path in warm.host.asked)


@pytest.mark.parametrize(
    ("language", "seed", "draw"),
    [
        ("python", "import numpy as np; np.random.seed(1)", "import numpy as np; np.random.rand()"),
        ("python", "import random; random.seed(1)", "import random; random.random()"),
        ("r", "set.seed(1)", "runif(2)"),
    ],
)
def test_a_seed_lasts_for_one_run(warm, language, seed, draw):
    box = Box(warm, 1, language)
    draws = [box.write(code).run() for code in (seed, draw, seed, draw)]
    assert draws[1] != draws[3]


@pytest.mark.parametrize(
    ("language", "deed", "probe", "result"),
    [
        ("python", "import sys; sys.stdout.close()", "print(1)", "1"),
        ("r", ".S3method('mean', 'numeric', function(x) 0)", "mean(c(1, 3))", "[1] 2"),
        ("r", "detach('package:stats')", "median(1:3)", "[1] 2"),
    ],
)
def test_what_cannot_be_undone_starts_the_language_again(warm, language, deed, probe, result):
    box = Box(warm, 1, language)
    box.write(deed).run()
    assert box.write(probe).run() == result


def test_a_check_sees_nothing_that_a_run_attached(warm):
    Box(warm, 1, "r").write("attach(list(share = mean))").run()
    assert "An exercise stands alone" in Box(warm, ".starter", "r").write("# nothing").run()


def test_r_sorts_by_code_point_as_the_build_does(warm):
    code = 'cat(levels(factor(c("adult", "Child", "élève", "zoo"))))'
    assert Box(warm, 1, "r").write(code).run() == "Child adult zoo élève"


@pytest.mark.parametrize(
    ("language", "code", "words"),
    [
        ("python", "k = input('k?')", "Write the value in the code"),
        ("python", "print(1)\nexit()", "Line 2:.*Take that out"),
        ("python", "print(“a”)", "Type straight ones"),
        ("r", "k <- readline('k?')", "Write the value in the code"),
        ("r", "library(lme4)", "lme4.*only its base packages"),
        ("r", "lme4::glmer", "lme4.*only its base packages"),
        ("r", "install.packages('lme4')", "only its base packages"),
        ("r", "View(cars)", r"write head\(d\)"),
        ("r", "1\nprint(“a”)", "line 2.*Type straight ones"),
        ("r", "k <- 1\n\nk + 'a'", r"^Line 3:\s+k \+ 'a'\nError in"),
        ("r", "f <- function(x) {\n  x\n  lm(x)\n}\nf(1)", r"^Line 3:\s+lm\(x\)"),
        ("r", "for (i in 1:2) {\n  i\n  nothing\n}", r"^Line 3:\s+nothing"),
        ("r", "options(warn = 2); sqrt(-1); cat('on')", "converted from warning.*produced$"),
        ("r", "options(warn = -1); sqrt(-1)", r"^\[1\] NaN$"),
        ("r", "par(mfrow = c(4, 1)); for (i in 1:4) plot(i); cat('drawn')", "^drawn$"),
    ],
)
def test_a_beginner_is_told_where_it_went_wrong_and_what_to_do(warm, language, code, words):
    assert re.search(words, Box(warm, 1, language).write(code).run(), re.DOTALL)


@pytest.mark.parametrize("language", LANGUAGES)
def test_an_exercise_says_that_it_stands_alone(warm, language):
    code = "share <- function(x) other(x)" if language == "r" else "def share(x): return other(x)"
    said = Box(warm, ".starter", language).write(code).run()
    assert said.startswith("Line 1:") and "An exercise stands alone" in said
    assert "stands alone" not in Box(warm, 1, language).write("other(1)").run()


def test_an_endless_loop_is_traced_to_its_block(warm):
    first, second = Box(warm, 1, "python").write("while True: pass"), Box(warm, 2, "python").start()
    second.result.get_by_role("button", name="An earlier block").click()
    expect(first.box.locator("textarea")).to_be_focused()
    expect(second.result).to_contain_text("is still running. If it has a loop that never ends")
    second.button("Stop").click()
    first.start().result.get_by_text("This code is still running").wait_for()
    second.start().result.get_by_text("An earlier block").wait_for()
    first.button("Stop").click()


def test_undo_outlasts_a_run_of_the_published_code(warm):
    box = Box(warm, 1, "python").write("k = 5")
    box.button("Reset").click()
    assert box.run() == "11"
    box.button("Reset").click()
    box.button("Undo").click()
    expect(box.box.locator("textarea")).to_have_value("k = 5")


def test_code_after_a_plot_or_an_expected_error_still_runs(warm):
    plot = Box(warm, 3, "python")
    assert plot.box.locator(".run-bar button").count() == 0
    assert Box(warm, 4, "python").run().endswith("ZeroDivisionError: division by zero")
    assert Box(warm, 5, "python").run() == "[12]\n[12, 24]"


def test_r_draws_and_adds_to_an_earlier_plot(warm):
    ink = """async (image) => {
        await image.decode();
        const size = [image.naturalWidth, image.naturalHeight];
        const canvas = new OffscreenCanvas(...size).getContext("2d");
        canvas.drawImage(image, 0, 0);
        return canvas.getImageData(0, 0, ...size).data.filter((channel) => channel < 128).length;
    }"""
    plot = Box(warm, 3, "r")
    plot.run()
    points = plot.result.locator("img").evaluate(ink)
    later = Box(warm, 6, "r")
    later.run()
    assert later.result.locator("img").count() == 0
    later.write("lines(heights)").run()
    assert 0 < points < later.result.locator("img").evaluate(ink) < 200_000
    assert "at most 50 plots" in later.write("repeat plot.new()").run()


@pytest.mark.parametrize("language", LANGUAGES)
def test_output_and_errors_stay_text(warm, language):
    text = "<img src=x onerror=alert(1)> ə &amp;"
    code = (
        f'cat("{text}"); stop("{text}")' if language == "r" else f'print("{text}"); {{}}["{text}"]'
    )
    box = Box(warm, 1, language).write(code)
    assert box.run().count(text) >= 2
    assert box.result.locator("img").count() == 0


@pytest.mark.parametrize("language", LANGUAGES)
def test_check_tells_right_from_the_usual_mistake_and_the_rest(warm, language):
    box, feedback = Box(warm, ".starter", language), warm.locator("#exercise-share .feedback")
    head = "share <- function(labels) " if language == "r" else "def share(labels): return "
    box.run()
    expect(feedback).to_contain_text("should give 0.25, but gives no number")
    for body, words in [
        ("sum(labels)", "gives 1, and should give 0.25. That is a count."),
        ("0.25", "gives 0.25, and should give 1."),
        ("labels / 0", "∞"),
        ("k", "stops with the error above"),  # the page's variables are not the exercise's
        ("(", "Your code stops with the error above"),
        ("sum(labels) / sum(labels * 0 + 1) + 1e-12", "Right. Your code passes all 3 checks."),
    ]:
        box.write(head + body).run()
        expect(feedback).to_contain_text(words)
        assert ("That is a count" in feedback.text_content()) == (body == "sum(labels)")
    expect(warm.locator(".pages .progress")).to_have_text("1/3")


@pytest.mark.parametrize(
    ("language", "flood"), [("python", 'while True: print("x", end="")'), ("r", 'repeat cat("x")')]
)
def test_an_endless_flood_can_be_stopped_and_the_next_run_works(warm, language, flood):
    box = Box(warm, 1, language).write(flood).start()
    box.result.get_by_text("The rest is too long to show").wait_for()
    box.button("Stop").click()
    assert box.finished().count("x") == 50_000
    expect(box.result).to_contain_text("Stopped")
    expect(box.button("Run")).to_be_focused()
    assert box.write("1 + 1").run() == said(language, 2)


def test_stop_ends_rs_own_worker_too(warm):
    warm.evaluate(
        "void (new BroadcastChannel('pulse').onmessage = () => (window.last = Date.now()))"
    )
    pulse = "(self.pulse ??= new BroadcastChannel('pulse')).postMessage(1), 0"
    box = Box(warm, 1, "r").write(f'repeat {{ sum(runif(1e5)); webr::eval_js("{pulse}") }}').start()
    warm.wait_for_function("window.last")
    box.button("Stop").click()
    warm.wait_for_function("Date.now() - window.last > 1500", timeout=30_000)


def test_a_failed_download_can_be_retried_and_a_good_one_shows_its_size(cold):
    cold.host.broken = "marking.js"
    Box(cold, 1, "python").start()
    expect(cold.locator(".run-bar").first).to_contain_text("did not load")
    cold.evaluate("""new MutationObserver(() => {
            for (const panel of document.querySelectorAll(".yours")) window.seen += panel.innerText;
        }).observe(document.body, {subtree: true, childList: true})""")
    for language, files in [
        ("python", ["current.json", "channel.js", "pyodide.asm.mjs", ".wasm", "snippets.zip"]),
        ("r", ["webr.js", "r-inside.js", "webr-worker.js", "R.js", "R.wasm"]),
    ]:
        box = Box(cold, 1, language)
        for cold.host.broken in files:
            assert "could not be downloaded" in box.run(), cold.host.broken
        cold.host.broken = ""
        assert box.run() == said(language, 11)
    for name in ("Python", "R"):
        assert re.search(rf"Loading {name}\s+\d+\.\d of \d\d\.\d MB", cold.evaluate("seen"))


def test_work_is_done_by_keyboard_and_survives_a_reload(cold):
    Box(cold, 1, "r").button("Run").focus()
    cold.keyboard.press("Tab")
    cold.keyboard.press("Enter")
    area = cold.get_by_label("Your R code")
    expect(area).to_be_focused()
    cold.keyboard.press("Control+a")
    cold.keyboard.type("if (TRUE) {\nk <- 5 }\nk")
    cold.get_by_label("Your answer", exact=True).fill("To <b>compare</b>.")
    cold.get_by_role("button", name="Compare").click()
    expect(cold.get_by_text("So that samples")).to_be_visible()

    cold.reload()
    box = Box(cold, 1, "r")
    expect(area).to_have_value("if (TRUE) {\n  k <- 5 }\n  k")
    expect(cold.get_by_label("Your answer", exact=True)).to_have_value("To <b>compare</b>.")
    assert not any("runtimes" in path for path in cold.host.asked)
    area.press("Control+Enter")
    assert box.finished() == "[1] 5"
    for key in ("Tab", "Tab", "Enter"):  # past Run, to Reset
        cold.keyboard.press(key)
    box.button("Undo").click()
    expect(area).to_have_value(re.compile("k <- 5"))
    box.button("Reset").click()
    cold.reload()
    cold.wait_for_load_state("networkidle")
    assert area.count() == 0


def test_an_edit_outlasts_the_block_that_it_was_made_to(cold):
    Box(cold, 1, "r").write("mine <- '<b>'")
    note = cold.locator("details", has_text="has since changed")
    cold.reload()
    expect(cold.get_by_label("Your R code")).to_be_visible()
    assert note.count() == 0
    # As if the published code had been another when she edited it.
    cold.evaluate("""() => {
        const key = Object.keys(localStorage).find((key) => key.includes("code:r:"));
        localStorage[`${key}0`] = localStorage[key];
        delete localStorage[key];
    }""")
    cold.reload()
    note.locator("summary").click()
    expect(note.locator("code")).to_have_text("mine <- '<b>'")
    note.get_by_role("button", name="Discard it").click()
    cold.reload()
    assert note.count() == 0


def test_shared_files_and_modules_reach_the_browser(cold):
    cold.goto("files/")
    assert Box(cold, 0, "python").run() == "10"


def test_a_careless_host_still_runs_both_languages_on_the_newest_data(browser, new_course):
    project = new_course().build()
    with reader(browser, project, CarelessHost) as page:
        assert [Box(page, 6, language).run() for language in LANGUAGES] == ["7", "[1] 7"]
        assert "Arithmetic Mean" in Box(page, 1, "r").write("k <- 1; ?mean").run()  # from a .gz
        counts = project.site / "counts.csv"
        counts.write_text("word,k\na,90\n")
        page.reload()
        box = Box(page, 6, "python")
        assert box.run() == "90"
        expect(box.result).to_contain_text("These numbers differ from the published ones")


def test_a_sum_that_overflows_only_in_the_browser_is_flagged_and_added_lines_run_once(cold):
    cold.goto("machine/")
    product = Box(cold, 0, "python")
    assert product.run() != str(math.factorial(20))
    expect(product.result).to_contain_text("overflow past 2 billion")
    loop = Box(cold, 1, "python")
    loop.button("Edit").click()
    assert loop.run() == "0\n1"
    expect(loop.result.get_by_role("status")).to_be_empty()
    loop.box.locator("textarea").press("Control+End")
    cold.keyboard.type("\nprint('mine')")
    assert loop.run() == "0\n1\nmine"


def test_a_kept_edition_runs_its_own_code_on_the_sites_runtimes(browser, new_course):
    project = new_course()
    shutil.copy(ROOT / "CITATION.cff", project.folder)
    command = [Path(MKDOCS).with_name("snippets"), "release"]
    subprocess.run(command, cwd=project.folder, env=environment(), check=True)
    project.replace("docs/index.md", "start = 10", "start = 20")
    project.replace("CITATION.cff", "\nversion: ", "\nversion: 99.0.0\n# ")
    [edition] = (project.build().site / "v").glob("*/assets")
    assert not edition.with_name("runtimes").exists()
    with reader(browser, project) as page:
        page.goto(f"v/{edition.parent.name}/")
        assert Box(page, 1, "python").run() == "11"
        shutil.rmtree(project.site / "runtimes")
        assert "no longer carries R" in Box(page, 1, "r").run()


# Presses every Run and Check of one language, each exercise with its own worked solution.
PRESS_ALL = """async (order) => {
    const outcomes = [];
    const until = async (test, end = Date.now() + 120000) => {
        while (!test())
            await new Promise((go, stop) => setTimeout(Date.now() < end ? go : stop, 10));
    };
    for (const owner of document.querySelectorAll(".block, .starter")) {
        const box = owner.querySelectorAll(".highlight:has(.run-bar)")[order];
        const form = owner.closest("form");
        if (!box?.querySelector(".run")) continue;
        if (form) {
            // The other language's turn, and its typing, would clear the feedback.
            await navigator.locks.request(form.id, async () => {
                box.querySelector(".edit").click();
                await until(() => box.querySelector("textarea"));
                const solution = form.querySelectorAll(".solution .highlight code")[order];
                box.querySelector("textarea").value = solution.textContent;
                form.querySelector(".feedback").replaceChildren();
                box.querySelector(".run").click();
                await until(() => form.querySelector(".feedback strong"));
                outcomes.push([form.querySelector(".feedback strong").textContent, "Right. "]);
            });
            continue;
        }
        box.querySelector(".run").click();
        await until(() => box.nextElementSibling?.dataset.state == "done");
        const text = (elements) => [...elements].map((pre) => pre.textContent).join("\\n");
        const published = box.parentElement.querySelectorAll("pre.output:not(.expected)");
        outcomes.push([text(box.nextElementSibling.querySelectorAll("pre")), text(published)]);
    }
    return outcomes;
}"""


# Shows another page in this tab, which keeps the languages that it has started.
TURN_TO = """async (address) => {
    const page = new DOMParser().parseFromString(await (await fetch(address)).text(), "text/html");
    history.replaceState(null, "", address);
    document.querySelector("article").replaceWith(page.querySelector("article"));
    const runtimes = page.querySelector("meta[name=runtimes]").content;
    document.querySelector("meta[name=runtimes]").content = runtimes;
    const tag = page.querySelector("script[data-plan]")?.outerHTML;
    if (!tag) return;
    const script = document.createRange().createContextualFragment(tag).firstChild;
    await new Promise((loaded) => document.body.append(Object.assign(script, {onload: loaded})));
}"""


def comparable(text):
    """R 4.3 dropped the residuals from a model's summary, and quotes follow the locale."""
    text = re.sub(r"Deviance Residuals: *\n.*\n.*\n", "", text)
    return re.sub("[‘’]", "'", text).split()


@pytest.fixture(scope="module")
def student(browser, lesson):
    with reader(browser, lesson) as page:
        page.mouse.move(1, 1)
        page.wait_for_function("'component$' in window")
        yield page


@pytest.mark.parametrize("address", PAGES)
def test_every_block_that_offers_run_prints_what_the_build_did(student, address):
    student.evaluate(TURN_TO, student.root + address)
    outcomes = student.evaluate(f"Promise.all([0, 1].map({PRESS_ALL})).then((both) => both.flat())")
    assert len(outcomes) == student.locator(".run-bar .run").count()
    assert outcomes or not address.startswith(("lesson/", "related/", "notebooks/"))
    for ours, published in outcomes:
        assert comparable(ours) == comparable(published)
    assert student.get_by_text("These numbers differ").count() == 0
    for note in student.locator(".run-bar:not(:has(button))").all_text_contents():
        assert re.match("Needs (matplotlib|scipy),", note)
