"""The subcommand that derives the regression page's table from a treebank."""

from pathlib import Path

import click

from snippets._text import printable
from snippets.cli.shared import FILE, TREEBANK, plain_errors, progress


@click.command()
@click.argument("file", type=TREEBANK)
@click.option("-o", "--output", type=FILE, help="The CSV to write, in place of standard output.")
def clauses(file: str, output: Path | None) -> None:
    """List the clauses that could have 'that', as CSV.

    FILE is an English treebank in CoNLL-U. Each row is one clause like the last in 'I think
    (that) she left', and holds no sentence. The lesson's table is docs/lesson/that.csv.
    """
    from snippets._files.atomic import write_atomically
    from snippets.corpus.clauses import Token, find

    with plain_errors():
        if output and output.exists() and output.stat().st_size:
            header = ",".join(Token._fields).encode()
            with output.open("rb") as existing:
                if existing.read(len(header)) != header:
                    raise ValueError(f"{output} is not a table of clauses, so it was left alone.")
        with progress([file]) as watch:
            found = find(file, watch)
    table = found.csv().encode()
    if output:
        with plain_errors(writing=output):
            write_atomically(output, table)
    else:
        click.echo(table, nl=False)

    k, n = sum(token.that for token in found.tokens), len(found.tokens)
    left_out = ", ".join(f"{count:,} {reason}" for reason, count in found.left_out.items())
    written = f"Wrote {output}. " if output else ""
    summary = f"{written}{k:,} of {n:,} clauses have 'that'. Left out: {left_out}."
    click.echo(printable(summary), err=True)
