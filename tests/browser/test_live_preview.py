"""An open tab follows `mkdocs serve` through errors."""

import pytest
from playwright.sync_api import expect

from tests.building import Project
from tests.serving import serving

LONG = "# Long\n\n" + "A paragraph.\n\n" * 200 + "It is \\val{1}."


@pytest.fixture
def tab(browser, tmp_path):
    project = Project.of(tmp_path, {"long.md": LONG})
    project.replace("mkdocs.yml", "\ntheme:", "\nnav: [index.md, long.md]\ntheme:")
    with serving(project) as shows, browser.new_context() as context:
        shows("It is 1", "long/")
        own = (shows.address, "blob:", "data:")
        context.route(lambda url: not url.startswith(own), lambda route: route.abort())
        page = context.new_page()
        page.goto(shows.address + "long/")

        def reads(words):
            expect(page.locator("body")).to_contain_text(words, timeout=60_000)
            page.wait_for_load_state()

        yield project, page, reads


def test_the_readers_place_is_kept_through_an_error(tab):
    project, page, reads = tab
    page.evaluate("scrollTo(0, 3000)")
    project.replace("docs/long.md", "{1}", "{oops}")
    reads("NameError")
    expect(page.locator("pre")).to_be_in_viewport()
    project.replace("docs/long.md", "{oops}", "{2}")
    reads("It is 2")
    page.wait_for_function("Math.abs(scrollY - 3000) < 50")


def test_a_tab_whose_page_was_renamed_recovers(tab):
    project, _, reads = tab
    docs = project.folder / "docs"
    (docs / "long.md").rename(docs / "other.md")
    reads("which is no page")
    project.replace("mkdocs.yml", "long.md]", "other.md]")
    reads("Page not found")
    (docs / "other.md").rename(docs / "long.md")
    project.replace("mkdocs.yml", "other.md]", "long.md]")
    reads("It is 1")
