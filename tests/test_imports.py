"""The architecture page's claims about what imports what."""

import ast
import re
import sys
import tomllib
from graphlib import TopologicalSorter
from importlib.metadata import packages_distributions

from tests.building import ROOT

FILES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in (ROOT / "snippets").rglob("*.py")
}


def imports(path):
    """All of them, in functions too. A module named from its package counts for itself alone."""
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for whole in (f"{node.module}.{alias.name}" for alias in node.names):
                yield whole if whole in FILES else node.module


IMPORTS = {module: set(imports(path)) for module, path in FILES.items()}


def used_by(prefix):
    return {name for module in IMPORTS if module.startswith(prefix) for name in IMPORTS[module]}


def test_there_is_no_circle():
    assert set(TopologicalSorter(IMPORTS).static_order()) >= FILES.keys()


def test_only_the_command_and_new_courses_know_of_the_builder():
    knowing = {m for m, names in IMPORTS.items() if any("snippets.site" in n for n in names)}
    assert {module.split(".")[1] for module in knowing} <= {"site", "cli", "scaffold"}


def test_reading_and_running_need_no_mkdocs():
    names = used_by(("snippets.site.read", "snippets.site.run."))
    assert "markdown" in names
    assert not {name for name in names if name.partition(".")[0] == "mkdocs"}


def test_every_import_is_declared_and_every_dependency_imported():
    def plain(name):
        return re.match(r"[\w.-]+", name)[0].lower().replace("_", "-")

    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    packages = {name.partition(".")[0] for name in used_by("")}
    packages -= {*sys.stdlib_module_names, "snippets"}
    used = {plain(name) for package in packages for name in packages_distributions()[package]}
    # The theme, the font, a command, and extensions that are loaded by name.
    not_imported = {"mkdocs-material", "ziamath", "pip", "pymdown-extensions"}
    assert used | not_imported == set(map(plain, project["dependencies"]))


def test_a_worker_starts_with_none_of_the_lessons_library():
    """It would outlive an edit."""
    needed = ["snippets.site.run.preload", "snippets.site.run.kernel"]
    for module in needed:
        needed += [name for name in IMPORTS[module] if name in FILES and name not in needed]
    library = {name for name in needed if not name.startswith("snippets.site")}
    assert library == {"snippets.notation"}  # which is imported only once the page has begun
