import threading
from contextlib import ExitStack
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import sync_playwright

FLAGS = [
    *("--disable-background-networking", "--disable-component-update", "--no-proxy-server"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


class SubPath(SimpleHTTPRequestHandler):
    """Serves the site under /course/ and nowhere else."""

    def translate_path(self, path):
        inside = path.startswith("/course/")
        return super().translate_path(path.removeprefix("/course") if inside else "/nothing")

    def log_message(self, *_):
        pass


@pytest.fixture(scope="package")
def origin(lesson):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SubPath, directory=lesson.site)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/course/"
        server.shutdown()


@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=FLAGS)


@pytest.fixture
def visit(browser, origin):
    """Opens a page. The test fails on any console error, or any request that leaves the site."""
    faults = []

    def refuse(route):
        faults.append(f"request to {route.request.url}")
        route.abort()

    def open_page(path, width=1280, **options):
        size = {"width": width, "height": 800}
        context = contexts.enter_context(browser.new_context(viewport=size, **options))
        context.set_default_timeout(15_000)
        context.route(lambda url: not url.startswith((origin, "file:", "blob:", "data:")), refuse)
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.goto(path if path.startswith("file:") else origin + path)
        return page

    with ExitStack() as contexts:
        yield open_page
    assert faults == []
