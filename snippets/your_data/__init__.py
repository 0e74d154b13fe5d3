"""What the page "Your own data" calls in the reader's browser. Each function takes and gives JSON.

A request names the file's `path`, and may have `sheet` and `header`. An answer is the result, or
else holds `problem`, a message for the reader, or `lacks`, a module that must be loaded first.
"""

import json
from collections import Counter
from collections.abc import Callable
from contextlib import chdir
from functools import wraps
from itertools import islice
from pathlib import Path
from typing import Any

from snippets._text import printable
from snippets.fit import CountColumns, Outcome, fit_table
from snippets.table.cells import TableError, tidy
from snippets.table.formats import SheetError
from snippets.table.layout import open_table
from snippets.your_data import code, result

FIRST_ROWS = 5
MAX_MENU = 500


def _json_call(function: Callable[..., dict[str, Any]]) -> Callable[[str], str]:
    @wraps(function)
    def call(request: str) -> str:
        options = json.loads(request)
        path = Path(options.pop("path"))
        try:
            with chdir(path.parent):  # so that messages name the file as its owner does
                answer = function(Path(path.name), **options)
        except TableError as error:
            answer = {"problem": printable(error.problem), "option": error.option}
            if isinstance(error, SheetError):
                answer["sheets"] = error.sheets
        except ValueError as error:
            answer = {"problem": printable(str(error))}
        except ModuleNotFoundError as error:
            answer = {"lacks": error.name}
        return json.dumps(answer, allow_nan=False)

    return call


@_json_call
def preview(file: Path, **layout: Any) -> dict[str, Any]:
    """The names of the columns, and the first rows."""
    with open_table(file, **layout) as table:
        rows = [[printable(tidy(cell)) for cell in row] for _, row in islice(table, FIRST_ROWS)]
        return {
            "sheet": table.format.sheet,
            "sheets": table.format.sheets,
            "header": table.header,
            "columns": [[name, printable(name)] for name in table.columns],
            "rows": rows,
        }


@_json_call
def values(file: Path, column: str, **layout: Any) -> dict[str, Any]:
    """A column's values, the commonest first, each with its label for a menu."""
    with open_table(file, **layout) as table:
        index = table.index(column)
        spellings: Counter[str] = Counter()
        for _, row in table:
            if row[index] in spellings or len(spellings) < 100 * MAX_MENU:
                spellings[row[index]] += 1
    names: Counter[str] = Counter()
    for cell, rows in spellings.items():
        names[tidy(cell)] += rows
    del names[""]
    if not names:
        raise TableError(f"The column “{column}” has no values.")
    return {"values": [[name, printable(name)] for name, _ in names.most_common(MAX_MENU)]}


@_json_call
def analyse(file: Path, rule: dict[str, str], **options: Any) -> dict[str, Any]:
    """All that the page shows. `rule` has `column` and `value`, or `k` and `n`."""
    chosen = Outcome(rule["column"], rule["value"]) if "column" in rule else CountColumns(**rule)
    fit = fit_table(file, chosen, **options)
    programs = {"python": code.python(fit, file, options), "r": code.r(fit, file)}
    return result.describe(fit, file.name) | programs
