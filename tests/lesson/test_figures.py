"""What each published figure draws, against R's values, scipy and sympy."""

import re
from collections import Counter
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from snippets import corpus
from tests.lesson import oracles
from tests.lesson.plots import panels
from tests.lesson.sentences import shown
from tests.reference_values import REFERENCE, K, N

MLE, PEAK = REFERENCE["mle"], REFERENCE["ll_at_mle"]
GENRES = {"answers", "email", "newsgroup", "reviews", "weblog"}
SEQUENCES = {" ".join(labels) for labels in product("01", repeat=4)}


def test_no_figure_goes_unchecked(lesson):
    tests = "".join(path.read_text("utf-8") for path in Path(__file__).parent.glob("test_*.py"))
    checked = set(re.findall(r'panels\(lesson, "([\w-]+)"\)', tests))
    for page in (page for page in lesson.pages() if not page.startswith("manual/")):
        for plot in lesson.article(page).xpath(".//svg[@class='plot']"):
            assert set(plot.xpath("ancestor::figure/@id")) & checked, f"a figure in {page}"


def probability(sequence, pi):
    return np.prod([stats.bernoulli.pmf(int(label), pi) for label in sequence.split()], axis=0)


def notes_by_row(panel):
    return {panel.y.name(place[1] - 4): words for words, place in reversed(panel.notes)}


def check_estimates(panel, table, column):
    """Each row has its own group's estimate and its interval, clustered by document."""
    dots, bars = (panel.all(kind, "curve") for kind in ("dot", "line"))
    groups = dict(list(table.groupby(column)))
    assert [dot.row for dot in dots] == [bar.row for bar in bars]
    assert sorted(dot.row.lower() for dot in dots) == sorted(groups)
    for dot, bar in zip(dots, bars, strict=True):
        name = dot.row.lower()
        assert dot.x == panel.x.near(REFERENCE[f"k_{name}"] / REFERENCE[f"n_{name}"])
        assert bar.x[[0, -1]] == panel.x.near(oracles.clustered(groups[name])[2])


def test_the_answer(lesson):
    [panel] = panels(lesson, "figure-answer")
    panel.one("line").follows(lambda pi: np.exp(oracles.log_likelihood(pi) - PEAK), 0, 1)
    assert panel.one("line").y.max() == panel.y.near(1)
    assert panel.one("dot").is_at(MLE, 1)
    assert panel.words[0].endswith(f"π = {shown(MLE, '.3f')}")


def test_the_sequences(lesson):
    [panel] = panels(lesson, "figure-sequences")
    assert panel.x.title.endswith("π = .30")
    bars = panel.all("shape")
    assert sorted(bar.row for bar in bars) == sorted(SEQUENCES)
    for bar in bars:
        assert [bar.x.min(), bar.x.max()] == panel.x.near([0, probability(bar.row, 0.3)])
    assert notes_by_row(panel) == {s: shown(probability(s, 0.3), ".4f") for s in SEQUENCES}
    assert panel.one("shape", "curve").row == "1 0 0 1"


def test_the_two_passes(lesson):
    grid, below = panels(lesson, "figure-two-passes")
    grid.x = below.x
    dots = grid.all("dot")
    places = sorted((dot.row, round(dot.x, 2)) for dot in dots)
    assert places == sorted(product(SEQUENCES, np.arange(1, 10) / 10))
    # The caption says that a dot's area is its probability.
    widths, roots = np.transpose([(d.width, probability(d.row, d.x) ** 0.5) for d in dots])
    assert widths == pytest.approx(roots * widths.max() / roots.max(), abs=0.05)
    assert grid.one("shape", "curve").row == "1 0 0 1"
    assert grid.one("shape", "rival").x.mean() == grid.x.near(0.3)
    assert grid.words[-2:] == ["sum 1", "π = .30"]
    del grid.notes[-2:]
    assert notes_by_row(grid) == {s: shown(probability(s, 0.3), ".4f") for s in SEQUENCES}

    assert (below.y.title, below.words) == ("L for 1 0 0 1", ["area 1/30"])
    below.one("line").follows(lambda pi: probability("1 0 0 1", pi), 0, 1)
    assert below.one("dot").is_at(0.3, REFERENCE["sequence_1001_at_.30"])


def check_log_likelihood(panel, start, end):
    assert (panel.x.title, panel.y.title) == ("π", "log-likelihood")
    panel.one("line", "curve").follows(oracles.log_likelihood, start, end)


def test_the_log_likelihood(lesson):
    [panel] = panels(lesson, "figure-log-likelihood")
    check_log_likelihood(panel, 0.20, 0.35)
    assert panel.has_dashed_line_at(MLE)


def test_the_arg_max(lesson):
    [panel] = panels(lesson, "figure-arg-max")
    check_log_likelihood(panel, *MLE + REFERENCE["standard_error"] * np.array([-6, 5]))
    assert panel.one("dot").is_at(MLE, PEAK)
    assert panel.has_dashed_line_at(MLE)
    assert panel.one("line", "rival").y == panel.y.near([PEAK, PEAK])
    assert panel.words == [f"height: {shown(PEAK, ',.2f')}", f"arg max: {shown(MLE, '.3f')}"]


def test_the_tangents(lesson):
    [panel] = panels(lesson, "figure-tangent")
    check_log_likelihood(panel, 0.01, 0.9)
    tangents = [line for line in panel.all("line") if line.colour != "curve"]
    found = {}
    for dot, line in zip(panel.all("dot"), tangents, strict=True):
        height, slope = oracles.log_likelihood(dot.x), oracles.slope(dot.x)
        assert dot.y == panel.y.near(height)
        assert line.x.min() < dot.x < line.x.max()
        assert line.y == panel.y.near(height + slope * (line.x - dot.x))
        found[panel.note_beside(dot)] = np.sign(line.down[0] - line.down[-1])
    assert found == {"uphill": 1, "level": 0, "downhill": -1}


