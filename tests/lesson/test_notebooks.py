"""The notebooks as a student meets them: downloaded, changed as they suggest, and checked."""

import json
import re
import shutil
import sys

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from nbclient import NotebookClient
from scipy import stats

from snippets.cli import main
from tests.lesson import oracles
from tests.lesson.sentences import says
from tests.reference_values import REFERENCE

LAB = "notebooks/lab"
GENRES = ["answers", "email", "newsgroup", "reviews", "weblog"]


def download(lesson, name):
    assert lesson.article(f"notebooks/{name}").xpath(".//a[@download]/@href") == [f"{name}.ipynb"]
    return nbformat.read(lesson.site / f"notebooks/{name}/{name}.ipynb", 4)


def code(notebook):
    return "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")


def printed(notebook):
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
    return "".join(output.get("text", "") for output in outputs)


@pytest.mark.parametrize(("name", "files"), [("walk-through", []), ("lab", ["that.csv"])])
def test_the_download_runs_with_what_it_asks_for(lesson, tmp_path, name, files):
    notebook = download(lesson, name)
    nbformat.validate(notebook)
    opening = notebook.cells[0].source
    installed = re.search(r"`pip install (.*?)`", opening)[1].split()
    imported = set(re.findall(r"(?m)^\s*(?:import|from) (\w+)", code(notebook)))
    assert imported <= {*installed, *sys.stdlib_module_names}
    assert "\\val" not in "".join(cell.source for cell in notebook.cells)
    for file in files:
        assert f"/course/lesson/{file})" in opening
        shutil.copy(lesson.site / "lesson" / file, tmp_path)

    before = printed(notebook)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    assert before and printed(notebook) == before


@pytest.fixture
def run_changed(lesson, tmp_path, monkeypatch, capsys):
    plt.switch_backend("agg")
    monkeypatch.setattr(plt, "show", plt.close)
    monkeypatch.chdir(tmp_path)

    def run(name, old, new):
        source = code(download(lesson, name))
        assert source.count(old) == 1
        exec(source.replace(old, new), {})
        return capsys.readouterr().out

    return run


def test_the_walk_through_after_its_suggested_change(lesson, run_changed):
    output = run_changed("walk-through", "x = np.array(labels)", "x = np.array(labels[:40])")
    assert re.findall(r"(\d+) labels:", output) == ["10", "40"]
    k = int(re.search(r"k = (\d+), n = 40", output)[1])
    answer = {"ones": k, "share": k / 40, "top": oracles.log_likelihood(k / 40, k, 40)}
    says(lesson, "notebooks/walk-through", "{ones} are 1, so the estimate is {share:.3f}", **answer)
    says(lesson, "notebooks/walk-through", "now at a height of {top:.2f}", **answer)


OWN = "document,that\nA,1\nA,1\nA,0\nB,0\nB,0\nC,1\n" + "D,1\nD,0\n" * 9


@pytest.mark.parametrize(
    "saved", [OWN, "\ufeff" + OWN.replace("\n", "\r\n") + ",\r\n", OWN.replace("A,1", "A , 1", 1)]
)
def test_the_lab_on_a_students_own_file(run_changed, tmp_path, saved):
    (tmp_path / "mine.csv").write_bytes(saved.encode())
    output = run_changed("lab", '"that.csv"', '"mine.csv"')
    table = pd.DataFrame({"document": [*"ABCD"], "k": [2, 0, 1, 9], "n": [3, 2, 1, 18]})
    low, high = oracles.clustered(table)[2]
    assert f"k = 12, n = 24, estimate 0.500\n95% interval from 4 texts: {low:.3f} to" in output
    assert output.endswith(f"{high:.3f}\n")


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        (OWN + "E,yes\n", "0 or 1.*'E'.*'yes'"),
        (OWN + "E\n", "0 or 1.*'E'"),
        (OWN + ",1\n", "and a text"),
        (OWN.replace(",", ";"), "needs the columns that and document"),
        ("document,that\nA,1\nA,0\n", "at least two documents"),
    ],
)
def test_the_lab_refuses_what_it_would_miscount(run_changed, tmp_path, saved, message):
    (tmp_path / "mine.csv").write_text(saved)
    with pytest.raises(ValueError, match=message):
        run_changed("lab", '"that.csv"', '"mine.csv"')


