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


def number_as_latex(written: str, before: str, after: str) -> str:
    """One group, in brackets if the LaTeX on either side would change what it means."""
    number = written.replace(",", "{,}").replace("%", r"\%").replace("_", r"\_")
    if power := re.fullmatch(r"(.*\d)[eE]\+?(−?)0*(\d+)", number):
        number = rf"{power[1]}\times10^{{{power[2]}{power[3]}}}"
    is_negative = written.startswith("−")
    is_base = after.lstrip().startswith(("^", "!")) and (is_negative or power)
    # A digit or another value just before, unless it is a numerator.
    follows_digit = re.search(r"\d\}?\s*$", before) and not re.search(
        r"(frac|binom)[^a-z]*$", before
    )
    follows_factor = re.search(r"(\)|(?<![\\A-Za-z])[A-Za-z]|\\pi)\s*$", before[-40:])
    is_in_text = re.search(r"\\text\w*\{([^{}]|\{[^{}]*\})*$", before)
    if not is_in_text and (is_base or follows_digit or (is_negative and follows_factor)):
        number = f"({number})"
    return f"{{{number}}}"


@cache
def to_mathml(latex: str, *, display: bool) -> str:
    """Raises ValueError for LaTeX that is wrong, or that would silently lose something."""
    if re.search(r"(?<!\\)%", latex):
        raise ValueError(r"a % would hide the rest of the line; write \%")
    if re.search(r"\\(tag|label)\b", latex):
        raise ValueError(
            r"number an equation with \label{name}, where the name starts with a letter"
        )
    if "\\\\" in re.sub(r"(?s)\\begin\{(.*?)\}.*?\\end\{\1\}|\\substack.*", "", latex):
        raise ValueError(r"a line break \\ needs \begin{aligned} … \end{aligned} around it")
    latex = _ENVIRONMENT.sub(lambda found: f"\\{found[1]}{{{_UNNUMBERED[found[2]]}}}", latex)
    latex = re.sub(r"\\(?:text|mbox)\{([^{}]*)\}", _text_with_math, latex)
    # The font's wide hat overhangs a single letter.
    latex = re.sub(r"\\widehat(?=\s*(\{(\\[a-zA-Z]+|\w)\}|\\[a-zA-Z]+\b(?!\{)))", r"\\hat", latex)
    try:
        mathml = _CONVERTER.convert_with_local_state(latex, displaystyle=display)
    except LatexError as error:
        raise ValueError(re.sub(r"^\d+: ", "", str(error))) from None
    # math-core splits .271 at the point and 1{,}000 at the comma.
    mathml = re.sub(r'(?<=\d)</mn><mo rspace="0">,</mo><mn>(?=\d{3})', ",", mathml)
    return mathml.replace("<mi>.</mi><mn>", "<mn>.").replace("&ApplyFunction;", "\u2061")


def _text_with_math(found: re.Match[str]) -> str:
    """math-core has no math inside text, so the text is cut around it."""
    return "\\text{" + re.sub(r"(?<!\\)\$(.*?)\$", r"}\1\\text{", found[1]) + "}"


def keep_punctuation(html: str) -> str:
    """A browser would start a line with the comma that follows a formula."""
    formula = r"(?:\(|&ldquo;)?<math>(?:[^<]++|<(?!/math>))*+</math>(?:[.,;:?!)]|&rdquo;)+"
    return re.sub(formula, r'<span class="unbroken">\g<0></span>', html)
