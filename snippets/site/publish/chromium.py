"""Finding a Chromium that starts, and printing a page with it."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

_NAMES = (
    *("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "msedge"),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
)
_FLAGS = (
    *("--headless", "--disable-gpu", "--no-first-run", "--no-pdf-header-footer"),
    *("--generate-pdf-document-outline", "--disable-background-networking", "--disable-sync"),
    *("--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND"),
)
_ADVICE = (
    "Install it (`apt install chromium` on Debian), or Google Chrome, "
    "or set CHROMIUM to the path of either."
)
_SECONDS_TO_START, _SECONDS_TO_PRINT = 60, 300


class BrowserError(ValueError):
    """No browser could print the page."""


def working_browser() -> str:
    """The first browser that can print a file. A lone one is not tried in advance."""
    browsers = list(_installed())
    if not browsers:
        raise BrowserError(f"The PDF is printed by Chromium, which was not found. {_ADVICE}")
    if len(browsers) == 1:
        return browsers[0]
    failures = []
    for browser in browsers:
        try:
            _print(browser, "about:blank", _SECONDS_TO_START)
            return browser
        except BrowserError as error:
            failures.append(str(error))
    raise BrowserError("\n".join([f"No Chromium here can start. {_ADVICE}", *failures]))


def print_page(browser: str, page: Path) -> bytes:
    return _print(browser, page.as_uri(), _SECONDS_TO_PRINT)


def _installed() -> Iterator[str]:
    names = [os.environ["CHROMIUM"]] if os.environ.get("CHROMIUM") else _NAMES
    found = filter(None, map(shutil.which, names))
    yield from {os.path.realpath(path): path for path in found}.values()


def _print(browser: str, address: str, seconds: float) -> bytes:
    # Chromium refuses to start as root with its sandbox on.
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        pdf = Path(scratch, "printed.pdf")
        places = [f"--user-data-dir={scratch}", f"--print-to-pdf={pdf}", address]
        try:
            printing = subprocess.run(
                [browser, *_FLAGS, *as_root, *places], capture_output=True, timeout=seconds
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            cause = getattr(error, "strerror", f"no answer in {seconds} s")
            raise BrowserError(f"{browser} printed no PDF: {cause}.") from None
        if not pdf.exists():
            said = printing.stderr.decode(errors="replace").strip()[-1000:]
            raise BrowserError(f"{browser} printed no PDF. It said: {said}")
        return pdf.read_bytes()
