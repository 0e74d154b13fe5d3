"""What counts as a numeric answer, and whether its feedback could be given for another mistake."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from snippets.site.text import parse

_DECIMAL = re.compile(r"(?<![\w.,])(\d[\d,]*)?\.\d+(?![\d%])")


def window(value: float, places: int) -> tuple[float, float]:
    """The least and the most that count as this answer.

    One that was rounded takes half of its last place, from itself or from how it is shown. One
    that is exact leaves nothing to round, and takes only a calculator's noise.
    """
    unit, shown = 10.0**-places, round(value, places)
    if abs(value - shown) < 1e-6 * unit:
        return value - 0.05 * unit, value + 0.05 * unit
    wide, narrow = 0.500001 * unit, 0.499999 * unit
    return min(value - wide, shown - narrow), max(value + wide, shown + narrow)


@dataclass(frozen=True)
class _Answer:
    value: float
    shown: str
    places: int
    is_right: bool

    def takes(self, typed: float) -> bool:
        low, high = window(self.value, self.places)
        return low <= typed <= high


def misleading_reasons(html: str) -> list[tuple[str, str]]:
    """The label of each exercise on a finished page whose feedback can mislead, and the cause."""
    if "data-number=" not in html:
        return []
    found = []
    for exercise in parse(html).find_class("exercise"):
        answers = [
            _Answer(
                float(answer.get("data-number")),
                answer.get("data-shown"),
                int(answer.get("data-places")),
                answer.get("data-verdict") == "right",
            )
            for answer in exercise.xpath(".//*[@data-number]")
        ]
        causes = [*_confusable(answers), *_reached_otherwise(answers, exercise)]
        found += [(exercise.get("id"), cause) for cause in dict.fromkeys(causes)]
    return found


def _confusable(answers: list[_Answer]) -> Iterator[str]:
    """Pairs of answers that are one number, as computed or as a student would round them."""
    asked = next((answer.places for answer in answers if answer.is_right), 0)
    for one, other in combinations(answers, 2):
        typed = [
            {answer.value, round(answer.value, answer.places), round(answer.value, asked)}
            for answer in (one, other)
        ]
        if typed[0] & typed[1] or any(map(one.takes, typed[1])) or any(map(other.takes, typed[0])):
            yield (
                f"two of this exercise's answers, {one.shown} and {other.shown}, are the same "
                "number once rounded. Change the question's numbers, or ask for more places"
            )


def _reached_otherwise(answers: list[_Answer], exercise: Any) -> Iterator[str]:
    """Wrong answers that a student also gives by stopping at some other number of the working."""
    text = " ".join(exercise.xpath(".//text()[not(ancestor::*[@data-verdict])]"))
    for found in _DECIMAL.finditer(text):
        step, places = float(found[0].replace(",", "")), len(found[0].partition(".")[2])
        for answer in answers:
            # The text does not tell a negative term from one that is subtracted.
            signed = -step if answer.value < 0 else step
            is_itself = abs(signed - answer.value) <= 0.5001 * 10.0**-places
            rounds_to_it = round(signed, answer.places) == round(answer.value, answer.places)
            if not (answer.is_right or is_itself) and (answer.takes(signed) or rounds_to_it):
                yield (
                    f"the reason for {answer.shown} would also be given to a student who stops at "
                    f"{found[0]}, which is another quantity in this exercise. Change the "
                    "question's numbers, or ask for more places"
                )
