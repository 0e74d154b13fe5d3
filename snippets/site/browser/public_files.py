"""Which of the project's files a reader's code may have."""

from fnmatch import fnmatchcase
from pathlib import Path

from mkdocs.structure.files import Files

from snippets.site.run.tracing import from_project


class PublicFiles:
    """A file goes to the browser only if the site publishes it anyway, or `run_files` names it.

    Code may well read a corpus that its author has no right to hand out.
    """

    def __init__(self, project: Path, docs: Path, files: Files, run_files: list[str]) -> None:
        self.project, self._run_files = project, run_files
        # Where the site has each, from its root, by its name from the project's folder.
        self.addresses = {
            from_project(docs.resolve() / file.src_uri, project): file.dest_uri
            for file in files
            if file.src_dir == str(docs)
            and not (file.is_documentation_page() or file.inclusion.is_excluded())
        }

    def has(self, path: str) -> bool:
        is_named = any(fnmatchcase(path, pattern) for pattern in self._run_files)
        return not Path(path).is_absolute() and (is_named or path in self.addresses)
