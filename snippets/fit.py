"""The lesson's analysis on your own counts, table or treebank: what `snippets fit` computes."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from snippets import _checks as check
from snippets import bernoulli, groups, intervals
from snippets.corpus.reader import File, Watcher
from snippets.corpus.rules import Feature, Heuristic, Rule
from snippets.corpus.survey import survey
from snippets.corpus.tally import Counts
from snippets.intervals import Interval
from snippets.split_model import Comparison, compare
from snippets.table.counting import (
    CountColumns,
    Lookalikes,
    Outcome,
    Reading,
    columns_of,
    count_table,
)
from snippets.table.layout import open_table

__all__ = [
    "Clustered",
    "CountColumns",
    "Feature",
    "Fit",
    "Heuristic",
    "Outcome",
    "fit_counts",
    "fit_files",
    "fit_table",
]


@dataclass(frozen=True)
class Clustered:
    """The uncertainty of an estimate when only clusters are taken to be independent.

    Attributes:
        documents: How many clusters there are, whether of documents, speakers or anything else.
    """

    documents: int
    standard_error: float
    interval: Interval


@dataclass(frozen=True)
class Fit:
    """A Bernoulli model fitted to k ones among n labels.

    Attributes:
        log_likelihood: ℓ at the estimate, for the sequence of labels (no binomial factor).
        intervals: The Wald, Wilson, exact and likelihood intervals at `level`.
        clustered: `None` unless every token is in a cluster or marked document, of two or more.
        missing_feature: For a `Feature` rule, how many of the n words have no such feature.
        outside_documents: For files, how many of the n words are in no marked document.
        groups: A fit for each value of `by`, the largest group first.
        comparison: With two or more groups, the test of their estimates against the pooled one.
        cluster: What the clusters are: "document", or a table's column.
        reading: For a table, what was counted as 1 and as 0, and what was left out.
        cells: The counts of each group's clusters. Without `by` there is one group, named "".
    """

    k: int
    n: int
    estimate: float
    log_likelihood: float
    standard_error: float
    level: float
    intervals: dict[str, Interval]
    clustered: Clustered | None = None
    rule: Rule | None = None
    missing_feature: int | None = None
    outside_documents: int | None = None
    by: str | None = None
    groups: dict[str, "Fit"] = field(default_factory=dict)
    comparison: Comparison | None = None
    cluster: str | None = None
    reading: Reading | None = None
    cells: Mapping[str, Mapping[Any, Counts]] = field(default_factory=dict, repr=False)

    @property
    def recommended(self) -> tuple[str, Interval]:
        """The one interval to report, and its name: "clustered" if there is one, or "wilson".

        Near 0 and 1 the clustered interval collapses as Wald's does. Where it has no width, or
        is both clipped and narrower than Wilson's, Wilson's takes its place.
        """
        wilson = self.intervals["wilson"]
        if self.clustered:
            low, high = self.clustered.interval
            is_narrow = high - low < wilson.high - wilson.low
            if high - low > 1e-12 and not (is_narrow and (low == 0 or high == 1)):
                return "clustered", self.clustered.interval
        return "wilson", wilson


def fit_counts(k: int, n: int, level: float = 0.95) -> Fit:
    """Fit the model to two counts.

    Examples:
        >>> fit = fit_counts(3, 12)
        >>> fit.estimate, round(fit.intervals["wilson"].high, 3)
        (0.25, 0.532)
    """
    if check.sample(k, n)[0].ndim:
        raise ValueError("fit_counts takes one k and one n at a time.")
    return _fit_each([Counts(int(k), int(n))], level)[0]


def fit_files(
    files: File | Sequence[File],
    rule: Rule,
    *,
    by: str | None = None,
    level: float = 0.95,
    watch: Watcher | None = None,
) -> Fit:
    """Count the words that a rule picks out of CoNLL-U files, and fit the model to them.

    Args:
        files: One path or several. Each may be gzipped, and "-" is standard input.
        rule: `Heuristic()` for the lesson's English rule, or `Feature("PRON", "Case=Dat")`.
        by: Also fit each "form" (lower-cased), "lemma", "relation", "document" or "file",
            or each value of a feature, such as "Person".
        level: The level of the intervals.
        watch: Called with each run of bytes read, to show progress.
    """
    check.tail(level)  # before the slow part
    found = survey([files] if isinstance(files, str | os.PathLike) else files, rule, by, watch)

    outside = sum(
        counts.n
        for documents in found.groups.values()
        for document, counts in documents.items()
        if not document.id
    )
    fit = _fit_cells(found.groups, by, level, is_cluster=lambda document: bool(document.id))
    return replace(
        fit, rule=rule, missing_feature=found.missing, outside_documents=outside, cluster="document"
    )


def fit_table(
    file: File,
    rule: Outcome | CountColumns,
    *,
    by: str | None = None,
    cluster: str | None = None,
    level: float = 0.95,
    sheet: str | None = None,
    header: int | None = None,
    lookalikes: Lookalikes = None,
) -> Fit:
    """Fit the model to a CSV, TSV or .xlsx file.

    Args:
        file: A path, or "-" for standard input.
        rule: `Outcome("variant", "that")` if each row is a token, or `CountColumns("k", "n")`.
        by: Also fit each value of this column, and compare that model with the pooled one.
        cluster: The column of speakers or documents, whose tokens may depend on each other.
        level: The level of the intervals.
        sheet: The sheet to read, in a workbook with several.
        header: The number of the row that names the columns, if it is not found unaided.
        lookalikes: Whether values such as *PP* and *pp* are the "same" or "different".

    Raises:
        TableError: If the file cannot be read, or could be read in two ways.
    """
    check.tail(level)
    wanted = [name for name in (*columns_of(rule), by, cluster) if name is not None]
    with open_table(file, sheet, header, wanted) as table:
        found = count_table(table, rule, by, cluster, lookalikes)
    fit = _fit_cells(found.groups, found.by, level, is_cluster=bool)
    return replace(fit, cluster=found.cluster, reading=found.reading)


def _fit_cells(
    cells: Mapping[str, Mapping[Any, Counts]],
    by: str | None,
    level: float,
    is_cluster: Callable[[Any], bool],
) -> Fit:
    pooled: dict[Any, Counts] = {}
    for clusters in cells.values():
        for name, counts in clusters.items():
            pooled[name] = _total([counts, pooled[name]]) if name in pooled else counts
    split = cells if by else {}
    parts = [pooled, *split.values()]

    plain_fits = _fit_each([_total(list(part.values())) for part in parts], level)
    whole, *fits = (
        replace(fit, clustered=_clustered(part, level))
        if len(part) > 1 and all(map(is_cluster, part))
        else fit
        for fit, part in zip(plain_fits, parts, strict=True)
    )
    ranked = sorted(zip(split, fits, strict=True), key=lambda item: (-item[1].n, item[0]))
    comparison = compare(split) if len(split) > 1 else None
    if comparison and not whole.clustered:
        comparison = replace(comparison, clustered=None)
    return replace(whole, by=by, groups=dict(ranked), comparison=comparison, cells=cells)


def _fit_each(samples: Sequence[Counts], level: float) -> list[Fit]:
    # One array call for all, since a split by form can have tens of thousands of groups.
    k, n = np.array(samples).T
    log_likelihoods = np.asarray(bernoulli.log_likelihood(bernoulli.mle(k, n), k, n)).tolist()
    errors = np.asarray(intervals.standard_error(k, n)).tolist()
    ends = {
        name: np.array(method(k, n, level)).T.tolist() for name, method in intervals.METHODS.items()
    }
    return [
        Fit(
            k=sample.k,
            n=sample.n,
            estimate=sample.k / sample.n,
            log_likelihood=log_likelihoods[i],
            standard_error=errors[i],
            level=float(level),
            intervals={name: Interval(*pairs[i]) for name, pairs in ends.items()},
        )
        for i, sample in enumerate(samples)
    ]


def _clustered(clusters: Mapping[Any, Counts], level: float) -> Clustered:
    error = groups.clustered_standard_error(clusters)
    return Clustered(len(clusters), error, groups.clustered_interval(clusters, level))


def _total(parts: Sequence[Counts]) -> Counts:
    return Counts(sum(part.k for part in parts), sum(part.n for part in parts))
