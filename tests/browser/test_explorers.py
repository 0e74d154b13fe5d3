import math
import re
from itertools import product

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy.special import beta, xlog1py, xlogy

from snippets import bernoulli
from tests.lesson import oracles
from tests.lesson.sentences import shown
from tests.reference_values import MODELS, REFERENCE, K, N

EXPLORERS = [
    "lesson/likelihood/",
    "lesson/arg-max/",
    "lesson/concavity/",
    "lesson/model-limits/",
    "lesson/regression/",
    "lesson/mixed-models/",
]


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
    expect(figure.locator("> svg").first).to_be_hidden()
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
    expect(readout(page)).to_contain_text("3/4 = .750")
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
        ("k=0&n=10&pi=0", "The arg max is 0/10 = 0,"),
        ("k=10&n=10&pi=1", "The arg max is 10/10 = 1,"),
        ("k=1&n=16&pi=0.063", "The arg max is 1/16 ≈ .063,"),
        ("k=1&n=16&pi=0.062", "higher ground to the right"),
        ("k=1&n=3000000&pi=0&zoom=0", "1/3,000,000 ≈ .0000003,"),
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
    expect(readout(page)).to_contain_text("100/1,000 = .100")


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


def test_typing_new_counts_keeps_pi_and_moves_the_size_slider(visit):
    page = visit("lesson/arg-max/?pi=0.26")
    for name, count in [("k", "3"), ("n", "10")]:
        box = page.get_by_role("textbox", name=name, exact=True)
        box.clear()
        box.press_sequentially(count)
    expect(readout(page)).to_contain_text("At π = .260 the height")
    share = math.log(10 / 4) / math.log(N / 4)
    expect(page.get_by_label("Grow the real")).to_have_value(str(round(100 * share)))


# Steps the slider, and reads the picture as a student would: by the numbers on its axes.
SWEEP = """(root) => {
    const slider = root.querySelector('[data-part=pi]');
    const [low, high, step] = [slider.min, slider.max, slider.step].map(Number);
    const spread = Array.from({length: 41}, (_, i) => low + (high - low) * i / 40);
    return [...spread, low + step, high - step].map(value => {
        slider.valueAsNumber = value;
        slider.dispatchEvent(new Event('input', {bubbles: true}));
        const dot = root.querySelector('.point');
        const at = dot && {x: dot.cx.baseVal.value, y: dot.cy.baseVal.value};
        return {pi: slider.valueAsNumber, at, words: root.querySelector('.readout').textContent,
            isOnCurve: at && root.querySelector('path.curve:not(.band)').isPointInStroke(at),
            isMarkedOff: !!root.querySelector('.off-plot'),
            tangent: root.querySelector('.tangent')?.getAttribute('d')};
    });
}"""
TICKS = """(root) => [...root.querySelectorAll('path.axis + text:not(.title)')].map(label => {
    const {x, y} = label.previousSibling.getPointAtLength(0);
    const value = Number(label.textContent.replace('−', '-').replaceAll(',', ''));
    return label.matches('.end') ? ['y', value, y] : ['x', value, x];
})"""


def log_likelihood(k, n):
    return lambda pi: xlogy(k, pi) + xlog1py(n - k, -pi)


@pytest.mark.parametrize(
    ("path", "choice", "height"),
    [
        ("lesson/likelihood/", None, lambda pi: pi**2 * (1 - pi) ** 2),
        ("lesson/arg-max/", None, log_likelihood(K, N)),
        ("lesson/arg-max/?zoom=0", None, log_likelihood(K, N)),
        ("lesson/arg-max/?k=1&n=4", None, log_likelihood(1, 4)),
        ("lesson/arg-max/?k=0&n=10", None, log_likelihood(0, 10)),
        ("lesson/arg-max/?k=50&n=50&zoom=0", None, log_likelihood(50, 50)),
        ("lesson/concavity/", None, log_likelihood(K, N)),
        ("lesson/concavity/", "k = 0", log_likelihood(0, 10)),
    ],
)
def test_the_point_is_at_its_true_place_or_marked_as_off_the_plot(visit, path, choice, height):
    page = visit(path)
    expect(readout(page)).not_to_be_empty()
    if choice:
        page.get_by_label(choice).check()
    explorer = page.locator(".explorer")
    ticks = explorer.evaluate(TICKS)
    x, y = (
        np.poly1d(
            np.polyfit(*zip(*(tick[1:] for tick in ticks if tick[0] == axis), strict=True), 1)
        )
        for axis in "xy"
    )
    floor = explorer.locator("path.axis").first.evaluate("axis => axis.getPointAtLength(0).y")
    for seen in explorer.evaluate(SWEEP):
        pi, up = seen["pi"], y[1] * height(seen["pi"]) + y[0]
        assert seen["isMarkedOff"] == ("off the plot" in seen["words"]) == (up > floor + 0.01), seen
        if seen["isMarkedOff"]:
            assert not seen["at"] and not seen["tangent"]
            continue
        assert seen["isOnCurve"], seen
        # The step nearest to the top stands for the top, which is up to 2 units from it.
        slack = 2 if "The top." in seen["words"] else 0.1
        assert seen["at"] == pytest.approx({"x": x(pi), "y": up}, abs=slack), seen
        if seen["tangent"] and 0 < pi < 1:
            x1, y1, x2, y2 = map(float, re.split("[L ]", seen["tangent"][1:]))
            rise = (height(pi + 1e-7) - height(pi - 1e-7)) / 2e-7
            assert (y2 - y1) / (x2 - x1) == pytest.approx(rise * y[1] / x[1], rel=1e-3, abs=1e-3)


