"""A fit as text for a terminal, or as JSON."""

import json
import math
import textwrap
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from snippets import notes
from snippets._text import printable
from snippets.corpus.rules import Feature
from snippets.fit import Fit
from snippets.intervals import Interval
from snippets.split_model import Comparison
from snippets.table import CountColumns, Outcome
from snippets.table.cells import quoted


def as_json(fit: Fit) -> str:
    """The fit as one JSON object, at full precision."""
    record = _record(fit)
    if fit.missing_feature is not None:
        record["missing_feature"] = fit.missing_feature
    if reading := fit.reading:
        record |= {"left_out": reading.left_out, "cluster": fit.cluster}
        if not isinstance(reading.rule, CountColumns):
            record |= {"ones": reading.ones, "zeros": reading.zeros}
    if fit.by:
        record["by"] = fit.by
        record["groups"] = {name: _record(group) for name, group in fit.groups.items()}
        record["comparison"] = fit.comparison and asdict(fit.comparison)
    return json.dumps(record, indent=2, allow_nan=False)


def as_text(fit: Fit) -> str:
    """The fit as aligned tables, followed by what a reader should know about them."""
    sections = [_summary(fit), _intervals(fit)]
    if fit.groups:
        sections.append(_groups(fit))
    if fit.comparison:
        sections.append(_comparison(fit, fit.comparison))
    for remarks in (notes.about_counting(fit), [_assumptions(fit)], notes.about_comparison(fit)):
        sections.append("\n".join(textwrap.fill(printable(note), 78) for note in remarks))
    return "\n\n".join(filter(None, sections))


def percent(level: float) -> str:
    """A level as a percentage.

    Examples:
        >>> percent(0.95), percent(0.999)
        ('95%', '99.9%')
    """
    return f"{level * 100:.12g}%"


def decimals(fit: Fit) -> int:
    """Enough decimal places to tell the ends of an interval apart, and never fewer than four."""
    low, high = fit.intervals["exact"]
    return max(4, 1 - math.floor(math.log10(max(float(high - low), 1e-15))))


def _record(fit: Fit) -> dict[str, Any]:
    names = ("k", "n", "estimate", "log_likelihood", "standard_error", "level", "intervals")
    record = {name: getattr(fit, name) for name in names}
    return record | {"clustered": fit.clustered and asdict(fit.clustered)}


def _summary(fit: Fit) -> str:
    places = decimals(fit)
    k_means = n_means = ""
    if isinstance(fit.rule, Feature):
        k_means, n_means = f"with {fit.rule.feature}", f"words tagged {fit.rule.upos}"
    elif fit.rule:
        k_means, n_means = "with the heuristic accusative label", "English pronoun forms"
    elif fit.reading and isinstance(rule := fit.reading.rule, Outcome):
        k_means = f"where {quoted(rule.column)} is {' or '.join(map(quoted, rule.values))}"
        n_means = "rows with an outcome"
    elif fit.reading and isinstance(rule := fit.reading.rule, CountColumns):
        k_means, n_means = f"the sum of {quoted(rule.k)}", f"the sum of {quoted(rule.n)}"
    rows = [
        ("k", f"{fit.k:,}", k_means),
        ("n", f"{fit.n:,}", n_means),
        ("estimate", f"{fit.estimate:.{places}f}", "k / n"),
        ("log-likelihood", f"{fit.log_likelihood:,.2f}", "of the labels, at the estimate"),
        ("standard error", f"{fit.standard_error:.{places}f}", "if tokens are independent"),
    ]
    if fit.clustered:
        error, clusters = fit.clustered.standard_error, fit.clustered.documents
        rows.append(
            (
                "standard error",
                f"{error:.{places}f}",
                f"clustered by {fit.cluster} ({clusters:,} {_clusters(fit)})",
            )
        )
    return _table(rows, "<><")


