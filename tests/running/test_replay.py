"""Which hidden lines go to the browser, and which blocks can run there."""

import io
import random
from contextlib import redirect_stdout

import pytest
from snippets.site.browser.replay import replay

from snippets.site.pages import Code


def page(*blocks):
    """A block that starts with a space is hidden."""
    return [
        Code(index, code.lstrip(" "), None, not code.startswith(" "), "", "", ())
        for index, code in enumerate(blocks)
    ]


def lacks_scipy(_, statement):
    return "scipy" if any(name.startswith("scipy") for name in statement.imports) else ""


def hidden(*blocks):
    return "\n".join(part.code for part in replay(page(*blocks), lacks_scipy) if not part.is_whole)


@pytest.mark.parametrize(
    ("blocks", "kept"),
    [
        ([" a = 1\nanswer = 42  # secret\nassert a", "a"], "a = 1"),
        ([" a = 1\nprint(a)\nb = a + 1", "b"], "a = 1\nb = a + 1"),
        ([" a = 1", "a = 2\na"], ""),
        (["a = 1", " a = 2"], ""),
        ([" pi = 3", "def f(pi): return pi"], ""),
        ([" x = [1]", "[x for x in x]"], "x = [1]"),
        (["def f(): return w", " w = 2", "f()"], "w = 2"),
        (["xs = []", " xs.append(1)\nys = []", "xs"], "xs.append(1)"),
        (
            ["xs = [1]", " import random\nrandom.shuffle(xs)", "xs"],
            "import random\nrandom.shuffle(xs)",
        ),
        ([" import os, re\nos.chdir('x')", "1"], "import os\nos.chdir('x')"),
        ([" open('k.txt', 'w').write('1')", "open('k.txt')"], "open('k.txt', 'w').write('1')"),
        (
            ["rng = R()", " def draw(r): return r.next()\nx = draw(rng)", "rng"],
            "def draw(r):\n    return r.next()\nx = draw(rng)",
        ),
        (["import math", " math.sqrt(2)", "math.pi"], ""),
        (
            ["log = []", " def note(): log.append(1)\nnote()", "log"],
            "def note():\n    log.append(1)\nnote()",
        ),
    ],
)
def test_only_the_hidden_lines_that_shown_code_needs_are_kept(blocks, kept):
    assert hidden(*blocks) == kept


def test_what_a_block_lacks_spreads_through_its_names_and_no_further():
    blocks = page(
        "from scipy import stats\nk = 3\nz = stats.norm.ppf(0.9)",
        "k + 1",
        " low = k - z",
        "low",
        "low = 0\nlow",
        "%timeit k",
    )
    parts = [part for part in replay(blocks, lacks_scipy) if part.block.is_shown]
    assert [part.lacks for part in parts] == ["scipy", "", "scipy", "", "Jupyter"]
    assert parts[0].code == "k = 3"


def test_cells_after_a_magic_run_unless_they_need_what_it_set():
    first = "%matplotlib inline\nimport math\nfiles = !ls\n%time k = 3"
    parts = replay(page(first, "math.pi", "files", "k", "%%bash\nls -l ~/"), lacks_scipy)
    assert [part.lacks for part in parts] == ["Jupyter", "", "Jupyter", "Jupyter", "Jupyter"]
    assert parts[0].code == "import math"


LINES = [
    *("{a} = {b} + {n}", "{a} += {b}", "{a}, {b} = {b}, {n}", "{x}.append({a})", "{x}[0] = {a}"),
    *("{a} = sum({x})", "{x} = [v + {a} for v in {y}]", "if {a} % 2: {b} = {n}", "{a} = f()"),
    *("def f(): return {a} + len({x})", "for v in {x}[:2]: {a} = {a} + v", "{x} = {y}"),
    *("{x}.reverse()", "{a} = {x}.pop(); {x}.append({n})", "def g(): {x}.append({n})", "g()"),
]


@pytest.mark.parametrize("seed", range(300))
def test_shown_blocks_print_the_same_after_the_kept_lines_as_after_all(seed):
    draw = random.Random(seed)

    def line():
        (a, b), (x, y) = draw.sample("abcd", 2), draw.sample("xyz", 2)
        return draw.choice(LINES).format(a=a, b=b, x=x, y=y, n=draw.randrange(9))

    def printed(codes):
        with redirect_stdout(io.StringIO()) as out:
            exec("\n".join(codes), {})
        return out.getvalue()

    blocks = [" a = b = c = d = 1\nx = [1]\ny = [2]\nz = [3]\ndef f(): return 0\ndef g(): pass"]
    for _ in range(3):
        blocks += [" " + "\n".join(line() for _ in range(4)), f"print({draw.choice('abcdxyz')})"]
    whole = page(*blocks)
    kept = replay(whole, lacks_scipy)
    assert printed(part.code for part in kept) == printed(block.python for block in whole)
