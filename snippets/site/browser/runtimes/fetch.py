"""Filling the cache of runtimes, through npm and pip. No build comes here."""

import json
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from snippets.site.browser.runtimes import cache

_OF_PYODIDE = r"package/(pyodide\.(?:mjs|asm\.\w+)|pyodide-lock\.json|python_stdlib\.zip)"
_OF_WEBR = (
    r"package/(?:dist/)?(LICENSE\.md|R\.\w+|lib\w+\.so|webr(?:-worker)?\.js"
    r"|vfs/(?!usr/share/(?:proj|gdal|udunits))(?:\w[\w.-]*/)*\w[\w.-]*)"
)
# Half of numpy's wheel serves only those who test it or compile against it.
_UNUSED_IN_WHEELS = re.compile(r"/(tests|include|f2py|_examples)/|\.(pyi|pxd|a)$")


class FetchError(Exception):
    pass


def fetch() -> None:
    """Fill the cache, whole or not at all."""
    if not (npm := shutil.which("npm")):
        raise FetchError("This needs npm, which comes with Node.js. Install it and try again.")
    target = cache.folder()
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch, ThreadPoolExecutor() as pool:
        downloads, draft = Path(scratch), Path(scratch, "draft")
        pyodide = pool.submit(_npm, npm, "pyodide", cache.PYODIDE, _OF_PYODIDE, downloads, draft)
        webr = pool.submit(_npm, npm, "webr", cache.WEBR, _OF_WEBR, downloads, draft)
        wheels = _wheels(downloads, draft)
        folders = pyodide.result(), webr.result()
        _write_indexes(draft, *folders, wheels)
        if not cache.cached_files():  # another process may have been quicker
            shutil.rmtree(target, ignore_errors=True)
            draft.rename(target)


def _call(tool: str, command: list[str], folder: Path) -> None:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise FetchError(f"{tool} could not fetch the runtimes. It said:\n{done.stderr.strip()}")


def _npm(npm: str, package: str, version: str, wanted: str, downloads: Path, draft: Path) -> str:
    flags = ["--ignore-scripts", "--loglevel=error"]
    _call("npm", [npm, "pack", *flags, f"{package}@{version}"], downloads)
    name = f"{package}-{version}"
    with tarfile.open(downloads / f"{name}.tgz") as archive:
        for member in archive:
            if (found := re.fullmatch(wanted, member.name)) and (
                file := archive.extractfile(member)
            ):
                path = draft / name / found[1]
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(file.read())
    return f"{name}/"


def _wheels(downloads: Path, draft: Path) -> dict[str, list[str]]:
    target = ["--platform", cache.PLATFORM, "--python-version", cache.PYTHON]
    pins = [pin for group in cache.WHEELS.values() for pin in group]
    pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:"]
    _call("pip", [*pip, *target, *pins], downloads)
    (draft / "wheels").mkdir(parents=True)
    return {
        name: [_slim(pin.replace("==", "-"), downloads, draft) for pin in group]
        for name, group in cache.WHEELS.items()
    }


def _slim(release: str, downloads: Path, draft: Path) -> str:
    name = f"wheels/{release}.zip"
    [wheel] = downloads.glob(f"{release}-*.whl")
    with ZipFile(wheel) as whole, ZipFile(draft / name, "w") as slim:
        for entry in whole.infolist():
            if not _UNUSED_IN_WHEELS.search(entry.filename):
                slim.writestr(entry, whole.read(entry), ZIP_DEFLATED)
    return name


def _write_indexes(draft: Path, pyodide: str, webr: str, wheels: dict[str, list[str]]) -> None:
    def sizes(*patterns: str) -> dict[str, int]:
        paths = sorted(path for pattern in patterns for path in draft.glob(pattern))
        return {p.relative_to(draft).as_posix(): p.stat().st_size for p in paths if p.is_file()}

    # `sizes` are of the large files that a start fetches, and so measure its progress.
    index: dict[str, Any] = {
        "python": {"folder": pyodide, "sizes": sizes(f"{pyodide}*.wasm", f"{pyodide}*.zip")},
        "r": {"folder": webr, "sizes": sizes(f"{webr}*.wasm", f"{webr}*.so")},
        "wheels": {name: sizes(*files) for name, files in wheels.items()},
    }
    (draft / cache.INDEX).write_text(json.dumps(index, indent=1), "utf-8")
    (draft / cache.SIZES).write_text(json.dumps(sizes("**/*")), "utf-8")
