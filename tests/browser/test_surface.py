"""The regression page's explorer, against scipy and R."""

import re
from itertools import product

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from scipy.special import expit
from scipy.stats import bernoulli

from snippets import logistic
from tests.browser.test_explorers import TICKS, readout
from tests.reference_values import REGRESSION, THAT_CSV

PAGE = "lesson/regression/"
TOKENS = pd.read_csv(THAT_CSV)
WEIGHT = np.log2(TOKENS.length)
TOP = [REGRESSION["length_intercept"], REGRESSION["length_slope"]]


def height(intercept, slope):
    return bernoulli.logpmf(TOKENS.that, expit(intercept + slope * WEIGHT)).sum()


def part(page, name):
    return page.locator(f".explorer [data-part={name}]")


def reader_of(plot, scale=float):
    """Turns places on a plot into values, by its tick labels."""
    ticks = plot.evaluate(TICKS)
    x = np.polyfit(*zip(*((at, scale(v)) for axis, v, at in ticks if axis == "x"), strict=True), 1)
    y = np.polyfit(*zip(*((at, v) for axis, v, at in ticks if axis == "y"), strict=True), 1)
    return lambda places: np.array([(np.polyval(x, a), np.polyval(y, b)) for a, b in places])


def corners(path):
    return np.reshape(re.findall(r"-?[\d.]+", path.get_attribute("d")), (-1, 2)).astype(float)


def centres(group):
    return group.evaluate(
        "g => [...g.querySelectorAll('circle')].map(c => [c.cx.baseVal.value, c.cy.baseVal.value])"
    )


def agreed_line(page):
    """The sliders' line, once the point, the curve and the readout are seen to show it."""
    line = [float(part(page, name).input_value()) for name in ("intercept", "slope")]
    [point] = reader_of(part(page, "hill"))(centres(part(page, "point")))
    assert point == pytest.approx(line, abs=1e-3)
    weight, pi = reader_of(part(page, "fit"), np.log2)(
        corners(part(page, "curve").locator("path"))
    ).T
    assert pi == pytest.approx(expit(line[0] + line[1] * weight), abs=1e-3)
    words = readout(page).inner_text().replace("−", "-").replace(",", "")
    said = [float(number) for number in re.findall(r"-?\d*\.\d+", words)]
    assert said[:3] == pytest.approx([*line, height(*line)], abs=0.0051)
    assert said[3:] in ([], [pytest.approx(height(*TOP) - height(*line), abs=0.0051)])
    return line


@pytest.fixture
def page(visit):
    page = visit(PAGE)
    expect(readout(page)).not_to_be_empty()
    return page


def test_the_controls_picture_and_readout_agree_at_every_corner(page):
    for line in [*product([-4, -2.088, 1], [-0.4, 0.585, 1.2])]:
        for name, value in zip(("intercept", "slope"), line, strict=True):
            part(page, name).fill(str(value))
        assert agreed_line(page) == list(line)
        assert ("This is the top" in readout(page).inner_text()) == (line == (-2.088, 0.585))
    part(page, "slope").press("ArrowRight")
    part(page, "slope").press("ArrowLeft")
    assert agreed_line(page) == [1, 1.19]


def test_the_dots_and_contours_are_where_the_data_put_them(page):
    bins = TOKENS.assign(weight=WEIGHT).groupby(
        pd.cut(TOKENS.length, [0, 3, 5, 7, 11, 15, 23, 31, 99]), observed=True
    )
    dots = reader_of(part(page, "fit"), np.log2)(centres(part(page, "shares")))
    assert dots == pytest.approx(bins[["weight", "that"]].mean().to_numpy(), abs=2e-3)

    read, contours = reader_of(part(page, "hill")), part(page, "contours")
    levels = [-840, -860, -900, -1000, -1200]
    for level, ring in zip(levels, contours.locator("path.thin").all(), strict=True):
        assert [height(*line) for line in read(corners(ring))[::6]] == pytest.approx(
            [level] * 13, rel=2e-3
        )
    for label in contours.locator("g:has(> .halo)").all():
        [line] = read(
            [label.evaluate("g => { const m = g.transform.baseVal[0].matrix; return [m.e, m.f] }")]
        )
        said = float(label.text_content().replace("−", "-").replace(",", ""))
        assert height(*line) == pytest.approx(said, rel=3e-3)


