"""The stored results: one JSON file, so that its parts are always replaced together."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path

from snippets._atomic import write_atomically
from snippets.corpus.provenance import Source
from snippets.corpus.reader import CorpusError
from snippets.corpus.tally import Row, Tally

STORED = Path(__file__).with_name("stored.json")
FORMAT = 1


def save(tally: Tally, path: Path = STORED) -> None:
    """Write a tally. The same tally always gives the same bytes."""
    by_document = defaultdict(list)
    for row in tally.rows:
        by_document[row.document].append(row[1:])
    # Laid out by hand, a document to a line, to be both small and readable in a diff.
    parts = {
        "format": _json(FORMAT),
        "source": _block("{}", (_entry(*item) for item in asdict(tally.source).items())),
        "columns": _json(Row._fields[1:]),
        "documents": _block("{}", (_entry(*item) for item in by_document.items())),
        "labels": _block("[]", _lines(tally.labels)),
        "tokens_per_sentence": _block("[]", _lines(tally.tokens_per_sentence)),
    }
    text = _block("{}", (f'"{name}":{part}' for name, part in parts.items())) + "\n"
    write_atomically(path, text.encode("ascii"))


def load(path: Path = STORED) -> Tally:
    """Read a tally that `save` wrote."""
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] != FORMAT:
            raise ValueError(f"it has format {stored['format']}, and this version reads {FORMAT}")
        tally = Tally(
            Source(**stored["source"]),
            tuple(Row(name, *row) for name, rows in stored["documents"].items() for row in rows),
            tuple(stored["labels"]),
            tuple(stored["tokens_per_sentence"]),
        )
        k, n = sum(row.k for row in tally.rows), sum(row.n for row in tally.rows)
        if (k, n, n) != (sum(tally.labels), len(tally.labels), sum(tally.tokens_per_sentence)):
            raise ValueError("its counts, labels and tokens per sentence do not agree")
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise CorpusError(
            f"{path}: the stored counts cannot be used ({error}). "
            "Run `snippets tally FILE` to write them again."
        ) from None
    return tally


def _json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def _entry(key: str, value: object) -> str:
    return f"{_json(key)}:{_json(value)}"


def _lines(numbers: Sequence[int], width: int = 50) -> list[str]:
    return [",".join(map(str, numbers[i : i + width])) for i in range(0, len(numbers), width)]


def _block(brackets: str, lines: Iterable[str]) -> str:
    return brackets[0] + "\n" + ",\n".join(lines) + "\n" + brackets[1]
