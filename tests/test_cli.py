import json
import os
import subprocess
import sys
from importlib.metadata import version

import pytest
from click.testing import CliRunner
from scipy import stats

from snippets.cli import main
from snippets.cli.shared import LONG_FILE_BYTES
from tests.reference_values import REFERENCE, THAT_CSV, K, N, close
from tests.treebanks import ENGLISH, UNMARKED, word, write


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, ENGLISH, "en.conllu")
    write(tmp_path, "who,form\nAda,that\nAda,zero\nBo,which\nBo,\nBo,taht\nCy,that\n", "t.csv")
    write(tmp_path, ENGLISH[:70], "cut.conllu")


def run(command, input=None):
    return CliRunner().invoke(main, command, input=input, catch_exceptions=False)


def prose(command, input=None):
    return " ".join(run(command, input).stdout.split())


def test_json_matches_r():
    result = json.loads(run(f"fit --counts {K} {N} --json").stdout)
    assert (result["k"], result["n"], result["estimate"]) == (K, N, K / N)
    assert result["log_likelihood"] == close(REFERENCE["ll_at_mle"])
    assert list(result["intervals"]) == ["wald", "wilson", "exact", "likelihood"]
    for name in ("wilson", "exact", "likelihood"):
        expected = [REFERENCE[f"{name}_95_{end}_{K}_of_{N}"] for end in ("low", "high")]
        assert result["intervals"][name] == close(expected)


def test_json_has_the_level_the_groups_and_the_clusters():
    command = "fit - --upos PRON --feature Case=Acc --by relation --level .8 --json"
    result = json.loads(run(command, ENGLISH).stdout)
    assert result["intervals"]["exact"] == close(tuple(stats.binomtest(2, 5).proportion_ci(0.8)))
    assert (result["missing_feature"], result["clustered"]["documents"]) == (1, 2)
    assert {name: group["k"] for name, group in result["groups"].items()} == {
        "nsubj": 0,
        "obj": 2,
        "nsubj:pass": 0,
    }


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (
            f"fit --counts {K} {N}",
            "k 3,327 n 12,280 Estimate 0.2709 95% interval 0.2631 to 0.2789 Report this interval.",
        ),
        (f"fit --counts {K} {N}", "log-likelihood -7,173.73"),
        ("fit --counts 1 10", "Wald 0.0000 0.2859 clipped to [0, 1]"),
        ("fit --counts 0 10", "Wald 0.0000 0.0000 no width"),
        ("fit --counts 500000000000 1000000000000", "Wilson 0.4999990 0.5000010"),
        ("fit en.conllu --heuristic", "clustered by “document”, with 2 clusters"),
        ("fit en.conllu --upos PRON --feature Case=Acc", "no Case feature at all: 1 of 5."),
        ("fit - --heuristic", "no '# newdoc' line marks documents"),
        (
            "fit t.csv --outcome form=that --outcome form=which --against-rest",
            "Counted as 1: “that” (2) and “which” (1). Counted as 0: “zero” (1) and “taht” (1). "
            "Left out: 1 row with no outcome (row 5).",
        ),
        ("fit t.csv --outcome form=that --against-rest --cluster who", "by “who”, with 3 clusters"),
        ("fit t.csv --outcome form=that --against-rest --by who", "There is no p-value"),
        ("--version", version("mle-lesson")),
    ],
)
def test_the_table(command, expected):
    assert expected in prose(command, UNMARKED)


def test_a_table_on_standard_input_gives_page_sevens_comparison():
    command = "fit - --outcome that=1 --by subject --cluster document"
    result = json.loads(run(f"{command} --json", THAT_CSV.read_bytes()).stdout)
    assert (result["ones"], result["zeros"], result["left_out"]) == ({"1": 594}, {"0": 680}, 0)
    assert result["clustered"]["documents"] == 311
    assert result["comparison"]["statistic"] == pytest.approx(89.6, abs=0.01)
    assert result["comparison"]["clustered"]["p_value"] == result["model"]["terms"][0]["p_value"]


@pytest.mark.parametrize("outcome", ["that (1=yes)=1", "feats=Case=Acc"])
def test_a_column_or_a_value_may_hold_an_equals_sign(tmp_path, outcome):
    write(tmp_path, "that (1=yes),feats\n1,Case=Acc\n0,Case=Nom\n0,Case=Nom\n", "t.csv")
    result = json.loads(run(["fit", "t.csv", "--outcome", outcome, "--json"]).stdout)
    assert (result["k"], result["n"]) == (1, 3)


def test_a_form_cannot_act_on_the_terminal():
    text = word(1, "\x1b]0;x\x07\u202e{k}", feats="Case=Acc")
    assert r"\x1b]0;x\x07\u202e{k}" in prose("fit - --upos PRON --feature Case=Acc --by form", text)


def test_a_file_named_twice_gets_a_warning():
    assert "more than once" in run("fit en.conllu ./en.conllu --heuristic").stderr


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("fit", "Give a CoNLL-U FILE"),
        ("fit en.conllu", "Choose one rule"),
        ("fit en.conllu --heuristic --upos PRON --feature Case=Acc", "Choose one rule"),
        ("fit en.conllu --upos PRON", "go together"),
        ("fit en.conllu --upos PRON --feature Dat", "like Case=Dat"),
        ("fit en.conllu --upos PRON --feature A=B|C=D", "like Case=Dat"),
        ("fit en.conllu --upos PRON --feature A=B --feature C=D", "only once"),
        ("fit en.conllu --counts 1 2", "--counts takes no FILE"),
        ("fit t.csv", "For a table: --outcome"),
        ("fit t.csv --outcome form", "a column and a value"),
        ("fit t.csv --outcome form=that --outcome who=Bo", "the same column"),
        ("fit t.csv --outcome form=that --k a --n b", "Choose one rule"),
        ("fit t.csv --k a", "--k and --n go together"),
        ("fit t.csv t.csv --outcome form=that", "Give one table"),
        ("fit t.csv --outcome from=that", "are “who” and “form”."),
        ("fit t.csv --outcome form=that", "add --against-rest"),
        ("fit en.conllu --heuristic --cluster speaker", "--cluster is for tables"),
        ("fit en.conllu --upos PRON --feature Case=Acc --by Case", "is what is counted"),
        ("fit --counts 3 2", "greater than n"),
        ("fit --counts -1 2", "0 or more"),
        ("fit --counts 0 0", "no estimate"),
        ("fit --counts 1 2 --level 95", "as 0.95 does"),
        ("fit --counts 1 2 --plot en.conllu", "must end in .png"),
        ("fit --counts 1 2 --plot absent/a.svg", "a.svg: No such file"),
        ("fit absent.conllu --heuristic", "does not exist"),
        ("fit en.conllu cut.conllu --heuristic", "cut.conllu, line 3: a word line needs 10"),
    ],
)
def test_a_mistake_gets_a_sentence_and_no_result(command, message):
    result = run(command)
    assert (result.exit_code != 0, result.stdout) == (True, "")
    assert message in result.stderr


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_a_long_file_shows_progress_on_a_terminal_only(tmp_path):
    write(tmp_path, ENGLISH + ("#" * 999 + "\n") * (LONG_FILE_BYTES // 1000), "long.conllu")
    assert run("fit long.conllu --heuristic").stderr == ""
    screen, terminal = os.openpty()
    command = [sys.executable, "-c", "from snippets.cli import main; main()"]
    output = subprocess.check_output(
        [*command, "fit", "long.conllu", "--heuristic", "--json"], stderr=terminal
    )
    shown = os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    assert b"Reading" in shown
    assert json.loads(output)["n"] == 6
