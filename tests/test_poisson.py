import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from snippets import poisson
from tests.reference_values import close, seeded


@seeded
@given(st.lists(st.integers(0, 60), min_size=1, max_size=30), st.floats(0.01, 50))
def test_agrees_with_scipy_and_peaks_at_the_mean(counts, rate):
    assert poisson.pmf(counts, rate) == close(stats.poisson.pmf(counts, rate))
    at_rate, peak = poisson.log_likelihood([rate, poisson.mle(counts)], counts)
    assert at_rate == close(stats.poisson.logpmf(counts, rate).sum())
    assert peak >= at_rate


def test_a_huge_count_loses_no_accuracy():
    y, rate = 10**12, 10**12 - 10**6
    with mpmath.workdps(50):
        exact = y * mpmath.log(rate) - rate - mpmath.loggamma(y + 1)
    assert poisson.log_likelihood(rate, [y]) == close(float(exact), 1e-10)


def test_edges():
    assert poisson.pmf([0, 1], 0).tolist() == [1, 0]
    assert poisson.log_likelihood(0, [0, 0]) == 0
    assert poisson.log_likelihood(0, [0, 1]) == -np.inf
    assert poisson.likelihood(0, [0, 1]) == 0
    assert poisson.likelihood(2, []) == 1


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (poisson.mle, ([],), "no estimate"),
        (poisson.mle, ([1, -1],), "whole number"),
        (poisson.pmf, (0.5, 1), "whole number"),
        (poisson.pmf, (1, -1), "rate must lie"),
        (poisson.pmf, (1, np.inf), "rate must lie"),
        (poisson.likelihood, (1, [1] * 1000), "Use log_likelihood"),
    ],
)
def test_bad_input_gets_a_sentence(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)
