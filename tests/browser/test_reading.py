"""Every page can be read: light and dark, on a phone, by keyboard, on paper, with no scripts."""

import gzip

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.building import LESSON_PAGES, PAGES, SITE_URL, Project

WCAG = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}
OPEN_BOXES = "document.querySelectorAll('details').forEach(box => box.open = true)"
BRIGHTNESS = "Number(getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0])"


def violations(page):
    found = (
        Axe()
        .run(page, options=WCAG | {"resultTypes": ["violations"], "preload": False})
        .response["violations"]
    )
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


def test_math_figures_solutions_and_citations_need_no_scripts(visit):
    page = visit("lesson/arg-max/", 360, java_script_enabled=False)
    top, bottom = (
        page.locator("#equation-estimate mfrac > *").nth(i).bounding_box() for i in (2, 3)
    )
    assert top["y"] + top["height"] <= bottom["y"]
    assert page.evaluate("[...document.fonts].map(font => font.status)") == ["loaded"]
    expect(page.locator("#figure-arg-max > svg")).to_be_visible()
    expect(page.locator(".explorer")).to_be_hidden()
    expect(page.locator("#exercise-estimate").get_by_text("Your answer")).to_be_hidden()
    page.locator("#exercise-estimate summary").click()
    expect(page.locator("#exercise-estimate details p")).to_be_visible()
    expect(page.locator(".cite dd").first).to_contain_text(f"{SITE_URL}lesson/arg-max/")
    expect(page.locator(".pages").get_by_role("link", name="Concavity")).to_be_visible()


@pytest.mark.parametrize("is_material_late", [False, True])
def test_the_choice_of_language_holds_in_folded_notes_and_across_pages(
    visit, origin, is_material_late
):
    page = visit("lesson/likelihood/")
    held = []
    if is_material_late:
        page.route("**/bundle.*", lambda route: held.append(route), times=1)
    with page.expect_request("**/bundle.*"):
        page.locator(".tabbed-set > input").first.focus()
    if not is_material_late:
        page.wait_for_selector(".tabbed-labels--linked")
    page.keyboard.press("ArrowRight")
    if is_material_late:
        held.pop().fallback()
    python = page.locator(".tabbed-set > input:first-child:checked")
    assert page.locator("details:not([open]) .tabbed-set").count()
    expect(python).to_have_count(0)
    page.reload()
    expect(python).to_have_count(0)
    page.goto(origin + "lesson/concavity/")
    expect(python).to_have_count(0)
    assert page.locator(".tabbed-set").count()


WATCH_SHIFTS = """() => {
    window.shifts = [];
    new PerformanceObserver(list => shifts.push(...list.getEntries().map(shift =>
        [shift.value, ...shift.sources.map(source => source.node?.outerHTML?.slice(0, 80))])))
        .observe({type: 'layout-shift'});
}"""


@pytest.mark.parametrize("width", [360, 1280])
def test_materials_script_waits_for_the_reader_and_moves_nothing(visit, width):
    page = visit("lesson/arg-max/", width, permissions=["clipboard-read"])
    page.wait_for_load_state("networkidle")
    assert not page.evaluate("performance.getEntries().some(e => /bundle|search/.test(e.name))")
    page.evaluate(WATCH_SHIFTS)
    page.evaluate("document.querySelector('#estimate').scrollIntoView(); scrollBy(0, 100)")
    expect(page.locator(".md-code__button").first).to_be_visible()
    if width > 1000:
        expect(page.locator(".md-nav__link--active")).to_have_text("The estimate")
    page.wait_for_load_state("networkidle")
    assert page.evaluate("shifts") == []
    page.locator(".md-code__button").first.click()
    assert "estimate = k / n" in page.evaluate("navigator.clipboard.readText()")


def test_every_page_is_under_130_kb_even_when_read_to_its_end(visit, origin, lesson):
    page, weights = visit(""), {}
    for path in PAGES:
        page.goto(origin + path)
        page.keyboard.press("End")
        page.wait_for_function("'component$' in window")
        loaded = page.evaluate("performance.getEntriesByType('resource').map(file => file.name)")
        names = {path + "index.html", *(url.removeprefix(origin) for url in loaded)}
        assert any("bundle" in name for name in names)
        weights[path] = sum(len(gzip.compress((lesson.site / n).read_bytes(), 6)) for n in names)
    assert {path: weight for path, weight in weights.items() if weight >= 130_000} == {}


@pytest.mark.parametrize("path", LESSON_PAGES)
def test_the_lessons_tables_are_whole_on_a_phone(visit, path):
    page = visit(path, 360)
    page.evaluate(OPEN_BOXES)
    page.evaluate("document.fonts.ready")
    cut = """boxes => boxes.filter(box => box.scrollWidth > box.clientWidth + 1)
        .map(box => box.textContent)"""
    assert page.locator(".scroll:has(table.data)").evaluate_all(cut) == []


def test_a_rule_parts_close_columns_on_a_phone(visit):
    headings = visit("related/estimators/", 360).locator("#table-intervals th")
    expect(headings.last).not_to_have_css("box-shadow", "none")


def test_a_short_list_of_contents_cannot_scroll_its_first_line_away(visit):
    page = visit("lesson/regression/")
    contents = page.locator(".md-sidebar--secondary > *")
    assert contents.evaluate("box => (box.scrollTop = 100, box.scrollTop)") == 0


def test_a_browser_without_light_dark_gets_the_light_colours(visit, lesson):
    page = visit("lesson/arg-max/", color_scheme="light")
    colours = """() => ['paper', 'ink', 'muted', 'panel', 'grid', 'axis', 'faint', 'curve',
        'estimate', 'rival'].map(name => {
            document.body.style.outlineColor = `var(--${name})`;
            return getComputedStyle(document.body).outlineColor;
        })"""
    light = page.evaluate(colours)
    css = (lesson.site / "assets/site.css").read_text("utf-8").replace("light-dark(", "unknown(")
    page.route("**/site.css", lambda route: route.fulfill(body=css, content_type="text/css"))
    page.emulate_media(color_scheme="dark")
    page.reload()
    assert page.evaluate(colours) == light
    expect(page.locator(".md-header")).to_have_css("background-color", light[0])


def test_a_printed_page_opens_everything_and_hides_the_controls(visit):
    page = visit("lesson/likelihood/", color_scheme="dark")
    page.emulate_media(media="print")
    assert page.evaluate(BRIGHTNESS) == 255
    for shown in ("article pre", "article details p", "figure > svg", ".cite dd >> nth=0"):
        assert all(element.is_visible() for element in page.locator(f"{shown}").all()[:8])
    for hidden in ("button", ".explorer", "select", ".md-header", ".pages"):
        assert not any(element.is_visible() for element in page.locator(hidden).all())


def test_the_folder_build_works_with_no_server(visit, tmp_path):
    site = Project.lesson(tmp_path).build("--no-directory-urls").site
    page = visit((site / "index.html").as_uri())
    page.locator(".pages").get_by_role("link", name="The arg max").click()
    expect(page.locator(".readout")).to_contain_text("higher ground")
    # With no SITE_URL, the citation has the address that the reader is on.
    expect(page.locator(".cite .address").first).to_have_text(page.url)
    page.get_by_role("button", name="Search").click()
    page.keyboard.type("underflow")
    expect(page.locator(".search a[href*='log-likelihood.html']").first).to_be_visible()
