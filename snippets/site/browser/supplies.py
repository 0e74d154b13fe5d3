"""What the browser has for a page's code: which modules, and which of the project's files."""

import os
import posixpath
import re
import sys
from fnmatch import fnmatchcase
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig

from snippets.site.browser.library import OWN_COUNTS
from snippets.site.browser.statements import Statement, statements
from snippets.site.pages import Code

# Each of these needs a process, a thread, a socket or a screen.
_IDLE_IN_BROWSER = {
    *("concurrent", "curses", "multiprocessing", "socket", "subprocess", "threading"),
    *("tkinter", "turtle"),
}
_INSTALLED = Path(__file__).parents[2]
_NOT_IN_LIBRARY = {"figures": "matplotlib", "site": "the site's builder", "cli": "click"}
_BASE_R = {
    *("base", "compiler", "datasets", "graphics", "grDevices", "grid", "methods", "splines"),
    *("stats", "stats4", "tools", "utils"),
}
_R_TOKEN = re.compile(
    r"""#.*|\b(?:library|require)\(["']?(?P<attached>[\w.]+)|(?<![\w.])(?P<named>[\w.]+)::"""
    r"""|(?P<quote>["'])(?P<text>(?:\\.|[^\\])*?)(?P=quote)"""
)


class Supplies:
    """A file goes to the browser only if the site publishes it anyway, or `run_files` names it.

    Code may well read a corpus that its author has no right to hand out.
    """

    def __init__(self, config: MkDocsConfig) -> None:
        self.project = Path(config.config_file_path or "mkdocs.yml").resolve().parent
        self._docs, self._site = Path(config.docs_dir).resolve(), Path(config.site_dir)
        # The installed library may lie inside the project, in its .venv.
        installed = f"{_INSTALLED.as_posix()}/"
        inside = installed.removeprefix(f"{self.project.as_posix()}/")
        self._library = ("snippets/", installed, inside)
        self._allowed: list[str] = config.plugins["snippets"].config["run_files"]

    def address(self, path: str) -> str | None:
        """Where the site already has this file of the project's, from its root."""
        if (file := self.project / path).is_relative_to(self._docs):
            inside = file.relative_to(self._docs).as_posix()
            return inside if (self._site / inside).is_file() else None
        return None

    def has(self, path: str) -> bool:
        if Path(path).is_absolute() or path.startswith("../"):
            return False
        return bool(self.address(path)) or any(fnmatchcase(path, glob) for glob in self._allowed)

    def python_files(self, block: Code) -> set[str]:
        """The data and modules that a block read. The library brings its own counts."""
        others = [p for p in block.files if not p.startswith(self._library) and p != OWN_COUNTS]
        if corpus := os.environ.get("SNIPPETS_CORPUS"):
            treebank = Path(corpus).expanduser().resolve()
            others = [path for path in others if (self.project / path).resolve() != treebank]
        return {path for path in others if (self.project / path).is_file()}

    def named_files(self, block: Code, texts: set[str]) -> set[str]:
        names = (text for text in texts if re.fullmatch(r"[^\0\n]{1,200}\.\w+", text))
        paths = (posixpath.normpath(posixpath.join(block.workdir, name)) for name in names)
        return {path for path in paths if os.path.isfile(self.project / path)}  # noqa: PTH113

    def r_files(self, block: Code) -> set[str]:
        texts = {token["text"] or "" for token in _R_TOKEN.finditer(block.r or "")}
        return self.named_files(block, texts)

    def python_lack(self, block: Code, statement: Statement) -> str:
        for module in sorted(statement.imports):
            if lack := self._module_lack(module, block, set()):
                return lack
        if statement.is_import:
            return ""
        # Nothing says which statement read a file, so the whole block is taken to need it.
        data = {path for path in self.python_files(block) if not path.endswith(".py")}
        return self._file_lack(data | self.named_files(block, statement.texts))

    def r_lack(self, block: Code) -> str:
        for token in _R_TOKEN.finditer(block.r or ""):
            if (package := token["attached"] or token["named"]) and package not in _BASE_R:
                return f"the package {package}"
        return self._file_lack(self.r_files(block))

    def _file_lack(self, paths: set[str]) -> str:
        return next((f"the file {Path(p).name}" for p in sorted(paths) if not self.has(p)), "")

    def _module_lack(self, module: str, block: Code, seen: set[str]) -> str:
        package, part, *_ = *module.split("."), ""
        if package == "snippets":
            return _NOT_IN_LIBRARY.get(part, "")
        for path in sorted(own := self.module_files(package, block)):
            if lack := self._file_lack({path}):
                return lack
            if path not in seen:
                seen.add(path)
                body = statements((self.project / path).read_bytes())
                for inner in sorted({name for s in body if s.is_import for name in s.imports}):
                    if lack := self._module_lack(inner, block, seen):
                        return lack
        is_standard = package in sys.stdlib_module_names and package not in _IDLE_IN_BROWSER
        return "" if own or is_standard or package == "numpy" else package

    def module_files(self, package: str, block: Code) -> set[str]:
        """The source of one of the project's own modules or packages."""
        if package in sys.stdlib_module_names or package in ("numpy", "snippets"):
            return set()
        for folder in (self.project / block.workdir, self.project):
            found = [*folder.glob(f"{package}.py"), *folder.glob(f"{package}/**/*.py")]
            if found and folder.is_relative_to(self.project):
                return {path.relative_to(self.project).as_posix() for path in found}
        return set()
