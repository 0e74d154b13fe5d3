"""The numbers of the pages on standard errors, genres and regression, each in its own sentence."""

from math import exp, log2, sqrt

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from scipy.stats import bernoulli

from tests.lesson.sentences import says
from tests.reference_values import MODELS, REFERENCE, REGRESSION, THAT_CSV

TOKENS = pd.read_csv(THAT_CSV)


def gap(measure):
    return REFERENCE[f"{measure}_weblog"] - REFERENCE[f"{measure}_reviews"]


def genre_values():
    values = {
        f"share_{genre}": REFERENCE[f"k_{genre}"] / REFERENCE[f"n_{genre}"]
        for genre in ("reviews", "weblog")
    }
    share = values["share_weblog"]
    return values | {
        "left": gap("share_among_pronouns"),
        "mix": gap("share_predicted_by_pronoun"),
        "worth": round(REFERENCE["n"] / REFERENCE["design_effect"], -2),
        "plain_weblog": sqrt(share * (1 - share) / REFERENCE["n_weblog"]),
        "it": REFERENCE["k_it"] / REFERENCE["n_it"],
        "you": REFERENCE["k_you"] / REFERENCE["n_you"],
    }


def regression_values():
    values = REGRESSION | {"share": TOKENS.that.mean(), "logit": logit(0.8), "minus": logit(0.2)}
    for name, labels in [*TOKENS.groupby("subject").that, *TOKENS.groupby("verb").that]:
        values |= {f"k_{name}": labels.sum(), f"n_{name}": len(labels), name: labels.mean()}
    intercept, slope = values["length_intercept"], values["length_slope"]
    values |= {f"at_{words}": expit(intercept + slope * log2(words)) for words in (2, 4, 8, 16)}
    lines = intercept + np.outer(slope + np.array([-1e-3, 0, 1e-3]), np.log2(TOKENS.length))
    nearby = bernoulli.logpmf(TOKENS.that, expit(lines)).sum(axis=1)
    by_row = TOKENS.that.groupby(TOKENS.index % 2).transform("mean")
    height = bernoulli.logpmf(TOKENS.that, by_row).sum()
    return values | {
        "odds_ratio": exp(slope),
        "z_intercept": intercept / values["length_intercept_se"],
        "z_slope": slope / values["length_slope_se"],
        "apart": values["subject_log_likelihood"] - values["length_log_likelihood"],
        "held_still": (-np.diff(nearby, 2)[0] / 1e-3**2) ** -0.5,
        "by_row": height,
        "by_row_statistic": 2 * (height - values["one_log_likelihood"]),
    }


def test_page_5_turns_curvature_into_a_standard_error(lesson):
    page = "lesson/concavity"
    says(lesson, page, "Our estimate of {mle:.3f} has a standard error of {standard_error:.4f}")
    sentence = "of {a:.3f}. The peak for 400 is half as wide, with a standard error of {b:.3f}"
    says(lesson, page, sentence, a=sqrt(0.21 / 100), b=sqrt(0.21 / 400))


@pytest.mark.parametrize(
    "sentence",
    [
        "As a description, {mle:.3f} is beyond dispute",
        "It is {it:.2f} for it and {you:.2f} for you",
        "Over the {documents_with_tokens} documents that have tokens, clustering raises the "
        "standard error from {standard_error:.4f} to {standard_error_clustered_by_document:.4f}",
        "Our {n} tokens are worth about {worth} independent ones",
        "For these {documents_weblog} documents the standard error goes from {plain_weblog:.3f} "
        "to {standard_error_clustered_weblog:.3f}, although they hold {n_weblog} tokens",
        "run from {share_reviews:.3f} in the genre reviews to {share_weblog:.3f} in weblog",
        "Of the {k_weblog} “accusatives” in weblog, {written_US_weblog} are the country",
        "the two shares are {share_among_pronouns_reviews:.3f} and "
        "{share_among_pronouns_weblog:.3f}",
        "the mix alone would give {share_predicted_by_pronoun_reviews:.3f} and "
        "{share_predicted_by_pronoun_weblog:.3f}",
        "The dots are {left:.3f} apart, and the diamonds {mix:.3f}",
    ],
)
def test_page_6(lesson, sentence):
    says(lesson, "lesson/model-limits", sentence, **genre_values())


