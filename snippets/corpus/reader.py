"""The one reader of CoNLL-U files (<https://universaldependencies.org/format.html>)."""

import gzip
import io
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, TextIO, TypeAlias

COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(len(COLUMNS))

MAX_LINE_LENGTH = 1_000_000
"""The most characters that a line may have."""

File: TypeAlias = str | Path
Watcher: TypeAlias = Callable[[bytes], object]

_RANGE_OR_EMPTY_NODE = re.compile(r"[0-9]+[-.][0-9]+")
_FEATURE = re.compile(r"[^=|\s]+=[^=|\s]+")


class CorpusError(ValueError):
    """A treebank cannot be read, or lacks what was asked for. The message says where and why."""


def read_words(file: File, watch: Watcher | None = None) -> Iterator[tuple[str, list[str]]]:
    """Each word of a treebank, as its document's name and its ten columns.

    Ranges and empty nodes are checked but are not words. A sentence begins where the ID is "1".
    The document is "" before the first `# newdoc`, and is numbered if it has no id.

    Args:
        file: A UTF-8 file, gzipped or not. The string "-" is standard input.
        watch: Called with each run of the file's bytes, for a checksum or a progress bar.

    Raises:
        CorpusError: At the first line that is not CoNLL-U.
    """
    name = display_name(file)
    try:
        with _open(file, watch) as text:
            yield from _words(text, name)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise CorpusError(f"{name}: the gzip data are damaged or cut short ({error}).") from None
    except OSError as error:
        raise CorpusError(f"{name}: cannot be read ({error.strerror or error}).") from None


def display_name(file: File) -> str:
    """What messages call a file."""
    return "standard input" if file == "-" else str(file)


@lru_cache(maxsize=2**14)
def features(column: str) -> tuple[tuple[str, str], ...]:
    """The names and values in a FEATS column.

    Examples:
        >>> features("Case=Acc,Dat|Number[psor]=Sing")
        (('Case', 'Acc,Dat'), ('Number[psor]', 'Sing'))
    """
    if column == "_":
        return ()
    items = column.split("|")
    if not all(map(_FEATURE.fullmatch, items)):
        raise ValueError(f"FEATS must be _ or like Case=Acc|Number=Sing, but is {column[:40]!r}")
    return tuple((name, value) for name, _, value in (item.partition("=") for item in items))


def _words(text: TextIO, name: str) -> Iterator[tuple[str, list[str]]]:
    document, documents, last_id = "", 0, 0
    for number, line in enumerate(chain.from_iterable(_runs_of_lines(text)), 1):
        try:
            if len(line) > MAX_LINE_LENGTH:
                raise ValueError(
                    f"the line is longer than the limit of {MAX_LINE_LENGTH:,} characters"
                )
            if not line.isascii():
                line.encode()  # fails on the bytes that decoding had to escape
            if not line or line.isspace():
                continue
            if line[0] == "#":
                if (document_id := _read_comment(line)) is not None:
                    documents += 1
                    document = document_id or f"(document {documents})"
                continue
            word = line.split("\t")
            if len(word) != 10 or not all(word) or " " in line:
                _check_columns(word)
            features(word[FEATS])
            if word[ID] == "1":
                last_id = 1
            elif word[ID] == str(last_id + 1):
                last_id += 1
            else:
                _check_is_not_a_word(word[ID], last_id)
                continue
        except UnicodeError:
            cause = "the text is not UTF-8. Save the file as UTF-8, as CoNLL-U requires"
            raise CorpusError(f"{name}, line {number}: {cause}.") from None
        except ValueError as error:
            raise CorpusError(f"{name}, line {number}: {error}.") from None
        yield document, word
    if last_id == 0:
        raise CorpusError(f"{name}: there is no CoNLL-U word line in it.")


def _runs_of_lines(text: TextIO) -> Iterator[list[str]]:
    """Lines without their ends. It stops at one that is too long, without reading all of it."""
    rest = ""
    while len(rest) <= MAX_LINE_LENGTH and (block := text.read(2**16)):
        *lines, rest = (rest + block).split("\n")
        yield lines
    yield [rest]


def _read_comment(line: str) -> str | None:
    """The id of the document that a comment opens ("" if it gives none), or else None."""
    if "newdoc" not in line and "global.columns" not in line:
        return None
    key, _, value = line[1:].partition("=")
    words = key.replace("_", " ").split()
    if words == ["global.columns"] and tuple(value.split()) != COLUMNS:
        raise ValueError("this is CoNLL-U Plus with other columns; only the standard ten are read")
    return value.strip() if words in (["newdoc"], ["newdoc", "id"]) else None


def _check_columns(word: list[str]) -> None:
    if len(word) != len(COLUMNS):
        start = "\t".join(word)[:40]
        raise ValueError(
            f"a word line needs 10 tab-separated columns, but this has {len(word)} ({start!r}). "
            "The file may be cut short, or not be CoNLL-U"
        )
    for column, cell in enumerate(word):
        if not cell.strip(" ") and (not cell or column not in (FORM, LEMMA)):
            raise ValueError(f"column {COLUMNS[column]} is empty; CoNLL-U writes _ for no value")
        if " " in cell and column in (ID, UPOS, HEAD, DEPREL):
            raise ValueError(f"column {COLUMNS[column]} may not hold a space: {cell[:40]!r}")


def _check_is_not_a_word(id: str, last_id: int) -> None:
    if _RANGE_OR_EMPTY_NODE.fullmatch(id):
        return
    if id.isascii() and id.isdigit():
        expected = f"{last_id + 1}, or 1 for a new sentence," if last_id else "1"
        raise ValueError(
            f"word ID {expected} was expected, but this is {id[:40]}. "
            "A line is missing, repeated or out of order"
        )
    raise ValueError(f"the ID must be like 3, 3-4 or 3.1, but is {id[:40]!r}")


@contextmanager
def _open(file: File, watch: Watcher | None) -> Iterator[TextIO]:
    with ExitStack() as stack:
        source = sys.stdin.buffer if file == "-" else stack.enter_context(Path(file).open("rb"))
        buffer = io.BufferedReader(_Watched(source, watch), buffer_size=2**16)
        data = gzip.GzipFile(fileobj=buffer) if buffer.peek(2).startswith(b"\x1f\x8b") else buffer
        # Escaping bad bytes puts off the error until their line, and so its number, is known.
        yield stack.enter_context(
            io.TextIOWrapper(data, encoding="utf-8-sig", errors="surrogateescape")
        )


class _Watched(io.RawIOBase):
    """A stream that shows its bytes to a watcher as they pass, and leaves its source open."""

    def __init__(self, source: BinaryIO, watch: Watcher | None) -> None:
        self._source, self._watch = source, watch

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._source.read(len(buffer))
        buffer[: len(data)] = data
        if self._watch:
            self._watch(data)
        return len(data)
