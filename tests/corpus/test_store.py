import hashlib

import pytest

from snippets.corpus import CorpusError, store
from snippets.corpus.tally import tally_file
from tests.treebanks import DEV, ENGLISH, TRAIN, needs_ewt, write


@needs_ewt
def test_the_training_file_gives_the_stored_bytes(tmp_path):
    tally = tally_file(TRAIN)
    assert (sum(tally.labels), len(tally.labels)) == (3327, 12280)
    store.save(tally, tmp_path / "stored.json")
    assert (tmp_path / "stored.json").read_bytes() == store.STORED.read_bytes()


@needs_ewt
def test_the_development_file_is_known():
    tally = tally_file(DEV)
    assert (sum(tally.labels), len(tally.labels), tally.source.release) == (412, 1495, "2.16")


def test_a_tally_survives_saving(tmp_path):
    text = ENGLISH.replace("otters", 'ött"ers')
    tally = tally_file(write(tmp_path, text))
    store.save(tally, tmp_path / "stored.json")
    assert store.load(tmp_path / "stored.json") == tally
    assert tally.source.sha256 == hashlib.sha256(text.encode()).hexdigest()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["made-up.conllu", "stored.json"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"format":1', '"format":2', "format 2"),
        ('"labels":[\n1', '"labels":[\n0', "do not agree"),
        ('"labels":', '"labels"', "line"),
    ],
)
def test_damaged_counts_are_refused(tmp_path, old, new, cause):
    path = write(tmp_path, store.STORED.read_text().replace(old, new))
    with pytest.raises(CorpusError, match=f"{cause}.*snippets tally"):
        store.load(path)
