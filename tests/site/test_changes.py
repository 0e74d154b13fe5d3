"""Whether the citation box owns up to a change since the release, and to nothing else."""

import shutil
from pathlib import Path
from zipfile import ZipFile

import pytest

from snippets.site.citation import content
from tests.building import Project, block
from tests.releasing import release, small_course, text_of

# Its zip is what `snippets release` wrote at version 2.0.0, less assets/. Never make it again.
KEPT_EARLIER = Path(__file__).with_name("kept-with-2.0.0")
EDITS = {
    "formula.md": ("{k (n", r"\sqrt{k (n"),
    "choice.md": (
        "Wrong: The first.\nBecause: Look again.\n\nRight: The second.",
        "Right: The first.\n\nWrong: The second.\nBecause: Look again.",
    ),
    "number.md": ("7 / 25", "8 / 25"),
    "code.md": ("half(5)", "half(7)"),
    "result.md": ("4e-07", "2e-19"),
    "download.md": ("3,10", "4,10"),
    "table.csv": ("1,2", "1,3"),
    "plot.md": ("0, 3, 1, 4", "0, 1, 3, 4"),
    "cells.py": ("1 + 1", "2 * 1"),
}


def revised(project):
    pages = (page for page in project.pages() if not page.startswith(("v/", "runtimes/")))
    return {page[:-1] for page in pages if "has changed" in text_of(project, page, "lasting")}


def test_an_edition_of_an_earlier_release_opens_unchanged_and_is_compared(tmp_path):
    project = Project(shutil.copytree(KEPT_EARLIER, tmp_path / "course"))
    assert revised(project.build()) == set()
    for name, (old, new) in EDITS.items():
        project.replace(f"docs/{name}", old, new)
    assert revised(project.build()) == {Path(name).stem for name in EDITS} - {"table"} | {"file"}
    with ZipFile(KEPT_EARLIER / "editions/1.0.zip") as kept:
        for name in kept.namelist():
            assert (project.site / "v/1.0" / name).read_bytes() == kept.read(name)


def test_any_change_that_a_reader_could_quote_is_owned_up_to(tmp_path):
    table = "| {} |\n| - |\n| 1 |"
    exercise = (KEPT_EARLIER / "docs/code.md").read_text("utf-8")
    plot = "import matplotlib.pyplot as plt\nplt.figure(figsize=({}, 3))\n{}\nplt.show()"
    curve = "plt.plot([(x / 300) ** 2 for x in range(300)])\nplt.xticks([0, 300])"
    changes = {
        "title": ("---\ntitle: One\n---\n# T", "---\ntitle: Two\n---\n# T"),
        "heading": ("# T\n\n## One {#h}", "# T\n\n## Two {#h}"),
        "column": (table.format("Tokens"), table.format("Types")),
        "listing": ("```r\nmean(x)\n```", "```r\nsum(x)\n```"),
        "indent": ("```python\nif a:\n  b\nc\n```", "```python\nif a:\n  b\n  c\n```"),
        "exponent": ("$p^{k} q$", "$p^{k q}$"),
        "link": ("[A paper](https://example.org/1)", "[A paper](https://example.org/2)"),
        "setup": (block("k = 1", 'setup="on"'), block("k = 2", 'setup="on"')),
        "within": (exercise, exercise.replace("Solution:", "Within: 0.1\n\nSolution:")),
        "pie": [block(plot.format(4, f"plt.pie([1, {n}])")) for n in (2, 3)],
    }
    no_changes = {
        "rewrapped": ("Some words, and more.", "Some words,\nand more. <!-- A note. -->"),
        "layout": [block(plot.format(width, curve)) for width in (4, 5)],
        "noise": [block(f"print({x})", 'file="x.csv"') for x in ("0.3", "0.1 + 0.2")],
    }
    project = small_course(tmp_path)
    for when in (0, 1):
        for name, texts in (changes | no_changes).items():
            project.write(f"docs/{name}.md", texts[when])
        project.build() if when else release(project)
    assert revised(project) == changes.keys()


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        ("0.3 0.0", f"{0.1 + 0.2} -1e-17", True),
        ("1.2345678901234567e+20", "1.2345678901234569e+20", True),
        ("0.25", "0.26", False),
        ("0.0000004", "0.0000002", False),
        ("2e-19", "3e-19", False),
        ("0.0", "1e-300", False),
        ("1000000000001", "1000000000002", False),
    ],
)
def test_only_the_last_digits_of_a_printed_number_may_differ(old, new, is_same):
    tokens = (content.read(f"<pre>{text}</pre>").tokens for text in (old, new))
    assert content.agree(*tokens) == is_same
