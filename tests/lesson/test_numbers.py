"""Each number stands in its own sentence with the value that R or scipy gives."""

import re
from math import ceil, log

import numpy as np
import pytest
from scipy import stats

from tests.building import ROOT
from tests.lesson import oracles
from tests.lesson.sentences import fields, says
from tests.reference_values import REFERENCE as R
from tests.reference_values import K, N

TREEBANK = R["treebank_accusative"] / R["pronouns"]
# Beside R's own values, which the sentences call by their names in values.csv.
DERIVED = {
    "zeros": N - K,
    "digits": ceil(R["ll_.27_minus_.20"] / log(10)),
    "leading_zeros": int(-R["log10_likelihood_at_mle"]),
    "grid_miss": abs(R["grid_arg_max"] - R["mle"]),
    "grid_step": 0.15 / 299,
    "complement": 1 - R["mle"],
    "slope_before": oracles.slope(R["mle"] - 0.01),
    "slope_after": oracles.slope(R["mle"] + 0.01),
    "treebank": TREEBANK,
    "gap": R["mle"] - TREEBANK,
    "gap_in_errors": (R["mle"] - TREEBANK) / R["standard_error_clustered_by_document"],
    "wald_coverage": oracles.coverage("Wald", 20)(0.05),
    "none_of_20": stats.binom.pmf(0, 20, 0.05),
    "z": stats.norm.ppf(0.975),
    "drop": stats.chi2.ppf(0.95, 1) / 2,
    "rare_peak": (K + 1) / (N + 10),
}
SENTENCES = {
    "": [
        "the label 1 to k = {k} of n = {n} tokens",
        "The best is {k}/{n} ≈ {mle:.3f}",
        "one narrow peak, at {mle:.3f}",
    ],
    "lesson/pmf": [
        "π = .30:(.30)(.70)(.70)(.30) = {sequence_1001_at_.30:.4f}",
        "π = .50:(.50)(.50)(.50)(.50) = {sequence_1001_at_.50:.4f}",
        "{k} factors π and {zeros} factors 1−π",
    ],
    "lesson/likelihood": [
        "k = {k} and n−k = {zeros}, into",
        "L(π;x) = π^{k} (1−π)^{zeros}",
        "The first, {ll_at_mle:,.2f}, is for the sequence",
        "The second, {binomial_ll_at_mle:.2f}, is for the count",
        "They differ by {log_n_choose_k:,.2f}",
    ],
    "lesson/log-likelihood": [
        "ℓ(.27;x)−ℓ(.20;x) ≈ {ll_.27_minus_.20:.2f}",
        "e^{ll_.27_minus_.20:.2f} times as probable, a number with {digits} digits",
        "dashed line at k/n ≈ {mle:.3f}",
        "even the highest is {ll_at_mle:,.2f}",
        "about 10^{log10_likelihood_at_mle:,.1f}: a decimal point, {leading_zeros} zeros",
    ],
    "lesson/arg-max": [
        "= k/n = {k}/{n} ≈ {mle:.3f}",
        "where the top is {mle:.3f}",
        "the height of L there 10^{log10_likelihood_at_mle:,.1f}",
        "the height of ℓ there {ll_at_mle:,.2f}",
        "the argument is the estimate, {mle:.3f}, and the height is {ll_at_mle:,.2f}",
        "meets the π axis at {mle:.3f}",
        "meets the vertical axis at {ll_at_mle:,.2f}",
        "Grid {grid_arg_max:.4f} Optimiser {mle:.4f} Formula {mle:.4f}",
        "The grid misses by {grid_miss:.5f}",
        "its points are {grid_step:.5f} apart",
        "it is k/n, here {mle:.3f}",
        "labels are 1, and {zeros}/{n} ≈ {complement:.3f}",
    ],
    "lesson/concavity": [
        "The slope is {slope_before:,.1f} a little before k/n, zero at k/n, and {slope_after:,.1f}",
        "a tangent at {mle:.3f} is level",
        "crosses zero at {mle:.3f}",
    ],
    "data": [
        "Words {words} Sentences {sentences} Documents {documents}",
        "speak of {documents_with_tokens} documents and not {documents}",
        "a 1 to k = {k} of n = {n} tokens",
        "She moved to the US. {written_US}",
        "I like her accent. {possessive_her}",
        "It is raining. {expletive_it}",
        "You were invited. {passive_subject_you_or_it}",
        "{not_pronouns} of our tokens are not tagged as pronouns",
        "the country accounts for {written_US} of them",
        "It marks {treebank_accusative} of the {pronouns} real pronouns",
        "a share of {treebank:.3f}, where the heuristic gave {mle:.3f}",
        "feature at {treebank:.3f}, and the heuristic at {mle:.3f}",
        "It calls {object_you_or_it_tagged_nominative} tokens",
        "The gap of {gap:.3f} is about {gap_in_errors} clustered standard errors",
    ],
    "related/populations-and-samples": [
        "The parameter is {mle:.3f}",
        "both centred on {mle:.3f}",
    ],
    "related/poisson": [
        "= t/m = {n}/{sentences} ≈ {per_sentence_mean:.3f}",
        "round(height, 2)) {per_sentence_mean:0.3f} {poisson_ll_at_mle:0.2f}",
        "a variance of {per_sentence_mean:.3f}. In the corpus it is {per_sentence_variance:.2f}",
        "And {share_of_zeros:.0%} of the sentences have no token",
        "where the model expects {poisson_share_of_zeros:.0%}",
        "the bar is at {share_of_zeros:.0%} and the dot at {poisson_share_of_zeros:.0%}",
    ],
    "related/estimators": [
        "the curvature is {second_derivative_at_mle}, and the standard error is"
        " {standard_error:.4f}",
        "plus or minus {z:.2f} standard errors",
        "within {drop:.2f} of the maximum",
        "covers the truth only {wald_coverage:.0%} of the time",
        "In {none_of_20:.0%} of samples k is 0",
        "which reaches up to {wilson_95_high_0_of_10:.2f}",
    ],
    "related/posterior": [
        "between {uniform_prior_posterior_low:.4f} and {uniform_prior_posterior_high:.4f} is 95%",
        "After {n} tokens, they peak at {mle:.4f} and {rare_peak:.4f}",
    ],
    "notebooks/walk-through": [
        "k = {k}, n = {n}",
        "arg max {mle:0.3f}, height {ll_at_mle:0,.2f}",
        "the maximum likelihood estimate is {k}/{n} ≈ {mle:.3f}",
    ],
    "notebooks/lab": ["{documents_with_tokens} documents, pooled estimate {mle:0.3f}"],
}
CASES = [(page, sentence) for page, sentences in SENTENCES.items() for sentence in sentences]


