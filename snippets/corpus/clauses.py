"""Find the clauses where English allows *that* or nothing, as in *I think (that) she left*.

A clause is a word whose relation is `ccomp`, with all that depends on it.
"""

import csv
import io
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from snippets.corpus import reader
from snippets.corpus.names import ewt_genres
from snippets.corpus.queries import as_text
from snippets.corpus.reader import (
    DEPREL,
    FEATS,
    FORM,
    HEAD,
    ID,
    LEMMA,
    UPOS,
    CorpusError,
    File,
    Watcher,
)

NOT_AFTER_A_VERB = "not after a verb"
NO_SUBJECT = "with no subject"
OTHER_MARKER = "with another marker"
QUESTION = "with a question word"
PUNCTUATION = "after punctuation"
REASONS = (NOT_AFTER_A_VERB, NO_SUBJECT, OTHER_MARKER, QUESTION, PUNCTUATION)
"""Why a clause is left out, in the order of the tests."""


class Token(NamedTuple):
    """One clause. `length` counts its words, less punctuation and *that* itself."""

    document: str
    genre: str
    verb: str
    subject: str
    length: int
    that: int


class Clauses(NamedTuple):
    """The clauses that count, and how many were left out for each reason."""

    tokens: list[Token]
    left_out: dict[str, int]

    def csv(self) -> str:
        """One row to a token. A cell that a spreadsheet would run gets a leading apostrophe."""
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(Token._fields)
        writer.writerows([as_text(str(cell)) for cell in token] for token in self.tokens)
        return text.getvalue()


def find(file: File, watch: Watcher | None = None) -> Clauses:
    """Read an English treebank once, and label each clause 1 if it has *that*."""
    name = reader.display_name(file)
    tokens: list[Token] = []
    left_out: Counter[str] = Counter()
    for number, (document, words) in enumerate(_sentences(file, watch), 1):
        if not any(word[DEPREL] == "ccomp" for word in words):
            continue
        try:
            tree = _Tree(words)
        except ValueError as error:
            raise CorpusError(f"{name}, sentence {number:,}: {error}.") from None
        for top, word in tree.words.items():
            if word[DEPREL] == "ccomp":
                if reason := _reason_to_leave_out(tree, top):
                    left_out[reason] += 1
                else:
                    tokens.append(_token(tree, top, document))
    if not any(token.that for token in tokens):
        raise CorpusError(
            f"{name}: no clause with the relation ccomp follows a verb and is marked by 'that'. "
            "The rule needs an English treebank with dependency relations."
        )
    genres = ewt_genres(token.document for token in tokens)
    return Clauses(
        [token._replace(genre=genres[token.document]) for token in tokens],
        {reason: left_out[reason] for reason in REASONS},
    )


class _Tree:
    """A sentence's words by ID, with where each one's phrase begins and how long it is."""

    def __init__(self, words: list[list[str]]) -> None:
        self.words = dict(enumerate(words, 1))
        self.punctuation = [id for id, word in self.words.items() if word[UPOS] == "PUNCT"]
        self.question_words = [
            id
            for id, word in self.words.items()
            if ("PronType", "Int") in reader.features(word[FEATS])
        ]
        self.heads: dict[int, int] = {}
        self._dependents: dict[int, list[int]] = defaultdict(list)
        ids = {"0": 0} | {word[ID]: id for id, word in self.words.items()}
        for id, word in self.words.items():
            if word[HEAD] not in ids:
                raise ValueError(f"the HEAD of word {id}, {word[HEAD][:40]!r}, is no word's ID")
            self.heads[id] = ids[word[HEAD]]
            self._dependents[self.heads[id]].append(id)

        downwards = list(self._dependents[0])
        for id in downwards:
            downwards.extend(self._dependents[id])
        if len(downwards) < len(words):
            raise ValueError("its HEAD column runs in a circle")
        self.first: dict[int, int] = {}
        self.length: dict[int, int] = {}
        for id in reversed(downwards):
            below = self._dependents[id]
            self.first[id] = min([id, *(self.first[other] for other in below)])
            is_word = self.words[id][UPOS] != "PUNCT"
            self.length[id] = is_word + sum(self.length[other] for other in below)

    def dependents(self, id: int, *relations: str) -> list[list[str]]:
        """The word's dependents by any of these relations, subtypes included."""
        found = (self.words[other] for other in self._dependents[id])
        return [word for word in found if word[DEPREL].partition(":")[0] in relations]


def _any_between(ids: list[int], first: int, last: int) -> bool:
    return bisect_left(ids, first) < bisect_right(ids, last)


def _reason_to_leave_out(tree: _Tree, top: int) -> str | None:
    verb, first = tree.heads[top], tree.first[top]
    if verb == 0 or tree.words[verb][UPOS] != "VERB" or first < verb:
        return NOT_AFTER_A_VERB
    if not tree.dependents(top, "nsubj", "expl"):
        return NO_SUBJECT
    if any(mark[FORM].lower() != "that" for mark in tree.dependents(top, "mark")):
        return OTHER_MARKER
    if _any_between(tree.question_words, first, top):
        return QUESTION
    if _any_between(tree.punctuation, verb + 1, first):
        return PUNCTUATION
    return None


def _token(tree: _Tree, top: int, document: str) -> Token:
    marks = tree.dependents(top, "mark")
    subject = tree.dependents(top, "nsubj", "expl")[0]
    return Token(
        document=document,
        genre="",
        verb=tree.words[tree.heads[top]][LEMMA].lower(),
        subject="pronoun" if subject[UPOS] == "PRON" else "other",
        length=tree.length[top] - len(marks),
        that=int(bool(marks)),
    )


def _sentences(file: File, watch: Watcher | None) -> Iterator[tuple[str, list[list[str]]]]:
    document, words = "", list[list[str]]()
    for next_document, word in reader.read_words(file, watch):
        if word[ID] == "1" and words:
            yield document, words
            words = []
        document = next_document
        words.append(word)
    yield document, words
