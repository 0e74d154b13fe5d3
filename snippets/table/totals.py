"""Rows of counts that may be sums of others. Only arithmetic is used, so any language will do."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate

Pair = tuple[int, int]
"""A row's k and n."""

SMALL_TABLE = 100


def possible_totals(rows: Sequence[Pair]) -> list[int]:
    """The places of the rows that look like a total, a subtotal or a mean. No n may be 0.

    Examples:
        >>> possible_totals([(4, 9), (1, 4), (3, 5), (2, 7), (2, 7), (6, 16)])
        [0, 3, 5]
    """
    if len(rows) < 3:
        return []
    grand = _grand_total(rows)
    places = [place for place in range(len(rows)) if place != grand]
    found = [] if grand is None else [grand]
    above, below = (_subtotals(rows, order, found) for order in (places, places[::-1]))
    found += above if len(above) >= len(below) else below
    rest = sorted(set(places) - set(found))
    for end in (-1, 0):
        if len(rest) > 2 and _sums_up(rows[rest[end]], [rows[p] for p in rest if p != rest[end]]):
            found.append(rest.pop(end))
    return sorted(found)


def _sum(rows: Sequence[Pair]) -> Pair:
    return sum(k for k, _ in rows), sum(n for _, n in rows)


def _grand_total(rows: Sequence[Pair]) -> int | None:
    """With each level of subtotals, the other rows hold it once more."""
    place = max(range(len(rows)), key=lambda place: rows[place][1])
    (k, n), whole = rows[place], _sum(rows)
    is_alone = sum(other >= n for _, other in rows) == 1
    return place if is_alone and any(whole == (m * k, m * n) for m in (2, 3, 4)) else None


def _subtotals(rows: Sequence[Pair], order: list[int], grand: list[int]) -> list[int]:
    """The rows that equal the sum of those that come next in this order."""
    ks, ns = (list(accumulate((rows[p][side] for p in order), initial=0)) for side in (0, 1))
    runs, at = {}, 0
    while at < len(order):
        k, n = rows[order[at]]
        end = bisect_left(ns, ns[at + 1] + n)
        if end < len(ns) and (ks[end] - ks[at + 1], ns[end] - ns[at + 1]) == (k, n):
            runs[order[at]], at = end - at - 1, end
        else:
            at += 1
    # Equal neighbours are common, and small counts add up by chance. Subtotals come together.
    sums = [rows[place][1] for place, length in runs.items() if length > 1]
    covered = 2 * sum(rows[place][1] for place in runs) / ns[-1]
    if covered == 1 and (sums or grand):
        return list(runs)
    is_likely = 4 * sum(sums) > ns[-1] or (len(rows) <= SMALL_TABLE and max(sums, default=0) >= 10)
    return [place for place, length in runs.items() if length > 1] if is_likely else []


def _sums_up(row: Pair, others: list[Pair]) -> bool:
    """Whether a row at one end is the mean of the others, or a total that misses some."""
    (k, n), (all_k, all_n), count = row, _sum(others), len(others)
    if len(set(others)) == 1 and row == others[0]:
        return False
    # A mean is saved as it was shown, which may be rounded.
    slack = count / 2 if len({size for _, size in others}) > 1 and n >= 10 else 0
    if abs(k * count - all_k) <= slack and abs(n * count - all_n) <= slack:
        return True
    if n < 10 or row in others:
        return False
    runs = (accumulate(order, lambda a, b: _sum([a, b])) for order in (others, others[::-1]))
    return (all_k - k, all_n - n) in others or any(row in run for run in runs)
