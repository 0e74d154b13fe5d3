"""A released version, as it lies in a course's `editions/` folder.

Each has a list of what readers could cite in it, in UTF-8, with a line for each place:

    /lesson/arg-max/ setup:5f0c2a9e41d7
    /lesson/arg-max/#top-of-the-curve
    /lesson/arg-max/#equation-estimate equation 4.1

After a page may come a digest of its setup code; one without `setup:` is ignored. A version that
is *kept* is `VERSION.zip`: the built site, with that list in it. One that is *held* is the list
alone, `VERSION.txt`. Its citations lead to the site's ordinary addresses, which must therefore
stay. `kept.txt` names each kept version on a line, so that a build can tell when a zip is missing.
"""

import re
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from zipfile import BadZipFile, ZipFile

FOLDER = "editions"
LIST = "addresses.txt"
REGISTER = "kept.txt"
VERSION = re.compile(r"(?=.*[0-9])[A-Za-z0-9]+([._+-][A-Za-z0-9]+)*")
DAMAGE = (OSError, BadZipFile, zlib.error, EOFError, KeyError, UnicodeDecodeError)


@dataclass(frozen=True)
class Edition:
    path: Path
    places: Mapping[str, str] = field(compare=False)

    @property
    def version(self) -> str:
        return self.path.stem

    @property
    def is_kept(self) -> bool:
        return self.path.suffix == ".zip"

    @property
    def name(self) -> str:
        """What a message calls the file."""
        return f"{FOLDER}/{self.path.name}"

    def find(self, place: str) -> str | None:
        """This edition's form of a place, which may have been built with other endings."""
        return self._by_key.get(key(place))

    def read(self, name: str) -> bytes:
        """A file of a kept version, or nothing. Damage is reported when it is unpacked."""
        try:
            with ZipFile(self.path) as archive:
                return archive.read(name)
        except DAMAGE:
            return b""

    @cached_property
    def _by_key(self) -> dict[str, str]:
        return {key(place): place for place in self.places}


def key(place: str) -> str:
    """A place, whether or not the site is built with directory URLs.

    >>> {key(place) for place in ("/a/#b", "/a.html#b", "/a/index.html#b")}
    {'/a/#b'}
    """
    return re.sub(r"(/index)?\.html(?=#|$)", "/", place, count=1)


def prefix(version: str) -> str:
    """Where a kept version is published, as seen from the site's root."""
    return f"v/{version}/"


def edition_files(folder: Path) -> list[Path]:
    """Oldest first, if the versions are numbered in the usual way."""
    found = [*folder.glob("*.zip"), *folder.glob("*.txt")]
    return sorted(
        (path for path in found if VERSION.fullmatch(path.stem)),
        key=lambda path: re.sub(r"\d+", lambda digits: digits[0].zfill(12), path.name),
    )


def registered(folder: Path) -> list[str]:
    """The versions that were kept, whether or not their files are still there."""
    path = folder / REGISTER
    return path.read_text("utf-8-sig", errors="replace").split() if path.exists() else []


def read_edition(path: Path) -> Edition:
    try:
        if path.suffix == ".zip":
            with ZipFile(path) as archive:
                return Edition(path, read_list(archive.read(LIST)))
        return Edition(path, read_list(path.read_bytes()))
    except DAMAGE as error:
        raise ValueError(damaged(error)) from None


def damaged(error: Exception) -> str:
    return f"the file is damaged ({error}). Restore it from version control or a backup."


def read_list(content: bytes) -> dict[str, str]:
    places = {}
    for number, line in enumerate(content.decode("utf-8-sig").splitlines(), start=1):
        if words := line.split():
            if not words[0].startswith("/"):
                raise ValueError(f'line {number} is not an address, which starts with "/".')
            places[words[0]] = " ".join(words[1:])
    return places


def write_list(places: Mapping[str, str]) -> bytes:
    return "".join(f"{p} {places[p]}".rstrip() + "\n" for p in sorted(places)).encode()
