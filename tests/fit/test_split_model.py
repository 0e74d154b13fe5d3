import numpy as np
from scipy import stats

from snippets.split_model import compare
from tests.reference_values import close


def test_the_test_is_scipys_g_test():
    table = np.array([[12, 30], [25, 21], [9, 14]])
    result = compare({str(row): {"all": (row[0], row.sum())} for row in table})
    expected = stats.chi2_contingency(table, correction=False, lambda_="log-likelihood")
    assert (result.statistic, result.p_value, result.df) == close(expected[:3])


def test_many_tiny_groups_get_no_p_value():
    # Fair coins, two to a group: χ² would call this certain.
    result = compare({str(g): {"all": ([0, 1, 1, 2][g % 4], 2)} for g in range(400)})
    assert stats.chi2.sf(result.statistic, result.df) < 1e-6
    assert result.p_value is None


def test_a_group_of_one_cluster_gets_no_clustered_test():
    young = {name: (k, 50) for name, k in zip("BCDE", (10, 14, 20, 7), strict=True)}
    assert compare({"old": {"A": (30, 50)}, "young": young}).clustered is None
    assert compare({"old": {"A": (30, 50), "F": (35, 50)}, "young": young}).clustered.p_value < 0.1
