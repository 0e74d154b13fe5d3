"""Our syntax, held outside Markdown behind marks, so that Markdown cannot reinterpret it.

Marks are made of Unicode's noncharacters. These are in no real text, and drop out of anchors.
"""

import re
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

MARK = re.compile("\ufdd0[\ufde0-\ufde9]+\ufdd1")
_DIGITS = str.maketrans("0123456789", "".join(map(chr, range(0xFDE0, 0xFDEA))))
# Characters that Markdown would otherwise act on, each with the one that it passes for.
DISGUISE = {"\t": "\ufdd2", "|": "\ufdd3", "<": "\ufdd4", "{": "\ufdda", "]": "\ufddb"}
UNDISGUISE = str.maketrans({disguise: real for real, disguise in DISGUISE.items()})


@dataclass(eq=False)
class Entry:
    source: str
    _: KW_ONLY
    # An entry in a formula or an R tab, or in printed text, is found by way of that one.
    within: "Entry | None" = None
    lines_below: int = 0
    line: int | None = None  # where known, as for a notebook's cell


class Dollar(Entry):
    """An escaped dollar sign."""


@dataclass(eq=False)
class Value(Entry):
    code: str
    spec: str


@dataclass(eq=False)
class Reference(Entry):
    command: str
    label: str
    is_link: bool = True


@dataclass(eq=False)
class Math(Entry):
    parts: list[str | Value | Reference]
    display: bool


@dataclass(eq=False)
class RTab(Entry):
    parts: list[str | Value | Reference]
    options: dict[str, str]
    is_run: bool = True


@dataclass(eq=False)
class Block(Entry):
    """Code to run. `options` are markdown-exec's, with `expect`, `file` and `setup`."""

    code: str
    options: dict[str, Any]
    r_tab: RTab | None = None
    tags: tuple[str, ...] = ()
    embed: Value | None = None


@dataclass(eq=False)
class CellStart(Entry):
    """Keeps each cell's paragraphs and lists to itself, and tells the download where it starts."""

    block: Block | None


@dataclass(eq=False)
class Boundary(Entry):
    """A `:::` line, whose kind is "" if it closes, or the `Name:` that starts a field."""

    kind: str
    argument: str = ""
    # Counted from the page's end, which holds in an excerpt that has gained a title.
    index: int = 0
    parent: object = None


@dataclass
class Field:
    """Part of a container: its start, which has no name, or one `Name:` paragraph and on."""

    name: str
    at: Boundary
    html: str


@dataclass(eq=False)
class Container(Entry):
    kind: str
    label: str
    fields: list[Field]

    def named(self, name: str) -> Field | None:
        return next((part for part in self.fields if part.name == name), None)


@dataclass(eq=False)
class Fault(Entry):
    """Malformed syntax. It is a mistake unless Markdown finds that it is only quoted."""

    cause: str


@dataclass
class Stash:
    entries: dict[str, Entry] = field(default_factory=dict)

    def hold(self, entry: Entry) -> str:
        mark = f"\ufdd0{str(len(self.entries)).translate(_DIGITS)}\ufdd1"
        self.entries[mark] = entry
        return mark

    def found_in(self, text: str) -> Iterator[Entry]:
        return (self.entries[mark] for mark in MARK.findall(text))
