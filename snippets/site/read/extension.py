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
from markdown.util import AtomicString

from snippets.site.problems import suggestion
from snippets.site.read import containers, fences, inline, jupyter
from snippets.site.read.pipes import TablePipes
from snippets.site.read.stash import (
    DISGUISE,
    MARK,
    Block,
    Boundary,
    CellStart,
    Entry,
    Fault,
    Math,
    Stash,
)

Convert = Callable[[str], str]
_NEEDS_NO_END = {
    "area",
    "br",
    "col",
    "embed",
    "hr",
    "img",
    "input",
    "link",
    "meta",
    "p",
    "source",
    "track",
    "wbr",
}
# These need no end either, but away from their parents they are digraphs, such as <th>.
_PARENTS = dict.fromkeys(("td", "th", "tr"), "table") | {
    "dd": "dl",
    "dt": "dl",
    "li": "ul ol",
    "option": "select",
}
_STRUCK_OUT = re.compile(r"<s(?: [^<>]*)?>[^\s<),|](?:[^<]|<(?!/?s>))*+(?<![\s(|])</s>")
# In printed text: a tag, a dictionary and "[key]: value", all of which Markdown would swallow.
_DATA_AS_MARKUP = re.compile(r"""<|\{(?=['"\d(])|\](?=: [^/#]*(?<!\.md)$)""")
# Lines that have no code span, and are not in a quotation unless they continue a formula.
_FROM_DISPLAY = re.compile(r"\A(?!>)[^`]*\Z|(?m:^) *\$\$ *\n[^`$]*\$\$")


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
    typed: str = ""  # a notebook's Markdown, with marks for its cells, fences and boundaries
    tags: set[str] = field(default_factory=set)
    apart: list[Entry] = field(default_factory=list)  # the marks that began a block, in order
    # A footnote moves to the foot, but its values are those of the place that defines it.
    footnotes: dict[str, Entry | None] = field(default_factory=dict)
    redefined: list[str] = field(default_factory=list)  # the names of footnotes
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
        pipes = TablePipes(md, lambda: self.now.faults, lambda: bool(self.now.printed_by))
        blocks.register(pipes, "snippets-pipes", 76)  # table
        blocks.register(jupyter.Lists(md, lambda: self.now.is_notebook), "snippets-lists", 41)
        blocks.register(_Apart(md, self, " *"), "snippets-indented", 19)  # quote
        blocks.register(_Paragraphs(md, self), "snippets-paragraphs", 18)  # footnote
        md.inlinePatterns.register(_Inline(md, self), "snippets", 185)  # code span
        md.inlinePatterns.register(_Undefined(md, self), "snippets-undefined", 124)  # links
        md.treeprocessors.register(_Html(md, self), "snippets-html", 6.5)  # abbr
        if "footnote" in blocks:
            self._follow_footnotes(blocks["footnote"])

    def _follow_footnotes(self, processor: Any) -> None:
        """Of two definitions of one name, Markdown would silently keep the last."""
        extension = processor.footnotes
        define = extension.setFootnote

        def noting(name: str, text: str) -> None:
            now = self.now
            if extension.footnotes.get(name, text) != text:
                now.redefined.append(name)
            now.footnotes[name] = now.apart[-1] if now.apart else None
            define(name, text)

        extension.setFootnote = noting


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
            lines = [_DATA_AS_MARKUP.sub(lambda sign: DISGUISE[sign[0]], line) for line in lines]
        now.tags.update(re.findall(r"<(/?[a-z][\w-]*)", "\n".join(lines).lower()))
        lines = containers.mark_boundaries(lines, self.hold)
        if now.is_notebook:
            now.typed = now.typed or fences.with_plain_held("\n".join(lines), self.md, self.hold)
            lines = jupyter.with_markdown_in_boxes(lines)
        return lines


class _Apart(_Ours, BlockProcessor):
    """Ends the paragraph, list or table at a block, a boundary or a displayed formula."""

    def __init__(self, md: Markdown, syntax: Syntax, indent: str) -> None:
        super().__init__(md, syntax)
        self._marked = re.compile(rf"(?m)^{indent}({MARK.pattern})")

    def test(self, parent: Element, block: str) -> bool:
        return any(sign in block for sign in ("\ufdd0", "$$", "\\[", "\\begin"))

    def run(self, parent: Element, blocks: list[str]) -> bool:
        block, now = blocks[0], self.syntax.now
        if not block.startswith(" "):
            blocks[0] = block = _FROM_DISPLAY.sub(self._with_formulas_held, block)
        for found in self._marked.finditer(block):
            entry = now.stash.entries.get(found[1])
            is_new = not (isinstance(entry, Boundary) and entry.parent is not None)
            if isinstance(entry, Block | Boundary | CellStart | Fault) and is_new:
                break
        else:
            return False
        before, after = block[: found.start()].rstrip("\n"), block[found.end() :]
        if before.strip():
            blocks[:1] = [before, block[found.start() :]]
            return True
        now.apart.append(entry)
        if isinstance(entry, Boundary):
            entry.parent = parent
        if after.partition("\n")[0].strip():
            blocks[0] = block[found.start(1) :]  # a field's mark opens its first paragraph
            return isinstance(entry, Boundary)
        SubElement(parent, "div").text = found[1]
        blocks[:1] = [after.lstrip("\n")] if after.strip() else []
        return True

    def _with_formulas_held(self, text: re.Match[str]) -> str:
        """The lines of a displayed formula may look like a list, a heading or a quotation."""

        def held(entry: Entry) -> str:
            is_displayed = isinstance(entry, Math) and entry.display and "\n" in entry.source
            return self.hold(entry) if is_displayed else entry.source

        return inline.substitute(text[0], inline.IN_PROSE, held)


class _Paragraphs(_Ours, BlockProcessor):
    """Looks over what is left once Markdown has taken its code, lists and quotations."""

    def test(self, parent: Element, block: str) -> bool:
        return "exec" in block

    def run(self, parent: Element, blocks: list[str]) -> bool:
        self.syntax.now.faults += map(fences.why_untaken, fences.UNTAKEN.findall(blocks[0]))
        return False


class _Inline(_Ours, InlineProcessor):
    compiled_re = inline.IN_PROSE
    _is_struck = False

    def handleMatch(self, m: re.Match[str], data: str) -> Any:  # type: ignore[override]
        if m.lastgroup == "tag" and self._is_word(m, data):
            return self.md.htmlStash.store("&lt;"), m.start(), m.start() + 1
        found = inline.read(m, data)
        return (self.hold(found[0]), m.start(), found[1]) if found else (None, None, None)

    def _is_word(self, tag: re.Match[str], data: str) -> bool:
        """<UNK>, <s> and a<b and c>d are words, which a browser would swallow."""
        if not (found := re.match(r"<(/?)([a-z][^\s/>]*)", tag[0].lower())):
            return False
        is_end, name = found.groups()
        tags = self.syntax.now.tags
        if name == "s":  # it marks a sentence's start more often than it strikes out
            if is_end:
                was_struck, self._is_struck = self._is_struck, False
                return not was_struck
            self._is_struck = bool(_STRUCK_OUT.match(data, tag.start()))
            return not self._is_struck
        is_paired = (name if is_end else f"/{name}") in tags
        needs_no_end = name in _NEEDS_NO_END or tags & set(_PARENTS.get(name, "").split())
        return not (is_paired or needs_no_end or "=" in tag[0] or tag[0].endswith("/>"))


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
            if element.tag == "a" and isinstance(element.text, AtomicString):
                element.text = AtomicString(
                    inline.substitute(element.text, inline.IN_CODE, self.hold)
                )
