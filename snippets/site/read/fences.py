"""Executable fences. SuperFences finds them, and markdown-exec reads their options."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import markdown_exec
from markdown import Markdown
from pygments.lexers import find_lexer_class_by_name
from pygments.util import ClassNotFound

from snippets.site.problems import suggestion
from snippets.site.read import inline
from snippets.site.read.stash import Block, Entry, Fault, RTab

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
    "setup": _SWITCH,
}
_STORED = re.compile(r"(?P<margin>[ >]*)\x02(?P<key>wzxhzdk:(?P<index>\d+))\x03")
# An executable fence within a plain one of the same marks, which was therefore left open.
_SWALLOWING = re.compile(r"(`{3,}+|~{3,}+)(?:.*\n)+?\1[^`~\n]*exec=")
UNTAKEN = re.compile(r"(?m)^ *(?:`{3,}|~{3,})[^`\n]*\bexec *=[^`\n]*$")


@dataclass
class _Taken:
    """Stands in Markdown's own stash until `replace_taken` has seen what is around it."""

    language: str
    code: str
    inputs: dict[str, str]
    as_plain: Callable[[], str]


def register(md: Markdown) -> None:
    """Ask SuperFences for every fence that has one of our options, and every one in R."""
    fences: Any = md.preprocessors["fenced_code_block"]
    plain = fences.extension.superfences[0]
    # Fences are set aside before the critic extension, which would edit their code.
    md.preprocessors.register(md.preprocessors["fenced_raw_block"], "fenced_raw_block", 31.5)

    def validator(language: str, inputs: dict[str, str], options: dict[str, Any], *_: Any) -> bool:
        options.update(inputs)
        if inputs.get("exec") in _OFF and inputs.keys() <= _FOR_ANY_FENCE.keys():
            del inputs["exec"]
        is_ours = {"exec", "source", "result", "expect"} & inputs.keys() or any(
            suggestion(name, ["exec"], cutoff=0.75) for name in inputs
        )
        is_ours = is_ours or inputs.get("setup") in _SWITCH
        return bool(is_ours) or (language in ("r", "R") and inputs.keys() <= _FOR_ANY_FENCE.keys())

    def formatter(src: str, language: str, options: dict[str, str], **rest: Any) -> _Taken:
        as_plain = partial(plain["formatter"], src, language, dict(options), **rest)
        if not language and "python" in options:  # as in {python exec="on"}
            language = "python"
            del options["python"]
        return _Taken(language, src, options, as_plain)

    ours = {"name": "snippets", "validator": validator, "formatter": formatter, "reset": None}
    fences.extension.superfences.append(ours | {"test": lambda language: True})


def replace_taken(lines: list[str], md: Markdown, hold: Callable[[Entry], str]) -> list[str]:
    """Give each of our fences a mark. An R fence straight after a shown block is its tab."""
    stored: list[Any] = md.htmlStash.rawHtmlBlocks
    above: Entry | None = None
    kept = []
    for line in lines:
        if found := _STORED.fullmatch(line):
            typed = _typed(found, md)
            fence = stored[index := int(found["index"])]
            entry: Entry | None = None
            if not isinstance(fence, _Taken):
                if _SWALLOWING.match(typed):
                    entry = Fault(typed, "this fence is never closed")
            elif fence.language not in ("r", "R") or fence.inputs.get("exec", "off") not in _OFF:
                entry, stored[index] = _block(fence, typed), ""
            elif isinstance(above, Block) and above.options["source"]:
                entry, stored[index] = _attach(fence, typed, above), ""
                line = ""
            else:
                stored[index] = fence.as_plain()
            line = found["margin"] + hold(entry) if entry else line
            above = entry
            if not line:
                continue
        elif line.strip(" >"):
            above = None
        kept.append(line)
    return kept


def _typed(stored: re.Match[str], md: Markdown) -> str:
    fences: Any = md.preprocessors["fenced_code_block"]
    typed = fences.extension.stash.get(stored["key"], [""])[0]
    return re.sub(rf"(?m)^[ >]{{0,{len(stored['margin'])}}}", "", typed)


def with_plain_held(text: str, md: Markdown, hold: Callable[[Entry], str]) -> str:
    """The text with a mark for each ordinary fence, whose entry has it as it was typed."""
    return _STORED.sub(lambda found: found["margin"] + hold(Entry(_typed(found, md))), text)


def _block(fence: _Taken, typed: str) -> Entry:
    try:
        return Block(typed, fence.code, read_options(fence.language, fence.inputs))
    except ValueError as error:
        return Fault(typed, str(error))


def _attach(fence: _Taken, typed: str, block: Block) -> Fault | None:
    block.r_tab = tab = RTab(typed, [], fence.inputs, within=block)
    tab.is_run = tab.options.pop("exec", None) is None
    try:
        tab.parts = inline.split(fence.code, inline.IN_CODE, tab)
    except ValueError as error:
        return Fault(typed, str(error))
    return None


def why_untaken(header: str) -> Fault:
    """For a line that opens an executable fence, and that Markdown took for prose."""
    cause = "this fence is never closed at its own indent, or does not start a line of its own"
    if bare := re.search(r"""(\w+)(?:=| += *["']?|= +["']?)([^\s"']+)""", header):
        cause = f'write the option with quotes and no spaces: {bare[1]}="{bare[2]}"'
    return Fault(header.strip(), cause)


def read_options(language: str, inputs: dict[str, str]) -> dict[str, Any]:
    """markdown-exec's reading of the options, once they are known to be spelt right."""
    for name, value in inputs.items():
        if name not in _FOR_BLOCKS:
            raise ValueError(f'unknown fence option "{name}".{suggestion(name, _FOR_BLOCKS)}')
        _check_value(name, value)
    if inputs.get("exec") not in _ON:
        idle = min(inputs.keys() - _FOR_ANY_FENCE.keys())
        raise ValueError(f'the option "{idle}" needs exec="on" beside it')
    if language not in ("python", "py"):
        raise ValueError(f'only python can be executed, not "{language}"')
    options: dict[str, Any] = {}
    no_markdown: Any = None
    markdown_exec.validator(language, dict(inputs), options, {}, no_markdown)
    options |= {name: options["extra"].pop(name, "") for name in ("expect", "file")}
    options["setup"] = options["extra"].pop("setup", "") in _ON
    options["source"] = options["source"].removeprefix("material-")
    return options


@cache  # finding a language is slow
def _check_value(name: str, value: str) -> None:
    allowed = _FOR_BLOCKS[name]
    if isinstance(allowed, tuple):
        if value not in allowed:
            raise ValueError(f'{name}="{value}" is not one of: {", ".join(allowed)}')
    elif not re.fullmatch(allowed, value):
        raise ValueError(f'"{value}" is not a possible value of the option {name}')
    if name == "result":
        try:
            find_lexer_class_by_name(value)
        except ClassNotFound:
            raise ValueError(f'result="{value}" is not a language; try "text"') from None
