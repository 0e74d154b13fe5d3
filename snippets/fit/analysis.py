"""From counts, a table or treebanks to a `Fit`."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from snippets import _checks as check
from snippets import bernoulli, groups, intervals
from snippets.comparison import likelihood_ratio_test
from snippets.corpus.reader import File, Watcher
from snippets.corpus.rules import Rule
from snippets.corpus.survey import survey
from snippets.corpus.tally import Counts
from snippets.fit import design
from snippets.fit.model import fit_model, sparseness
from snippets.fit.result import Clustered, ClusteredTest, Comparison, Data, Fit, Predictor
from snippets.intervals import Interval
from snippets.table import CountColumns, Outcome, TableError
from snippets.table.cells import find, tidy
from snippets.table.choices import Choices, Ruling, Values, as_list
from snippets.table.counting import count_table
from snippets.table.layout import open_table
from snippets.table.questions import Answer, quoted
from snippets.table.reading import Counted

Cells = dict[Any, Counts]
"""A sample's counts, by cluster."""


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

    documents = [document for cells in found.groups.values() for document in cells]
    has_clusters = all(document.id for document in documents) and len(set(documents)) > 1
    fit = fit_split(found.groups, by, level, has_clusters=has_clusters)
    sizes = (
        c.n for cells in found.groups.values() for document, c in cells.items() if not document.id
    )
    return replace(
        fit,
        rule=rule,
        missing_feature=found.missing,
        outside_documents=sum(sizes),
        cluster="document",
    )


def fit_split(
    split: Mapping[str, Mapping[Any, tuple[int, int]]],
    by: str | None,
    level: float,
    *,
    has_clusters: bool,
) -> Fit:
    """Fit groups that are given as the counts of their clusters."""
    rows = [
        (g, cluster, int(k), int(n)) for g in split for cluster, (k, n) in split[g].items() if n
    ]
    names, clusters, k, n = map(list, zip(*rows, strict=True))
    data = Data(k, n, [Predictor(by, "by", names)] if by else [], [], clusters)
    return fit_data(data, level, has_clusters=has_clusters)


def fit_table(
    file: File,
    rule: Outcome | CountColumns,
    *,
    by: str | Sequence[str] | None = None,
    slope: str | Sequence[str] = (),
    log_slope: str | Sequence[str] = (),
    interact: Sequence[Sequence[str]] = (),
    cluster: str | None = None,
    against: Values = (),
    against_rest: bool = False,
    weight: str | None = None,
    where: Mapping[str, Values] | None = None,
    without: Mapping[str, Values] | None = None,
    skip_rows: Values = (),
    keep_missing: str | Sequence[str] = (),
    lookalikes: Ruling | Mapping[str, Ruling] | None = None,
    level: float = 0.95,
    sheet: str | None = None,
    header: int | None = None,
    row_names: Literal["yes", "no"] | None = None,
) -> Fit:
    """Fit the model to a text file or a workbook. Where several values can be given, so can one.

    Args:
        file: A path, or "-" for standard input.
        rule: `Outcome("variant", "that")` if each row is a token, or `CountColumns("k", "n")`.
        by: The predictors whose values are groups.
        slope: Those that are numbers.
        log_slope: Those that are numbers, counted in doublings.
        interact: Pairs of predictors, each of which may change the other's effect.
        cluster: The column of speakers or documents, whose tokens may depend on each other.
        against: The outcome's values that count as 0. Rows with any other are left out.
        against_rest: Count all its other values as 0, but for missing ones.
        weight: The column that says how many tokens each row stands for, or "none".
        where: Count only rows with these values, as in `{"style": "casual"}`.
        without: Leave out rows with these values. In both, "NA" stands for any missing value.
        skip_rows: The numbers of rows to leave out. "none" says that no other is a total.
        keep_missing: The columns in which a missing value is a group or a cluster.
        lookalikes: By column, whether values such as *PP* and *pp* are the "same" or "different".
        level: The level of the intervals.
        sheet: The sheet to read, in a workbook with several.
        header: The number of the row that names the columns, or 0 if none does.
        row_names: Whether each row starts with a name that has no heading: "yes" or "no".

    Raises:
        TableError: If the file cannot be read, or could be read in two ways.
    """
    check.tail(level)
    numbers = as_list(slope) + as_list(log_slope)
    # To take up the advice of a slope, she need not take back her first choice.
    grouping = [column for column in as_list(by) if not find(column, map(tidy, numbers))]
    rulings = {"": lookalikes} if isinstance(lookalikes, str) else lookalikes or {}
    rows = where or {}, without or {}, skip_rows, keep_missing
    choices = Choices(
        rule, grouping, numbers, cluster, against, against_rest, weight, *rows, rulings
    )
    wanted = [*choices.counted_columns, *grouping, *numbers, *as_list(cluster)]
    with open_table(file, sheet, header, row_names, wanted) as table:
        found = count_table(table, choices, is_header_given=header is not None)
    predictors = _predictors(found, len(as_list(slope)))
    pairs = dict.fromkeys(_pair(names, predictors) for names in interact)
    fit = fit_data(Data(found.k, found.n, predictors, list(pairs), found.clusters), level)
    return replace(fit, cluster=found.cluster, reading=found.reading)


