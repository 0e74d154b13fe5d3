import re
import shutil
import threading
from contextlib import ExitStack
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from tests.building import ROOT, Project

SAMPLER_SETTINGS = """repo_url: https://github.com/example/course
extra:
  social:
    - {icon: fontawesome/brands/mastodon, link: "https://example.org/@me", name: Our news}
"""
FLAGS = [
    *("--disable-background-networking", "--disable-component-update", "--no-proxy-server"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


def elsewhere(origin):
    """As a pattern, which unlike a function lets the site's own requests go by at full speed."""
    return re.compile(f"^(?!{re.escape(origin)}|file:|blob:|data:)")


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


@pytest.fixture(scope="package")
def sampler(tmp_path_factory):
    """A small course that uses what the lesson does not, as the address of its folder."""
    project = Project(tmp_path_factory.mktemp("sampler"))
    shutil.copytree(Path(__file__).with_name("sampler"), project.folder, dirs_exist_ok=True)
    for name in ("CITATION.cff", "mkdocs.yml"):
        project.write(name, (ROOT / name).read_text("utf-8").partition("\nnav:")[0])
    project.replace("mkdocs.yml", "\ntheme:\n", f"\n{SAMPLER_SETTINGS}theme:\n  logo: logo.svg\n")
    return project.build("--no-directory-urls").site.as_uri() + "/"


@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=FLAGS)


@pytest.fixture
def visit(browser, origin):
    """Opens a page. The test fails on any request that leaves the site, and on any console error
    but one about an address that has `failing` in it."""
    faults = []

    def refuse(route):
        faults.append(f"request to {route.request.url}")
        route.abort()

    def open_page(path, width=1280, *, failing=None, **options):
        size = {"width": width, "height": 800}
        context = contexts.enter_context(browser.new_context(viewport=size, **options))
        context.set_default_timeout(15_000)
        context.route(elsewhere(origin), refuse)
        page = context.new_page()

        def note(message):
            if message.type == "error" and not (failing and failing in message.location["url"]):
                faults.append(message.text)

        page.on("console", note)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.goto(path if path.startswith("file:") else origin + path)
        return page

    with ExitStack() as contexts:
        yield open_page
    assert faults == []
