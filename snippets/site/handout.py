"""The lesson as one PDF, printed by Chromium."""

import io
import os
import posixpath
import re
import shutil
import subprocess
import sys
import tempfile
from fnmatch import fnmatch
from pathlib import Path
from urllib.parse import urljoin, urlsplit

import lxml.html
from click import ClickException
from jinja2 import Environment
from mkdocs.exceptions import PluginError
from pypdf import PdfReader, PdfWriter

from snippets.site import citing
from snippets.site.finished import FinishedPage, FinishedSite
from snippets.site.text import parse

_BROWSERS = (
    *("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "msedge"),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
)
_NO_BROWSER = (
    "The PDF is printed by Chromium, which was not found. Install it (`apt install chromium` on "
    "Debian), or Google Chrome, or set CHROMIUM to the path of either."
)
_FLAGS = (
    *("--headless", "--disable-gpu", "--no-first-run", "--no-pdf-header-footer"),
    *("--generate-pdf-document-outline", "--disable-background-networking", "--disable-sync"),
    *("--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND"),
)


def find_chromium() -> str | None:
    names = [os.environ["CHROMIUM"]] if os.environ.get("CHROMIUM") else _BROWSERS
    return next(filter(None, map(shutil.which, names)), None)


def _file_name(*, solutions: bool) -> str:
    return "handout-solutions.pdf" if solutions else "handout.pdf"


def export(config_file: Path, output: Path, *, solutions: bool) -> None:
    """Build the site afresh, so that the handout has today's numbers, and keep its PDF."""
    if not find_chromium():
        raise ClickException(_NO_BROWSER)
    if not output.resolve().parent.is_dir():
        raise ClickException(f"There is no folder {output.parent} to write {output.name} in.")
    with tempfile.TemporaryDirectory() as site:
        command = [sys.executable, "-m", "mkdocs", "build", "-q", "-f", str(config_file)]
        if subprocess.call([*command, "-d", site], env=os.environ | {"SNIPPETS_PDF": "true"}):
            raise ClickException("The site did not build, so no handout was written.")
        handout = Path(site, _file_name(solutions=solutions))
        if not handout.exists():
            raise ClickException("Set `pdf: !ENV [SNIPPETS_PDF, false]` for the snippets plugin.")
        shutil.copyfile(handout, output)


def write_handouts(site: FinishedSite, env: Environment, skips: list[str]) -> None:
    """Write the handout into the site, with and without its solutions."""
    pages = [s for s in site.pages if not any(fnmatch(s.source, p) for p in skips)]
    if not pages:
        raise PluginError("handout_skips leaves no page for the handout.")
    names = {page.path: f"part{number}" for number, page in enumerate(pages)}
    folder = site.folder
    source = folder / "handout-source.html"
    for solutions in (False, True):
        parts = [
            (names[page.path], page, _part(page, names, solutions=solutions)) for page in pages
        ]
        context = citing.context(pages[0], site.config, site.release) | {
            "config": site.config,
            "solutions": solutions,
        }
        stylesheet = (
            next(folder.glob("assets/stylesheets/main.*.css")).relative_to(folder).as_posix()
        )
        # The first printing finds where each part starts, and the second puts that in the contents.
        starts: dict[str, int] = {}
        for _ in range(2):
            template = env.get_template("handout.html")
            html = template.render(context, parts=parts, starts=starts, stylesheet=stylesheet)
            source.write_text(html, "utf-8")
            pdf = _print(source)
            starts = {
                name.lstrip("/"): (pdf.get_destination_page_number(destination) or 0) + 1
                for name, destination in pdf.named_destinations.items()
            }
        writer = PdfWriter(clone_from=pdf)
        writer.metadata = {"/Title": site.config.site_name}  # drops the time of printing
        writer.write(folder / _file_name(solutions=solutions))
    source.unlink()


def _part(page: FinishedPage, names: dict[str, str], *, solutions: bool) -> str:
    """A page's content, with ids and links made to work inside one document."""
    prefix = names[page.path]
    root = parse(page.html)
    unwanted = ".//*[@class='explorer'] | .//*[@data-verdict] | .//a[@class='download']"
    for element in root.xpath(unwanted + ("" if solutions else " | .//*[@class='solution']")):
        element.drop_tree()
    for element in root.iter(lxml.html.etree.Element):
        for name in {"id", "for", "name", "aria-labelledby"} & set(element.attrib):
            element.set(name, f"{prefix}-{element.get(name)}")
        for name in {"clip-path", "style"} & set(element.attrib):
            element.set(name, element.get(name).replace("url(#", f"url(#{prefix}-"))
        if element.tag == "details":
            element.set("open", "")
        if (source := element.get("src")) and not urlsplit(source).scheme:
            element.set("src", posixpath.normpath(f"{page.path}/../{source}"))
        if (link := element.attrib.pop("href", None)) and (new := _relink(link, page, names)):
            element.set("href", new)
    return str(lxml.html.tostring(root, encoding="unicode"))


def _relink(link: str, page: FinishedPage, names: dict[str, str]) -> str | None:
    parts = urlsplit(link)
    if parts.scheme:
        return link
    path = re.sub(r"/$", "/index.html", urljoin(f"/{page.path}", parts.path))[1:]
    if path in names:
        return f"#{names[path]}-{parts.fragment}".removesuffix("-")
    return urljoin(page.canonical_url, link) if page.canonical_url else None


def _print(page: Path) -> PdfReader:
    if not (chromium := find_chromium()):
        raise PluginError(_NO_BROWSER)
    # Chromium refuses to start as root with its sandbox on.
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        pdf = Path(scratch, "handout.pdf")
        places = [f"--user-data-dir={scratch}", f"--print-to-pdf={pdf}", page.as_uri()]
        command = [chromium, *_FLAGS, *as_root, *places]
        printing = subprocess.run(command, capture_output=True, text=True, timeout=300)
        if not pdf.exists():
            raise PluginError(f"Chromium printed no PDF. It said:\n{printing.stderr[-1000:]}")
        return PdfReader(io.BytesIO(pdf.read_bytes()))
