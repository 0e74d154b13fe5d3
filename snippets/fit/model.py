"""The one model: a logistic regression on all the predictors, and an intercept for each cluster."""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

from snippets import _checks as check
from snippets import logistic, mixed
from snippets._checks import Array, Numbers
from snippets._maths.beta import t_limit
from snippets._maths.columns import independent_columns
from snippets.comparison import likelihood_ratio_test
from snippets.fit import cautions, design
from snippets.fit.jackknife import Jackknife
from snippets.fit.result import Caution, Coefficient, Data, Model, Predictor, Term
from snippets.intervals import Interval

MAX_COEFFICIENTS = 250
MAX_CLUSTERS = 20_000
MAX_SIZE = 60_000_000
"""The most for coefficients × distinct rows, and for coefficients² × clusters."""

MIN_CLUSTERS = 4


class NoModel(Exception):
    def __init__(self, caution: Caution) -> None:
        self.caution = caution


class _Plain(NamedTuple):
    """A fit without clusters, to the rows and columns that have finite estimates."""

    rows: Any
    columns: list[int]
    estimable: list[int]
    fit: logistic.Fit | None


def fit_model(data: Data, level: float) -> tuple[Model | None, list[Caution]]:
    """The model, or None and the reason. Hard data get a caution, and never a huge estimate."""
    notes = cautions.about_predictors(data)
    if not design.terms(data):
        return None, notes
    try:
        fitter = _Fitter(data, level, notes)
        return fitter.with_clusters() if data.clusters else fitter.without_clusters(), notes
    except NoModel as refusal:
        return None, [*notes, refusal.caution]
    except mixed.ConvergenceError as error:
        return None, [*notes, cautions.no_convergence(str(error))]


