"""Turn arguments into float arrays, or say in a sentence what is wrong with them."""

import sys
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[np.float64]
Numbers: TypeAlias = float | Array

MAX_COUNT = 10**12


def numbers(values: ArrayLike, name: str) -> Array:
    """Numbers of any shape. Text is refused, even text that looks like a number."""
    if _is_masked(values):
        raise ValueError(
            f"{name} is masked in places, and numpy would use the hidden values. "
            "Leave them out first, as a masked array's .compressed() does."
        )
    try:
        array = np.asarray(values)
        if array.dtype.kind in "biuf" or (
            array.dtype.kind == "O" and not any(isinstance(v, str | None) for v in array.flat)
        ):
            return array.astype(np.float64) + 0.0  # adding zero turns −0.0 into 0.0
    except OverflowError:
        raise ValueError(f"{name} is too large to compute with.") from None
    except (TypeError, ValueError):
        pass
    raise ValueError(f"{name} must be a number or a list of numbers, with no text and no gaps.")


def _is_masked(values: object) -> bool:
    if "numpy.ma" not in sys.modules:  # slow to import, and without it no mask can exist
        return False
    if isinstance(values, list | tuple):
        may_hide = (np.ma.MaskedArray, list, tuple)
        return any(_is_masked(value) for value in values if isinstance(value, may_hide))
    return isinstance(values, np.ma.MaskedArray) and bool(np.ma.is_masked(values))


def require(holds: ArrayLike, values: Array, rule: str) -> None:
    """Raise `rule` with the first of `values` that breaks it, and its place."""
    if not np.all(holds):
        first = int(np.argmin(holds))
        place = f" at index {first}" if np.ndim(holds) else ""
        raise ValueError(f"{rule}, but got {np.ravel(values)[first]:.15g}{place}.")


def probability(values: ArrayLike, name: str = "pi") -> Array:
    array = numbers(values, name)
    require((array >= 0) & (array <= 1), array, f"{name} must lie between 0 and 1")
    return array


def labels(values: ArrayLike) -> Array:
    array = numbers(values, "A label")
    require((array == 0) | (array == 1), array, "A label must be 0 or 1")
    return array


def whole(values: ArrayLike, name: str) -> Array:
    array = numbers(values, name)
    is_whole = (array >= 0) & (array == np.floor(array))
    require(is_whole, array, f"{name} must be a whole number, 0 or more")
    require(array <= MAX_COUNT, array, f"{name} must be at most {MAX_COUNT:,}")
    return array


def sequence(array: Array, name: str) -> Array:
    if array.ndim != 1:
        raise ValueError(f"{name} must be one flat sequence, but the shape is {array.shape}.")
    return array


def counts(k: ArrayLike, n: ArrayLike) -> tuple[Array, Array]:
    """k and n in one shape, with 0 ≤ k ≤ n."""
    k, n = np.broadcast_arrays(whole(k, "k"), whole(n, "n"))
    require(k <= n, k, "k cannot be greater than n")
    return k, n


def sample(k: ArrayLike, n: ArrayLike) -> tuple[Array, Array]:
    """Counts that something can be estimated from."""
    k, n = counts(k, n)
    if np.any(n == 0):
        raise ValueError("With n = 0 every pi fits equally well, so there is no estimate.")
    return k, n


def finite(values: ArrayLike, name: str) -> Array:
    array = numbers(values, name)
    require(abs(array) <= 1e100, array, f"{name} must be a number within ±1e100")
    return array


def regression(predictor: ArrayLike, ones: ArrayLike, n: ArrayLike) -> tuple[Array, Array, Array]:
    """A row of predictors for each entry, and its numbers of 1s and 0s."""
    values = finite(predictor, "The predictor")
    values = values if values.ndim == 2 else sequence(values, "The predictor")[:, np.newaxis]
    k, n = sample(labels(ones) if np.all(np.equal(n, 1)) else ones, n)
    if len(values) != len(sequence(k, "The labels")):
        raise ValueError(
            f"Each token needs a predictor and a label, but there are {len(values):,} values "
            f"of the predictor and {len(k):,} labels."
        )
    return values, k, n - k


def tail(level: float) -> float:
    """The probability that an interval at `level` leaves out on each side."""
    array = numbers(level, "level")
    if array.ndim:
        raise ValueError("level must be one number, such as 0.95.")
    require((array > 0) & (array < 1), array, "level must lie between 0 and 1, as 0.95 does")
    return (1 - float(array)) / 2


def no_underflow(value: ArrayLike, log_value: ArrayLike, advice: str) -> Numbers:
    """`value`, unless it is a positive number that floating point has lost."""
    logs = np.asarray(log_value, dtype=np.float64)
    lost = logs[np.isfinite(logs) & (logs < np.log(np.finfo(np.float64).smallest_normal))]
    if lost.size:
        raise ValueError(
            f"This probability is about 10^{lost[0] / np.log(10):.1f}: not zero, but so small "
            f"that it underflows in floating point. Use {advice} instead."
        )
    return plain(value)


def plain(values: ArrayLike) -> Numbers:
    """A Python float for one number, an array for several."""
    array = np.asarray(values, dtype=np.float64) + 0.0
    return array if array.ndim else float(array)
