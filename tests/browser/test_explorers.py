import math
from itertools import product

import pytest
from playwright.sync_api import expect
from scipy.special import beta

from snippets import bernoulli
from tests.reference_values import REFERENCE, K, N

EXPLORERS = ["lesson/likelihood/", "lesson/arg-max/", "lesson/concavity/", "lesson/model-limits/"]


def readout(page):
    return page.locator(".explorer [role=status]")


def test_the_browsers_formulas_equal_pythons(visit, origin):
    counts = [(0, 1), (1, 1), (0, 10), (10, 10), (2, 4), (K, N), (1, 10**12), (10**11, 10**12)]
    cases = [[pi, k, n] for pi, (k, n) in product([0, 1e-12, 0.3, 0.5, 1 - 1e-12, 1], counts)]
    computed = visit("").evaluate(
        """async ([url, cases]) => {
            const f = await import(url);
            return cases.map(([pi, k, n]) => [f.logLikelihood(pi, k, n), f.slope(pi, k, n),
                f.estimate(k, n),
                ...(n <= 10 ? [f.likelihood(pi, k, n), f.inverseArea(k, n)] : [])]);
        }""",
        [origin + "explorers/formulas.js", cases],
    )
    for (pi, k, n), values in zip(cases, computed, strict=True):
        expected = [bernoulli.log_likelihood(pi, k, n), bernoulli.first_derivative(pi, k, n), k / n]
        if n <= 10:
            expected += [bernoulli.likelihood(pi, k, n), 1 / beta(k + 1, n - k + 1)]
        assert values == pytest.approx(expected, rel=1e-12), (pi, k, n)


@pytest.mark.parametrize("width", [360, 1280])
@pytest.mark.parametrize("path", EXPLORERS)
def test_an_explorer_replaces_its_figure_and_moves_nothing(visit, path, width):
    page = visit(path, width)
    figure = page.locator("figure:has(.explorer)")
    expect(figure.locator("> svg")).to_be_hidden()
    expect(readout(page)).not_to_be_empty()
    heights = {figure.bounding_box()["height"]}
    for slider in figure.get_by_role("slider").all():
        for key in ("Home", "End"):
            slider.press(key)
            heights.add(figure.bounding_box()["height"])
            assert "NaN" not in figure.inner_html()
    for choice in figure.get_by_role("radio").all():
        choice.check()
        heights.add(figure.bounding_box()["height"])
    page.route("**/explorers/*.js", lambda route: route.fulfill(content_type="text/javascript"))
    page.reload()
    heights.add(figure.bounding_box()["height"])
    assert max(heights) - min(heights) < 1


def test_columns_sum_to_one_and_rows_do_not(visit):
    page = visit("lesson/likelihood/")
    expect(readout(page)).to_contain_text("add up to 1, and 1 0 0 1 has .0441")
    slider = page.get_by_role("slider")
    for _ in range(20):
        slider.press("ArrowRight")
    expect(slider).to_have_attribute("aria-valuetext", "π = .50")
    expect(readout(page)).to_contain_text(
        "has .0625. Over all π, the area under its likelihood is 1/30"
    )
    page.get_by_label("Hold the sequence").select_option("1 1 1 1")
    expect(readout(page)).to_contain_text("is 1/5")


def test_the_hunt_for_the_top_and_its_shared_address(visit, origin):
    page = visit("lesson/arg-max/")
    expect(readout(page)).to_contain_text("higher ground to the right")
    page.get_by_role("button", name="Go to the top").click()
    expect(readout(page)).to_contain_text(f"{K:,}/{N:,} ≈ .271, and the height there is −7,173.73")
    page.get_by_label("Grow the real").press("Home")
    expect(readout(page)).to_contain_text("3/4 ≈ .750")
    page.get_by_role("textbox", name="n", exact=True).fill("10")
    page.get_by_label("Hunt for").fill("0.5")
    message = (
        f"At π = .500 the height is −{10 * math.log(2):.2f}. There is higher ground to the left."
    )
    expect(readout(page)).to_have_text(message)
    page.wait_for_url("**/?k=3&n=10&pi=0.5&*")
    expect(readout(visit(page.url.removeprefix(origin)))).to_have_text(message)


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("k=5&n=3", "cannot be more than n"),
        ("k=0&n=0", "no data"),
        ("k=<b>&n=4", "whole numbers"),
        ("k=-1&n=4", "whole numbers"),
        ("k=1.5&n=4", "whole numbers"),
        ("k=1&n=" + "9" * 400, "takes n up to"),
        ("k=1&n=4&pi=2", "from 0 to 1"),
        ("k=0&n=10&pi=0", "The arg max is 0/10"),
        ("k=10&n=10&pi=1", "The arg max is 10/10"),
        ("k=250000000000&n=1000000000000&pi=0.25", "The top"),
    ],
)
def test_odd_input_gets_a_plain_message_and_can_be_mended(visit, query, message):
    page = visit(f"lesson/arg-max/?{query}")
    expect(readout(page)).to_contain_text(message)
    assert "NaN" not in page.locator(".explorer").inner_html()
    for name, count in [("n", "1,000"), ("k", "ten")]:
        page.get_by_role("textbox", name=name, exact=True).fill(count)
    expect(readout(page)).to_contain_text("whole numbers")
    page.get_by_role("textbox", name="k", exact=True).fill("100")
    page.get_by_role("button", name="Go to the top").click()
    expect(readout(page)).to_contain_text("100/1,000 ≈ .100")


def test_the_slope_crosses_zero_except_at_the_boundary(visit):
    page = visit("lesson/concavity/")
    slider = page.get_by_role("slider")
    slider.fill("0.27")
    expect(readout(page)).to_contain_text(
        f"{REFERENCE['first_derivative_at_.27']:.1f}. The curve is going up"
    )
    slider.press("ArrowRight")
    expect(readout(page)).to_contain_text("This is the top")
    slider.press("ArrowRight")
    expect(readout(page)).to_contain_text("downhill")
    page.get_by_label("k = 0").check()
    slider.press("Home")
    expect(readout(page)).to_contain_text("slope is −10.0. This is the top, on the boundary")


def test_a_finger_drags_the_tangent(visit):
    page = visit("lesson/concavity/", 360, has_touch=True, is_mobile=True)
    plot = page.locator(".explorer > svg")
    plot.scroll_into_view_if_needed()
    box, touch = plot.bounding_box(), page.context.new_cdp_session(page)
    for kind, share in [("touchStart", 0.8), ("touchMove", 0.5), ("touchMove", 0.25)]:
        point = {"x": box["x"] + share * box["width"], "y": box["y"] + 100}
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    expect(readout(page)).to_contain_text("uphill")


def test_each_split_has_its_estimates_and_clustered_intervals(visit):
    page = visit("lesson/model-limits/")
    for split, words in [
        ("pooled", "all tokens: .271, interval .258 to .283"),
        ("genre", "run from .236 to .372"),
        ("form", "it: .532"),
        ("relation", "obj: .999"),
        ("document", f"{REFERENCE['documents_with_tokens']:.0f} documents"),
    ]:
        page.locator(f".explorer [value={split}]").check()
        expect(readout(page)).to_contain_text(words)
        expect(page.locator(".explorer svg")).to_contain_text("pooled .271")
