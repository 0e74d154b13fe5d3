"""The MkDocs plugin, which hands each event to the build or the preview."""

import errno
import gc
import signal
import sys
import threading
from functools import cached_property
from typing import TYPE_CHECKING, Any

from jinja2 import Environment
from mkdocs.config import config_options
from mkdocs.config.base import Config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import MkDocsException
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page

from snippets.site.run.pool import Pool

if TYPE_CHECKING:
    from snippets.site.build import Build
    from snippets.site.preview.server import Preview

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class Options(Config):
    time_limit = config_options.Type((int, float), default=60)
    pdf = config_options.Type(bool, default=False)
    handout_skips = config_options.ListOfItems(config_options.Type(str), default=[])
    publish_names = config_options.Type(bool, default=False)
    run_files = config_options.ListOfItems(config_options.Type(str), default=[])


class SnippetsPlugin(BasePlugin[Options]):
    """The builder is imported only once the pool has begun to warm up on another core."""

    _build: "Build"
    _preview: "Preview | None" = None

    @cached_property
    def _pool(self) -> Pool:
        gc.set_threshold(50_000)  # a build mostly allocates what it keeps
        return Pool()

    def on_startup(self, *, command: str, dirty: bool) -> None:
        if command == "serve":
            self._start_preview()
        if threading.current_thread() is threading.main_thread():
            # Being told to stop then cleans up as Ctrl-C does.
            signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))

    def _start_preview(self) -> "Preview":
        pool = self._pool
        from snippets.site.preview.server import Preview

        self._preview = Preview(pool)
        return self._preview

    @event_priority(100)
    def on_config(self, config: MkDocsConfig) -> None:
        pool = self._pool
        from snippets.site.build import Build

        self._build = Build(config, dict(self.config), pool, is_preview=bool(self._preview))
        if self._preview:
            self._preview.begin(self._build)

    @event_priority(-100)
    def on_files(self, files: Files, /, **_: Any) -> Files:
        return self._build.choose_files(files)

    @event_priority(-100)
    def on_nav(self, nav: Navigation, /, **_: Any) -> None:
        self._build.check_nav(nav)

    def on_pre_page(self, page: Page, /, **_: Any) -> None:
        self._build.read(page)

    def on_page_read_source(self, /, *, page: Page, **_: Any) -> str:
        return self._build.drafts[page.file.src_uri].source.markdown

    @event_priority(100)
    def on_page_markdown(self, markdown: str, /, *, page: Page, **_: Any) -> None:
        page.meta.update(self._build.drafts[page.file.src_uri].source.meta)

    @event_priority(100)
    def on_env(self, env: Environment, /, **_: Any) -> None:
        self._build.prepare_templates(env)
        self._build.assemble(self._build.in_order)

    def on_template_context(self, context: Any, /, **_: Any) -> None:
        context.update(self._build.template_context(None))

    @event_priority(100)
    def on_page_context(self, context: Any, /, *, page: Page, **_: Any) -> None:
        context.update(self._build.template_context(page))

    @event_priority(-100)
    def on_post_page(self, output: str, /, **_: Any) -> str:
        return self._build.last_touch(output)

    @event_priority(-100)
    def on_post_build(self, **_: Any) -> None:
        problems = self._build.write_and_check(self._build.in_order)
        if self._preview:
            self._preview.end(problems)
        else:
            self._build.publish(problems)

    def on_serve(self, server: LiveReloadServer, /, **_: Any) -> None:
        # `mkdocs serve --clean` starts as a plain build, and is a preview from here on.
        (self._preview or self._start_preview()).attach(server, self._build)

    def on_build_error(self, *, error: Exception | None = None) -> None:
        if hasattr(self, "_build"):
            self._build.discard()
        if isinstance(error, OSError) and error.errno in _NO_ROOM:
            raise MkDocsException(f"There is no room to write the site: {error.strerror}.")

    def on_shutdown(self) -> None:
        self._pool.close()
        gc.freeze()  # spares a last collection of everything
        self.on_build_error()
