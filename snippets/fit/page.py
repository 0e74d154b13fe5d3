"""What the page "Your own data" calls in the reader's browser. Each function takes and gives JSON.

A request names the file's `path`, and has arguments of `fit_table`. An answer is the result, or
else holds `problem` and its `answers`, or `lacks`, a module that must be loaded first.
"""

import json
from collections import Counter
from collections.abc import Callable
from contextlib import chdir
from dataclasses import asdict
from functools import wraps
from pathlib import Path
from typing import Any

from snippets._text import printable
from snippets.fit.analysis import fit_table
from snippets.fit.in_r import r_code
from snippets.fit.literals import string
from snippets.fit.report import curve, report
from snippets.table import CountColumns, Outcome, TableError
from snippets.table.cells import MISSING, is_number, tidy
from snippets.table.layout import open_table
from snippets.table.naming import ANY_MISSING
from snippets.table.questions import Answer
from snippets.table.workbooks import SheetError

FIRST_ROWS = 5
MAX_MENU = 500
MAX_GROUPS = 200


def _json_call(function: Callable[..., dict[str, Any]]) -> Callable[[str], str]:
    @wraps(function)
    def call(request: str) -> str:
        options = json.loads(request)
        path = Path(options.pop("path"))
        try:
            with chdir(path.parent):  # so that messages name the file as its owner does
                answer = function(Path(path.name), **options)
        except TableError as error:
            answer = _shown(
                {"problem": error.problem, "option": error.option, "answers": error.answers}
            )
            if isinstance(error, SheetError):
                answer["sheets"] = error.sheets
        except ValueError as error:
            answer = {"problem": printable(str(error))}
        except ModuleNotFoundError as error:
            answer = {"lacks": error.name}
        return json.dumps(answer, allow_nan=False)

    return call


def _shown(value: Any) -> Any:
    """With every text fit to be shown, but for the choices, which come back as they are."""
    if isinstance(value, Answer):
        return {"words": printable(value.words), "choices": value.choices}
    if hasattr(value, "_asdict") or isinstance(value, dict):
        fields = value if isinstance(value, dict) else value._asdict()
        return {name: _shown(field) for name, field in fields.items()}
    if isinstance(value, list | tuple):
        return list(map(_shown, value))
    return printable(value) if isinstance(value, str) else value


@_json_call
def preview(file: Path, **layout: Any) -> dict[str, Any]:
    """The names of the columns, how many values those with numbers have, and the first rows."""
    with open_table(file, **layout) as table:
        columns = [
            set(cells) - MISSING for _, *cells in zip(table.columns, *table.head, strict=True)
        ]
        return {
            "sheet": table.format.sheet,
            "sheets": table.format.sheets,
            "header": table.header,
            "columns": [[name, printable(name)] for name in table.columns],
            "numbers": {
                name: len(cells)
                for name, cells in zip(table.columns, columns, strict=True)
                if 2 * sum(map(is_number, cells)) > len(cells)
            },
            "rows": _shown(table.head[:FIRST_ROWS]),
        }


@_json_call
def values(file: Path, column: str, **layout: Any) -> dict[str, Any]:
    """A column's values, the commonest first, each with its label and its number of rows."""
    with open_table(file, **layout) as table:
        index = table.index(column)
        table.skipped = range(2**63)  # a row that is too wide is asked of later
        spellings: Counter[str] = Counter()
        for _, row in table:
            if row[index] in spellings or len(spellings) < 100 * MAX_MENU:
                spellings[row[index]] += 1
    names: Counter[str] = Counter()
    for cell, rows in spellings.items():
        names[ANY_MISSING if tidy(cell) in MISSING else tidy(cell)] += rows
    labels = {ANY_MISSING: "(empty or NA)"}
    menu = [[name, labels.get(name, printable(name)), n] for name, n in names.most_common(MAX_MENU)]
    return {"values": menu, "is_cut": len(names) > MAX_MENU}


@_json_call
def analyse(file: Path, rule: dict[str, Any], **choices: Any) -> dict[str, Any]:
    """All that the page shows. `rule` has `column` and `values`, or the columns of counts."""
    chosen = Outcome(rule["column"], *rule["values"]) if "column" in rule else CountColumns(**rule)
    fit = fit_table(file, chosen, **choices)
    told = report(fit)
    assert fit.reading
    sheet = f", {fit.reading.format.sheet}" * (len(fit.reading.format.sheets) > 1)
    told.title = f"{file.name}{sheet}: {told.title}"
    for section in (section for section in told.sections if section.rates[MAX_GROUPS:]):
        section.notes.append(f"These are the first {MAX_GROUPS} of {len(section.rates):,} groups.")
        del section.rates[MAX_GROUPS:]
    code = {"python": _python(file, chosen, choices), "r": r_code(fit, file)}
    drawn = {"estimate": fit.estimate, "interval": list(fit.recommended[1]), "curve": curve(fit)}
    return {**_shown(asdict(told)), **drawn, **code}


def _python(file: Path, rule: Outcome | CountColumns, choices: dict[str, Any]) -> str:
    """A program that calls `fit_table` as the page did."""
    if isinstance(rule, Outcome):
        names = list(map(string, (rule.column, *rule.values)))
    else:
        names = [f"{name}={string(column)}" for name, column in vars(rule).items() if column]
    kind = type(rule).__name__
    arguments = [string(file.name), f"{kind}({', '.join(names)})"]
    arguments += (f"{name}={value!r}" for name, value in choices.items() if value or value == 0)
    listing = "".join(f"    {argument},\n" for argument in arguments)
    imports = f"from snippets.fit import {kind}, as_text, fit_table"
    return f"{imports}\n\nfit = fit_table(\n{listing})\nprint(as_text(fit))"
