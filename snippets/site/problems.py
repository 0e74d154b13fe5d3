"""What is wrong with a site, and where."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches

from snippets.site.read.stash import Entry


class Mistake(Exception):
    """A fault in a page, not yet located: `at` is the entry, or some text, that has it."""

    def __init__(self, at: Entry | str, cause: str, lines_below: int = 0) -> None:
        super().__init__(cause)
        self.at, self.cause, self.lines_below = at, cause, lines_below


@dataclass(frozen=True)
class Problem:
    """A fault with its file and line, as it is reported."""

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
