"""A table's fit in words and points, ready for the page to show."""

from itertools import islice
from typing import Any

import numpy as np

from snippets import bernoulli, intervals, notes, report
from snippets._text import printable
from snippets.fit import Fit
from snippets.notation import written
from snippets.table import Outcome
from snippets.table.cells import quoted

MAX_GROUPS = 200
MAX_GROUPS_IN_A_SENTENCE = 4


def describe(fit: Fit, file: str) -> dict[str, Any]:
    """The parts of the result, by the names that the page gives them."""
    shown = dict(islice(fit.groups.items(), MAX_GROUPS))
    places = max(map(_places, [fit, *shown.values()]))
    to_quote = [_sentence(fit, places), *_cautions(fit), _on_groups(fit, places)]
    return {
        "title": printable(f"{file}: {_what(fit)}"),
        "facts": [
            ["k", written(fit.k)],
            ["n", written(fit.n)],
            ["Estimate", _share(fit.estimate, places)],
            ["95% interval", _interval(fit, places)],
        ],
        "notes": _printable([_about_interval(fit), *notes.about_counting(fit)]),
        "sentence": printable(" ".join(filter(None, to_quote))),
        "estimate": fit.estimate,
        "interval": fit.recommended[1],
        "curve": _curve(fit),
        "by": printable(fit.by or ""),
        "groups": [_group(name, group, fit, places) for name, group in shown.items()],
        "groupNotes": _printable(_about_groups(fit, shown)),
        "comparison": _comparison(fit),
        "comparisonNotes": _printable(notes.about_comparison(fit)),
    }


def _printable(texts: list[str]) -> list[str]:
    return list(map(printable, texts))


def _places(fit: Fit) -> int:
    return 3 if report.decimals(fit) == 4 and fit.n <= 2000 else report.decimals(fit)


def _share(value: Any, places: int) -> str:
    return written(int(value)) if value in (0, 1) else written(value, f".{places}f")


def _interval(fit: Fit, places: int) -> str:
    return " to ".join(_share(end, places) for end in fit.recommended[1])


def _p(value: float) -> str:
    return "p < .001" if value < 0.001 else f"p = {written(value, '.3f')}"


def _what(fit: Fit) -> str:
    assert fit.reading
    if isinstance(rule := fit.reading.rule, Outcome):
        return f"{quoted(rule.column)} is {quoted(rule.values[0])}"
    return f"{quoted(rule.k)} out of {quoted(rule.n)}"


def _about_interval(fit: Fit) -> str:
    wilson = "This is the Wilson interval, which assumes independent tokens."
    if not fit.cluster:
        return f"{wilson} If speakers or documents gave several tokens each, choose their column."
    if not fit.clustered:
        return f"{wilson} There is no clustered one, because {quoted(fit.cluster)} has one value."
    if fit.recommended[0] == "wilson":
        return (
            f"{wilson} The clustered one collapses on these data, since the clusters hardly "
            "differ or one label is very rare. So the true uncertainty may be greater."
        )
    clusters = fit.clustered.documents
    note = (
        f"The interval is clustered by {quoted(fit.cluster)}: it assumes that the "
        f"{clusters:,} clusters are independent, and not that their tokens are."
    )
    if clusters < notes.FEW_CLUSTERS:
        note += (
            f" Caution: with fewer than {notes.FEW_CLUSTERS} clusters it is only rough, "
            "and may be too narrow."
        )
    return note


def _sentence(fit: Fit, places: int) -> str:
    assert fit.reading
    if isinstance(rule := fit.reading.rule, Outcome):
        found = f"had the value {quoted(rule.values[0])} for {quoted(rule.column)}"
    else:
        found = f"were counted as {quoted(rule.k)}"
    method = "Wilson’s method, assuming independent tokens"
    if fit.clustered and fit.recommended[0] == "clustered":
        method = (
            f"clustered by {quoted(str(fit.cluster))}, with {fit.clustered.documents:,} clusters"
        )
    return (
        f"Of {fit.n:,} tokens, {fit.k:,} {found}, which gives a maximum likelihood estimate of "
        f"{_share(fit.estimate, places)} (95% confidence interval {_interval(fit, places)}; "
        f"{method})."
    )


