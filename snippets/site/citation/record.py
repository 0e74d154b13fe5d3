"""What a citation says, whatever its style or file format."""

import datetime
import unicodedata
from dataclasses import dataclass
from urllib.parse import quote

from snippets.site.citation.edition import Edition


def one_line(text: str) -> str:
    """Compose accents and close up white space: a line break would end an RIS field."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def safe_address(url: str) -> str:
    """A brace or a space would end the address early in BibTeX and in running text."""
    return quote(url, safe="%/:?#[]@!$&'()*+,;=")


def listed(names: list[str], last: str = " and ") -> str:
    """
    >>> listed(["A", "B", "C"]), listed(["A"])
    ('A, B and C', 'A')
    """
    return last.join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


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
    def full_name(self) -> str:
        return " ".join(filter(None, [self.given, self.surname, self.suffix]))

    @property
    def is_single_name(self) -> bool:
        """Whether the name must be kept whole, never inverted or cut to initials."""
        return not (self.given or self.particle or self.suffix)


@dataclass(frozen=True)
class Work:
    """What a CITATION.cff says. Whatever it leaves out is empty."""

    authors: tuple[Author, ...] = ()
    version: str = ""
    date: datetime.date | None = None
    title: str = ""
    doi: str = ""
    url: str = ""
    licences: tuple[str, ...] = ()

    @property
    def doi_url(self) -> str:
        return self.doi and f"https://doi.org/{self.doi}"

    @property
    def byline(self) -> str:
        """What follows the title in a credit, such as ", version 1.0, by Li Ng"."""
        version = self.version and f", version {self.version},"
        return f"{version} by {listed([author.full_name for author in self.authors])}"


@dataclass(frozen=True)
class Release(Work):
    """The version of the site that is being built.

    Attributes:
        originals: The works that the site was adapted from.
        root: The address of the home page, or "" if it is unknown.
        editions: The versions that were released.
        is_archive: Whether this is the build that `snippets release` keeps.
    """

    originals: tuple[Work, ...] = ()
    root: str = ""
    editions: tuple[Edition, ...] = ()
    is_archive: bool = False

    @property
    def kept(self) -> Edition | None:
        """This same version, if its pages were kept."""
        return next((e for e in self.editions if e.is_kept and e.version == self.version), None)

    @property
    def notes(self) -> list[str]:
        """What a reference manager has no field for, or drops from a web page."""
        credits = [f"Adapted from {work.title}{work.byline}" for work in self.originals]
        return [f"Version {self.version}", *credits] if self.version else credits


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
            object.__setattr__(self, "url", safe_address(self.url))

    @property
    def container(self) -> str:
        """The site that holds the page; empty on the home page, whose title names the site."""
        return "" if self.title == self.site else self.site
