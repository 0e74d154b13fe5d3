"""Does a π for each group fit better than one π for all? `snippets.fit` on counts that you have."""

from collections.abc import Mapping
from typing import Any

from snippets.fit.analysis import fit_split
from snippets.fit.result import ClusteredTest, Comparison

__all__ = ["ClusteredTest", "Comparison", "compare"]


def compare(split: Mapping[str, Mapping[Any, tuple[int, int]]]) -> Comparison:
    """Compare two or more groups, each given as the counts `(k, n)` of its clusters, by name.

    Examples:
        >>> result = compare({"old": {"all": (30, 50)}, "young": {"all": (20, 50)}})
        >>> round(result.statistic, 2), round(result.p_value, 3), result.clustered
        (4.03, 0.045, None)
    """
    if not (comparison := fit_split(split, "group", 0.95, has_clusters=True).comparison):
        raise ValueError("compare needs at least two groups with tokens.")
    return comparison