def test_the_optimiser_reaches_the_top_from_anywhere_on_the_map(page, origin):
    starts = list(product(np.linspace(-4, 1, 26).tolist(), np.linspace(-0.4, 1.2, 17).tolist()))
    paths = page.evaluate(
        """async ([url, starts]) => {
            const { climb } = await import(url);
            const { counts } = JSON.parse(document.querySelector("[data-explorer]").dataset.json);
            const within = (value, low, high) => Math.min(Math.max(value, low), high);
            const onPlot = ([a, b]) => [within(a, -4, 1), within(b, -0.4, 1.2)];
            return starts.map((start) => climb(start, counts, onPlot));
        }""",
        [origin + "explorers/logistic.js", starts],
    )
    assert np.array([path[-1] for path in paths]) == pytest.approx(
        np.array([TOP] * len(starts)), abs=1e-5
    )


def test_a_climb_is_the_librarys_step_by_step_and_stops_for_the_reader(page):
    page.clock.install()
    page.clock.pause_at("2100-01-01")
    start = agreed_line(page)
    steps = np.round(logistic.climb(WEIGHT, TOKENS.that, start), 3)
    part(page, "climb").click()
    for number in range(1, 5):
        assert agreed_line(page) == steps[number].tolist()
        expect(readout(page)).to_contain_text(f"Step {number}.")
        page.clock.run_for(700)
    expect(readout(page)).to_contain_text("−837.34. This is the top.")
    trail = reader_of(part(page, "hill"))(centres(part(page, "trail")))
    assert trail == pytest.approx(steps[:5], abs=2e-3)

    part(page, "intercept").fill("1")
    part(page, "climb").click()
    part(page, "slope").fill("0")
    taken_over = agreed_line(page)
    page.clock.run_for(5000)
    assert (agreed_line(page), centres(part(page, "trail"))) == (taken_over, [])


def test_after_back_or_a_reload_they_still_agree(page):
    part(page, "slope").fill("0.9")
    page.locator(".turn a").first.click()
    page.wait_for_url(lambda url: PAGE not in url)
    page.go_back()
    expect(readout(page)).to_contain_text("β = .900")
    assert agreed_line(page)[1] == 0.9
    page.reload(wait_until="networkidle")
    agreed_line(page)


def swipe_up(page, x, y):
    touch = page.context.new_cdp_session(page)
    for step in range(20):
        kind, point = "touchMove" if step else "touchStart", {"x": x, "y": y - 6 * step}
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    page.evaluate("new Promise(requestAnimationFrame)")


def test_a_tap_moves_the_point_and_a_finger_scrolls_past_it(visit):
    page = visit(PAGE, 360, has_touch=True, is_mobile=True)
    hill = part(page, "hill")
    expect(readout(page)).not_to_be_empty()
    hill.evaluate("hill => hill.scrollIntoView({block: 'center'})")
    box = hill.bounding_box()
    page.touchscreen.tap(box["x"] + 200, box["y"] + 60)
    expect(readout(page)).not_to_contain_text("β = −.200")
    tapped = agreed_line(page)
    [under_finger] = reader_of(hill)([np.array([200, 60]) * 374 / box["width"]])
    assert tapped == pytest.approx(under_finger, abs=0.03)

    swipe_up(page, box["x"] + 100, box["y"] + 150)
    assert hill.bounding_box()["y"] < box["y"] - 50
    assert agreed_line(page) == tapped


def test_a_finger_on_the_point_drags_it_upwards(visit):
    page = visit(PAGE, 360, has_touch=True, is_mobile=True)
    expect(readout(page)).not_to_be_empty()
    part(page, "hill").evaluate("hill => hill.scrollIntoView({block: 'center'})")
    start, scrolled = part(page, "point").bounding_box(), page.evaluate("scrollY")
    swipe_up(page, start["x"] + 4, start["y"] + 4)
    assert page.evaluate("scrollY") == scrolled
    assert part(page, "point").bounding_box()["y"] == pytest.approx(start["y"] - 114, abs=3)
    agreed_line(page)
