"""The `snippets` command. Each subcommand imports what it needs, so that all start quickly."""

import io
import sys

import click

from snippets.cli import clauses, course, fit, runtimes


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="mle-lesson")
def main() -> None:
    """Maximum likelihood on your own tables and treebanks, and the lesson that teaches it."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a pipe on Windows is not UTF-8


for command in (
    fit.fit,
    clauses.clauses,
    course.tally,
    course.new,
    course.release,
    course.pdf,
    runtimes.runtimes,
):
    main.add_command(command)
