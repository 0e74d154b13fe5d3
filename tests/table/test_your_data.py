"""The page's Python side. The code that it writes is run, in both languages."""

import json
import subprocess
import sys

import pytest

from snippets import report, your_data
from snippets.fit import CountColumns, Outcome, fit_table
from tests.reference_values import THAT_CSV, close
from tests.rscript import r_numbers
from tests.treebanks import write

THAT = THAT_CSV.read_text("utf-8")
TOKENS, COUNTS = {"column": "that", "value": "1"}, {"k": "k", "n": "n"}
SPLIT = {"by": "subject", "cluster": "document"}
ODD = "\\\"); stop(1) #' `é` \u202e\U000e0041"
ODD_CELL = '"' + ODD.replace('"', '""') + '"'


def call(function, path, **request):
    return json.loads(function(json.dumps({"path": str(path), **request})))


CASES = {
    "clusters": (THAT, TOKENS, SPLIT, True),
    "no clusters": (THAT + "d,g,v,other,3,NA\n", TOKENS, {"by": "genre"}, True),
    "tiny groups": (THAT.replace(",", ";"), TOKENS, {"by": "verb", "cluster": "document"}, True),
    "counts": ("who\tk\tn\na\t0\t9\nb\t0\t0\nc\t0\t4\nd\t\t\n", COUNTS, {"cluster": "who"}, True),
    "a title": (
        "Tokens\n" + THAT.replace("other", " Other", 1),
        TOKENS,
        SPLIT | {"lookalikes": "same"},
        False,
    ),
    "a stray quote": (THAT.replace("think", 'th"ink', 1), TOKENS, {}, False),
    "odd names": (
        "\ufeff" + THAT.replace("subject", ODD_CELL).replace("other", ODD_CELL),
        TOKENS,
        SPLIT | {"by": ODD},
        True,
    ),
    "odd names, as counts": ("\n" + THAT.replace("other", ODD_CELL), TOKENS, SPLIT, False),
}


@pytest.mark.parametrize(("content", "rule", "options", "r_reads_it"), CASES.values(), ids=CASES)
def test_the_code_reproduces_the_result(tmp_path, monkeypatch, content, rule, options, r_reads_it):
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    path = write(tmp_path, content, "my 'own' file.csv")
    answer = call(your_data.analyse, path, rule=rule, **options)
    fit = fit_table(path, Outcome("that", 1) if rule == TOKENS else CountColumns(**rule), **options)

    printed = subprocess.check_output(
        [sys.executable, "-c", answer["python"]], cwd=tmp_path, encoding="utf-8"
    )
    assert printed == report.as_text(fit) + "\n"

    def numbers(fit):
        return [fit.k, fit.n, fit.estimate, *fit.recommended[1]]

    wanted, expected = "pooled", numbers(fit)
    if fit.groups:
        name, group = next(iter(fit.groups.items()))
        wanted += f', groups["{name}", ], statistic'
        expected += [*numbers(group), fit.comparison.statistic]
    if "likelihood-ratio" in answer["sentence"]:
        wanted += ", p"
        expected.append((fit.comparison.clustered or fit.comparison).p_value)
    assert ("read.csv" in answer["r"]) == r_reads_it
    assert r_numbers(f"c({wanted})", answer["r"], tmp_path) == close(expected, 1e-8)


def test_the_sentence_claims_only_what_the_clusters_allow(tmp_path):
    def sentence(rows, **options):
        path = write(tmp_path, "age,who,k,n\n" + rows)
        return call(your_data.analyse, path, rule=COUNTS, by="age", **options)["sentence"]

    few = "old,A,90,100\nold,B,40,100\nyoung,C,50,100\nyoung,D,10,100\n"
    assert "fitted significantly better" in sentence(few)
    assert "did not fit significantly better" in sentence(few, cluster="who")
    assert "significant" not in sentence(few.replace("B", "A"), cluster="who")


def test_the_sentence_carries_its_cautions(tmp_path):
    def sentence(path, rule, **options):
        return call(your_data.analyse, path, rule=rule, **options)["sentence"]

    small = write(tmp_path, "age,who,k,n\nold,A,6,8\nyoung,B,2,8\nold,C,,\n")
    assert "rough. A further 1 row was left out" in sentence(small, COUNTS, cluster="who")
    assert sentence(small, COUNTS, by="age").endswith("make the test only rough.")
    assert "so few clusters" not in sentence(small, COUNTS)
    large = sentence(THAT_CSV, TOKENS, by="subject", cluster="document")
    assert "rough" not in large and "left out" not in large


def test_few_clusters_get_a_caution():
    def note(cluster):
        return call(your_data.analyse, THAT_CSV, rule=TOKENS, cluster=cluster)["notes"][0]

    assert ("Caution" in note("genre"), "Caution" in note("document")) == (True, False)


def test_menus_and_problems(tmp_path):
    path = write(tmp_path, "Title\nwho,used\nA,1.0\nA,1\nB,0\nb,\n", "t.csv")
    assert call(your_data.preview, path)["rows"][0] == ["A", "1"]
    assert call(your_data.values, path, column="used") == {"values": [["1", "1"], ["0", "0"]]}
    answer = call(your_data.values, path, column="use")
    assert answer["problem"].startswith("t.csv has no column “use”")
    assert "--" not in answer["problem"]