STATE = """(root) => [[...root.querySelectorAll('svg')].map(svg => svg.innerHTML),
    root.querySelector('.readout').innerText,
    ...[...root.querySelectorAll('input, select')].map(input => [input.value, input.checked])]"""


@pytest.mark.parametrize("path", EXPLORERS)
def test_after_back_or_a_reload_the_picture_and_readout_are_those_of_the_controls(visit, path):
    page = visit(path)
    explorer = page.locator(".explorer")
    expect(readout(page)).not_to_be_empty()
    for slider in explorer.get_by_role("slider").all()[::-1]:
        slider.press("PageDown")
    for choice in explorer.get_by_role("radio").all()[-1:]:
        choice.check()
    for menu in explorer.get_by_role("combobox").all():
        menu.select_option(index=1)
    left = explorer.evaluate(STATE)
    page.locator(".turn a").first.click()
    page.wait_for_url(lambda url: path not in url)
    page.go_back()
    expect(readout(page)).to_have_text(left[1])
    assert explorer.evaluate(STATE) == left
    page.reload(wait_until="networkidle")
    reloaded = explorer.evaluate(STATE)
    explorer.locator("input").first.dispatch_event("input", {"bubbles": True})
    assert explorer.evaluate(STATE) == reloaded


def test_a_finger_scrolls_past_the_plot_taps_it_or_drags_along_it(visit):
    page = visit("lesson/concavity/", 360, has_touch=True, is_mobile=True)
    plot, slider = page.locator(".explorer > svg"), page.get_by_role("slider")
    touch = page.context.new_cdp_session(page)

    def swipe(*path):
        plot.evaluate("plot => plot.scrollIntoView({block: 'center'})")
        box = plot.bounding_box()
        for index, (pi, down) in enumerate(path):
            point = {"x": box["x"] + (68 + 298 * pi) / 374 * box["width"], "y": box["y"] + down}
            kind = "touchMove" if index else "touchStart"
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        return box["y"]

    swipe((0.1, 100))
    expect(readout(page)).to_contain_text("uphill")
    assert float(slider.input_value()) == pytest.approx(0.1, abs=0.01)
    swipe((0.3, 100), (0.5, 104), (0.8, 108))
    expect(readout(page)).to_contain_text("downhill")
    dragged = slider.input_value()
    assert float(dragged) == pytest.approx(0.8, abs=0.01)
    top = swipe(*((0.2 + step / 500, 180 - 6 * step) for step in range(20)))
    assert plot.bounding_box()["y"] < top - 50
    assert slider.input_value() == dragged


def test_each_split_has_its_estimates_and_clustered_intervals(visit, lesson):
    page = visit("lesson/model-limits/")
    low, high = (shown(end, ".3f") for end in oracles.clustered(oracles.counts(lesson))[2])
    for split, words in [
        ("pooled", f"all tokens: .271, interval {low} to {high}"),
        ("genre", "run from .236 to .372"),
        ("form", "it: .532"),
        ("relation", "obj: .999"),
        ("document", f"{REFERENCE['documents_with_tokens']:.0f} documents"),
    ]:
        page.locator(f".explorer [value={split}]").check()
        expect(readout(page)).to_contain_text(words)
        expect(page.locator(".explorer svg")).to_contain_text("pooled .271")


def test_the_slider_for_sigma_finds_lme4s_top(visit):
    page = visit("lesson/mixed-models/")
    top, slider = MODELS["that: verbs"]["fit"], page.get_by_role("slider")
    expect(readout(page)).to_contain_text("No verb has a shift")
    for sd, words in [(0.5, "wider"), (2, "narrower"), (round(top["cluster_sd"], 1), "the top")]:
        slider.fill(str(sd))
        expect(readout(page)).to_contain_text(words)
    height = -float(re.search(r"ℓ = −([\d.]+\d)", readout(page).text_content())[1])
    assert top["log_likelihood"] - 0.05 < height < top["log_likelihood"]
