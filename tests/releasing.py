"""A small course with numbered items, and the `snippets` command run in it."""

import subprocess
from pathlib import Path

import lxml.html

from tests.building import MKDOCS, Project, environment


def cff(version, more=""):
    author = "authors:\n  - {given-names: Zoë, family-names: Example}\n"
    return f'{author}version: "{version}"\ndate-released: "2030-09-01"\n{more}'


def equations(*labels, front="number: 4"):
    body = "".join(f"$$\n{name} = 1 \\label{{equation-{name}}}\n$$\n\n" for name in labels)
    return f"---\n{front}\n---\n\n# Peaks\n\n## The top {{#top-of-it}}\n\nSome prose.\n\n{body}"


def small_course(folder):
    pages = {"peaks.md": equations("a", "b"), "aside.md": "# Aside\n\n[Go](peaks.md#equation-b)\n"}
    project = Project.of(folder, pages)
    project.write("CITATION.cff", cff("1.0"))
    return project


def snippets(project, *arguments, **variables):
    command = [Path(MKDOCS).with_name("snippets"), *arguments]
    return subprocess.run(
        command, cwd=project.folder, env=environment(**variables), capture_output=True, text=True
    )


def release(project, *options, **variables):
    outcome = snippets(project, "release", *options, **variables)
    assert outcome.returncode == 0, outcome.stderr
    return project


def text_of(project, page, selector):
    """The words in the first element of a class, or at an XPath."""
    path = selector if "/" in selector else f"//*[contains(@class, '{selector}')]"
    found = lxml.html.fromstring(project.html(page)).xpath(path)
    return " ".join(found[0].text_content().split()) if found else None
