"""The report as text for a terminal, or as JSON."""

import json
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from snippets._text import printable
from snippets.fit.in_r import glmer_call
from snippets.fit.numbers import decimals, percent
from snippets.fit.report import Report, report
from snippets.fit.result import Fit
from snippets.table import Outcome

_PLACES = 4


def as_json(fit: Fit) -> str:
    """The fit as one JSON object, at full precision."""
    record = _record(fit)
    if fit.missing_feature is not None:
        record["missing_feature"] = fit.missing_feature
    if reading := fit.reading:
        reasons = [reason._asdict() for reason in reading.reasons]
        record |= {"left_out": reading.left_out, "reasons": reasons, "cluster": fit.cluster}
        if isinstance(reading.rule, Outcome):
            record |= {"ones": reading.ones, "zeros": reading.zeros}
    if fit.by:
        record["by"] = fit.by
        record["groups"] = {name: _record(group) for name, group in fit.groups.items()}
        record["rates"] = {
            ":".join(columns): {":".join(names): _record(group) for names, group in rates.items()}
            for columns, rates in list(fit.rates.items())[1:]
        }
        record["comparison"] = fit.comparison and asdict(fit.comparison)
    if fit.data and fit.data.predictors:
        names = ("log_likelihood", "cluster_sd", "coefficients", "terms")
        record["model"] = fit.model and {k: v for k, v in asdict(fit.model).items() if k in names}
    told = report(fit)
    record |= {"notes": [*told.notes, *_cautions(fit, told)], "sentence": told.sentence}
    return json.dumps(record, indent=2, allow_nan=False)


def as_text(fit: Fit) -> str:
    """The fit as the command prints it."""
    told = report(fit, format, _PLACES)
    parts = [printable(told.title), _table(told.facts, "<<"), _prose(told.notes)]
    parts += [_prose([note]) for note in _cautions(fit, told)]
    for section in told.sections:
        parts.append(printable(f"{section.title}: {section.test}".removesuffix(": ")))
        for columns, rows in (
            (told.rate_columns, section.rates),
            (told.effect_columns, section.effects),
        ):
            # The name comes last, where wide and right-to-left scripts cannot move the numbers.
            turned = [[*row[1:], row[0]] for row in [["", *columns], *rows]]
            parts.append(_table(turned, ">>>><") if rows else "")
        parts.append(_prose(section.notes))
    parts += [_prose([told.model]), _if_independent(fit), _prose([f"To quote: {told.sentence}"])]
    if fit.model and fit.reading and fit.cluster:
        parts.append(f"To go on in R, with lme4:\n{glmer_call(fit)}")
    return "\n\n".join(filter(None, parts))


def _cautions(fit: Fit, told: Report) -> Iterator[str]:
    for text, advice, answers in told.cautions:
        yield "\n".join([f"{text} {advice}".strip(), *map(str, answers if fit.reading else ())])


def _record(fit: Fit) -> dict[str, Any]:
    names = ("k", "n", "estimate", "log_likelihood", "standard_error", "level", "intervals")
    record = {name: getattr(fit, name) for name in names}
    recommended = dict(zip(("method", "interval"), fit.recommended, strict=True))
    return record | {
        "clustered": fit.clustered and asdict(fit.clustered),
        "recommended": recommended,
    }


def _if_independent(fit: Fit) -> str:
    """The lesson's own numbers, to check a calculation by."""
    places, names = decimals(fit, _PLACES), {"wald": "Wald", "wilson": "Wilson"}
    rows = [
        ("log-likelihood", f"{fit.log_likelihood:,.2f}", "", ""),
        ("standard error", f"{fit.standard_error:.{places}f}", "", ""),
    ]
    for name, (low, high) in fit.intervals.items():
        remark = "clipped to [0, 1]" * (name == "wald" and (low == 0 or high == 1))
        remark = "no width: do not use it here" if low == high else remark
        rows.append((names.get(name, name), f"{low:.{places}f}", f"{high:.{places}f}", remark))
    heading = (
        f"For checking only: one π, independent tokens, and four {percent(fit.level)} intervals"
    )
    return f"{heading}\n{_table(rows, '<>><')}"


def _prose(notes: Sequence[str]) -> str:
    """An option to copy is on a line of its own, and is never broken."""
    lines = (printable(line) for note in notes for line in note.split("\n"))
    return "\n".join(line if " add --" in line else textwrap.fill(line, 78) for line in lines)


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
