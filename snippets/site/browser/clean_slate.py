"""Undoes what a reader's Python did to the interpreter in her browser. No build runs this."""

import builtins
import importlib
import os
import sys
from collections.abc import Mapping
from operator import is_
from types import ModuleType
from typing import Any

_IMMUTABLE_TYPE = 1 << 8  # in a class's __flags__


class CleanSlate:
    """Python as it is now, with each module that is imported later as its import leaves it."""

    def __init__(self) -> None:
        self._modules: dict[str, ModuleType] = {}
        self._attributes: dict[int, tuple[Any, Mapping[str, Any], dict[str, Any]]] = {}
        self._tables: list[tuple[dict[Any, Any], dict[Any, Any]]] = []
        self._path, self._environment = sys.path[:], dict(os.environ)
        self._limits = sys.getrecursionlimit(), sys.get_int_max_str_digits()
        vars(builtins).update(input=_refuse_input, exit=sys.exit, quit=sys.exit)
        self._watch_imports()
        self._note_new_modules(at_start=True)

    def restore(self) -> None:
        """Raises if Python cannot be made as it was."""
        for owner, current, first in self._attributes.values():
            if len(current) != len(first) or not all(map(is_, current.values(), first.values())):
                self._restore_attributes(owner, current, first)
        for table, entries in self._tables:
            table.clear()
            table.update(entries)
        for name in sys.modules.keys() - self._modules.keys():
            del sys.modules[name]
        sys.modules.update(self._modules)
        sys.path[:] = self._path
        for folder in [f for f in sys.path_importer_cache if not f.startswith("/lib/")]:
            del sys.path_importer_cache[folder]
        os.environ.clear()
        os.environ.update(self._environment)
        sys.setrecursionlimit(self._limits[0])
        sys.set_int_max_str_digits(self._limits[1])
        for name in {"random", "numpy.random"} & set(sys.modules):
            sys.modules[name].seed()
        if decimal := sys.modules.get("decimal"):
            decimal.setcontext(decimal.Context())
        if sys.stdin.closed or sys.stdout.closed or sys.stderr.closed:
            raise OSError("a standard stream is closed")

    def _restore_attributes(
        self, owner: Any, current: Mapping[str, Any], first: dict[str, Any]
    ) -> None:
        for name in current.keys() - first.keys():
            submodule = self._modules.get(f"{first.get('__name__')}.{name}")
            if submodule:
                first[name] = submodule
            else:
                delattr(owner, name)
        for name, value in first.items():
            if name not in current or current[name] is not value:
                setattr(owner, name, value)

    def _watch_imports(self) -> None:
        """One run may import a module and change it, so it is noted between the two."""
        machinery = vars(importlib)["_bootstrap"]
        load, depth = machinery._find_and_load, 0

        def load_and_note(*arguments: Any) -> Any:
            nonlocal depth
            depth += 1
            try:
                return load(*arguments)
            finally:
                depth -= 1
                if not depth:
                    self._note_new_modules()

        machinery._find_and_load = load_and_note

    def _note_new_modules(self, at_start: bool = False) -> None:
        for name in sys.modules.keys() - self._modules.keys():
            module = sys.modules[name]
            if isinstance(module, ModuleType) and (at_start or _is_installed(module)):
                self._modules[name] = module
                self._note_attributes(module)
                for key, value in list(vars(module).items()):
                    if isinstance(value, type) and not value.__flags__ & _IMMUTABLE_TYPE:
                        self._note_attributes(value)
                    elif name.startswith("snippets.") and key.isupper() and type(value) is dict:
                        self._tables.append((value, value.copy()))

    def _note_attributes(self, owner: ModuleType | type) -> None:
        if id(owner) not in self._attributes:
            self._attributes[id(owner)] = owner, vars(owner), dict(vars(owner))


def _is_installed(module: ModuleType) -> bool:
    """The course's own modules are imported afresh. The rest are too slow for that."""
    place = vars(module).get("__file__") or next(iter(vars(module).get("__path__", [])), "/lib/")
    return place.startswith("/lib/")


def _refuse_input(*_: object) -> str:
    raise OSError("input() cannot ask a question here. Write the value in the code, as in k = 3.")
