"""The whole lesson follows SNIPPETS_CORPUS."""

import re
import shutil

import pytest

from tests.building import Project
from tests.reference_values import REFERENCE
from tests.treebanks import DEV, TRAIN, needs_ewt

pytestmark = [needs_ewt, pytest.mark.extra]
OLD = re.compile(rb"(?<![\d.,])(3,?327|12,?280|8,?953|178\.65|7,?173\.73|204,577)(?!\d)|ud-train")


def build_on(tmp_path, treebank):
    return Project.lesson(tmp_path / "lesson").build(SNIPPETS_CORPUS=treebank)


def check_follows(project, name, k, n):
    assert f"k = {k:,} of n = {n:,}" in project.text()
    assert f"k <- {k} n <- {n}" in project.text("lesson/arg-max")
    assert f"k = {k:,}, n = {n:,}" in project.text("notebooks/walk-through")
    assert "594 of 1,274 clauses" in project.text("lesson/regression"), "it has its own table"
    assert f"File {name}" in project.text("data")
    # A coordinate in a drawing may match by chance.
    texts = {
        path: re.sub(rb' (d|x|y|transform)="[^"]*"', b"", c)
        for path, c in project.contents().items()
    }
    assert [path for path, text in texts.items() if OLD.search(text)] == []


def test_the_development_file_named_from_another_folder(tmp_path):
    lesson, elsewhere = Project.lesson(tmp_path / "lesson"), Project(tmp_path)
    shutil.copy(DEV, tmp_path)
    elsewhere.build("-f", "lesson/mkdocs.yml", SNIPPETS_CORPUS=DEV.name)
    check_follows(lesson, DEV.name, 412, 1495)


@pytest.mark.parametrize("genres", [("weblog",), ("reviews",), ("answers", "email")])
def test_some_genres_of_the_training_file(tmp_path, genres):
    documents = TRAIN.read_text("utf-8").split("# newdoc id = ")
    part = tmp_path / "*part*.conllu"
    part.write_text(
        "".join(f"# newdoc id = {d}" for d in documents if d.startswith(genres)), "utf-8"
    )
    project = build_on(tmp_path, part)
    k, n = (int(sum(REFERENCE[f"{count}_{genre}"] for genre in genres)) for count in "kn")
    check_follows(project, "(name withheld)", k, n)
    assert ("genres is left out" in project.text("lesson/model-limits")) == (len(genres) == 1)
    about_the_corpus = project.text("data").partition("The table of clauses")[0]
    assert "Silveira" not in about_the_corpus, "an unknown file gets no borrowed credit"


def test_a_file_with_no_document_ids(tmp_path):
    bare = tmp_path / "bare.conllu"
    bare.write_text(re.sub(r"(?m)^# newdoc.*\n", "", DEV.read_text("utf-8")), "utf-8")
    project = build_on(tmp_path, bare)
    check_follows(project, "(name withheld)", 412, 1495)
    assert "clustered standard error is left out" in project.text("lesson/model-limits")


def test_data_that_make_a_sentence_false_fail_the_build_by_name(tmp_path):
    odd = tmp_path / "odd.conllu"
    objects = r"(?mi)^(\d+\t)(me|him|her|us|them|it|you)\t"
    odd.write_text(re.sub(objects, r"\1he\t", DEV.read_text("utf-8"), count=700), "utf-8")
    report = Project.lesson(tmp_path / "lesson").failure(SNIPPETS_CORPUS=odd)
    assert re.search(r"log-likelihood.md:\d+: .*ℓ\(.27\) − ℓ\(.20\) is positive", report)


def test_a_real_difference_in_case_is_not_explained_away(tmp_path):
    accusative = {"i": "me", "we": "us", "he": "him", "she": "her", "they": "them"}
    subject = re.compile(rf"(?mi)^(\d+\t)({'|'.join(accusative)})(?=\t)")
    documents = re.split("(?=# newdoc id = )", TRAIN.read_text("utf-8"))
    altered = tmp_path / "altered.conllu"
    altered.write_text(
        "".join(
            subject.sub(lambda word: word[1] + accusative[word[2].lower()], document)
            if document.startswith("# newdoc id = reviews")
            else document
            for document in documents
        ),
        "utf-8",
    )
    page = build_on(tmp_path, altered).text("lesson/model-limits")
    assert "the same ones get a 1 more often in reviews than in answers" in page
    assert "it is a finding about case" in page
    assert "accounts for most" not in page
