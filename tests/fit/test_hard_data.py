"""Hard data get plain words, and never a huge estimate or a silent null."""

import json

import pytest

from snippets.fit import CountColumns, Outcome, as_json, as_text, fit_table
from snippets.fit.report import report
from tests.reference_values import THAT_CSV
from tests.treebanks import STUDIES, needs_studies, write

SPEAKERS = [(f"s{i}", "ab"[i % 2], k, 30) for i, k in enumerate([4, 15, 9, 22, 13, 17, 6, 11])]


@pytest.fixture
def fit(tmp_path):
    def fit(rows, header="who,age,k,n", **options):
        content = "\n".join([header, *(",".join(map(str, row)) for row in rows)])
        options = {"by": "age", "cluster": "who", "skip_rows": "none"} | options
        result = fit_table(write(tmp_path, content, "t.csv"), CountColumns("k", "n"), **options)
        for coefficient in (json.loads(as_json(result))["model"] or {}).get("coefficients", ()):
            assert abs(coefficient["estimate"]) < 10
        return result

    return fit


def cautions(fit):
    """Each is in the sentence to quote, and each printed one says what she can do."""
    assert all(caution.text in report(fit).sentence for caution in fit.cautions)
    return " ".join(as_text(fit).split())


@pytest.mark.parametrize("cluster", [None, "who"])
@pytest.mark.parametrize(("k", "words"), [(0, "only 0s"), (9, "only 1s")])
def test_a_value_with_one_label(fit, cluster, k, words):
    result = fit([*SPEAKERS, ("x", "_", k, 9), ("y", "_", k, 9)], cluster=cluster)
    assert f"“_” has {words}, so its effect has no finite estimate" in cautions(result)
    assert "add --without age=_" in cautions(result)
    without = fit(SPEAKERS, cluster=cluster).model.coefficients
    assert [(c.name, pytest.approx(c.estimate)) for c in result.model.coefficients] == [
        (c.name, c.estimate) for c in without
    ]


def test_a_number_that_sorts_the_labels(fit):
    result = fit(
        [("x", age, 9 * (age > 3), 9) for age in range(8)], by=(), slope="age", cluster=None
    )
    assert result.model is None
    assert "sort the labels all but perfectly" in cautions(result)


def test_two_columns_that_say_the_same(fit):
    rows = [(*row, row[1].upper() * 2, "xy"[at // 4]) for at, row in enumerate(SPEAKERS)]
    result = fit(rows, "who,age,k,n,born,sex", by=["age", "sex", "born"])
    assert result.model is None
    assert "“age” and “born” say the same thing" in cautions(result)


def test_too_few_speakers(fit):
    result = fit(SPEAKERS[:3])
    assert (result.model, result.comparison.clustered) == (None, None)
    assert "3 clusters are too few" in cautions(result)
    assert "significant" not in report(result).sentence


def test_a_value_that_lies_in_one_speaker(fit):
    result = fit([*SPEAKERS, ("x", "c", 29, 30)])
    assert "“c” has tokens in only one cluster" in cautions(result)
    assert [c.name for c in result.model.coefficients if not c.interval] == ["agec"]
    assert result.model.terms[0].df == 1


def test_numbers_as_groups_point_to_a_slope_and_keep_their_order(fit):
    rows = [(who, 130 - 15 * at, k, n + at % 3) for at, (who, _, k, n) in enumerate(SPEAKERS)]
    result = fit(rows, cluster=None)
    assert "add --slope age" in cautions(result)
    assert list(result.groups) == [str(age) for age in range(25, 131, 15)]
    assert [c.name for c in fit(rows, slope="age").model.coefficients] == ["(Intercept)", "age"]


def test_sigma_at_zero(fit):
    result = fit([(who, age, 10 + 5 * (age == "a"), n) for who, age, _, n in SPEAKERS])
    assert result.model.cluster_sd == pytest.approx(0, abs=1e-3)
    assert "σ is estimated at 0" in cautions(result)


def test_speakers_who_never_vary(fit):
    result = fit([(who, age, n * (at < 4), n) for at, (who, age, _, n) in enumerate(SPEAKERS)])
    assert result.model is None
    assert "nearly every cluster keeps to one label" in cautions(result)


def test_an_interaction_with_an_empty_cell(fit):
    rows = [(*row, "x" if at < 4 or row[1] == "a" else "y") for at, row in enumerate(SPEAKERS)]
    result = fit(
        rows, "who,age,k,n,sex", by=["age", "sex"], interact=[("age", "sex")], cluster=None
    )
    assert "a combination of values has no tokens" in cautions(result)
    assert result.model.terms[-1].p_value is None


def test_a_result_that_turns_on_one_cluster(fit):
    rows = [(f"s{i}", age, k + i % 3, 20) for i in range(8) for age, k in [("a", 4), ("b", 13)]]
    result = fit([*rows, ("big", "a", 300, 500), ("big", "b", 200, 500)])
    without = fit(rows).model.coefficients[1].estimate
    assert "turns on “big”, which has 76% of the tokens" in cautions(result)
    assert f"and {without:.2f} without" in cautions(result)


@needs_studies
def test_animacy_in_the_dative_turns_on_give():
    rule = Outcome("RealizationOfRecipient", "PP")
    result = fit_table(STUDIES / "dative.csv", rule, by="AnimacyOfRec", cluster="Verb")
    assert "turns on “give”" in report(result).sentence


def test_the_sentence_says_what_was_adjusted_for():
    def sentence(**options):
        return report(fit_table(THAT_CSV, Outcome("that", 1), **options)).sentence

    assert "was not adjusted for any other column" in sentence(by="genre")
    assert "adjusted each of “genre” and “length” for the other" in sentence(
        by="genre", slope="length"
    )


def test_speakers_who_differ_do_not_pass_for_groups_that_differ(fit):
    assert "was significant" in report(fit(SPEAKERS, cluster=None)).sentence
    assert "was not significant" in report(fit(SPEAKERS[:6])).sentence


def test_every_group_has_the_clustered_interval(fit):
    result = fit(SPEAKERS)
    [picture, _] = report(result).sections[0].pictures
    for mark in picture.marks:
        group = result.groups[mark.label]
        assert mark.interval == group.clustered.interval
        assert mark.interval[0] < group.intervals["wilson"].low
