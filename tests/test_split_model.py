import numpy as np
import pytest
from scipy import special, stats

from snippets import notes
from snippets.fit import CountColumns, Outcome, fit_table
from snippets.split_model import compare
from tests.reference_values import THAT_CSV, close
from tests.rscript import r_numbers
from tests.treebanks import write


def test_the_test_is_scipys_g_test():
    table = np.array([[12, 30], [25, 21], [9, 14]])
    result = compare({str(row): {"all": (row[0], row.sum())} for row in table})
    expected = stats.chi2_contingency(table, correction=False, lambda_="log-likelihood")
    assert (result.statistic, result.p_value, result.df) == close(expected[:3])


@pytest.mark.parametrize("by", ["subject", "genre"])
def test_the_design_effect_is_that_of_a_sandwich_in_r(by):
    # By matrices: the mean eigenvalue of the contrasts' CR2 variance over their null variance.
    code = f"""
d <- read.csv("{THAT_CSV.name}")
X <- model.matrix(~ {by}, d); bread <- solve(crossprod(X)); e <- resid(lm(that ~ {by}, d))
scores <- sapply(split(seq_len(nrow(d)), d$document), function(i) {{
  x <- X[i, , drop = FALSE]; s <- eigen(diag(length(i)) - x %*% bread %*% t(x), symmetric = TRUE)
  t(x) %*% s$vectors %*% (t(s$vectors) %*% e[i] / sqrt(s$values))
}})
V <- bread %*% tcrossprod(scores) %*% bread; p <- mean(d$that)
effect <- mean(diag(solve(bread[-1, -1], V[-1, -1, drop = FALSE]))) / (p * (1 - p))
test <- anova(glm(that ~ {by}, binomial, d), test = "LRT")
"""
    expected = r_numbers("c(effect, unlist(test[2, c(2, 5)]))", code, THAT_CSV.parent)
    result = fit_table(THAT_CSV, Outcome("that", 1), by=by, cluster="document").comparison
    found = result.clustered.design_effect, result.statistic, result.p_value
    assert found == close(expected, 1e-8)


def test_with_equal_clusters_it_has_the_degrees_of_freedom_of_a_paired_t_test():
    ks = {"a": [5, 30, 12, 20], "b": [25, 10, 33, 21]}
    result = compare({g: {i: (k, 40) for i, k in enumerate(each)} for g, each in ks.items()})
    test = result.clustered
    assert test.denominator_df == close(stats.ttest_rel(*ks.values()).df)
    assert test.p_value == close(stats.f.sf(result.statistic / test.design_effect, 1, 3))


@pytest.mark.parametrize("speakers_are_in_both", [False, True])
def test_speakers_who_differ_do_not_pass_for_groups_that_differ(speakers_are_in_both):
    random, plain, clustered = np.random.default_rng(1), [], []
    for _ in range(300):
        n = np.ceil(random.lognormal(3.2, 1, (2, 12))).astype(int)
        k = random.binomial(n, special.expit(random.normal(size=n.shape)))
        first = [0, 0 if speakers_are_in_both else 12]
        cells = [dict(enumerate(zip(k[g], n[g], strict=True), first[g])) for g in (0, 1)]
        result = compare(dict(zip("ab", cells, strict=True)))
        plain.append(result.p_value < 0.05)
        clustered.append(result.clustered.p_value < 0.05)
    assert 0.01 < np.mean(clustered) < 0.08 < 0.4 < np.mean(plain)


def test_many_tiny_groups_get_no_p_value():
    # Fair coins, two to a group: χ² would call this certain.
    result = compare({str(g): {"all": ([0, 1, 1, 2][g % 4], 2)} for g in range(400)})
    assert stats.chi2.sf(result.statistic, result.df) < 1e-6
    assert result.p_value is None


def test_a_group_of_one_cluster_gets_no_clustered_test(tmp_path):
    path = write(tmp_path, "age,who,k,n\nold,A,30,50\nyoung,B,10,50\nyoung,C,14,50\n")
    fit = fit_table(path, CountColumns("k", "n"), by="age", cluster="who")
    assert fit.comparison.clustered is None
    assert "“old” lies in one cluster" in notes.about_comparison(fit)[0]


@pytest.mark.parametrize(
    ("ks", "name"),
    [
        ([5, 30, 12], "clustered"),
        ([0, 0, 0], "wilson"),
        ([9, 9, 9], "wilson"),
        ([1] + [0] * 20, "wilson"),
    ],
)
def test_a_collapsed_clustered_interval_is_not_recommended(tmp_path, ks, name):
    path = write(tmp_path, "who,k,n\n" + "".join(f"s{i},{k},50\n" for i, k in enumerate(ks)))
    assert fit_table(path, CountColumns("k", "n"), cluster="who").recommended[0] == name
