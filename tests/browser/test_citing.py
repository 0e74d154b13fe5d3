"""The citation box and the kept editions, as a student meets them."""

import json
import threading
from functools import partial
from http.server import ThreadingHTTPServer

import bibtexparser
import pytest
import rispy
from playwright.sync_api import expect

from tests.browser.conftest import SubPath
from tests.building import SITE_URL
from tests.releasing import cff, equations, release, small_course

KEPT = f"{SITE_URL}v/2.0/peaks/"


@pytest.fixture(scope="module")
def origin(tmp_path_factory):
    """Two versions, kept before the address was known, and an equation added since."""
    project = small_course(tmp_path_factory.mktemp("citing"))
    project.write("docs/dropped.md", "# Dropped")
    prose = "More prose.\n\n" * 30
    project.write("docs/peaks.md", equations("a", "b").replace("Some prose.", prose) + prose)
    release(project)
    (project.folder / "docs/dropped.md").unlink()
    project.write("CITATION.cff", cff("2.0"))
    release(project)
    project.write("docs/peaks.md", equations("a", "b", "c"))
    site = project.build(SITE_URL=SITE_URL).site
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SubPath, directory=site)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/course/"
        server.shutdown()


def address(page):
    return page.locator(".cite .chosen .address")


def downloaded(page, name):
    with page.expect_download() as download:
        page.locator(".cite").get_by_role("link", name=name).click()
    return download.value.path().read_text("utf-8")


def addresses_in_the_files(page):
    return {
        bibtexparser.parse_string(downloaded(page, "BibTeX")).entries[0]["url"],
        *rispy.loads(downloaded(page, "RIS"))[0]["urls"],
        json.loads(downloaded(page, "CSL JSON"))[0]["URL"],
    }


def copied(page):
    page.locator(".cite .copy").click()
    return page.evaluate("navigator.clipboard.readText()")


def test_the_copied_text_and_the_files_follow_the_chosen_equation(visit):
    page = visit("peaks/", permissions=["clipboard-read"])
    assert addresses_in_the_files(page) == {KEPT}
    page.locator("#equation-b .number").click()
    expect(page.locator(".cite [role=status]")).to_contain_text("equation 4.2")
    assert copied(page).startswith("Example, Z. (2030, September 1). Peaks. In ")
    assert copied(page).endswith(f"{KEPT}#equation-b")
    assert addresses_in_the_files(page) == {f"{KEPT}#equation-b"}
    page.get_by_label("Style").select_option("BibTeX")
    assert copied(page) + "\n" == downloaded(page, "BibTeX")
    page.get_by_label("Link to").select_option("")
    assert addresses_in_the_files(page) == {KEPT}


def test_an_item_that_the_kept_version_lacks_is_cited_where_it_is(visit):
    page = visit("peaks/")
    page.get_by_label("Link to").select_option(label="equation 4.3")
    expect(address(page)).to_have_text(f"{SITE_URL}peaks/#equation-c")
    expect(page.locator(".lasting")).to_be_hidden()


def test_arriving_at_an_item_still_cites_the_page(visit):
    page = visit("peaks/#equation-b")
    expect(address(page)).to_have_text(KEPT)
    page.evaluate("location.hash = 'equation-a'")
    page.get_by_label("Style").select_option("MLA")
    expect(address(page)).to_have_text(KEPT)


def test_one_style_shows_and_is_remembered(visit, origin):
    page = visit("peaks/")
    page.get_by_label("Style").select_option("Chicago")
    page.goto(f"{origin}aside/")
    expect(page.locator(".cite dd:visible")).to_have_count(1)
    expect(page.locator(".cite dd:visible")).to_contain_text("Example, Zoë. 2030. “Aside.”")
    expect(visit("aside/", java_script_enabled=False).locator(".cite dd:visible")).to_have_count(5)


def test_an_edition_kept_with_no_address_cites_the_one_it_is_read_at(visit, origin):
    page = visit("v/1.0/peaks/?from=mail#equation-a")
    expect(address(page)).to_have_text(f"{origin}v/1.0/peaks/")
    assert addresses_in_the_files(page) == {f"{origin}v/1.0/peaks/"}


def test_only_an_old_edition_says_that_there_is_a_newer_one(visit, origin):
    page = visit("v/2.0/peaks/", java_script_enabled=False)
    expect(page.get_by_text("This is version 2.0")).to_be_visible()
    expect(page.get_by_text("There is a newer version")).to_be_hidden()
    page.goto(f"{origin}v/1.0/peaks/")
    expect(page.get_by_text("There is a newer version")).to_be_visible()
    page.get_by_role("link", name="this page today").click()
    expect(page).to_have_url(f"{origin}peaks/")
    page.goto(f"{origin}v/1.0/dropped/")
    expect(page.get_by_text("this page today")).to_be_hidden()
    page.get_by_role("link", name="the current site").click()
    expect(page).to_have_url(origin)


@pytest.mark.parametrize("width", [320, 500, 1280])
def test_an_old_edition_opened_at_an_equation_still_says_that_it_is_old(visit, width):
    page = visit("v/1.0/peaks/#equation-b", width)
    assert page.evaluate("scrollY") > 500
    expect(page.locator(".edition")).to_be_in_viewport(ratio=1)
    notice, equation = (page.locator(name).bounding_box() for name in (".edition", "#equation-b"))
    assert notice["y"] + notice["height"] <= equation["y"]
