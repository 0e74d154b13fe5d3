"""How the site writes a value: in prose, in figures and in R code."""

import math
import re
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Real
from textwrap import fill
from typing import Any


def plain(value: Any) -> Any:
    """A numpy scalar or array as the built-in number or list that it holds."""
    dtype = getattr(value, "dtype", None)
    if getattr(value, "shape", None) == () and dtype is not None:
        if dtype.kind in "mM":  # a time, which would come out as a count of nanoseconds
            return str(value)
        if dtype.kind == "f":  # by way of text, or a float32 would gain false digits
            return float(str(value))
    return value.tolist() if hasattr(value, "tolist") else value


def _number(value: Any, spec: str = "") -> str:
    """Format a finite number as Python does, but never as a negative zero."""
    if not isinstance(value, Real | Decimal):
        raise TypeError(f"only a number or a text can be shown, not a {type(value).__name__}")
    if not isinstance(value, Integral) and not math.isfinite(value):
        raise ValueError(f"the value is {value}, not a finite number")
    if isinstance(value, Fraction) and spec:
        value = float(value)
    text = format(value, spec)
    return text if re.search("[1-9]", text) else text.replace("-", "")


def written(value: Any, spec: str = "") -> str:
    """Write a value in the site's notation.

    >>> written(45678), written(-0.25, ".3f"), written(2024, "d"), written("a-b")
    ('45,678', '−.250', '2024', 'a-b')
    """
    value = plain(value)
    if isinstance(value, str | bool):
        return format(value, spec)
    text = _number(value, spec or ("," if isinstance(value, Integral) else ""))
    if not re.search("[eE%]", text):
        text = re.sub(r"(?<![\d,_])0(?=\.\d)", "", text)
    return text.replace("-", "−")


def as_r(value: Any, spec: str = "") -> str:
    """Write a value as R code: a literal, or the arguments of `c()`.

    >>> as_r([45678, -0.25, 'a "b"'])
    '45678, -0.25, "a \\\\"b\\\\""'
    """
    value = plain(value)
    if isinstance(value, list | tuple):
        # Wrapping may break only between items, so their own spaces are hidden from it.
        items = ", ".join(as_r(item, spec).replace(" ", "\0") for item in value)
        wrapped = fill(items, 60, break_long_words=False, break_on_hyphens=False)
        return wrapped.replace("\0", " ")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, str):
        return '"' + re.sub(r'["\\]', r"\\\g<0>", value).replace("\n", r"\n") + '"'
    return _number(value, spec)
