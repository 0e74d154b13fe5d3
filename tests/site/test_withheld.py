"""What an author did not mean to publish is in no file of the site."""

import io
import json
from zipfile import ZipFile

import pytest

from snippets.corpus import store
from snippets.corpus.tally import tally_file
from tests.building import Project, block
from tests.treebanks import ENGLISH

SHOWN = 'source="above" result="text"'
LEFTOVERS = ("a.md~", "a.md.orig", "#a.md#", "a.md.save", "in/b.ipynb.1", "key.csv.bak", "~$c.docx")
COMMENTS = """# A <!-- SECRET -->

b <!-- SECRET --> c `<!-- quoted -->`

<!--
SECRET

SECRET > 1
-->

<div><!-- SECRET --></div><script>let s = "<!-- script -->"</script>

::: exercise e
Q? <!-- SECRET -->

Hint: One.

Right: a

Wrong: b

Hint: Two.

Because: c

Solution: d
:::

::: exercise f
Q?

Answer: \\val{1}

Hint: Count *all* \\val{2 + 1}.

Solution: d
:::
"""
PATHS = (
    "from pathlib import Path\nPath('gone.csv').resolve().read_text()",
    "from pathlib import Path\n(Path.cwd().parent / 'my data' / 'gone.csv').read_text()",
    "open('/tmp/typed/gone.csv')",
)
NAMES = "from snippets import corpus\nprint(corpus.source().file, *corpus.counts_by('document'))"
PRIVATE = ENGLISH.replace("weblog-otters", "SECRET-b").replace("email-kites", "SECRET-a")
PAGES = dict.fromkeys(LEFTOVERS, "SECRET") | {
    "wanted.bak": "",
    "a.py.md": "A page",
    "comments.md": COMMENTS,
    "lab.py": "# %% [markdown]\n# <!-- SECRET -->\n# %% expect='ImportError'\nfrom json import no",
    "paths.md": "".join(block(code, f'{SHOWN} expect="OSError"') for code in PATHS),
    "names.md": block(NAMES, SHOWN) + block("print(corpus.counts_csv())", 'file="counts.csv"'),
    "../SECRET.conllu": PRIVATE,
}


def published(project):
    files = {name: data for name, data in project.contents().items() if "runtimes/" not in name}
    library = ZipFile(io.BytesIO(files["assets/snippets.zip"]))
    return files | {name: library.read(name) for name in library.namelist()}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project.of(tmp_path_factory.mktemp("SECRET") / "course", PAGES)
    project.replace("mkdocs.yml", "exclude_docs: |", "exclude_docs: |\n  !wanted.bak")
    return project.build(SNIPPETS_CORPUS="SECRET.conllu")


def test_no_file_has_a_secret(project):
    assert [name for name, data in published(project).items() if b"SECRET" in data] == []


def test_what_only_looks_like_a_leftover_or_a_comment_stays(project):
    assert {"wanted.bak", "a.py/index.html"} <= project.contents().keys()
    assert "<!-- quoted -->" in project.text("comments")
    assert '"<!-- script -->"' in project.html("comments")


def test_an_expected_error_names_the_file_and_no_folder_that_was_not_shown(project):
    messages = project.article("paths").xpath(".//pre[contains(@class, 'expected')]/text()")
    paths = [message.split("'")[1] for message in messages]
    assert paths == ["gone.csv", "…/gone.csv", "/tmp/typed/gone.csv"]
    assert "from 'json' (…/__init__.py)" in project.text("lab")


def test_a_hint_is_folded_wherever_it_stands(project):
    hints = project.article("comments").xpath(".//form/details[@class='hint'][not(@open)]/p")
    assert [hint.text_content() for hint in hints] == ["One.", "Two.", "Count all 3."]


def test_the_page_and_the_library_number_the_documents_alike(project):
    assert "(name withheld) document-1 document-2" in project.text("names")
    documents = json.loads(published(project)["snippets/corpus/stored.json"])["documents"]
    rows = tally_file(project.folder / "SECRET.conllu").rows
    assert documents["document-1"] == [list(row[1:]) for row in rows if row.document == "SECRET-a"]


def test_stored_counts_keep_their_names_for_a_site_that_asks(tmp_path):
    page = block(f"{NAMES}\ncorpus.counts(document='SECRET-a')", SHOWN)
    project = Project.of(tmp_path, {"index.md": page, "../SECRET.conllu": PRIVATE})
    store.save(tally_file(tmp_path / "SECRET.conllu"), tmp_path / "stored-counts.json")
    assert "publish_names: true" in project.failure()
    project.replace("mkdocs.yml", "time_limit: 60", "publish_names: true")
    assert "SECRET.conllu SECRET-a SECRET-b" in project.build().text()
    stored = published(project)["snippets/corpus/stored.json"]
    assert stored == (tmp_path / "stored-counts.json").read_bytes()