def test_the_derivatives(lesson):
    top, bottom = panels(lesson, "figure-derivatives")
    assert (top.y.title, bottom.y.title) == ("slope", "curvature")
    for panel, truth in [(top, oracles.slope), (bottom, oracles.curvature)]:
        panel.one("line", "curve").follows(truth, 0.1, 0.8)
        assert panel.has_dashed_line_at(MLE)
        assert panel.one("line", "axis").y == panel.y.near([0, 0])
    assert top.one("dot").is_at(MLE, 0)
    assert top.words == [f"zero at k/n = {shown(MLE, '.3f')}"]


def test_the_forms(lesson):
    [panel] = panels(lesson, "figure-groups")
    check_estimates(panel, oracles.counts(lesson), "form")
    assert panel.has_dashed_line_at(MLE)
    assert panel.words == [f"pooled {shown(MLE, '.3f')}"]


def test_the_genres(lesson):
    [panel] = panels(lesson, "figure-genres")
    check_estimates(panel, oracles.counts(lesson), "genre")
    assert panel.has_dashed_line_at(MLE)


def test_the_two_measures(lesson):
    [panel] = panels(lesson, "figure-two-measures")
    treebank = REFERENCE["treebank_accusative"] / REFERENCE["pronouns"]
    for colour, name, share in [("estimate", "heuristic", MLE), ("rival", "treebank", treebank)]:
        dot = panel.one("dot", colour)
        assert dot.x == panel.x.near(share)
        assert panel.note_beside(dot) == f"{name} {shown(share, '.3f')}"
    reach = 2 * REFERENCE["standard_error_clustered_by_document"]
    assert panel.one("line").x == panel.x.near([MLE - reach, MLE + reach])


def test_the_samples_could_be_draws_from_the_binomial(lesson):
    top, bottom = panels(lesson, "figure-samples")
    assert top.words == ["n = 50", f"parameter {shown(MLE, '.3f')}"]
    assert bottom.words == ["n = 500"]
    for panel, size in [(top, 50), (bottom, 500)]:
        assert panel.has_dashed_line_at(MLE)
        bars = panel.all("shape")
        centres, heights = np.transpose([(bar.x.mean(), bar.y.max()) for bar in bars])
        assert centres == panel.x.near(np.arange(len(bars)) / 50)
        assert heights.round().sum() == 1000
        upper_edges = np.floor((np.arange(len(bars)) + 0.5) * size / 50)
        distance = heights.cumsum() / 1000 - stats.binom.cdf(upper_edges, size, MLE)
        assert abs(distance).max() < stats.kstwo.ppf(0.999, 1000)


def test_the_poisson_fit(lesson):
    [panel] = panels(lesson, "figure-poisson")
    assert list(panel.x.ticks.values()) == [*"012345", "6+"]
    sentences = Counter(min(count, 6) for count in corpus.tokens_per_sentence())
    shares = [sentences[count] / REFERENCE["sentences"] for count in range(7)]
    assert shares[0] == pytest.approx(REFERENCE["share_of_zeros"])
    model = stats.poisson(REFERENCE["per_sentence_mean"])
    expected = [*model.pmf(range(6)), model.sf(5)]
    bars, dots = panel.all("shape"), panel.all("dot")
    assert [bar.x.mean() for bar in bars] == panel.x.near(list(range(7)))
    assert [bar.y.max() for bar in bars] == panel.y.near(shares)
    assert [dot.is_at(count, expected[count]) for count, dot in enumerate(dots)] == [True] * 7
    assert panel.note_beside(dots[1]) == "Poisson model"


def test_each_coverage_panel_shows_the_interval_that_it_names(lesson):
    four = panels(lesson, "figure-coverage")
    assert [panel.words for panel in four] == [["Wald"], ["Wilson"], ["Exact"], ["Likelihood"]]
    for panel in four:
        panel.one("line", "curve").follows(oracles.coverage(panel.words[0], 20), 0.002, 0.998)
        assert panel.one("line", "rival").y == panel.y.near([0.95, 0.95])


def test_the_posteriors(lesson):
    top, bottom = panels(lesson, "figure-posteriors")
    reach = 5 * REFERENCE["standard_error"]
    for panel, k, n, ends in [(top, 2, 4, (0, 1)), (bottom, K, N, (MLE - reach, MLE + reach))]:
        assert f"{k:,} of {n:,}" in panel.words
        assert panel.has_dashed_line_at(k / n)
        for colour, a, b in [("curve", 1, 1), ("rival", 2, 10)]:
            panel.one("line", colour).follows(stats.beta(a + k, b + n - k).pdf, *ends)
    # Each name stands just above its own curve's peak.
    places = dict(top.notes)
    for name, colour in [("from the uniform prior", "curve"), ("from the “rare” prior", "rival")]:
        assert 0 < top.one("line", colour).down.min() - places[name][1] < 12


def test_the_walk_through(lesson):
    [panel] = panels(lesson, "figure-notebook-curve")
    check_log_likelihood(panel, 0.001, 0.999)
    assert panel.has_dashed_line_at(round(MLE, 3))


def test_the_lab(lesson):
    [panel] = panels(lesson, "figure-lab-genres")
    check_estimates(panel, oracles.counts(lesson), "genre")
    assert panel.has_dashed_line_at(MLE)


@pytest.mark.parametrize("genre", sorted(GENRES))
def test_the_downloaded_counts_give_rs_clustered_errors(lesson, genre):
    _, error, _ = oracles.clustered(oracles.counts(lesson).query("genre == @genre"))
    assert error == pytest.approx(REFERENCE[f"standard_error_clustered_{genre}"])
