"""What every built page must have."""

import csv
import gzip
import json
import re
from urllib.parse import urljoin

import bibtexparser
import lxml.html
import pytest
import rispy
import yaml

from snippets.site.browser.runtimes import cache
from tests.building import LESSON_PAGES, PAGES, RELATED_PAGES, ROOT, SITE_URL, Project
from tests.reference_values import K, N

RELEASE = yaml.safe_load((ROOT / "CITATION.cff").read_text("utf-8"))


def test_every_source_became_a_page(lesson):
    assert lesson.pages() == PAGES
    assert (len(LESSON_PAGES), len(RELATED_PAGES)) == (8, 4)


@pytest.mark.parametrize("page", LESSON_PAGES + RELATED_PAGES)
def test_a_teaching_page_has_code_a_figure_and_exercises(lesson, page):
    article = lesson.article(page)
    assert article.xpath(".//div[@class='highlight']")
    assert article.xpath(".//figure[svg[@role='img']][figcaption]")
    assert 2 <= len(article.xpath(".//form[@class='exercise'][.//details]")) <= 6
    assert article.xpath(".//a[@class='term']")


@pytest.mark.parametrize("page", PAGES)
def test_no_markup_leaks_and_every_picture_is_described(lesson, page):
    article = lesson.article(page)
    for plot in article.xpath(".//svg"):
        assert len(plot.get("aria-label")) > 40
        assert not plot.get("aria-label").startswith("A plot")
    for code in article.xpath(".//code | .//pre"):
        code.drop_tree()
    assert not re.search(r"\\[a-zA-Z]+|:::|\$\$|\*\*|[\ufdd0-\ufdef]", article.text_content())


def test_each_page_has_its_own_description_and_is_in_the_sitemap(lesson):
    found = {re.search(r'name="description" content="(.{30,}?)"', lesson.html(p))[1] for p in PAGES}
    assert len(found) == len(PAGES)
    sitemap = (lesson.site / "sitemap.xml").read_text()
    assert sorted(re.findall("<loc>(.*?)</loc>", sitemap)) == [SITE_URL + page for page in PAGES]


@pytest.mark.parametrize("page", PAGES)
def test_a_page_can_be_cited(lesson, page):
    document, address = lxml.html.fromstring(lesson.html(page)), SITE_URL + page
    entries = [entry.text_content() for entry in document.xpath("//section[@class='cite']//dd")]
    assert len(entries) == 5
    assert all(address in entry and RELEASE["version"] in entry for entry in entries)
    assert document.xpath("head/meta[@name='citation_public_url']/@content") == [address]

    def saved(suffix):
        return (lesson.site / page / f"citation.{suffix}").read_text("utf-8")

    assert bibtexparser.parse_string(saved("bib")).entries[0]["url"] == address
    assert rispy.loads(saved("ris"))[0]["urls"] == [address]
    assert json.loads(saved("json"))[0]["title"] == lesson.article(page).find("h1").text


def test_an_instructor_sets_the_author_in_one_place_and_no_address_is_invented(tmp_path):
    project = Project.of(tmp_path, {})
    person = {"given-names": "Zoë", "family-names": "Example"}
    project.write("CITATION.cff", yaml.safe_dump(RELEASE | {"authors": [person]}))
    contents = project.build().contents()
    for name in ("index.html", "citation.bib", "citation.ris", "citation.json"):
        assert b"Example" in contents[name]
        assert b"contributors" not in contents[name]
        assert name == "index.html" or b"http" not in contents[name]


def test_the_search_index_is_clean(lesson):
    entries = json.loads((lesson.site / "search/search_index.json").read_text("utf-8"))["docs"]
    text = " ".join(entry["title"] + entry["text"] for entry in entries)
    assert f"{K:,}/{N:,}" in text
    assert not re.search(rf"{K:,}{N:,}|¶|−7,200|<svg|<math|Worked solution", text)


def test_the_counts_can_be_downloaded(lesson):
    with (lesson.site / "data/counts.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert [sum(int(row[name]) for row in rows) for name in "kn"] == [K, N]


def test_no_page_of_the_lesson_links_into_a_closer_look(lesson):
    """The home page says that those can wait."""
    optional, wanted = set(), set()
    for page in LESSON_PAGES:
        is_optional = False
        for element in lesson.article(page).iter("*"):
            if element.tag == "h2":
                is_optional = element.text_content().startswith("A closer look")
            if is_optional and element.get("id"):
                optional.add(f"/{page}#{element.get('id')}")
            elif not is_optional and element.get("href"):
                wanted.add(urljoin(f"/{page}", element.get("href")))
    assert optional and any("#equation-" in address for address in wanted)
    assert not optional & wanted


def test_the_explorers_are_small_and_load_only_where_used(lesson):
    scripts = [*lesson.site.glob("explorers/*.js"), lesson.site / "assets/exercises.js"]
    assert sum(len(gzip.compress(path.read_bytes())) for path in scripts) < 20_000
    with_module = [page for page in PAGES if 'type="module"' in lesson.html(page)]
    explored = ("arg-max", "concavity", "likelihood", "mixed-models", "model-limits", "regression")
    assert with_module == [*(f"lesson/{page}/" for page in explored), "your-data/"]


def test_builds_in_different_folders_are_identical(lesson, tmp_path):
    again = Project.lesson(tmp_path / "elsewhere")
    caches = {"XDG_CACHE_HOME": tmp_path / "cache", "SNIPPETS_RUNTIMES": cache.folder().parent}
    again.build(SITE_URL=SITE_URL, TZ="Asia/Tokyo", **caches)
    first, second = lesson.contents(), again.contents()
    assert [name for name in first | second if first.get(name) != second.get(name)] == []


def test_source_date_epoch_dates_the_sitemap(tmp_path):
    project = Project.of(tmp_path, {}).build(SITE_URL=SITE_URL, SOURCE_DATE_EPOCH=86_400)
    assert "<lastmod>1970-01-02<" in (project.site / "sitemap.xml").read_text()
