import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from snippets.posterior import UNIFORM, Beta
from tests.reference_values import REFERENCE, K, N, close, seeded


def test_the_uniform_prior_matches_r_and_peaks_at_the_estimate():
    posterior = UNIFORM.update(K, N)
    expected = [REFERENCE[f"uniform_prior_posterior_{end}"] for end in ("low", "high")]
    assert posterior.interval() == close(expected)
    assert posterior.mode == close(REFERENCE["mle"])
    assert posterior == UNIFORM.update(1, 4).update(K - 1, N - 4)


@seeded
@given(st.floats(0.2, 80), st.floats(0.2, 80), st.floats(0.001, 0.999))
def test_agrees_with_scipy(a, b, pi):
    ours = Beta(a, b)
    assert ours.density(pi) == close(stats.beta.pdf(pi, a, b))
    assert ours.cdf(pi) == close(stats.beta.cdf(pi, a, b))
    assert ours.mean == close(stats.beta.mean(a, b))
    assert ours.interval(0.8) == close(stats.beta.interval(0.8, a, b), 1e-8)


def test_a_trillion_tokens_give_a_normal_curve():
    posterior = UNIFORM.update(3 * 10**11, 10**12)
    normal = stats.norm(0.3, np.sqrt(0.21 / 10**12))
    assert posterior.density(0.3) == close(normal.pdf(0.3), 1e-9)
    assert posterior.interval() == close(normal.interval(0.95), 1e-10)


def test_edges():
    assert UNIFORM.density([0, 0.5, 1]) == close([1, 1, 1])
    assert UNIFORM.update(0, 4).density([0, 1]).tolist() == [5, 0]
    assert Beta(0.5, 0.5).density([0, 1]).tolist() == [np.inf, np.inf]
    assert (UNIFORM.update(0, 4).mode, UNIFORM.update(4, 4).mode, Beta(0.5, 1).mode) == (0, 1, 0)


@pytest.mark.parametrize("shapes", [(1, 1), (0.5, 0.7)])
def test_a_flat_or_u_shaped_curve_has_no_mode(shapes):
    with pytest.raises(ValueError, match="no single highest point"):
        _ = Beta(*shapes).mode


@pytest.mark.parametrize("a", [0, -1, np.nan, np.inf, "2", [1, 2]])
def test_a_bad_shape_gets_a_sentence(a):
    with pytest.raises(ValueError, match="a must be"):
        Beta(a, 1)
