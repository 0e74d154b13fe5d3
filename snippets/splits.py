"""The corpus split into groups, each with its estimate and an interval clustered by document."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from snippets import corpus, groups, intervals

MAX_GROUPS = 12
_TOKENS_PER_RUN = 50


class Group(NamedTuple):
    """A group's counts. `low` and `high` are None where no interval can be computed."""

    name: str
    k: int
    n: int
    low: float | None
    high: float | None


def by(column: str) -> list[Group]:
    """The groups of one column, lowest estimate first. Past 12, the rarest are put together.

    Examples:
        >>> [(group.name, group.k == group.n) for group in by("form")][-1]
        ('us', True)
    """
    counts = corpus.counts_by(column)
    values = sorted(counts, key=lambda value: -counts[value].n)
    common = values if len(values) <= MAX_GROUPS else values[: MAX_GROUPS - 1]
    found = [_group("I" if (column, v) == ("form", "i") else v, column, [v]) for v in common]
    found.sort(key=lambda group: (group.k / group.n, group.name.lower()))
    rest = values[len(common) :]
    return [*found, _group(f"{len(rest)} others", column, rest)] if rest else found


def _group(name: str, column: str, values: Collection[str]) -> Group:
    k, n = corpus.counts(**{column: values})
    if not corpus.has_documents():
        low, high = intervals.wilson(k, n)
        return Group(name, k, n, float(low), float(high))
    clusters = corpus.counts_by("document", **{column: values})
    if len(clusters) < 2:
        return Group(name, k, n, None, None)
    low, high = groups.clustered_interval(clusters)
    return Group(name, k, n, float(low), float(high))


def all_available() -> dict[str, list[Group] | list[corpus.Counts]]:
    """Every split that this corpus allows. A document is one cluster, so it has counts only."""
    found: dict[str, list[Group] | list[corpus.Counts]] = {
        "pooled": [_group("all tokens", "form", corpus.FORMS)],
        "form": by("form"),
        "relation": by("relation"),
    }
    if len(corpus.genres()) > 1:
        found["genre"] = by("genre")
    if corpus.has_documents():
        found["document"] = list(corpus.counts_by("document").values())
    return found


def predicted_by_form(**where: str) -> float:
    """The share of 1s if each of these tokens had the corpus-wide estimate for its form.

    Examples:
        >>> predicted_by_form(form="me")
        1.0
    """
    overall = groups.estimates(corpus.counts_by("form"))
    mix = corpus.counts_by("form", **where)
    return sum(overall[form] * n for form, (_, n) in mix.items()) / corpus.counts(**where).n


def documents() -> list[tuple[str, int, int]]:
    """Genre, k and n for each document; or for runs of 50 tokens, if no documents are marked."""
    if not corpus.has_documents():
        labels = corpus.labels()
        runs = np.split(labels, range(_TOKENS_PER_RUN, len(labels), _TOKENS_PER_RUN))
        return [("all", int(run.sum()), len(run)) for run in runs]
    return [
        (genre or "all", k, n)
        for genre in corpus.genres() or [""]
        for k, n in corpus.counts_by("document", genre=genre).values()
    ]
