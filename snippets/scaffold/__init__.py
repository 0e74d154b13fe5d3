"""The files that a new course starts from."""

import os
from pathlib import Path

import yaml

ORIGINALS = "adapted-from"
"""The folder of `docs/` with a citation file for each work that the text was adapted from."""

_PACKAGE = Path(__file__).parents[1]
_LITTER = frozenset({"__pycache__", ".ipynb_checkpoints", ".DS_Store"})
# A repository that has its own keeps them.
OPTIONAL = {".gitignore": "gitignore", ".github/workflows/pages.yml": "pages.yml"}
# Any other field, such as a DOI or an address, identifies the original alone.
_INHERITED = ("cff-version", "message", "title", "authors", "version", "date-released", "license")
_HEADER = f"""\
# How this course is cited. Put in your own title, authors, version and date.
# The title at the top of each page is `site_name`, in mkdocs.yml.
# The original stays credited, from the file in docs/{ORIGINALS}/.
"""


def starter_folder() -> Path:
    """The folder with the lesson's `docs/`, `mkdocs.yml` and `CITATION.cff`."""
    # A wheel carries a copy; in a checkout they lie beside the package.
    return _PACKAGE / "starter" if (_PACKAGE / "starter").is_dir() else _PACKAGE.parent


def create(folder: Path, starter: Path | None = None) -> list[Path]:
    """Start a course in `folder`, which may exist, and return the files written.

    Raises:
        FileExistsError: If anything is in the way. Nothing is written then.
    """
    files = {
        folder / name: content
        for name, content in _course_files(starter or starter_folder()).items()
        if not (name in OPTIONAL and os.path.lexists(folder / name))
    }
    folders = {parent for file in files for parent in file.parents}
    clashes = [path for path in folders if os.path.lexists(path) and not path.is_dir()]
    clashes += filter(os.path.lexists, files)
    if clashes:
        more = f" and {len(clashes) - 3} more" if len(clashes) > 3 else ""
        raise FileExistsError(
            "Nothing was written, because these already exist: "
            f"{', '.join(map(str, sorted(clashes)[:3]))}{more}. Choose another folder."
        )

    written: list[Path] = []
    try:
        for file, content in files.items():
            file.parent.mkdir(parents=True, exist_ok=True)
            with file.open("xb") as copy:
                written.append(file)
                copy.write(content)
    except BaseException:
        for path in written:  # half a copy would block the next attempt
            path.unlink()
        raise
    return written


def _course_files(starter: Path) -> dict[str, bytes]:
    from snippets.scaffold.wheel import installed_wheel

    lesson = _read_tree(starter / "docs", "docs")
    for name in ("mkdocs.yml", "CITATION.cff", "constraints.txt"):
        lesson[name] = (starter / name).read_bytes()
    package = _read_tree(_PACKAGE, "snippets")
    wheel_name, wheel = installed_wheel(
        package | {f"snippets/starter/{name}": content for name, content in lesson.items()}
    )
    original = lesson["CITATION.cff"].decode("utf-8-sig")
    place = 1 + sum(name.startswith(f"docs/{ORIGINALS}/") for name in lesson)
    return lesson | {
        "CITATION.cff": (_HEADER + _fields(original, _INHERITED)).encode(),
        f"docs/{ORIGINALS}/original-{place}.cff": _fields(original).encode(),
        f"builder/{wheel_name}": wheel,
        **{name: package[f"snippets/scaffold/{source}"] for name, source in OPTIONAL.items()},
    }


def _read_tree(folder: Path, name: str) -> dict[str, bytes]:
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    kept = sorted(path for path in paths if _LITTER.isdisjoint(path.parts))
    return {f"{name}/{path.as_posix()}": (folder / path).read_bytes() for path in kept}


def _fields(citation: str, names: tuple[str, ...] | None = None) -> str:
    """A citation file's fields as they were typed: all of them, or those named."""
    document = yaml.compose(citation)
    assert document
    return "".join(
        citation[name.start_mark.index : value.end_mark.index].rstrip() + "\n"
        for name, value in document.value
        if names is None or name.value in names
    )
