"""Ordinary writing comes out as meant, through one real build."""

import json
import re

import nbformat
import pytest

from tests.building import SITE_URL, Project, block

TEXT = 'result="text"'
PLOT = "import matplotlib.pyplot as plt\nplt.plot([0, 1])\nplt.xlabel('time')"
STATE = (
    "import random, numpy as np, matplotlib as mpl, snippets.bernoulli as b\n"
    "print('secret' in dir(), hasattr(b, 'secret'), mpl.rcParams['lines.linewidth'])\n"
    "print(random.random(), np.random.rand(), np.random.default_rng().random())\n"
    "secret = b.secret = 1; random.seed(0); np.random.seed(0); mpl.rc('lines', linewidth=9)"
)

# Each page, and the text that its reader must see.
READS = {
    "order": (block("x = 1") + "\\val{x}\n\n" + block("x = 2") + "\\val{x}", "1 2"),
    "formats": (
        r"\val{12345} \val{12345:d} \val{-0.256:.2f} \val{-1e-9:.2f} \val{10.5} \val{0.004:.1%}",
        "12,345 12345 −.26 .00 10.5 0.4%",
    ),
    "fields": (
        r"""\val{ {'a:}': 2}['a:}'] } \val{[1, 2, 3][1:][0]} \val{1 != 2} \val{1 / 3:.{2}f}""",
        "2 2 True .33",
    ),
    "text": (r"\val{'<b>*a*</b> $x$ [l](m) -0.5 & --'}", "<b>*a*</b> $x$ [l](m) -0.5 & --"),
    "text-in-math": (r"$x = \val{'a_b^{<c>} 5%'}$", "x = a_b^{<c>} 5%"),
    "fraction": (
        r"$\frac{\val{3327}}{\val{12280}} \approx \val{3327/12280:.3f}$",
        "3,327/12,280 ≈ .271",
    ),
    "exponent": (r"$2^\val{-1234.5:,.1f}$", "2^−1,234.5"),
    "table": ("| a | b |\n|-|-|\n| \\val{'x|y'} | $|z|$ |", "a b x|y |z|"),
    "box": ('!!! note "Of \\val{1000}"\n\n    It is \\val{0.5:.2f}.', "Of 1,000 It is .50."),
    "dollars": (r"$5, $10-$20 or \$x\$; $\val{7} and $\pi$", "$5, $10-$20 or $x$; $7 and π"),
    "code-spans": (
        r"`\val{no}` `$x$` ``a`\val{b}`` <code>\val{c}</code>",
        r"\val{no} $x$ a`\val{b} \val{c}",
    ),
    "quoted-fence": (
        "````md\n" + block("1 / 0") + "\\val{no}\n````",
        '```python exec="on" 1 / 0 ``` \\val{no}',
    ),
    "indented-code": ("a\n\n    \\val{no} $x$", "a \\val{no} $x$"),
    "brackets": (
        r"$\val{-0.5}^2$, $2\val{3}$, $x\val{-1}$, $x = \val{-1}$, $\frac\val{1}\val{2}$",
        "(−.5)^2 , 2(3), x(−1), x = −1, 1/2",
    ),
    "tags": ("PRP$/WP$, $5 or 6$, <s> <UNK> </s> a<b and c>d",) * 2,
    "wrapped": ("They were\n1. Call it\n- 2.", "They were 1. Call it - 2."),
    "citation-brackets": (r"See \[1\]", "See [1]"),
    "text-with-math": (r"$$1 \text{if $x > 0$}$$", "1if x > 0"),
    "tabs": (block("print('a\tb'.split(chr(9)))", TEXT), "['a', 'b']"),
    "terminal": (block(r"print('1%\r\x1b[1m100%\x1b[0m')", TEXT), "100%"),
    "console": (
        block("1 / 0", 'source="console" expect="Exception"'),
        "1 / 0 ZeroDivisionError: division by zero",
    ),
    "rich": (block("from IPython.display import Markdown\nMarkdown('**hi**')"), "hi"),
    "mixed": (block("{'k': 3, 'f': lambda: 1}"), "{'k': 3, 'f': <function <lambda>>}"),
    "backend": (block("import matplotlib\nmatplotlib.use('svg')\nprint(1)"), "1"),
    "processes": (
        block("import multiprocessing\ndef f(x): return -x\nmultiprocessing.Pool(1).map(f, [1])"),
        "[-1]",
    ),
    "comment": ("a <!-- \\val{no} $$ --> b", "a b"),
    "windows": (
        b"\xef\xbb\xbf" + (block("x = 3") + "\n$\\val{x}$ é").replace("\n", "\r\n").encode(),
        "3 é",
    ),
    "prints": (
        block(
            "import os, subprocess, sys, helper\nprint(1, 2, sep='-')\nsys.stdout.write('w ')\n"
            "helper.speak()\nos.write(1, b'raw ')\nprint('err', file=sys.stderr)\n"
            "subprocess.run([sys.executable, '-c', 'print(\"child\")'])\n6 * 7",
            TEXT,
        ),
        "1-2 w deep raw err child 42",
    ),
    "last-value": (
        block("import numpy\nnumpy.float64(0.5)") + block("'hidden';") + block("None"),
        "0.5",
    ),
    "addresses": (
        block("object()") + block("[object(), lambda: 1]") + block("print(object())"),
        "<object object>",
    ),
    "printed-markdown": (block("print('**a**', type(1), '$x^2$')"), "a <class ‘int’> x^2"),
    "expected-error": (
        block("print('before')\n1 / 0", 'expect="ArithmeticError"') + "\\val{1}",
        "before ZeroDivisionError: division by zero 1",
    ),
    "expected-warning": (
        block("import numpy\nprint(numpy.log(0))", 'expect="RuntimeWarning"'),
        "-inf RuntimeWarning: divide by zero encountered in log",
    ),
    "conditions": (
        "::: if 1 > 2\n" + block("1 / 0") + "\\val{no}\n::: else\nb\n::: if True\nc\n:::\n:::\nd",
        "b c d",
    ),
    "in-list": ('1. a\n\n    ```python exec="on"\n    print("b")\n    ```\n\n2. c', "a b c"),
    "in-quote": (
        '> ```python exec="on"\n> if True:\n>     print("b")\n> ```\n> $$\n> x\n> $$',
        "b x",
    ),
    "own-table": (
        block("from snippets.site.tables import table\nprint(table({'A': ''}, [['*$a$|<i>']]))"),
        "A *$a$|<i>",
    ),
}
NOTEBOOK = """# %% [markdown]
# # A notebook
# See [home](index.md) and \\cref{equation-far}.

# %% embed="data"
data = [1, 2]

# %%
import matplotlib.pyplot as plt
print("sum", sum(data))
__import__("os").system("echo from a child")
plt.plot(data)

# %% expect="KeyError"
{}["key"]

# %% [markdown]
# The first is $\\val{data[0] / 4:.2f}$.
"""
PAGES = {f"{name}.md": source for name, (source, _) in READS.items()} | {
    "state-a.md": block(STATE, TEXT),
    "state-b.md": block(STATE, TEXT),
    "plots.md": block(PLOT)
    + block(PLOT + "\nplt.gcf()")
    + block(PLOT + "\nplt.show()\nprint('z')"),
    "near.md": "# Of \\val{3} and $\\frac{1}{2}$\n\n"
    "\\Cref{equation-far}, $\\eqref{equation-near}$\n\n"
    "$$x \\label{equation-near}$$",
    "far.md": "---\nnumber: 7\n---\n$$a \\label{equation-first}$$\n\n"
    "\\begin{align} b &= c \\\\ &= d \\label{equation-far} \\end{align}",
    "terms.md": "---\nglossary: true\n---\nLog odds {#log-odds}\n:   A.\n\nOdds {#odds}\n:   B.",
    "uses.md": "# Odds\n\n`odds` Log\nodds, log odds, odds and odds.",
    "odd.md": "---\ntitle: 'A <b> & \"c\" 5%'\ndescription: '\"><script>'\n---\ntext",
    "notebook.py": NOTEBOOK,
    "lists.md": "Text\n- a\n  - b\n    - c\n- d\n\nIt was in\n1999. So.",
    "saved.md": block(f"print('a')\n{PLOT}\nplt.show()\nprint('b')", 'file="x.csv"'),
    "scale.md": block("import matplotlib.pyplot as plt\nplt.pcolormesh([[0, 1]], cmap='gray')"),
    "in/beside.txt": "near",
    "in/magic.py": "# %%\nx = open('beside.txt').read()\n# %%\n%%capture\nprint(x)\n"
    "# %% [markdown]\n# \\val{x}\n# %%\nx = 2\n"
    "# %% [markdown]\n# \\val{x} $E[X](1-p)$ `f[0](x)` \\$5\n",
    "maybe.md": f"---\nnumber: 9\n---\n::: figure f\n::: if True\n{block(PLOT)}:::\n"
    "Alt: A rising line.\nCaption: C\n:::",
    "plain.py": "print('not a notebook')",
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project.of(tmp_path_factory.mktemp("writing"), PAGES)
    project.write("helper.py", "def speak():\n    print('deep', end=' ')\n")
    return project.build(SITE_URL=SITE_URL)


@pytest.mark.parametrize("name", READS)
def test_the_reader_sees(project, name):
    assert project.text(name) == f"{name.title()} {READS[name][1]}"


def test_numbers_in_math_are_single_numbers(project):
    numbers = project.article("fraction").xpath(".//mn/text()")
    assert numbers == ["3,327", "12,280", ".271"]


def test_nested_blocks_stay_in_their_list_or_quotation(project):
    assert len(project.article("in-list").xpath("./ol/li")) == 2
    assert project.article("in-quote").xpath("./blockquote//math")


def test_lists_may_be_written_as_in_jupyter(project):
    assert project.article("lists").xpath("./ul/li/ul/li/ul/li/text()") == ["c"]
    assert len(project.article("lists").xpath(".//li")) == 4


def test_a_saved_file_has_all_that_was_printed(project):
    assert (project.site / "saved/x.csv").read_text() == "a\nb\n"


def test_a_colour_scale_is_not_turned_over_in_dark_mode(project):
    assert "var(--paper)" not in project.html("scale")


def test_a_cell_magic_does_not_shift_the_values_after_it(project):
    assert "near x = 2 2 E[X]" in project.text("in/magic")
    notebook = nbformat.read(project.site / "in/magic/magic.ipynb", 4)
    assert notebook.cells[-1].source == r"2 $E[X](1-p)$ `f[0](x)` \$5"


def test_no_state_passes_between_pages(project):
    first, second = (project.text(f"state-{page}").split()[1:] for page in "ab")
    assert first[:3] == second[:3] == ["False", "False", "2.0"]
    assert not set(first[3:]) & set(second[3:])


def test_each_plot_appears_once_inline_and_themed(project):
    plots = project.article("plots").xpath(".//svg")
    assert [plot.get("aria-label") for plot in plots] == ["A plot labelled: time"] * 3
    html = project.html("plots")
    assert "var(--curve)" in html
    assert not re.search(r"Line2D|Text\(|<Figure|#ffffff|DejaVu", html)
    assert project.text("plots").endswith("1.0 z")


def test_references_reach_across_pages(project):
    links = {a.text: a.get("href") for a in project.article("near").xpath("./p[1]/a")}
    assert links == {"Equation\u00a07.2": "../far/#equation-far", "(1.1)": "#equation-near"}
    assert project.article("far").xpath(".//*[@id='equation-far']/a/text()") == ["(7.2)"]


def test_a_title_spells_out_its_math_and_its_anchor_has_no_number(project):
    assert "<title>Of 3 and 1/2 – " in project.html("near")
    assert project.article("near").find("h1").get("id") == "of-and"


def test_the_first_use_of_a_term_links_to_the_glossary(project):
    links = [(a.text, a.get("href")) for a in project.article("uses").xpath(".//a")]
    assert links == [("Log\nodds", "../terms/#log-odds"), ("odds", "../terms/#odds")]


def test_metadata_stays_text(project):
    head = project.article("odd").getroottree().find("head")
    assert head.findtext("title").startswith('A <b> & "c" 5%')
    assert head.xpath("meta[@name='description']/@content") == ['"><script>']
    assert head.xpath("meta[@name='citation_title']/@content") == ['A <b> & "c" 5%']
    citation = json.loads((project.site / "odd/citation.json").read_text("utf-8"))
    assert citation[0]["title"] == 'A <b> & "c" 5%'


def test_a_notebook_is_a_page_like_any_other(project):
    text = project.text("notebook")
    assert re.search("sum 3 .* from a child", text)
    assert text.endswith("KeyError: 'key' The first is .25.")
    assert "Line2D" not in text
    assert len(project.article("notebook").xpath(".//svg[@role='img']")) == 1
    assert (project.site / "plain.py").exists()


def test_a_notebooks_download_is_executed_and_stands_alone(project):
    notebook = nbformat.read(project.site / "notebook/notebook.ipynb", 4)
    nbformat.validate(notebook)
    opening, data, plot, _, closing = notebook.cells
    assert f"[home]({SITE_URL}) and equation 7.2" in opening.source
    assert data.source.endswith("data = [1, 2]")
    assert plot.outputs[0].text == "sum 3\n"
    assert "image/svg+xml" in plot.outputs[1].data
    assert closing.source == "The first is ${.25}$."


def test_a_single_plain_page_builds(tmp_path):
    assert Project.of(tmp_path, {"index.md": "Hello"}).build().text().endswith("Hello")


def test_a_plot_under_a_condition_keeps_its_text_alternative(project):
    assert project.article("maybe").xpath(".//figure/svg/@aria-label") == ["A rising line."]
