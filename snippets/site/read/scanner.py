"""One pass over a page's source, which finds its code, values, math and containers.

It comes before Markdown so that everything is found in page order and keeps its line.
"""

import re
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from snippets.site.problems import Mistake, suggestion
from snippets.site.read import patterns
from snippets.site.read.fences import read_fence
from snippets.site.read.lists import Lists
from snippets.site.read.nodes import Block, Container, Field, Math, Node, Reference, Value
from snippets.site.run.steps import Kind, Step

_NEEDS_NO_END = {"br", "hr", "img", "input", "link", "meta", "source", "wbr", "p", "li", "td", "tr"}
_FIELDS = {
    "figure": ("Alt", "Caption", "Explorer"),
    "table": ("Caption",),
    "exercise": ("Answer", "Right", "Wrong", "Because", "Solution"),
    "if": (),
}
_CONVERSIONS = {"!r": "repr", "!s": "str", "!a": "ascii"}


class Scanner:
    """Turns source into nodes, adding what must be computed to `steps`."""

    def __init__(self, *, is_printed: bool = False) -> None:
        # What a block prints is Markdown with no HTML, so that `<class 'int'>` does not vanish.
        self._is_printed = is_printed
        self.steps: list[Step] = []
        self._open: list[Container] = []

    def scan(self, text: str, first_line: int) -> list[Node]:
        self._text = text = re.sub(r"(?m)^[ >]*\t[ >\t]*", lambda m: m[0].expandtabs(4), text)
        self._lists = Lists(text)
        self._closed_tags = set(re.findall(r"</([\w-]+)>", text))
        self._defined = set(re.findall(r"\[([^\[\]\n]+)\]:", text.lower()))
        self._first_line = first_line
        self._newlines = [match.start() for match in re.finditer("\n", text)]
        self._top: list[Node] = []
        position = 0
        while token := patterns.TOKEN.search(text, position):
            self._add_prose(text[position : token.start()])
            handle: Callable[[re.Match[str]], int] = getattr(self, f"_on_{token.lastgroup}")
            position = handle(token)
        self._add_prose(text[position:])
        if self._open:
            unclosed = self._open[-1]
            raise Mistake(unclosed.line, f'"::: {unclosed.kind}" is never closed by a ":::" line')
        return self._top

    def add_step(self, step: Step) -> int:
        guards = tuple(
            (container.fields[0].step, len(container.fields) == 1)
            for container in self._open
            if container.fields[0].step is not None
        )
        self.steps.append(replace(step, guards=guards))
        return len(self.steps) - 1

    def block(self, code: str, line: int, indent: str, options: dict[str, Any]) -> Block:
        """A block whose code starts on `line`."""
        expect, workdir, width = options["expect"], options["workdir"] or "", options["width"]
        step = Step("block", code, line, expect=expect, workdir=workdir, width=width)
        return Block(line, indent, code, options, self.add_step(step))

    @property
    def _nodes(self) -> list[Node]:
        return self._open[-1].fields[-1].nodes if self._open else self._top

    def _add(self, node: Node) -> None:
        if isinstance(node, str) and self._nodes and isinstance(self._nodes[-1], str):
            self._nodes[-1] += node
        elif node:
            self._nodes.append(node)

    def _add_prose(self, text: str) -> None:
        self._add(text.replace("<", "&lt;") if self._is_printed else text)

    def _line(self, position: int) -> int:
        return self._first_line + bisect_left(self._newlines, position)

    def _on_literal(self, token: re.Match[str]) -> int:
        self._add(token[0])
        return token.end()

    def _on_item(self, token: re.Match[str]) -> int:
        self._add(self._lists.margin(token.start(), len(token["pad"])))
        self._add(f"{token['marker']} ")
        return token.end()

    def _on_tag(self, token: re.Match[str]) -> int:
        """<UNK>, <s> and a<b are words, which a browser would swallow as tags."""
        name = token["element"]
        closes_itself = re.compile(r"[^<>]*/>").match(self._text, token.end())
        is_html = name in self._closed_tags or name in _NEEDS_NO_END or closes_itself
        is_text = self._is_printed or name == "s" or not is_html
        self._add(token[0].replace("<", "&lt;") if is_text else token[0])
        return token.end()

    def _on_unresolved(self, token: re.Match[str]) -> int:
        key = token["key"] or token["note"]
        if not (self._is_printed or key.lower() in self._defined):
            cause = f'nothing defines "[{key}]:". For plain brackets, write \\[{key}].'
            raise Mistake(self._line(token.start()), cause)
        return self._on_literal(token)

    def _on_span(self, token: re.Match[str]) -> int:
        if re.match(r"```.*exec=.*\n", token[0]):
            raise Mistake(self._line(token.start()), "a fence must start a line of its own")
        return self._on_literal(token)

    def _on_dollar(self, token: re.Match[str]) -> int:
        self._add("$")
        return token.end()

    def _on_stray(self, token: re.Match[str]) -> int:
        hint = suggestion(token[0], ["\\val", "\\ref", "\\eqref", "\\cref"])
        cause = f"{token[0]}{{…}} means nothing outside math or a code span.{hint}"
        raise Mistake(self._line(token.start()), cause)

    def _on_fence(self, token: re.Match[str]) -> int:
        line, indent = self._line(token.start()), token["indent"]
        language, options = read_fence(token["info"], line)
        closing = re.compile(rf"(?m)^{indent}{token['marks']}[ ]*$")
        end = closing.search(self._text, token.end())
        next_block = re.compile(rf"(?m)^{indent}{token['marks']}[^`~\n]*exec=")
        if not end or next_block.search(self._text, token.end(), end.start()):
            raise Mistake(line, f"this fence is never closed by {token['marks']} at its indent")
        start, stop = token.end() + 1, end.start() - 1

        def dedent(text: str) -> str:
            return re.sub(rf"\n[ >]{{0,{len(indent)}}}", "\n", text)

        if options is not None:
            code = dedent(self._text[start - 1 : stop])[1:]
            self._add(self.block(code, line + 1, indent, options))
        elif language.lower() == "r" and (twin := self._block_just_above()):
            parts = self._split(start - 1, stop, patterns.IN_R, "r value")
            twin.r_code = [dedent(part) if isinstance(part, str) else part for part in parts]
        else:
            info = re.sub(r""" exec=["']\w+["']""", "", token["info"])
            self._add(indent + token["marks"] + info + self._text[token.end() : end.end()])
        return end.end()

    def _block_just_above(self) -> Block | None:
        match self._nodes[-2:]:
            case [Block(r_code=None) as block, str(gap)] if not gap.strip("\n >"):
                return block if block.options["source"] else None
        return None

    def _on_container(self, token: re.Match[str]) -> int:
        line, kind, argument = self._line(token.start()), token["kind"], token["argument"].strip()
        if kind in _FIELDS:
            start = Field(line, "")
            if kind == "if":
                start.step = self.add_step(Step("condition", argument, line))
            elif not re.fullmatch(patterns.LABEL, argument):
                raise Mistake(line, f'"::: {kind}" needs a one-word label, such as {kind}-curve')
            container = Container(line, token["margin"], kind, argument, [start])
            self._add(container)
            self._open.append(container)
        elif kind == "else":
            if argument:
                raise Mistake(line, '"::: else" takes no condition; put a "::: if" inside it')
            if not self._open or self._open[-1].kind != "if" or self._open[-1].named("else"):
                raise Mistake(line, '"::: else" has no "::: if" to belong to')
            self._open[-1].fields.append(Field(line, "else"))
        elif kind:
            raise Mistake(line, f'unknown container "{kind}".{suggestion(kind, _FIELDS)}')
        elif self._open:
            self._open.pop()
        else:
            raise Mistake(line, 'this ":::" closes nothing')
        return token.end()

    def _on_field(self, token: re.Match[str]) -> int:
        if not (self._open and token["name"] in _FIELDS[self._open[-1].kind]):
            return self._on_literal(token)
        field = Field(self._line(token.start()), token["name"])
        self._open[-1].fields.append(field)
        if field.name != "Explorer":
            return token.end()
        rest = self._text[token.end() :].partition("\n")[0]
        name, _, data = rest.partition(" ")
        field.nodes, field.step = [name], self.add_step(Step("data", data or "None", field.line))
        return token.end() + len(rest)

    def _on_value(self, token: re.Match[str]) -> int:
        value, end = self._value(token, "value")
        self._add(value)
        return end

    def _value(self, token: re.Match[str], kind: Kind) -> tuple[Value, int]:
        """Read an f-string field: an expression, then perhaps a conversion and a format."""
        text, line = self._text, self._line(token.start())
        limit = text.find("\n\n", token.end()) % (len(text) + 1)
        marks: dict[str, int] = {}
        depth = 0
        if text.startswith("{", token.end()):
            for part in patterns.FIELD_TOKEN.finditer(text, token.end(), limit):
                depth += (part[0] in "([{") - (part[0] in ")]}")
                if depth == 1 and part[0][0] in ":!" and ":" not in marks:
                    marks[part[0]] = part.start()
                if depth == 0 and part[0] == "}":
                    close = part.start()
                    code = text[token.end() + 1 : min([close, *marks.values()])].strip()
                    if not code:
                        break
                    for mark in marks.keys() & _CONVERSIONS.keys():
                        code = f"{_CONVERSIONS[mark]}({code})"
                    step = Step(kind, code, line, text[marks.get(":", close) + 1 : close])
                    source = text[token.start() : part.end()]
                    return Value(line, source, self.add_step(step)), part.end()
        raise Mistake(line, r"malformed \val: write \val{expression} or \val{expression:format}")

    def _on_reference(self, token: re.Match[str]) -> int:
        self._add(self._reference(token))
        return token.end()

    def _reference(self, token: re.Match[str]) -> Reference:
        command, _, label = token[0][1:-1].partition("{")
        return Reference(self._line(token.start()), token[0], command.strip(), label)

    def _split(self, start: int, stop: int, pattern: re.Pattern[str], kind: Kind) -> list[Node]:
        """Math or R code, as its literal stretches and the fields between them."""
        parts: list[Node] = []
        while token := pattern.search(self._text, start, stop):
            parts.append(self._text[start : token.start()])
            node, start = (
                self._value(token, kind)
                if token["value"]
                else (self._reference(token), token.end())
            )
            parts.append(node)
        return [*parts, self._text[start:stop]]

    def _on_math(self, token: re.Match[str]) -> int:
        environment = token["environment"]
        closer = {"$$": "$$", "\\(": "\\)", "\\[": "\\]"}.get(token[0], f"\\end{{{environment}}}")
        stop = self._text.find(closer, token.end())
        if stop < 0 or re.search(r"\n[ >]*\n", self._text[token.end() : stop]):
            cause = f"{token[0]} is not closed by {closer} before the next blank line"
            raise Mistake(self._line(token.start()), cause)
        end = stop + len(closer)
        inner = (token.start(), end) if environment else (token.end(), stop)
        return self._add_math(token.start(), end, inner, display=token[0] != "\\(")

    def _on_inline(self, token: re.Match[str]) -> int:
        if patterns.NOT_MATH.match(self._text, token.start()):
            return self._on_literal(token)
        if math := patterns.INLINE_MATH.match(self._text, token.start()):
            return self._add_math(math.start(), math.end(), math.span(1), display=False)
        if patterns.UNCLOSED_MATH.match(self._text, token.start()):
            cause = "this $ opens math that is not closed. No space may stand just inside a $."
            raise Mistake(self._line(token.start()), cause)
        return self._on_literal(token)

    def _add_math(self, start: int, end: int, inner: tuple[int, int], *, display: bool) -> int:
        parts = self._split(*inner, patterns.IN_MATH, "value")
        opening_line = self._text[self._text.rfind("\n", 0, start) + 1 : start]
        if quoted := re.match(r"[ >]*>", opening_line):
            parts = [p.replace(f"\n{quoted[0]}", "\n") if isinstance(p, str) else p for p in parts]
        self._add(Math(self._line(start), self._text[start:end], parts, display))
        return end
