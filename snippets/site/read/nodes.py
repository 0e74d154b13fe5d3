"""The parts of a page. Whatever is not one of these is left to Markdown, as a string."""

from dataclasses import dataclass, field
from typing import Any, TypeAlias


@dataclass
class Value:
    line: int
    source: str
    step: int


@dataclass
class Reference:
    line: int
    source: str
    command: str
    label: str


@dataclass
class Math:
    line: int
    source: str
    parts: list["Node"]
    display: bool


@dataclass
class Block:
    line: int
    indent: str
    code: str
    options: dict[str, Any]
    step: int
    r_code: list["Node"] | None = None


@dataclass
class Field:
    """The start of a container, which has no name, or a `Name:` paragraph in it."""

    line: int
    name: str
    nodes: list["Node"] = field(default_factory=list)
    step: int | None = None


@dataclass
class Container:
    """Everything from `::: kind argument` to `:::`."""

    line: int
    indent: str
    kind: str
    argument: str
    fields: list[Field]

    def named(self, name: str) -> Field | None:
        return next((part for part in self.fields if part.name == name), None)


Node: TypeAlias = str | Value | Reference | Math | Block | Container
