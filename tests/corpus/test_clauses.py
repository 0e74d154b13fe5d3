import pytest
from click.testing import CliRunner

from snippets.cli.clauses import clauses as command
from snippets.corpus import CorpusError, clauses
from tests.reference_values import THAT_CSV
from tests.treebanks import ENGLISH, TRAIN, needs_ewt, write


def sentence(text):
    """CoNLL-U from words written as form/part of speech/head/relation."""
    lines = []
    for id, word in enumerate(text.split(), 1):
        form, upos, head, relation = word.split("/")
        feats = "PronType=Int" if form == "who" else "_"
        lines.append(f"{id}\t{form}\t{form}\t{upos}\t_\t{feats}\t{head}\t{relation}\t_\t_\n")
    return "".join(lines) + "\n"


THINK = "I/PRON/2/nsubj Think/VERB/0/root "
WITH_THAT = sentence(THINK + "That/SCONJ/5/mark otters/NOUN/5/nsubj swim/VERB/2/ccomp")
LEFT_OUT = [
    (clauses.NOT_AFTER_A_VERB, "she/PRON/2/nsubj left/VERB/3/ccomp think/VERB/0/root"),
    (clauses.NOT_AFTER_A_VERB, "glad/ADJ/0/root she/PRON/3/nsubj left/VERB/1/ccomp"),
    (clauses.NO_SUBJECT, THINK + "go/VERB/2/ccomp"),
    (clauses.OTHER_MARKER, THINK + "if/SCONJ/5/mark she/PRON/5/nsubj left/VERB/2/ccomp"),
    (clauses.QUESTION, THINK + "who/PRON/4/nsubj left/VERB/2/ccomp"),
    (clauses.PUNCTUATION, THINK + ",/PUNCT/2/punct she/PRON/5/nsubj left/VERB/2/ccomp"),
    (clauses.PUNCTUATION, THINK + "'/PUNCT/5/punct she/PRON/5/nsubj left/VERB/2/ccomp"),
]


def run(*arguments):
    return CliRunner().invoke(command, list(map(str, arguments)))


@needs_ewt
def test_the_lessons_table_is_what_the_command_derives(tmp_path):
    result = run(TRAIN, "-o", tmp_path / "that.csv")
    assert (tmp_path / "that.csv").read_bytes() == THAT_CSV.read_bytes()
    assert (
        "594 of 1,274 clauses have 'that'. Left out: 325 not after a verb, 107 with no subject, "
        "117 with another marker, 205 with a question word, 82 after punctuation."
    ) in result.stderr


def test_each_clause_is_a_row_and_an_inner_one_counts_too(tmp_path):
    nested = sentence(
        THINK + "it/PRON/4/expl =seems/VERB/2/ccomp that/SCONJ/7/mark kites/NOUN/7/nsubj:pass "
        "torn/VERB/4/ccomp who/PRON/7/obl !/PUNCT/7/punct"
    )
    file = write(tmp_path, f"# newdoc id = email-a\n{WITH_THAT}# newdoc id = weblog-b\n{nested}")
    assert run(file).stdout.splitlines() == [
        "document,genre,verb,subject,length,that",
        "email-a,email,think,other,2,1",
        "weblog-b,weblog,think,pronoun,6,0",
        "weblog-b,weblog,'=seems,other,3,1",
    ]


@pytest.mark.parametrize(("reason", "text"), LEFT_OUT)
def test_a_clause_with_no_choice_is_left_out(tmp_path, reason, text):
    found = clauses.find(write(tmp_path, WITH_THAT + sentence(text)))
    assert found.tokens == [("", "", "think", "other", 2, 1)]
    assert found.left_out == dict.fromkeys(clauses.REASONS, 0) | {reason: 1}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ENGLISH, "needs an English treebank"),
        (WITH_THAT + sentence(THINK + "go/VERB/9/ccomp"), "sentence 2: the HEAD of word 3, '9'"),
        (sentence(THINK + "a/X/4/ccomp b/X/3/obj"), "sentence 1: its HEAD column runs in a circle"),
    ],
)
def test_a_file_that_the_rule_cannot_read_is_refused(tmp_path, text, message):
    with pytest.raises(CorpusError, match=message):
        clauses.find(write(tmp_path, text))


def test_the_command_replaces_only_a_table_of_clauses(tmp_path):
    file, table = write(tmp_path, WITH_THAT), tmp_path / "that.csv"
    assert [run(file, "-o", table).exit_code for _ in range(2)] == [0, 0]
    refused = run(file, "-o", file)
    assert (refused.exit_code, file.read_text()) == (1, WITH_THAT)
    assert "is not a table of clauses" in refused.stderr
