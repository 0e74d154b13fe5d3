"""All the sheets of a build together: what they owe each other, and what they write."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.utils import write_file

from snippets.site import citation, citing
from snippets.site.finished import FinishedSite, Item
from snippets.site.problems import Mistake, Problem
from snippets.site.publish.font import math_font
from snippets.site.publish.links import link_mistakes
from snippets.site.publish.search import search_files
from snippets.site.render import numbering
from snippets.site.render.glossary import Glossary
from snippets.site.sheet import Sheet


class Lesson:
    def __init__(self, config: MkDocsConfig, files: Files, release: citation.Release) -> None:
        self.config, self.files, self.release = config, files, release
        self.sheets: dict[str, Sheet] = {}
        self.nav = Navigation([], [])
        self.general_problems: list[Problem] = []
        self._items: dict[str, list[Item]] = {}
        self._glossary = Glossary()
        self._glyphs: set[str] | None = None

    @property
    def in_order(self) -> list[Sheet]:
        listed = [page.file.src_uri for page in self.nav.pages]
        return [
            self.sheets[uri] for uri in dict.fromkeys([*listed, *self.sheets]) if uri in self.sheets
        ]

    @property
    def problems(self) -> list[Problem]:
        """A page that failed has no labels or anchors, so its own problems come alone."""
        failed = [sheet for sheet in self.in_order if sheet.mistakes]
        sheets = failed or self.in_order
        return [*self.general_problems, *(problem for s in sheets for problem in s.problems)]

    def number(self) -> bool:
        """Gather the labels and the terms. True if they differ from the time before."""
        before = self._items, self._glossary
        stated: dict[str, str] = {}
        for sheet in self.in_order:
            if number := sheet.number:
                if cause := numbering.check_page_number(number, stated.values()):
                    sheet.mistakes.append(Mistake(sheet.document.line_of("number:"), cause))
                stated[sheet.url] = number
        needing = [sheet.url for sheet in self.in_order if sheet.composer.labels]
        numbers = numbering.page_numbers(stated, needing)
        self._items, self._glossary = {}, Glossary()
        for sheet in self.in_order:
            labels = sheet.composer.labels
            sheet.items = numbering.number_items(sheet.url, numbers.get(sheet.url, ""), labels)
            for item in sheet.items:
                self._items.setdefault(item.label, []).append(item)
            if sheet.document.meta.get("glossary"):
                self._glossary = Glossary.read(sheet.skeleton, sheet.url)
        return before != (self._items, self._glossary)

    def finish(self, sheets: list[Sheet]) -> None:
        for sheet in sheets:
            sheet.finish(self._items, self._glossary)
            sheet.page.update_date = citing.update_date(self.release)

    @property
    def finished(self) -> FinishedSite:
        return FinishedSite(self.config, self.release, [s.finished for s in self.in_order])

    def context(self, sheet: Sheet | None) -> dict[str, Any]:
        """What the templates need beyond MkDocs' own context."""
        about = sheet.finished if sheet else None
        return {"about": about} | citing.context(about, self.config, self.release)

    def write_files(self, sheets: list[Sheet]) -> None:
        """Write these sheets' own files, and those that all pages share."""
        files: dict[str, str] = {}
        site_url = self.release.root
        for sheet in sheets:
            own = citing.page_files(sheet.finished, self.config, self.release)
            own |= sheet.composer.files
            if sheet.document.is_notebook:
                own[f"{sheet.file.name}.ipynb"] = sheet.download(self._items, self.files, site_url)
            files |= {sheet.folder + name: text for name, text in own.items()}
            sheet.written = {sheet.folder + name for name in own}
        site = Path(self.config.site_dir)
        files |= search_files(self.finished)
        for name, text in files.items():
            write_file(text.encode(), str(site / name))
        glyphs = {glyph for sheet in self.sheets.values() for glyph in sheet.survey.glyphs}
        if glyphs != self._glyphs:
            write_file(math_font(glyphs), str(site / "assets/math.woff2"))
            self._glyphs = glyphs

    def link_problems(self) -> list[Problem]:
        sheets = {sheet.file.dest_uri: sheet for sheet in self.sheets.values()}
        assets = {f.dest_uri for f in self.files if not f.inclusion.is_excluded()}
        written = {*assets, *sheets, *self.config.theme.static_templates}
        written.update(*(sheet.written for sheet in sheets.values()))
        site_path = urlsplit(self.config.site_url or "/").path
        return [
            sheet.document.problem(mistake)
            for sheet in self.in_order
            for mistake in link_mistakes(sheet, sheets, written, site_path)
        ]
