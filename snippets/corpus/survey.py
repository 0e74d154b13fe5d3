"""Count what a rule finds in some treebank files, by group and by document."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from snippets._text import lower
from snippets.corpus import heuristic
from snippets.corpus.reader import (
    DEPREL,
    FEATS,
    FORM,
    LEMMA,
    UPOS,
    CorpusError,
    File,
    Watcher,
    display_name,
    features,
    read_words,
)
from snippets.corpus.rules import Feature, Heuristic, Inventory, Rule, listing
from snippets.corpus.tally import Counts

SPLITS = ("form", "lemma", "relation", "document", "file")
"""What words can be grouped by, besides a feature."""

NO_VALUE = "(none)"


class Document(NamedTuple):
    """Documents in different files are different, whatever their ids. Unmarked text has id ""."""

    file: str
    id: str

    def __str__(self) -> str:
        return self.id


class Survey(NamedTuple):
    """The counts of each group's documents, and how many counted words lack the feature."""

    groups: dict[str, dict[Document, Counts]]
    missing: int | None


def survey(
    files: Sequence[File], rule: Rule, by: str | None = None, watch: Watcher | None = None
) -> Survey:
    """Read each file once. Without `by`, all the words fall in one group, named ""."""
    if not files:
        raise ValueError("There is no file to read.")

    by_feature = by is not None and by not in SPLITS
    if isinstance(rule, Feature) and by == rule.name:
        raise ValueError(f"{by} is what is counted, so it cannot also make the groups.")
    columns = {"form": FORM, "lemma": LEMMA, "relation": DEPREL}
    column = FEATS if by_feature else columns.get(by or "")
    feature_names: set[str] = set()
    groups: dict[str, dict[Document, Counts]] = defaultdict(dict)
    inventory: Inventory = defaultdict(int)
    other_pronouns: set[str] = set()
    is_feature, label_of = isinstance(rule, Feature), rule.label
    for file in files:
        name = display_name(file)
        cells: dict[tuple[str, str], list[int]] = defaultdict(lambda: [0, 0])
        has_relations = False
        for document_id, word in read_words(file, watch):
            if is_feature:
                inventory[word[UPOS], word[FEATS]] += 1
            elif not cells and word[UPOS] == "PRON":
                other_pronouns.add(word[FORM].lower())
            if (label := label_of(word)) is not None:
                cells[document_id, "" if column is None else word[column]][label] += 1
                has_relations = has_relations or word[DEPREL] != "_"
        if isinstance(rule, Heuristic) and cells and not has_relations:
            raise CorpusError(f"{name}: {heuristic.NO_RELATIONS}")

        for (document_id, value), (zeros, ones) in cells.items():
            document = Document(name, document_id)
            if by_feature:
                feature_names.update(name for name, _ in features(value))
            group = groups[_group_name(by, value, document, several_files=len(files) > 1)]
            k, n = group.get(document, (0, 0))
            group[document] = Counts(k + ones, n + zeros + ones)

    if isinstance(rule, Feature):
        rule.check_occurs(inventory)
    elif not groups:
        raise CorpusError(
            f"No word is one of the heuristic's English forms ({', '.join(heuristic.FORMS)}). "
            f"The pronouns that occur are: {listing(other_pronouns, limit=20) or 'none'}. "
            "For another language, choose a part of speech and a feature."
        )
    if by == "document" and not any(d.id for group in groups.values() for d in group):
        raise CorpusError("Cannot split by document: no '# newdoc' line precedes a counted word.")
    if by_feature and by not in feature_names:
        raise CorpusError(
            f"Cannot split by {by}. Choose one of {', '.join(SPLITS)}, or a feature of the "
            f"counted words: {listing(feature_names) or 'they have none'}."
        )
    if by == "form":
        groups = _in_lower_case(groups)
    return Survey(dict(groups), rule.missing(inventory) if isinstance(rule, Feature) else None)


def _group_name(by: str | None, value: str, document: Document, *, several_files: bool) -> str:
    if by == "file":
        return document.file
    if by == "document":
        name = document.id or "(no document)"
        return f"{document.file}: {name}" if several_files else name
    return value if by is None or by in SPLITS else dict(features(value)).get(by, NO_VALUE)


def _in_lower_case(groups: dict[str, dict[Document, Counts]]) -> dict[str, dict[Document, Counts]]:
    merged: dict[str, dict[Document, Counts]] = defaultdict(dict)
    for form, documents in groups.items():
        # Turkish I is the capital of ı. No line names the language, but its own words show it.
        dotless = lower(form.replace("I", "ı"))
        group = merged[dotless if dotless in groups else lower(form)]
        for document, counts in documents.items():
            k, n = group.get(document, (0, 0))
            group[document] = Counts(k + counts.k, n + counts.n)
    return merged
