"""The files that a new course starts from."""

from pathlib import Path


def starter_folder() -> Path:
    """The folder with the lesson's `docs/`, `mkdocs.yml` and `CITATION.cff`."""
    package = Path(__file__).parent
    # A wheel carries a copy; in a checkout they lie beside the package.
    return package / "starter" if (package / "starter").is_dir() else package.parent
