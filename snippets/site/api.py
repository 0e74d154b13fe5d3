"""API pages, written from the docstrings of the modules that a page imports."""

import inspect
import re
from collections.abc import Iterator
from pprint import pformat
from textwrap import dedent
from types import ModuleType
from typing import Any


def _docstring(thing: Any) -> str:
    text = inspect.getdoc(thing) or ""
    return re.sub(r"(?m)^(Examples|Attributes|Args):\n((?:    .*\n?)+)", _section, text)


def _section(found: re.Match[str]) -> str:
    body = dedent(found[2]).strip()
    if found[1] == "Examples":
        return f"```pycon\n{body}\n```\n"
    return re.sub(r"(?m)^(\w+):", r"- `\1`:", body) + "\n"


def _signature(thing: Any) -> str:
    if isinstance(thing, property) or (inspect.isclass(thing) and issubclass(thing, Exception)):
        return ""
    parameters = inspect.signature(thing).parameters.values()
    bare = [p.replace(annotation=p.empty) for p in parameters if p.name != "self"]
    return str(inspect.Signature(bare))


def _public(owner: Any, package: str) -> Iterator[tuple[str, Any]]:
    """What `__all__` lists, or else the functions and classes that the package defines."""
    listed = vars(owner).get("__all__")
    for name, member in vars(owner).items():
        defined_in = getattr(getattr(member, "fget", member), "__module__", None) or ""
        is_own = defined_in.startswith(package) and (callable(member) or hasattr(member, "fget"))
        if name in listed if listed else is_own and not name.startswith("_"):
            yield name, member


def _members(owner: Any, package: str, prefix: str) -> Iterator[str]:
    for name, member in _public(owner, package):
        is_constant = not (callable(member) or isinstance(member, property))
        call = "" if is_constant else _signature(member)
        heading = f'### `{name}{call}` {{#{prefix}.{name} data-toc-label="{name}"}}'
        text = (
            f"```python\n{pformat(member, compact=True)}\n```"
            if is_constant
            else _docstring(member)
        )
        yield f"{heading}\n\n{text}"
        if inspect.isclass(member) and member.__module__.startswith(package):
            yield from _members(member, package, name)


def reference(module: ModuleType) -> str:
    """Markdown for a module and for each of its public names."""
    short = module.__name__.rpartition(".")[2]
    heading = f"## `{module.__name__}` {{#{short}}}\n\n{_docstring(module)}"
    return "\n\n".join([heading, *_members(module, module.__name__, short)])
