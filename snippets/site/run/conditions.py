"""Whether a `::: if` holds. Python would take an uncalled function, or a NaN, for true."""

import ast
import math
from inspect import isroutine
from numbers import Real
from typing import Any

import numpy as np

_SAYS_NO = ("false", "no", "off", "0")  # as an environment variable or a file might


def holds(code: str, namespace: dict[str, Any]) -> bool:
    """Each part that `and`, `or` or `not` joins must be plainly true or false.

    >>> holds("title and not k > 2", {"title": "A", "k": 1})
    True
    """

    def part_holds(part: ast.expr) -> bool:
        match part:
            case ast.UnaryOp(op=ast.Not()):
                return not part_holds(part.operand)
            case ast.BoolOp():
                return (all if isinstance(part.op, ast.And) else any)(map(part_holds, part.values))
            case ast.Compare():
                part.left = _checking(part.left)
                part.comparators = list(map(_checking, part.comparators))
        tree = ast.fix_missing_locations(ast.Expression(part))
        return _truth(eval(compile(tree, "<string>", "eval"), namespace, {"_checked": _checked}))

    return part_holds(ast.parse(f"({code}\n)", mode="eval").body)


def _checking(side: ast.expr) -> ast.expr:
    return ast.Call(ast.Name("_checked", ast.Load()), [side], [])


def _checked(value: Any) -> Any:
    if isroutine(value):
        raise TypeError("a condition is true or false, but this has a function. Add () to call it")
    if isinstance(value, float | np.floating) and math.isnan(value):
        raise ValueError("a condition is true or false, but this has a NaN")
    return value


def _truth(value: Any) -> bool:
    """None, zero and what is empty are false, as in Python."""
    if isinstance(_checked(value), str):
        is_plain = value.strip().lower() not in _SAYS_NO
    elif isinstance(value, list | tuple | set | dict):
        is_plain = not any(isinstance(item, bool | np.bool_) for item in value)
    else:
        is_plain = value is None or isinstance(value, Real | np.bool_)
    if not is_plain:
        raise TypeError(
            f"a condition is true or false, but this has {value!r:.60}. "
            "Compare it with something, or use any() or all()"
        )
    return bool(value)
