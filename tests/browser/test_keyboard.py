"""The keyboard reaches everything, shows where it is, and has no shortcuts."""

import pytest
from playwright.sync_api import expect

from tests.building import PAGES

# Notes each stop of the focus that has no ring, or that something covers.
WATCH_FOCUS = """() => {
    const all = document.querySelectorAll(
        'main :is(a[href], button, input, select, summary, textarea)');
    window.unreached = new Set([...all].filter(e =>
        e.checkVisibility({visibilityProperty: true})
        && e.tabIndex >= 0 && !e.disabled && e.type !== 'radio'));
    window.unseen = [];
    addEventListener('keyup', () => {
        const focused = document.activeElement;
        unreached.delete(focused);
        if (focused === document.body) return;
        const shown = focused.matches('.tabbed-set > input')
            ? focused.parentElement.querySelector('.tabbed-labels') : focused;
        const isOnTop = [...shown.getClientRects()].some(({x, y, width, height}) =>
            shown.contains(document.elementFromPoint(x + width / 2, y + height / 2)));
        const {outlineStyle, opacity} = getComputedStyle(shown);
        if (!isOnTop || outlineStyle === 'none' || opacity === '0')
            unseen.push(focused.outerHTML.slice(0, 150));
    });
}"""


@pytest.mark.parametrize("path", [*PAGES, "404.html"])
def test_the_tab_key_reaches_every_control_and_always_shows(visit, path):
    # Half of the pages are gone through backwards, which runs into the header.
    is_backwards = path not in PAGES[::2]
    page = visit(path, 360 if path in PAGES[::3] else 1280, reduced_motion="reduce")
    page.mouse.move(1, 1)
    page.wait_for_function("'component$' in window")
    page.evaluate(WATCH_FOCUS)
    for _ in range(page.evaluate("unreached.size") + 50):
        page.keyboard.press("Shift+Tab" if is_backwards else "Tab")
    assert page.evaluate("[...unreached].map(e => e.outerHTML)") == []
    assert page.evaluate("unseen") == []


@pytest.mark.parametrize("path", ["lesson/pmf/", "404.html"])
def test_the_first_stop_skips_to_the_content(visit, path):
    page = visit(path)
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Skip to content")).to_be_focused()
    page.keyboard.press("Enter")
    page.keyboard.press("Tab")
    expect(page.locator("article :focus")).to_have_count(1)


def test_no_single_key_leaves_the_page_or_opens_the_search(visit, origin):
    page = visit("lesson/arg-max/")
    check = page.locator("#exercise-estimate").get_by_role("button", name="Check")
    check.click()
    page.wait_for_function("'component$' in window")
    page.keyboard.type(".135,npfs/", delay=20)
    page.wait_for_load_state("networkidle")
    assert page.url == origin + "lesson/arg-max/"
    expect(check).to_be_focused()


def test_the_header_takes_the_focus_without_moving_the_page(visit):
    page = visit("lesson/arg-max/#exercises")
    page.wait_for_load_state("networkidle")
    place = page.evaluate("scrollY")
    page.get_by_role("button", name="Search").press("Enter")
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Search")).to_be_focused()
    page.keyboard.press("Shift+Tab")
    assert page.evaluate("scrollY") == place


@pytest.mark.parametrize(("name", "panel"), [("Menu", ".pages"), ("Search", ".search")])
def test_the_focus_stays_in_the_open_menu_or_search(visit, name, panel):
    page = visit("", 360, reduced_motion="reduce")
    button = page.get_by_role("button", name=name)
    expect(page.locator(panel)).to_be_hidden()
    button.press("Enter")
    expect(page.locator(f"{panel} :focus")).to_have_count(1)
    page.evaluate(WATCH_FOCUS)
    for _ in range(40):
        page.keyboard.press("Tab")
    assert page.evaluate("unseen") == []
    page.keyboard.press("Escape")
    expect(page.locator(panel)).to_be_hidden()
    expect(button).to_be_focused()


def test_the_colour_switch_is_remembered(visit):
    page = visit("", 360)
    page.get_by_role("button", name="Switch between").press("Enter")
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", "rgb(25, 28, 32)")
