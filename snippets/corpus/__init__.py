"""The lesson's data: English pronoun tokens with a heuristic accusative label.

Every function answers from the CoNLL-U file that the environment variable `SNIPPETS_CORPUS`
names. If that is unset or empty, it answers from the stored counts: the course's own, which
`snippets tally FILE` writes, or else the lesson's. Counts can be filtered and split by these
columns:

| Column | Value |
|---|---|
| `document` | The `# newdoc` id, or "" outside any document |
| `genre` | The part of an EWT document id before its first hyphen, or "" in other treebanks |
| `form` | The form, lower-cased |
| `written` | The form as written, such as "US" |
| `upos` | The part of speech |
| `relation` | The dependency relation, with any subtype |
| `case` | The treebank's own `Case` value, or "" if it gives none |

Names may be private. So on a site, a treebank that is not a known public one has its documents
numbered and its file's name withheld, unless the plugin has `publish_names: true`.
"""

from snippets.corpus.heuristic import FORMS, label
from snippets.corpus.provenance import Source
from snippets.corpus.queries import (
    COLUMNS,
    counts,
    counts_by,
    counts_csv,
    genres,
    has_documents,
    labels,
    source,
    tokens_per_sentence,
)
from snippets.corpus.reader import CorpusError
from snippets.corpus.tally import Counts

__all__ = [
    "COLUMNS",
    "FORMS",
    "CorpusError",
    "Counts",
    "Source",
    "counts",
    "counts_by",
    "counts_csv",
    "genres",
    "has_documents",
    "label",
    "labels",
    "source",
    "tokens_per_sentence",
]
