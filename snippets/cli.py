"""The `snippets` command. Each subcommand imports what it needs, so that all start quickly."""

import io
import shlex
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from snippets._text import printable

if TYPE_CHECKING:
    from snippets.fit import Fit

LONG_FILE_BYTES = 2_000_000

_TREEBANK = click.Path(exists=True, dir_okay=False, allow_dash=True)
_FILE = click.Path(dir_okay=False, path_type=Path)


def _once(context: click.Context, option: click.Parameter, values: tuple[Any, ...]) -> Any:
    # click would keep the last value and drop the others without a word.
    if len(values) > 1:
        raise click.BadParameter("give it only once.")
    return values[0] if values else None


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="mle-lesson")
def main() -> None:
    """Maximum likelihood on treebank counts, and the lesson that teaches it."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a pipe on Windows is not UTF-8


@main.command()
@click.argument("files", metavar="[FILE]...", nargs=-1, type=_TREEBANK)
@click.option(
    "--counts",
    type=(int, int),
    metavar="K N",
    multiple=True,
    callback=_once,
    help="Fit K ones among N labels, with no file.",
)
@click.option("--heuristic", is_flag=True, help="Use the lesson's rule for English pronouns.")
@click.option(
    "--upos",
    metavar="TAG",
    multiple=True,
    callback=_once,
    help="n counts the words with this part of speech.",
)
@click.option(
    "--feature",
    metavar="NAME=VALUE",
    multiple=True,
    callback=_once,
    help="k counts those of them with this feature value.",
)
@click.option(
    "--by",
    type=click.Choice(["form", "lemma", "relation", "document", "file"]),
    multiple=True,
    callback=_once,
    help="Also fit each group. Forms are lower-cased.",
)
@click.option("--level", default=0.95, show_default=True, help="The level of the intervals.")
@click.option("--plot", type=_FILE, help="Draw the curve, or the groups, as .png, .svg or .pdf.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a table.")
def fit(
    files: tuple[str, ...],
    counts: tuple[int, int] | None,
    heuristic: bool,
    upos: str | None,
    feature: str | None,
    by: str | None,
    level: float,
    plot: Path | None,
    as_json: bool,
) -> None:
    """Estimate a probability from counts or from treebanks.

    Each FILE is CoNLL-U in UTF-8, gzipped or not; - is standard input. Files need a rule:
    --heuristic for English, or --upos with --feature for any language.

    \b
    Examples:
      snippets fit --counts 12 40
      snippets fit english.conllu --heuristic --by form
      snippets fit german.conllu --upos PRON --feature Case=Dat --plot dative.png
    """
    has_feature_rule = upos is not None or feature is not None
    if counts and (files or heuristic or has_feature_rule or by):
        raise click.UsageError("--counts takes no FILE, --heuristic, --upos, --feature or --by.")
    if not counts:
        if not files:
            raise click.UsageError("Give a CoNLL-U FILE, or --counts K N.")
        if heuristic == has_feature_rule:
            raise click.UsageError(
                "Choose one rule: --heuristic (English only), or --upos with --feature, "
                "as in --upos PRON --feature Case=Dat."
            )
        if has_feature_rule and not (upos and feature):
            raise click.UsageError(
                "--upos and --feature go together: --upos PRON --feature Case=Dat."
            )

    from snippets import report
    from snippets.fit import Feature, Heuristic, fit_counts, fit_files

    with _plain_errors():
        if plot:
            from snippets.figures.fit import check_format

            check_format(plot)
        if counts:
            result = fit_counts(*counts, level)
        else:
            rule = Feature(upos, feature) if upos and feature else Heuristic()
            if len({Path(file).resolve() for file in files}) < len(files):
                click.echo(
                    "Warning: a file is named more than once, and counts each time.", err=True
                )
            with _progress(files) as watch:
                result = fit_files(files, rule, by=by, level=level, watch=watch)
    if plot:
        _draw(result, plot)
    click.echo(report.as_json(result) if as_json else report.as_text(result))


@main.command()
@click.argument("file", type=_TREEBANK)
@click.option("-o", "--output", type=_FILE, help="Write here, and leave the stored counts alone.")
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
    with _plain_errors(), _progress([file]) as watch:
        result = tally_file(file, watch)
    with _plain_errors(writing=output):
        store.save(result, output)
    k, n = sum(result.labels), len(result.labels)
    click.echo(printable(f"Wrote k = {k:,} of n = {n:,} from {result.source.file} to {output}"))


@main.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def new(folder: Path) -> None:
    """Start your own copy of the lesson in FOLDER.

    Writes docs/, mkdocs.yml and CITATION.cff. If any of the files exists, nothing is written.
    """
    from snippets import scaffold

    with _plain_errors():
        written = scaffold.create(folder)
    click.echo(printable(f"Wrote {len(written)} files to {folder}. To see the site:"))
    click.echo(f"\n  cd {shlex.quote(printable(str(folder)))}\n  mkdocs serve")


@main.command()
@click.option(
    "-o", "--output", type=_FILE, default="handout.pdf", show_default=True, help="The PDF to write."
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


def _draw(result: "Fit", path: Path) -> None:
    from snippets.figures.fit import save

    with _plain_errors(writing=path), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        save(result, path)
    messages = {str(warning.message) for warning in caught}
    lacking = {message for message in messages if "missing from font" in message}
    messages -= lacking
    if lacking and path.suffix.lower() != ".svg":
        messages.add("the plot's font lacks some letters. An .svg plot uses your own fonts.")
    for message in sorted(messages):
        click.echo(f"Warning: {printable(message)}", err=True)


@contextmanager
def _plain_errors(writing: Path | None = None) -> Iterator[None]:
    try:
        yield
    except (ValueError, OSError) as error:
        message = str(error)
        if isinstance(error, OSError) and error.strerror:
            message = f"{writing or error.filename}: {error.strerror}."
        raise click.ClickException(printable(message)) from None


@contextmanager
def _progress(files: Sequence[str]) -> Iterator[Callable[[bytes], None]]:
    size = sum(Path(file).stat().st_size for file in files if file != "-")
    hidden = size < LONG_FILE_BYTES or not sys.stderr.isatty()
    with click.progressbar(length=size, label="Reading", file=sys.stderr, hidden=hidden) as bar:
        yield lambda data: bar.update(len(data))
