"""Python and R for the browser: their pins, the per-user cache, and the copy in a site."""

import json
import os
import shutil
import zlib
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

PYODIDE = "314.0.8"
WEBR = "0.6.1"
# The wheels must be built for the Python in that Pyodide.
PYTHON, PLATFORM = "3.14", "pyemscripten_2026_0_wasm32"
# Only numpy is loaded with Python. A script asks for another group by its name.
# Kept editions run on these too, so a group that a release has used is never removed.
WHEELS = {
    "numpy": ["numpy==2.6.0"],
    "workbooks": ["python_calamine==0.12.0"],
    "xlsx": ["openpyxl==3.1.5", "et_xmlfile==2.0.0"],  # for editions kept with 2.0.0
    "encodings": ["beautifulsoup4==4.15.0", "soupsieve==4.1.6", "typing_extensions==4.16.0"],
}
# The notice and the licences, which go wherever the runtimes go.
LEGAL = Path(__file__).with_name("legal")
INDEX = "current.json"
SIZES = ".sizes.json"
_LAYOUT = 1  # raise it when the same pins are to be unpacked differently


def folder() -> Path:
    """Where these pins are kept, whether or not they have been fetched."""
    home = os.environ.get("SNIPPETS_RUNTIMES") or user_cache_path("mle-lesson", appauthor=False)
    pins = json.dumps([PYODIDE, WEBR, PLATFORM, WHEELS, _LAYOUT])
    return Path(home, f"runtimes-{zlib.crc32(pins.encode()):08x}")


def cached_files() -> list[str]:
    """The cache's files, or none at all if any is missing or has changed its size."""
    kept = folder()
    try:
        sizes: dict[str, int] = json.loads((kept / SIZES).read_bytes())
        is_whole = all((kept / name).stat().st_size == size for name, size in sizes.items())
    except (OSError, ValueError):
        return []
    return list(sizes) if is_whole else []


@cache
def is_whole() -> bool:
    """As it was when first asked, so that all the pages of a build or a preview agree."""
    return bool(cached_files())


def copy_to(target: Path) -> None:
    """Put the runtimes in a site, as hard links where the disk allows: they are 60 MB."""
    if (target / INDEX).exists():
        return
    shutil.copytree(LEGAL, target, copy_function=shutil.copyfile, dirs_exist_ok=True)
    kept, names = folder(), cached_files()
    for parent in {(target / name).parent for name in names}:
        parent.mkdir(parents=True, exist_ok=True)
    for name in sorted(names, key=INDEX.__eq__):
        (target / name).unlink(missing_ok=True)
        try:
            (target / name).hardlink_to(kept / name)
        except OSError:
            shutil.copyfile(kept / name, target / name)
