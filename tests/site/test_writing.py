"""Ordinary writing comes out as meant, through one real build."""

import json
import re
import subprocess
import sys

import nbformat
import pytest
from fontTools.ttLib import TTFont

from tests.building import SITE_URL, Project, block, cases, environment

TEXT = 'result="text"'
PLOT = "import matplotlib.pyplot as plt\nplt.plot([0, 1])\nplt.xlabel('time')"
STATE = (
    "import random, numpy as np, matplotlib as mpl, snippets.bernoulli as b\n"
    "print('secret' in dir(), hasattr(b, 'secret'), mpl.rcParams['lines.linewidth'])\n"
    "print(random.random(), np.random.rand(), np.random.default_rng().random())\n"
    "secret = b.secret = 1; random.seed(0); np.random.seed(0); mpl.rc('lines', linewidth=9)"
)

READS = cases("reads") | {
    "windows": (
        b"\xef\xbb\xbf" + (block("x = 3") + "\n$\\val{x}$ é").replace("\n", "\r\n").encode(),
        "3 é",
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
    "uses.md": "# Odds\n\n`odds` Log\nodds, log odds.\n\nThe odds and odds.",
    "odd.md": "---\ntitle: 'A <b> & \"c\" 5%'\ndescription: '\"><script>'\n---\ntext",
    "notebook.py": NOTEBOOK,
    "lists.py": "# %% [markdown]\n# Text\n# - a\n#   - b\n#     - c\n# - d\n#\n# In\n# 1999. So.",
    "saved.md": block(f"print('a')\n{PLOT}\nplt.show()\nprint('b')", 'file="x.csv"'),
    "scale.md": block("import matplotlib.pyplot as plt\nplt.pcolormesh([[0, 1]], cmap='gray')"),
    "in/beside.txt": "near",
    "in/magic.py": "# %%\nx = open('beside.txt').read()\n# %%\n%%capture\nprint(x)\n"
    "# %% [markdown]\n# \\val{x}\n# %%\nx = 2\n"
    "# %% [markdown]\n# \\val{x} $E[X](1-p)$ `f[0](x)` \\$5\n",
    "maybe.md": f"---\nnumber: 9\n---\n::: figure f\n::: if True\n{block(PLOT)}:::\n"
    "Alt: A rising line.\nCaption: C\n:::",
    "as-material.md": "- a\n\n1. b\n\n<s>wrong</s> <embed> <BR>\n\n```{r setup}\nx\n```\n\n"
    "<script>for (i=0;i<n ;i++) f('$a$')</script>",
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


def test_a_notebooks_lists_may_be_written_as_in_jupyter(project):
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


def test_the_font_has_every_glyph_of_every_formula(project):
    font = TTFont(project.site / "assets/math.woff2").getBestCmap()
    formulas = (text for page in project.pages() for text in project.article(page).xpath(".//mi"))
    letters = {letter for formula in formulas for letter in formula.text or ""}
    assert {"λ", "x"} <= letters
    assert {ord(letter) for letter in {*letters, "∑", "𝜆", "𝑥"}} <= font.keys()


def test_markdown_decides_as_in_plain_material(project):
    article = project.article("as-material")
    assert [child.tag for child in article.xpath("./ul | ./ol")] == ["ul"]
    assert article.xpath(".//s/text()") == ["wrong"]
    assert article.xpath(".//embed") and article.xpath(".//br")
    assert "<script>for (i=0;i<n ;i++) f('$a$')</script>" in project.html("as-material")
    assert len(project.article("display-brackets").xpath(".//math[@display='block']")) == 2
    assert not project.article("plain-brackets").xpath(".//math")


def test_a_long_temporary_path_is_no_obstacle(tmp_path):
    (scratch := tmp_path / ("t" * 80)).mkdir()
    project = Project.of(tmp_path, {"a.md": "\\val{1}", "b.py": "# %%\n2"}).build(TMPDIR=scratch)
    assert (project.text("a"), project.text("b")[-3:]) == ("A 1", "2 2")


def test_loading_the_settings_has_no_side_effect(tmp_path):
    Project.of(tmp_path, {})
    code = (
        "import os, psutil, mkdocs.config\nbefore = set(os.environ)\nmkdocs.config.load_config()\n"
        "print(set(os.environ) - before, psutil.Process().children())"
    )
    said = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=environment())
    assert said.strip() == b"set() []"
