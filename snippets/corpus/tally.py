"""Apply the heuristic to a treebank, and keep only what the lesson needs of it."""

import hashlib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from snippets.corpus import english, heuristic, reader
from snippets.corpus.provenance import KNOWN_FILES, Source
from snippets.corpus.reader import DEPREL, FEATS, FORM, ID, UPOS, CorpusError, File, Watcher
from snippets.corpus.rules import Heuristic


class Counts(NamedTuple):
    """`k` tokens with the label 1, among `n` tokens."""

    k: int
    n: int


class Row(NamedTuple):
    """The tokens of one document that are alike in every recorded way."""

    document: str
    written: str
    upos: str
    relation: str
    case: str
    k: int
    n: int


@dataclass(frozen=True)
class Tally:
    """What the heuristic finds in one file. No sentence can be rebuilt from it."""

    source: Source
    rows: tuple[Row, ...]
    labels: tuple[int, ...]
    tokens_per_sentence: tuple[int, ...]


def tally_file(file: File, watch: Watcher | None = None) -> Tally:
    """Read a CoNLL-U file once, and label and count its tokens."""
    checksum = hashlib.sha256()

    def on_bytes(data: bytes) -> None:
        checksum.update(data)
        if watch:
            watch(data)

    label_of = Heuristic().label
    kinds: Counter[tuple[str, str, str, str, str]] = Counter()
    labels: list[int] = []
    per_sentence: list[int] = []
    documents: set[str] = set()
    words = typical = 0
    for document, word in reader.read_words(file, on_bytes):
        words += 1
        typical += english.is_typical(word)
        documents.add(document)
        if word[ID] == "1":
            per_sentence.append(0)
        if (label := label_of(word)) is not None:
            case = dict(reader.features(word[FEATS])).get("Case", "")
            kinds[document, word[FORM], word[UPOS], word[DEPREL], case] += 1
            labels.append(label)
            per_sentence[-1] += 1

    rows = tuple(
        Row(document, written, upos, relation, case, n * heuristic.label(written, relation), n)
        for (document, written, upos, relation, case), n in sorted(kinds.items())
    )
    name = reader.display_name(file)
    if not rows:
        raise CorpusError(
            f"{name}: none of its {words:,} words is one of {', '.join(heuristic.FORMS)}. "
            "The lesson needs an English treebank."
        )
    english.check(name, typical, words)
    if all(row.relation == "_" for row in rows):
        raise CorpusError(f"{name}: {heuristic.NO_RELATIONS}")

    sha256 = checksum.hexdigest()
    marked, known = len(documents - {""}), KNOWN_FILES.get(sha256, {})
    source = Source(Path(name).name, sha256, words, len(per_sentence), marked, **known)
    return Tally(source, rows, tuple(labels), tuple(per_sentence))
