"""The lesson's statistics by other routes than the library's: scipy, sympy and pandas."""

import numpy as np
import pandas as pd
import sympy
from scipy import optimize, stats

from tests.reference_values import K, N

_PI = sympy.Symbol("pi")
_CURVE = sympy.log(_PI) * K + sympy.log(1 - _PI) * (N - K)
slope, curvature = (sympy.lambdify(_PI, _CURVE.diff(_PI, order)) for order in (1, 2))


def log_likelihood(pi, k=K, n=N):
    return k * stats.bernoulli.logpmf(1, pi) + (n - k) * stats.bernoulli.logpmf(0, pi)


def interval(method, k, n):
    """The 95% interval that the site calls by this name."""
    if method == "Wald":
        margin = stats.norm.ppf(0.975) * np.std([1] * k + [0] * (n - k)) / np.sqrt(n)
        return max(k / n - margin, 0), min(k / n + margin, 1)
    if method in ("Wilson", "Exact"):
        return tuple(stats.binomtest(k, n).proportion_ci(method=method.lower()))
    assert method == "Likelihood"

    def excess(pi):
        drop = stats.binom.logpmf(k, n, k / n) - stats.binom.logpmf(k, n, pi)
        return 2 * drop - stats.chi2.ppf(0.95, 1)

    low = optimize.brentq(excess, 1e-12, k / n) if k else 0
    return low, optimize.brentq(excess, k / n, 1 - 1e-12) if k < n else 1


def coverage(method, n):
    """Coverage as a function of π."""
    low, high = np.transpose([interval(method, k, n) for k in range(n + 1)])

    def at(pi):
        pi = np.asarray(pi)[..., None]
        return np.sum(stats.binom.pmf(range(n + 1), n, pi) * ((low <= pi) & (pi <= high)), axis=-1)

    return at


def counts(lesson):
    """The table that the data page offers, which other tests compare with R's counts."""
    return pd.read_csv(lesson.site / "data/counts.csv", keep_default_na=False)


def clustered(table):
    """The estimate, its error clustered by document and its 95% interval, from columns k and n."""
    documents = table.groupby("document")[["k", "n"]].sum()
    estimate = documents.k.sum() / documents.n.sum()
    # The variance of a ratio of means, as survey sampling writes it.
    error = stats.sem(documents.k - estimate * documents.n) / documents.n.mean()
    return estimate, error, clustered_interval(documents.k.to_numpy(), documents.n.to_numpy())


def clustered_interval(k, n):
    """By the sandwich's own matrices for a regression on a constant, and Wilson's quadratic."""
    total, p = n.sum(), k.sum() / n.sum()
    stretch = (1 - n / total) ** -0.5 / total
    parts = (stretch * (k - n * p)) ** 2
    covariance = np.outer(stretch, stretch) * (np.diag(n) - np.outer(n, n) / total)
    df, size = np.trace(covariance) ** 2 / np.sum(covariance**2), total
    if parts.sum() > 1e-25:
        df, size = min(df, parts.sum() ** 2 / np.sum(parts**2)), min(size, p * (1 - p) / sum(parts))
    reach = stats.t.ppf(0.975, df) ** 2 / size
    return tuple(sorted(np.roots([1 + reach, -2 * p - reach, p**2])))
