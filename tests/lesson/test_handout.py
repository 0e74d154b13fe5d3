import os
import re

import pytest
from pypdf import PdfReader

from tests.building import SITE_URL, Project, block
from tests.paper import WIDE_PAGE, placed_words, total
from tests.reference_values import K, N
from tests.releasing import release, small_course, snippets


def export(project, *options, **variables):
    return snippets(project, "pdf", *options, **variables)


def pages(path):
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]


@pytest.fixture(scope="module")
def with_handouts(chromium, tmp_path_factory):
    project = Project.lesson(tmp_path_factory.mktemp("handout"))
    return project.build(SNIPPETS_PDF="true", SITE_URL=SITE_URL)


def test_the_contents_point_at_numbered_pages(with_handouts):
    contents, *rest = pages(with_handouts.site / "handout.pdf")
    for title in ("The arg max", "Concavity", "Mixed models", "Posterior distributions"):
        number = int(re.search(rf"{title} (\d+)", contents)[1])
        assert title in rest[number - 2][:60]
        assert rest[number - 2].startswith(f"{number} ")


def test_the_handout_has_real_text_both_languages_and_opened_boxes(with_handouts):
    text = " ".join(pages(with_handouts.site / "handout.pdf"))
    for words in ("178.65", f"{K:,}", f"{N:,}", "np.argmax", "which.max", "IID stands for"):
        assert words in text
    assert not re.search("Worked solution|Hunt for the top:|Authoring|Not quite", text)
    assert "Worked solution" in " ".join(pages(with_handouts.site / "handout-solutions.pdf"))


def test_the_handout_mentions_nothing_that_paper_lacks(with_handouts):
    text = " ".join(pages(with_handouts.site / "handout.pdf"))
    assert "underline" not in text
    assert f"Download counts.csv, from {SITE_URL}data/counts.csv" in text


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


def test_the_cover_names_the_pages_that_its_citation_would_not_open(chromium, tmp_path):
    project = release(small_course(tmp_path))
    project.replace("docs/peaks.md", "Some prose", "Other prose")
    project.write("docs/new.md", "# Fresh")
    assert export(project).returncode == 0
    assert "since version 1.0 was kept: Fresh; Peaks." in pages(tmp_path / "handout.pdf")[0]


def test_without_chromium_the_command_says_how_to_get_it(tmp_path):
    outcome = export(Project.of(tmp_path, {}), CHROMIUM="no-such-browser")
    assert outcome.returncode == 1
    assert "apt install chromium" in outcome.stderr


@pytest.fixture(scope="module")
def awkward(chromium, tmp_path_factory):
    """Printed where the first browser on the PATH cannot start."""
    long = "A heading so long that it must wrap, " * 3 + "at last"
    headings = f'# Tight {{style="line-height: .6"}}\n\n## {long}\n'
    authors = "authors: [{given-names: Li, family-names: Ng}, <b>Lab]"
    pages = {
        "index.md": "# Home\n\nPlain prose.",
        "tight.md": f"---\n{authors}\ndate: 2031-02-03\n---\n{headings}",
        "wide.md": WIDE_PAGE,
    }
    project = Project.of(tmp_path_factory.mktemp("awkward"), pages)
    project.write("bin/chromium", "#!/bin/sh\necho 'No usable sandbox' >&2\nexit 1\n")
    (project.folder / "bin/chromium").chmod(0o755)
    (project.folder / "bin/google-chrome").symlink_to(chromium)
    path = f"{project.folder / 'bin'}{os.pathsep}{os.environ['PATH']}"
    outcome = export(project, PATH=path, CHROMIUM="")
    assert outcome.returncode == 0, outcome.stderr
    return PdfReader(project.folder / "handout.pdf"), long


def test_each_bookmark_is_its_heading_once(awkward):
    pdf, long = awkward
    home, tight, (second,), wide = pdf.outline
    assert [mark.title for mark in (home, tight, second, wide)] == ["Home", "Tight", long, "Wide"]
    assert pdf.metadata.title == "Maximum Likelihood from a Corpus"


def test_what_is_wide_is_all_there_and_can_be_read(awkward):
    pdf, _ = awkward
    placed = placed_words(pdf)
    for last in ("4242", "(7.1)", "777", "col39", "9039", "5099", "END"):
        assert placed[last][0] < pdf.pages[-1].mediabox.width - 24 / 25.4 * 72
        assert placed[last][1] >= 7
    assert {f"col{n}" for n in range(40)} | {str(n) for n in range(5000, 5100)} <= placed.keys()
    assert placed["prose."][1] == pytest.approx(10.5, abs=0.2)


def test_a_page_with_its_own_authors_names_them(awkward):
    _, home, tight, *_ = (" ".join(page.extract_text().split()) for page in awkward[0].pages)
    assert "Tight By Li Ng and <b>Lab, 2031-02-03" in tight
    assert "By" not in home


def test_the_export_names_what_cannot_be_broken_and_would_be_too_small(chromium, tmp_path):
    fraction = rf"$$\frac{{{total(40)}}}{{2}} \label{{equation-long}}$$"
    outcome = export(Project.of(tmp_path, {"wide.md": f"---\nnumber: 7\n---\n{fraction}"}))
    assert "docs/wide.md: equation 7.1 would be too small to read" in outcome.stderr
    assert not (tmp_path / "handout.pdf").exists()
