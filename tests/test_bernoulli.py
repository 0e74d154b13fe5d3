import itertools
import math
import subprocess
import sys
from fractions import Fraction

import mpmath
import numpy as np
import pandas as pd
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from snippets import bernoulli as b
from tests.reference_values import REFERENCE, K, N, close, samples, seeded

CURVES = [
    b.likelihood,
    b.log_likelihood,
    b.binomial_likelihood,
    b.binomial_log_likelihood,
    b.first_derivative,
    b.second_derivative,
]


def test_values_match_r():
    computed = {
        "mle": b.mle(K, N),
        "sequence_1001_at_.30": b.sequence_probability([1, 0, 0, 1], 0.3),
        "sequence_1001_at_.50": b.sequence_probability([1, 0, 0, 1], 0.5),
        "ll_at_mle": b.log_likelihood(K / N, K, N),
        "ll_at_.27": b.log_likelihood(0.27, K, N),
        "ll_at_.20": b.log_likelihood(0.20, K, N),
        "log_n_choose_k": b.log_choose(N, K),
        "binomial_ll_at_mle": b.binomial_log_likelihood(K / N, K, N),
        "grid_arg_max": b.mle_by_grid(K, N, np.linspace(0.2, 0.35, 300)),
        "first_derivative_at_.27": b.first_derivative(0.27, K, N),
        "second_derivative_at_mle": b.second_derivative(K / N, K, N),
    }
    assert computed == close({name: REFERENCE[name] for name in computed})
    assert {type(value) for value in computed.values()} == {float}


def test_sympy_confirms_the_derivatives_and_the_solution():
    pi, k, n = sympy.symbols("pi k n", positive=True)
    curve = k * sympy.log(pi) + (n - k) * sympy.log(1 - pi)
    point = {pi: sympy.Rational(2, 7), k: 5, n: 31}
    assert b.first_derivative(2 / 7, 5, 31) == close(float(curve.diff(pi).subs(point)))
    assert b.second_derivative(2 / 7, 5, 31) == close(float(curve.diff(pi, 2).subs(point)))
    (solution,) = sympy.solve(curve.diff(pi), pi)
    assert b.mle(5, 31) == close(float(solution.subs(point)))


@seeded
@given(samples(120), st.integers(1, 63))
def test_likelihoods_match_exact_fractions(sample, numerator):
    (k, n), pi = sample, Fraction(numerator, 64)
    exact = pi**k * (1 - pi) ** (n - k)
    assert b.likelihood(pi, k, n) == close(float(exact))
    assert b.binomial_likelihood(pi, k, n) == close(float(math.comb(n, k) * exact))
    assert b.log_choose(n, k) == close(math.log(math.comb(n, k)))


@pytest.mark.parametrize("k", [0, 1, 29, 1000, 271 * 10**9, 10**12 - 1, 10**12])
def test_a_trillion_tokens_lose_no_accuracy(k):
    n = 10**12
    with mpmath.workdps(50):
        log_choose = mpmath.log(mpmath.binomial(n, k))
        assert b.log_choose(n, k) == close(float(log_choose))
        for pi in [(k + 0.5) / (n + 1), 0.271001, 1e-300, 1 - 1e-13]:
            exact = log_choose + k * mpmath.log(pi) + (n - k) * mpmath.log1p(-mpmath.mpf(pi))
            assert b.binomial_log_likelihood(pi, k, n) == close(float(exact), 1e-10)
    assert b.likelihood(1e-12, 0, n) == close(math.exp(-1))


@seeded
@given(st.floats(0, 1), st.integers(0, 200))
def test_probabilities_sum_to_one(pi, n):
    assert b.pmf([0, 1], pi).sum() == close(1)
    assert np.exp(b.binomial_log_likelihood(pi, np.arange(n + 1), n)).sum() == close(1)


def test_all_sequences_sum_to_one():
    sequences = itertools.product([0, 1], repeat=4)
    assert sum(b.sequence_probability(labels, 0.3) for labels in sequences) == close(1)


@seeded
@given(samples(10**6), st.floats(0, 1))
def test_the_curve_is_concave_and_no_pi_beats_the_estimate(sample, pi):
    peak = b.log_likelihood(b.mle(*sample), *sample)
    assert b.log_likelihood(pi, *sample) <= peak + 1e-12 * abs(peak)
    assert b.second_derivative(pi, *sample) < 0


@seeded
@given(samples(300))
def test_the_binomial_factor_moves_no_maximum(sample):
    k, n = sample
    grid = np.arange(n + 1) / n
    assert b.binomial_log_likelihood(grid, k, n).argmax() == k
    assert b.log_likelihood(grid, k, n).argmax() == k
    assert b.mle_by_grid(k, n, grid) == k / n


