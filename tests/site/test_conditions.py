import math

import numpy as np
import pytest

from snippets.site.run.conditions import holds

NAMES = {"released": lambda: False, "nan": math.nan, "np": np, "xs": [0, 1], "title": None}


@pytest.mark.parametrize(
    "code",
    [
        *("released()", "not released()", "title", "title or 'A'", "len(xs)", "0.0", "xs", "[]"),
        *("np.sum(xs) > 0", "0 < xs[1] < 1", "title and title.missing", "title is None"),
        *("any(x > xs[0] for x in xs)", "True or released", "2 in xs  # a comment"),
    ],
)
def test_a_plain_condition_reads_as_in_python(code):
    assert holds(code, NAMES) is bool(eval(code, NAMES))


@pytest.mark.parametrize(
    "code",
    [
        *("released", "not released", "xs and released", "released != False", "'a'.isupper"),
        *("nan", "np.float32(nan)", "nan < 0.05", "not 0 < nan", "np", "'False'", "released(),"),
        *("(x > 5 for x in xs)", "[x > 5 for x in xs]", "filter(None, [])"),
    ],
)
def test_what_only_passes_for_true_or_false_is_refused(code):
    with pytest.raises((TypeError, ValueError), match="a condition is true or false"):
        holds(code, NAMES)
