import re
import subprocess
from pathlib import Path

import pytest
from pypdf import PdfReader

from tests.building import MKDOCS, SITE_URL, Project, block, environment
from tests.reference_values import K, N


def export(project, *options, **variables):
    command = [Path(MKDOCS).with_name("snippets"), "pdf", *options]
    settings = environment(**variables)
    return subprocess.run(command, cwd=project.folder, env=settings, capture_output=True, text=True)


def pages(path):
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]


@pytest.fixture(scope="module")
def with_handouts(chromium, tmp_path_factory):
    project = Project.lesson(tmp_path_factory.mktemp("handout"))
    return project.build(SNIPPETS_PDF="true", SITE_URL=SITE_URL)


def test_the_contents_point_at_numbered_pages(with_handouts):
    contents, *rest = pages(with_handouts.site / "handout.pdf")
    for title in ("The arg max", "Concavity", "Posterior distributions"):
        number = int(re.search(rf"{title} (\d+)", contents)[1])
        assert title in rest[number - 2][:60]
        assert rest[number - 2].startswith(f"{number} ")


def test_the_handout_has_real_text_both_languages_and_opened_boxes(with_handouts):
    text = " ".join(pages(with_handouts.site / "handout.pdf"))
    for words in ("178.65", f"{K:,}", f"{N:,}", "np.argmax", "which.max", "IID stands for"):
        assert words in text
    assert not re.search("Worked solution|Hunt for the top:|Authoring|Not quite", text)
    assert "Worked solution" in " ".join(pages(with_handouts.site / "handout-solutions.pdf"))


def test_the_site_links_the_handout_only_if_it_has_one(with_handouts, lesson):
    assert 'href="../../handout.pdf"' in with_handouts.html("lesson/pmf")
    assert "handout.pdf" not in lesson.html("lesson/pmf")


def test_the_command_exports_fresh_numbers_reproducibly(chromium, tmp_path):
    project = Project.of(tmp_path, {"index.md": "# T\n\n" + block("print(6 * 7)")})
    for name in ("one.pdf", "two.pdf"):
        assert export(project, "-o", name).returncode == 0
    assert "42" in pages(tmp_path / "one.pdf")[1]
    assert (tmp_path / "one.pdf").read_bytes() == (tmp_path / "two.pdf").read_bytes()
    assert not project.site.exists()


def test_without_chromium_the_command_says_how_to_get_it(tmp_path):
    outcome = export(Project.of(tmp_path, {}), CHROMIUM="no-such-browser")
    assert outcome.returncode == 1
    assert "apt install chromium" in outcome.stderr
