"""Building beside `site/`, so that a failed or interrupted build leaves it untouched."""

import shutil
import tempfile
from pathlib import Path


class Staging:
    def __init__(self, site: Path) -> None:
        self.site = site.resolve()
        self.site.parent.mkdir(parents=True, exist_ok=True)
        self._scratch = Path(tempfile.mkdtemp(prefix=".site-", dir=self.site.parent))
        self.folder = self._scratch / "new"

    def publish(self) -> None:
        """Exchange the contents. As in MkDocs, the folder and its hidden files stay."""
        old = self._scratch / "old"
        old.mkdir()
        self.site.mkdir(exist_ok=True)
        new = {entry.name for entry in self.folder.iterdir()}
        leaving = [e for e in self.site.iterdir() if e.name in new or not e.name.startswith(".")]
        moves = [(entry, old / entry.name) for entry in leaving]
        moves += [(self.folder / name, self.site / name) for name in new]
        done = 0
        try:
            for source, target in moves:
                done += 1
                shutil.move(source, target)
        except BaseException:
            for source, target in reversed(moves[:done]):
                if not source.exists():
                    shutil.move(target, source)
            raise

    def discard(self) -> None:
        shutil.rmtree(self._scratch, ignore_errors=True)
