"""The files that a build writes beside the pages that MkDocs writes."""

import logging
from urllib.parse import urljoin, urlsplit

from mkdocs.structure.files import Files
from mkdocs.utils import write_file

from snippets.site.browser import buttons, scripts
from snippets.site.browser.library import library
from snippets.site.browser.public_files import PublicFiles
from snippets.site.browser.runtimes import cache
from snippets.site.citation import Release, page_context
from snippets.site.draft import Draft
from snippets.site.pages import FinishedSite
from snippets.site.publish.font import math_font
from snippets.site.publish.links import inventory
from snippets.site.publish.offline import pages_as_scripts
from snippets.site.publish.search import search_files
from snippets.site.render import numbering
from snippets.site.render.download import executed_notebook
from snippets.site.render.finishing import Targets
from snippets.site.text import plain_text

log = logging.getLogger("mkdocs.plugins.snippets")


class Extras:
    def __init__(
        self, release: Release, public: PublicFiles, files: Files, *, hides_names: bool
    ) -> None:
        self._release, self._public, self._files = release, public, files
        self._hides_names = hides_names
        self._glyphs: set[str] | None = None

    def write(self, site: FinishedSite, drafts: list[Draft], targets: Targets) -> None:
        """These pages' own files, and those that all pages share."""
        files: dict[str, str | bytes] = {**search_files(site), **pages_as_scripts(site)}
        files["assets/snippets.zip"] = library(self._public.project, hides_names=self._hides_names)
        glyphs = {glyph for page in site.pages for glyph in inventory(page.html).glyphs}
        if glyphs != self._glyphs:
            files["assets/math.woff2"], self._glyphs = math_font(glyphs), glyphs
        for draft in drafts:
            own = {draft.folder + n: data for n, data in self._own(draft, site, targets).items()}
            draft.own_files = set(own)
            files |= own
        for name, data in files.items():
            write_file(data.encode() if isinstance(data, str) else data, str(site.folder / name))
        if not buttons.can_run(self._release):
            log.info(
                "The pages have no Run button. To add it, run `snippets runtimes`; it needs npm."
            )
        elif not self._release.is_archive:
            cache.copy_to(site.folder / "runtimes")

    def _own(self, draft: Draft, site: FinishedSite, targets: Targets) -> dict[str, str | bytes]:
        page, release = draft.finished, self._release
        assert page and draft.rendered
        files: dict[str, str | bytes] = {
            **scripts.page_files(page, self._public, release.root),
            **page_context.page_files(page, site.config, release),
        }
        if buttons.can_run(release) and any(code.is_shown for code in page.code):
            files |= buttons.page_files(page, self._public)
        if page.is_notebook:
            files[f"{draft.page.file.name}.ipynb"] = self._notebook(draft, targets)
        return files | draft.rendered.files

    def _notebook(self, draft: Draft, targets: Targets) -> str:
        url = draft.page.url

        def address_of(link: str) -> str:
            parts = urlsplit(link)
            path = (
                None if parts.scheme else parts.path and draft.address_of(parts.path, self._files)
            )
            if not path:
                return link
            # Without a known root, the page's script completes what starts with "./".
            relative = parts._replace(path=f"./{path}").geturl()
            return urljoin(self._release.root + url, relative) if self._release.root else relative

        return executed_notebook(
            draft.documents[-1],
            draft.results,
            lambda reference: plain_text(numbering.link(reference, url, targets.items)),
            address_of,
        )
