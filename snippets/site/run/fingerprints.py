"""What a rehearsal must know of a step, beyond what it shows."""

import ast
import json
import re
from numbers import Number
from typing import Any
from zlib import crc32

import numpy as np

_IPYTHONS = {"In", "Out"}
_ONLY_COMPUTES = (
    *(ast.Module, ast.Expr, ast.Assert, ast.Constant, ast.Load, ast.Name, ast.Call, ast.keyword),
    *(ast.JoinedStr, ast.FormattedValue, ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare),
    *(ast.IfExp, ast.operator, ast.unaryop, ast.boolop, ast.cmpop),
)


def is_inert(code: str, namespace: dict[str, Any]) -> bool:
    """True only of code that can change nothing: it just computes with numbers and texts.

    >>> [is_inert(code, {"k": 1, "xs": []}) for code in ("print(k / 2)", "k = 2", "print(xs)")]
    [True, False, False]
    """

    def is_plain(name: str) -> bool:
        if name not in namespace:
            return name == "print"
        return type(namespace[name]) in (bool, int, float, str, np.int64, np.float64)

    try:
        nodes = list(ast.walk(ast.parse(code)))
    except SyntaxError:
        return False
    names = (node.id for node in nodes if isinstance(node, ast.Name))
    return all(isinstance(node, _ONLY_COMPUTES) for node in nodes) and all(map(is_plain, names))


def fingerprints(code: str, namespace: dict[str, Any]) -> dict[str, int]:
    """A checksum of the data in each variable that the code names, printed or not."""
    found = {}
    for name in (namespace.keys() - _IPYTHONS) & set(re.findall(r"(?<![\w.])[^\W\d_]\w*", code)):
        try:
            text = json.dumps(namespace[name], default=_as_data, skipkeys=True)
        except Exception:  # it holds itself, or will not be an array
            continue
        found[name] = crc32(text.encode())
    return found


def _as_data(value: Any) -> object:
    if hasattr(type(value), "__array__"):
        array = np.asarray(value)
        return array.tolist() if array.dtype == object else crc32(array.tobytes())
    if isinstance(value, set | frozenset):
        return sorted(json.dumps(item, default=_as_data) for item in value)
    return repr(value) if isinstance(value, Number | range | bytes) else None
