"""Telling math from prices, code and phonetic brackets, which have the same delimiters."""

import re

_SIGN_OF_MATH = re.compile(r"\\[A-Za-z]|[\^=]|(?<!\\)_")
_LETTERS_AND_OPERATORS = re.compile(r"(?:[A-Za-zΑ-ω](?![A-Za-z])|[-+*/<>|(),.!'_^\d\s])+")
_WORD = re.compile(r"(?<![\\A-Za-z{])[A-Za-z]{3}")
_PHRASE = re.compile(r"(?<![\\\w])[A-Za-z]{2,} [A-Za-z]{2,}")
_OPENS_FORMULA = re.compile(r"\d*\\(?!val)[A-Za-z]|\\val\{[^$\n]{0,80}?\} *[=^_\\]|[A-Za-z] ?[=^_]")


def _is_symbols(latex: str) -> bool:
    return bool(_LETTERS_AND_OPERATORS.fullmatch(latex) and re.search("[A-Za-zΑ-ω]", latex))


def ends_a_word(before: str, after: str) -> bool:
    """As the $ of the tag PRP$ does, or of the pattern /ed$/."""
    if re.fullmatch("[A-Z]{2}", before):
        return not re.match(r"[_^=(\\<>]", after)
    return before[-1:].isalnum() and bool(re.match(r"[/,.;:)\]]", after))


def _is_in_name(before: str, after: str) -> bool:
    """As in df$form."""
    return bool(re.search(r"[\w)\]]$", before)) and after[:1].isalpha()


def are_text(before: str, between: str, following: str) -> bool:
    """For two dollar signs with no space just inside them, which is Pandoc's rule for math."""
    has_command = bool(re.search(r"\\(?!val)[A-Za-z]", between))
    is_amount = bool(re.match(r"\.?\d|\\val", between))
    if re.fullmatch(r"(\d[\d.,]*|\\val\{[^}]*\}),? [a-z]{2,} [^(+=^_\\]*", between):
        return True  # $5 or 6$
    if not re.match(r"[\w{(\x02]|\.\d|\\val", following):
        return False
    # The second $ could itself start an amount or a variable.
    if re.match(r"\d|\\val", following):
        return is_amount or not (has_command or between.endswith(tuple("<>=")))
    is_unfinished = re.search(r"""(?<!\\)[-+*/=:;,.(\["'&|@]$""", between)
    repeats = between[0] in "{(" and between[0] == following[0]
    if is_unfinished or repeats or _is_in_name(before, between):
        return True
    # What is left is math with an ending, as in $(n-1)$th, unless it reads as words.
    is_math = "\\" in between or between[0] in "^_" or _is_symbols(between)
    return not is_math and bool(is_amount or _WORD.search(between) or following[:3].isalpha())


def was_meant_as_math(before: str, after: str, between: str) -> bool:
    """For a $ that Pandoc's rule leaves as text. `between` runs to the next one, if any."""
    if after[:1].isspace():
        is_padded = between[-1:].isspace() and "\n" not in between and not _WORD.search(between)
        return is_padded and bool(_SIGN_OF_MATH.search(between) or _is_symbols(between))
    if _is_symbols(between) and re.match(r"[A-Za-z].*[-+*/<>]", between):
        return True
    return not _is_in_name(before, after) and bool(_OPENS_FORMULA.match(after))


def double_dollars_are_text(between: str, *, stands_alone: bool) -> bool:
    """As in "$$$", or "from $$ up to $$"."""
    is_prose = re.match(r"[,.;:)]? [a-z]{2,} ", between) and not _SIGN_OF_MATH.search(between)
    return between.startswith("$") or bool(is_prose and not stands_alone)


def brackets_are_math(between: str, *, display: bool, stands_alone: bool) -> bool:
    r"""\[ and \( are also Markdown's way to write plain brackets, as in \[1\] and \[p, t, k\]."""
    if re.search(r"\\[A-Za-z]", between) or (
        display and stands_alone and between != between.strip()
    ):
        return True
    if _PHRASE.search(between):
        return False
    has_sum = re.search(r"[\w)] ?[+<>] ?\w", between) and (stands_alone or not display)
    return bool(_SIGN_OF_MATH.search(between) or has_sum or (not display and _is_symbols(between)))
