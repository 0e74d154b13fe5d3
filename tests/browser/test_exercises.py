import re

import pytest
from playwright.sync_api import expect

from tests.building import LESSON_PAGES, RELATED_PAGES


def answer(form, text):
    form.get_by_role("textbox").fill(text)
    form.get_by_role("textbox").press("Enter")
    return form.get_by_role("status")


@pytest.mark.parametrize("path", LESSON_PAGES + RELATED_PAGES)
def test_every_prepared_answer_gets_its_own_feedback(visit, path):
    page = visit(path, 360)
    for form in page.locator(".exercise:has(.entry input, .choice)").all():
        form.get_by_role("button", name="Check").click()
        expect(form.get_by_role("status")).to_contain_text(re.compile("Choose an|Enter a number"))
        for index, prepared in enumerate(form.locator("[data-verdict]").all()):
            if shown := prepared.get_attribute("data-shown"):
                form.get_by_role("textbox").fill(shown)
            else:
                form.get_by_role("radio").nth(index).check()
            form.get_by_role("button", name="Check").click()
            verdict = (
                "Right." if prepared.get_attribute("data-verdict") == "right" else "Not quite."
            )
            expect(form.get_by_role("status")).to_have_text(f"{verdict} {prepared.text_content()}")


RIGHT, WRONG, CLOSE, UNREAD = "Right", "Try again", "You are close", "Enter a number"
TYPED = {
    # The key is 8953/12280 = .72907, to three places.
    "#exercise-complement": {
        RIGHT: [
            ".729",
            "0.729",
            "0,729",
            "72.9%",
            "72,9 %",
            "8953/12280",
            "8,953 / 12,280",
            " .7291 ",
            "about .729.",
            "π ≈ .729",
            "72.9 per cent",
        ],
        CLOSE: [".73", ".728", ".7297"],
        WRONG: ["729", "−.729", ".5"],
        UNREAD: ["", "not .729", ".729 million", "1/0", ".7.29", "%"],
        "old coding": [".271", "0.271", "0,271", "27.1%", "3327/12280"],
    },
    "#exercise-estimate": {
        RIGHT: [".28", "7/25", ".2800", "7 / 25 = .28", "π = 7/(7 + 18) ≈ .28", "P(X = 1) = .28"],
        WRONG: ["7 / 25 = .5", ".28 = .5"],
        UNREAD: [
            "π = .5 or π = .28",
            "π != .28",
            "π >= .28",
            "not π = .28",
            ".5, π = .28",
            ".28 =",
        ],
        "sides of your = differ": ["7 / 18 = .28", ".5 = .28", "π = .284 ≈ .28"],
        CLOSE: [".284", ".275"],
        "the height": ["−14.82", "-14,82", "- 14.82", "minus 14.82"],
    },
}


def test_the_ways_that_people_write_numbers(visit):
    page = visit("lesson/arg-max/")
    for exercise, outcomes in TYPED.items():
        for feedback, spellings in outcomes.items():
            for typed in spellings:
                assert feedback in answer(page.locator(exercise), typed).text_content(), typed


@pytest.mark.parametrize(
    ("exercise", "typed", "feedback"),
    [
        ("exact", ["-8", "- 8", "−8.0", "slope = -8", "ℓ(.20) = -8", "ℓ(0,2) = −8"], RIGHT),
        ("exact", ["-7.5", "-7.9", "-8.4", "8", "ℓ(-8) = 8"], "Not quite"),
        ("ratio", ["1.69 times", "1.69x", "1.69 ×", "1.69 times as probable", "27/16"], RIGHT),
        ("ratio", ["1.69 thousand", "1.69k", "1.69 squared"], UNREAD),
        ("percent", ["36", "36%", ".36", "35.8"], RIGHT),
        ("percent", ["37", ".36%"], "Not quite"),
    ],
)
def test_exact_keys_units_and_per_cent(visit, sampler, exercise, typed, feedback):
    form = visit(sampler + "exercises.html").locator(f"#{exercise}")
    for text in typed:
        assert feedback in answer(form, text).text_content(), text