def test_the_labs_multiplier_is_students_t(lesson):
    [cell] = [c.source for c in download(lesson, "lab").cells if "def student" in c.source]
    exec(cell.partition("def interval")[0], names := {"np": np})
    for df in (1, 1.4, 2, 3, 16, 310, 100_000):
        assert names["student"](df) == pytest.approx(stats.t.ppf(0.975, df), rel=1e-4)


def test_only_the_labs_plot_needs_more_than_numpy(lesson):
    imported = set(re.findall(r"(?m)^(?:import|from) (\w+)", code(download(lesson, "lab"))))
    assert imported - sys.stdlib_module_names == {"numpy", "matplotlib"}


def test_the_lab_on_the_pronouns(lesson):
    ratios, lengths = {}, {}
    for genre in GENRES:
        k, n, documents, clustered = (
            REFERENCE[f"{name}_{genre}"]
            for name in ("k", "n", "documents", "standard_error_clustered")
        )
        plain = np.sqrt(k * (n - k) / n**3)
        ratios[genre], lengths[genre] = clustered / plain, n / documents
        row = {"share": k / n, "g": documents, "a": plain, "b": clustered, "size": n / documents}
        says(lesson, LAB, genre + " {share:0.3f} from {g} documents", **row)
        says(lesson, LAB, genre + " {a:0.4f} {b:0.4f} {size}", **row)
    most, longest = max(ratios, key=ratios.get), max(lengths, key=lengths.get)
    says(lesson, LAB, f"largest for {most}, at {{ratio:.2f}}", ratio=ratios[most])
    says(lesson, LAB, f"is {longest}, where the ratio is {{ratio:.2f}}", ratio=ratios[longest])


def test_the_labs_answers_for_the_file(lesson):
    tokens = pd.read_csv(lesson.site / "lesson/that.csv").assign(k=lambda t: t["that"], n=1)
    pronouns, blogs = tokens.query("subject == 'pronoun'"), tokens.query("genre == 'weblog'")
    documents = tokens.groupby("document").k

    def check(sentence, *values):
        says(lesson, LAB, sentence, **dict(zip("abcd", values, strict=False)))

    check("n.sum() is {a} and k.sum() is {b}", len(pronouns), pronouns.k.sum())
    check("which is {a}/{b} ≈ {c:.3f}", tokens.k.sum(), len(tokens), tokens.k.mean())
    check("The average of the shares is {a:.3f}", documents.mean().mean())
    check("it has {a} token or {b}", documents.size().min(), documents.size().max())
    shares = tokens.groupby("genre").k.mean()
    check("{a:.3f} for the weblogs and {b:.3f} for the reviews", shares.weblog, shares.reviews)
    estimate, _, (low, high) = oracles.clustered(blogs)
    check("The estimate is {a:.3f}, and interval(k, n) runs", estimate)
    check("from {a:.3f} to {b:.3f}. It rests on only {c}", low, high, blogs.document.nunique())
    check("from {a} texts: {b:0.3f} to {c:0.3f}", len(documents), *oracles.clustered(tokens)[2])


def test_the_command_that_the_lab_quotes_agrees_with_it(lesson, monkeypatch):
    monkeypatch.chdir(lesson.site / "lesson")
    [command] = re.findall(r"snippets (fit that.csv(?: --\w+ \S+)+)", lesson.text(LAB))
    fit = json.loads(CliRunner().invoke(main, [*command.split(), "--json"]).stdout)
    low, high = fit["clustered"]["interval"]
    says(lesson, LAB, "texts: {low:0.3f} to {high:0.3f}", low=low, high=high)


@pytest.mark.parametrize("page", ["notebooks/walk-through", LAB])
def test_every_task_has_a_folded_answer(lesson, page):
    tasks = lesson.article(page).xpath(".//p[strong='Try it.']")
    assert tasks
    for task in tasks:
        answer = task.getnext()
        assert (answer.tag, answer.get("open")) == ("details", None)
