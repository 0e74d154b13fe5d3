"""What code shows, in a notebook or a block, is shown truly or fails the build with advice."""

import io
import json
import re
from base64 import b64decode, b64encode

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_raw_cell
from PIL import Image

from tests.building import Project, block, entry


def picture(form):
    Image.new("RGB", (3, 2), "green").save(data := io.BytesIO(), form)
    return data.getvalue()


def notebook(*cells, **metadata):
    made = [new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    return json.dumps(new_notebook(cells=made, metadata=metadata))


def tagged(code, *tags):
    return new_code_cell(code, metadata={"tags": list(tags)})


SVG = '<svg xmlns="http://www.w3.org/2000/svg"><style>text{fill:red}</style><text>0.5</text></svg>'
FRAME = 'import pandas\nframe = pandas.DataFrame({r"$\\hat\\pi$": ["$,$", "$5", "<b>"]})\n'
SHOWN = {
    "summary": "import numpy, statsmodels.api as sm\nx = numpy.arange(30.0)\n"
    "sm.GLM(x % 2, sm.add_constant(x), sm.families.Binomial()).fit().summary()",
    "jpeg": "from IPython.display import Image\nImage(filename=FOLDER + 'tree.jpg')",
    "pillow": "from PIL import Image\nImage.new('RGB', (3, 2))",
    "displayed": FRAME + "from IPython.display import display\ndisplay(frame)\nprint('after')",
    "drawing": f"from IPython.display import SVG\nSVG({SVG!r})",
    "sympy": "import sympy\nsympy.init_printing()\nsympy.Symbol('x') ** 2 / 3",
    "seaborn": "import seaborn\nseaborn.set_theme()\nseaborn.lineplot(x=[0, 1], y=[0, 1])",
}
PASTED = {"my tree.png": {"image/png": b64encode(picture("png")).decode()}}
AS_TYPED = "2. b\n\n   more\n3. c\n\n   - d\n\n```python\n{'$': 1}\n```"
PAGES = {
    "tree.jpg": picture("jpeg"),
    "tree.png": picture("png"),
    "page.md": "\n".join(
        f"## {name}\n\n" + block(code.replace("FOLDER", "'docs/'")) for name, code in SHOWN.items()
    ),
    "notebook.ipynb": notebook(
        *(
            cell
            for name, code in SHOWN.items()
            for cell in (new_markdown_cell(f"## {name}"), code.replace("FOLDER", "''"))
        )
    ),
    "tags.ipynb": notebook(
        tagged("secret = 'ans' + 'wer'\nprint(secret)", "remove-cell"),
        tagged("print('out1') # secret", "remove_input"),
        tagged("print('ans' + 'wer') # in2", "remove-output"),
        tagged("never_run()", "skip-execution"),
        tagged("print('out' + '4')", "hide-input"),
        tagged("import sys\nprint('ans' + 'wer', file=sys.stderr)", "remove-stderr"),
        tagged("1 / 0", "raises-exception"),
        new_markdown_cell("The answer", metadata={"tags": ["remove-cell"]}),
        new_raw_cell("A raw cell"),
        new_markdown_cell('\\val{len(secret)}\n\n??? note "Why"\n\n    Since $x$.'),
    ),
    "pictures.ipynb": notebook(
        new_markdown_cell("![a](attachment:my%20tree.png)", attachments=PASTED),
        new_markdown_cell('<img src="tree.png" alt="b"> ![c](tree.png)'),
    ),
    "prose.ipynb": notebook(
        new_markdown_cell(AS_TYPED),
        new_markdown_cell('<div class="alert">\n\n**Note**\n\n</div>'),
        new_markdown_cell("::: exercise e\nQ?\nRight: a\nWrong: b\nBecause: c\nSolution: s\n:::"),
    ),
    "tabs.md": block("x = 1", 'source="above"')
    + '\n```r\nx <- 1\n```\n\n=== "One"\n\n    a\n\n=== "Two"\n\n    b',
    "headings.md": "# A\n\n## Same\n\n"
    + block("print('## Same\\n\\n[home](index.md)')")
    + "\n::: if False\n## Last\n::: else\n## Last\n:::",
    "layouts.md": "".join(
        block(f"print('<{place}>')", f'source="{place}" result="text" title="T"')
        for place in ("above", "below", "block", "console", "tabbed-left", "tabbed-right")
    )
    + block("print('[1]')", 'result="json"'),
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return Project.of(tmp_path_factory.mktemp("outputs"), PAGES).build()


@pytest.fixture(params=["page", "notebook"])
def section(request, project):
    """What matches a path between one heading and the next."""
    article = project.article(request.param)
    return lambda name, path: article.xpath(f".//{path}[preceding::h2[1]/@id='{name}']")


def test_a_models_summary_is_its_table(section):
    assert "Log-Likelihood:" in section("summary", "table")[0].text_content()


@pytest.mark.parametrize(("name", "form"), [("jpeg", "JPEG"), ("pillow", "PNG")])
def test_a_picture_is_shown(section, name, form):
    (image,) = section(name, "img")
    shown = Image.open(io.BytesIO(b64decode(image.get("src").partition(",")[2])))
    assert (shown.format, shown.size) == (form, (3, 2))


def test_a_displayed_frame_has_its_math_typeset_and_its_data_as_text(section):
    assert section("displayed", "th/math/mover")
    assert [cell.text for cell in section("displayed", "td")] == ["$,$", "$5", "<b>"]
    assert section("displayed", "*[text()='after'][preceding::td='$5']")


def test_an_svg_that_is_not_a_plot_is_unchanged(section):
    (image,) = section("drawing", "img")
    assert b64decode(image.get("src").partition(",")[2]).decode() == SVG


def test_sympy_is_math_and_another_plot_style_keeps_its_paper(section):
    assert section("sympy", "mfrac")
    assert not section("sympy", "img")
    assert "background: #fff" in section("seaborn", "svg")[0].get("style")


def test_tags_are_honoured_on_the_page_and_in_every_file(project):
    text = project.text("tags")
    for words in ("out1", "# in2", "never_run()", "out4", "ZeroDivisionError", "A raw cell 6"):
        assert words in text
    folded = project.article("tags").xpath(".//details[summary='Code']")[0].text_content()
    assert "print(" in folded
    assert "out4" not in folded
    for path in (project.site / "tags").iterdir():
        assert not re.search(r"\banswer\b|secret", path.read_text("utf-8")), path
    download = nbformat.read(project.site / "tags/tags.ipynb", 4)
    nbformat.validate(download)
    assert download.cells[-1].source == (
        "6\n\n<details><summary>Why</summary>\n\nSince $x$.\n\n</details>"
    )


def test_pictures_pasted_into_a_notebook_or_lying_beside_it_are_shown(project):
    pasted, *beside = project.article("pictures").xpath(".//img/@src")
    assert b64decode(pasted.partition(",")[2]) == picture("png")
    assert beside == ["../tree.png"] * 2


def test_a_notebooks_markdown_reads_as_in_jupyter_and_is_downloaded_as_typed(project):
    article = project.article("prose")
    items = article.xpath("./ol[@start='2']/li")
    assert [item.text_content().split() for item in items] == [["b", "more"], ["c", "d"]]
    assert article.xpath("./div[@class='alert']//strong")
    typed, _, exercise = nbformat.read(project.site / "prose/prose.ipynb", 4).cells
    assert typed.source == AS_TYPED
    assert exercise.source.split("\n\n")[:4] == [
        "Q?",
        "- a",
        "- b",
        "<details><summary>Solution</summary>",
    ]


def test_an_authors_tabs_stay_apart_from_an_r_tab(project):
    sets = project.article("tabs").xpath(".//div[@class='tabbed-labels']")
    assert [labels.xpath("label/text()") for labels in sets] == [["Python", "R"], ["One", "Two"]]


def test_printed_and_chosen_headings_are_in_the_contents(project):
    article = project.article("headings")
    contents = article.xpath("(//nav[contains(@class, 'secondary')])[1]//a/@href")
    assert article.xpath(".//h2/@id") == ["same", "same_1", "last"]
    assert contents == ["#same", "#same_1", "#last"]
    assert article.xpath("./p/a/@href") == ["../"]


def test_each_layout_shows_the_code_and_its_result_in_order(project):
    assert project.text("layouts").removeprefix("Layouts ").replace(" ", "") == (
        "Tprint('<above>')<above><below>Tprint('<below>')Tprint('<block>')<block>"
        "Tprint('<console>')<console>SourceResultTprint('<tabbed-left>')<tabbed-left>"
        "ResultSource<tabbed-right>Tprint('<tabbed-right>')[1]"
    )


REFUSED = {
    "plotly": ("import plotly.graph_objects as go\ngo.Figure()", "Show a picture"),
    "plotly-cdn": (
        "import plotly.graph_objects as go\ngo.Figure().show('notebook_connected')",
        "another host",
    ),
    "widget": ("import ipywidgets\nipywidgets.IntSlider()", "a widget"),
    "progress": ("from tqdm.auto import tqdm\nfor _ in tqdm(range(5)): pass", "a widget"),
    "remote": ("from IPython.display import Image\nImage(url='https://example.org/a')", "host"),
    "shell": ("!cat missing.txt", "cat missing.txt"),
    "bash": ("%%bash\ncd missing\nls | wc -l", "cd missing"),
    "sh": ("%%sh\ncat missing.txt\necho done", "cat missing.txt"),
    "pipeline": ("!cat missing.txt | wc -l", "cat missing.txt"),
    "captured-pipeline": ("n = !cat missing.txt | wc -l", "cat missing.txt"),
    "bash-pipeline": ("%%bash\nn=$(cat missing.txt | wc -l)\necho $n", "cat missing.txt"),
    "cd": ("%cd missing", "no folder 'missing'"),
    "pushd": ("%pushd missing", "no folder 'missing'"),
}


def test_what_cannot_be_shown_truly_is_refused(tmp_path):
    pages = {f"{name}.ipynb": notebook(code) for name, (code, _) in REFUSED.items()}
    pages["r.ipynb"] = notebook("2^3", kernelspec={"name": "ir", "display_name": "R 4"})
    pages["open.ipynb"] = notebook("1", new_markdown_cell("<div>a"), "2")
    report = Project.of(tmp_path, pages).failure()
    for name, (_, cause) in REFUSED.items():
        assert cause in entry(report, f"docs/{name}.ipynb, cell 1")
    assert "does not close" in entry(report, "docs/open.ipynb, cell 2")
    assert '"R 4" runs R' in entry(report, "docs/r.ipynb")


def test_shell_cells_and_a_change_of_folder_work_as_typed(tmp_path):
    cells = ("%cd -q data", "%%bash\ngrep x k.txt || true\nyes | head -1\ntest -f k.txt && cat $_")
    cells += ("def first(name):\n    lines = !cat {name} | head -1\n    !echo {lines[0]} $name",)
    cells += (
        "first('k.txt')\n!yes | grep -q y && echo y",
        "%%bash -s a --out said\necho $1",
        "print(said)",
    )
    project = Project.of(tmp_path, {"shell.ipynb": notebook(*cells), "data/k.txt": "seven"})
    shown = project.build().article("shell").xpath(".//pre[contains(@class, 'output')]/text()")
    assert shown == ["y\nseven", "seven k.txt\ny", "a"]
