"""Values, references and math, in text that Markdown has found to be prose."""

import re
from collections.abc import Callable
from html import unescape

from markdown.inlinepatterns import AUTOLINK_RE, HTML_RE

from snippets.site.problems import suggestion
from snippets.site.read.stash import UNDISGUISE, Entry, Fault, Math, Reference, Value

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
_SIGN_OF_MATH = re.compile(r"\\[A-Za-z]|[\^=]|(?<![A-Za-z\\]{2})(?<!\\)_")
_IS_SHORT_MATH = re.compile(r"\s*(?:(?:[A-Za-z](?![A-Za-z])|[-+*/<>|(),.\d])\s*)+")
_WORD = re.compile(r"(?<![\\A-Za-z{])[A-Za-z]{3}")

Found = tuple[Entry | str, int] | None


def read(token: re.Match[str], text: str) -> Found:
    """What a token starts, and where that ends. None leaves it to Markdown."""
    match token.lastgroup:
        case "dollar":
            return "&#36;", token.end()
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
            found: Found = substitute(token[0], IN_CODE, hold), position
        else:
            found = read(token, text)
        if found:
            entry, position = found
            parts += [text[start : token.start()], entry if isinstance(entry, str) else hold(entry)]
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
        entry, end = read(token, text) or ("", 0)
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


def _between_dollars(start: int, text: str) -> Found:
    """Pandoc's rule, that no space stands just inside, less what is plainly prices or code."""
    before, after = text[max(start - 2, 0) : start], text[start + 1 : start + 2]
    if re.fullmatch("[A-Z]{2}", before) and not re.match(r"[_^=(\\<>]", after):
        return None  # the tag PRP$
    is_in_name = before[-1:].isalnum() and after.isalpha()  # df$form
    closed = _TO_DOLLAR.match(text, start + 1)
    latex = closed[1] if closed and not re.search(r"</\w+>|://", closed[1]) else ""
    if closed and latex and latex == latex.strip():
        following = text[closed.end() : closed.end() + 4]
        if not _is_text(latex, following, is_in_name=is_in_name):
            return _math(text, start, closed.end(), latex, display=False)
        return None
    if after.isspace():
        looks_meant = latex[-1:].isspace() and "\n" not in latex and not _WORD.search(latex)
        looks_meant &= bool(re.search(r"[A-Za-z]", latex)) and _is_formula(latex)
    else:
        opening = r"\d*\\(?!val)[A-Za-z]|\\val\{[^$\n]{0,80}?\}[ ]*[=^_\\]|[A-Za-z] ?[=^_]"
        looks_meant = not is_in_name and bool(re.compile(opening).match(text, start + 1))
        looks_meant |= bool(latex) and not after.isdigit() and _is_formula(latex, strictly=True)
    cause = "this $ opens math that is not closed. No space may stand just inside a $."
    return _fault(text, start, start + 1, cause) if looks_meant else None


def _is_text(latex: str, following: str, *, is_in_name: bool) -> bool:
    if re.match(r"\d[\d.,]* [a-z]{2,} ", latex):
        return True  # $5 or 6$
    if not re.match(r"[\w{(\x02]|\.\d|\\val", following):
        return False
    # The second $ could itself start an amount or a variable.
    if following[0].isdigit():
        return latex[0].isdigit() or not re.search(r"(\\(?!val)[A-Za-z]+|[<>=])$", latex)
    is_unfinished = re.search(r"""[-+*/=:;,.(\["'&|@]$""", latex) and latex[-2:-1] != "\\"
    if is_in_name or is_unfinished or (latex[0] in "{(" and latex[0] == following[0]):
        return True
    if "\\" in latex or len(latex) == 1 or latex[0] in "^_":
        return False
    # What is left is math only with an ending such as the "th" of $(n-1)$th.
    is_amount = re.match(r"[.\d]\S*\s", latex)
    return bool(is_amount or _WORD.search(latex) or re.match(r"\w{3}", following))


def _is_formula(latex: str, *, strictly: bool = False) -> bool:
    if strictly:
        return bool(_IS_SHORT_MATH.fullmatch(latex) and re.search(r"[A-Za-z].*[-+*/<>]", latex))
    return bool(_SIGN_OF_MATH.search(latex) or _IS_SHORT_MATH.fullmatch(latex))


def _between_brackets(token: re.Match[str], text: str) -> Found:
    r"""\[ and \( are also Markdown's way to write plain brackets, as in \[1\]."""
    display, start = token[0] == "\\[", token.start()
    closed = _TO_BRACKET.match(text, token.end())
    if not closed or closed[0][-1] != ("]" if display else ")"):
        return None
    latex = closed[1]
    stands_alone = text[start - 1 : start] in "\n" and text[closed.end() : closed.end() + 1] in "\n"
    is_math = re.search(r"\\[A-Za-z]", latex) or (
        (stands_alone and display and latex != latex.strip())
        or (
            (_is_formula(latex) and re.search("[A-Za-z]", latex) and not _WORD.search(latex))
            and (len(latex) > 1 or not display)
        )
    )
    return _math(text, start, closed.end(), latex, display=display) if is_math else None


def _displayed(token: re.Match[str], text: str) -> Found:
    start, opener = token.start(), token[0]
    closer = opener.replace("begin", "end")
    # Stopping at the next opener too keeps a run of unclosed ones linear.
    stop = re.compile(f"{re.escape(closer)}|{re.escape(opener)}|\x02").search(text, token.end())
    if stop and stop[0] == closer and re.search(r"[^\s$]", text[token.end() : stop.start()]):
        latex = text[token.end() : stop.start()] if opener == "$$" else text[start : stop.end()]
        if opener != "$$" or not re.match(r"\$|[,.;:)]? [a-z]{2,} ", latex):
            return _math(text, start, stop.end(), latex, display=True)
    if (
        opener == "$$"
        and not re.compile(r" *(\n|\Z)(?<!\$)| ?(\\[a-z]|\w ?[=^_])|\n").match(text, token.end())
        and text.strip() != opener
    ):
        return None
    cause = f"{opener} is not closed by {closer} before the next blank line"
    return _fault(text, start, token.end(), cause)
