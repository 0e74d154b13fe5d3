"""The equations, as the pages state them, hold in sympy."""

import re

import sympy
from sympy.parsing.sympy_parser import implicit_multiplication, parse_expr, standard_transformations

from tests.building import ROOT

PI, K, N, M, T, RATE = sympy.symbols("p k n m t r", positive=True)


def stated(page, label):
    """Each line of a page's equation, as the sympy expressions on the two sides of its sign."""
    source = (ROOT / "docs" / page).read_text("utf-8")
    latex = next(part for part in source.split("$$") if rf"\label{{{label}}}" in part)
    for pattern, replacement in [
        (r"\\(label|begin|end)\{.*?\}|\\big[lr]|&", ""),
        (r"\\frac\{\\mathrm\{d\}.*?\}\{\\mathrm\{d\}.*?\}|\\ell\(.*?\)", "0"),
        (r"\\pi", " p "),
        (r"\\lambda", " r "),
        (r"\\log +(\w)", r"log(\1)"),
        (r"\\log", " log"),
        (r"\\frac\{(.*?)\}\{(.*?)\}", r"((\1)/(\2))"),
        (r"\^\{(.*?)\}", r"**(\1)"),
        (r"\^", "**"),
    ]:
        latex = re.sub(pattern, replacement, latex)
    names = {symbol.name: symbol for symbol in (PI, K, N, M, T, RATE)}
    rules = (*standard_transformations, implicit_multiplication)
    return [
        [parse_expr(side.strip() or "0", names, rules) for side in line.split("=")]
        for line in latex.split("\\\\")
    ]


def test_sympy_confirms_the_bernoulli_algebra_as_the_pages_state_it():
    truth = sympy.log(PI**K * (1 - PI) ** (N - K))
    lines = stated("lesson/log-likelihood.md", "equation-log-likelihood")
    assert len(lines) == 3
    for _, right in lines:
        assert sympy.expand(sympy.expand_log(right - truth, force=True)) == 0
    for order, label in [(1, "equation-first-derivative"), (2, "equation-second-derivative")]:
        [(_, right)] = stated("lesson/concavity.md", label)
        assert sympy.simplify(right - sympy.diff(lines[-1][1], PI, order)) == 0
    steps = stated("lesson/concavity.md", "equation-solution")
    assert len(steps) == 6
    for left, right in steps:
        assert sympy.solve(left - right, PI) == [K / N]


def test_sympy_confirms_the_poisson_algebra():
    [(_, curve)] = stated("related/poisson.md", "equation-poisson-log-likelihood")
    [(_, slope)] = stated("related/poisson.md", "equation-poisson-slope")
    assert sympy.simplify(sympy.diff(curve, RATE) - slope) == 0
    assert sympy.solve(slope, RATE) == [T / M]
