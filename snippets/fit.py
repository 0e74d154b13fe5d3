"""The lesson's analysis on your own counts or treebank: what `snippets fit` computes."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from snippets import _checks as check
from snippets import bernoulli, groups, intervals
from snippets.corpus.reader import File, Watcher
from snippets.corpus.rules import Feature, Heuristic, Rule
from snippets.corpus.survey import Document, survey
from snippets.corpus.tally import Counts
from snippets.intervals import Interval

__all__ = ["Clustered", "Feature", "Fit", "Heuristic", "fit_counts", "fit_files"]


@dataclass(frozen=True)
class Clustered:
    """The uncertainty of an estimate when only documents are taken to be independent."""

    documents: int
    standard_error: float
    interval: Interval


@dataclass(frozen=True)
class Fit:
    """A Bernoulli model fitted to k ones among n labels.

    Attributes:
        log_likelihood: ℓ at the estimate, for the sequence of labels (no binomial factor).
        intervals: The Wald, Wilson, exact and likelihood intervals at `level`.
        clustered: `None` unless every counted word is in a marked document, of two or more.
        missing_feature: For a `Feature` rule, how many of the n words have no such feature.
        outside_documents: For files, how many of the n words are in no marked document.
        groups: A fit for each value of `by`, the largest group first.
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
        by: Also fit each "form" (lower-cased), "lemma", "relation", "document" or "file".
        level: The level of the intervals.
        watch: Called with each run of bytes read, to show progress.
    """
    check.tail(level)  # before the slow part
    found = survey([files] if isinstance(files, str | os.PathLike) else files, rule, by, watch)

    pooled: dict[Document, Counts] = {}
    for documents in found.groups.values():
        for document, counts in documents.items():
            pooled[document] = _total([counts, pooled.get(document, Counts(0, 0))])
    split = found.groups if by else {}
    parts = [pooled, *split.values()]

    plain_fits = _fit_each([_total(list(part.values())) for part in parts], level)
    whole, *fits = (
        replace(fit, clustered=_clustered(part, level))
        for fit, part in zip(plain_fits, parts, strict=True)
    )
    ranked = sorted(zip(split, fits, strict=True), key=lambda item: (-item[1].n, item[0]))
    return replace(
        whole,
        rule=rule,
        missing_feature=found.missing,
        outside_documents=sum(counts.n for document, counts in pooled.items() if not document.id),
        by=by,
        groups=dict(ranked),
    )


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


def _clustered(documents: Mapping[Document, Counts], level: float) -> Clustered | None:
    if len(documents) < 2 or not all(document.id for document in documents):
        return None
    error = groups.clustered_standard_error(documents)
    return Clustered(len(documents), error, groups.clustered_interval(documents, level))


def _total(parts: Sequence[Counts]) -> Counts:
    return Counts(sum(part.k for part in parts), sum(part.n for part in parts))
