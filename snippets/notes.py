"""What a reader must know beside a fit's numbers. The command and the page say the same."""

from snippets.corpus.rules import Feature
from snippets.fit import Fit
from snippets.table import Outcome, Reading
from snippets.table.cells import quoted
from snippets.table.counting import NO_GROUP

FEW_CLUSTERS = 30
"""With fewer, what allows for clusters is rough."""

MAX_VALUES = 30


def about_counting(fit: Fit) -> list[str]:
    """What went into k and n, and what did not."""
    if isinstance(fit.rule, Feature):
        note = (
            f"Words with no {fit.rule.name} feature at all: {fit.missing_feature:,} of {fit.n:,}."
        )
        return [note + (" They count in n and not in k." if fit.missing_feature else "")]
    if not (reading := fit.reading):
        return []
    notes = [f"The table begins in row {reading.header:,}."] if reading.header > 1 else []
    if isinstance(reading.rule, Outcome):
        notes += [
            f"Counted as 1: {_values(reading.ones)}.",
            f"Counted as 0: {_values(reading.zeros)}.",
        ]
    notes.append(_left_out(reading))
    if fit.by and NO_GROUP in fit.groups:
        notes.append(
            f"Rows with nothing under {quoted(fit.by)} make the group {NO_GROUP}. "
            "If they belong to the group above them, as with merged cells, fill them in."
        )
    names = [*reading.ones, *reading.zeros, *fit.groups]
    if reading.format.is_legacy and not "".join(names).isascii():
        notes.append(
            f"The file is not UTF-8, and was read as {reading.format.encoding}. "
            "If letters look wrong, save it as CSV UTF-8."
        )
    return notes


def about_comparison(fit: Fit) -> list[str]:
    """What the comparison of the two models may claim."""
    if not (test := fit.comparison):
        return ["There is one group, so there is nothing to compare."] if fit.by else []
    if fit.k in (0, fit.n):
        return ["Every label is the same, so there is nothing to test."]
    if test.p_value is None:
        return [
            "There is no p-value, because the groups have too few tokens with each label for "
            "the test to hold. Merge small groups, or leave them out."
        ]
    notes = []
    if test.is_rough:
        notes.append("Many expected counts are below 5, so the test is rough.")
    if test.clustered:
        fewest = min(group.clustered.documents for group in fit.groups.values() if group.clustered)
        rough = f" One group has only {fewest} clusters, so it is rough." * (fewest < FEW_CLUSTERS)
        notes.append(
            f"Report the clustered p-value, which allows tokens in one cluster to be alike.{rough}"
        )
    elif fit.clustered or (fit.reading and fit.cluster):
        alone = next(name for name, group in fit.groups.items() if not group.clustered)
        notes.append(
            f"The group {quoted(alone)} lies in one cluster, so the test cannot tell a difference "
            "between groups from one between clusters. A p-value that assumes independent tokens "
            "speaks of these clusters only, and not of others like them."
        )
    return notes


def _values(rows_with: dict[str, int]) -> str:
    shown = [f"{quoted(name)} ({rows:,})" for name, rows in rows_with.items()]
    if len(shown) > MAX_VALUES:
        # A typo is rare, so it is at the end.
        shown[MAX_VALUES // 2 : -MAX_VALUES // 2] = [f"{len(shown) - MAX_VALUES:,} more"]
    return ", ".join(shown) or "nothing"


def _left_out(reading: Reading) -> str:
    what = "outcome" if isinstance(reading.rule, Outcome) else "counts"
    where = (
        f" (empty or NA; the first is row {reading.first_left_out:,})" if reading.left_out else ""
    )
    return f"Rows with no {what}, left out: {reading.left_out:,}{where}."
