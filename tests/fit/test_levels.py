"""A small sample of what `python -m benchmarks.levels` simulates."""

import pytest

from tests.simulations import coverage, rejections


@pytest.mark.parametrize(
    ("speakers", "sd", "rate", "sizes"),
    [
        (5, 1.5, 0.05, (40, 1)),
        (10, 1.5, 0.15, (15, 1)),
        (40, 1.5, 0.05, (40, 1)),
        (20, 0.5, 0.5, (40, 0.5)),
    ],
)
def test_the_interval_covers_the_true_rate(speakers, sd, rate, sizes):
    assert 0.925 < coverage(speakers, sd, rate, sizes, samples=1500) < 0.995


@pytest.mark.parametrize(
    "design",
    [
        "No effect, between speakers",
        "  slopes that vary, very unequal speakers",
        "  slopes that vary, very unequal, four groups",
    ],
)
def test_a_true_null_is_seldom_rejected(design):
    rejected, untested = rejections(design, speakers=12, samples=70)
    assert (rejected < 0.09, untested) == (True, 0)


def test_a_true_effect_is_mostly_found():
    assert rejections("An effect of 1.5, between speakers", speakers=20, samples=40)[0] > 0.65
