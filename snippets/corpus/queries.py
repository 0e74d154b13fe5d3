"""Questions that the pages ask of the corpus in use."""

import csv
import io
import os
from collections import Counter
from collections.abc import Collection, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from snippets.corpus import store
from snippets.corpus.names import WITHHELD, ewt_genres, without_names
from snippets.corpus.provenance import Source
from snippets.corpus.reader import CorpusError
from snippets.corpus.tally import Counts, Tally, tally_file

COLUMNS = ("document", "genre", "form", "written", "upos", "relation", "case")
"""What the counts can be filtered and split by."""

Filter: TypeAlias = str | Collection[str]


def counts(**where: Filter) -> Counts:
    """k and n for the tokens that pass every filter: a column's value, or several to allow.

    Examples:
        >>> k, n = counts(form=["him", "them"], upos="PRON")
        >>> k == n
        True
    """
    rows = _matching(where)
    return Counts(sum(row["k"] for row in rows), sum(row["n"] for row in rows))


def counts_by(column: str, **where: Filter) -> dict[str, Counts]:
    """k and n for each value of a column, in sorted order. Values with no token are left out.

    Examples:
        >>> list(counts_by("form", form=["you", "it"]))
        ['it', 'you']
    """
    _check_column(column)
    k: Counter[str] = Counter()
    n: Counter[str] = Counter()
    for row in _matching(where):
        k[row[column]] += row["k"]
        n[row[column]] += row["n"]
    return {value: Counts(k[value], n[value]) for value in sorted(n)}


def labels() -> NDArray[np.int64]:
    """The 0/1 label of each token, in corpus order.

    Examples:
        >>> len(labels()) == counts().n
        True
    """
    return np.array(_corpus().tally.labels, dtype=np.int64)


def tokens_per_sentence() -> NDArray[np.int64]:
    """The number of tokens in each sentence, in corpus order, zeros included.

    Examples:
        >>> len(tokens_per_sentence()) == source().sentences
        True
    """
    return np.array(_corpus().tally.tokens_per_sentence, dtype=np.int64)


def has_documents() -> bool:
    """Whether every token lies in a marked document, and at least two documents hold tokens."""
    documents = counts_by("document")
    return "" not in documents and len(documents) >= 2


def genres() -> list[str]:
    """The genres that hold tokens. Empty unless each document id opens with an EWT genre."""
    return [genre for genre in counts_by("genre") if genre]


def source() -> Source:
    """The file that the counts came from."""
    return _corpus().tally.source


def counts_csv() -> str:
    """The whole table of counts as CSV.

    A cell that a spreadsheet would run as a formula gets a leading apostrophe.

    Examples:
        >>> counts_csv().splitlines()[0]
        'document,genre,form,written,upos,relation,case,k,n'
    """
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([*COLUMNS, "k", "n"])
    for row in _corpus().table:
        writer.writerow([*(as_text(row[column]) for column in COLUMNS), row["k"], row["n"]])
    return text.getvalue()


def as_text(cell: str) -> str:
    """A CSV cell that no spreadsheet will run as a formula."""
    return "'" + cell if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def _check_column(column: str) -> None:
    if column not in COLUMNS:
        raise ValueError(f"There is no column {column!r}. The columns are {', '.join(COLUMNS)}.")


def _matching(where: Mapping[str, Filter]) -> list[dict[str, Any]]:
    rows = _corpus().table
    for column, wanted in where.items():
        _check_column(column)
        values = [wanted] if isinstance(wanted, str) else wanted
        if not isinstance(values, Collection) or not all(isinstance(v, str) for v in values):
            raise ValueError(f"{column} must be a string or a list of strings, not {wanted!r}.")
        allowed = set(values)
        if column == "document" and source().file == WITHHELD:
            _check_numbered(allowed)
        rows = [row for row in rows if row[column] in allowed]
    return rows


def _check_numbered(documents: set[str]) -> None:
    if unknown := documents - {"", *(row.document for row in _corpus().tally.rows)}:
        raise ValueError(
            f"There is no document {min(unknown)!r}. A site numbers this corpus's documents, "
            "unless mkdocs.yml has `publish_names: true` under the snippets plugin."
        )


class _Corpus(NamedTuple):
    tally: Tally
    table: list[dict[str, Any]]


def _corpus() -> _Corpus:
    chosen = os.environ.get("SNIPPETS_CORPUS")
    hides_names = bool(os.environ.get("SNIPPETS_HIDES_NAMES"))  # which a build sets
    if not chosen:
        stored = store.in_use()
        return _read(stored, _version(stored), is_stored=True, hides_names=hides_names)
    path = Path(os.path.expanduser(chosen))  # noqa: PTH111 (Path's own raises on an unknown ~name)
    try:
        return _read(path, _version(path), is_stored=False, hides_names=hides_names)
    except CorpusError as error:
        raise CorpusError(f"SNIPPETS_CORPUS names a file that cannot be used. {error}") from None


def _version(path: Path) -> tuple[int, ...]:
    """Something that changes when the file does."""
    try:
        status = path.stat()
    except OSError:
        return ()  # reading it will say why
    return status.st_ino, status.st_size, status.st_mtime_ns


@lru_cache(maxsize=2)
def _read(path: Path, version: tuple[int, ...], *, is_stored: bool, hides_names: bool) -> _Corpus:
    tally = store.load(path) if is_stored else tally_file(path)
    tally = without_names(tally) if hides_names else tally
    genre = ewt_genres(row.document for row in tally.rows)
    table = [
        row._asdict() | {"form": row.written.lower(), "genre": genre[row.document]}
        for row in tally.rows
    ]
    return _Corpus(tally, table)
