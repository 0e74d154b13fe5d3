"""A fence's options: markdown-exec reads them, once they are known to be spelt right."""

import re
from typing import Any, cast

import markdown_exec
from pygments.lexers import find_lexer_class_by_name
from pygments.util import ClassNotFound

from snippets.site.problems import Mistake, suggestion

_ON, _OFF = ("on", "yes", "true", "1"), ("off", "no", "false", "0")
_SWITCH = _ON + _OFF
_SOURCES = ("above", "below", "block", "material-block", "tabbed-left", "tabbed-right", "console")

# Each option has its allowed words, or a pattern.
_FOR_ANY_FENCE: dict[str, tuple[str, ...] | str] = {
    "exec": _SWITCH,
    "title": ".*",
    "linenums": r"\d+( \d+){0,2}",
    "hl_lines": r"\d+(-\d+)?( +\d+(-\d+)?)*",
}
_FOR_BLOCKS: dict[str, tuple[str, ...] | str] = _FOR_ANY_FENCE | {
    "source": _SOURCES,
    "result": r"[\w+-]+",
    "html": _SWITCH,
    "tabs": r".+\|.+",
    "session": ".*",
    "id": ".*",
    "idprefix": ".*",
    "updatetoc": _SWITCH,
    "workdir": ".+",
    "width": r"\d+",
    "expect": r"[A-Za-z_]\w*",
    "file": r"\w[\w.-]*\.\w+",
}
_LANGUAGE = re.compile(r"\s*\{?\s*\.?([\w#.+-]+(?=[\s}]|$))?")
_OPTION = re.compile(r"""([^\s=]+)(?:=(?:"([^"]*)"|'([^']*)'|(\S*)))?""")


def read_fence(info: str, line: int) -> tuple[str, dict[str, Any] | None]:
    """The language of a fence, and markdown-exec's options if it is to be executed."""
    start = _LANGUAGE.match(info)
    assert start
    language, rest = start[1] or "", info[start.end() :]
    inputs = {}
    for option in _OPTION.finditer(rest.strip().strip("{}")):
        name, value = option[1], option[3] if option[2] is None else option[2]
        if "{" in info and name[0] in ".#":
            continue
        if name not in _FOR_BLOCKS:
            raise Mistake(line, f'unknown fence option "{name}".{suggestion(name, _FOR_BLOCKS)}')
        if value is None:
            raise Mistake(line, f'write the option with quotes: {name}="{option[4] or "…"}"')
        _check_value(name, value, line)
        inputs[name] = value

    if inputs.get("exec") not in _ON:
        if idle := sorted(inputs.keys() - _FOR_ANY_FENCE.keys()):
            raise Mistake(line, f'the option "{idle[0]}" needs exec="on" beside it')
        return language, None
    if language not in ("python", "py"):
        raise Mistake(line, f'only python can be executed, not "{language}"')
    options: dict[str, Any] = {}
    markdown_exec.validator(language, inputs, options, {}, cast(Any, None))
    options |= {name: options["extra"].pop(name, "") for name in ("expect", "file")}
    options["source"] = options["source"].removeprefix("material-")
    return language, options


def _check_value(name: str, value: str, line: int) -> None:
    allowed = _FOR_BLOCKS[name]
    if isinstance(allowed, tuple):
        if value not in allowed:
            raise Mistake(line, f'{name}="{value}" is not one of: {", ".join(allowed)}')
    elif not re.fullmatch(allowed, value):
        raise Mistake(line, f'"{value}" is not a possible value of the option {name}')
    if name == "result":
        try:
            find_lexer_class_by_name(value)
        except ClassNotFound:
            raise Mistake(line, f'result="{value}" is not a language; try "text"') from None
