import subprocess
import sys

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from snippets._maths.beta import beta_area, beta_limit, f_tail, t_limit
from tests.reference_values import close, seeded
from tests.rscript import r_numbers

shapes = st.floats(-1, 6).map(lambda power: 10**power)
tails = st.floats(-12, -0.31).map(lambda power: 10**power)


@seeded
@given(shapes, shapes, tails)
def test_beta_agrees_with_scipy(a, b, tail):
    low = stats.beta.ppf(tail, a, b)
    assert beta_limit(a, b, tail, upper=False) == close(low, 1e-9)
    assert beta_limit(a, b, tail, upper=True) == close(stats.beta.isf(tail, a, b), 1e-9)
    for x in (low, stats.beta.ppf(0.7, a, b)):
        assert beta_area(a, b, x) == close(stats.beta.cdf(x, a, b), 1e-9)


def test_the_ends():
    assert beta_area([[0.5], [3]], 2, [0, 1]).tolist() == [[0, 1], [0, 1]]
    assert beta_limit(1e-6, 1e-6, 0.025, upper=False) == 0
    assert beta_limit(1e-6, 1e-6, 0.025, upper=True) == 1
    assert f_tail(0, 3, 7) == 1


@seeded
@given(st.integers(1, 50) | st.integers(1, 10**6), tails)
def test_t_agrees_with_scipy(df, tail):
    assert t_limit(df, tail) == close(stats.t.isf(tail, df), 1e-9)


@seeded
@given(st.floats(0.001, 100), st.integers(1, 12), st.floats(1, 5000))
def test_f_agrees_with_scipy(value, numerator, denominator):
    expected = stats.f.sf(value, numerator, denominator)
    assert f_tail(value, numerator, denominator) == close(expected, 1e-9)


def test_t_f_and_beta_agree_with_r():
    expected = r_numbers(
        "c(qt(.975, c(1, 4, 310)), pf(7, 2, 9.5, lower = FALSE), qbeta(.025, 3, 8))"
    )
    found = [*(t_limit(df, 0.025) for df in (1, 4, 310)), f_tail(7, 2, 9.5)]
    assert np.append(found, beta_limit(3, 8, 0.025, upper=False)) == close(expected)


def test_the_library_runs_without_scipy_and_matplotlib():
    code = """
import sys
sys.modules["scipy"] = sys.modules["matplotlib"] = None
from snippets import bernoulli, corpus, fit, groups
bernoulli.mle_by_optimiser(*corpus.counts())
groups.clustered_interval(corpus.counts_by("document"))
print(fit.as_text(fit.fit_counts(1, 10)))
"""
    assert "0.0025  0.4450" in subprocess.check_output([sys.executable, "-c", code], text=True)
