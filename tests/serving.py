"""A real `mkdocs serve`, on loopback."""

import socket
import subprocess
import time
import urllib.request
from contextlib import contextmanager, suppress
from html import unescape

from tests.building import MKDOCS, environment

DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@contextmanager
def serving(project, *flags):
    """Yields a function that waits until a page shows some words, and returns the page."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    command = [MKDOCS, "serve", "-a", address, *flags]
    log = (project.folder / "serve.log").open("w")
    with (
        log,
        subprocess.Popen(command, cwd=project.folder, env=environment(), stderr=log) as server,
    ):

        def shows(words, page=""):
            html, deadline = "", time.monotonic() + 60
            while time.monotonic() < deadline and server.poll() is None:
                with (
                    suppress(OSError),
                    DIRECT.open(f"http://{address}/{page}", timeout=60) as reply,
                ):
                    if words in (html := unescape(reply.read().decode())):
                        return html
                time.sleep(0.02)
            log_text = (project.folder / "serve.log").read_text()
            raise AssertionError(f"{words!r} never showed at /{page}:\n{html[-1500:]}\n{log_text}")

        shows.address = f"http://{address}/"
        try:
            yield shows
        finally:
            server.terminate()
