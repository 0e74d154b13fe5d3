"""The linear algebra of a regression's columns."""

import numpy as np
from numpy.typing import NDArray

from snippets._checks import Array


def independent_columns(design: Array) -> tuple[list[int], list[int]]:
    """The columns that do not follow from earlier ones, and those of them that have an estimate.

    A column has none if a later one could stand in for it.

    >>> independent_columns(np.array([[1.0, 0, 0, 1], [1, 1, 2, 0], [1, 0, 0, 0]]))
    ([0, 1, 3], [0, 3])
    """
    if not len(design):
        return [], []
    lengths = np.linalg.norm(design, axis=0)
    # A few rows whose columns meet at the same angles.
    small = np.asarray(np.linalg.qr(design / np.where(lengths, lengths, 1), mode="r"))
    kept: list[int] = []
    basis = np.empty((len(small), 0))
    for place, column in enumerate(small.T):
        for _ in range(2):  # the second pass takes out the first one's rounding
            column = column - basis @ (basis.T @ column)
        if (length := np.linalg.norm(column)) > 1e-9:
            kept.append(place)
            basis = np.column_stack([basis, column / length])
    others = np.delete(small, kept, axis=1)
    shares = np.linalg.lstsq(small[:, kept], others)[0]
    return kept, [place for place, row in zip(kept, shares, strict=True) if np.all(abs(row) < 1e-7)]


def products_by_cluster(left: Array, right: Array, starts: NDArray[np.intp]) -> Array:
    """`left.T @ right` over each cluster's rows, which begin at `starts`."""
    if left.size * right.shape[1] < 1000 * len(starts):  # small clusters are quicker all at once
        return np.add.reduceat(left[:, :, np.newaxis] * right[:, np.newaxis], starts)
    ends = [*starts[1:], len(left)]
    return np.array([left[a:b].T @ right[a:b] for a, b in zip(starts, ends, strict=True)])
