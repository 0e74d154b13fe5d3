"""Our syntax as a Python-Markdown extension. It only sets marks: nothing runs here."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any
from xml.etree.ElementTree import Element, SubElement

from markdown import Extension, Markdown
from markdown.blockprocessors import BlockProcessor
from markdown.inlinepatterns import InlineProcessor
from markdown.preprocessors import Preprocessor
from markdown.treeprocessors import Treeprocessor

from snippets.site.problems import suggestion
from snippets.site.read import containers, fences, inline, lists
from snippets.site.read.stash import DISGUISE, MARK, Block, Boundary, Entry, Fault, Math, Stash

Convert = Callable[[str], str]
_NEEDS_NO_END = {
    *("area", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"),
    *("dd", "dt", "li", "option", "p", "td", "th", "tr"),
}


@dataclass
class Conversion:
    """One text's way through Markdown, with any that other extensions convert inside it."""

    stash: Stash
    is_notebook: bool = False
    printed_by: Block | None = None
    # Printed text has no HTML, so that `<class 'int'>` does not vanish.
    takes_html: bool = True
    # The lines of conditions, and of their branches that were not chosen.
    dropped: frozenset[int] = frozenset()

    md: Markdown | None = None
    tags: set[str] = field(default_factory=set)
    last_apart: Entry | None = None
    # A footnote moves to the foot, but its values are those of the place that defines it.
    footnotes: dict[str, Entry | None] = field(default_factory=dict)
    faults: list[Fault] = field(default_factory=list)

    def hold(self, entry: Entry) -> str:
        entry.within = self.printed_by
        return self.stash.hold(entry)


class Syntax(Extension):
    """`elsewhere` takes over a conversion that is no page's own, such as a blog's excerpt."""

    def __init__(self, elsewhere: Callable[[str, Convert], str]) -> None:
        super().__init__()
        self._elsewhere = elsewhere
        self._conversions: list[Conversion] = []

    @property
    def now(self) -> Conversion:
        return self._conversions[-1]

    @contextmanager
    def converting(self, conversion: Conversion) -> Iterator[None]:
        self._conversions.append(conversion)
        try:
            yield
        finally:
            self._conversions.pop()

    def extendMarkdown(self, md: Markdown) -> None:
        convert = md.convert
        md.convert = lambda source: (  # type: ignore[method-assign]
            convert(source) if self._conversions else self._elsewhere(source, convert)
        )
        fences.register(md)
        # Each priority is just above or below that of the processor named beside it.
        md.preprocessors.register(_KeepTabs(md), "snippets-tabs", 30.5)  # whitespace
        md.preprocessors.register(_Lines(md, self), "snippets-lines", 24)  # fences
        blocks = md.parser.blockprocessors
        blocks.register(_Apart(md, self, ""), "snippets-apart", 110)  # all
        blocks.register(_TablePipes(md, self), "snippets-pipes", 76)  # table
        blocks.register(lists.AsInJupyter(md, lambda: self.now.is_notebook), "snippets-lists", 41)
        blocks.register(_Apart(md, self, " *"), "snippets-indented", 19)  # quote
        blocks.register(_Paragraphs(md, self), "snippets-paragraphs", 18)  # footnote
        md.inlinePatterns.register(_Inline(md, self), "snippets", 185)  # code span
        md.inlinePatterns.register(_Undefined(md, self), "snippets-undefined", 124)  # links
        md.treeprocessors.register(_Html(md, self), "snippets-html", 19)  # inline


class _Ours:
    def __init__(self, md: Markdown, syntax: Syntax) -> None:
        self.md, self.parser, self.syntax = md, md.parser, syntax

    def hold(self, entry: Entry) -> str:
        return self.syntax.now.hold(entry)


class _KeepTabs(Preprocessor):
    """Markdown turns tabs into spaces, which in a string would change what the code does."""

    def run(self, lines: list[str]) -> list[str]:
        def keep(entry: Entry) -> str:
            return entry.source.replace("\t", DISGUISE["\t"])

        def kept(line: str) -> str:
            line = re.sub(r"(?<=::: if ).*", lambda found: keep(Entry(found[0])), line)
            return inline.substitute(line, inline.IN_CODE, keep)

        return [kept(line) if "\t" in line else line for line in lines]


class _Lines(_Ours, Preprocessor):
    def run(self, lines: list[str]) -> list[str]:
        now = self.syntax.now
        now.md = now.md or self.md
        lines = fences.replace_taken(lines, self.md, self.hold)
        if now.md is self.md:
            lines = [line for i, line in enumerate(lines, -len(lines)) if i not in now.dropped]
        if not now.takes_html:
            lines = [line.replace("<", DISGUISE["<"]) for line in lines]
        now.tags.update(re.findall(r"<(/?[a-z][\w-]*)", "\n".join(lines).lower()))
        return containers.mark_boundaries(lines, self.hold)


