"""R's side is written here as tabs.R reports it. test_r_tabs.py has the real thing."""

import math
from collections import Counter

import numpy as np
import pandas as pd
import pytest

from snippets.site.run.twins import Data, as_data, difference


def compared(python, items, names=()):
    return difference(Data(items, list(names)), as_data(python))


@pytest.mark.parametrize(
    "case",
    [
        (0.5**100, [0.5**100 * (1 + 1e-7)]),
        (np.arange(-0.3, 0.15, 0.1), [-0.3, -0.2, -0.1, 0, 0.1]),
        ([0.1 + 0.2 - 0.3, 0.002], [0.3 - 0.1 - 0.2, 0.002]),
        ([-math.inf, math.nan, None, "a"], [-math.inf, math.nan, "NA", "a"]),
        (Counter({True: 2, False: 1}), [1, 2], ["FALSE", "TRUE"]),
        ({1.0: 2, 0.5: 1}, [1, 2], ["0.5", "1"]),
        (pd.Series({"const": 1, "x": 2}), [1, 2], ["(Intercept)", "x"]),
        (pd.Series({"x": 2, "a": 1}), [1, 2], ["a", "x"]),
        (pd.DataFrame({"k": [1, 3], "n": [2, 4]}), [1, 2, 3, 4]),
    ],
)
def test_the_same_data_agree(case):
    assert compared(*case) is None


@pytest.mark.parametrize(
    "case",
    [
        (0.5**100, [0.3**100]),
        (0.5**100, [0]),
        (0, [1e-300]),
        (0.5**50, [0.5**51]),
        ([1, 1e-14], [1, 1e-15]),
        ([1e15, 3], [1e15, 4]),
        ([1, 0], [1, 0.5**100]),
        (1, [1.00001]),
        (0, [math.nan]),
        ([], [1]),
        ({"a": 1, "b": 2}, [1, 2], "ac"),
        (pd.Series({"a": 1, "b": 2}), [1, 2], "ba"),
    ],
)
def test_other_data_differ(case):
    assert compared(*case)


def test_a_lone_zero_against_noise_asks_for_rounding():
    assert "round it in both languages" in compared(0, [2e-16])[1]


@pytest.mark.parametrize("value", [None, print, {"f": print}, np, 1j])
def test_what_is_no_data_is_not_compared(value):
    assert as_data(value) is None
