"""Values, references and math, in text that Markdown has found to be prose."""

import re
from collections.abc import Callable
from html import unescape

from markdown.inlinepatterns import AUTOLINK_RE, HTML_RE

from snippets.site.problems import suggestion
from snippets.site.read import delimiters
from snippets.site.read.stash import UNDISGUISE, Dollar, Entry, Fault, Math, Reference, Value

LABEL = r"[A-Za-z][\w:.-]*"
QUOTED = r"<(?P<quote>(?i:code|pre))\b[^<]*+(?:<(?!/?(?P=quote)\b)[^<]*+)*+</(?P=quote)>"
COMMENT = r"<!--.*?(?:-->|\Z)"
_COMMAND = (
    r"(?P<value>\\val(?= ?[{(\[])|(?<![\w:])\\val(?![\w\\]))"
    r"|(?P<reference>\\(?:eq|[cC])?ref ?\{[^{}\n]*\})"
)
_ENVIRONMENT = r"(?:equation|gather|multline|align|split|cases|array|[pbBvV]?matrix)(?:ed|\*)?"
_OURS = (
    rf"(?P<dollar>\\\$)|{_COMMAND}|(?P<inline>\$(?!\$))|(?P<escaped>\\[(\[])"
    rf"|(?P<display>\$\$|\\begin\{{{_ENVIRONMENT}\}})|(?P<stray>\\[A-Za-z]{{2,6}}(?=\{{))"
)
# What Markdown or a browser will take for code, an address or a tag is passed over.
IN_PROSE = re.compile(
    rf"(?=[<\\$\]h])(?:\\\\|{QUOTED}|{AUTOLINK_RE}|\]\([^\s()]*|https?://[^\s\\]*"
    rf"|(?P<tag>{HTML_RE})|{_OURS})",
    re.DOTALL,
)
_IN_HTML = re.compile(
    rf"(?=[<\\$])(?:{QUOTED}|{COMMENT}"
    rf"|(?P<markup><(?P<raw>script|style)\b.*?(?:</(?P=raw)>|\Z)|{HTML_RE})|{_OURS})",
    re.DOTALL,
)
_IN_MATH = re.compile(_COMMAND)
IN_CODE = re.compile(r"(?P<value>\\val(?=\{))")
# Within a \val: a string, a bracket, the colon before a format, a conversion, or a code span.
_FIELD_TOKEN = re.compile(
    r"""'(?:\\.|[^'\\\x02])*+'|"(?:\\.|[^"\\\x02])*+"|[][(){}:\x02]|![rsa](?=[:}])|\\val\{"""
)
_CONVERSIONS = {"!r": "repr", "!s": "str", "!a": "ascii"}
_COMMANDS = ("\\val", "\\ref", "\\eqref", "\\cref")
_REAL_LATEX = ("\\href", "\\cal", "\\var", "\\def", "\\url", "\\eval", "\\vec", "\\rm")

_TEXT_WITH_MATH = r"\\(?:text[a-z]*|mbox)\{(?:[^{}$\x02]|\$[^$\x02]{1,200}\$)*+\}"
_TO_DOLLAR = re.compile(rf"((?:{_TEXT_WITH_MATH}|\\[^\x02]|[^$\\\x02])++)\$")
_TO_BRACKET = re.compile(r"((?:\\[^][()]|[^\\\x02])*+)\\[])]")

Found = tuple[Entry, int] | None


def read(token: re.Match[str], text: str) -> Found:
    """What a token starts, and where that ends. None leaves it to Markdown."""
    match token.lastgroup:
        case "dollar":
            return Dollar(token[0]), token.end()
        case "value":
            return _value(token, text)
        case "reference":
            command, _, label = token[0][1:-1].partition("{")
            return Reference(token[0], command.strip(), label), token.end()
        case "inline":
            return _between_dollars(token.start(), text)
        case "escaped":
            return _between_brackets(token, text)
        case "display":
            return _displayed(token, text)
        case "stray" if token[0] not in (*_REAL_LATEX, *_COMMANDS):
            if hint := suggestion(token[0], _COMMANDS, cutoff=0.72):
                cause = f"{token[0]}{{…}} means nothing outside math or a code span.{hint}"
                return Fault(token[0], cause), token.end()
    return None


def substitute(text: str, pattern: re.Pattern[str], hold: Callable[[Entry], str]) -> str:
    """The text with each of our entries replaced by what `hold` gives for it."""
    parts = []
    start = position = 0
    while token := pattern.search(text, position):
        position = token.end()
        if token.lastgroup == "markup":
            replacement = substitute(token[0], IN_CODE, hold)
        elif found := read(token, text):
            replacement, position = hold(found[0]), found[1]
        else:
            continue
        parts += [text[start : token.start()], replacement]
        start = position
    return "".join([*parts, text[start:]])


def substitute_in_html(html: str, hold: Callable[[Entry], str]) -> str:
    def hold_decoded(entry: Entry) -> str:
        if isinstance(entry, Math):
            entry.parts = [unescape(p) if isinstance(p, str) else p for p in entry.parts]
        return hold(entry)

    return substitute(html, _IN_HTML, hold_decoded) if "$" in html or "\\" in html else html


