"""Tables of computed values, for a block to print."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from snippets.notation import written


def _cell(value: Any, spec: str) -> str:
    # Entities keep a corpus's own text from being read as Markdown, math or HTML.
    text = written(value, "" if isinstance(value, str) else spec)
    return re.sub(r"""[\\`*_\[\]{}<>&|$"'\n]|(?<=-)-""", lambda m: f"&#{ord(m[0])};", text)


def table(columns: Mapping[str, str] | Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    r"""A Markdown table. `columns` lists the headings, or maps each to its cells' `\val` format.

    >>> print(table({"Form": "", "Share": ".2f"}, [("it", 0.5)]))
    | Form | Share |
    | :-- | --: |
    | it | .50 |
    """
    columns = columns if isinstance(columns, Mapping) else dict.fromkeys(columns, "")
    rows = list(rows)
    alignment = [
        ":--" if all(isinstance(row[i], str) for row in rows) else "--:"
        for i in range(len(columns))
    ]
    body = [[_cell(*pair) for pair in zip(row, columns.values(), strict=True)] for row in rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in [list(columns), alignment, *body])
