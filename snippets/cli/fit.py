"""`snippets fit`."""

import re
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


def _several(name: str, metavar: str, help: str, **settings: Any) -> Callable[..., Any]:
    return click.option(name, metavar=metavar, multiple=True, help=help, **settings)


@click.command()
@click.argument("files", metavar="[FILE]...", nargs=-1, type=TREEBANK)
@click.option(
    "--outcome",
    metavar="COLUMN=VALUE",
    multiple=True,
    help="Table: each row is a token, and k counts those with this value. Repeat it for more.",
)
@_several("--against", "VALUE", "Table: count this value as 0, and leave out those not named.")
@click.option("--against-rest", is_flag=True, help="Table: count every other value as 0.")
@_option("--weight", metavar="COLUMN", help="Table: how many tokens each row stands for, or none.")
@_option("--k", metavar="COLUMN", help="Table: the column of counts to add up for k.")
@_option("--n", metavar="COLUMN", help="Table: the column of counts to add up for n.")
@_option("--zeros", metavar="COLUMN", help="Table: in place of --n, the other variant's counts.")
@_several(
    "--by",
    "NAME",
    "A predictor whose values are groups. In a table, a column. In a treebank, one of form, "
    "lemma, relation, document and file, or a feature such as Person.",
)
@_several("--slope", "COLUMN", "Table: a predictor that is a number.")
@_several("--log-slope", "COLUMN", "Table: the same, counted in doublings.")
@_several("--interact", "A B", "Table: let two predictors change each other's effect.", nargs=2)
@_option("--cluster", metavar="COLUMN", help="Table: the column of speakers or documents.")
@_several("--where", "COLUMN=VALUE", "Table: count only such rows. NA is any missing value.")
@_several("--without", "COLUMN=VALUE", "Table: leave out such rows.")
@_several(
    "--skip-rows", "4,9-11", "Table: leave out these rows. none says that no other is a total."
)
@_several("--keep-missing", "COLUMN", "Table: its missing values are a group or a cluster.")
@_several("--lookalikes", "COLUMN=same|different", "Table: what values such as PP and pp are.")
@_option("--sheet", metavar="NAME", help="Table: the sheet, if the workbook has several.")
@_option(
    "--header",
    metavar="ROW",
    type=click.IntRange(min=0),
    help="Table: the row that names the columns. With 0 they are called 1, 2 and so on.",
)
@_option(
    "--row-names",
    type=click.Choice(["yes", "no"]),
    help="Table: whether each row starts with a name that has no heading.",
)
@click.option("--heuristic", is_flag=True, help="Treebank: the lesson's rule for English pronouns.")
@_option("--upos", metavar="TAG", help="Treebank: n counts the words with this part of speech.")
@_option("--feature", metavar="NAME=VALUE", help="Treebank: k counts those with this value.")
@_option(
    "--counts", type=(int, int), metavar="K N", help="Fit K ones among N labels, with no file."
)
@click.option("--level", default=0.95, show_default=True, help="The level of the intervals.")
@click.option("--plot", type=FILE, help="Draw the curve, or the predictors, as .png, .svg or .pdf.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a table.")
def fit(
    files: tuple[str, ...], level: float, plot: Path | None, as_json: bool, **options: Any
) -> None:
    """Estimate a probability from a table, from treebanks or from two counts.

    A table is one text, .xlsx, .xls or .ods file, and needs --outcome, or --k with --n or
    --zeros. Options that name predictors, values or rows can be repeated. Treebanks are
    CoNLL-U in UTF-8, gzipped or not, and need --heuristic for English, or --upos with --feature
    for any language. The FILE - is standard input.

    \b
    Examples:
      snippets fit tokens.xlsx --outcome variant=that --by age --cluster speaker
      snippets fit tokens.csv --outcome variant=that --against zero --by age --log-slope length
      snippets fit counts.csv --k k --n n --by genre
      snippets fit english.conllu --heuristic --by form
      snippets fit german.conllu --upos PRON --feature Case=Dat --plot dative.png
      snippets fit --counts 12 40
    """
    given = {
        name: value
        for name, value in options.items()
        if value is not False and value not in (None, ())
    }
    _check_usage(files, set(given))

    from snippets.fit import fit_counts, terminal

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
    click.echo(terminal.as_json(result) if as_json else terminal.as_text(result))