def split(text: str, pattern: re.Pattern[str], whole: Entry) -> list[str | Value | Reference]:
    """LaTeX or R, as its literal stretches and the entries between. Raises ValueError."""
    parts: list[str | Value | Reference] = []
    start = 0
    while token := pattern.search(text, start):
        entry, end = read(token, text) or (None, 0)
        if not isinstance(entry, Value | Reference):
            raise ValueError(_MALFORMED)
        entry.within = whole
        entry.lines_below = whole.source.count("\n", 0, whole.source.find(entry.source))
        parts += [text[start : token.start()], entry]
        start = end
    return [*parts, text[start:]]


_MALFORMED = r"malformed \val: write \val{expression} or \val{expression:format}"


def _value(token: re.Match[str], text: str) -> Found:
    """Read an f-string field: an expression, then perhaps a conversion and a format."""
    ends: dict[str, int] = {}
    depth = 0
    for part in (
        _FIELD_TOKEN.finditer(text, token.end()) if text.startswith("{", token.end()) else ()
    ):
        depth += (part[0] in "([{") - (part[0] in ")]}")
        if depth == 1 and part[0][0] in ":!" and ":" not in ends:
            ends[part[0]] = part.start()
        if depth == 0 or part[0][0] in "\x02\\":
            code = text[token.end() + 1 : min([part.start(), *ends.values()])].strip()
            if part[0] != "}" or not code:
                break
            for conversion in ends.keys() & _CONVERSIONS.keys():
                code = f"{_CONVERSIONS[conversion]}({code})"
            spec = text[ends.get(":", part.start()) + 1 : part.start()]
            typed = text[token.start() : part.end()], code, spec
            return Value(*(words.translate(UNDISGUISE) for words in typed)), part.end()
    return _fault(text, token.start(), token.end(), _MALFORMED)


def _fault(text: str, start: int, end: int, cause: str) -> Found:
    """The fault is quoted with a little of what follows it, by which its line is found."""
    following = re.compile(r"[\w {}()^=+.-]{0,20}").match(text, end)
    assert following
    return Fault(text[start : following.end()], cause), following.end()


def _math(text: str, start: int, end: int, latex: str, *, display: bool) -> Found:
    math = Math(text[start:end].translate(UNDISGUISE), [], display)
    try:
        math.parts = split(latex.translate(UNDISGUISE), _IN_MATH, math)
    except ValueError as error:
        return Fault(math.source, str(error)), end
    return math, end


def _stands_alone(text: str, start: int, end: int) -> bool:
    before, after = text[max(start - 9, 0) : start].rstrip(" "), text[end : end + 9].lstrip(" ")
    return before[-1:] in "\n" and after[:1] in "\n"


def _between_dollars(start: int, text: str) -> Found:
    before, after = text[max(start - 2, 0) : start], text[start + 1 : start + 100]
    if delimiters.ends_a_word(before, after):
        return None
    closed = _TO_DOLLAR.match(text, start + 1)
    latex = closed[1] if closed and not re.search(r"</\w+>|://", closed[1]) else ""
    if closed and latex and latex == latex.strip():
        is_text = delimiters.are_text(before, latex, text[closed.end() : closed.end() + 4])
        return None if is_text else _math(text, start, closed.end(), latex, display=False)
    if not delimiters.was_meant_as_math(before, after, latex):
        return None
    cause = "this $ opens math that is not closed. No space may stand just inside a $."
    return _fault(text, start, start + 1, cause)


def _between_brackets(token: re.Match[str], text: str) -> Found:
    display, closed = token[0] == "\\[", _TO_BRACKET.match(text, token.end())
    if closed and closed[0][-1] == ("]" if display else ")"):
        alone = _stands_alone(text, token.start(), closed.end())
        if delimiters.brackets_are_math(closed[1], display=display, stands_alone=alone):
            return _math(text, token.start(), closed.end(), closed[1], display=display)
    return None


def _displayed(token: re.Match[str], text: str) -> Found:
    start, opener = token.start(), token[0]
    closer = opener.replace("begin", "end")
    # Stopping at the next opener too keeps a run of unclosed ones linear.
    stop = re.compile(f"{re.escape(closer)}|{re.escape(opener)}|\x02").search(text, token.end())
    if stop and stop[0] == closer and (latex := text[token.end() : stop.start()]).strip():
        if opener != "$$":
            return _math(text, start, stop.end(), opener + latex + closer, display=True)
        alone = _stands_alone(text, start, stop.end())
        if not delimiters.double_dollars_are_text(latex, stands_alone=alone):
            return _math(text, start, stop.end(), latex, display=True)
    starts_formula = re.compile(r" ?(\\[a-z]|\w+ ?[=^_])").match(text, token.end())
    if opener == "$$" and not (starts_formula or _stands_alone(text, start, token.end())):
        return None
    cause = f"{opener} is not closed by {closer} before the next blank line"
    return _fault(text, start, token.end(), cause)
