"""Runs a reader's Python in her browser. The build runs blocks and exercises with it too."""

import __future__

import ast
import io
import json
import linecache
import math
import os
import re
import sys
import traceback
import warnings
from collections.abc import Callable
from contextlib import chdir, nullcontext, redirect_stdout
from numbers import Real
from types import ModuleType
from typing import Any

import numpy as np

_THIS_BLOCK = "<this block>"
_PRINT_OPTIONS = np.get_printoptions() | {"legacy": "1.25"}  # 0.5, not np.float64(0.5)
_ERROR_STATE = np.geterr()
_MOST_NUMBERS = 10_000


def begin(folder: str, project: str) -> None:
    """Start a page: in its folder, with no variables, and with numbers shown as in the build."""
    os.chdir(folder)
    sys.path[:] = dict.fromkeys([folder, project, *sys.path])
    sys.modules["__main__"] = page = ModuleType("__main__")
    vars(page)["display"] = _display
    np.set_printoptions(**_PRINT_OPTIONS)
    np.seterr(**_ERROR_STATE)
    warnings.resetwarnings()
    warnings.simplefilter("ignore", ResourceWarning)
    warnings.formatwarning = lambda message, category, *_, **__: f"{category.__name__}: {message}\n"


def run_block(
    code: str, name: str, workdir: str, show: Callable[[Any], None], past_errors: bool = False
) -> None:
    """Run code as the page's, and show its last expression unless a semicolon follows that.

    With `past_errors`, the other statements still run after one has failed, and its error is
    raised at the end. So a block that needs matplotlib leaves its numbers for the next one.
    """
    statements, namespace = _parse(code, name).body, vars(sys.modules["__main__"])
    flags = compile(code, name, "exec").co_flags & __future__.annotations.compiler_flag
    errors = []
    with chdir(workdir) if workdir else nullcontext():
        for statement in statements:
            is_last = statement is statements[-1] and not code.rstrip().endswith(";")
            try:
                if is_last and isinstance(statement, ast.Expr):
                    value = eval(compile(ast.Expression(statement.value), name, "eval"), namespace)
                    if value is not None:
                        show(value)
                else:
                    module = ast.Module([statement], [])
                    exec(compile(module, name, "exec", flags, optimize=0), namespace)
            except Exception as error:
                if not past_errors:
                    raise
                errors.append(error)
    if errors:
        raise errors[0]


def execute(code: str, workdir: str, label: str, past_errors: bool) -> str:
    """Run a block for the reader. Returns its error, or "" if it has none."""
    try:
        run_block(code, f"<{label}>", workdir, _display, past_errors)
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
        return json.dumps({"error": _explain(error, in_exercise=True)})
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
        return {"error": _explain(error, in_exercise=True)}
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


def _explain(error: BaseException, in_exercise: bool = False) -> str:
    """The error, after the last line of the page's own code that led to it."""
    report = traceback.TracebackException.from_exception(error)
    lines = list(report.format_exception_only())
    if isinstance(error, SyntaxError) and (error.filename or "").endswith(" block>"):
        lines[0] = _place(error.filename or "", error.lineno)
    elif own := [frame for frame in report.stack if frame.filename.endswith(" block>")]:
        lines[:0] = [_place(own[-1].filename, own[-1].lineno), f"    {own[-1].line}\n"]
    return ("".join(lines)[:2000] + _advice(error, in_exercise)).rstrip()


def _advice(error: BaseException, in_exercise: bool) -> str:
    if isinstance(error, ModuleNotFoundError):
        return (
            "Python in the browser has only numpy, snippets and the standard library. "
            "For other packages, download the code from the foot of the page."
        )
    if isinstance(error, SystemExit):
        return "The code ends at exit(). Take that out to run the rest."
    if isinstance(error, SyntaxError) and re.search("[‘’“”]", error.text or ""):
        return "Curly quotes cannot mark text in code. Type straight ones: \" or '."
    if type(error) is NameError and in_exercise:
        return (
            "An exercise stands alone: it cannot use the page's variables, functions or imports. "
            "Check the spelling, or define that name in this code."
        )
    return ""


def _place(name: str, line: int | None) -> str:
    return f"Line {line}:\n" if name == _THIS_BLOCK else f"Line {line} of an earlier block:\n"
