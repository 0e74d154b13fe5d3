"""Which blocks give the page's result with only what is published. Real workers, but no build."""

import random
import shutil

import pytest

from snippets.site.run.pool import Pool
from snippets.site.run.steps import Job, Step, without_hidden_lines

PLOT = "import matplotlib.pyplot as plt\n"


@pytest.fixture(scope="module")
def pool():
    yield (pool := Pool())
    pool.close()


def step(code):
    """Code that starts with a space is hidden, with "+" is a setup block, and with "=" a value."""
    match code[0]:
        case " ":
            return Step("block", code[1:])
        case "+":
            return Step("block", code[1:], public=code[1:])
        case "=":
            return Step("value", code[1:])
    return Step("block", code, public=without_hidden_lines(code), is_shown=True)


@pytest.fixture
def rehearsed(pool, tmp_path):
    (tmp_path / "docs").mkdir()
    for name in ("docs/public.txt", "docs/other.txt", "private.txt"):
        (tmp_path / name).write_text("7")

    def run(*codes, is_notebook=False, has_browser=True):
        steps = tuple(code if isinstance(code, Step) else step(code) for code in codes)
        job = Job("page", str(tmp_path), str(tmp_path / "docs"), steps, str(tmp_path), is_notebook)
        is_public = (lambda path: path.startswith("docs/")) if has_browser else None
        done = pool.submit(job, 5, is_public).result()
        assert not done.stopped, done.results
        shown = (index for index, step in enumerate(steps) if step.is_shown or step.kind == "r")
        return [done.results[index].rehearsed for index in shown]

    return run


CHANGED_UNSEEN = {
    "iterator": ("import csv\nrows = csv.reader('abc')", " header = next(rows)", "len(list(rows))"),
    "loop": ("xs = [[1], [2]]", " for x in xs: x.append(0)", "print(xs)"),
    "view": ("import numpy\na = numpy.zeros(3)", " v = a.reshape(3, 1)\nv += 1", "a.sum()"),
    "draw": ("import random\nrandom.seed(1)", " random.random()", "random.random()"),
    "value": ("xs = [1, 2]", "=xs.pop()", "len(xs)"),
    "environment": ("import os", " os.environ['T'] = 'x'", "os.environ.get('T', '')"),
    "name": ("k = 1", " key = k * 14", "key"),
    "unprinted": ("xs = [1]", " xs.append(2)", "n = len(xs)"),
    "line": ("k = 1", "k = 2  # markdown-exec: hide\npass", "k"),
    "picture": ("ys = iter([1, 2, 5])", " next(ys)", PLOT + "plt.plot(list(ys));"),
}


@pytest.mark.parametrize("has_browser", [True, False])
@pytest.mark.parametrize("name", CHANGED_UNSEEN)
def test_a_block_that_depends_on_hidden_code_has_no_run_and_is_marked(rehearsed, name, has_browser):
    first, *_, last = rehearsed(*CHANGED_UNSEEN[name], has_browser=has_browser)
    assert first.can_run and not first.download_differs
    assert last.download_differs and not last.can_run


@pytest.mark.parametrize("name", sorted(CHANGED_UNSEEN.keys() - {"value", "line"}))
def test_setup_gives_it_the_pages_result(rehearsed, name):
    first, hidden, last = CHANGED_UNSEEN[name]
    last = rehearsed(first, "+" + hidden[1:], last)[-1]
    assert (last.difference, last.lack) == ("", "matplotlib" * (name == "picture"))


def test_the_difference_is_put_into_words(rehearsed):
    said = {name: rehearsed(*CHANGED_UNSEEN[name])[-1].difference for name in CHANGED_UNSEEN}
    assert said["iterator"] == 'it shows "3" where the page has "2"'
    assert said["name"] == "it stops with NameError: name 'key' is not defined"
    assert said["unprinted"] == "it leaves another value in n"
    assert said["picture"] == "it draws another picture"


def test_what_a_block_lacks_spreads_through_its_names_and_no_further(rehearsed):
    blocks = "from mpmath import pi\nk = 3\nz = float(pi)", "k + 1", "k - z", "z = 0\nz"
    assert [block.lack for block in rehearsed(*blocks)] == ["mpmath", "", "mpmath", ""]