def _intervals(fit: Fit) -> str:
    names = {"wald": "Wald", "wilson": "Wilson"}
    places = decimals(fit)

    def row(name: str, interval: Interval, *, is_clipped: bool) -> tuple[str, ...]:
        low, high = interval
        remark = ""
        if low == high:
            remark = "no width: do not use it here"
        elif is_clipped and (low == 0 or high == 1):
            remark = "clipped to [0, 1]"
        return name, f"{low:.{places}f}", f"{high:.{places}f}", remark

    rows: list[tuple[str, ...]] = [(f"{percent(fit.level)} interval", "low", "high", "")]
    for name, interval in fit.intervals.items():
        rows.append(row(names.get(name, name), interval, is_clipped=name == "wald"))
    if fit.clustered:
        rows.append(row("clustered", fit.clustered.interval, is_clipped=True))
    return _table(rows, "<>><")


def _groups(fit: Fit) -> str:
    places = max(map(decimals, fit.groups.values()))
    show_clustered = any(group.clustered for group in fit.groups.values())
    # The name comes last, where wide and right-to-left scripts cannot move the numbers.
    rows = [["k", "n", "estimate", f"{percent(fit.level)} Wilson", "clustered SE", str(fit.by)]]
    for name, group in fit.groups.items():
        low, high = group.intervals["wilson"]
        rows.append(
            [
                f"{group.k:,}",
                f"{group.n:,}",
                f"{group.estimate:.{places}f}",
                f"{low:.{places}f} to {high:.{places}f}",
                f"{group.clustered.standard_error:.{places}f}" if group.clustered else "-",
                name,
            ]
        )
    if show_clustered:
        return _table(rows, ">>>>><")
    return _table([[*row[:4], row[5]] for row in rows], ">>>><")


def _comparison(fit: Fit, test: Comparison) -> str:
    rows = [
        ("pooled model", f"{fit.log_likelihood:,.2f}", "log-likelihood with 1 parameter"),
        ("split model", f"{test.log_likelihood:,.2f}", f"with {test.df + 1:,} parameters"),
        ("twice the gain", f"{test.statistic:,.2f}", f"likelihood-ratio test, {test.df:,} df"),
    ]
    if test.p_value is not None:
        rows.append(("p", _p(test.p_value), "if tokens are independent"))
    if clustered := test.clustered:
        how = f"F({test.df:,}, {clustered.denominator_df:,.1f}) = {clustered.f:,.2f}"
        effect = f"design effect {clustered.design_effect:,.2f}"
        rows.append(("p", _p(clustered.p_value), f"clustered: {how}, {effect}"))
    return _table(rows, "<><")


def _p(value: float) -> str:
    return "< 0.0001" if value < 0.0001 else f"{value:.4f}"


def _clusters(fit: Fit) -> str:
    return "clusters" if fit.reading else "documents"


def _assumptions(fit: Fit) -> str:
    independence = "The Wald, Wilson, exact and likelihood intervals assume independent tokens."
    return f"{independence} {_about_clustering(fit)}".strip()


def _about_clustering(fit: Fit) -> str:
    if fit.clustered:
        rough = ", and is rough with so few" if fit.clustered.documents < notes.FEW_CLUSTERS else ""
        return f"The clustered interval assumes only independent {_clusters(fit)}{rough}."
    if fit.reading and fit.cluster:
        return f"There is no clustered standard error, because {quoted(fit.cluster)} has one value."
    if fit.reading:
        return "If speakers or documents gave several tokens each, name them with --cluster."
    if fit.outside_documents is None:
        return ""
    if fit.outside_documents == fit.n:
        reason = "no '# newdoc' line marks documents"
    elif fit.outside_documents:
        reason = f"of the n words, {fit.outside_documents:,} came before any '# newdoc' line"
    else:
        reason = "all n words are in one document"
    return f"There is no clustered standard error, because {reason}."


def _table(rows: Sequence[Sequence[str]], alignments: str) -> str:
    """Columns padded to their widest cell, except the last, which is free text."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    widths[-1] = 0
    lines = (
        "  ".join(
            f"{cell:{side}{width or ''}}"
            for cell, side, width in zip(row, alignments, widths, strict=True)
        )
        for row in rows
    )
    return "\n".join(printable(line).rstrip() for line in lines)