def _predictors(found: Counted, plain_slopes: int) -> list[Predictor]:
    predictors = [Predictor(column, "by", values) for column, values in found.groups.items()]
    for place, (column, numbers) in enumerate(found.numbers.items()):
        predictors.append(
            Predictor(column, "slope" if place < plain_slopes else "log_slope", numbers)
        )
        if place >= plain_slopes and (low := sorted({x for x in numbers if x <= 0})):
            raise TableError(
                f"{quoted(column)} has {low[0]:g}, but only a number above 0 can be counted in "
                "doublings. Use a plain slope.",
                *[Answer("leave those rows out", {"without": {column: ["0"]}})] * (low == [0]),
            )
    return predictors


def _pair(names: Sequence[str], predictors: list[Predictor]) -> tuple[str, str]:
    columns = [predictor.column for predictor in predictors]
    found = {column for name in as_list(names) for column in find(name, columns)}
    if len(found) != 2 or len(names) != 2:
        raise ValueError("An interaction is of two different columns, and both must be predictors.")
    first, second = sorted(found, key=columns.index)
    return first, second


def fit_data(data: Data, level: float, *, has_clusters: bool = True) -> Fit:
    """Without `has_clusters`, they serve only for the groups that lie wholly in marked ones."""
    given = data.clusters or [""] * len(data.k)
    data = data if has_clusters else data._replace(clusters=None)
    predictors = [design.with_baseline(p, data) if p.kind == "by" else p for p in data.predictors]
    data = data._replace(predictors=predictors)
    by = {predictor.column: predictor for predictor in predictors if predictor.kind == "by"}
    splits = [
        (),
        *((column,) for column in by),
        *(p for p in data.interactions if {*p} <= by.keys()),
    ]
    cells = {split: _cells(data, [by[column] for column in split], given) for split in splits}
    fits = iter(_fit_samples([c for split in cells.values() for c in split.values()], level))
    rates = {split: {groups: next(fits) for groups in cells[split]} for split in splits}
    whole, first = rates.pop(())[()], splits[: 1 + bool(by)][-1]
    model, cautions = fit_model(data, level)
    fit = replace(
        whole,
        by=next(iter(by), None),
        groups={name: group for (name,), group in rates.get(first, {}).items()},
        rates=rates,
        model=model,
        cautions=cautions,
        cells={"".join(key): clusters for key, clusters in cells[first].items()},
        data=data,
    )
    is_one_split = len(predictors) == 1 and len(fit.groups) > 1
    return replace(fit, comparison=_comparison(fit)) if is_one_split else fit


def _cells(data: Data, by: list[Predictor], clusters: list[Any]) -> dict[tuple[str, ...], Cells]:
    """The largest group first, unless they have an order of their own or are pairs."""
    found: dict[tuple[str, ...], Cells] = {}
    for k, n, cluster, *key in zip(data.k, data.n, clusters, *(p.values for p in by), strict=True):
        cells = found.setdefault(tuple(key), {})
        old_k, old_n = cells.get(cluster, (0, 0))
        cells[cluster] = Counts(old_k + k, old_n + n)
    if len(by) == 1 and not design.has_own_order(by[0].groups):
        return dict(sorted(found.items(), key=lambda item: (-_total(item[1].values()).n, item[0])))
    places = [{g: place for place, g in enumerate(design.in_order(p.groups))} for p in by]
    return dict(sorted(found.items(), key=lambda item: list(map(dict.get, places, item[0]))))


def _comparison(fit: Fit) -> Comparison:
    separate = sum(group.log_likelihood for group in fit.groups.values())
    test = likelihood_ratio_test(min(fit.log_likelihood, separate), separate, len(fit.groups) - 1)
    is_too_sparse, is_rough = sparseness(fit.k, fit.n, [group.n for group in fit.groups.values()])
    clustered = None
    for term in fit.model.terms if fit.model else ():
        if term.statistic is not None and term.denominator_df and term.p_value is not None:
            clustered = ClusteredTest(term.statistic, term.denominator_df, term.p_value)
    p_value = None if is_too_sparse else test.p_value
    return Comparison(separate, test.statistic, test.df, p_value, is_rough, clustered)


def _fit_samples(samples: list[Cells], level: float) -> list[Fit]:
    fits = _fit_each([_total(cells.values()) for cells in samples], level)
    places = [at for at, cells in enumerate(samples) if len(cells) > 1 and all(map(str, cells))]
    ends = groups.clustered_intervals((samples[at] for at in places), level)
    for at, interval in zip(places, ends, strict=True):
        error = groups.clustered_standard_error(samples[at])
        fits[at] = replace(fits[at], clustered=Clustered(len(samples[at]), error, interval))
    return fits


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


def _total(parts: Iterable[Counts]) -> Counts:
    return Counts(*map(sum, zip(*parts, strict=True)))
