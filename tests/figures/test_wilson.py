"""What `snippets fit` calls a Wilson interval is one, in the report and in the plot."""

import re

import pytest
from click.testing import CliRunner

from snippets.cli import main
from tests.lesson import oracles, plots
from tests.treebanks import word, write

# So few tokens that no two kinds of interval agree.
COUNTS = {"aa": (1, 9), "bb": (5, 7), "cc": (0, 4)}


@pytest.fixture(scope="module")
def fitted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wilson")
    text = "".join(
        word(1, form, feats="Case=Acc" if token < k else "Case=Nom")
        for form, (k, n) in COUNTS.items()
        for token in range(n)
    )
    options = ["--upos", "PRON", "--feature", "Case=Acc", "--by", "form", "--plot"]
    arguments = ["fit", write(folder, text), *options, folder / "plot.svg"]
    result = CliRunner().invoke(main, list(map(str, arguments)))
    assert result.exit_code == 0, result.output
    return result.stdout, (folder / "plot.svg").read_text("utf-8")


@pytest.mark.parametrize("method", ["Wald", "Wilson", "Exact", "Likelihood"])
def test_each_row_of_the_report_holds_the_interval_that_it_names(fitted, method):
    low, high = oracles.interval(method, 6, 20)
    assert re.search(rf"(?mi)^{method} +{low:.4f} +{high:.4f}", fitted[0])


def test_the_column_of_the_report(fitted):
    table = fitted[0].partition("Estimate      95% interval")[2]
    for form, (k, n) in COUNTS.items():
        low, high = oracles.interval("Wilson", k, n)
        share, start = (f"{value:.4f}" if k else "0" for value in (k / n, low))
        assert re.search(rf"(?m)^ *{k} +{n} +{share} +{start} to {high:.4f} +{form}$", table)


def test_the_bars_of_the_plot(fitted):
    assert "95% Wilson" in fitted[1]
    panel, _ = plots.read(fitted[1])
    bars = {line.row: line.x for line in panel.all("line") if not line.is_dashed}
    dots = {dot.row: dot.x for dot in panel.all("dot")}
    for form, (k, n) in COUNTS.items():
        assert bars[form] == panel.x.near(oracles.interval("Wilson", k, n))
        assert dots[form] == panel.x.near(k / n)
