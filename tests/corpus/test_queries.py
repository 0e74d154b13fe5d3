import csv
import io

import pytest

from snippets import corpus, groups, poisson
from tests.reference_values import REFERENCE, K, N, close
from tests.treebanks import ENGLISH, UNMARKED, word, write


@pytest.fixture(autouse=True)
def stored_counts(monkeypatch):
    monkeypatch.setenv("SNIPPETS_CORPUS", "")


@pytest.fixture
def use(tmp_path, monkeypatch):
    return lambda text: monkeypatch.setenv("SNIPPETS_CORPUS", str(write(tmp_path, text)))


def test_the_stored_counts_match_r():
    source, documents = corpus.source(), corpus.counts_by("document")
    per_sentence = corpus.tokens_per_sentence()
    computed = {
        "words": source.words,
        "sentences": source.sentences,
        "documents": source.documents,
        "documents_with_tokens": len(documents),
        "standard_error_clustered_by_document": groups.clustered_standard_error(documents),
        "design_effect": groups.design_effect(documents),
        "pronouns": corpus.counts(upos="PRON").n,
        "treebank_accusative": corpus.counts(upos="PRON", case="Acc").n,
        "written_US": corpus.counts(written="US").n - corpus.counts(written="US", upos="PRON").n,
        "possessive_her": corpus.counts(form="her", relation="nmod:poss").k,
        "passive_subject_you_or_it": corpus.counts(form={"you", "it"}, relation="nsubj:pass").k,
        "per_sentence_mean": poisson.mle(per_sentence),
        "per_sentence_variance": per_sentence.var(ddof=1),
        "poisson_ll_at_mle": poisson.log_likelihood(per_sentence.mean(), per_sentence),
    }
    for column in ("genre", "form", "relation"):
        computed[f"groups_by_{column}"] = len(corpus.counts_by(column))
        computed[f"ll_by_{column}"] = groups.log_likelihood(corpus.counts_by(column))
    for name, (k, n) in (corpus.counts_by("genre") | corpus.counts_by("form")).items():
        computed |= {f"k_{name}": k, f"n_{name}": n}
    for genre in corpus.genres():
        own = corpus.counts_by("document", genre=genre)
        computed[f"standard_error_clustered_{genre}"] = groups.clustered_standard_error(own)
    assert computed == close({name: REFERENCE[name] for name in computed})
    assert corpus.counts() == (K, N)
    assert corpus.labels()[:4].tolist() == [1, 0, 1, 1]
    assert (source.release, source.licence) == ("2.16", "CC BY-SA 4.0")


def test_everything_follows_the_environment_variable(use):
    use(ENGLISH)
    assert corpus.counts() == (4, 6)
    assert corpus.labels().tolist() == [0, 1, 0, 1, 1, 1]
    assert corpus.tokens_per_sentence().tolist() == [2, 0, 3, 1]
    assert list(corpus.counts_by("genre").items()) == [("email", (3, 4)), ("weblog", (1, 2))]
    assert corpus.counts_by("case", form="it") == {"": (1, 1), "Acc,Dat": (1, 1)}
    assert corpus.counts(form="me") == corpus.counts(form=[]) == (0, 0)
    source = corpus.source()
    assert source == corpus.Source("made-up.conllu", source.sha256, 10, 4, 2)


def test_an_edited_file_is_read_again(use):
    use(ENGLISH)
    assert corpus.counts() == (4, 6)
    use(ENGLISH + word(1, "him"))
    assert corpus.counts() == (5, 7)


@pytest.mark.parametrize(
    ("text", "has_documents", "genres"),
    [
        (ENGLISH, True, ["email", "weblog"]),
        (ENGLISH.replace("weblog-", "email-"), True, ["email"]),
        (ENGLISH.replace("weblog-", "doc-"), True, []),
        (ENGLISH.replace(" id = weblog-otters", "").replace(" id = email-kites", ""), True, []),
        (ENGLISH.replace("# newdoc id = weblog-otters\n", ""), False, []),
        (ENGLISH.replace("# newdoc id = email-kites\n", ""), False, ["weblog"]),
        (UNMARKED, False, []),
    ],
    ids=["ewt", "one genre", "other ids", "no ids", "partly marked", "one document", "unmarked"],
)
def test_documents_and_genres_are_not_invented(use, text, has_documents, genres):
    use(text)
    assert (corpus.has_documents(), corpus.genres()) == (has_documents, genres)


def test_callers_cannot_corrupt_later_calls():
    corpus.labels()[:] = 0
    corpus.tokens_per_sentence()[:] = 0
    assert (corpus.labels().sum(), corpus.tokens_per_sentence().sum()) == (K, N)


def test_the_download_adds_up_and_holds_no_formula(use):
    use(ENGLISH.replace("weblog-otters", '=SUM(1,"2")'))
    rows = list(csv.DictReader(io.StringIO(corpus.counts_csv())))
    assert [sum(int(row[name]) for row in rows) for name in "kn"] == [4, 6]
    assert {row["document"] for row in rows} == {'\'=SUM(1,"2")', "email-kites"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (word(1, "wir"), "needs an English treebank"),
        (word(1, "it", relation="_"), "needs dependency relations"),
        ("a,b\n", "line 1"),
    ],
)
def test_an_unusable_corpus_gets_a_sentence(use, text, cause):
    use(text)
    with pytest.raises(corpus.CorpusError, match=f"SNIPPETS_CORPUS.*made-up.conllu.*{cause}"):
        corpus.counts()


def test_a_missing_corpus_does_not_fall_back(monkeypatch, tmp_path):
    monkeypatch.setenv("SNIPPETS_CORPUS", str(tmp_path / "absent.conllu"))
    with pytest.raises(corpus.CorpusError, match=r"absent\.conllu: cannot be read"):
        corpus.source()


def test_bad_questions_get_a_sentence():
    with pytest.raises(ValueError, match="no column 'speaker'"):
        corpus.counts_by("speaker")
    with pytest.raises(ValueError, match="no column 'k'"):
        corpus.counts(k="1")
    with pytest.raises(ValueError, match="must be a string"):
        corpus.counts(form=3)
    with pytest.raises(ValueError, match="has no label"):
        corpus.label("otter", "obj")