class _Apart(_Ours, BlockProcessor):
    """Ends the paragraph, list or table at a block, a boundary or a displayed formula."""

    def __init__(self, md: Markdown, syntax: Syntax, indent: str) -> None:
        super().__init__(md, syntax)
        self._marked = re.compile(rf"(?m)^{indent}({MARK.pattern})")

    def test(self, parent: Element, block: str) -> bool:
        return "\ufdd0" in block or block.startswith(("$$", "\\[", "\\begin"))

    def run(self, parent: Element, blocks: list[str]) -> bool:
        block, now = blocks[0], self.syntax.now
        # The lines of a formula may look like a list, a heading or a quotation.
        token = inline.IN_PROSE.match(block)
        if (read := token and inline.read(token, block)) and isinstance(read[0], Math):
            blocks[0] = block = self.hold(read[0]) + block[read[1] :]
        for found in self._marked.finditer(block):
            entry = now.stash.entries.get(found[1])
            is_new = not (isinstance(entry, Boundary) and entry.parent is not None)
            if entry and is_new and not isinstance(entry, Math):
                break
        else:
            return False
        before, after = block[: found.start()].rstrip("\n"), block[found.end() :]
        if before.strip():
            blocks[:1] = [before, block[found.start() :]]
            return True
        now.last_apart = entry
        if isinstance(entry, Boundary):
            entry.parent = parent
        if after.partition("\n")[0].strip():
            blocks[0] = block[found.start(1) :]  # a field's mark opens its first paragraph
            return isinstance(entry, Boundary)
        SubElement(parent, "div").text = found[1]
        blocks[:1] = [after.lstrip("\n")] if after.strip() else []
        return True


class _TablePipes(_Ours, BlockProcessor):
    """Where a row would lose cells, a bar in its values and formulas divides nothing."""

    def test(self, parent: Element, block: str) -> bool:
        return "|" in block and "\n" in block and ("$" in block or "\\" in block)

    def run(self, parent: Element, blocks: list[str]) -> bool:
        header, rule, *rows = blocks[0].split("\n")
        if not self._cells([header, rule]):
            header = self._protected(header)
        if heading := self._cells([header, rule]):

            def is_whole(row: str) -> bool:
                return self._cells([header, rule, row]) == heading + _letters(row)

            for index, row in enumerate(rows):
                if ("$" in row or "\\" in row) and not is_whole(row):
                    rows[index] = row = self._protected(row)
                    if not is_whole(row) and inline.substitute(row, inline.IN_PROSE, repr) != row:
                        why = "part of this row would be missing from the page: it has more cells"
                        self.syntax.now.faults.append(Fault(row, f"{why} than the heading"))
            blocks[0] = "\n".join([header, rule, *rows])
        return False

    def _cells(self, rows: list[str]) -> str:
        """The text that Markdown would keep of these rows, if it took them for a table."""
        table, scratch = self.parser.blockprocessors["table"], Element("div")
        if not table.test(scratch, block := "\n".join(rows)):
            return ""
        table.run(scratch, [block])
        return ":" + _letters("".join(scratch.itertext()))

    def _protected(self, row: str) -> str:
        return inline.substitute(
            row, inline.IN_PROSE, lambda entry: entry.source.replace("|", DISGUISE["|"])
        )


def _letters(text: str) -> str:
    return re.sub(r"[\s|]", "", text)


class _Paragraphs(_Ours, BlockProcessor):
    """Looks over what is left once Markdown has taken its code, lists and quotations."""

    def test(self, parent: Element, block: str) -> bool:
        return "[^" in block or "exec=" in block

    def run(self, parent: Element, blocks: list[str]) -> bool:
        now = self.syntax.now
        for name in re.findall(r"(?m)^ {0,3}\[\^([^\]\n]*)\]:", blocks[0]):
            now.footnotes[name] = now.last_apart
        now.faults += map(fences.why_untaken, fences.UNTAKEN.findall(blocks[0]))
        return False


class _Inline(_Ours, InlineProcessor):
    compiled_re = inline.IN_PROSE

    def handleMatch(self, m: re.Match[str], data: str) -> Any:  # type: ignore[override]
        if m.lastgroup == "tag" and self._is_word(m[0], data[m.end() : m.end() + 1]):
            return self.md.htmlStash.store("&lt;"), m.start(), m.start() + 1
        if not (found := inline.read(m, data)):
            return None, None, None
        entry, end = found
        held = self.md.htmlStash.store(entry) if isinstance(entry, str) else self.hold(entry)
        return held, m.start(), end

    def _is_word(self, tag: str, following: str) -> bool:
        """<UNK>, a lone <s> and a<b and c>d are words, which a browser would swallow."""
        if not (found := re.match(r"<(/?)([a-z][\w-]*)", tag.lower())):
            return False
        is_end, name = found.groups()
        tags = self.syntax.now.tags
        if name == "s" and not is_end and following in (" ", "\n"):
            tags.add("sentences")  # <s> and </s> around a sentence strike nothing out
        if name == "s" and "sentences" in tags:
            tags -= {"sentences"} if is_end else set()
            return True
        is_paired = (name if is_end else f"/{name}") in tags
        return not (is_paired or name in _NEEDS_NO_END or "=" in tag or tag.endswith("/>"))


class _Undefined(_Ours, InlineProcessor):
    """A numbered footnote that is not defined, or a link whose key is misspelt."""

    compiled_re = re.compile(r"\]\[(?P<key>[\w-]+)\]|\[(?P<note>\^\d+)\]")

    def handleMatch(self, m: re.Match[str], data: str) -> Any:  # type: ignore[override]
        key = m["key"] or m["note"]
        hint = suggestion(key.lower(), self.md.references, cutoff=0.8)
        if (m["note"] or hint) and not self.syntax.now.printed_by:
            cause = f'nothing defines "[{key}]:".{hint} For plain brackets, write \\[{key}].'
            self.syntax.now.faults.append(Fault(m[0], cause))
        return None, None, None


class _Html(_Ours, Treeprocessor):
    """Our syntax where Markdown looks for none: in raw HTML and in attributes."""

    def run(self, root: Element) -> None:
        stored = self.md.htmlStash.rawHtmlBlocks
        for index, html in enumerate(stored):
            if isinstance(html, str):
                stored[index] = inline.substitute_in_html(html, self.hold)
        for element in root.iter():
            for name, value in element.items():
                if "\\val" in (value or ""):
                    element.set(name, inline.substitute(value, inline.IN_CODE, self.hold))
