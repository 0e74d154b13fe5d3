"""Real MkDocs projects in scratch folders, and real builds of them."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import lxml.html
import pytest

from snippets.site.text import plain_text

ROOT = Path(__file__).parents[1]
MKDOCS = str(Path(sys.executable).with_name("mkdocs"))
SITE_URL = "https://example.org/course/"


def unless_quick():
    if os.environ.get("QUICK"):
        pytest.skip("`make check` leaves out browsers and whole builds")


def environment(**variables):
    """For a build, or for a command that may start one."""
    unless_quick()
    ours = ("SITE_URL", "SNIPPETS_", "SOURCE_DATE_EPOCH", "PYTHONDONTWRITEBYTECODE")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    return inherited | {"NO_MKDOCS_2_WARNING": "1"} | {k: str(v) for k, v in variables.items()}


def block(code, options=""):
    return f'```python exec="on" {options}\n{code}\n```\n'


def cases(name):
    """The pages in tests/site/cases/NAME.txt, each with what is expected of it."""
    parts = re.split(r"(?m)^%%% (.*)\n", (ROOT / f"tests/site/cases/{name}.txt").read_text("utf-8"))
    return {parts[i]: (parts[i + 1], parts[i + 3].strip()) for i in range(1, len(parts), 4)}


def entry(report, place):
    """The part of a build's report that names this place."""
    found = [part for part in report.split("\n\n") if re.search(rf"{re.escape(place)}\b", part)]
    others = [part for part in report.split("\n\n") if place.partition(":")[0] in part]
    assert found, f"{place} is not in {others or report[:500]}"
    return found[0]


class Project:
    def __init__(self, folder):
        self.folder, self.site = folder, folder / "site"

    @classmethod
    def of(cls, folder, pages):
        """Our mkdocs.yml less its nav, around other pages."""
        project = cls(folder)
        settings = (ROOT / "mkdocs.yml").read_text("utf-8").partition("\nnav:")[0]
        project.write("mkdocs.yml", settings)
        for name, text in ({"index.md": "# Home\n"} | pages).items():
            project.write(f"docs/{name}", text)
        return project

    @classmethod
    def lesson(cls, folder):
        shutil.copytree(ROOT / "docs", folder / "docs")
        for name in ("mkdocs.yml", "CITATION.cff"):
            shutil.copy(ROOT / name, folder)
        return cls(folder)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def replace(self, name, old, new):
        text = (self.folder / name).read_text("utf-8")
        assert old in text
        self.write(name, text.replace(old, new))

    def attempt(self, *flags, **variables):
        return subprocess.run(
            [MKDOCS, "build", "-q", *flags],
            cwd=self.folder,
            env=environment(**variables),
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )

    def build(self, *flags, **variables):
        outcome = self.attempt(*flags, **variables)
        assert outcome.returncode == 0, outcome.stderr
        return self

    def failure(self, *flags, **variables):
        """What a build that must fail says."""
        outcome = self.attempt(*flags, **variables)
        assert outcome.returncode != 0
        assert "Traceback" not in outcome.stderr
        return outcome.stderr

    def html(self, page=""):
        return (self.site / page / "index.html").read_text("utf-8")

    def article(self, page=""):
        """A page's own content, without the citation box and the links to its neighbours."""
        article = lxml.html.fromstring(self.html(page)).find(".//article")
        for name in ("cite", "turn", "headerlink", "code-files"):
            for extra in article.xpath(f".//*[@class='{name}']"):
                extra.drop_tree()
        return article

    def text(self, page=""):
        html = lxml.html.tostring(self.article(page), encoding="unicode")
        return plain_text(re.sub(r"</(td|th|text)>", r" \g<0>", html))

    def pages(self):
        found = (path.parent.relative_to(self.site) for path in self.site.rglob("index.html"))
        return sorted(f"{path.as_posix()}/".removeprefix("./") for path in found)

    def contents(self):
        files = (path for path in self.site.rglob("*") if path.is_file())
        return {path.relative_to(self.site).as_posix(): path.read_bytes() for path in files}


def source_pages():
    """The address of each of the lesson's pages."""
    sources = [*(ROOT / "docs").rglob("*.md"), *(ROOT / "docs").rglob("*.py")]
    names = (path.relative_to(ROOT / "docs").with_suffix("").as_posix() for path in sources)
    return sorted(f"{name}/".replace("index/", "") for name in names)


PAGES = source_pages()
LESSON_PAGES = [page for page in PAGES if page.startswith("lesson/")]
RELATED_PAGES = [page for page in PAGES if page.startswith("related/")]
