import pytest

from snippets.corpus import CorpusError
from snippets.fit import Feature, Heuristic, fit_files
from tests.reference_values import REFERENCE, K, N, close
from tests.treebanks import ENGLISH, TRAIN, UNMARKED, needs_ewt, word, write


@needs_ewt
def test_the_training_file_matches_r():
    fit = fit_files(TRAIN, Heuristic(), by="form")
    assert (fit.k, fit.n, fit.clustered.documents) == (K, N, REFERENCE["documents_with_tokens"])
    assert fit.clustered.standard_error == close(REFERENCE["standard_error_clustered_by_document"])
    assert sum(group.log_likelihood for group in fit.groups.values()) == close(
        REFERENCE["ll_by_form"]
    )


@pytest.mark.parametrize(
    ("feature", "k", "missing"),
    [("Case=Acc", 2, 1), ("Case=Dat", 1, 1), ("Case=Dat,Acc", 1, 1), ("Number[psor]=Sing", 1, 4)],
)
def test_feature_values(tmp_path, feature, k, missing):
    fit = fit_files(write(tmp_path, ENGLISH), Feature("PRON", feature))
    assert (fit.k, fit.n, fit.missing_feature) == (k, 5, missing)


def test_a_value_found_only_on_other_words_is_a_true_zero(tmp_path):
    fit = fit_files(write(tmp_path, ENGLISH), Feature("VERB", "Case=Acc"))
    assert (fit.k, fit.n, fit.missing_feature) == (0, 3, 3)


@pytest.mark.parametrize(
    ("by", "expected"),
    [
        ("form", {"it": (2, 2), "she": (0, 1), "them": (1, 1), "us": (1, 1), "you": (0, 1)}),
        ("lemma", {"it": (2, 2), "she": (0, 1), "they": (1, 1), "us": (1, 1), "you": (0, 1)}),
        ("relation", {"nsubj": (0, 2), "obj": (2, 2), "nsubj:pass": (1, 1), "obl": (1, 1)}),
        ("Case", {"(none)": (2, 2), "Nom": (0, 2), "Acc": (1, 1), "Acc,Dat": (1, 1)}),
        ("document", {"email-kites": (3, 4), "weblog-otters": (1, 2)}),
    ],
)
def test_groups_come_largest_first(tmp_path, by, expected):
    fit = fit_files(write(tmp_path, ENGLISH), Heuristic(), by=by)
    assert [(name, (g.k, g.n)) for name, g in fit.groups.items()] == list(expected.items())
    assert fit.clustered.standard_error == close(1 / 9)  # residuals of ±1/3 over n = 6


def test_turkish_capitals_join_their_own_small_letters(tmp_path):
    forms = ["İşin", "işin", "I\u0307şin", "Işık", "ışık", "India"]
    text = "\n".join(word(1, form, feats="Case=Gen") for form in forms)
    fit = fit_files(write(tmp_path, text), Feature("PRON", "Case=Gen"), by="form")
    assert {name: g.n for name, g in fit.groups.items()} == {"işin": 3, "ışık": 2, "india": 1}


def test_documents_do_not_run_across_files(tmp_path):
    a, b, c = (
        write(tmp_path, t, name) for t, name in [(ENGLISH, "a"), (ENGLISH, "b"), (UNMARKED, "c")]
    )
    assert fit_files([a, b], Heuristic()).clustered.documents == 4
    mixed = fit_files([a, c], Heuristic(), by="file")
    assert (mixed.n, mixed.clustered, mixed.outside_documents) == (12, None, 6)
    assert mixed.groups[str(a)].clustered.documents == 2


@pytest.mark.parametrize(
    ("text", "rule", "by", "message"),
    [
        (ENGLISH, Feature("NOUN", "Case=Acc"), None, "occur: INTJ, PRON, PROPN, VERB"),
        (ENGLISH, Feature("PRON", "Case=Erg"), None, "nowhere.*Case=Acc, Case=Acc,Dat, Case=Nom"),
        (ENGLISH, Feature("PRON", "Number=Sing"), None, "nowhere.*Number=Plur"),
        (ENGLISH, Feature("PRON", "case=acc"), None, r"nowhere.*Case=Acc.*Number\[psor\]=Sing"),
        (word(1, "wir"), Heuristic(), None, "occur are: wir"),
        (word(1, "it", relation="_"), Heuristic(), None, "needs dependency relations"),
        (UNMARKED, Heuristic(), "document", "Cannot split by document"),
        (ENGLISH, Heuristic(), "case", "one of form, lemma.*counted words: Case, Number"),
    ],
    ids=["upos", "value", "layer", "name", "not English", "not parsed", "no documents", "feature"],
)
def test_an_empty_selection_says_what_occurs(tmp_path, text, rule, by, message):
    with pytest.raises(CorpusError, match=message):
        fit_files(write(tmp_path, text), rule, by=by)
