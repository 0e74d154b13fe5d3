"""LaTeX to MathML, with numbers set as numbers."""

import re
from functools import cache

from math_core import LatexError, LatexToMathML

_CONVERTER = LatexToMathML(fancy_error=False)
# math-core would number these by itself, from 1 on each page.
_UNNUMBERED = {
    "equation": "gathered",
    "gather": "gathered",
    "multline": "gathered",
    "align": "aligned",
    "split": "aligned",
}
_ENVIRONMENT = re.compile(rf"\\(begin|end)\{{({'|'.join(_UNNUMBERED)})\*?\}}")


def number_as_latex(written: str) -> str:
    """One group, so that `10^\\val{x}` raises the whole number."""
    number = written.replace(",", "{,}").replace("%", r"\%").replace("_", r"\_")
    if power := re.fullmatch(r"(.*\d)[eE]\+?(−?)0*(\d+)", number):
        number = rf"{power[1]}\times10^{{{power[2]}{power[3]}}}"
    return f"{{{number}}}"


@cache
def to_mathml(latex: str, *, display: bool) -> str:
    """Raises ValueError for LaTeX that is wrong, or that would silently lose something."""
    if re.search(r"(?<!\\)%", latex):
        raise ValueError(r"a % would hide the rest of the line; write \%")
    if "\\\\" in latex and "\\begin" not in latex and "\\substack" not in latex:
        raise ValueError(r"a line break \\ needs \begin{aligned} … \end{aligned} around it")
    latex = _ENVIRONMENT.sub(lambda found: f"\\{found[1]}{{{_UNNUMBERED[found[2]]}}}", latex)
    # The font's wide hat overhangs a single letter.
    latex = re.sub(r"\\widehat(?=\s*(\{(\\[a-zA-Z]+|\w)\}|\\[a-zA-Z]+\b(?!\{)))", r"\\hat", latex)
    try:
        mathml = _CONVERTER.convert_with_local_state(latex, displaystyle=display)
    except LatexError as error:
        raise ValueError(re.sub(r"^\d+: ", "", str(error))) from None
    # math-core splits .271 at the point and 1{,}000 at the comma.
    mathml = re.sub(r'(?<=\d)</mn><mo rspace="0">,</mo><mn>(?=\d{3})', ",", mathml)
    return mathml.replace("<mi>.</mi><mn>", "<mn>.").replace("&ApplyFunction;", "\u2061")


def keep_punctuation(html: str) -> str:
    """A browser would start a line with the comma that follows a formula."""
    formula = r"(?:\(|&ldquo;)?<math>(?:[^<]++|<(?!/math>))*+</math>(?:[.,;:?!)]|&rdquo;)+"
    return re.sub(formula, r'<span class="unbroken">\g<0></span>', html)
