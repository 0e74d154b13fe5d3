from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from snippets.notation import as_r, written
from tests.reference_values import seeded


@seeded
@given(st.floats(-1e9, 1e9), st.integers(0, 6))
def test_a_written_number_reads_back_as_itself(value, places):
    text = written(value, f",.{places}f")
    assert "-" not in text
    assert not text.lstrip("−").startswith("0.")
    assert float(text.replace("−", "-").replace(",", "")) == round(value, places)


@pytest.mark.parametrize(
    ("value", "spec", "text"),
    [
        (np.int64(1000), "", "1,000"),
        (np.float32(0.1), "", ".1"),
        (np.datetime64("2020-01-02"), "", "2020-01-02"),
        (np.array(0.5), ".1f", ".5"),
        (Fraction(1, 30), "", "1/30"),
        (Fraction(1, 4), ".2f", ".25"),
        (Decimal("-0.10"), "", "−.10"),
        (1000.5, ",.1f", "1,000.5"),
        (0.4, ".0f", "0"),
        (-1.5e-7, ".1e", "−1.5e−07"),
    ],
)
def test_kinds_of_number(value, spec, text):
    assert written(value, spec) == text


def test_long_r_vectors_wrap_between_items():
    code = as_r(["a b c"] * 30)
    assert "\n" in code
    assert all(line.count('"') % 2 == 0 for line in code.split("\n"))
