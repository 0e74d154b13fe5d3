"""Looking up a term, an equation, a figure or a table without leaving the page."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.test_reading import violations

EQUATION = "a[data-kind=equation][href*='log-likelihood/']"
PHONE = {"has_touch": True, "is_mobile": True}


def test_hovering_shows_a_typeset_equation_that_the_pointer_can_enter(visit):
    page = visit("lesson/concavity/")
    preview = page.locator(".preview")
    page.locator(EQUATION).first.hover()
    expect(preview.locator("math")).to_be_visible()
    expect(preview).to_contain_text("(3.2)")
    preview.hover()
    page.wait_for_timeout(400)
    expect(preview).to_be_in_viewport(ratio=1)
    assert violations(page) == []
    page.mouse.move(1, 1)
    expect(preview).to_be_hidden()
    page.locator(EQUATION).first.click()
    page.wait_for_url("**/log-likelihood/#equation-log-likelihood")


def test_the_focus_shows_a_term_and_escape_dismisses_it(visit, origin):
    page = visit("")
    term = page.locator("a.term[href$='#token']")
    term.focus()
    expect(term).to_have_accessible_description(re.compile("Token One occurrence"))
    expect(page.locator(".preview dd a")).to_have_attribute("href", re.compile(f"{origin}data/"))
    page.keyboard.press("Escape")
    expect(page.locator(".preview")).to_be_hidden()
    expect(term).to_be_focused()


def test_a_tap_shows_the_target_and_stays_on_the_page(visit, origin):
    page = visit("manual/authoring/", 360, **PHONE)
    link, preview = page.locator("a[data-kind=figure]").first, page.locator(".preview")
    for dismiss in (preview.get_by_text("Close").tap, lambda: page.touchscreen.tap(3, 400)):
        link.tap()
        expect(preview.locator("svg.plot")).to_be_visible()
        expect(preview).to_be_in_viewport(ratio=1)
        dismiss()
        expect(preview).to_be_hidden()
    assert page.url == origin + "manual/authoring/"
    link.tap()
    preview.get_by_text("Go to the figure").tap()
    page.wait_for_url("**/arg-max/#figure-arg-max")


def test_if_the_target_does_not_load_a_tap_follows_the_link(visit):
    page = visit("", 360, failing="glossary", **PHONE)
    page.route("**/glossary/", lambda route: route.abort(), times=1)
    page.locator("a.term").first.tap()
    page.wait_for_url("**/glossary/#*")


@pytest.mark.parametrize(
    ("link", "words"), [("odds", "The ratio"), ("equation", "98765"), ("table", "Column16")]
)
def test_previews_work_from_a_folder(visit, sampler, link, words):
    page = visit(sampler + "index.html")
    page.locator("article").get_by_role("link", name=link).first.hover()
    expect(page.locator(".preview")).to_contain_text(words)


def test_the_home_page_links_few_terms_and_none_in_another_sense(visit):
    page = visit("", java_script_enabled=False)
    terms = page.locator("a.term").all_inner_texts()
    assert 1 <= len(terms) <= 4
    assert "models" not in terms
    page.locator("a.term").first.click()
    expect(page.locator("dt:target")).to_be_in_viewport()


@pytest.mark.parametrize("width", [360, 1280])
def test_a_large_figures_labels_can_be_read(visit, sampler, width):
    page = visit(sampler + "long.html", width)
    page.locator("a[data-kind=figure]").focus()
    size = "text => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a"
    assert page.locator(".preview text").first.evaluate(size) >= 8
    expect(page.locator(".preview")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize(
    ("name", "key", "last"),
    [("long.html", "ArrowDown", "Row 40"), ("index.html", "ArrowRight", "Column16")],
)
def test_the_keys_scroll_a_table_that_does_not_fit(visit, sampler, name, key, last):
    page = visit(sampler + name)
    page.locator("a[data-kind=table]").focus()
    end = page.locator(".preview").get_by_text(last)
    expect(end).to_be_attached()
    expect(end).not_to_be_in_viewport()
    for _ in range(25):
        page.keyboard.press(key)
    expect(end).to_be_in_viewport()
