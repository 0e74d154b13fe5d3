"""`snippets fit`."""

import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from snippets._text import printable
from snippets.cli.shared import FILE, TREEBANK, plain_errors, progress

if TYPE_CHECKING:
    from snippets.fit import Fit


def _once(context: click.Context, option: click.Parameter, values: tuple[Any, ...]) -> Any:
    # click would keep the last value and drop the others without a word.
    if len(values) > 1:
        raise click.BadParameter("give it only once.")
    return values[0] if values else None


@click.command()
@click.argument("files", metavar="[FILE]...", nargs=-1, type=TREEBANK)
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
@click.option("--plot", type=FILE, help="Draw the curve, or the groups, as .png, .svg or .pdf.")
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

    with plain_errors():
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
            with progress(files) as watch:
                result = fit_files(files, rule, by=by, level=level, watch=watch)
    if plot:
        _draw(result, plot)
    click.echo(report.as_json(result) if as_json else report.as_text(result))


def _draw(result: "Fit", path: Path) -> None:
    from snippets.figures.fit import save

    with plain_errors(writing=path), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        save(result, path)
    messages = {str(warning.message) for warning in caught}
    lacking = {message for message in messages if "missing from font" in message}
    messages -= lacking
    if lacking and path.suffix.lower() != ".svg":
        messages.add("the plot's font lacks some letters. An .svg plot uses your own fonts.")
    for message in sorted(messages):
        click.echo(f"Warning: {printable(message)}", err=True)
