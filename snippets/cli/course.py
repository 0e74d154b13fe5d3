"""The subcommands that start, recount and publish a course."""

import os
import shlex
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from snippets._text import printable
from snippets.cli.shared import FILE, TREEBANK, plain_errors, progress

_config_file = click.option(
    "-f",
    "--config-file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    default="mkdocs.yml",
    show_default=True,
    help="The site's MkDocs configuration.",
)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    """Being told to stop cleans up as Ctrl-C does, and either ends in a plain message."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with plain_errors(writing=path):
            yield
    except KeyboardInterrupt:
        raise click.ClickException("Stopped, so nothing was written.") from None
    finally:
        signal.signal(signal.SIGTERM, before)


@click.command()
@click.argument("file", type=TREEBANK)
@click.option("-o", "--output", type=FILE, help="Write here, and leave the course's counts alone.")
def tally(file: str, output: Path | None) -> None:
    """Count a treebank, and build this course on it from now on.

    FILE is an English treebank in CoNLL-U. The counts go into stored-counts.json, beside the
    course's mkdocs.yml. To build on another file just once, set SNIPPETS_CORPUS instead.
    """
    from snippets.corpus import store
    from snippets.corpus.tally import tally_file

    if not output:
        if not (course := store.course_folder()):
            raise click.UsageError(
                "There is no mkdocs.yml in this folder or above it. Run this in a course, "
                "or name a file with -o."
            )
        output = course / store.COURSE_FILE
    if output.resolve() == Path(file).resolve():
        raise click.UsageError("The output would replace the treebank itself.")
    with plain_errors(), progress([file]) as watch:
        store.check_replaceable(output)
        result = tally_file(file, watch)
    with _writing(output):
        store.save(result, output)
    k, n = sum(result.labels), len(result.labels)
    click.echo(printable(f"Wrote k = {k:,} of n = {n:,} from {result.source.file} to {output}"))


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def new(folder: Path) -> None:
    """Start your own copy of the lesson in FOLDER.

    Writes docs/, mkdocs.yml, CITATION.cff, and what GitHub Pages needs to publish them. No file
    is ever overwritten.
    """
    from snippets import scaffold

    with _writing(folder):
        written = scaffold.create(folder)
    for name in scaffold.OPTIONAL:
        if folder / name not in written:
            click.echo(f"Left your own {name} as it was.")
    click.echo(f"Wrote {len(written)} files. To see the site:")
    click.echo(f"\n  cd {shlex.quote(printable(str(folder)))}\n  mkdocs serve\n")
    click.echo("Before students cite it, put your name in CITATION.cff and run `snippets release`.")


@click.command()
@click.option(
    "--hold",
    is_flag=True,
    help="Keep no pages. Hold every later build to today's addresses, anchors and numbers.",
)
@_config_file
def release(hold: bool, config_file: Path) -> None:
    """Keep this version of the site for good.

    Builds the site and stores it in editions/, under the version in CITATION.cff. Every later
    build publishes it unchanged at v/VERSION/, which is the address that its citations give.
    """
    from snippets.site.citation import edition, releasing

    if os.environ.get("SNIPPETS_CORPUS"):
        raise click.UsageError(
            "SNIPPETS_CORPUS is set, and that is for a trial. Unset it. To release the course "
            "on that treebank, run `snippets tally` on it first."
        )
    with _writing(config_file.with_name(edition.FOLDER)):
        path = releasing.hold(config_file) if hold else releasing.keep(config_file)
    effect = "keep what it lists" if hold else f"publish it at v/{path.stem}/"
    click.echo(printable(f"Wrote {path}. Commit its folder: every later build will {effect}."))


@click.command()
@click.option(
    "-o", "--output", type=FILE, default="handout.pdf", show_default=True, help="The PDF to write."
)
@click.option(
    "--solutions/--no-solutions",
    default=False,
    show_default=True,
    help="Whether to print the solutions to the exercises.",
)
@_config_file
def pdf(output: Path, solutions: bool, config_file: Path) -> None:
    """Export the lesson as one PDF handout."""
    from snippets.site.publish.handout import export

    with _writing(output):
        export(config_file, output, solutions=solutions)
