"""Every page can be read: light and dark, on a phone, by keyboard, on paper, with no scripts."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.building import PAGES, SITE_URL, Project

WCAG = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}
OPEN_BOXES = "document.querySelectorAll('details').forEach(box => box.open = true)"
BRIGHTNESS = "Number(getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0])"


def violations(page):
    found = Axe().run(page, options=WCAG | {"resultTypes": ["violations"]}).response["violations"]
    return [(rule["id"], node["html"][:200]) for rule in found for node in rule["nodes"]]


@pytest.mark.parametrize(("scheme", "width"), [("light", 360), ("dark", 1280)])
@pytest.mark.parametrize("path", [*PAGES, "404.html"])
def test_a_page_passes_axe_and_fits_a_phone(visit, path, scheme, width):
    page = visit(path, width, color_scheme=scheme)
    page.evaluate(OPEN_BOXES)
    page.evaluate("document.fonts.ready.then(() => new Promise(requestAnimationFrame))")
    assert (page.evaluate(BRIGHTNESS) > 128) == (scheme == "light")
    assert violations(page) == []
    page.set_viewport_size({"width": 360, "height": 800})
    page.wait_for_function("document.documentElement.scrollWidth <= 360")


@pytest.mark.parametrize("path", PAGES)
def test_the_tab_key_reaches_every_control(visit, path):
    page = visit(path)
    page.evaluate("""() => {
        const all = document.querySelectorAll('main :is(a[href], button, input, select, summary)');
        window.unreached = new Set([...all].filter(e =>
            e.checkVisibility({visibilityProperty: true})
            && e.tabIndex >= 0 && !e.disabled && e.type !== 'radio'));
        addEventListener('focusin', e => unreached.delete(e.target));
    }""")
    for _ in range(page.evaluate("unreached.size") + 50):
        page.keyboard.press("Tab")
    assert page.evaluate("[...unreached].map(e => e.outerHTML)") == []


def test_the_phone_menu_and_the_colour_switch_work_by_keyboard(visit):
    page = visit("", 360)
    link = page.locator(".pages").get_by_role("link", name="Concavity")
    expect(link).to_be_hidden()
    page.get_by_role("button", name="Menu").press("Enter")
    expect(page.locator(".pages a").first).to_be_focused()
    assert violations(page) == []
    page.keyboard.press("Escape")
    expect(link).to_be_hidden()
    page.get_by_role("button", name="Switch between").press("Enter")
    page.reload()
    assert page.evaluate(BRIGHTNESS) < 128


def test_math_figures_solutions_and_citations_need_no_scripts(visit):
    page = visit("lesson/arg-max/", 360, java_script_enabled=False)
    top, bottom = (
        page.locator("#equation-estimate mfrac > *").nth(i).bounding_box() for i in (2, 3)
    )
    assert top["y"] + top["height"] <= bottom["y"]
    assert page.evaluate("[...document.fonts].map(font => font.status)") == ["loaded"]
    expect(page.locator("#figure-arg-max > svg")).to_be_visible()
    expect(page.locator(".explorer")).to_be_hidden()
    page.locator("#exercise-estimate summary").click()
    expect(page.locator("#exercise-estimate details p")).to_be_visible()
    expect(page.locator(".cite dd").first).to_contain_text(f"{SITE_URL}lesson/arg-max/")
    expect(page.locator(".pages").get_by_role("link", name="Concavity")).to_be_visible()


def test_the_choice_of_language_holds_across_pages(visit, origin):
    page = visit("lesson/pmf/")
    page.locator(".tabbed-set > input").first.focus()
    page.keyboard.press("ArrowRight")
    expect(page.get_by_text("zeros <- n - k")).to_be_visible()
    page.goto(origin + "lesson/concavity/")
    expect(page.get_by_text("round(curvature)")).to_be_visible()


def test_a_printed_page_opens_everything_and_hides_the_controls(visit):
    page = visit("lesson/likelihood/", color_scheme="dark")
    page.emulate_media(media="print")
    assert page.evaluate(BRIGHTNESS) == 255
    for shown in ("article pre", "article details p", "figure > svg", ".cite dd >> nth=0"):
        assert all(element.is_visible() for element in page.locator(f"{shown}").all()[:8])
    for hidden in ("button", ".explorer", "select", ".md-header", ".pages"):
        assert not any(element.is_visible() for element in page.locator(hidden).all())


@pytest.mark.parametrize(
    ("query", "path"),
    [
        ("arg max", "lesson/arg-max/"),
        ("argmax", "lesson/arg-max/"),
        ("MLE", "lesson/arg-max/"),
        ("held fixed", "lesson/likelihood/"),
        ("underflow", "lesson/log-likelihood/"),
    ],
)
def test_search_finds_the_page_and_loads_only_when_used(visit, query, path):
    page = visit("")
    page.wait_for_load_state("networkidle")
    assert not page.evaluate("performance.getEntries().some(e => e.name.includes('search'))")
    page.get_by_role("textbox", name="Search").press_sequentially(query)
    best = page.locator(".md-search-result__item:nth-child(-n+3)")
    expect(best.locator(f"a[href*='{path}']").first).to_be_visible()


def test_one_equation_can_be_cited_and_copied(visit):
    page = visit("lesson/log-likelihood/", permissions=["clipboard-read"])
    page.locator("#equation-log-likelihood .number").click()
    expect(page.locator(".cite [role=status]")).to_contain_text("equation 3.2")
    page.get_by_role("button", name="Copy APA").click()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert "). The log-likelihood. In " in copied
    assert copied.endswith(f"{SITE_URL}lesson/log-likelihood/#equation-log-likelihood")


def test_the_folder_build_works_with_no_server(visit, tmp_path):
    site = Project.lesson(tmp_path).build("--no-directory-urls").site
    page = visit((site / "index.html").as_uri())
    page.locator(".pages").get_by_role("link", name="The arg max").click()
    expect(page.locator(".readout")).to_contain_text("higher ground")
    # With no SITE_URL, the citation has the address that the reader is on.
    expect(page.locator(".cite .address").first).to_have_text(page.url)
    assert (site / "lesson" / page.locator(".files a").first.get_attribute("href")).is_file()
    page.get_by_role("textbox", name="Search").press_sequentially("underflow")
    expect(page.locator(".md-search-result a[href*='log-likelihood.html']").first).to_be_visible()
