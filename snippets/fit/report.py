"""The one report of a fit. The command, the JSON, the plot and the page only lay it out."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from snippets import bernoulli, intervals
from snippets.corpus.rules import Feature
from snippets.fit import design, sentence
from snippets.fit.numbers import (
    Write,
    decimals,
    effect_places,
    is_open,
    percent,
    ratio,
    share,
    tested,
)
from snippets.fit.result import Caution, Coefficient, Fit, Predictor, Term
from snippets.notation import written
from snippets.table import Outcome, Reading
from snippets.table.cells import is_number
from snippets.table.questions import joined, quoted, rows_named
from snippets.table.workbooks import UNSAVED_FORMULAS

MOST_NUMBERS_LISTED = 50
MOST_DRAWN = 30
_LONGEST_LABEL = 44


class Mark(NamedTuple):
    label: str
    value: float
    interval: tuple[float, float] | None


class Picture(NamedTuple):
    """Dots with bars, beside a dashed line."""

    caption: str
    axis: str
    reference: float
    marks: list[Mark]


@dataclass
class Section:
    """A predictor or an interaction. Each row of a table starts with its name."""

    title: str
    test: str
    rates: list[list[str]]
    effects: list[list[str]]
    notes: list[str]
    pictures: list[Picture]


@dataclass
class Report:
    title: str
    facts: list[tuple[str, str]]
    notes: list[str]  # on the interval, and on what was counted
    cautions: list[Caution]
    model: str
    sections: list[Section]
    rate_columns: list[str]
    effect_columns: list[str]
    sentence: str


def report(fit: Fit, write: Write = written, least_places: int = 3) -> Report:
    """`write` formats the numbers of the facts and the tables."""
    level, places = percent(fit.level), decimals(fit, least_places)
    facts = [
        ("k", f"{fit.k:,}"),
        ("n", f"{fit.n:,}"),
        ("Estimate", share(fit.estimate, places, write)),
        (f"{level} interval", _ends(fit, places, write)),
    ]
    terms = design.terms(fit.data) if fit.data else {}
    lone = {p.name: [p] for p in fit.data.predictors if p.groups} if fit.data else {}
    return Report(
        _title(fit),
        facts,
        [_about_interval(fit), *_about_counting(fit), *_about_clusters(fit)],
        fit.cautions,
        _about_model(fit, write),
        [_section(fit, name, parts, write, least_places) for name, parts in (lone | terms).items()],
        ["k", "n", "Estimate", f"{level} interval"],
        ["Log-odds", f"{level} interval", "Odds ratio", f"{level} interval"],
        sentence.to_quote(fit),
    )


def _ends(fit: Fit, places: int, write: Write) -> str:
    return " to ".join(share(end, places, write) for end in fit.recommended[1])


def _title(fit: Fit) -> str:
    if isinstance(fit.rule, Feature):
        return f"{fit.rule.feature} among words tagged {fit.rule.upos}"
    if fit.rule:
        return "The heuristic accusative label among English pronoun forms"
    if not fit.reading:
        return "Two counts"
    if isinstance(rule := fit.reading.rule, Outcome):
        return f"{quoted(rule.column)} is {joined(map(quoted, rule.values), last='or')}"
    return (
        f"{quoted(rule.k)}"
        f" {f'out of {quoted(rule.n)}' if rule.n else f'against {quoted(str(rule.zeros))}'}"
    )


def _about_interval(fit: Fit) -> str:
    if fit.clustered:
        return (
            f"Report this interval. It is clustered by {quoted(str(fit.cluster))}: it assumes that"
            f" the {fit.clustered.documents:,} clusters are independent, and not that their tokens"
            " are."
        )
    note = "Report this interval. It is Wilson’s, which assumes independent tokens."
    if fit.reading and not fit.cluster:
        return (
            f"{note} If speakers or documents gave several tokens each, name that column as the"
            " cluster."
        )
    if fit.reading:
        cause = f"{quoted(str(fit.cluster))} has one value"
    elif fit.outside_documents is None:
        return note
    elif fit.outside_documents == fit.n:
        cause = "no '# newdoc' line marks documents"
    elif fit.outside_documents:
        cause = f"of the n words, {fit.outside_documents:,} came before any '# newdoc' line"
    else:
        cause = "all n words are in one document"
    return f"{note} There is no clustered one, because {cause}."


def _about_counting(fit: Fit) -> Iterator[str]:
    if isinstance(fit.rule, Feature):
        note = (
            f"Words with no {fit.rule.name} feature at all: {fit.missing_feature:,} of {fit.n:,}."
        )
        yield note + " They count in n and not in k." * bool(fit.missing_feature)
    if reading := fit.reading:
        yield from _about_reading(reading, [*reading.ones, *reading.zeros, *fit.groups])


def _about_reading(reading: Reading, names: list[str]) -> Iterator[str]:
    def values(tokens: Mapping[str, int]) -> str:
        return joined(f"{quoted(name) if name else 'empty'} ({n:,})" for name, n in tokens.items())

    if reading.header > 1:
        yield f"The table begins in row {reading.header}."
    if isinstance(reading.rule, Outcome):
        yield (
            f"Counted as 1: {values(reading.ones)}. Counted as 0:"
            f" {values(reading.zeros) or 'nothing'}."
        )
    if reading.weight:
        yield f"Each row stands for as many tokens as {quoted(reading.weight)} says."
    for reason, rows, first in reading.reasons:
        note = f"Left out: {rows:,} row{'s' * (rows > 1)} {reason} ({rows_named(first, rows)})."
        may_be_formula = reading.format.sheet and reason.startswith("with no")
        yield f"{note} {UNSAVED_FORMULAS}" if may_be_formula else note
    if reading.format.sheet:
        yield (
            f"The sheet is {quoted(reading.format.sheet)}. Its rows count even if a filter hides"
            " them."
        )
    if reading.format.is_legacy and not "".join(names).isascii():
        yield (
            f"The file is not UTF-8, and was read as {reading.format.encoding}. "
            "If letters look wrong, save it as CSV UTF-8."
        )


def _about_clusters(fit: Fit) -> Iterator[str]:
    """A misspelt speaker is among the smallest, and a code for "unknown" often the largest."""
    if fit.clustered and fit.reading and fit.data:
        sizes: Counter[str] = Counter()
        for cluster, n in zip(fit.data.clusters or (), fit.data.n, strict=True):
            sizes[cluster] += n
        largest, *rest = (f"{quoted(name)} ({n:,})" for name, n in sizes.most_common())
        yield (
            f"The largest cluster is {largest}, and the smallest {'are' if rest[1:] else 'is'}"
            f" {joined(rest[:-6:-1])}."
        )


def _about_model(fit: Fit, write: Write) -> str:
    if not (model := fit.model):
        return ""
    note = (
        "The model is a logistic regression, with a log-likelihood of"
        f" {write(model.log_likelihood, ',.2f')}."
    )
    if model.cluster_sd is None:
        return f"{note} Its likelihood-ratio tests and its intervals assume independent tokens."
    return (
        f"{note} It has an intercept for each value of {quoted(str(fit.cluster))}, with σ ="
        f" {write(model.cluster_sd, '.2f')}, so an effect is that for one and the same cluster."
        " Each error is the larger of the model’s own and the jackknife’s. There is no second kind"
        " of cluster, and no random slope."
    )


def _section(fit: Fit, name: str, predictors: list[Predictor], write: Write, least: int) -> Section:
    terms = {term.name: term for term in fit.model.terms} if fit.model else {}
    coefficients = [c for c in fit.model.coefficients if c.term == name] if fit.model else []
    columns = tuple(predictor.column for predictor in predictors)
    title = " × ".join(columns)
    section = Section(title, tested(terms[name]) if name in terms else "", [], [], [], [])
    rates = {" · ".join(groups): group for groups, group in fit.rates.get(columns, {}).items()}
    if len(rates) > MOST_NUMBERS_LISTED and all(map(is_number, rates)):
        section.notes.append(f"Its {len(rates):,} numbers are not listed.")
    elif rates:
        _add_rates(section, fit, rates, write, least)
    if coefficients:
        _add_effects(section, fit, predictors, coefficients, write)
        section.notes += _about_effects(fit, predictors, terms)
    return section


def _add_rates(section: Section, fit: Fit, rates: dict[str, Fit], write: Write, least: int) -> None:
    places = max(decimals(group, least) for group in rates.values())
    is_plain = {name: bool(fit.clustered) and not group.clustered for name, group in rates.items()}
    section.rates = [
        [
            name,
            f"{g.k:,}",
            f"{g.n:,}",
            share(g.estimate, places, write),
            _ends(g, places, write) + "*" * is_plain[name],
        ]
        for name, g in rates.items()
    ]
    if any(is_plain.values()):
        section.notes.append(
            "* Wilson’s interval. This group lies in one cluster, and says nothing of others."
        )
    marks = [Mark(name, g.estimate, _pair(g.recommended[1])) for name, g in rates.items()]
    kind = f"intervals clustered by {fit.cluster}" if fit.clustered else "Wilson intervals"
    caption = (
        f"Estimates by {section.title}, with {percent(fit.level)} {kind}. The dashed line is the"
        " estimate for all."
    )
    section.pictures.append(_picture(caption, "estimate of π", fit.estimate, marks))


def _add_effects(
    section: Section,
    fit: Fit,
    predictors: list[Predictor],
    coefficients: list[Coefficient],
    write: Write,
) -> None:
    marks = []
    for each in coefficients:
        steps = {"slope": "each further 1", "log_slope": "each doubling"}
        label = " · ".join(g or steps[p.kind] for p, g in zip(predictors, each.groups, strict=True))
        spec, ends = f",.{effect_places(each)}f", _pair(each.interval) if each.interval else ()
        ratios = " to ".join(ratio(end, each, write) for end in ends)
        section.effects.append(
            [
                label,
                write(each.estimate, spec),
                " to ".join(write(end, spec) for end in ends) or "none",
                ratio(each.estimate, each, write),
                "too wide to use" if is_open(each) else ratios or "none",
            ]
        )
        marks.append(Mark(label, each.estimate, ends or None))
    caption = (
        f"Effects of {section.title}, with {percent(fit.level)} intervals. The dashed line is no"
        " effect."
    )
    section.pictures.append(_picture(caption, "effect in log-odds", 0, marks))


def _about_effects(fit: Fit, predictors: list[Predictor], terms: dict[str, Term]) -> Iterator[str]:
    assert fit.data
    if predictors[1:]:
        first, second = (quoted(predictor.column) for predictor in predictors)
        yield (
            f"This is what is added to the effect of {first} as {second} changes, and the other way"
            " round."
        )
        return
    [predictor] = predictors
    if predictor.groups:
        note = f"Each effect is measured against {quoted(predictor.groups[0])}"
    else:
        note = "The log-odds are taken to follow a straight line"
    if len(terms) == 1:
        yield f"{note}."
    else:
        raw = " The estimates of π are plain shares, with nothing held fixed." * bool(
            predictor.groups
        )
        yield f"{note}, with the other predictors held fixed.{raw}"
    partners = {
        c for other in terms.values() if predictor.column in other.columns for c in other.columns
    }
    if others := [p for p in fit.data.predictors if p.column in partners - {predictor.column}]:
        zero = {"slope": "0", "log_slope": "1"}
        where = joined(
            f"{quoted(p.column)} is {quoted(p.groups[0]) if p.groups else zero[p.kind]}"
            for p in others
        )
        yield (
            f"Because of the interaction, that is the effect where {where}. The test is from the"
            " model without the interaction."
        )


def _pair(interval: Any) -> tuple[float, float]:
    return float(interval[0]), float(interval[1])


def _picture(caption: str, axis: str, reference: float, marks: list[Mark]) -> Picture:
    if len(marks) > MOST_DRAWN:
        caption += f" These are the first {MOST_DRAWN} of {len(marks):,}."
    half, marks = _LONGEST_LABEL // 2, marks[:MOST_DRAWN]
    # Paths and document ids tend to differ at either end, so the middle goes.
    labels = [
        m.label if len(m.label) <= 2 * half else f"{m.label[:half]}…{m.label[1 - half :]}"
        for m in marks
    ]
    if len(set(labels)) < len(labels):
        labels = [f"{row}. {label}" for row, label in enumerate(labels, 1)]
    return Picture(
        caption, axis, reference, [m._replace(label=x) for m, x in zip(marks, labels, strict=True)]
    )


def curve(fit: Fit) -> list[list[float]]:
    """The log-likelihood near its peak, as far out as the interval reaches."""
    ends = np.array([intervals.likelihood(fit.k, fit.n, 0.9999), fit.recommended[1]])
    margin = np.ptp(ends[1]) / 6
    low, high = min(ends[0, 0], ends[1, 0] - margin), max(ends[0, 1], ends[1, 1] + margin)
    pi = np.union1d(np.linspace(max(low, 0), min(high, 1), 200), fit.estimate)
    points = np.transpose([pi, bernoulli.log_likelihood(pi, fit.k, fit.n)])
    return [[float(x), float(y)] for x, y in points if np.isfinite(y)]
