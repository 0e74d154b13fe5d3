import gzip
import io
import re
import sys

import conllu
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from snippets.corpus.reader import FORM, MAX_LINE_LENGTH, CorpusError, read_words
from tests.reference_values import seeded
from tests.treebanks import DEV, ENGLISH, needs_ewt, word, write

FORMS = "She,sketched,them,Splash,You,flew,it,US,It,got # tangled".split(",")  # noqa: SIM905
DOCUMENTS = ["weblog-otters"] * 4 + ["email-kites"] * 6

SAME = {
    "plain": ENGLISH,
    "byte-order mark": "\ufeff" + ENGLISH,
    "windows": ENGLISH.replace("\n", "\r\n"),
    "carriage returns": ENGLISH.replace("\n", "\r"),
    "blank lines": "\n" + ENGLISH.replace("\n", "\n \n\n"),
    "no final newline": ENGLISH.rstrip(),
    "gzip": gzip.compress(ENGLISH.encode(), mtime=0),
    "tight comments": ENGLISH.replace("# newdoc id = ", "#newdoc id="),
}


def forms(file):
    return [cells[FORM] for _, cells in read_words(file)]


@pytest.mark.parametrize("variant", SAME)
def test_ways_of_saving_a_file_give_the_same_words(tmp_path, monkeypatch, variant):
    path = write(tmp_path, SAME[variant])
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(path.read_bytes())))
    assert forms(path) == forms("-") == FORMS
    assert [document for document, _ in read_words(path)] == DOCUMENTS


def test_documents_need_no_id(tmp_path):
    openings = ["", "# newdoc\n", "# text = newdoc\n", "# newdoc id =\n", "# newdoc id = a = b\n"]
    path = write(tmp_path, "\n".join(opening + word(1, "we") for opening in openings))
    expected = ["", "(document 1)", "(document 1)", "(document 2)", "a = b"]
    assert [document for document, _ in read_words(path)] == expected


BAD = {
    "needs 10 tab-separated columns, but this has 3": "2\tus\twe",
    "but this has 11": word(2, "us").replace("\n", "\t\n"),
    "but this has 1 ": word(2, "us").replace("\t", "  "),
    "column MISC is empty": word(2, "us")[:-2],
    "column DEPREL may not hold a space": word(2, "us", relation="nsubj "),
    "FEATS must be": word(2, "us", feats="acc|pl"),
    "the ID must be like": word("two", "us"),
    "word ID 2, or 1": word(3, "us"),
    "not UTF-8": word(2, "müde").encode("latin-1"),
    "CoNLL-U Plus": "# global.columns = ID FORM UPOS\n",
    "limit of 1,000,000 characters": "#" * (MAX_LINE_LENGTH + 1) + "\n",
    "longer than the limit": "#" * (3 * MAX_LINE_LENGTH),
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_line_gets_file_line_and_cause(tmp_path, cause):
    line = BAD[cause] if isinstance(BAD[cause], bytes) else BAD[cause].encode()
    path = write(tmp_path, b"# one\n" + word(1, "we").encode() + line)
    with pytest.raises(CorpusError, match=f"made-up.conllu, line 3: .*{re.escape(cause)}"):
        forms(path)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no CoNLL-U word line"),
        (b"# only a comment\n", "no CoNLL-U word line"),
        (ENGLISH.encode("utf-16"), "line 1: the text is not UTF-8"),
        (SAME["gzip"][:-20], "damaged or cut short"),
    ],
    ids=["empty", "comments", "utf-16", "cut gzip"],
)
def test_a_bad_file_gets_a_sentence(tmp_path, content, cause):
    with pytest.raises(CorpusError, match=cause):
        forms(write(tmp_path, content))


def test_a_line_at_the_limit_is_read(tmp_path):
    assert forms(write(tmp_path, "#" * MAX_LINE_LENGTH + "\n" + ENGLISH)) == FORMS


@seeded
@given(
    st.lists(
        st.text(st.characters(codec="utf-8", exclude_characters="\t\r\n"), min_size=1), min_size=1
    )
)
def test_any_form_comes_back_as_written(tmp_path_factory, written):
    text = "".join(word(i, form, lemma="_") for i, form in enumerate(written, 1))
    assert forms(write(tmp_path_factory.getbasetemp(), text)) == written


@settings(seeded, max_examples=300)
@given(
    st.sampled_from([SAME["plain"].encode(), SAME["gzip"]]),
    st.integers(0, len(ENGLISH)),
    st.integers(0, 12),
    st.binary(max_size=4) | st.sampled_from([b"\t", b"\n", b"\r", b" ", b"#", b"1"]),
)
def test_damage_is_refused_or_every_word_line_is_read(tmp_path_factory, data, start, length, patch):
    data = data[:start] + patch + data[start + length :]
    path = write(tmp_path_factory.getbasetemp(), data)
    try:
        found = forms(path)
    except CorpusError as error:
        assert str(error).startswith(str(path))
    else:
        text = gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
        assert len(found) == sum(bool(re.match(rb"\d+\t", line)) for line in text.splitlines())


@needs_ewt
def test_the_conllu_package_reads_the_same_words():
    sentences = conllu.parse(DEV.read_text(encoding="utf-8"))
    assert forms(DEV) == [w["form"] for s in sentences for w in s if isinstance(w["id"], int)]