def _check_usage(files: tuple[str, ...], given: set[str]) -> None:
    if "counts" in given:
        if files or len(given) > 1:
            raise click.UsageError("--counts takes no FILE, and no option for reading one.")
        return
    if not files:
        raise click.UsageError("Give a CoNLL-U FILE or a table, or --counts K N.")
    rules = [
        {"outcome"},
        {"k", "zeros" if "zeros" in given else "n"},
        {"heuristic"},
        {"upos", "feature"},
    ]
    chosen = [rule for rule in rules if rule & given]
    if len(chosen) != 1:
        raise click.UsageError(
            "Choose one rule. For a table: --outcome COLUMN=VALUE, or --k COLUMN with --n COLUMN. "
            "For a treebank: --heuristic (English only), or --upos with --feature, "
            "as in --upos PRON --feature Case=Dat."
        )
    if not chosen[0] <= given or {"n", "zeros"} <= given:
        raise click.UsageError(
            "--k and --n go together: --k COLUMN --n COLUMN, or --k COLUMN --zeros COLUMN."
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


def _fit_table(file: str, level: float, **options: Any) -> "Fit":
    from snippets.fit import CountColumns, Outcome, fit_table

    def by_column(option: str) -> dict[str, list[str]]:
        values: dict[str, list[str]] = {}
        for item in options.pop(option, ()):
            column, value = _split(item, option, file, options)
            values.setdefault(column, []).append(value)
        return values

    rule: Outcome | CountColumns
    if outcomes := by_column("outcome"):
        if len(outcomes) > 1:
            raise click.UsageError("Every --outcome must name the same column.")
        [(column, values)] = outcomes.items()
        rule = Outcome(column, *values)
    else:
        rule = CountColumns(*(options.pop(name, None) for name in ("k", "n", "zeros")))
    options |= {
        "where": by_column("where"),
        "without": by_column("without"),
        "skip_rows": [row for item in options.get("skip_rows", ()) for row in _rows(item)],
        "lookalikes": dict(item.rpartition("=")[::2] for item in options.get("lookalikes", ())),
    }
    return fit_table(file, rule, level=level, **options)


def _split(item: str, option: str, file: str, options: dict[str, Any]) -> tuple[str, str]:
    """A name may hold the sign too, as "that (1=yes)" does, so the file says where it ends."""
    from snippets.table.cells import find
    from snippets.table.layout import open_table

    splits = [(item[:at], item[at + 1 :]) for at, sign in enumerate(item) if sign == "=" and at]
    if not splits:
        raise click.UsageError(f"--{option} needs a column and a value, as in variant=that.")
    if splits[1:] and Path(file).is_file():
        layout = {name: options[name] for name in options.keys() & {"sheet", "header", "row_names"}}
        with open_table(file, **layout) as table:
            return next((split for split in splits if find(split[0], table.columns)), splits[0])
    return splits[0]


def _rows(typed: str) -> list[str]:
    rows = []
    for part in typed.replace(" ", "").split(","):
        span = re.fullmatch(r"(\d{1,7})-(\d{1,7})", part)
        rows += (span and list(map(str, range(int(span[1]), int(span[2]) + 1)))) or [part]
    return rows


def _fit_treebanks(files: tuple[str, ...], level: float, given: dict[str, Any]) -> "Fit":
    from snippets.fit import Feature, Heuristic, fit_files

    rule = Feature(given["upos"], given["feature"]) if "upos" in given else Heuristic()
    if len({Path(file).resolve() for file in files}) < len(files):
        click.echo("Warning: a file is named more than once, and counts each time.", err=True)
    by, *more = given.get("by", [None])
    if more:
        raise click.UsageError("A treebank takes --by only once. Several predictors need a table.")
    with progress(files) as watch:
        return fit_files(files, rule, by=by, level=level, watch=watch)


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