def test_cells_after_a_magic_run_unless_they_need_what_it_set(rehearsed):
    first = "%matplotlib inline\nimport math\nfiles = !ls\n%time k = 3"
    cells = rehearsed(first, "math.pi", "type(files)", "k", "type(1), {2, 1}", is_notebook=True)
    assert [cell.lack for cell in cells] == ["Jupyter", "", "Jupyter", "Jupyter", ""]
    assert not any(cell.download_differs for cell in cells)


@pytest.mark.parametrize(
    ("code", "lack"),
    [
        ("open('private.txt').read()", "the file private.txt"),
        ("import os\nopen(os.environ['SNIPPETS_COURSE'] + '/private.txt').read()", "private.txt"),
        ("import os\nos.system('true')", "another program"),
        ("import threading\nthreading.Thread().start()", "a thread"),
        ("from snippets import figures", "matplotlib"),
        ("from snippets.site.tables import table", "builder"),
    ],
)
def test_the_browser_has_nothing_of_this_computer(rehearsed, code, lack):
    [block] = rehearsed(code)
    assert lack in block.lack and not block.download_differs


def test_the_browser_gets_just_the_public_files_that_published_code_uses(rehearsed):
    [block] = rehearsed(" open('docs/other.txt').read()", "open('docs/pub' + 'lic.txt').read()")
    assert block.can_run and block.browser_files == {"docs/public.txt"}
    [block] = rehearsed(" open('docs/other.txt')", "import os\n'other.txt' in os.listdir('docs')")
    assert not block.can_run and not block.browser_files


def test_a_rehearsal_leaves_the_project_alone(rehearsed, tmp_path):
    rehearsed(" k = [0]", "with open('log', 'a') as log: log.write('x')", "k")
    assert (tmp_path / "log").read_text() == "x"


def test_a_loop_that_only_hidden_code_ends_costs_no_earlier_block_its_run(rehearsed):
    blocks = "import os\nwaits = True", " waits = False", "while waits: os._exit(0)", "1"
    assert [block.can_run for block in rehearsed(*blocks)] == [True, False, False]


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")
def test_r_says_which_files_it_reads(rehearsed):
    codes = "nchar(readChar(file.path('docs', paste0('pub', 'lic.txt')), 1))", "dir()", "1"
    reads, lists, later = rehearsed(*(Step("r", code) for code in codes))
    assert reads.can_run and reads.browser_files == {"docs/public.txt"}
    assert lists.lack and later.lack == lists.lack


LINES = [
    *("{a} = {b} + {n}", "{a} += {b}", "{x}.append({a})", "{x}[0] = {a}", "{a} = sum({x})"),
    *("{x} = [v + {a} for v in {y}]", "if {a} % 2: {b} = {n}", "{x} = {y}", "{x}.reverse()"),
    *("print({a} * {b})", "assert {a} > -1"),
]


@pytest.mark.parametrize("seed", range(25))
def test_no_block_that_would_print_otherwise_keeps_its_run(rehearsed, seed):
    draw = random.Random(seed)

    def line():
        (a, b), (x, y) = draw.sample("abcd", 2), draw.sample("xyz", 2)
        return draw.choice(LINES).format(a=a, b=b, x=x, y=y, n=draw.randrange(9))

    def values(blocks):
        names, found = {"print": lambda *_: None}, []
        for code in blocks:
            exec(code.strip(), names)
            found += [repr(names[code])] if len(code) == 1 else []
        return found

    blocks = ["+a = b = c = d = 1\nx = [1]\ny = [2]\nz = [3]"]
    for _ in range(3):
        blocks += [f" {line()}\n{line()}", draw.choice("abcdxyz")]
    start = blocks[0][1:]
    whole, public = values([start, *blocks[1:]]), values([start, *blocks[2::2]])
    found = rehearsed(*blocks, has_browser=seed % 2 == 0)
    assert [block.can_run for block in found] == list(map(str.__eq__, whole, public))
