"""What a citation says, whatever its style or file format."""

import datetime
import unicodedata
from dataclasses import dataclass
from urllib.parse import quote


def one_line(text: str) -> str:
    """Compose accents and close up white space: a line break would end an RIS field."""
    return " ".join(unicodedata.normalize("NFC", text).split())


@dataclass(frozen=True)
class Author:
    """A person, or a group whose whole name is in ``family``."""

    family: str
    given: str = ""
    particle: str = ""
    suffix: str = ""

    @property
    def surname(self) -> str:
        """The family name with its particle, as in "van der Berg"."""
        return f"{self.particle} {self.family}".strip()

    @property
    def is_single_name(self) -> bool:
        """Whether the name must be kept whole, never inverted or cut to initials."""
        return not (self.given or self.particle or self.suffix)


@dataclass(frozen=True)
class Release:
    """What every page of one edition of the site shares."""

    authors: tuple[Author, ...]
    version: str
    date: datetime.date


@dataclass(frozen=True)
class Record:
    """One page. Titles are plain text; ``url`` is None if the site has no known address."""

    release: Release
    title: str
    site: str
    url: str | None
    slug: str
    language: str

    def __post_init__(self) -> None:
        object.__setattr__(self, "site", one_line(self.site))
        object.__setattr__(self, "title", one_line(self.title) or self.site)
        if self.url:
            # A brace or a space would end the address early in BibTeX and in running text.
            object.__setattr__(self, "url", quote(self.url, safe="%/:?#[]@!$&'()*+,;="))

    @property
    def container(self) -> str:
        """The site that holds the page; empty on the home page, whose title names the site."""
        return "" if self.title == self.site else self.site
