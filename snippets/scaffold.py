"""The files that a new course starts from."""

import os
from pathlib import Path

_LITTER = frozenset({"__pycache__", ".ipynb_checkpoints", ".DS_Store"})


def starter_folder() -> Path:
    """The folder with the lesson's `docs/`, `mkdocs.yml` and `CITATION.cff`."""
    package = Path(__file__).parent
    # A wheel carries a copy; in a checkout they lie beside the package.
    return package / "starter" if (package / "starter").is_dir() else package.parent


def create(folder: Path, starter: Path | None = None) -> list[Path]:
    """Copy the lesson into `folder`, which may exist, and return the files written.

    Raises:
        FileExistsError: If anything is in the way. Nothing is written then.
    """
    starter = starter or starter_folder()
    files = _starter_files(starter)
    folders = {folder / parent for file in files for parent in file.parents}
    clashes = [path for path in folders if os.path.lexists(path) and not path.is_dir()]
    clashes += [folder / file for file in files if os.path.lexists(folder / file)]
    if clashes:
        more = f" and {len(clashes) - 3} more" if len(clashes) > 3 else ""
        raise FileExistsError(
            "Nothing was written, because these already exist: "
            f"{', '.join(map(str, sorted(clashes)[:3]))}{more}. Choose another folder."
        )

    written: list[Path] = []
    try:
        for file in files:
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            with (folder / file).open("xb") as copy:
                written.append(folder / file)
                copy.write((starter / file).read_bytes())
    except BaseException:
        for path in written:  # half a copy would block the next attempt
            path.unlink()
        raise
    return written


def _starter_files(starter: Path) -> list[Path]:
    pages = (path.relative_to(starter) for path in (starter / "docs").rglob("*") if path.is_file())
    kept = sorted(path for path in pages if _LITTER.isdisjoint(path.parts))
    return [Path("mkdocs.yml"), Path("CITATION.cff"), *kept]
