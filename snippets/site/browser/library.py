"""The `snippets` library as one archive, for the browser and for a reader's own machine."""

import os
from collections.abc import Hashable
from functools import lru_cache
from pathlib import Path

from snippets._files.archive import zipped
from snippets.site.run.files import OWN_COUNTS
from snippets.site.run.stamps import stamp
from snippets.site.run.tracing import NOT_IN_LIBRARY, PACKAGE

_COUNTS = "corpus/stored.json"


def library(project: Path, *, hides_names: bool) -> bytes:
    """The library that the project's pages import, with the counts that they see."""
    own = project / "snippets"
    package = own if (own / "__init__.py").is_file() else PACKAGE
    files = {
        path.relative_to(package).as_posix(): path.read_bytes()
        for entry in package.iterdir()
        if entry.name not in NOT_IN_LIBRARY
        for path in (entry.rglob("*") if entry.is_dir() else [entry])
        if path.suffix in (".py", ".R") or path.name in ("matplotlibrc", "stored.json")
    }
    for name in ("console.py", "clean_slate.py"):
        files[f"_{name}"] = Path(__file__).with_name(name).read_bytes()
    source = Path(os.environ.get("SNIPPETS_CORPUS") or project / OWN_COUNTS).expanduser()
    if source.exists():
        files[_COUNTS] = _counts(project, hides_names, source, stamp(str(source)))
    return _archive(tuple(sorted(files.items())))


@lru_cache(maxsize=1)
def _counts(project: Path, hides_names: bool, *_: Hashable) -> bytes:
    """Counted again only when the source changes, since a preview asks after every edit."""
    from snippets.corpus import store  # which would cost every other build an import of numpy

    return store.for_course(project, hides_names=hides_names)


@lru_cache(maxsize=1)
def _archive(files: tuple[tuple[str, bytes], ...]) -> bytes:
    return zipped({f"snippets/{name}": data for name, data in files})
