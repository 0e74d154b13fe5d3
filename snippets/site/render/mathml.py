"""LaTeX to MathML, with numbers set as numbers."""

import re
from collections.abc import Mapping
from typing import Any

from math_core import LatexError, LatexToMathML

from snippets.site.read.stash import Entry, Math, Reference, Value
from snippets.site.run.steps import Result
from snippets.site.text import parse

# math-core would number these by itself, from 1 on each page.
_UNNUMBERED = {
    "equation": "gathered",
    "gather": "gathered",
    "multline": "gathered",
    "align": "aligned",
    "split": "aligned",
}
_ENVIRONMENT = re.compile(rf"\\(begin|end)\{{({'|'.join(_UNNUMBERED)})\*?\}}")
# What authors expect from amsmath, and math-core lacks.
_MACROS = {
    **dict.fromkeys(("dotsc", "dotso"), r"\ldots"),
    **dict.fromkeys(("dotsb", "dotsm", "dotsi"), r"\cdots"),
    "substack": r"\begin{subarray}{c}#1\end{subarray}",
    "mbox": r"\text{#1}",
}
_BRACED = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}"
_DEFINED = re.compile(r"\\(?:def|newcommand)\s*\{?\\([A-Za-z]+)")
_STAND_IN = "\ufdd8{}\ufdd9"


class Typesetter:
    """One page's math. A macro lasts from its definition to the end of the page."""

    def __init__(self) -> None:
        self._converter = LatexToMathML(
            macros=_MACROS, global_group=True, allow_unreliable_rendering=True, fancy_error=False
        )

    def mathml(self, latex: str, *, display: bool) -> str:
        """Raises ValueError for LaTeX that is wrong, or that would silently lose something."""
        try:
            mathml = self._converter.convert_with_global_state(_plain(latex), displaystyle=display)
        except LatexError as error:
            raise ValueError(re.sub(r"^\d+: ", "", str(error))) from None
        # math-core splits .271 at the point and 1{,}000 at the comma.
        mathml = re.sub(r'(?<=\d)</mn><mo rspace="0">,</mo><mn>(?=\d{3})', ",", mathml)
        return mathml.replace("<mi>.</mi><mn>", "<mn>.").replace("&ApplyFunction;", "\u2061")

    def with_values(
        self, math: Math, results: Mapping[Entry, Result]
    ) -> tuple[str, dict[str, Value | Reference]]:
        """The LaTeX with its numbers written in, and a stand-in for each text or reference."""
        fields = {
            _STAND_IN.format(index): part
            for index, part in enumerate(math.parts)
            if not isinstance(part, str)
        }
        latex = "".join(
            part if isinstance(part, str) else rf"{{\text{{{_STAND_IN.format(index)}}}}}"
            for index, part in enumerate(math.parts)
        )
        # A value's brackets depend on its neighbours, so no later formula may use it by a macro.
        for name in set(_DEFINED.findall(latex)) if fields else ():
            latex = re.sub(rf"\\{name}(?![A-Za-z])", rf"\\{name}HereOnly", latex)
        numbers = {
            stand_in: results[part].text
            for stand_in, part in fields.items()
            if isinstance(part, Value) and results[part].number is not None
        }
        # A first typesetting shows what stands beside each number.
        unlabelled = re.sub(r"\\label\{.*?\}", "", latex)
        trial = parse(self.mathml(unlabelled, display=False)).iter("mtext") if numbers else ()
        places: dict[str, list[Any]] = {}
        for element in trial:
            places.setdefault(element.text, []).append(element)
        for stand_in, written in numbers.items():
            number = written.replace(",", "{,}").replace("%", r"\%").replace("_", r"\_")
            if power := re.fullmatch(r"(.*\d)[eE]\+?(−?)0*(\d+)", number):
                number = rf"{power[1]}\times10^{{{power[2]}{power[3]}}}"
            if any(_needs_brackets(place, number, numbers) for place in places.get(stand_in, ())):
                number = f"({number})"
            latex = latex.replace(rf"\text{{{stand_in}}}", number)
        return latex, {key: part for key, part in fields.items() if key not in numbers}


