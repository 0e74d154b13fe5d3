import pytest
from playwright.sync_api import expect

from tests.browser.test_reading import violations

# A query, and how its first result's address starts.
FIRST = {
    "MLE": "glossary/#mle",
    "Wilson": ("lesson/", "related/", "glossary/"),
    "estimates": ("lesson/arg-max/#estimate", "glossary/#estimate"),
    "underflow": "glossary/#underflow",
    "underfl": "glossary/#underflow",
    "liklihood": ("lesson/likelihood/", "glossary/#likelihood"),
    "likelihoood": ("lesson/likelihood/", "glossary/#likelihood"),
    "likleihood": ("lesson/likelihood/", "glossary/#likelihood"),
    "Bernouli": "glossary/#bernoulli-model",
    "normalization": "glossary/#normalisation",
    "normalizaton": "glossary/#normalisation",
    "optimizer": "glossary/#optimiser",
    "Exercise 4.1": "lesson/arg-max/#exercise-estimate",
    "equation (3.2)": "lesson/log-likelihood/#equation-log-likelihood",
    "arg max": ("lesson/arg-max/", "glossary/#arg-max"),
    "argmax": ("lesson/arg-max/", "glossary/#arg-max"),
    "What is a stationary point?": ("glossary/#stationary-point", "lesson/concavity/"),
    "odds ratio": "glossary/#odds-ratio",
    "possion": ("related/poisson/", "glossary/#poisson"),
    "time_limit": "manual/",
}


def search(page, query):
    """The addresses of the results."""
    box = page.get_by_role("textbox", name="Search")
    if not box.is_visible():
        page.get_by_role("button", name="Search").click()
    box.clear()
    status = page.locator(".search [role=status]")
    expect(status).to_contain_text("Type a word")
    box.fill(query)
    expect(status).to_contain_text("result")
    return page.locator(".search a").evaluate_all("links => links.map(link => link.href)")


def test_a_students_query_finds_its_answer_first(visit, origin):
    page = visit("")
    for query, first in FIRST.items():
        found = [link.removeprefix(origin) for link in search(page, query)]
        assert found[0].startswith(first), (query, found)
        if query.isalpha():
            in_manual = [link.startswith("manual/") for link in found]
            assert in_manual == sorted(in_manual), (query, found)
    search(page, "liklihood")
    expect(page.locator(".search [role=status]")).to_contain_text("for “likelihood”")
    assert violations(page) == []


def test_a_number_is_found_however_it_is_written(visit):
    page = visit("")
    assert search(page, "0.271") == search(page, ".271") != []
    assert search(page, "-7,173.73") == search(page, "−7,173.73") != []


def test_words_side_by_side_come_before_the_same_words_apart(visit, sampler):
    page = visit(sampler + "index.html")
    assert search(page, "vowel length")[0] == sampler + "long.html#together"


@pytest.mark.parametrize("start", ["index.html", "long.html"])
def test_a_result_in_a_folded_note_opens_it(visit, sampler, start):
    page = visit(sampler + start)
    search(page, "marmalade")
    page.keyboard.press("Enter")
    expect(page.locator("article").get_by_text("marmalade")).to_be_in_viewport()
    expect(page.locator("article").get_by_text("Left shut.")).to_be_hidden()


def test_odd_queries_are_text_and_solutions_are_not_searched(visit, sampler):
    page = visit(sampler + "index.html")
    for query in ["<img src=x>", 'title:"zz*^~+\\', "???", "z" * 5000, "working"]:
        assert search(page, query) == []
    assert search(page, "slope") == [sampler + "exercises.html#exact"]


def test_a_tables_cells_stay_apart_in_a_result(visit):
    page = visit("")
    search(page, "held fixed")
    result = page.locator(".search a[href$='#table-two-readings']")
    expect(result).to_contain_text("Held fixed · Allowed to vary")


def test_on_a_phone_a_result_on_this_page_is_scrolled_to(visit):
    page = visit("lesson/arg-max/", 360, has_touch=True, is_mobile=True)
    search(page, "exercise 4.1")
    page.wait_for_timeout(500)  # Material would lock the page's scrolling after 400 ms
    page.locator(".search a").first.tap()
    page.wait_for_timeout(500)
    expect(page.locator(".search")).to_be_hidden()
    expect(page.locator("#exercise-estimate .number")).to_be_in_viewport()


def test_the_arrows_and_enter_follow_a_result_from_an_address(visit):
    page = visit("?q=underflow")
    second = page.locator(".search a").nth(1).get_attribute("href")
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    page.wait_for_url(second)
    search(page, "underflow")
    page.keyboard.press("Enter")
    page.wait_for_url("**/glossary/#underflow")


@pytest.mark.parametrize("part", ["search_index.json", "assets/search.js", "workers/search"])
def test_a_failed_download_is_tried_again(visit, part):
    page = visit("", failing=part)
    page.context.route(lambda url: part in url, lambda route: route.abort(), times=1)
    page.get_by_role("button", name="Search").click()
    expect(page.locator(".search [role=status]")).to_contain_text("did not load")
    page.keyboard.type("underflow")
    expect(page.locator(".search a").first).to_contain_text("Underflow")
