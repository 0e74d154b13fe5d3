"""The subcommands that start, recount and publish a course."""

import shlex
from pathlib import Path

import click

from snippets._text import printable
from snippets.cli.shared import FILE, TREEBANK, plain_errors, progress


@click.command()
@click.argument("file", type=TREEBANK)
@click.option("-o", "--output", type=FILE, help="Write here, and leave the stored counts alone.")
def tally(file: str, output: Path | None) -> None:
    """Regenerate the lesson's stored counts from a treebank.

    FILE is an English treebank in CoNLL-U. The counts are stored inside the installed package,
    so every course that uses it will change. To build on another file just once, set
    SNIPPETS_CORPUS instead.
    """
    from snippets.corpus import store
    from snippets.corpus.tally import tally_file

    output = output or store.STORED
    if output.resolve() == Path(file).resolve():
        raise click.UsageError("The output would replace the treebank itself.")
    with plain_errors(), progress([file]) as watch:
        result = tally_file(file, watch)
    with plain_errors(writing=output):
        store.save(result, output)
    k, n = sum(result.labels), len(result.labels)
    click.echo(printable(f"Wrote k = {k:,} of n = {n:,} from {result.source.file} to {output}"))


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def new(folder: Path) -> None:
    """Start your own copy of the lesson in FOLDER.

    Writes docs/, mkdocs.yml and CITATION.cff. If any of the files exists, nothing is written.
    """
    from snippets import scaffold

    with plain_errors():
        written = scaffold.create(folder)
    click.echo(printable(f"Wrote {len(written)} files to {folder}. To see the site:"))
    click.echo(f"\n  cd {shlex.quote(printable(str(folder)))}\n  mkdocs serve")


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
@click.option(
    "-f",
    "--config-file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    default="mkdocs.yml",
    show_default=True,
    help="The site's MkDocs configuration.",
)
def pdf(output: Path, solutions: bool, config_file: Path) -> None:
    """Export the lesson as one PDF handout."""
    from snippets.site.handout import export

    export(config_file, output, solutions=solutions)
