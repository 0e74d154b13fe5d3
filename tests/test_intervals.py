import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from snippets import intervals
from tests.reference_values import REFERENCE, K, N, close, samples, seeded

each_method = pytest.mark.parametrize("method", intervals.METHODS.values())


@pytest.mark.parametrize("name", ["wilson", "exact", "likelihood"])
@pytest.mark.parametrize(("k", "n"), [(K, N), (2, 4), (0, 10), (10, 10)])
def test_intervals_match_r(name, k, n):
    interval = intervals.METHODS[name](k, n)
    assert interval == close([REFERENCE[f"{name}_95_{end}_{k}_of_{n}"] for end in ("low", "high")])
    assert {type(end) for end in interval} == {float}


def test_wald_is_the_normal_interval_clipped():
    error = REFERENCE["standard_error"]
    assert intervals.standard_error(K, N) == close(error)
    assert intervals.wald(K, N, 0.8) == close(stats.norm.interval(0.8, K / N, error))
    assert (intervals.wald(1, 10).low, intervals.wald(9, 10).high) == (0, 1)
    assert intervals.wald(0, 10) == (0, 0)


@seeded
@given(samples(500), st.floats(0.5, 0.999))
def test_any_level_agrees_with_scipy(sample, level):
    test = stats.binomtest(*sample)
    for name in ("wilson", "exact"):
        expected = tuple(test.proportion_ci(level, name))
        assert intervals.METHODS[name](*sample, level) == pytest.approx(expected, abs=1e-10)


@pytest.mark.parametrize("k", [1, 1000, 10**5])
def test_exact_meets_its_poisson_limit_at_a_trillion(k):
    expected = stats.gamma.ppf([0.025, 0.975], [k, k + 1]) / 10**12
    assert intervals.exact(k, 10**12) == close(expected, 1e-7)
    assert intervals.exact(10**12 - k, 10**12) == pytest.approx(1 - expected[::-1], abs=1e-15)


@pytest.mark.parametrize("k", [1, 1000, 3 * 10**11])
def test_the_likelihood_interval_drops_by_the_right_amount_at_a_trillion(k):
    n = 10**12
    with mpmath.workdps(50):
        estimate = mpmath.mpf(k) / n
        for end in map(mpmath.mpf, intervals.likelihood(k, n)):
            drop = k * mpmath.log(estimate / end) + (n - k) * mpmath.log((1 - estimate) / (1 - end))
            assert float(2 * drop) == close(stats.chi2.ppf(0.95, 1), 1e-8)


@each_method
def test_intervals_hold_the_estimate_and_widen_with_the_level(method):
    k, n = np.array([(k, n) for n in (1, 7, 10**12) for k in (0, 1, n // 3, n - 1, n)]).T
    narrow, wide = method(k, n, 0.5), method(k, n, 0.999999)
    ladder = [0 * k, wide.low, narrow.low, k / n, narrow.high, wide.high, k * 0 + 1]
    assert (np.diff(ladder, axis=0) >= 0).all()


@each_method
@pytest.mark.parametrize("n", [1, 20, N])
def test_coverage_is_the_sum_over_every_outcome(method, n):
    pi, k = np.array([[0], [0.0004], [0.27], [0.5], [1]]), np.arange(n + 1)
    low, high = method(k, n, 0.9)
    expected = (stats.binom.pmf(k, n, pi) * ((low <= pi) & (pi <= high))).sum(axis=1)
    assert intervals.coverage(method, pi.ravel(), n, 0.9) == close(expected)


def test_exact_never_covers_too_little_and_wald_does():
    pi = np.linspace(0.01, 0.99, 99)
    assert intervals.coverage(intervals.exact, pi, 20).min() >= 0.95
    assert intervals.coverage(intervals.wald, 0.01, 20) < 1 - 0.99**20  # k = 0 always misses


@each_method
def test_bad_input_gets_a_sentence(method):
    with pytest.raises(ValueError, match="no estimate"):
        method(0, 0)
    for level in (95, 1, 0, np.nan):
        with pytest.raises(ValueError, match="level must lie between 0 and 1"):
            method(1, 2, level)
    with pytest.raises(ValueError, match="at most 1,000,000, but"):
        intervals.coverage(method, 0.3, 10**12)
    with pytest.raises(ValueError, match="must be a function"):
        intervals.coverage(method.__name__, 0.3, 10)
