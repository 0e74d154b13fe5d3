"""A build for a command's own use, which leaves `site/` alone."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def fresh_build(config_file: Path, **variables: str) -> Iterator[Path]:
    """Run `mkdocs build` with these environment variables, and give the folder that it wrote."""
    with tempfile.TemporaryDirectory() as scratch:
        site = Path(scratch, "site")
        command = [sys.executable, "-m", "mkdocs", "build", "-q", "-f", str(config_file)]
        build = subprocess.Popen([*command, "-d", str(site)], env=os.environ | variables)
        try:
            build.wait()
        finally:
            build.terminate()  # not killed, so that it ends its own workers and browser
            build.wait()
        if build.returncode:
            raise ValueError("The site did not build, so nothing was written.")
        yield site
