"""The build's check that no prepared reason can be given for another mistake."""

from math import log, log10

import pytest
from hypothesis import given
from hypothesis import strategies as st

from snippets.notation import written
from snippets.site.render.answers import misleading_reasons
from tests.reference_values import seeded


def exercise(key, *wrong, solution=""):
    """Each answer is a value with its number of places."""
    answers = "".join(
        f'<div hidden data-verdict="{"wrong" if index else "right"}" data-number="{value!r}" '
        f'data-shown="{written(value, f".{places}f")}" data-places="{places}">Not .38812.</div>'
        for index, (value, places) in enumerate([key, *wrong])
    )
    return f'<form class="exercise" id="it">{answers}<details>{solution}</details></form>'


@pytest.mark.parametrize(
    ("key", "wrong", "cause"),
    [
        ((0.28, 2), [(0.281, 2)], ".28 and .28,"),
        ((0.28, 2), [(0.283, 3)], ".28 and .283,"),  # rounded as asked, the mistake is marked right
        ((0.28, 2), [(0.3889, 2), (0.3891, 3)], ".39 and .389,"),
        ((5.0, 1), [(2.2, 0), (2.4, 1)], "2 and 2.4,"),
    ],
)
def test_answers_that_one_number_could_match_are_refused(key, wrong, cause):
    [(label, message)] = misleading_reasons(exercise(key, *wrong))
    assert label == "it"
    assert cause in message


def test_a_wrong_answer_that_is_also_a_step_of_the_working_is_refused():
    key, in_base_10 = 3 * log(0.4) + 7 * log(0.6), 3 * log10(0.4) + 7 * log10(0.6)
    working = "<math><mo>−</mo><mn>2.749</mn><mo>−</mo><mn>3.576</mn></math>"
    [(_, message)] = misleading_reasons(exercise((key, 2), (in_base_10, 2), solution=working))
    assert "reason for −2.75" in message
    assert "stops at 2.749" in message


def test_the_solution_may_quote_a_wrong_answer_itself():
    height = 7 * log(0.28) + 18 * log(0.72)
    solution = "The height, −14.82 or −14.824, is not .28, and 7/18 is about .4."
    html = exercise((0.28, 2), (height, 2), (7 / 18, 2), solution=solution)
    assert misleading_reasons(html) == []


@seeded
@given(st.integers(-999, 999), st.integers(-3, 3), st.floats(-0.4, 0.4), st.integers(0, 4))
def test_answers_are_refused_just_when_they_round_alike(units, gap, noise, places):
    key, wrong = units / 10**places, (units + gap + noise) / 10**places
    assert bool(misleading_reasons(exercise((key, places), (wrong, places)))) == (gap == 0)
