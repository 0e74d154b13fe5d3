import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from snippets import groups
from tests.reference_values import close, samples, seeded


@seeded
@given(st.lists(st.integers(0, 20), min_size=2, max_size=12).filter(lambda ks: len(set(ks)) > 1))
def test_equal_clusters_give_the_standard_error_of_their_shares(ks):
    clusters, shares = [(k, 20) for k in ks], [k / 20 for k in ks]
    assert groups.clustered_standard_error(clusters) == close(stats.sem(shares))


@seeded
@given(st.lists(samples(200), min_size=2, max_size=12))
def test_the_clustered_interval_holds_wilsons(clusters):
    wilson = stats.binomtest(*map(int, np.sum(clusters, axis=0))).proportion_ci(0.9, "wilson")
    low, high = groups.clustered_interval(iter(clusters), 0.9)
    assert 0 <= low <= wilson.low + 1e-12 < wilson.high - 1e-12 <= high <= 1


def test_a_series_of_pairs_keeps_its_names():
    assert groups.estimates(pd.Series({"a": (1, 4), "b": (3, 6)})) == {"a": 0.25, "b": 0.5}


def test_an_empty_cluster_is_not_a_cluster():
    assert groups.clustered_standard_error({"a": (1, 10), "b": (0, 0), "c": (9, 10)}) == close(0.4)


@pytest.mark.parametrize(
    ("function", "argument", "message"),
    [
        (groups.clustered_standard_error, [(1, 2)], "at least 2 clusters"),
        (groups.clustered_interval, {}, "at least 2 clusters"),
        (groups.design_effect, [(0, 2), (0, 3)], "Every label is the same"),
        (groups.estimates, {"a": (1, 2), "b": (0, 0)}, "'b' has n = 0"),
        (groups.estimates, pd.Series([(1, 2), (0, 2)], ["a", "a"]), "Two groups have the name 'a'"),
        (groups.estimates, [(1, 2), (0, 2)], "named groups"),
        (groups.log_likelihood, np.ma.array([(1, 2), (0, 2)], mask=[(0, 0), (1, 1)]), "masked"),
        (groups.log_likelihood, {"a": (3, 2)}, "greater than n"),
        (groups.log_likelihood, (1, 2), "pair of counts"),
    ],
)
def test_bad_input_gets_a_sentence(function, argument, message):
    with pytest.raises(ValueError, match=message):
        function(argument)
