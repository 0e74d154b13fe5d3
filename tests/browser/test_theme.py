"""What the lesson does not use, but another course may."""

import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.browser.test_reading import OPEN_BOXES, violations
from tests.paper import placed_words


def test_boxed_and_cancel_are_drawn(visit, sampler):
    page = visit(sampler + "index.html", device_scale_factor=3)
    page.add_style_tag(content="menclose :is(mi, mo, mn) { visibility: hidden }")
    box, up, down, both = (
        np.asarray(Image.open(io.BytesIO(enclosure.screenshot())).convert("L")) < 160
        for enclosure in page.locator("menclose").all()
    )
    for edge in (box[:6], box[-6:], box.T[:6], box.T[-6:]):
        assert edge.any(axis=0).mean() > 0.9
    # Rows count downwards, so a rising stroke has a negative correlation.
    slants = [np.corrcoef(*np.nonzero(ink))[0, 1] for ink in (up, down, both)]
    assert slants == pytest.approx([-1, 1, 0], abs=0.1)


def test_wide_things_scroll_in_their_boxes_and_show_it(visit, sampler):
    page = visit(sampler + "wide.html", 360)
    page.evaluate(OPEN_BOXES)
    output = page.locator("pre.output")
    assert output.bounding_box()["height"] < 30
    for box in (output, page.locator("#table-wide .scroll"), page.locator(".equation .scroll")):
        expect(box).to_contain_class("more-right")
        expect(box).not_to_have_css("mask-image", "none")
        expect(box).to_have_attribute("tabindex", "0")
        box.evaluate("box => box.scrollLeft = 1e4")
        expect(box).not_to_contain_class("more-right")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_tables_from_code_are_readable(visit, sampler, scheme):
    page = visit(sampler + "wide.html", color_scheme=scheme)
    assert violations(page) == []
    for cell in (page.get_by_text("0.372"), page.get_by_text("-0.9900")):
        expect(cell).not_to_have_css("padding-left", "1px")
        expect(cell).to_have_css("border-left-width", "0px")


@pytest.mark.parametrize("width", [360, 1280])
def test_wide_things_fit_on_paper_and_the_text_keeps_its_size(visit, sampler, width):
    page = visit(sampler + "wide.html", width)
    page.wait_for_load_state("networkidle")
    before = page.locator("article").inner_text()
    pdf = PdfReader(io.BytesIO(page.pdf(format="A4")))
    placed = placed_words(pdf)
    for last in ("98765", "Column16", "16.2345", "field20"):
        left, size = placed[last]
        assert (left < (210 - 24) / 25.4 * 72, size >= 7) == (True, True), last
    assert any(word.endswith(".1)") for word in placed)
    assert placed["things"][1] > 16  # the heading, which would shrink with the whole page
    assert page.locator("article").inner_text() == before


def test_a_logo_a_repository_and_social_links_show_with_no_outside_request(visit, sampler):
    page = visit(sampler + "index.html", 360)
    page.mouse.move(1, 1)
    page.wait_for_function("'component$' in window")
    assert page.locator(".md-header img").evaluate("logo => logo.naturalWidth") > 0
    repository = page.get_by_role("link", name="Go to repository")
    expect(repository).to_have_attribute("href", "https://github.com/example/course")
    expect(repository).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("link", name="Our news")).to_be_visible()
    assert violations(page) == []