@pytest.mark.parametrize(("page", "sentence"), CASES)
def test_a_sentence_holds_its_own_numbers(lesson, page, sentence):
    says(lesson, page, sentence, **DERIVED)


def test_the_share_among_real_pronouns(lesson):
    k, n = oracles.counts(lesson).query("upos == 'PRON'")[["k", "n"]].sum()
    assert n == R["pronouns"]
    says(lesson, "data", "takes the heuristic only to {share:.3f}", share=k / n)


def test_the_table_of_estimators(lesson):
    for name, added in [("Mean squared error k/n", 0), ("(k + 1)/(n + 2)", 1)]:
        bias = (3 + added) / (10 + 2 * added) - 0.3
        variance = stats.binom.var(10, 0.3) / (10 + 2 * added) ** 2
        row = {"bias": bias, "variance": variance, "error": variance + bias**2}
        says(lesson, "related/estimators", name + " {bias:.4f} {variance:.4f} {error:.4f}", **row)


@pytest.mark.parametrize("method", ["Wald", "Wilson", "Exact", "Likelihood"])
def test_the_table_of_intervals(lesson, method):
    says(lesson, "related/estimators", "Method {k} of {n} 2 of 4 0 of 10")
    ends = np.ravel([oracles.interval(method, k, n) for k, n in [(K, N), (2, 4), (0, 10)]])
    row = method + " {a:.3f}–{b:.3f} {c:.3f}–{d:.3f} {e:.3f}–{f:.3f}"
    says(lesson, "related/estimators", row, **dict(zip("abcdef", ends, strict=True)))


def test_the_peaks_after_four_tokens(lesson):
    pi = np.linspace(0, 1, 10_001)
    flat, rare = (pi[stats.beta.pdf(pi, a + 2, b + 2).argmax()] for a, b in [(1, 1), (2, 10)])
    sentence = "the two posteriors peak at {flat:.3f} and {rare:.3f}"
    says(lesson, "related/posterior", sentence, flat=flat, rare=rare)


KEYS = {
    "lesson/pmf#exercise-three-labels": stats.bernoulli.pmf([0, 1, 0], 0.2).prod(),
    "lesson/likelihood#exercise-ratio": np.divide(*stats.binom.pmf(3, 4, [0.75, 0.5])),
    "lesson/log-likelihood#exercise-compute": oracles.log_likelihood(0.2, 3, 10),
    "lesson/arg-max#exercise-estimate": 0.28,
    "lesson/arg-max#exercise-complement": 1 - R["mle"],
    "lesson/concavity#exercise-slope": -8,
    "lesson/model-limits#exercise-one-form": R["k_it"] / R["n_it"],
    "lesson/mixed-models#exercise-average": 0.2 * 0.01 + 0.6 * 0.25 + 0.2 * 0.81,
    "related/poisson#exercise-rate": 1.4,
    "related/poisson#exercise-empty-sentence": stats.poisson.pmf(0, 2),
    "related/estimators#exercise-standard-error": stats.binom.std(100, 0.2) / 100,
    "related/posterior#exercise-peak": 0.375,
}


@pytest.mark.parametrize("place", KEYS)
def test_an_exercise_accepts_the_right_number(lesson, place):
    page, label = place.split("#")
    [key] = lesson.article(page).xpath(f".//*[@id='{label}']/*[@data-verdict='right']/@data-number")
    assert float(key) == pytest.approx(KEYS[place])


def test_no_result_is_typed_into_a_source():
    numbers = {number for _, sentence in CASES for _, number in fields(sentence, **DERIVED)}
    # A short number may stand for something else.
    results = {n.lstrip("−-0") for n in numbers if len(re.sub(r"\D", "", n.lstrip("0"))) > 2}
    results = (results - {"100"}) | {".236", ".372", ".0064", ".028", "413", "1/30"}
    results |= {result.replace(",", separator) for result in results for separator in ("", "{,}")}
    sources = [path for path in (ROOT / "docs").rglob("*") if path.suffix in (".md", ".py", ".js")]
    typed = [
        (path.name, result)
        for path in sources
        if path.parent.name != "manual"
        for result in results
        if re.search(rf"(?<![\d.,])0?{re.escape(result)}(?!\d)", path.read_text("utf-8"))
    ]
    assert not typed
