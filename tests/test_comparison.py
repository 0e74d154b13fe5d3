import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from snippets import comparison
from tests.reference_values import REGRESSION as R
from tests.reference_values import close, seeded


@pytest.mark.parametrize("model", ["subject", "length"])
def test_the_test_and_aic_are_those_of_r(model):
    height = R[f"{model}_log_likelihood"]
    test = comparison.likelihood_ratio_test(R["one_log_likelihood"], height)
    assert test == (close(R[f"{model}_statistic"]), 1, close(R[f"{model}_p"], 1e-9))
    assert comparison.aic(height, 2) == close(R[f"{model}_aic"])


@seeded
@given(st.integers(1, 5000), st.floats(0, 6))
def test_the_p_value_is_scipys(df, ratio):
    test = comparison.likelihood_ratio_test(-df * ratio / 2, 0, df)
    assert test.p_value == pytest.approx(stats.chi2.sf(df * ratio, df), rel=1e-9, abs=1e-300)


@pytest.mark.parametrize("df", [1, 2, 7, 300])
@pytest.mark.parametrize("level", [0.05, 0.95, 1 - 2**-50])
def test_the_critical_value_is_scipys(df, level):
    assert comparison.critical_value(df, level) == close(stats.chi2.isf(1 - level, df), 1e-9)


def test_models_that_differ_by_rounding_alone_are_tied():
    assert comparison.likelihood_ratio_test(-1e6, -1e6 - 1e-9, 3) == (0, 3, 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((-1, -2), "swapped"),
        ((float("-inf"), -2), "smaller must be one finite"),
        ((-2, -1, 0), "df must be from 1"),
        ((-2, -1, 1.5), "df must be a whole number"),
    ],
)
def test_what_cannot_be_compared_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        comparison.likelihood_ratio_test(*arguments)
