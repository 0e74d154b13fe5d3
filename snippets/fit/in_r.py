"""The base R that gives a table's counts, intervals and estimates."""

import re
from collections.abc import Iterator
from pathlib import Path

from snippets.fit import design
from snippets.fit.literals import r_names, string, vector
from snippets.fit.result import Data, Fit, Model
from snippets.table import Outcome, Reading

# The parts of analysis.R, each by the word after its "##".
_PARTS = dict(
    re.findall(
        r"(?s)## (\w+)\n(.*?)\n*(?=## |\Z)",
        Path(__file__).with_name("analysis.R").read_text("utf-8"),
    )
)
_MOST_RESPELLINGS = 100


def r_code(fit: Fit, file: Path) -> str:
    """It reads the file if base R would part it into the same cells, or else holds the counts."""
    assert fit.reading and fit.data
    data, names = fit.data, _names(fit)
    lines = list(
        _read_file(fit, fit.reading, file) if _r_can_read(fit.reading, file) else _counts(fit, data)
    )
    for each in (predictor for predictor in data.predictors if predictor.groups):
        name = names[each.column]
        lines.append(f"d${name} <- factor(d${name},\n  levels = {vector(each.groups)})")
    cluster = f"d${names[fit.cluster]}" if fit.cluster else "rep(1, nrow(d))"
    lines += [f"d$.cluster <- {cluster}", f"level <- {fit.level!r}"]
    parts = ["\n".join(lines), _PARTS["clustered" if fit.clustered else "wilson"], _PARTS["rate"]]
    for columns in fit.rates:
        split = f"split(d, d[{vector(names[column] for column in columns)}], drop = TRUE)"
        parts.append(f"print(rates <- t(sapply(\n  {split}, rate)))")
    if fit.model:
        parts += _model(fit, fit.model)
    return "\n\n".join(parts)


def glmer_call(fit: Fit) -> str:
    return (
        f"glmer({_formula(fit)} + (1 | {_names(fit)[fit.cluster or '']}),\n      data = d, family ="
        " binomial, nAGQ = 15)"
    )


def _names(fit: Fit) -> dict[str, str]:
    assert fit.data
    return r_names([*(p.column for p in fit.data.predictors), *filter(None, [fit.cluster])])


def _formula(fit: Fit) -> str:
    assert fit.data
    names = _names(fit)
    terms = (
        ":".join(p._replace(column=names[p.column]).name for p in predictors)
        for predictors in design.terms(fit.data).values()
    )
    return f"cbind(k, n - k) ~ {' + '.join(terms)}"


def _model(fit: Fit, model: Model) -> Iterator[str]:
    lines = [f"formula <- {_formula(fit)}"]
    if model.is_separated:
        lines.append(_PARTS["separated"])
    columns = [place + 1 for place in model.columns]
    lines.append(f"X <- model.matrix(formula, d)[,\n  {vector(columns)}, drop = FALSE]")
    yield "\n".join(lines)
    if model.cluster_sd is None:
        yield _PARTS["glm"]
    else:
        yield _PARTS["mixed"]
        yield (
            "# Without these clusters, one step of the climb is not enough.\nrefit <-"
            f" {vector(model.refitted)}"
        )
        yield _PARTS["jackknife"]
    assert fit.data
    shown = [column.name for column in design.matrix(fit.data)[1]]
    has_interval = {each.name for each in model.coefficients if each.interval}
    rows = [row for row, place in enumerate(model.columns, 1) if shown[place] in has_interval]
    yield (
        "print(effects)"
        if len(rows) == len(columns)
        else f"print(effects[{vector(rows)}, , drop = FALSE])"
    )
    if model.cluster_sd is not None:
        call = glmer_call(fit).replace("\n", "\n#   ")
        yield f"# For random slopes or a second kind of cluster, go on from:\n# lme4::{call}"


