"""A page as it was kept, beside the same page today."""

import hashlib
import json
import posixpath
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from snippets.site.citation import Release, content
from snippets.site.citation.edition import Edition, key
from snippets.site.pages import FinishedPage

_SETUP = "setup:"


def setup_digest(page: FinishedPage) -> str:
    """Of the code that is in the page's downloads but not on the page."""
    hidden = [code.code for code in page.code if not code.is_shown]
    return _SETUP + hashlib.sha256(json.dumps(hidden).encode()).hexdigest()[:12]


@dataclass(frozen=True)
class KeptPage:
    edition: Edition
    place: str

    @classmethod
    def at(cls, place: str, release: Release) -> "KeptPage | None":
        """The page that a citation of this version opens, if there is one."""
        if release.kept and not release.is_archive and (found := release.kept.find(place)):
            return cls(release.kept, found)
        return None

    @property
    def citation(self) -> dict[str, Any]:
        """As CSL JSON."""
        text = self.edition.read(f"{unquote(key(self.place))[1:]}citation.json")
        return dict(json.loads(text)[0]) if text else {}

    def differs_from(self, page: FinishedPage, docs: Path) -> bool:
        address = unquote(self.place)[1:] + "index.html" * self.place.endswith("/")
        whole = self.edition.read(address).decode()
        article = whole.partition("<article")[2].partition(">")[2].rpartition("</article>")[0]
        old, new = content.read(article), content.read(page.html)
        digest = self.edition.places[self.place]
        return not (
            content.agree(old.tokens, new.tokens)
            and (not old.bounds or content.agree(old.bounds, new.bounds))
            and (not digest.startswith(_SETUP) or digest == setup_digest(page))
            and len(old.files) == len(new.files)
            and all(
                self._has_the_same(_beside(address, then), _beside(page.path, now), page, docs)
                for then, now in zip(old.files, new.files, strict=True)
            )
        )

    def _has_the_same(self, then: str, now: str, page: FinishedPage, docs: Path) -> bool:
        if (own := page.files.get(now.removeprefix(page.folder))) is not None:
            new = own.encode()
        elif (docs / now).is_file():
            new = (docs / now).read_bytes()
        else:
            return then == now  # the build's own, such as the handout
        old = self.edition.read(then)
        if old.splitlines() == new.splitlines():  # Git may change the ends of lines
            return True
        texts = (list(content.computed(data.decode("utf-8", "replace"))) for data in (old, new))
        return own is not None and content.agree(*texts)


def _beside(page: str, link: str) -> str:
    """The file that a link on this page names, from the site's root."""
    return posixpath.normpath(posixpath.join("/", page, "..", link)).lstrip("/")
