"""A fit in sentences to quote. Their reader sees nothing else, so they carry every caution."""

from collections.abc import Iterator

from snippets.corpus.rules import Feature
from snippets.fit import design
from snippets.fit.cautions import term_words
from snippets.fit.numbers import decimals, is_open, percent, ratio, share, tested
from snippets.fit.result import Coefficient, Fit, Model, Predictor, Term
from snippets.notation import written
from snippets.table import Outcome
from snippets.table.questions import joined, listed, quoted

MOST_GROUPS = 4


def to_quote(fit: Fit) -> str:
    parts = [_estimate(fit), _left_out(fit)]
    if fit.data and len(fit.data.predictors) == 1 and len(fit.groups) > 1:
        parts.append(_groups(fit))
    if fit.model and fit.data:
        parts += _model(fit, fit.model, design.terms(fit.data))
    elif len(fit.groups) > 1:
        parts.append("The estimates for groups were not adjusted for any other column.")
    return " ".join(filter(None, [*parts, *(caution.text for caution in fit.cautions)]))


def _estimate(fit: Fit) -> str:
    places, method = decimals(fit), "Wilson’s method, assuming independent tokens"
    if fit.clustered:
        method = (
            f"clustered by {quoted(str(fit.cluster))}, with {fit.clustered.documents:,} clusters"
        )
    low, high = (share(end, places) for end in fit.recommended[1])
    return (
        f"Of {fit.n:,} tokens, {fit.k:,} {_found(fit)}, which gives a maximum likelihood estimate"
        f" of {share(fit.estimate, places)} ({percent(fit.level)} confidence interval {low} to"
        f" {high}; {method})."
    )


def _found(fit: Fit) -> str:
    if isinstance(fit.rule, Feature):
        return f"had {fit.rule.feature}"
    if not fit.reading:
        return f"had the {'heuristic accusative label' if fit.rule else 'label 1'}"
    if not isinstance(rule := fit.reading.rule, Outcome):
        return f"were counted as {quoted(rule.k)}"
    ones, zeros = (
        joined((quoted(name) if name else "no value" for name in names), 5, "or")
        for names in (fit.reading.ones, fit.reading.zeros)
    )
    return f"had {ones} for {quoted(rule.column)}" + f" and the rest had {zeros}" * bool(zeros)


def _left_out(fit: Fit) -> str:
    reasons = fit.reading.reasons if fit.reading else []
    rows = [f"{rows:,} row{'s' * (rows > 1)} {reason}" for reason, rows, _ in reasons]
    return f"This leaves out {joined(rows)}." if rows else ""


def _groups(fit: Fit) -> str:
    shares = [
        f"{share(group.estimate, decimals(group))} for {quoted(name)} ({group.k:,} of {group.n:,})"
        for name, group in sorted(fit.groups.items(), key=lambda item: item[1].estimate)
    ]
    if len(shares) <= MOST_GROUPS:
        return f"By {quoted(str(fit.by))}, the estimates were {joined(shares)}."
    return (
        f"By {quoted(str(fit.by))}, the {len(shares):,} estimates ran from {shares[0]} to"
        f" {shares[-1]}."
    )


def _model(fit: Fit, model: Model, terms: dict[str, list[Predictor]]) -> Iterator[str]:
    columns = [predictors[0].column for predictors in terms.values() if len(predictors) == 1]
    kind = "A logistic regression that assumes independent tokens"
    if model.cluster_sd is not None:
        kind = (
            f"A logistic regression with a random intercept for {quoted(str(fit.cluster))} (σ ="
            f" {written(model.cluster_sd, '.2f')}), whose errors were checked by leaving out one"
            " cluster at a time,"
        )
    if columns[1:]:
        yield (
            f"{kind} adjusted each of {listed(columns)} for the other{'s' * (len(columns) > 2)},"
            " and for nothing else."
        )
    else:
        yield (
            f"{kind} had {listed(columns)} as its only predictor, so the result was not adjusted"
            " for any other column."
        )
    interacting = {c for term in model.terms if term.columns[1:] for c in term.columns}
    for term in (term for term in model.terms if term.p_value is not None):
        own = [c for c in model.coefficients if c.term == term.name and c.interval]
        has_one_effect = len(own) == 1 and (term.columns[1:] or not interacting & {*term.columns})
        yield _finding(fit, term, terms[term.name], own[0] if has_one_effect else None, interacting)


def _finding(
    fit: Fit,
    term: Term,
    predictors: list[Predictor],
    effect: Coefficient | None,
    interacting: set[str],
) -> str:
    verdict = "significant" if (term.p_value or 0) < 1 - fit.level else "not significant"
    words = term_words(predictors)
    if predictors[1:]:
        opening = f"{words[0].upper()}{words[1:]} was {verdict}"
    else:
        aside = "Without the interaction, the" if term.columns[0] in interacting else "The"
        opening = f"{aside} effect of {words} was {verdict}"
    if effect and is_open(effect) and verdict != "significant":
        return (
            f"These data cannot settle the effect of {words} ({tested(term)}): its interval is too"
            " wide to use."
        )
    if not (effect and effect.interval):
        return f"{opening} ({tested(term)})."
    odds, low, high = (ratio(float(v), effect) for v in (effect.estimate, *effect.interval))
    steps = [
        (
            f"{quoted(group)} against {quoted(p.groups[0])}"
            if group
            else (
                f"each {'doubling' if p.kind == 'log_slope' else 'further 1'} of {quoted(p.column)}"
            )
        )
        for p, group in zip(predictors, effect.groups, strict=True)
    ]
    size = f"the odds ratio for {steps[0]} was {odds}"
    if steps[1:]:
        size = f"the odds ratio for {steps[0]} was multiplied by {odds} for {steps[1]}"
    return f"{opening} ({tested(term)}): {size} ({percent(fit.level)} interval {low} to {high})."