def _r_can_read(reading: Reading, file: Path) -> bool:
    format, recipe = reading.format, reading.recipe
    cells = [c for names in recipe.spellings.values() for c in names] + [
        c for *_, f in recipe.filters for c in f
    ]
    respellings = (len(_respelt(names)) for names in recipe.spellings.values())
    if (
        format.sheet
        or re.search("[\r\n]", "".join(cells))
        or max(respellings, default=0) > _MOST_RESPELLINGS
    ):
        return False
    # R opens a quotation in the middle of a cell too, so every mark must belong to a whole cell.
    delimiter = re.escape(str(format.delimiter))
    quoted_cell = rf'(?<![^{delimiter}\r\n\ufeff])"(?:[^"]++|"")*+"(?![^{delimiter}\r\n])'
    text = file.read_bytes().decode(format.encoding or "")
    bare = re.sub(quoted_cell, "x", text) if format.has_quoting else text.replace('"', "")
    return '"' not in bare and not (format.delimiter == " " and re.search(r"(?m)  |^ |\\", text))


def _respelt(names: dict[str, str]) -> dict[str, str]:
    """The cells that R would take for something else."""
    return {cell.strip(): name for cell, name in names.items() if cell.strip() != name}


def _read_file(fit: Fit, reading: Reading, file: Path) -> Iterator[str]:
    assert fit.data
    format, recipe, rule = reading.format, reading.recipe, reading.rule
    yield _PARTS["read"].format(
        file=string(file.name),
        encoding=string((format.encoding or "").upper()),
        separator=string(format.delimiter or ""),
        quote=string('"' * format.has_quoting),
        width=recipe.width,
    )
    dropped = [*range(1, reading.header + 1), *recipe.dropped_rows]
    yield (
        f'x <- x[!seq_len(nrow(x)) %in% {vector(dropped)} &\n  rowSums(x != "") > 0, , drop ='
        " FALSE]"
    )

    def is_among(place: int, cells: list[str]) -> str:
        return f"x[[{place + 1}]] %in% {vector(sorted({cell.strip() for cell in cells}))}"

    for place, keeps, cells in recipe.filters:
        yield f"x <- x[{'!' * (not keeps)}{is_among(place, cells)}, , drop = FALSE]"
    for place, names in recipe.spellings.items():
        if respelt := _respelt(names):
            yield f"at <- match(x[[{place + 1}]], {vector(respelt)})"
            yield f"x[[{place + 1}]][!is.na(at)] <- {vector(respelt.values())}[na.omit(at)]"

    def column(name: str, *, is_number: bool = True) -> str:
        cells = f"x[[{recipe.places[name] + 1}]]"
        return f"number({cells})" if is_number else cells

    if isinstance(rule, Outcome):
        place, n = recipe.places[rule.column], column(reading.weight) if reading.weight else "1"
        yield f"x <- x[{is_among(place, [*reading.ones, *reading.zeros])}, , drop = FALSE]"
        fields = [f"k = {n} * ({is_among(place, list(reading.ones))})", f"n = {n}"]
    else:
        n = column(rule.n) if rule.n else f"{column(rule.k)} + {column(rule.zeros or '')}"
        fields = [f"k = {column(rule.k)}", f"n = {n}"]
    numbers = {predictor.column for predictor in fit.data.predictors if not predictor.groups}
    fields += (f"{name} = {column(c, is_number=c in numbers)}" for c, name in _names(fit).items())
    yield _data_frame(fields)
    yield "d <- d[which(d$n > 0), ]"


def _counts(fit: Fit, data: Data) -> Iterator[str]:
    columns = {predictor.column: predictor.values for predictor in data.predictors}
    columns |= {fit.cluster: data.clusters or []} if fit.cluster else {}
    fields = [f"k = {vector(data.k)}", f"n = {vector(data.n)}"]
    for column, name in _names(fit).items():
        numbers = {value: n for n, value in enumerate(dict.fromkeys(columns[column]), 1)}
        fields.append(f"{name} = {vector(numbers)}[{vector(map(numbers.get, columns[column]))}]")
    yield "# Your table as counts, since base R cannot read this file alike."
    yield _data_frame(fields)


def _data_frame(fields: list[str]) -> str:
    return "d <- data.frame(\n  " + ",\n  ".join(fields) + ")"