@pytest.mark.parametrize(
    "sentence",
    [
        "Overall, {k} of {n} clauses have that, or {share:.3f}, and ℓ is {one_log_likelihood:.2f}",
        "With a pronoun subject the share is {pronoun:.3f} ({k_pronoun} of {n_pronoun}), and with "
        "any other it is {other:.3f} ({k_other} of {n_other})",
        "Telling them apart raises ℓ to {subject_log_likelihood:.2f}",
        "past {critical:.2f} only about one time in twenty. Ours is {subject_statistic:.1f}",
        "here {one_aic} for one π, and {subject_aic} for two groups",
        "{logit:.2f} at .80, and {minus:.2f} at .20",
        "Their values of ℓ are only {apart} apart",
        "would give an error of only {held_still:.3f}",
        "which gives R’s {length_slope_se:.3f}",
        "A path climbs it to intercept {length_intercept:.3f} and slope {length_slope:.3f}",
        "The top is at α̂ = {length_intercept:.3f} and β̂ = {length_slope:.3f}, where ℓ is "
        "{length_log_likelihood:.2f}",
        "each doubling of the clause adds {length_slope:.3f} to the log-odds",
        "≈ {odds_ratio:.2f}. That factor is the odds ratio",
        "from {at_2:.2f} to {at_4:.2f} between two words and four, but from {at_8:.2f} to "
        "{at_16:.2f} between eight and sixteen",
        "Estimate {length_intercept:.3f} {length_slope:.3f} The arg max",
        "Std. Error {length_intercept_se:.3f} {length_slope_se:.3f} From the curvature",
        "z value {z_intercept:.1f} {z_slope:.1f} How many",
        "Null deviance {one_deviance:,.1f} −2ℓ",
        "Residual deviance {length_deviance:,.1f} −2ℓ",
        "AIC {length_aic:,.1f} The residual",
        "from null to residual, {length_statistic:.1f}, is",
        "The odds of that are multiplied by {odds_ratio:.2f}",
        "That raises ℓ from {one_log_likelihood:.2f} to {by_row:.2f}",
        "Twice the gain is {by_row_statistic:.1f}, well short of {critical:.2f}",
    ],
)
def test_page_7(lesson, sentence):
    says(lesson, "lesson/regression", sentence, **regression_values())


def mixed_values():
    plain, verbs = MODELS["that: both"], MODELS["that: verbs"]
    length, subject = "log2(length)", "subjectpronoun"
    gain = plain["likelihood_ratio"]["subject"] / 2
    return regression_values() | {
        "alone": MODELS["that: genre"]["estimate"]["genreweblog"],
        "adjusted": MODELS["that: all"]["estimate"]["genreweblog"],
        "plain_length": plain["estimate"][length],
        "plain_subject": plain["estimate"][subject],
        "plain_height": REGRESSION["length_log_likelihood"] + gain,
        "length": verbs["estimate"][length],
        "subject": verbs["estimate"][subject],
        "odds_ratio": exp(verbs["estimate"][length]),
        "error": verbs["standard_error"][length],
        "jackknife": verbs["jackknife_error"][length],
        "verbs": TOKENS.verb.nunique(),
        "once": sum(TOKENS.verb.value_counts() == 1),
        **verbs["fit"],
    }


@pytest.mark.parametrize(
    "sentence",
    [
        "leads the genre answers by {alone:.2f} in log-odds",
        "kind of subject, it leads by {adjusted:.2f}",
        "a doubling adds {plain_length:.3f} to the log-odds",
        "a pronoun subject adds {plain_subject:.3f}",
        "Think takes that in {k_think} of {n_think} clauses, and know in {k_know} of {n_know}",
        "One intercept for all {verbs} verbs",
        "But {once} verbs occur once",
        "[ {length:0.3f} {subject:0.3f} {cluster_sd:0.3f}] {log_likelihood:0.2f}",
        "raises ℓ from {plain_height:.2f} to {log_likelihood:.2f}, with σ̂ = {cluster_sd:.2f}",
        "a standard error of {error:.3f}, from the curvature",
        "This jackknife gives {jackknife:.3f}",
        "multiplied the odds of that by {odds_ratio:.2f}",
    ],
)
def test_page_8(lesson, sentence):
    says(lesson, "lesson/mixed-models", sentence, **mixed_values())


def test_the_table_can_be_downloaded(lesson):
    [link] = lesson.article("lesson/regression").xpath(".//a[@download='that.csv']/@href")
    assert (lesson.site / "lesson/regression" / link).read_bytes() == THAT_CSV.read_bytes()
