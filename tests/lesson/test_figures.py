"""What each published figure draws, against R's values, scipy and sympy."""

import json
import re
from collections import Counter
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats
from scipy.special import expit

from snippets import corpus
from tests.lesson import oracles
from tests.lesson.plots import panels
from tests.lesson.sentences import shown
from tests.reference_values import MODELS, REFERENCE, REGRESSION, THAT_CSV, K, N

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


def check_areas(dots, amounts):
    widths, roots = np.array([dot.width for dot in dots]), np.sqrt(amounts)
    assert widths == pytest.approx(roots * widths.max() / roots.max(), abs=0.05)


def share(group):
    return REFERENCE[f"k_{group}"] / REFERENCE[f"n_{group}"]


def check_estimates(panel, table, column, estimate=share):
    """Each row has its own group's estimate and its interval, clustered by document."""
    dots, bars = (panel.all(kind, "curve") for kind in ("dot", "line"))
    groups = dict(list(table.groupby(column)))
    assert [dot.row for dot in dots] == [bar.row for bar in bars]
    assert sorted(dot.row.lower() for dot in dots) == sorted(groups)
    for dot, bar in zip(dots, bars, strict=True):
        name = dot.row.lower()
        assert dot.x == panel.x.near(estimate(name))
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
    check_areas(dots, [probability(dot.row, dot.x) for dot in dots])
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


def test_the_sharpness(lesson):
    for panel, n in zip(panels(lesson, "figure-sharpness"), (100, 400), strict=True):
        k, error = round(0.3 * n), stats.binom.std(n, 0.3) / n

        def drop(pi, k=k, n=n):
            return stats.binom.logpmf(k, n, pi) - stats.binom.logpmf(k, n, 0.3)

        assert panel.words == [f"SE {shown(error, '.3f')}", f"{k} of {n}"]
        panel.one("line", "curve").follows(drop, 0.15, 0.45)
        assert panel.one("line", "estimate").is_at([0.3 - error, 0.3, 0.3 + error], [-0.5] * 3)


def test_the_forms(lesson):
    [panel] = panels(lesson, "figure-groups")
    check_estimates(panel, oracles.counts(lesson), "form")
    assert panel.has_dashed_line_at(MLE)
    assert panel.words == [f"pooled {shown(MLE, '.3f')}"]


@pytest.mark.parametrize("column", ["form", "relation", "genre"])
def test_the_other_splits_that_the_explorer_is_given(lesson, column):
    [data] = lesson.article("lesson/model-limits").xpath(".//*[@data-explorer='groups']/@data-json")
    groups, table = json.loads(data)["splits"][column], oracles.counts(lesson)
    names = [name.lower() for name, *_ in groups]
    assert sum(n for _, _, n, *_ in groups) == N
    for name, k, n, *interval in groups:
        rest = name.endswith(" others")
        own = table[~table[column].isin(names) if rest else table[column] == name.lower()]
        assert (k, n) == (own.k.sum(), own.n.sum())
        assert interval == pytest.approx(oracles.clustered(own)[2])


def test_the_genres(lesson):
    [panel] = panels(lesson, "figure-genres")
    pronouns = oracles.counts(lesson).query("upos == 'PRON'")
    check_estimates(panel, pronouns, "genre", lambda g: REFERENCE[f"share_among_pronouns_{g}"])
    pooled = pronouns.k.sum() / pronouns.n.sum()
    assert panel.has_dashed_line_at(pooled)
    assert panel.words[0] == f"pooled {shown(pooled, '.3f')}"
    for colour, name, expected in [
        ("axis", "uncorrected", {genre: share(genre) for genre in GENRES}),
        (
            "rival",
            "predicted from the mix",
            {genre: REFERENCE[f"share_predicted_by_pronoun_{genre}"] for genre in GENRES},
        ),
    ]:
        marks = panel.all("dot", colour)
        assert {mark.row: mark.x for mark in marks} == panel.x.near(expected)
        assert panel.note_beside(marks[-1]) == name


def test_the_log_odds(lesson):
    [panel] = panels(lesson, "figure-log-odds")
    assert (panel.x.title, panel.y.title) == ("log-odds", "probability")
    panel.one("line", "curve").follows(expit, -5, 5)
    for step, start in zip(panel.all("line", "rival"), (0, 2), strict=True):
        assert step.is_at([start, start + 1, start + 1], expit([start, start, start + 1]))
    rises = ["+" + shown(expit(start + 1) - expit(start), ".2f") for start in (0, 2)]
    assert panel.words == [rises[0], "+1", rises[1], "+1"]


TOKENS = pd.read_csv(THAT_CSV)
START, TOP = (-1.5, -0.2), (REGRESSION["length_intercept"], REGRESSION["length_slope"])


def height(intercept, slope):
    log_odds = np.expand_dims(intercept, -1) + np.multiply.outer(slope, np.log2([*TOKENS.length]))
    return stats.bernoulli.logpmf(TOKENS.that, expit(log_odds)).sum(axis=-1)


