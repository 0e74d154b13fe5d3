import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, special, stats

from snippets import logistic
from tests.reference_values import REGRESSION, THAT_CSV, close, seeded

TOKENS = pd.read_csv(THAT_CSV)
PREDICTORS = {
    "length": np.log2(TOKENS.length),
    "raw_length": TOKENS.length,
    "subject": TOKENS.subject == "pronoun",
}


@pytest.mark.parametrize("name", PREDICTORS)
def test_the_fit_is_that_of_glm(name):
    best = logistic.fit(PREDICTORS[name], TOKENS.that)
    assert best == close([REGRESSION[f"{name}_{field}"] for field in best._fields], 1e-9)


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs Rscript")
def test_simulated_fits_are_those_of_glm(tmp_path):
    random, samples = np.random.default_rng(7), []
    for number in range(30):
        z = random.normal(size=random.integers(60, 400))
        label = random.random(len(z)) < special.expit(random.normal() + 2 * random.normal() * z)
        predictor = (z + random.choice([0, 2000])) * 10.0 ** random.integers(-4, 5)
        samples.append(pd.DataFrame({"number": number, "x": predictor, "label": label * 1}))
    pd.concat(samples).to_csv(tmp_path / "samples.csv")
    script = """
        samples <- read.csv("samples.csv")
        for (one in split(samples, samples$number)) {
          fit <- glm(label ~ x, binomial, one, control = glm.control(epsilon = 1e-13))
          cat(sprintf("%.15g", c(coef(summary(fit))[, 1:2], logLik(fit))), "\\n")
        }"""
    r = subprocess.run(["Rscript", "-e", script], cwd=tmp_path, capture_output=True, check=True)
    for sample, line in zip(samples, r.stdout.splitlines(), strict=True):
        assert logistic.fit(sample.x, sample.label) == close(list(map(float, line.split())), 1e-5)


def test_the_surface_is_a_sum_of_bernoulli_terms():
    z, intercepts, slopes = PREDICTORS["length"], [-3, -2, 0.5], [[-0.2], [0.6]]
    expected = [
        [stats.bernoulli.logpmf(TOKENS.that, special.expit(a + b * z)).sum() for a in intercepts]
        for [b] in slopes
    ]
    assert logistic.log_likelihood(intercepts, slopes, z, TOKENS.that) == close(np.array(expected))


def test_extreme_lines_neither_overflow_nor_round_to_impossible():
    assert logistic.log_likelihood(0, 1000, [-1, 1, 2], [1, 1, 0]) == -3000
    assert logistic.probability([-np.inf, -800, 800, np.inf]).tolist() == [0, 0, 1, 1]
    assert logistic.log_odds([0, 1]).tolist() == [-np.inf, np.inf]


@seeded
@given(st.floats(1e-300, 1 - 1e-12))
def test_log_odds_and_probability_are_scipys(pi):
    odds = special.logit(pi)
    assert logistic.log_odds(pi) == pytest.approx(odds, abs=1e-14)
    assert logistic.probability(odds) == close(special.expit(odds))


@seeded
@given(st.floats(-20, 20), st.floats(-5, 5))
def test_a_climb_rises_from_any_start_to_the_same_top(intercept, slope):
    data = PREDICTORS["length"], TOKENS.that
    path = np.array(logistic.climb(*data, start=(intercept, slope)))
    assert path[0].tolist() == [intercept, slope]
    assert np.all(np.diff(logistic.log_likelihood(*path.T, *data)) > -1e-9)
    assert path[-1] == close([REGRESSION["length_intercept"], REGRESSION["length_slope"]], 1e-9)


@seeded
@given(st.lists(st.tuples(st.integers(-3, 3), st.integers(0, 1)), min_size=2, max_size=9))
def test_separation_is_reported_just_when_a_line_sorts_the_labels(tokens):
    predictor, labels = np.transpose([*tokens, (4, 1), (-4, tokens[0][1])])
    signed = np.column_stack([np.ones(len(labels)), predictor]) * (2 * labels - 1)[:, None]
    best = optimize.linprog(-signed.sum(axis=0), -signed, np.zeros(len(labels)), bounds=(-1, 1))
    for sign in (1, -1):
        if best.fun < -1e-9:
            with pytest.raises(logistic.SeparationError, match="No estimate exists"):
                logistic.fit(sign * predictor, labels)
        else:
            fit = logistic.fit(sign * predictor, labels)
            gaps = labels - special.expit(fit.intercept + fit.slope * sign * predictor)
            assert [gaps.sum(), gaps @ predictor] == pytest.approx([0, 0], abs=1e-8)


def test_a_wild_value_that_agrees_with_the_trend_changes_nothing():
    best = logistic.fit([0, 0, 1, 1, 1, 1e30], [0, 1, 0, 1, 1, 1])
    assert best.slope == close(np.log(2), 1e-9)  # odds of 1 to 1, and then of 2 to 1


def test_data_that_are_all_but_separated_have_an_estimate():
    predictor = np.arange(200_000)
    labels = (predictor >= 100_000) * 1
    labels[[99_999, 100_000]] = 1, 0
    best = logistic.fit(predictor, labels)
    assert -best.intercept / best.slope == close(99_999.5, 1e-9)  # by symmetry


@pytest.mark.parametrize(
    ("predictor", "labels", "message"),
    [
        ([1, 2, 3, 4], [0, 0, 1, 1], "Every 0 has a predictor of at most 2 and every 1 of at l"),
        ([0, 0, 1, 1], [1, 1, 1, 0], "Every 1 has a predictor of at most 1 and every 0 of at l"),
        ([1, 2], [0, 0], "every label is 0"),
        ([2, 2], [0, 1], "is 2 for every token"),
        ([], [], "no tokens"),
        ([1, 2, 3], [0, 1], "3 values of the predictor and 2 labels"),
        ([1, np.nan], [0, 1], "got nan at index 1"),
        (["a", "b"], [0, 1], "no text"),
        ([1, 2], [1, 2], "A label must be 0 or 1"),
    ],
)
def test_data_with_no_estimate_are_refused_with_the_cause(predictor, labels, message):
    with pytest.raises(ValueError, match=message):
        logistic.fit(predictor, labels)
