"""What Markdown made of a page: its HTML, its containers, and the steps to run, in order."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from html import escape
from itertools import pairwise

from snippets.site.problems import Mistake
from snippets.site.read.containers import FIELDS
from snippets.site.read.extension import Conversion
from snippets.site.read.inline import COMMENT, QUOTED
from snippets.site.read.stash import (
    DISGUISE,
    MARK,
    Block,
    Boundary,
    CellStart,
    Container,
    Entry,
    Fault,
    Field,
    Math,
    Value,
)
from snippets.site.run.steps import Kind, Result, Step, without_hidden_lines

_KEEPS_CODE_BACK = {"remove-cell", "remove-input", "skip-execution"}
_QUOTED = re.compile(f"{QUOTED}|{COMMENT}", re.DOTALL)
_MARK_OR_FOOTNOTE = re.compile(rf'{MARK.pattern}|<li id="fn:(?P<footnote>[^"]*)">')
_WRAPPED_MARK = re.compile(rf"<div>({MARK.pattern})</div>")
_FIELD_START = re.compile(rf"(<p\b[^>]*>)?({MARK.pattern})")


class Document:
    def __init__(self, html: str, conversion: Conversion) -> None:
        self.stash, self.md, self.typed = conversion.stash, conversion.md, conversion.typed
        self._is_notebook = conversion.is_notebook
        self.mistakes = [Mistake(fault.source, fault.cause) for fault in conversion.faults]
        if "\ufdd0" in html:
            html = _WRAPPED_MARK.sub(r"\1", _QUOTED.sub(self._as_typed, html))
        for real, disguise in DISGUISE.items():
            html = html.replace(disguise, escape(real))
        self.html = html
        if conversion.is_notebook and not conversion.dropped:
            self._check_cells(conversion.apart)
        self.steps: dict[Entry, Step] = {}
        # Each condition's lines: "::: if", perhaps "::: else", and ":::".
        self._conditions: list[list[Boundary]] = []
        self._open: list[list[Boundary]] = []
        self._numbers: dict[Entry, int] = {}
        self.entries = list(self._in_source_order(conversion.footnotes))
        try:
            for entry in self.entries:
                self._add(entry)
            if self._open:
                self._refuse_unclosed()
        except Mistake as mistake:
            self.mistakes.append(mistake)
        # Each branch of a condition may define its own, and the chosen ones are converted again.
        for name in () if self._conditions else conversion.redefined:
            cause = f'two footnotes are named "{name}". Rename one'
            self.mistakes.append(Mistake(f"[^{name}]:", cause))

    def _check_cells(self, apart: list[Entry]) -> None:
        """Jupyter reads each cell alone, so there what one leaves open does no harm."""
        cells = [entry for entry in self.stash.entries.values() if isinstance(entry, CellStart)]
        seen = set(apart)
        for earlier, cell in pairwise(cells):
            if cell not in seen:
                cause = "this cell opens a fence, a comment or an HTML tag, and does not close it"
                self.mistakes.append(Mistake(earlier, cause))
                break

    def _as_typed(self, quoted: re.Match[str]) -> str:
        for entry in self.stash.found_in(quoted[0]) if quoted["quote"] else ():
            if isinstance(entry, Block) and entry.line is None:
                cause = "this is indented so far that Markdown takes it for quoted code"
                self.mistakes.append(Mistake(entry.source, cause))
        entries = self.stash.entries
        return MARK.sub(lambda mark: escape(entries[mark[0]].source, quote=False), quoted[0])

    def _in_source_order(self, footnotes: Mapping[str, Entry | None]) -> Iterator[Entry]:
        body: list[Entry | None] = [None]
        after: dict[Entry | None, list[Entry]] = {}
        place: list[Entry] | list[Entry | None] = body
        for found in _MARK_OR_FOOTNOTE.finditer(self.html):
            if found["footnote"] is None:
                place.append(self.stash.entries[found[0]])
            elif found["footnote"] in footnotes:
                place = after.setdefault(footnotes[found["footnote"]], [])
        for entry in body:
            yield from filter(None, [entry, *after.pop(entry, ())])
        for entries in after.values():
            yield from entries

    def _add(self, entry: Entry) -> None:
        match entry:
            case Fault():
                raise Mistake(entry, entry.cause)
            case Value():
                self._step(entry, "value", entry.code, spec=entry.spec)
            case Math():
                for part in entry.parts:
                    if isinstance(part, Value):
                        self._add(part)
            case Block():
                self._add_block(entry)
            case Boundary():
                self._add_boundary(entry)

    def _step(self, entry: Entry, kind: Kind, code: str, **details: object) -> None:
        conditions = (box for box in self._open if box[0].kind == "if")
        guards = tuple((self._numbers[box[0]], len(box) == 1) for box in conditions)
        self._numbers.setdefault(entry, len(self.steps))
        self.steps[entry] = Step(kind, code, guards=guards, **details)  # type: ignore[arg-type]

    def _add_block(self, block: Block) -> None:
        if self._is_notebook and block.line is None:  # a fence, where a cell has its line
            raise Mistake(block, "in a notebook, code belongs in a code cell")
        options = block.options
        shared = {"expect": options["expect"], "workdir": options["workdir"] or ""}
        is_shown = bool(options["source"]) and _KEEPS_CODE_BACK.isdisjoint(block.tags)
        public = without_hidden_lines(block.code) if is_shown else None
        own: dict[str, object] = {
            "public": block.code if options["setup"] else public,
            "is_shown": is_shown,
        }
        own |= {"width": options["width"], "tags": block.tags}
        self._step(block, "block", block.code, **own, **shared)
        if block.embed:
            self._step(block.embed, "literals", block.embed.code)
        if tab := block.r_tab:
            for value in tab.parts:
                if isinstance(value, Value):
                    self._step(value, "r value", value.code, spec=value.spec)
            code = "".join(part if isinstance(part, str) else "\0" for part in tab.parts)
            self._step(tab, "r", code, tags=() if tab.is_run else ("only-shown",), **shared)

    def _add_boundary(self, boundary: Boundary) -> None:
        box = self._open[-1] if self._open else []
        if boundary.kind in FIELDS:
            if boundary.kind == "if":
                self._step(boundary, "condition", boundary.argument)
            self._open.append([boundary])
        elif boundary.kind == "else":
            if [line.kind for line in box] != ["if"]:
                raise Mistake(boundary, '"::: else" has no "::: if" to belong to')
            box.append(boundary)
        elif boundary.kind == "Explorer":
            self._step(boundary, "data", boundary.argument.partition(" ")[2] or "None")
        elif not boundary.kind:
            if not box:
                raise Mistake(boundary, 'this ":::" closes nothing')
            if box[0].kind == "if":
                self._conditions.append([*box, boundary])
            elif box[0].parent is not boundary.parent:
                self._refuse_unclosed()
            self._open.pop()

    def _refuse_unclosed(self) -> None:
        opening = self._open[-1][0]
        raise Mistake(opening, f'"::: {opening.kind}" is never closed by ":::" at its own indent')

    def dropped_lines(self, results: Mapping[Entry, Result]) -> frozenset[int]:
        """The lines without which Markdown will read just the branches that were chosen."""
        dropped: set[int] = set()
        for opening, *middle, closing in self._conditions:
            turn = (middle[0] if middle else closing).index
            holds = opening in results and results[opening].holds
            dropped.update(range(turn, closing.index) if holds else range(opening.index, turn))
            dropped.update((opening.index, turn, closing.index))
        return frozenset(dropped)

    def same_steps_as(
        self, first: "Document", results: Mapping[Entry, Result]
    ) -> dict[Entry, Result] | None:
        """The results by our own entries, if our steps are those that the first one took."""
        taken = [e for e, step in first.steps.items() if e in results and step.kind != "condition"]
        if [replace(first.steps[entry], guards=()) for entry in taken] != list(self.steps.values()):
            return None
        return {ours: results[theirs] for ours, theirs in zip(self.steps, taken, strict=True)}

    def with_containers(self, html: str) -> str:
        """The HTML with one mark for each container. The conditions must be gone by now."""
        top = Field("", Boundary("", ""), "")
        boxes = [[top]]
        start = 0
        for found in _FIELD_START.finditer(html):
            if not isinstance(boundary := self.stash.entries[found[2]], Boundary):
                continue
            fields = boxes[-1]
            fields[-1].html += html[start : found.start()]
            start = found.end()
            if boundary.kind in FIELDS:
                boxes.append([Field("", boundary, "")])
            elif not boundary.kind:
                at = boxes.pop()[0].at
                box = Container(at.source, at.kind, at.argument, fields, within=at)
                boxes[-1][-1].html += self.stash.hold(box)
            elif len(boxes) > 1 and boundary.parent is fields[0].at.parent:
                fields.append(Field(boundary.kind, boundary, found[1] or ""))
            else:  # in a list or quotation of the container, it is just a word
                fields[-1].html += (found[1] or "") + escape(boundary.source)
        return top.html + html[start:]