def _needs_brackets(place: Any, number: str, numbers: Mapping[str, str]) -> bool:
    """Whether the number would run into its neighbour, or its sign would escape a power."""
    is_negative, is_base = number.startswith("−"), False
    while (parent := place.getparent()).tag != "math":
        if parent.tag in ("msup", "msubsup", "msub") and parent[0] is place:
            is_base = True
        elif not (parent.tag == "mrow" and len(parent) == 1):
            break
        place = parent
    is_in_row = parent.tag in ("math", "mrow", "mtd", "msqrt", "mstyle", "menclose")
    before, after = (_neighbour(place, step) if is_in_row else None for step in (-1, 1))
    is_base |= after is not None and after.text == "!"
    if is_base and (is_negative or "times" in number):
        return True
    if after is not None and after.tag in ("mn", "mfrac") and not is_base:
        return True
    if before is None:
        return False
    last = (before.text or " ")[-1]
    if before.tag == "mtext" and before.text not in numbers:
        return last.isdigit() or (is_negative and last.isalpha())
    if before.tag in ("mn", "mfrac", "mtext") or last.isdigit():
        return True
    is_operator = before.tag == "mo" and last not in ")]}⟩⌋⌉|‖∥!′\u2061"
    return (is_negative and not is_operator) or ("times" in number and last in "/÷")


def _neighbour(place: Any, step: int) -> Any:
    """The nearest thing on one side, unless a wide space keeps it off."""
    for other in place.itersiblings(preceding=step < 0):
        if other.tag != "mspace":
            while other.tag in ("mrow", "msup", "msub", "msubsup") and len(other):
                other = other[-1 if step < 0 and other.tag == "mrow" else 0]
            return other
        if re.match(r"[1-9]|0?\.[5-9]", other.get("width", "")):
            break
    return None


def _plain(latex: str) -> str:
    """The same formula, in the LaTeX that math-core knows."""
    if re.search(r"(?<!\\)%", latex):
        raise ValueError(r"a % would hide the rest of the line; write \%")
    if re.search(r"\\(tag|label)\b", latex):
        raise ValueError(
            r"number an equation with \label{name}, where the name starts with a letter"
        )
    if "\\\\" in re.sub(rf"(?s)\\begin\{{(.*?)\}}.*?\\end\{{\1\}}|\\substack{_BRACED}", "", latex):
        raise ValueError(r"a line break \\ needs \begin{aligned} … \end{aligned} around it")
    latex = _ENVIRONMENT.sub(lambda found: f"\\{found[1]}{{{_UNNUMBERED[found[2]]}}}", latex)
    latex = re.sub(r"(?<=\\\\)\[-?[\d.]+ ?[a-z]{2}\]", "", latex)  # extra space after a line
    if "$" in latex:
        latex = re.sub(rf"(\\(?:text[a-z]*|mbox)){_BRACED}", _text_with_math, latex)
    operator = rf"\\DeclareMathOperator(\*?)\s*\{{?(\\[A-Za-z]+)\}}?\s*{_BRACED}"
    latex = re.sub(operator, r"\\newcommand{\2}{\\operatorname\1{\3}}", latex)
    # A page may define the same macro in several formulas.
    latex = re.sub(
        r"\\newcommand\s*(\{\\[A-Za-z]+\}|\\[A-Za-z]+)",
        r"\\providecommand\1{}\\renewcommand\1",
        latex,
    )
    # The font's wide accents overhang a single letter.
    letter = r"\s*(\{(\\[a-zA-Z]+|\w)\}|\\[a-zA-Z]+\b(?!\{))"
    return re.sub(rf"\\wide(hat|tilde)(?={letter})", r"\\\1", latex)


def _text_with_math(found: re.Match[str]) -> str:
    """math-core has no math inside text, so the text is cut around it."""
    command = found[1]
    cut = re.sub(r"(?<!\\)\$(.*?)\$", lambda math: f"}}{math[1]}{command}{{", found[2])
    return f"{command}{{{cut}}}"


def keep_punctuation(html: str) -> str:
    """A browser would start a line with the comma that follows a formula."""
    formula = r"(?:\(|&ldquo;)?<math>(?:[^<]++|<(?!/math>))*+</math>(?:[.,;:?!)]|&rdquo;)+"
    return re.sub(formula, r'<span class="unbroken">\g<0></span>', html)