def test_the_optimiser_finds_the_estimate_and_both_ends():
    k, n = np.array([(K, N), (1, 10**12), (4 * 10**11, 10**12), (0, 9), (9, 9)]).T
    assert b.mle_by_optimiser(k, n) == close(k / n, 1e-6)


def test_masked_labels_are_not_counted():
    labels = np.ma.masked_equal([1, 9, 0, 1, 1], 9)
    labels[-1] = np.ma.masked
    assert b.count(labels) == (2, 3)
    assert b.sequence_probability(labels, 0.5) == 1 / 8
    assert b.mle(np.ma.array([1, 2]), 4).tolist() == [0.25, 0.5]
    for hidden in (labels, [labels], list(labels)):
        with pytest.raises(ValueError, match="masked"):
            b.mle(hidden, 10)


def test_edges_give_no_nan():
    pi, k = np.array([[0.0], [1.0]]), [0, 2, 5]
    for log_form in (b.log_likelihood, b.binomial_log_likelihood):
        assert np.array_equal(log_form(pi, k, 5), stats.binom.logpmf(k, 5, pi))
    for raw_form in (b.likelihood, b.binomial_likelihood):
        assert raw_form(pi, k, 5).tolist() == [[1, 0, 0], [0, 0, 1]]
        assert raw_form(0.4, 0, 0) == 1
    assert b.first_derivative(pi, k, 5).tolist() == [[-5, np.inf, np.inf], [-np.inf, -np.inf, 5]]
    assert b.second_derivative([0, 1], 0, 5).tolist() == [-5, -np.inf]
    assert b.first_derivative(-0.0, 2, 5) == np.inf


@pytest.mark.parametrize("curve", CURVES)
def test_arrays_broadcast(curve):
    table = curve([[0.2], [0.7]], [1, 2, 3], 4)
    assert table == close(np.array([[curve(pi, k, 4) for k in (1, 2, 3)] for pi in (0.2, 0.7)]))


def test_underflow_is_not_zero():
    with pytest.raises(ValueError, match=r"10\^-3115.5.*Use log_likelihood"):
        b.likelihood(K / N, K, N)
    with pytest.raises(ValueError, match="Use binomial_log_likelihood"):
        b.binomial_likelihood([0.27, 0.9], K, N)
    with pytest.raises(ValueError, match="underflows"):
        b.sequence_probability([0, 1] * 600, 0.5)
    assert b.likelihood(0, K, N) == 0


@pytest.mark.parametrize("dtype", [int, float, bool, object, "Int64", "boolean", "category"])
def test_labels_may_be_a_column(dtype):
    assert b.count(pd.Series([1, 0, 1], index=[7, 8, 9]).astype(dtype)) == (2, 3)


def test_small_integer_types_do_not_overflow():
    assert b.count(np.ones(300, dtype=np.int8)) == (300, 300)


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (b.mle, (5, 4), "greater than n"),
        (b.mle, (-1, 4), "whole number"),
        (b.mle, (1, 4.5), "whole number"),
        (b.mle, (np.nan, 4), "whole number"),
        (b.mle, (1, 10**12 + 1), "at most 1,000,000,000,000"),
        (b.mle, (1, 10**400), "too large"),
        (b.mle, ("1", 4), "no text"),
        (b.mle, (0, 0), "no estimate"),
        (b.mle_by_optimiser, (0, 0), "no estimate"),
        (b.mle_by_grid, (0, 0, [0.5]), "no estimate"),
        (b.mle_by_grid, (1, 2, [0, 1]), "no value of pi"),
        (b.mle_by_grid, (1, 2, []), "no value of pi"),
        (b.pmf, (1, 1.5), "between 0 and 1"),
        (b.log_likelihood, (np.nan, 1, 2), "between 0 and 1"),
        (b.count, ([0, 1, 2],), "0 or 1, but got 2 at index 2"),
        (b.count, ([0, None],), "no gaps"),
        (b.count, (pd.Series([1, None], dtype="boolean"),), "no gaps"),
        (b.count, ([[0, 1], [1, 1]],), "flat sequence"),
    ],
)
def test_bad_input_gets_a_sentence(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)


def test_the_estimate_needs_numpy_only():
    code = (
        "import sys; from snippets import bernoulli, corpus; bernoulli.mle(*corpus.counts());"
        "print({'scipy', 'matplotlib', 'click', 'mkdocs'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
