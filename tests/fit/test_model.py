"""The model against glm and lme4. reference/models.csv has the values of R 4.2 and lme4 with
nAGQ = 25, for the formulas below, and the jackknife's errors by refitting without each cluster."""

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, special, stats

from snippets import logistic, mixed
from snippets.fit import CountColumns, Outcome, fit_table
from tests.reference_values import MODELS as R
from tests.reference_values import THAT_CSV
from tests.treebanks import STUDIES, needs_studies

THAT, BOTH = (THAT_CSV, Outcome("that", 1)), {"by": "subject", "log_slope": "length"}


def study(name, file, rule, **options):
    return pytest.param(name, STUDIES / f"{file}.csv", rule, options, marks=needs_studies, id=name)


def to_three_decimals(expected):
    return pytest.approx(expected, abs=5e-4)


@pytest.mark.parametrize(
    ("name", "file", "rule", "options"),
    [
        ("that: both", *THAT, BOTH),
        ("that: genre", *THAT, {"by": "genre"}),
        ("that: all", *THAT, BOTH | {"by": ["genre", "subject"]}),
        study(
            "regularity",
            "regularity",
            Outcome("Regularity", "regular"),
            by="Auxiliary",
            slope="WrittenFrequency",
        ),
        study(
            "do",
            "periphrasticDo",
            CountColumns("do", zeros="other"),
            slope="begin",
            where={"type": "negdecl"},
        ),
    ],
)
def test_without_clusters_it_is_glm(name, file, rule, options):
    model, expected = fit_table(file, rule, **options).model, R[name]
    for what in ("estimate", "standard_error"):
        found = {each.name: getattr(each, what) for each in model.coefficients}
        assert found == to_three_decimals(expected[what])
    statistics = {term.name: term.statistic for term in model.terms}
    assert statistics == to_three_decimals(expected["likelihood_ratio"])
    assert model.cluster_sd is None


@pytest.mark.parametrize(
    ("name", "file", "rule", "options"),
    [
        ("that: verbs", *THAT, BOTH | {"cluster": "verb"}),
        study(
            "warlpiri",
            "warlpiri",
            Outcome("CaseMarking", "ergative"),
            by=["WordOrder", "AgeGroup"],
            interact=[("WordOrder", "AgeGroup")],
            cluster="Speaker",
        ),
        study(
            "dative",
            "dative",
            Outcome("RealizationOfRecipient", "PP"),
            by=["AnimacyOfRec", "PronomOfRec"],
            slope="LengthOfTheme",
            cluster="Verb",
        ),
    ],
)
def test_with_clusters_it_is_lme4_with_the_larger_error(name, file, rule, options):
    model, expected = fit_table(file, rule, **options).model, R[name]
    assert {c.name: c.estimate for c in model.coefficients} == to_three_decimals(
        expected["estimate"]
    )
    found = {"cluster_sd": model.cluster_sd, "log_likelihood": model.log_likelihood}
    assert found == pytest.approx(expected["fit"], abs=1e-3)
    own, knife = expected["standard_error"], expected["jackknife_error"]
    errors = {c.name: c.standard_error for c in model.coefficients}
    assert errors == pytest.approx({name: max(own[name], knife[name]) for name in own}, rel=5e-3)


def test_the_lessons_functions_take_several_predictors():
    table = pd.read_csv(THAT_CSV)
    predictors = np.column_stack([table.subject == "pronoun", np.log2(table.length)])
    for fit, expected in [
        (logistic.fit(predictors, table.that), R["that: both"]),
        (mixed.fit(predictors, table.that, table.verb), R["that: verbs"]),
    ]:
        assert [fit.intercept, *fit.slope] == to_three_decimals([*expected["estimate"].values()])
        errors = [fit.intercept_se, *fit.slope_se]
        assert errors == to_three_decimals([*expected["standard_error"].values()])


@pytest.mark.parametrize("sd", [0, 0.4, 1.5, 4])
def test_the_average_is_scipys_integral(sd):
    random = np.random.default_rng(int(10 * sd))
    x, clusters = random.normal(size=60), random.integers(5, size=60)
    labels = np.where(clusters == 0, 0, random.integers(2, size=60))

    def likelihood(z, rows):
        pi = special.expit(-0.3 + 0.8 * x[rows] + sd * z)
        return stats.bernoulli.pmf(labels[rows], pi).prod() * stats.norm.pdf(z)

    parts = [
        integrate.quad(likelihood, -9, 9, (clusters == c,), epsabs=0, points=[0])[0]
        for c in range(5)
    ]
    found = mixed.log_likelihood(-0.3, 0.8, sd, x, labels, clusters)
    assert found == pytest.approx(np.log(parts).sum(), abs=1e-4)


def test_a_climb_that_lands_on_the_pass_at_zero_goes_on():
    k, n = [10, 25, 7, 5, 5, 2], [36, 56, 23, 17, 24, 30]
    fit = mixed.fit([0, 0, 0, 1, 1, 1], k, range(6), n=n)
    assert fit.sd > 0.1
    assert fit.log_likelihood > logistic.fit([0, 0, 0, 1, 1, 1], k, n=n).log_likelihood


def test_neither_the_order_of_rows_nor_the_unit_of_a_number_matters(tmp_path):
    table = pd.read_csv(THAT_CSV)

    def tests(table):
        table.to_csv(path := tmp_path / "t.csv")
        model = fit_table(
            path, Outcome("that", 1), by="genre", slope="length", cluster="verb"
        ).model
        return [model.log_likelihood, *(term.p_value for term in model.terms)]

    other = table.sample(frac=1, random_state=1).assign(length=table.length * 1000 + 1_000_000)
    assert tests(other) == pytest.approx(tests(table), rel=1e-3)
