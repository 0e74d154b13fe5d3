"""The real site on a local server, and a browser's tab that can reach nothing else."""

import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from snippets.site.browser.runtimes import cache
from snippets.site.publish.chromium import working_browser
from tests.building import Project

FLAGS = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


class Host(ThreadingHTTPServer):
    request_queue_size = 64


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def hosted() -> Iterator[tuple[Browser, str]]:
    """A browser, and the address of the site."""
    if not cache.cached_files():
        raise SystemExit("Run `snippets runtimes` first.")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        handler = partial(Quiet, directory=str(Project.lesson(Path(folder)).build().site))
        with Host(("127.0.0.1", 0), handler) as host:
            threading.Thread(target=host.serve_forever, daemon=True).start()
            browser = playwright.chromium.launch(executable_path=working_browser(), args=FLAGS)
            yield browser, f"http://127.0.0.1:{host.server_port}/"
            host.shutdown()


def visit(browser: Browser, origin: str, address: str) -> Page:
    """A tab with an empty cache."""
    page = browser.new_page()
    page.route(lambda url: not url.startswith((origin, "blob:")), lambda route: route.abort())
    page.goto(origin + address, wait_until="networkidle")
    return page
