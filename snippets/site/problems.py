"""What is wrong with a page, and where."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches


class Mistake(Exception):
    """An author's mistake, raised where the line is known but the file is not."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(line, cause)
        self.line, self.cause = line, cause


@dataclass(frozen=True)
class Problem:
    place: str
    cause: str


def report(problems: Iterable[Problem]) -> str:
    """One entry a cause, since a broken module fails every page in the same way."""
    alike: dict[str, list[Problem]] = {}
    for problem in problems:
        # The middle line quotes the page's own code, which may differ.
        alike.setdefault(re.sub(r"\n.*(?=\n    raised in)", "", problem.cause), []).append(problem)
    return "\n\n".join(
        f"{first.place}: {first.cause}"
        + (f"\n    Also at {', '.join(other.place for other in others)}" if others else "")
        for first, *others in alike.values()
    )


def suggestion(word: str, known: Iterable[str], cutoff: float = 0.6) -> str:
    """A sentence that offers the nearest known word, if one is near."""
    near = get_close_matches(word, list(known), n=1, cutoff=cutoff)
    return f' Did you mean "{near[0]}"?' if near else ""
