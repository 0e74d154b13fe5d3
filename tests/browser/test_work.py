"""A student's work is kept, counted, printed and cleared."""

import io

from playwright.sync_api import expect
from pypdf import PdfReader

from tests.browser.test_exercises import answer


def progress(page):
    return page.locator(".pages .progress")


def choose(page, option):
    page.get_by_label(option).check()
    page.locator("#choice").get_by_role("button", name="Check").click()


def test_answers_and_verdicts_survive_a_reload_and_back(visit, sampler):
    page = visit(sampler + "exercises.html")
    answer(page.locator("#exact"), "-8")
    page.locator("#ratio input").fill("1.6")
    choose(page, "The first")
    for leave in (page.reload, lambda: (page.goto(sampler + "index.html"), page.go_back())):
        leave()
        expect(page.locator("#exact input")).to_have_value("-8")
        expect(page.locator("#ratio input")).to_have_value("1.6")
        expect(page.get_by_label("The first")).to_be_checked()
        verdicts = ["Right.", "", "", "Not quite. It is too early."]
        expect(page.locator(".feedback")).to_have_text(verdicts)


def test_the_menu_counts_what_is_done_until_it_is_cleared(visit, sampler):
    page = visit(sampler + "exercises.html")
    other = page.context.new_page()
    other.goto(sampler + "index.html")
    answer(page.locator("#exact"), "8")
    expect(progress(page)).to_have_count(0)
    for label, key in [("exact", "-8"), ("ratio", "1.69"), ("percent", "36")]:
        answer(page.locator(f"#{label}"), key)
    expect(progress(page)).to_have_text("3/4")
    choose(page, "The second")
    other.reload()
    expect(other.get_by_role("link", name="Exercises 4 of 4 exercises done")).to_contain_text("✓")

    other.once("dialog", lambda dialog: dialog.dismiss())
    other.get_by_role("button", name="Clear my work").click()
    expect(progress(other)).to_have_count(1)
    other.once("dialog", lambda dialog: dialog.accept())
    other.get_by_role("button", name="Clear my work").click()
    expect(progress(other)).to_have_count(0)
    expect(page.locator("#exact input")).to_be_empty()
    expect(page.get_by_label("The second")).not_to_be_checked()


def test_two_courses_on_one_host_keep_their_own_work(visit, origin):
    page = visit("lesson/arg-max/")
    answer(page.locator("#exercise-estimate"), ".28")
    # The second course is inside the first, as a kept edition is.
    page.route(
        "**/second/**",
        lambda route: route.fulfill(
            response=route.fetch(url=route.request.url.replace("second/", ""))
        ),
    )
    page.goto(origin + "second/lesson/arg-max/")
    expect(page.locator("#exercise-estimate input")).to_be_empty()
    expect(progress(page)).to_have_count(0)
    answer(page.locator("#exercise-estimate"), ".5")
    page.goto(origin + "lesson/arg-max/index.html")
    expect(page.locator("#exercise-estimate input")).to_have_value(".28")
    page.once("dialog", lambda dialog: dialog.accept())
    with page.expect_navigation():
        page.get_by_role("button", name="Clear my work").click()
    page.goto(origin + "second/lesson/arg-max/", wait_until="networkidle")
    expect(page.locator("#exercise-estimate input")).to_have_value(".5")


def test_work_in_format_1_opens_and_is_marked_by_todays_key(visit):
    page = visit("lesson/arg-max/")
    stored = {
        "exercise-estimate": '{"answer":"7/25","isChecked":true,"done":true}',
        "exercise-complement": '{"answer":".1","isChecked":true,"done":true}',
        "exercise-meaning": "{damaged",
    }
    for label, entry in stored.items():
        key = f"work 1 /course/ /course/lesson/arg-max/ {label}"
        page.evaluate("([key, entry]) => localStorage[key] = entry", [key, entry])
    page.reload()
    expect(page.locator("#exercise-estimate .feedback")).to_contain_text("Right")
    expect(page.locator("#exercise-complement .feedback")).to_contain_text("Not quite")
    expect(progress(page)).to_contain_text("1/")


def test_a_browser_whose_store_is_full_still_marks_and_says_so(visit, sampler):
    page = visit(sampler + "exercises.html")
    page.evaluate("""() => {
        for (let size = 2 ** 23; size >= 1; size /= 2)
            try { localStorage[size] = 'x'.repeat(size) } catch {}
    }""")
    expect(answer(page.locator("#exact"), "-8")).to_contain_text("Right")
    expect(page.locator(".kept")).to_contain_text("would not keep your work")


def test_a_printed_page_carries_her_answers(visit, sampler):
    page = visit(sampler + "exercises.html")
    answer(page.locator("#ratio"), "27/16")
    choose(page, "The first")
    text = " ".join(sheet.extract_text() for sheet in PdfReader(io.BytesIO(page.pdf())).pages)
    for words in ("27/16", "Right.", "It is too early."):
        assert words in " ".join(text.split())
