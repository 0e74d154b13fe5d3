"""Plain words for hard data: what is wrong, and what she can do."""

from collections.abc import Mapping, Sequence

from snippets.fit.design import Spread, width
from snippets.fit.result import Caution, Data, Predictor, Term
from snippets.notation import written
from snippets.table.cells import is_number
from snippets.table.questions import Answer, joined, listed, quoted

MOST_NAMED = 5

ONE_LABEL = Caution("Every label is the same, so there is nothing to compare.")
NOTHING_LEFT = Caution(
    "No model was fitted, because the predictors sort the labels all but perfectly.",
    "Report the rates. Check that no predictor follows from the outcome.",
)
NO_VARIATION = Caution(
    "σ is estimated at 0: the clusters differ no more than chance would make them.",
    "That does not show that they are alike, so keep them in the model. The tests still hold.",
)


def term_words(predictors: Sequence[Predictor]) -> str:
    columns = listed(predictor.column for predictor in predictors)
    return f"the interaction of {columns}" if predictors[1:] else columns


def too_many(count: int, what: str, most: int) -> Caution:
    return Caution(
        f"No model was fitted, because it would have {count:,} {what}, and the limit is {most:,}.",
        "Merge rare values, choose fewer rows, or make a column with many values the cluster.",
    )


def too_few_clusters(count: int) -> Caution:
    return Caution(
        f"No model was fitted, because {count} cluster{' is' if count == 1 else 's are'} too few "
        "to tell a predictor's effect from chance differences between clusters.",
        "To describe just these few, name no cluster, and add its column as a predictor.",
    )


def say_the_same(columns: list[str]) -> Caution:
    if len(columns) < 2:
        return Caution(f"No model was fitted, because {listed(columns)} hardly varies.")
    return Caution(
        f"No model was fitted, because {listed(columns)} say the same thing, in whole or in part: "
        "one follows from the rest, so their effects cannot be told apart.",
        "Drop one of them. If one names speakers or words, make that the cluster.",
    )


def no_convergence(cause: str) -> Caution:
    return Caution(
        f"No model was fitted. {cause}",
        "Report the rates and their intervals, or try fewer predictors. If each cluster keeps to "
        "one label, give each a single row, and name no cluster.",
    )


def no_estimate(predictors: Sequence[Predictor]) -> Caution:
    return Caution(
        f"For {term_words(predictors)}, some effects have no finite estimate: a combination of "
        "values has no tokens, or sorts the labels perfectly.",
        "Merge rare values, or drop a predictor or the interaction.",
    )


def about_predictors(data: Data) -> list[Caution]:
    notes = []
    for predictor in data.predictors:
        column, count = quoted(predictor.column), len(set(predictor.values))
        if count == 1:
            notes.append(Caution(f"{column} has only one value, so there is nothing to compare."))
        elif count > 4 and predictor.groups and all(map(is_number, predictor.groups)):
            notes.append(
                Caution(
                    f"{column} holds numbers, and each of the {count:,} was taken as a group.",
                    "If they measure something, a slope uses their order, and needs one"
                    " coefficient.",
                    (Answer("fit a slope instead", {"slope": [predictor.column]}),),
                )
            )
    return notes


def about_groups(
    terms: Mapping[str, Sequence[Predictor]],
    spreads: Mapping[str, Mapping[tuple[str, ...], Spread]],
) -> list[Caution]:
    notes = []
    for term, groups in spreads.items():
        predictors = terms[term]
        lone = {g: s for g, s in groups.items() if s.has_both and s.sole_cluster is not None}
        for found, cause, effect in [
            ([g for g in groups if not groups[g].k], "only 0s", "no finite estimate"),
            ([g for g in groups if groups[g].k == groups[g].n], "only 1s", "no finite estimate"),
            (
                [g for g in lone if len(lone[g].with_ones | lone[g].with_zeros) == 1],
                "tokens in only one cluster",
                "no interval or test: it may be that cluster's own habit",
            ),
            (
                [g for g in lone if len(lone[g].with_ones | lone[g].with_zeros) > 1],
                "all its 1s or all its 0s in one cluster",
                "no interval or test",
            ),
        ]:
            if found:
                notes.append(_about_values(predictors, sorted(found), cause, effect))
    return notes


def _about_values(
    predictors: Sequence[Predictor], found: list[tuple[str, ...]], cause: str, effect: str
) -> Caution:
    names = joined((" with ".join(map(quoted, groups)) for groups in found), MOST_NAMED)
    have = "each have" if found[1:] else "has"
    text = f"In {term_words(predictors)}, {names} {have} {cause}, so its effect has {effect}."
    is_few = len(predictors) == 1 and len(found) <= min(MOST_NAMED, width(predictors) - 1)
    leaving = {"without": {predictors[0].column: [name for name, *_ in found]}}
    return Caution(
        text,
        "Report the rate and its interval, or merge the value with a like one.",
        (Answer("leave those rows out", leaving),) * is_few,
    )


def about_counts(
    predictors: Sequence[Predictor], is_too_sparse: bool, is_rough: bool
) -> list[Caution]:
    if is_too_sparse:
        text = (
            f"There is no p-value for {term_words(predictors)}, because too few tokens have each"
            " label."
        )
        return [Caution(text, "Merge small groups, or leave them out.")]
    return [
        Caution(f"Counts this small make the test of {term_words(predictors)} only rough.")
    ] * is_rough


def about_test(term: Term, predictors: Sequence[Predictor]) -> list[Caution]:
    words = term_words(predictors)
    if term.p_value is None:
        cause = (
            "the clusters are too few for so many values"
            if term.df
            else "no effect of it can be both estimated and checked in a second cluster"
        )
        advice = (
            "Compare the rates and their intervals. A test needs more clusters, or fewer values."
        )
        return [Caution(f"There is no p-value for {words}, because {cause}.", advice)]
    is_partial = term.df < width(predictors)
    return [
        Caution(f"The test of {words} covers only the values that have an interval.")
    ] * is_partial


def turns_on(
    cluster: object,
    share: float,
    predictors: Sequence[Predictor],
    groups: tuple[str, ...],
    estimate: float,
    without: float,
) -> Caution:
    effect = " with ".join(quoted(g or p.column) for p, g in zip(predictors, groups, strict=True))
    return Caution(
        f"The effect of {effect} turns on {quoted(str(cluster))}, which has {share:.0%} of the"
        f" tokens: it is {written(estimate, '.2f')} in log-odds with that cluster, and"
        f" {written(without, '.2f')} without.",
        "Look at that cluster's tokens, and report both.",
    )
