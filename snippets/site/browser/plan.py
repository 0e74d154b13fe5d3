"""One page's code as the browser is to run it."""

from dataclasses import dataclass, field
from typing import Any

from snippets.site.browser.replay import Replay, replay
from snippets.site.browser.supplies import Supplies
from snippets.site.pages import Code


@dataclass
class Plan:
    steps: dict[str, list[dict[str, Any]]] = field(default_factory=lambda: {"python": [], "r": []})
    # Why a shown block offers no Run, under its index and language: "3 python".
    notes: dict[str, str] = field(default_factory=dict)
    files: set[str] = field(default_factory=set)


def plan(blocks: list[Code], supplies: Supplies) -> Plan:
    made = Plan()
    r_lack, runs_in_r = "", set()
    for block in blocks:
        if block.r is not None and block.is_shown:
            # R's tabs are not taken apart, so those after one that cannot run cannot either.
            if r_lack := r_lack or supplies.r_lack(block):
                made.notes[f"{block.index} r"] = _note(r_lack)
            else:
                runs_in_r.add(block.index)
                made.steps["r"].append(_step(block, block.r))
                made.files |= supplies.r_files(block)
    for part in replay(blocks, supplies.python_lack):
        block = part.block
        if block.is_shown and part.lacks:
            advice = " Run its R tab." if block.index in runs_in_r else ""
            made.notes[f"{block.index} python"] = _note(part.lacks) + advice
        if part.code or part.is_whole:
            made.steps["python"].append(_step(block, part.code))
            made.files |= set(filter(supplies.has, files_of(part, supplies)))
    return made


def files_of(part: Replay, supplies: Supplies) -> set[str]:
    """The project's files that this Python needs."""
    files = supplies.python_files(part.block)
    for statement in part.statements:
        files |= supplies.named_files(part.block, statement.texts)
        for module in statement.imports:
            files |= supplies.module_files(module.partition(".")[0], part.block)
    return files


def _step(block: Code, code: str) -> dict[str, Any]:
    return {
        "index": block.index,
        "code": code,
        "workdir": block.workdir,
        "mayFail": bool(block.expect),
    }


def _note(lack: str) -> str:
    return f"Needs {lack}, which the browser does not have."
