"""What only a table's owner can say, and the ways in which she can say it."""

import shlex
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

MAX_ROWS_NAMED = 10
_OTHER_HEADER = "If the columns are named in another row, add --header ROW, or --header 0 for none."


class Answer(NamedTuple):
    """One way on. The command words it as options, and the page as a button.

    Attributes:
        words: What it does, as in "leave these rows out".
        choices: The arguments of `fit_table` to add.
    """

    words: str
    choices: Mapping[str, Any]

    def __str__(self) -> str:
        """
        >>> print(Answer("leave them out", {"without": {"age group": ["NA"]}, "header": 1}))
        To leave them out, add --without 'age group=NA' --header 1
        """
        return f"To {self.words}, add {shlex.join(_options(self.choices))}"


def _options(choices: Mapping[str, Any]) -> Iterator[str]:
    for name, value in choices.items():
        option = f"--{name.replace('_', '-')}"
        if value is True:
            yield option
        elif name == "skip_rows":
            yield from (option, ",".join(map(str, value)))
        else:
            for item in _items(value):
                yield from (option, item)


def _items(value: Any) -> list[str]:
    if isinstance(value, Mapping):
        return [f"{column}={item}" for column in value for item in _items(value[column])]
    return list(map(str, value if isinstance(value, list) else [value]))


class TableError(ValueError):
    """A table cannot be read, or could be read in two ways. The message says where and why.

    Attributes:
        problem: The place and the cause.
        answers: The ways on, each with its `words` and the `choices` to add to `fit_table`.
        option: The argument that settles it, if one does, such as "sheet" or "against".
    """

    def __init__(self, problem: str, *answers: Answer, option: str | None = None) -> None:
        ways = [*map(str, answers), *[_OTHER_HEADER] * (option == "header" and not answers)]
        super().__init__("\n".join([problem, *ways]))
        self.problem, self.answers = problem, answers
        self.option = option or (next(iter(answers[0].choices)) if answers else None)


def quoted(name: str) -> str:
    """A cell's text, set off in a message."""
    return f"“{name[:60]}…”" if len(name) > 60 else f"“{name}”"


def shown(value: str) -> str:
    return quoted(value) if value else "empty"


def joined(items: Iterable[str], limit: int = 30, last: str = "and") -> str:
    """
    >>> joined("abc"), joined("abcd", limit=2), joined("a")
    ('a, b and c', 'a, b and 2 more', 'a')
    """
    items = list(items)
    if len(items) > limit:
        items[limit:] = [f"{len(items) - limit:,} more"]
    return f" {last} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def listed(names: Iterable[str], limit: int = 30) -> str:
    return joined(map(quoted, names), limit)


def rows_named(first: Iterable[int], count: int = 0) -> str:
    """
    >>> rows_named([4]), rows_named([9, 4], count=5)
    ('row 4', 'rows 4, 9 and 3 more')
    """
    numbers = sorted(first)
    named = list(map(str, numbers[:MAX_ROWS_NAMED]))
    more = max(count, len(numbers)) - len(named)
    return f"row{'s' * (len(named) + more > 1)} {joined(named + [f'{more:,} more'] * bool(more))}"
