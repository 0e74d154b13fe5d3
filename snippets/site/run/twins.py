"""Whether a variable has the same data in R as in Python."""

import math
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Any

Item = float | str
_TOLERANCE = 1e-6  # relative, since a likelihood may be as small as it likes
_TINY = 1e-9
_MISSING = ("NA", "", "nan")
# Other kinds of dictionary are objects, such as an optimiser's result.
_DICTS = (dict, Counter, OrderedDict, defaultdict)


@dataclass(frozen=True)
class Data:
    """A variable's items, by rows, and perhaps the key or the column of each."""

    items: list[Item]
    names: list[str]
    # A series may be named otherwise than R's vector, as "const" is for "(Intercept)".
    needs_same_names: bool = True

    def by_name(self) -> dict[str, list[Item]]:
        groups = defaultdict(list)
        for name, item in zip(self.names, self.items, strict=False):
            groups[name].append(item)
        return groups


def as_data(value: Any) -> Data | None:
    """None for what is not made of numbers, truth values and texts. tabs.R does this for R."""
    try:
        if type(value) in _DICTS:
            pairs = [(_name(key), item) for key in value for item in _items(value[key])]
            return Data([item for _, item in pairs], [name for name, _ in pairs])
        items = list(_items(value))
        if hasattr(value, "columns"):
            return Data(items, list(map(_name, value.columns)) * len(value))
        names = list(map(_name, value.keys())) if hasattr(value, "keys") else []
        return None if value is None else Data(items, names, needs_same_names=False)
    except (TypeError, OverflowError, RecursionError):
        return None


def _items(value: Any) -> Iterator[Item]:
    if isinstance(value, str):
        yield str(value)
    elif isinstance(value, Real | Decimal):
        yield float(value)
    elif value is None or type(value).__name__ == "NAType":
        yield math.nan
    elif isinstance(value, list | tuple | range) or type(value) in _DICTS:
        for part in value.values() if isinstance(value, dict) else value:
            yield from _items(part)
    elif hasattr(type(value), "__array__"):
        yield from _items(value.__array__().tolist())
    else:
        raise TypeError


def _name(key: Any) -> str:
    """As R writes it."""
    if str(key) in ("True", "False") and not isinstance(key, str):
        return str(key).upper()
    return f"{key:.15g}" if isinstance(key, float) else str(key)


def difference(r: Data, python: Data) -> tuple[str, str] | None:
    """What is so of R's variable, and what of Python's, if they differ."""
    ours, theirs = r.by_name(), python.by_name()
    if ours and ours.keys() == theirs.keys():
        found = (_first_difference(ours[name], theirs[name], f' under "{name}"') for name in ours)
        return next(filter(None, found), None)
    if ours and theirs and python.needs_same_names:
        name = min(ours.keys() ^ theirs.keys())
        sides = f'has "{name}"', f'has no "{name}"'
        return sides if name in ours else sides[::-1]
    return _first_difference(r.items, python.items)


def _first_difference(r: list[Item], python: list[Item], under: str = "") -> tuple[str, str] | None:
    if len(r) != len(python):
        return f"has {len(r)} values{under}", f"has {len(python)}"
    largest = max(
        (abs(x) for x in python if not isinstance(x, str) and math.isfinite(x)), default=0
    )
    for place, pair in enumerate(zip(r, python, strict=True), 1):
        if not (_is_same(*pair) or all(_is_noise(item, largest) for item in pair)):
            at = f" at item {place}" * (len(r) > 1)
            is_tiny = all(not isinstance(item, str) and abs(item) < _TINY for item in pair)
            advice = ". If that is 0 but for rounding, round it in both languages" * is_tiny
            return f"is {pair[0]!r}{at}{under}", f"is {pair[1]!r}{advice}"
    return None


def _is_same(one: Item, other: Item) -> bool:
    if isinstance(one, str) or isinstance(other, str) or math.isnan(one):
        # A factor's levels are texts, even where they were numbers.
        texts = {item if isinstance(item, str) else f"{item:.15g}" for item in (one, other)}
        return len(texts) == 1 or texts.issubset(_MISSING)
    return math.isclose(one, other, rel_tol=_TOLERANCE)


def _is_noise(item: Item, largest: float) -> bool:
    """Whether it is what a subtraction leaves of a true 0, beside an item as large as this.

    That is a few units in the last binary place of the terms, where a small likelihood has all its
    digits. A lone number has nothing to be small beside, so it is never noise.
    """
    if isinstance(item, str) or not abs(item) < _TINY * min(largest, 1):
        return False
    return item * 2.0**64 % 1 == 0
