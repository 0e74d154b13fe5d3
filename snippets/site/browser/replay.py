"""Which of a page's Python can run elsewhere, and which hidden lines it needs there.

Hidden blocks mostly draw figures and check the prose. To replay them whole would be slow, would
fail without matplotlib, and would publish more of them than a reader needs.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from snippets.site.browser.statements import Statement, statements
from snippets.site.pages import Code

# Says what a statement of a block needs that is not there, or "".
Lack = Callable[[Code, Statement], str]
# A line of IPython's, and any name that it sets: `%time x = f()`, `x = !ls`, `%matplotlib inline`.
_MAGIC = re.compile(r"(?m)^(?P<margin> *)(?:%\w+ +(?P<timed>\w+ *=)|(?P<target>\w+ *= *)?[%!]).*")


@dataclass(frozen=True)
class Replay:
    """A block that runs whole, or else the part of it that runs unseen before later ones."""

    block: Code
    code: str
    is_whole: bool
    lacks: str
    statements: list[Statement]


def replay(blocks: Sequence[Code], lack: Lack) -> list[Replay]:
    # Nothing after the last shown block can matter.
    blocks = blocks[: max((n for n, block in enumerate(blocks, 1) if block.is_shown), default=0)]
    parsed = [_parsed(block) for block in blocks]
    modules = {name for body in parsed for s in body if s.is_import for name in s.binds}
    lacks = _spread(blocks, parsed, lack, modules)
    lacking = [next((lacks[s] for s in body if s in lacks), "") for body in parsed]
    possible = [
        (statement, block.is_shown)
        for block, body in zip(blocks, parsed, strict=True)
        for statement in body
        if statement not in lacks
    ]
    kept = _needed(possible, modules)
    replays = []
    for block, body, needs in zip(blocks, parsed, lacking, strict=True):
        is_whole = block.is_shown and not needs
        used = [statement for statement in body if statement in kept]
        code = block.python if is_whole else "\n".join(ast.unparse(s.node) for s in used)
        if code or block.is_shown:
            replays.append(Replay(block, code, is_whole, needs, used))
    return replays


@lru_cache(maxsize=2048)
def _parsed(block: Code) -> list[Statement]:
    with suppress(SyntaxError):
        return statements(block.python)
    if block.expect:
        return []  # it is there to show that error
    # The rest of a cell with magics is still of use to later cells.
    with suppress(SyntaxError):
        return statements(_MAGIC.sub(r"\g<margin>\g<timed>\g<target>get_ipython()", block.python))
    return statements("get_ipython()")


def _spread(
    blocks: Sequence[Code], parsed: list[list[Statement]], lack: Lack, modules: set[str]
) -> dict[Statement, str]:
    """What each statement lacks, itself or through the names that it reads."""
    lacks: dict[Statement, str] = {}
    spoilt = {"get_ipython": "Jupyter"}
    for block, body in zip(blocks, parsed, strict=True):
        for statement in body:
            inherited = (spoilt[name] for name in sorted(statement.reads & spoilt.keys()))
            if needs := lack(block, statement) or next(inherited, ""):
                lacks[statement] = needs
                spoilt |= dict.fromkeys(statement.binds | (statement.changes - modules), needs)
            else:
                for name in statement.replaces:
                    spoilt.pop(name, None)
    return lacks


def _needed(possible: list[tuple[Statement, bool]], modules: set[str]) -> set[Statement]:
    """The shown statements, and each hidden one that a later of these depends on."""
    touched = _touched([statement for statement, _ in possible], modules)
    always: set[str] = set()  # a function may be called after any statement
    while True:
        kept: set[Statement] = set()
        names: set[str] = set()
        files: set[str] = set()
        for statement, is_shown in reversed(possible):
            is_check = isinstance(statement.node, ast.Assert)
            matters = touched[statement] & (names | always) or statement.texts & files
            if is_shown or (kept and (matters or statement.is_setting) and not is_check):
                kept.add(statement)
                names = (names - statement.replaces) | statement.reads
                files |= {text for text in statement.texts if re.search(r"\w\.[a-z]\w*$", text)}
        if (later := {name for s in kept for name in s.reads_later}) <= always:
            return kept
        always |= later


def _touched(body: list[Statement], modules: set[str]) -> dict[Statement, set[str]]:
    """The names whose values each statement may alter, through aliases and functions too."""
    same: defaultdict[str, set[str]] = defaultdict(set)
    functions: defaultdict[str, list[Statement]] = defaultdict(list)
    touched = {}
    for statement in body:
        if aliases := statement.aliases - modules:
            group = aliases.union(*(same[name] for name in aliases))
            same.update(dict.fromkeys(group, group))
        changed = statement.changes | statement.may_change
        if not isinstance(statement.node, ast.FunctionDef):
            called, seen = list(statement.reads), set(statement.reads)
            while called:
                for function in functions.get(called.pop(), ()):
                    changed |= function.changes_later
                    called += function.reads_later - seen
                    seen |= function.reads_later
            changed |= seen - functions.keys() if "*" in changed else set()
        if statement.reads_later or statement.changes_later:
            for name in statement.binds:
                functions[name].append(statement)
        changed -= modules
        touched[statement] = statement.binds.union(changed, *(same[name] for name in changed))
    return touched
