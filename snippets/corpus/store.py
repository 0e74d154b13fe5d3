"""The stored results: one JSON file, so that its parts are always replaced together."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path

from snippets._files.atomic import write_atomically
from snippets.corpus.names import without_names
from snippets.corpus.provenance import Source
from snippets.corpus.reader import CorpusError
from snippets.corpus.tally import Row, Tally, tally_file

STORED = Path(__file__).with_name("stored.json")
"""The lesson's own counts, which serve every course that has none."""

COURSE_FILE = "stored-counts.json"
FORMAT = 1
_OPENING = re.compile(rb'\W*"format":\s*\d+,\s*"source":')


def course_folder() -> Path | None:
    """The course being built, or else the nearest folder at or above this one with a mkdocs.yml."""
    if building := os.environ.get("SNIPPETS_COURSE"):
        return Path(building)
    folders = (Path.cwd(), *Path.cwd().parents)
    names = ("mkdocs.yml", "mkdocs.yaml")
    return next((f for f in folders if any((f / name).is_file() for name in names)), None)


def in_use(course: Path | None = None) -> Path:
    """The course's own counts if it has any, or else the lesson's."""
    if not (course := course or course_folder()):
        return STORED
    own = course / COURSE_FILE
    try:
        own.open("rb").close()  # an attempt to open it tells the preview to watch for it
    except OSError:
        if not own.is_symlink() and not own.exists():
            return STORED
    return own


def for_course(course: Path, *, hides_names: bool = False) -> bytes:
    """The counts that a build of this course uses, as a stored file."""
    treebank = os.environ.get("SNIPPETS_CORPUS")
    tally = tally_file(Path(treebank).expanduser()) if treebank else load(in_use(course))
    return _as_bytes(without_names(tally) if hides_names else tally)


def save(tally: Tally, path: Path) -> None:
    """Write a tally. The same tally always gives the same bytes."""
    check_replaceable(path)
    write_atomically(path, _as_bytes(tally))


def check_replaceable(path: Path) -> None:
    """Refuse a file that holds anything but stored counts, sound or damaged."""
    if not path.exists():
        return
    if path.is_file():
        with path.open("rb") as file:
            opening = file.read(100)
        if not opening or _OPENING.match(opening):
            return
    raise CorpusError(
        f"{path} is not a file of stored counts, so it was left alone. "
        "Choose another output, or move that file."
    )


def _as_bytes(tally: Tally) -> bytes:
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
    return text.encode("ascii")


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
