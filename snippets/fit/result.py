"""What an analysis finds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from snippets.corpus.rules import Rule
from snippets.corpus.tally import Counts
from snippets.intervals import Interval
from snippets.table import Reading
from snippets.table.questions import Answer


class Predictor(NamedTuple):
    """A column, with its value in each row of the data. Groups come in their own order."""

    column: str
    kind: Literal["by", "slope", "log_slope"]
    values: list[Any]
    groups: tuple[str, ...] = ()  # the baseline first

    @property
    def name(self) -> str:
        return f"log2({self.column})" if self.kind == "log_slope" else self.column


class Data(NamedTuple):
    """k and n for each combination of the predictors and the cluster."""

    k: list[int]
    n: list[int]
    predictors: list[Predictor]
    interactions: list[tuple[str, str]]
    clusters: list[Any] | None


class Caution(NamedTuple):
    """What a reader must know beside the numbers.

    `text` goes into the sentence to quote. `advice` and `answers` say what she can do.
    """

    text: str
    advice: str = ""
    answers: tuple[Answer, ...] = ()


@dataclass(frozen=True)
class Clustered:
    """The uncertainty of an estimate when only clusters are taken to be independent.

    Attributes:
        documents: How many clusters there are, whether of documents, speakers or anything else.
    """

    documents: int
    standard_error: float
    interval: Interval


@dataclass(frozen=True)
class Coefficient:
    """An effect, in log-odds. One that has no finite estimate is not listed.

    Attributes:
        name: As R gives it, such as "subjectpronoun".
        term: The name of its `Term`.
        groups: Its value of each of the term's columns, or "" for a number.
        standard_error: With clusters, the larger of the model's and the jackknife's. `None`, as
            is `interval`, if the estimate rests on a single cluster.
    """

    name: str
    term: str
    groups: tuple[str, ...]
    estimate: float
    standard_error: float | None
    interval: Interval | None


@dataclass(frozen=True)
class Term:
    """A predictor or an interaction, with the test of all its coefficients together.

    Attributes:
        columns: The predictor's column, or the two that interact.
        df: How many coefficients were tested.
        statistic: Twice the gain in ℓ or, with clusters, F.
        denominator_df: F's second degrees of freedom.
        p_value: `None` if no test holds. The fit's `cautions` then say why.
    """

    name: str
    columns: tuple[str, ...]
    df: int
    statistic: float | None = None
    denominator_df: float | None = None
    p_value: float | None = None


@dataclass(frozen=True)
class Model:
    """A logistic regression on all the predictors, with an intercept for each cluster.

    Attributes:
        log_likelihood: ℓ at the estimates, for the sequence of labels.
        cluster_sd: σ, or `None` without clusters.
        columns: The places in R's model matrix of the columns that were fitted.
        refitted: The clusters without which the jackknife fitted the whole model again.
        is_separated: Some rows have no finite log-odds, and were left out of the model.
    """

    log_likelihood: float
    cluster_sd: float | None
    coefficients: list[Coefficient]
    terms: list[Term]
    columns: list[int] = field(repr=False)
    refitted: list[Any] = field(repr=False)
    is_separated: bool = field(repr=False)


@dataclass(frozen=True)
class ClusteredTest:
    """The test of the groups in a model with an intercept for each cluster.

    Attributes:
        f: The statistic.
        denominator_df: F's second degrees of freedom, which are few if the clusters are.
    """

    f: float
    denominator_df: float
    p_value: float


@dataclass(frozen=True)
class Comparison:
    """The likelihood-ratio test of a π for each group against one for all.

    Attributes:
        log_likelihood: ℓ with each group at its own estimate.
        statistic: Twice the gain in ℓ.
        df: One less than the number of groups.
        p_value: For independent tokens. `None` if the groups are too small for χ² to hold.
        is_rough: Over a fifth of the expected counts are below 5.
        clustered: The test to report if there are clusters, unless none holds.
    """

    log_likelihood: float
    statistic: float
    df: int
    p_value: float | None
    is_rough: bool
    clustered: ClusteredTest | None


@dataclass(frozen=True)
class Fit:
    """A Bernoulli model fitted to k ones among n labels, and a regression if there are predictors.

    Attributes:
        log_likelihood: ℓ at the estimate, for the sequence of labels (no binomial factor).
        intervals: The Wald, Wilson, exact and likelihood intervals at `level`.
        clustered: `None` unless every token is in a cluster or marked document, of two or more.
        missing_feature: For a `Feature` rule, how many of the n words have no such feature.
        outside_documents: For files, how many of the n words are in no marked document.
        groups: A fit for each value of the first `by`: the largest first, or numbers in order.
        rates: The same for each `by`, and for each pair of them that interacts.
        model: `None` without predictors, or if the `cautions` say why none can be fitted.
        comparison: If the only predictor is one `by`, the test of its groups.
        cautions: What changes the meaning of the numbers, each with its `text` and `advice`.
        cluster: What the clusters are: "document", or a table's column.
        reading: For a table, what was counted as 1 and as 0, and what was left out.
        cells: The counts of each group's clusters. Without `by` there is one group, named "".
    """

    k: int
    n: int
    estimate: float
    log_likelihood: float
    standard_error: float
    level: float
    intervals: dict[str, Interval]
    clustered: Clustered | None = None
    rule: Rule | None = None
    missing_feature: int | None = None
    outside_documents: int | None = None
    by: str | None = None
    groups: dict[str, "Fit"] = field(default_factory=dict)
    rates: dict[tuple[str, ...], dict[tuple[str, ...], "Fit"]] = field(default_factory=dict)
    model: Model | None = None
    comparison: Comparison | None = None
    cautions: list[Caution] = field(default_factory=list)
    cluster: str | None = None
    reading: Reading | None = None
    cells: Mapping[str, Mapping[Any, Counts]] = field(default_factory=dict, repr=False)
    data: Data | None = field(default=None, repr=False)

    @property
    def recommended(self) -> tuple[str, Interval]:
        """The one interval to report, and its name: "clustered" if there is one, or "wilson"."""
        if self.clustered:
            return "clustered", self.clustered.interval
        return "wilson", self.intervals["wilson"]
