"""Write a file whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def write_atomically(path: Path, content: bytes) -> None:
    """Write `content` beside `path`, then move it into place."""
    with _draft(path, content) as draft:
        draft.replace(path)


def write_once(path: Path, content: bytes) -> None:
    """The same, but raise FileExistsError rather than replace a file."""
    with _draft(path, content) as draft:
        try:
            path.hardlink_to(draft)  # unlike a move, this cannot replace one that has just come
        except OSError:
            if os.path.lexists(path):
                raise FileExistsError(f"{path} exists.") from None
            draft.rename(path)  # a drive that has no links


@contextmanager
def _draft(path: Path, content: bytes) -> Iterator[Path]:
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        yield draft
    finally:
        draft.unlink(missing_ok=True)
