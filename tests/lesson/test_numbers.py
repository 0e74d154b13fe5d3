"""The built pages hold R's numbers, and their sources hold none of them."""

import re

import pytest
import sympy
from sympy.parsing.sympy_parser import implicit_multiplication, parse_expr, standard_transformations

from tests.building import ROOT
from tests.reference_values import REFERENCE

# For each page, the reference values that it must show, with their formats.
SHOWN = {
    "": {"k": ",.0f", "n": ",.0f", "mle": ".3f"},
    "lesson/pmf": {"sequence_1001_at_.30": ".4f", "sequence_1001_at_.50": ".4f", "k": ",.0f"},
    "lesson/likelihood": {
        "ll_at_mle": ",.2f",
        "binomial_ll_at_mle": ".2f",
        "log_n_choose_k": ",.2f",
    },
    "lesson/log-likelihood": {"ll_.27_minus_.20": ".2f", "log10_likelihood_at_mle": ",.1f"},
    "lesson/arg-max": {"mle": ".4f", "grid_arg_max": ".4f", "ll_at_mle": ",.2f"},
    "lesson/concavity": {"mle": ".3f"},
    "lesson/model-limits": {
        "standard_error": ".4f",
        "standard_error_clustered_by_document": ".4f",
        "standard_error_clustered_weblog": ".3f",
        "share_predicted_by_form_reviews": ".3f",
        "share_predicted_by_form_weblog": ".3f",
        "written_US_weblog": ".0f",
        "k_weblog": ".0f",
        "documents_with_tokens": ".0f",
    },
    "data": dict.fromkeys(
        [
            *("words", "sentences", "documents", "not_pronouns", "written_US", "possessive_her"),
            *("expletive_it", "passive_subject_you_or_it", "treebank_accusative", "pronouns"),
            "object_you_or_it_tagged_nominative",
        ],
        ",.0f",
    ),
    "related/poisson": {
        "per_sentence_mean": ".3f",
        "per_sentence_variance": ".2f",
        "share_of_zeros": ".0%",
        "poisson_share_of_zeros": ".0%",
    },
    "related/estimators": {
        "second_derivative_at_mle": ",.0f",
        "standard_error": ".4f",
        "wilson_95_high_2_of_4": ".3f",
        "exact_95_high_0_of_10": ".3f",
        "likelihood_95_high_0_of_10": ".3f",
    },
    "related/posterior": {
        "uniform_prior_posterior_low": ".4f",
        "uniform_prior_posterior_high": ".4f",
    },
    "notebooks/walk-through": {"mle": ".3f", "n": ",.0f"},
}
CASES = [(page, name, spec) for page, values in SHOWN.items() for name, spec in values.items()]


def as_shown(name, spec):
    return format(REFERENCE[name], spec).replace("-", "−").removeprefix("0")


def holds(text, number):
    return re.search(rf"(?<![\d,]){re.escape(number)}(?!\d)", text)


@pytest.mark.parametrize(("page", "name", "spec"), CASES)
def test_a_page_shows_the_reference_value(lesson, page, name, spec):
    assert holds(lesson.text(page), as_shown(name, spec))


def test_the_lab_finds_the_clustered_errors(lesson):
    for genre in ("answers", "email", "newsgroup", "reviews", "weblog"):
        error = REFERENCE[f"standard_error_clustered_{genre}"]
        assert re.search(rf"{genre} \S+ {error:.4f}", lesson.text("notebooks/lab"))


def test_no_result_is_typed_into_a_source():
    results = {as_shown(name, spec).lstrip("−") for _, name, spec in CASES} - {"100"}
    results |= {"8,953", ".236", ".372", "1/30"}
    results |= {result.replace(",", separator) for result in results for separator in ("", "{,}")}
    sources = [path for path in (ROOT / "docs").rglob("*") if path.suffix in (".md", ".py", ".js")]
    typed = [
        (path.name, result)
        for path in sources
        if path.parent.name != "manual"
        for result in results
        if re.search(rf"(?<![\d.,])0?{re.escape(result)}(?!\d)", path.read_text("utf-8"))
    ]
    assert not typed


PI, K, N, M, RATE = sympy.symbols("p k n m r", positive=True)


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
    names = {symbol.name: symbol for symbol in (PI, K, N, M, RATE)}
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
    assert sympy.solve(slope, RATE) == [N / M]
