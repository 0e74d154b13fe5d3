"""What documents' ids tell, and how to keep them off a site, since they may name people."""

from collections.abc import Iterable
from dataclasses import replace

from snippets.corpus.provenance import KNOWN_FILES
from snippets.corpus.tally import Tally

EWT_GENRES = frozenset({"answers", "email", "newsgroup", "reviews", "weblog"})
WITHHELD = "(name withheld)"


def ewt_genres(documents: Iterable[str]) -> dict[str, str]:
    """Each document's genre, or "" for all of them unless every id opens with an EWT genre."""
    ids = {document: document.partition("-") for document in documents}
    is_ewt = all(genre in EWT_GENRES and hyphen for genre, hyphen, _ in ids.values())
    return {document: genre if is_ewt else "" for document, (genre, _, _) in ids.items()}


def without_names(tally: Tally) -> Tally:
    """Unless the file is a public one, its documents are numbered, in the order of their ids."""
    if tally.source.sha256 in KNOWN_FILES:
        return tally
    genres = ewt_genres(row.document for row in tally.rows)
    ids, digits = sorted(genres.keys() - {""}), len(str(len(genres)))
    numbered = {old: f"{genres[old] or 'document'}-{n:0{digits}}" for n, old in enumerate(ids, 1)}
    rows = tuple(row._replace(document=numbered.get(row.document, "")) for row in tally.rows)
    return replace(tally, source=replace(tally.source, file=WITHHELD), rows=rows)