class _Fitter:
    def __init__(self, data: Data, level: float, notes: list[Caution]) -> None:
        self.data, self.terms, self.tail = data, design.terms(data), check.tail(level)
        self.k, self.n = np.array(data.k, dtype=float), np.array(data.n, dtype=float)
        self._check_size()
        self.matrix, self.columns = design.matrix(data)
        self._check_overlap()
        self.spreads = {
            term: design.spreads(data, predictors)
            for term, predictors in self.terms.items()
            if all(predictor.kind == "by" for predictor in predictors)
        }
        self.notes = notes
        notes += cautions.about_groups(self.terms, self.spreads)
        self.cluster_names = list(dict.fromkeys(data.clusters or ()))

    def _check_size(self) -> None:
        count = 1 + sum(map(design.width, self.terms.values()))
        clusters = len(set(self.data.clusters or ()))
        if sum(self.data.k) in (0, sum(self.data.n)):
            raise NoModel(cautions.ONE_LABEL)
        if count > MAX_COEFFICIENTS:
            raise NoModel(cautions.too_many(count, "coefficients", MAX_COEFFICIENTS))
        if clusters > MAX_CLUSTERS:
            raise NoModel(cautions.too_many(clusters, "clusters", MAX_CLUSTERS))
        if count * max(len(self.k), count * clusters) > MAX_SIZE:
            most = min(MAX_SIZE // len(self.k), math.isqrt(MAX_SIZE // max(clusters, 1)))
            raise NoModel(cautions.too_many(count, "coefficients", most))
        if 0 < clusters < MIN_CLUSTERS:
            raise NoModel(cautions.too_few_clusters(clusters))

    def _check_overlap(self) -> None:
        main = self._places([name for name, parts in self.terms.items() if len(parts) == 1])
        unclear = set(range(len(main))) - set(independent_columns(self.matrix[:, main])[1])
        if terms := dict.fromkeys(self.columns[main[place]].term for place in sorted(unclear)):
            raise NoModel(cautions.say_the_same([self.terms[t][0].column for t in terms if t]))

    def _places(self, terms: Sequence[str]) -> list[int]:
        return [at for at, column in enumerate(self.columns) if column.term in ("", *terms)]

    def _plain(self, terms: Sequence[str]) -> _Plain:
        places = np.array(self._places(terms))
        free = places[independent_columns(self.matrix[:, places])[0]]
        rows = ~logistic.separated(self.matrix[:, free[1:]], self.k, n=self.n)
        kept, estimable = (
            places[found].tolist() for found in independent_columns(self.matrix[rows][:, places])
        )
        if not kept:
            return _Plain(rows, [], [], None)
        fit = logistic.fit(self.matrix[rows][:, kept[1:]], self.k[rows], n=self.n[rows])
        return _Plain(rows, kept, estimable, fit)

    def _whole(self) -> tuple[_Plain, logistic.Fit]:
        plain = self._plain(list(self.terms))
        lost = [column for at, column in enumerate(self.columns) if at not in plain.estimable]
        unexplained = [
            self.terms[term]
            for term in dict.fromkeys(column.term for column in lost if column.term)
            if all(spread.has_both for spread in self.spreads.get(term, {}).values())
        ]
        self.notes += map(cautions.no_estimate, unexplained)
        if not plain.fit:
            raise NoModel(cautions.NOTHING_LEFT)
        return plain, plain.fit

    def _beside(self, term: str) -> list[str]:
        """The terms of the model in which this one is tested: all but its own interactions."""
        own = {predictor.column for predictor in self.terms[term]}
        return [t for t, parts in self.terms.items() if not own < {p.column for p in parts}]

    def _term(self, name: str, df: int, *test: float | None) -> Term:
        return Term(name, tuple(predictor.column for predictor in self.terms[name]), df, *test)

    def _coefficients(
        self, plain: _Plain, estimates: Array, errors: Array, multipliers: Numbers
    ) -> list[Coefficient]:
        """An error of NaN stands for none."""
        rows = zip(
            plain.columns, estimates.tolist(), errors.tolist(), errors * multipliers, strict=True
        )
        return [
            Coefficient(*self.columns[at], value, None, None)
            if math.isnan(error)
            else Coefficient(
                *self.columns[at],
                value,
                error,
                Interval(value - float(reach), value + float(reach)),
            )
            for at, value, error, reach in rows
            if at in plain.estimable
        ]

    def without_clusters(self) -> Model:
        plain, fit = self._whole()
        heights = {tuple(self.terms): fit.log_likelihood}

        def height_and_rank(terms: list[str]) -> tuple[float, int]:
            if tuple(terms) not in heights:
                other = self._plain(terms).fit
                heights[tuple(terms)] = other.log_likelihood if other else 0
            rank = len(independent_columns(self.matrix[:, self._places(terms)])[0])
            return heights[tuple(terms)], rank

        terms = []
        for name in self.terms:
            larger, rank = height_and_rank(beside := self._beside(name))
            smaller, lesser_rank = height_and_rank([term for term in beside if term != name])
            sizes = [spread.n for spread in self.spreads.get(name, {}).values()]
            if rank == lesser_rank:
                terms.append(self._term(name, 0))
                continue
            test = likelihood_ratio_test(min(smaller, larger), larger, rank - lesser_rank)
            is_too_sparse, is_rough = sparseness(sum(self.data.k), sum(self.data.n), sizes)
            self.notes += cautions.about_counts(self.terms[name], is_too_sparse, is_rough)
            p_value = None if is_too_sparse else test.p_value
            terms.append(self._term(name, test.df, test.statistic, None, p_value))
        estimates = np.hstack([fit.intercept, fit.slope])
        errors = np.hstack([fit.intercept_se, fit.slope_se])
        coefficients = self._coefficients(
            plain, estimates, errors, -NormalDist().inv_cdf(self.tail)
        )
        is_separated = not plain.rows.all()
        return Model(fit.log_likelihood, None, coefficients, terms, plain.columns, [], is_separated)

    def with_clusters(self) -> Model:
        plain, _ = self._whole()
        top, knife, is_sound = whole = self._mixed(plain)
        terms, others = [], {tuple(self.terms): (plain, *whole)}
        for name in self.terms:
            if (beside := tuple(self._beside(name))) not in others:
                smaller = self._plain(beside)
                others[beside] = smaller, *self._mixed(smaller)
            own, its_top, its_knife, sound = others[beside]
            places = [
                i for i, at in enumerate(own.columns) if self.columns[at].term == name and sound[i]
            ]
            terms.append(
                self._term(name, len(places), *its_knife.test(its_top.point, places) or ())
            )
            self.notes += cautions.about_test(terms[-1], self.terms[name])

        estimates, sd = top.point[:-1], abs(float(top.point[-1]))
        for place, cluster in enumerate(knife.decisive_clusters().tolist()):
            column = self.columns[plain.columns[place]]
            if column.term and is_sound[place] and cluster >= 0:
                name = self.cluster_names[knife.names[cluster]]
                tokens = sum(
                    n
                    for n, c in zip(self.data.n, self.data.clusters or (), strict=True)
                    if c == name
                )
                without = estimates[place] + knife.shifts[cluster, place]
                effect = self.terms[column.term], column.groups, estimates[place], without
                self.notes.append(cautions.turns_on(name, tokens / self.n.sum(), *effect))
        self.notes += [cautions.NO_VARIATION] * (sd < 0.005)
        errors = np.where(is_sound, knife.errors, np.nan)
        coefficients = self._coefficients(plain, estimates, errors, t_limit(knife.df, self.tail))
        refitted = [self.cluster_names[number] for number in knife.refitted]
        is_separated = not plain.rows.all()
        return Model(top.height, sd, coefficients, terms, plain.columns, refitted, is_separated)

    def _mixed(self, plain: _Plain) -> tuple[mixed.Survey, Jackknife, Any]:
        """The top, its errors, and which coefficients rest on more than one cluster."""
        assert plain.fit and self.data.clusters
        numbers = {name: number for number, name in enumerate(self.cluster_names)}
        clusters = np.array([numbers[name] for name in self.data.clusters])[plain.rows]
        if len(set(clusters)) < MIN_CLUSTERS:
            raise NoModel(cautions.NOTHING_LEFT)
        values = self.matrix[plain.rows][:, plain.columns[1:]]
        hill = mixed.Hill(values, self.k[plain.rows], clusters, self.n[plain.rows])
        top = hill.climb(np.hstack([plain.fit.intercept, plain.fit.slope, 1.0]))

        columns = [self.columns[at] for at in plain.columns]
        is_sound = np.array([at in plain.estimable for at in plain.columns])
        indispensable = set()
        for term in {column.term for column in columns} & self.spreads.keys():
            for groups, spread in self.spreads[term].items():
                if spread.has_both and spread.sole_cluster is not None:
                    indispensable.add(numbers[spread.sole_cluster])
                    is_sound &= [not _involves(c, self.terms, term, groups) for c in columns]
        knife = Jackknife(hill, top, indispensable)
        return top, knife, is_sound & ~knife.is_unbounded


def _involves(
    column: design.Column, terms: dict[str, list[Predictor]], term: str, groups: tuple[str, ...]
) -> bool:
    """Whether a coefficient is a contrast of this group, or of this pair, with others."""
    own = dict(zip((p.column for p in terms.get(column.term, [])), column.groups, strict=True))
    if not own.keys() & {predictor.column for predictor in terms[term]}:
        return False
    pairs = zip(terms[term], groups, strict=True)
    return all(group in (p.groups[0], own.get(p.column)) for p, group in pairs)


def sparseness(ones: int, total: int, sizes: Sequence[int]) -> tuple[bool, bool]:
    """Whether groups of these sizes are too small for χ², and whether they make it rough.

    A predictor that is a number has no sizes, and is judged as two halves would be.
    """
    size = np.array(sizes, dtype=float) if sizes else np.full(2, total / 2)
    is_rough = bool(np.mean(np.outer(size, [ones, total - ones]) / total < 5) > 0.2)
    if not 0 < ones < total:
        return True, is_rough
    # Williams's estimate of how far the statistic's mean lies above df, against χ²'s spread.
    rows, columns = total * np.sum(1 / size) - 1, total / ones + total / (total - ones) - 1
    return bool(rows * columns / (6 * total) > math.sqrt(2 * (len(size) - 1)) / 4), is_rough
