"""How a fit's numbers are written, wherever they appear."""

import math
from collections.abc import Callable
from typing import Any

from snippets.fit.result import Coefficient, Fit, Term
from snippets.notation import written

Write = Callable[[Any, str], str]


def percent(level: float) -> str:
    """
    >>> percent(0.95), percent(0.999)
    ('95%', '99.9%')
    """
    return f"{level * 100:.12g}%"


def decimals(fit: Fit, least: int = 3) -> int:
    """Enough decimal places to tell the ends of the interval apart."""
    low, high = fit.recommended[1]
    return max(least, 1 - math.floor(math.log10(max(float(high - low), 1e-15))))


def share(value: Any, places: int, write: Write = written) -> str:
    """Only 0 and 1 are written as 0 and 1.

    >>> share(0, 3), share(0.0002, 3), share(0.25, 3), share(0.99996, 3)
    ('0', '.0002', '.250', '.99996')
    """
    if value in (0, 1):
        return str(int(value))
    while round(value, places) in (0, 1):
        places += 1
    return write(value, f".{places}f")


def effect_places(coefficient: Coefficient) -> int:
    size = coefficient.standard_error or abs(coefficient.estimate) or 1
    return min(max(2, 1 - math.floor(math.log10(size))), 15)


def ratio(log_odds: float, coefficient: Coefficient, write: Write = written) -> str:
    """An odds ratio, to the precision of its coefficient."""
    if abs(log_odds) > math.log(1e6):
        return "over 1,000,000" if log_odds > 0 else f"under {write(1e-6, '.6f')}"
    odds = math.exp(log_odds)
    places = effect_places(coefficient) - math.floor(math.log10(odds))
    return write(odds, f",.{max(places, 0)}f")


def is_open(coefficient: Coefficient) -> bool:
    """Whether its interval holds odds ratios that are a million times apart."""
    low, high = coefficient.interval or (0, 0)
    return bool(high - low > math.log(1e6))


def tested(term: Term) -> str:
    if term.p_value is None or term.statistic is None:
        return "no test"
    p = "p < .001" if term.p_value < 0.001 else f"p = {written(term.p_value, '.3f')}"
    if term.denominator_df is None:
        return f"χ²({term.df:,}) = {term.statistic:,.2f}, {p}"
    return f"F({term.df:,}, {term.denominator_df:,.1f}) = {term.statistic:,.2f}, {p}"
