"""CITATION.cff, as version 1.2.0 of its format allows it and as people type it."""

import datetime
import re
import tomllib

import pytest

from snippets.site.citation import Author, Work
from snippets.site.citation.cff import read_work
from tests.building import ROOT

CFF = """\
authors:
  - name: MLE Lesson contributors
  - family-names: Berg
    given-names: Jean-Émile A.
    name-particle: van der
    name-suffix: Jr.
  - {family-names: No, given-names: Li}
version: 1.10
date-released: 2027-01-02
"""
PERSIAN = "علی\u200cرضا"


@pytest.fixture
def read(tmp_path):
    def saved_and_read(text, encoding="utf-8", newline="\n"):
        (tmp_path / "CITATION.cff").write_text(text, encoding=encoding, newline=newline)
        return read_work(tmp_path / "CITATION.cff")

    return saved_and_read


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_authors_version_and_date(read, encoding, newline):
    berg = Author("Berg", "Jean-Émile A.", "van der", "Jr.")
    authors = (Author("MLE Lesson contributors"), berg, Author("No", "Li"))
    assert read(CFF, encoding, newline) == Work(authors, "1.10", datetime.date(2027, 1, 2))


@pytest.mark.parametrize(
    ("line", "field", "value"),
    [
        ("version: '1.0.0'", "version", "1.0.0"),
        ("version: null", "version", ""),
        ("version: ~", "version", ""),
        ("version: nullable-1", "version", "nullable-1"),
        ("date-released:", "date", None),
        ("title: >\n  Two\n  lines", "title", "Two lines"),
        ("url: https://example.org/a b", "url", "https://example.org/a%20b"),
        ("doi: 10.5555/a.1", "doi", "10.5555/a.1"),
        ("doi: https://doi.org/10.5555/a.1", "doi", "10.5555/a.1"),
        (
            "identifiers: [{type: other, value: x}, {type: doi, value: 10.5555/b}]",
            "doi",
            "10.5555/b",
        ),
        ("license: MIT", "licences", ("MIT",)),
        ("authors: [{alias: otter42}]", "authors", (Author("otter42"),)),
        ("authors: [{given-names: Sukarno}]", "authors", (Author("Sukarno"),)),
        ("authors: [{family-names: Null, name-suffix: null}]", "authors", (Author("Null"),)),
        (f"authors: [{{name: {PERSIAN}}}]", "authors", (Author(PERSIAN),)),
    ],
)
def test_a_field(read, line, field, value):
    assert getattr(read(f"{CFF}{line}\n"), field) == value


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no fields"),
        ("title: a: b", "not valid YAML"),
        (CFF.replace("authors", "author"), "`authors` is missing"),
        (CFF.replace("- name: ", "- "), "entry 1 of `authors` has no name"),
        (CFF.replace("family-names: No", "surname: No"), "entry 3 .* `family-names`"),
        (CFF.replace("1.10", "[1, 10]"), "`version` is not plain text"),
        (CFF.replace("1.10", '"1\\e[2J"'), "`version` is not plain text"),
        (CFF.replace("01-02", "02-30"), "`date-released` .*YYYY-MM-DD"),
        (CFF.replace("date-released", "date"), "Call it `date-released`"),
        (CFF + "doi: zenodo.1", "not a DOI"),
        (CFF + "preferred-citation: {title: A paper}", "`preferred-citation` names another"),
        (CFF + "url: javascript:alert(1)", "`url` is not a whole address"),
    ],
)
def test_a_mistake_says_what_to_fix(read, text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


def test_another_encoding_says_so(read):
    with pytest.raises(ValueError, match="not in UTF-8"):
        read(CFF, "cp1252")


@pytest.mark.parametrize("typed", ["1.2.3", '"1.2.3"', "'1.2.3'", "  1.2.3  # the second year"])
def test_the_wheel_takes_the_version_however_it_is_quoted(typed):
    hatch = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["hatch"]
    found = re.search(hatch["version"]["pattern"], f"cff-version: 1.2.0\nversion: {typed}\n")
    assert found["version"] == "1.2.3"
