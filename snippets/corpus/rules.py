"""Rules that pick n words out of a treebank and give k of them the label 1."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

from snippets.corpus import heuristic
from snippets.corpus.reader import DEPREL, FEATS, FORM, UPOS, CorpusError, features

Inventory: TypeAlias = dict[tuple[str, str], int]
"""How many words have each pair of UPOS and FEATS."""

_FORMS = frozenset(heuristic.FORMS)


@dataclass(frozen=True)
class Heuristic:
    """The lesson's rule for English accusative pronouns."""

    def label(self, word: list[str]) -> int | None:
        """0 or 1, or `None` for a word that is not counted."""
        if word[FORM].lower() not in _FORMS:
            return None
        return heuristic.label(word[FORM], word[DEPREL])


@dataclass(frozen=True)
class Feature:
    """n counts the words with one part of speech, and k those with a feature value.

    Examples:
        >>> dative = Feature(upos="PRON", feature="Case=Dat")
        >>> dative.label(["1", "uns", "wir", "PRON", "_", "Case=Acc,Dat", "0", "root", "_", "_"])
        1
    """

    upos: str
    feature: str

    def __post_init__(self) -> None:
        try:
            (_,) = features(self.feature)
        except ValueError:
            raise ValueError(
                f"The feature must be one name and its value, like Case=Dat, not {self.feature!r}."
            ) from None

    @property
    def name(self) -> str:
        """The part before the equals sign."""
        return self.feature.partition("=")[0]

    def label(self, word: list[str]) -> int | None:
        """0 or 1, or `None` for a word that is not counted."""
        return int(_has(word[FEATS], self.feature)) if word[UPOS] == self.upos else None

    def missing(self, inventory: Inventory) -> int:
        """How many of the counted words have no value at all for the feature."""
        return sum(
            n
            for (upos, feats), n in inventory.items()
            if upos == self.upos and self.name not in dict(features(feats))
        )

    def check_occurs(self, inventory: Inventory) -> None:
        """Refuse a part of speech or a feature that no word has, since it is likely a slip."""
        own = [feats for upos, feats in inventory if upos == self.upos]
        if not own:
            found = listing(upos for upos, _ in inventory)
            raise CorpusError(f"No word has the part of speech {self.upos}. These occur: {found}.")
        if not any(_has(feats, self.feature) for _, feats in inventory):
            pairs = {pair for feats in own for pair in features(feats)}
            close = {pair for pair in pairs if pair[0] == self.name}
            found = listing(f"{name}={value}" for name, value in close or pairs)
            raise CorpusError(
                f"{self.feature} occurs nowhere. "
                + (
                    f"These occur on {self.upos}: {found}."
                    if pairs
                    else f"No {self.upos} has features."
                )
            )


Rule: TypeAlias = Heuristic | Feature


@lru_cache(maxsize=2**14)
def _has(feats: str, feature: str) -> bool:
    name, _, wanted = feature.partition("=")
    values = dict(features(feats)).get(name)
    return values is not None and set(wanted.split(",")) <= set(values.split(","))


def listing(values: Iterable[str], limit: int = 80) -> str:
    """The distinct values in order, for a message."""
    distinct = sorted(set(values))
    more = f" and {len(distinct) - limit:,} more" if len(distinct) > limit else ""
    return ", ".join(value[:40] for value in distinct[:limit]) + more
