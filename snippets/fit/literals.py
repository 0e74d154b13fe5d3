"""A user's text inside generated code, where it must stay text."""

import re
from collections.abc import Iterable


def string(text: str) -> str:
    r"""A literal that means the same in Python and in R.

    >>> print(string('a "b"\t\u202e'))
    "a \"b\"\t\u202e"
    """

    def escaped(letter: str) -> str:
        if letter in '"\\\t':
            return "\\" + letter.replace("\t", "t")
        if letter.isprintable():
            return letter
        return f"\\u{ord(letter):04x}" if letter <= "\uffff" else f"\\U{ord(letter):08x}"

    return '"' + "".join(map(escaped, text)) + '"'


def vector(items: Iterable[object]) -> str:
    """In R, on short lines."""
    lines = [""]
    for item in (string(item) if isinstance(item, str) else repr(item) for item in items):
        if lines[-1] and len(lines[-1]) + len(item) > 44:
            lines.append("")
        lines[-1] += f"{item}, "
    return "c(" + "\n    ".join(map(str.rstrip, lines)).removesuffix(",") + ")"


def r_names(columns: Iterable[str]) -> dict[str, str]:
    """A plain variable for each column.

    >>> r_names(["age group", "k", "2nd", "âge", "if"])
    {'age group': 'age_group', 'k': 'k.', '2nd': 'X2nd', 'âge': 'X_ge', 'if': 'if.'}
    """
    taken = {"k", "n", "if", "else", "repeat", "while", "function", "for", "next", "break", "in"}
    taken |= {"TRUE", "FALSE", "NULL", "Inf", "NaN", "NA", "log2", "cbind"}
    names = {}
    for column in dict.fromkeys(columns):
        name = re.sub(
            "^(?![A-Za-z])|^(?=NA_)", "X", re.sub(r"\W", "_", column[:30], flags=re.ASCII)
        )
        while name in taken:
            name += "."
        names[column] = name
        taken.add(name)
    return names
