"""Runs a reader's Python in her browser. The build tries an exercise's code here too."""

import ast
import io
import json
import linecache
import math
import os
import sys
import traceback
import warnings
from contextlib import chdir, nullcontext, redirect_stdout
from numbers import Real
from types import ModuleType
from typing import Any

import numpy as np

_THIS_BLOCK = "<this block>"
_PRINT_OPTIONS = np.get_printoptions() | {"legacy": "1.25"}  # 0.5, not np.float64(0.5)
_ERROR_STATE = np.geterr()
_MOST_NUMBERS = 10_000


def reset(folder: str, project: str) -> None:
    """Forget the page's variables, and the settings that code commonly changes."""
    os.chdir(folder)
    sys.path[:] = dict.fromkeys([folder, project, *sys.path])
    sys.modules["__main__"] = page = ModuleType("__main__")
    vars(page)["display"] = _display
    sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
    np.set_printoptions(**_PRINT_OPTIONS)
    np.seterr(**_ERROR_STATE)
    warnings.resetwarnings()
    warnings.simplefilter("ignore", ResourceWarning)
    warnings.formatwarning = lambda message, category, *_, **__: f"{category.__name__}: {message}\n"


def execute(code: str, workdir: str, label: str) -> str:
    """Run a block and show its last expression. Returns its error, or "" if it has none."""
    name = f"<{label}>"
    try:
        tree = _parse(code, name)
        last = tree.body[-1] if tree.body and not code.rstrip().endswith(";") else None
        if isinstance(last, ast.Expr):
            tree.body.pop()
        namespace = vars(sys.modules["__main__"])
        with chdir(workdir) if workdir else nullcontext():
            exec(compile(tree, name, "exec"), namespace)
            if isinstance(last, ast.Expr):
                value = eval(compile(ast.Expression(last.value), name, "eval"), namespace)
                if value is not None:
                    _display(value)
    except BaseException as error:
        return _explain(error)
    finally:
        for stream in (sys.__stdout__, sys.__stderr__):
            if stream and not stream.closed:
                stream.flush()
    return ""


def _display(*values: object) -> None:
    for value in values:
        print(repr(value))


def attempt(code: str, calls: list[str]) -> str:
    """Run an exercise's code by itself, then each call on it.

    Returns JSON: an `error`, or `results`, each with an `error`, or `numbers` if it gave any.

    >>> attempt("def half(x): return x / 2", ["half(1)", "print"])
    '{"results": [{"numbers": ["0.5"]}, {}]}'
    """
    namespace: dict[str, Any] = {"__name__": "__main__"}
    try:
        exec(compile(_parse(code, _THIS_BLOCK), _THIS_BLOCK, "exec"), namespace)
    except BaseException as error:
        return json.dumps({"error": _explain(error)})
    return json.dumps({"results": [_result(call, namespace) for call in calls]})


def attempt_quietly(code: str, calls: list[str]) -> str:
    """The same, where nobody reads what it prints, and a wrong answer may well warn."""
    with redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        return attempt(code, calls)


def _result(call: str, namespace: dict[str, Any]) -> dict[str, Any]:
    try:
        # The call's own `np` is not lent to the reader's code.
        value = eval(call, namespace | {"np": np})
    except BaseException as error:
        return {"error": _explain(error)}
    try:
        values = np.ravel(np.array(value, dtype=object))
        if len(values) <= _MOST_NUMBERS and all(isinstance(v, Real | np.bool) for v in values):
            return {"numbers": [_written(float(v)) for v in values]}
    except (ValueError, OverflowError):
        pass
    return {}


def _written(number: float) -> str:
    """As both Python and JavaScript read it. JSON has no infinity."""
    return repr(number) if math.isfinite(number) else json.dumps(number)


def _parse(code: str, name: str) -> ast.Module:
    linecache.cache[name] = (len(code), None, code.splitlines(keepends=True), name)
    return ast.parse(code, name)


def _explain(error: BaseException) -> str:
    """The error, after the last line of the page's own code that led to it."""
    report = traceback.TracebackException.from_exception(error)
    lines = list(report.format_exception_only())
    if isinstance(error, SyntaxError) and (error.filename or "").endswith(" block>"):
        lines[0] = _place(error.filename or "", error.lineno)
    elif own := [frame for frame in report.stack if frame.filename.endswith(" block>")]:
        lines[:0] = [_place(own[-1].filename, own[-1].lineno), f"    {own[-1].line}\n"]
    if isinstance(error, ModuleNotFoundError):
        lines.append("Python in the browser has only numpy, snippets and the standard library.")
    return "".join(lines).rstrip()[:2000]


def _place(name: str, line: int | None) -> str:
    return f"Line {line}:\n" if name == _THIS_BLOCK else f"Line {line} of an earlier block:\n"