def _cautions(fit: Fit) -> list[str]:
    """What a reader of the quotation needs, who will not see the notes on the page."""
    assert fit.reading
    cautions = []
    if fit.clustered and fit.clustered.documents < notes.FEW_CLUSTERS:
        is_clustered = fit.recommended[0] == "clustered"
        cautions += ["With so few clusters, the interval is only rough."] * is_clustered
    if rows := fit.reading.left_out:
        what = "outcome" if isinstance(fit.reading.rule, Outcome) else "counts"
        were = "row was" if rows == 1 else "rows were"
        cautions.append(f"A further {rows:,} {were} left out for having no {what}.")
    return cautions


def _on_groups(fit: Fit, places: int) -> str:
    if not (test := fit.comparison):
        return ""
    shares = [
        f"{_share(group.estimate, places)} for {quoted(name)} ({group.k:,} of {group.n:,})"
        for name, group in sorted(fit.groups.items(), key=lambda item: item[1].estimate)
    ]
    if len(shares) <= MAX_GROUPS_IN_A_SENTENCE:
        spread = f"the estimates were {', '.join(shares[:-1])} and {shares[-1]}"
    else:
        spread = f"the {len(shares):,} estimates ran from {shares[0]} to {shares[-1]}"
    sentence = f"By {quoted(str(fit.by))}, {spread}."

    if clustered := test.clustered:
        p_value, how = clustered.p_value, "with the Rao–Scott correction for clusters"
        statistic = f"F({test.df:,}, {clustered.denominator_df:,.1f}) = {clustered.f:,.2f}"
    elif test.p_value is not None and not fit.cluster:
        p_value, how = test.p_value, "assuming independent tokens"
        statistic = f"χ²({test.df:,}) = {test.statistic:,.2f}"
    else:
        return sentence
    rough = " Counts this small make the test only rough." * test.is_rough
    verdict = "fitted" if p_value < 0.05 else "did not fit"
    return (
        f"{sentence} A probability for each group {verdict} significantly better than one for "
        f"all (likelihood-ratio test {how}, {statistic}, {_p(p_value)}).{rough}"
    )


def _curve(fit: Fit) -> list[list[float]]:
    ends = np.array([intervals.likelihood(fit.k, fit.n, 0.9999), fit.recommended[1]])
    margin = np.ptp(ends[1]) / 6
    low, high = min(ends[0, 0], ends[1, 0] - margin), max(ends[0, 1], ends[1, 1] + margin)
    pi = np.union1d(np.linspace(max(low, 0), min(high, 1), 200), fit.estimate)
    points = np.transpose([pi, bernoulli.log_likelihood(pi, fit.k, fit.n)])
    return [[float(x), float(y)] for x, y in points if np.isfinite(y)]


def _group(name: str, group: Fit, whole: Fit, places: int) -> dict[str, Any]:
    mark = "*" if whole.cluster and group.recommended[0] == "wilson" else ""
    counts = [written(group.k), written(group.n), _share(group.estimate, places)]
    return {
        "cells": [printable(name), *counts, _interval(group, places) + mark],
        "estimate": group.estimate,
        "interval": group.recommended[1],
    }


def _about_groups(fit: Fit, shown: dict[str, Fit]) -> list[str]:
    remarks = []
    if len(shown) < len(fit.groups):
        remarks.append(f"These are the {len(shown)} largest of {len(fit.groups):,} groups.")
    if not fit.cluster:
        return [*remarks, "These are Wilson intervals, which assume independent tokens."]
    remarks.append(f"The intervals are clustered by {quoted(fit.cluster)}.")
    sizes = [group.clustered.documents for group in shown.values() if group.clustered]
    if sizes and min(sizes) < notes.FEW_CLUSTERS:
        remarks.append(f"They are rough where clusters are few, and one group has {min(sizes)}.")
    if any(group.recommended[0] == "wilson" for group in shown.values()):
        remarks.append(
            "* A Wilson interval, which assumes independent tokens: this group lies in one "
            "cluster, or its clustered interval collapses."
        )
    return remarks


def _comparison(fit: Fit) -> list[list[str]]:
    if not (test := fit.comparison):
        return []
    rows = [
        ["Log-likelihood with one π for all", written(fit.log_likelihood, ",.2f")],
        [f"With a π for each of {test.df + 1:,} groups", written(test.log_likelihood, ",.2f")],
        [f"Twice the gain, on {test.df:,} df", written(test.statistic, ",.2f")],
    ]
    if test.p_value is not None:
        rows.append(["If tokens are independent", _p(test.p_value)])
    if test.clustered:
        effect = written(test.clustered.design_effect, ",.2f")
        rows.append([f"Clustered, with a design effect of {effect}", _p(test.clustered.p_value)])
    return rows
