"""`snippets fit`."""

import warnings
from collections.abc import Callable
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


def _option(*names: str, **settings: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    return click.option(*names, multiple=True, callback=_once, **settings)


@click.command()
@click.argument("files", metavar="[FILE]...", nargs=-1, type=TREEBANK)
@click.option(
    "--outcome",
    metavar="COLUMN=VALUE",
    multiple=True,
    help="Table: each row is a token, and k counts those with this value. Repeat it for more.",
)
@_option("--k", metavar="COLUMN", help="Table: the column of counts to add up for k.")
@_option("--n", metavar="COLUMN", help="Table: the column of counts to add up for n.")
@_option("--cluster", metavar="COLUMN", help="Table: the column of speakers or documents.")
@_option("--sheet", metavar="NAME", help="Table: the sheet, if the workbook has several.")
@_option(
    "--header",
    metavar="ROW",
    type=click.IntRange(min=1),
    help="Table: the row that names the columns, if it is not found.",
)
@_option(
    "--lookalikes",
    type=click.Choice(["same", "different"]),
    help="Table: what values such as PP and pp are.",
)
@click.option("--heuristic", is_flag=True, help="Treebank: the lesson's rule for English pronouns.")
@_option("--upos", metavar="TAG", help="Treebank: n counts the words with this part of speech.")
@_option("--feature", metavar="NAME=VALUE", help="Treebank: k counts those with this value.")
@_option(
    "--counts", type=(int, int), metavar="K N", help="Fit K ones among N labels, with no file."
)
@_option(
    "--by",
    metavar="NAME",
    help="Also fit each group, and compare the two models. In a table, a column. In a treebank, "
    "form, lemma, relation, document, file, or a feature such as Person.",
)
@click.option("--level", default=0.95, show_default=True, help="The level of the intervals.")
@click.option("--plot", type=FILE, help="Draw the curve, or the groups, as .png, .svg or .pdf.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a table.")
def fit(
    files: tuple[str, ...], level: float, plot: Path | None, as_json: bool, **options: Any
) -> None:
    """Estimate a probability from a table, from treebanks or from two counts.

    A table is one CSV, TSV or .xlsx file, and needs --outcome, or --k with --n. Treebanks are
    CoNLL-U in UTF-8, gzipped or not, and need --heuristic for English, or --upos with --feature
    for any language. The FILE - is standard input.

    \b
    Examples:
      snippets fit tokens.xlsx --outcome variant=that --by age --cluster speaker
      snippets fit counts.csv --k k --n n --by genre
      snippets fit english.conllu --heuristic --by form
      snippets fit german.conllu --upos PRON --feature Case=Dat --plot dative.png
      snippets fit --counts 12 40
    """
    given = {name: value for name, value in options.items() if value not in (None, False, ())}
    _check_usage(files, set(given))

    from snippets import report
    from snippets.fit import fit_counts

    with plain_errors():
        if plot:
            from snippets.figures.fit import check_format

            check_format(plot)
        if "counts" in given:
            k, n = given["counts"]
            result = fit_counts(k, n, level)
        elif given.keys() & {"outcome", "k"}:
            result = _fit_table(files[0], level, **given)
        else:
            result = _fit_treebanks(files, level, given)
    if plot:
        _draw(result, plot)
    click.echo(report.as_json(result) if as_json else report.as_text(result))


def _check_usage(files: tuple[str, ...], given: set[str]) -> None:
    if "counts" in given:
        if files or len(given) > 1:
            raise click.UsageError("--counts takes no FILE, and no option for reading one.")
        return
    if not files:
        raise click.UsageError("Give a CoNLL-U FILE or a table, or --counts K N.")
    rules = [{"outcome"}, {"k", "n"}, {"heuristic"}, {"upos", "feature"}]
    chosen = [rule for rule in rules if rule & given]
    if len(chosen) != 1:
        raise click.UsageError(
            "Choose one rule. For a table: --outcome COLUMN=VALUE, or --k COLUMN with --n COLUMN. "
            "For a treebank: --heuristic (English only), or --upos with --feature, "
            "as in --upos PRON --feature Case=Dat."
        )
    if not chosen[0] <= given:
        raise click.UsageError(
            "--k and --n go together: --k COLUMN --n COLUMN."
            if "k" in chosen[0]
            else "--upos and --feature go together: --upos PRON --feature Case=Dat."
        )
    if chosen[0] in rules[:2]:
        if len(files) > 1:
            raise click.UsageError("Give one table. Put quotes around a name that has spaces.")
    elif misplaced := sorted(given - chosen[0] - {"by"}):
        raise click.UsageError(
            f"--{misplaced[0]} is for tables. A treebank's clusters are its documents."
        )


def _fit_table(
    file: str, level: float, outcome: tuple[str, ...] = (), k: str = "", n: str = "", **options: Any
) -> "Fit":
    from snippets.fit import CountColumns, Outcome, fit_table
    from snippets.table.layout import ColumnError

    if not outcome:
        return fit_table(file, CountColumns(k, n), level=level, **options)
    if not all("=" in item[1:-1] for item in outcome):
        raise click.UsageError("--outcome needs a column and a value, as in variant=that.")
    # A name may hold the sign too, as "that (1=yes)" does, so the file says where the name ends.
    prefixes = [outcome[0][: at + 1] for at, sign in enumerate(outcome[0][:-1]) if sign == "="]
    prefixes = [prefix for prefix in prefixes if all(item.startswith(prefix) for item in outcome)]
    if not prefixes:
        raise click.UsageError("Every --outcome must name the same column.")

    def fit_with(prefix: str) -> "Fit":
        rule = Outcome(prefix[:-1], *(item.removeprefix(prefix) for item in outcome))
        return fit_table(file, rule, level=level, **options)

    for prefix in prefixes[:-1]:
        try:
            return fit_with(prefix)
        except ColumnError as error:
            if error.column != prefix[:-1] or file == "-":
                raise
    return fit_with(prefixes[-1])


def _fit_treebanks(files: tuple[str, ...], level: float, given: dict[str, Any]) -> "Fit":
    from snippets.fit import Feature, Heuristic, fit_files

    rule = Feature(given["upos"], given["feature"]) if "upos" in given else Heuristic()
    if len({Path(file).resolve() for file in files}) < len(files):
        click.echo("Warning: a file is named more than once, and counts each time.", err=True)
    with progress(files) as watch:
        return fit_files(files, rule, by=given.get("by"), level=level, watch=watch)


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
