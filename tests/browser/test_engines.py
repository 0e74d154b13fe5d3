"""A smoke test in Firefox and WebKit. Screenshots are left in each test's temporary folder."""

import pytest

from tests.browser.engines import firefox, webkit

pytestmark = pytest.mark.extra
ENTER, HOME = "\ue007", "\ue011"


@pytest.fixture(scope="module", params=[firefox, webkit])
def engine(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("home")) as browser:
        yield browser


@pytest.fixture
def reader(engine, tmp_path):
    yield engine
    engine.screenshot(tmp_path / "screenshot.png")


def test_math_is_typeset_in_its_font(reader, origin):
    reader.visit(origin + "lesson/arg-max/#equation-estimate")
    reader.wait_for("[...document.fonts].some(font => font.status === 'loaded')")
    top, bottom = reader.evaluate(
        """[...document.querySelector('#equation-estimate mfrac').children]
            .map(part => part.getBoundingClientRect().toJSON())"""
    )
    assert top["height"] > 0 and top["bottom"] <= bottom["top"] + 1
    assert top["left"] < bottom["right"] and bottom["left"] < top["right"]
    assert not reader.evaluate(
        """[...document.querySelectorAll('.equation .scroll')]
            .some(box => box.scrollWidth > box.clientWidth)"""
    )


def test_an_explorer_follows_its_slider_and_agrees_after_back(reader, origin):
    reader.visit(origin + "lesson/concavity/")
    reader.shows(".readout", "downhill")
    reader.type(".explorer [type=range]", HOME)
    reader.shows(".readout", "−∞")
    reader.visit(origin + "glossary/")
    reader.back()
    reader.wait_for("document.querySelector('.explorer')")
    kept = reader.evaluate("document.querySelector('.explorer [type=range]').value") == "0"
    reader.shows(".readout", "−∞" if kept else "downhill")
    reader.point_at(".explorer > svg", "pointerDown", "pointerUp")
    reader.shows(".readout", "downhill")
    pi = reader.evaluate("document.querySelector('.explorer [type=range]').valueAsNumber")
    assert pi == pytest.approx((374 / 2 - 68) / 298, abs=0.01)


def test_an_exercise_is_marked_and_kept(reader, origin):
    reader.visit(origin + "lesson/arg-max/")
    reader.type("#exercise-estimate input", "7/25" + ENTER)
    reader.shows("#exercise-estimate .feedback", "Right")
    reader.visit(origin + "lesson/arg-max/?again#exercise-estimate")
    reader.shows("#exercise-estimate .feedback", "Right")
    reader.wait_for("document.querySelector('.progress')")


def test_search_forgives_a_slip(reader, origin):
    reader.visit(origin)
    reader.click(".find")
    reader.type(".search input", "Bernouli")
    reader.shows(".search li:first-child", "Bernoulli model")


def test_a_reference_shows_its_equation(reader, origin):
    reader.visit(origin + "lesson/concavity/")
    style = "getComputedStyle(document.querySelector('a.term')).textDecorationStyle"
    assert reader.evaluate(style) == "dotted"
    reader.point_at("a[data-kind=equation][href*=log-likelihood]")
    reader.shows(".preview", "(3.2)")


@pytest.mark.parametrize("tab", [1, 2], ids=["Python", "R"])
def test_run_gives_the_published_result(reader, origin, tab):
    reader.visit(origin + "lesson/arg-max/")
    if not reader.evaluate("document.documentElement.matches('.runs')"):
        pytest.skip("needs the runtimes: snippets runtimes")
    reader.click(f".block .tabbed-labels > :nth-child({tab})")
    block = f".block .tabbed-block:nth-child({tab})"
    reader.click(f"{block} .run-bar .run")
    reader.shows(f"{block} .yours[data-state=done]", "-7173.7", seconds=120)
