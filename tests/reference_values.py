"""Right answers for the EWT 2.16 training file, computed by base R."""

import csv
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st

THAT_CSV = Path(__file__).parents[1] / "docs" / "lesson" / "that.csv"


def _values(name):
    with (Path(__file__).parent / "reference" / name).open(encoding="utf-8") as file:
        return {row["name"]: float(row["value"]) for row in csv.DictReader(file)}


REFERENCE, REGRESSION = _values("values.csv"), _values("regression.csv")

# From glm and lme4, by model, kind of value and name.
MODELS = {}
with (Path(__file__).parent / "reference/models.csv").open(encoding="utf-8") as _file:
    for _model, _kind, _name, _value in list(csv.reader(_file))[1:]:
        MODELS.setdefault(_model, {}).setdefault(_kind, {})[_name] = float(_value)

K, N = int(REFERENCE["k"]), int(REFERENCE["n"])

seeded = settings(derandomize=True, deadline=None, max_examples=60, database=None)


def close(expected, rel=1e-11):
    """Relative agreement only, so that tiny values are really compared."""
    return pytest.approx(expected, rel=rel, abs=0)


def samples(max_n):
    """Pairs (k, n) with n at least 1."""
    return st.integers(1, max_n).flatmap(lambda n: st.tuples(st.integers(0, n), st.just(n)))
