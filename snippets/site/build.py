"""A build, with its steps in order. `mkdocs build` and the preview both take them."""

import logging
from pathlib import Path
from typing import Any

from jinja2 import Environment
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.utils import CountHandler, clean_directory

from snippets.site.browser import buttons
from snippets.site.browser.public_files import PublicFiles
from snippets.site.citation import changes, page_context, releasing
from snippets.site.draft import Draft
from snippets.site.drafter import Drafter
from snippets.site.mkdocs import patches, settings, theme_settings
from snippets.site.pages import FinishedSite
from snippets.site.problems import Problem, report
from snippets.site.publish import checks
from snippets.site.publish.extras import Extras
from snippets.site.publish.offline import module_as_url
from snippets.site.publish.staging import Staging
from snippets.site.render import finishing
from snippets.site.run.pool import Pool
from snippets.site.text import without_comments

log = logging.getLogger("mkdocs.plugins.snippets")


class Build:
    env: Environment

    def __init__(
        self, config: MkDocsConfig, options: dict[str, Any], pool: Pool, *, is_preview: bool
    ) -> None:
        self.config, self.project = config, settings.project(config)
        self.files, self.nav = Files([]), Navigation([], [])
        self._options, self._is_preview = options, is_preview
        self._release, self._site_problems = page_context.release(config)
        self._site_problems += theme_settings.unsupported(config)

        settings.apply(config)
        patches.apply(config)
        self._hides_names = not options["publish_names"]
        self._drafter = Drafter(config, pool, options["time_limit"], hides_names=self._hides_names)
        self.drafts = self._drafter.drafts
        self._warnings = CountHandler(level=logging.WARNING)
        self._warnings.addFilter(lambda record: record.name != log.name)
        if config.strict:
            patches.count_warnings_with(self._warnings)
        self._staging = None if is_preview else Staging(Path(config.site_dir))
        if self._staging:
            config.site_dir = str(self._staging.folder)
        clean_directory(config.site_dir)  # even under --dirty, which would leave old pages

    @property
    def in_order(self) -> list[Draft]:
        listed = [page.file.src_uri for page in self.nav.pages]
        return [
            self.drafts[uri] for uri in dict.fromkeys([*listed, *self.drafts]) if uri in self.drafts
        ]

    # 1. Read, and 2. Run: a page's code runs in the background while the next page is read.

    def choose_files(self, files: Files) -> Files:
        self.files = self._drafter.files = settings.with_notebooks(files, self.config)
        settings.exclude_leftovers(self.files, self.config)
        docs = Path(self.config.docs_dir)
        public = PublicFiles(self.project, docs, self.files, self._options["run_files"])
        self._drafter.is_public = public.has if buttons.can_run(self._release) else None
        self._extras = Extras(self._release, public, self.files, hides_names=self._hides_names)
        return self.files

    def check_nav(self, nav: Navigation) -> None:
        self.nav = nav
        self._site_problems += settings.missing_from_nav(nav.items, self.config)

    def read(self, page: Page) -> None:
        self._drafter.read(page)

    # 3. Render

    def assemble(self, drafts: list[Draft]) -> list[Draft]:
        """Render and finish these pages. Returns them with any others that changed with them."""
        # Notebooks finish last, so the other pages are rendered while they run.
        for draft in sorted(drafts, key=lambda draft: draft.source.is_notebook):
            self._drafter.render(draft)
            for warning in draft.problems(draft.warnings, self.project):
                log.warning(report([warning]))
        before, self._drafter.targets = self._drafter.targets, finishing.gather(self.in_order)
        if before != self._drafter.targets:
            drafts = self.in_order
        date = page_context.update_date(self._release)
        for draft in drafts:
            finishing.finish(draft, self._drafter.targets, self.files)
            draft.page.update_date = date
        if not self._is_preview and (problems := self._problems()):
            raise PluginError(report(problems))
        return drafts

    def prepare_templates(self, env: Environment) -> None:
        self.env = env
        env.globals.update(
            has_pdf=self._options["pdf"] and not self._is_preview,
            from_folder=not self.config.use_directory_urls,
            module_as_url=lambda path: module_as_url(Path(self.config.docs_dir, path)),
        )

    def template_context(self, page: Page | None) -> dict[str, Any]:
        """What the templates need beyond MkDocs' own context."""
        self._drafter.on_show = draft = self.drafts.get(page.file.src_uri) if page else None
        about = draft.finished if draft else None
        running = buttons.context(about, self._release) if about else None
        citing = page_context.context(about, self.config, self._release)
        return {"about": about, "running": running} | citing

    def last_touch(self, html: str) -> str:
        """A blog cuts its excerpts at a comment, so theirs can go only now."""
        return without_comments(html)

    # 4. Publish

    def write_and_check(self, drafts: list[Draft]) -> list[Problem]:
        """Write these pages' own files and those that all share, and check the whole site."""
        if problems := self._problems():
            return problems
        site = self._site
        self._extras.write(site, drafts, self._drafter.targets)
        releasing.publish(site)
        problems = checks.finished_pages(site, self.drafts, self.files)
        problems += page_context.problems(site) + changes.problems(site)
        if self._warnings.counts:
            self._warnings.counts.clear()
            problems.append(Problem("mkdocs", "strict mode allows no warning; see the log"))
        return problems

    def publish(self, problems: list[Problem]) -> None:
        """Only a whole site with no problem takes the place of the last."""
        if problems:
            raise PluginError(report(problems))
        if self._options["pdf"]:
            from snippets.site.publish.handout import write_handouts

            write_handouts(self._site, self.env, self._options["handout_skips"])
        assert self._staging
        self._staging.publish()
        self.config.site_dir = str(self._staging.site)
        log.info(f"Published to {self.config.site_dir}")
        self.discard()

    def discard(self) -> None:
        if self._staging:
            self._staging.discard()

    @property
    def _site(self) -> FinishedSite:
        pages = [draft.finished for draft in self.in_order if draft.finished]
        return FinishedSite(self.config, self._release, pages)

    def _problems(self) -> list[Problem]:
        return [*self._site_problems, *checks.drafts(self.in_order, self.project)]