def test_the_curves_over_the_clauses(lesson):
    panel, _ = panels(lesson, "figure-surface")
    panel.x.ticks = {place: str(np.log2(int(words))) for place, words in panel.x.ticks.items()}
    for colour, (intercept, slope) in [("rival", START), ("estimate", TOP)]:
        panel.one("line", colour).follows(lambda w, a=intercept, b=slope: expit(a + b * w), 1, 6)
    bins = pd.cut(TOKENS.length, [0, 4, 6, 8, 12, 16, 24, 32, np.inf], right=False)
    groups = [group for _, group in TOKENS.groupby(bins, observed=True)]
    dots = panel.all("dot")
    for dot, group in zip(dots, groups, strict=True):
        assert dot.is_at(np.log2(group.length).mean(), group.that.mean())
    check_areas(dots, [len(group) for group in groups])


def test_the_contours_and_the_climb(lesson):
    _, panel = panels(lesson, "figure-surface")
    assert panel.x.title.startswith("intercept") and panel.y.title.startswith("slope")

    def passes_near(level, across, down, reach):
        """Whether the true contour comes within `reach` of each of these places on the page."""
        angles = np.linspace(0, 2 * np.pi, 9)[:, None]
        around = height(
            panel.x.value(across + reach * np.cos(angles)),
            panel.y.value(down + reach * np.sin(angles)),
        )
        return ((around.min(axis=0) <= level) & (level <= around.max(axis=0))).all()

    levels = [-840, -860, -900, -1000, -1200]
    drawn = set()
    for ring in panel.all("line", "axis"):
        shows = panel.shows(ring.across, ring.down)
        if not shows.any():
            continue
        [level] = [h for h in levels if passes_near(h, ring.across[shows], ring.down[shows], 0.5)]
        drawn.add(level)
    assert drawn == set(levels)
    places = {text.strip(): place for text, place in panel.notes}
    for level in levels[1:]:
        assert passes_near(level, *places[shown(level, "")], 5)

    climb = panel.one("line", "rival")
    assert climb.x[[0, -1]] == panel.x.near([START[0], TOP[0]])
    assert climb.y[[0, -1]] == panel.y.near([START[1], TOP[1]])
    assert np.diff(height(climb.x, climb.y)).min() > -0.01
    assert panel.one("dot", "estimate").is_at(*TOP)


def test_the_shrinkage(lesson):
    dots, hill = panels(lesson, "figure-shrinkage")
    line = np.column_stack(
        [np.ones(len(TOKENS)), TOKENS.subject == "pronoun", np.log2(TOKENS.length)]
    ) @ list(MODELS["that: verbs"]["estimate"].values())
    z = np.linspace(-6, 6, 241)

    def own_height(verb, shift):
        rows = (TOKENS.verb == verb).to_numpy()
        chances = expit(np.add.outer(shift, line[rows]))
        return stats.bernoulli.logpmf(TOKENS.that[rows], chances).sum(axis=-1)

    def whole_height(sd):
        each = [own_height(verb, sd * z) for verb in TOKENS.verb.unique()]
        return np.log(np.exp(each) @ stats.norm.pdf(z) * (z[1] - z[0])).sum()

    curve, top = hill.one("line", "curve"), hill.one("dot")
    for place in (0, 3, len(curve.x) // 2, -1):
        assert curve.y[place] == hill.y.near(whole_height(round(curve.x[place], 1)))
    best = round(MODELS["that: verbs"]["fit"]["cluster_sd"], 1)
    assert top.is_at(best, whole_height(best))

    marks = [dots.all("dot", colour) for colour in ("axis", "curve", "estimate")]
    assert [len(each) for each in marks] == [10] * 3
    for tick, cross, dot in zip(*marks, strict=True):
        verb = dot.row.split()[0]
        labels, own = TOKENS.that[TOKENS.verb == verb], line[TOKENS.verb == verb]
        assert {tick.row, cross.row, dot.row} == {f"{verb} {labels.sum()}/{len(labels)}"}
        mode = optimize.minimize_scalar(lambda z, v=verb: z**2 / 2 - own_height(v, best * z)).x
        expected = [expit(own).mean(), labels.mean(), expit(own + best * mode).mean()]
        assert [tick.x, cross.x, dot.x] == pytest.approx(expected, abs=0.002)


def test_the_two_measures(lesson):
    [panel] = panels(lesson, "figure-two-measures")
    treebank = REFERENCE["treebank_accusative"] / REFERENCE["pronouns"]
    for colour, name, value in [("estimate", "heuristic", MLE), ("rival", "treebank", treebank)]:
        dot = panel.one("dot", colour)
        assert dot.x == panel.x.near(value)
        assert panel.note_beside(dot) == f"{name} {shown(value, '.3f')}"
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
