"""What the subcommands share: their kinds of file, plain errors and a progress bar."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import click

from snippets._text import printable

LONG_FILE_BYTES = 2_000_000

TREEBANK = click.Path(exists=True, dir_okay=False, allow_dash=True)
FILE = click.Path(dir_okay=False, path_type=Path)


@contextmanager
def plain_errors(writing: Path | None = None) -> Iterator[None]:
    try:
        yield
    except (ValueError, OSError) as error:
        message = str(error)
        if isinstance(error, OSError) and error.strerror:
            message = f"{writing or error.filename}: {error.strerror}."
        # A question has a line for each answer.
        lines = message.split("\n") if hasattr(error, "answers") else [message]
        raise click.ClickException("\n".join(map(printable, lines))) from None


@contextmanager
def progress(files: Sequence[str]) -> Iterator[Callable[[bytes], None]]:
    size = sum(Path(file).stat().st_size for file in files if file != "-")
    hidden = size < LONG_FILE_BYTES or not sys.stderr.isatty()
    with click.progressbar(length=size, label="Reading", file=sys.stderr, hidden=hidden) as bar:
        yield lambda data: bar.update(len(data))
