"""The corpus split into groups, each with its estimate and an interval clustered by document."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from snippets import corpus, groups, intervals

MAX_GROUPS = 12
_TOKENS_PER_RUN = 50
_PRONOUNS = ("i me", "we us", "he him", "she her", "they them", "you", "it")


class Group(NamedTuple):
    """A group's counts. `low` and `high` are None where no interval can be computed."""

    name: str
    k: int
    n: int
    low: float | None
    high: float | None


def by(column: str, **where: str) -> list[Group]:
    """The groups of one column, lowest estimate first. Past 12, the rarest are put together.

    Other columns can filter the tokens, as they do in `corpus.counts`.

    Examples:
        >>> [(group.name, group.k == group.n) for group in by("form", upos="PRON")][-1]
        ('us', True)
    """
    counts = corpus.counts_by(column, **where)

    def group(name: str, values: Collection[str]) -> Group:
        return _group(name, {**where, column: values})

    values = sorted(counts, key=lambda value: -counts[value].n)
    common = values if len(values) <= MAX_GROUPS else values[: MAX_GROUPS - 1]
    found = [group("I" if (column, v) == ("form", "i") else v, [v]) for v in common]
    found.sort(key=lambda group: (group.k / group.n, group.name.lower()))
    rest = values[len(common) :]
    return [*found, group(f"{len(rest)} others", rest)] if rest else found


def _group(name: str, where: Mapping[str, Collection[str]]) -> Group:
    k, n = corpus.counts(**where)
    if not corpus.has_documents():
        low, high = intervals.wilson(k, n)
        return Group(name, k, n, float(low), float(high))
    clusters = corpus.counts_by("document", **where)
    if len(clusters) < 2:
        return Group(name, k, n, None, None)
    low, high = groups.clustered_interval(clusters)
    return Group(name, k, n, float(low), float(high))


def all_available() -> dict[str, list[Group] | list[corpus.Counts]]:
    """Every split that this corpus allows. A document is one cluster, so it has counts only."""
    found: dict[str, list[Group] | list[corpus.Counts]] = {
        "pooled": [_group("all tokens", {})],
        "form": by("form"),
        "relation": by("relation"),
    }
    if len(corpus.genres()) > 1:
        found["genre"] = by("genre")
    if corpus.has_documents():
        found["document"] = list(corpus.counts_by("document").values())
    return found


def predicted_by_pronoun(**where: str) -> float:
    """The share of 1s if each of these tokens had the corpus-wide estimate for its pronoun.

    *I* and *me* are one pronoun, as are *we* and *us*, and so on: were they kept apart, the
    prediction would be made from the very labels that it is to explain. Only tokens tagged `PRON`
    are used.

    Examples:
        >>> predicted_by_pronoun(form="me") == predicted_by_pronoun(form="i")
        True
    """
    overall = corpus.counts_by("form", upos="PRON")
    mix = corpus.counts_by("form", upos="PRON", **where)
    if not mix:
        raise ValueError("None of these tokens is tagged PRON, so there is nothing to predict.")
    expected = 0.0
    for forms in map(str.split, _PRONOUNS):
        if tokens := sum(mix[form].n for form in forms if form in mix):
            k, n = np.sum([overall[form] for form in forms if form in overall], axis=0)
            expected += tokens * float(k / n)
    return expected / sum(n for _, n in mix.values())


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
