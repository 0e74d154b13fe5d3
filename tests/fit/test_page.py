"""The page's Python side. The code that it writes is run, in both languages."""

import contextlib
import io
import json
import random

import pandas as pd
import pytest

from snippets.fit import CountColumns, Outcome, as_text, fit_table, page
from tests.reference_values import THAT_CSV
from tests.rscript import r_numbers
from tests.table.tables import workbook
from tests.treebanks import write

THAT = THAT_CSV.read_text("utf-8")
TOKENS, COUNTS = {"column": "that", "values": ["1"]}, {"k": "k", "n": "n"}
SPLIT = {"by": ["subject"], "cluster": "verb"}
ODD = "\\\"); stop(1) #' `é` \u202e\U000e0041"
ODD_CELL = '"' + ODD.replace('"', '""') + '"'


def call(function, path, **request):
    return json.loads(function(json.dumps({"path": str(path), **request})))


def check_the_code(path, rule, choices):
    """Returns the R."""
    answer = call(page.analyse, path, rule=rule, **choices)
    assert "problem" not in answer, answer
    chosen = Outcome(rule["column"], *rule["values"]) if "column" in rule else CountColumns(**rule)
    with contextlib.chdir(path.parent), contextlib.redirect_stdout(io.StringIO()) as printed:
        fit = fit_table(path.name, chosen, **choices)
        exec(answer["python"], {})
    assert printed.getvalue() == as_text(fit) + "\n"

    def numbers(fit):
        return [fit.k, fit.n, fit.estimate, *fit.recommended[1]]

    # All that the script prints, as numbers. R has the groups in an order of its own.
    watch = "found <- list(); print <- function(x) found[[length(found) + 1]] <<- x\n"
    wanted, expected = ["found[[1]]"], numbers(fit)
    for at, rates in enumerate(fit.rates.values(), 2):
        wanted.append(f"apply(found[[{at}]], 2, sort)")
        expected += [
            x for column in zip(*map(numbers, rates.values()), strict=True) for x in sorted(column)
        ]
    if model := fit.model:
        if model.cluster_sd is not None:
            wanted.append("fitted")
            expected += [model.cluster_sd, model.log_likelihood]
        wanted.append('t(found[[length(found)]][, c("estimate", "low", "high")])')
        expected += [x for c in model.coefficients if c.interval for x in (c.estimate, *c.interval)]
    found = r_numbers(f"c({', '.join(wanted)})", watch + answer["r"], path.parent)
    assert found == pytest.approx(expected, rel=1e-3, abs=1e-4)
    return answer["r"]


@pytest.fixture(autouse=True)
def utf_8(monkeypatch):
    monkeypatch.setenv("LC_ALL", "C.UTF-8")


CASES = {
    "clusters": (THAT, TOKENS, SPLIT | {"log_slope": ["length"]}, True),
    "empty rows at the end": (
        THAT + "d,g,v,other,3,NA\n,,,,,\n,,,,,\n",
        TOKENS,
        {"by": ["genre"]},
        True,
    ),
    "tiny groups": (THAT.replace(",", ";"), TOKENS, {"by": ["verb"]}, True),
    "counts": ("who\tk\tn\na\t0\t9\nb\t0\t0\nc\t0\t4\nd\t\t\n", COUNTS, {"cluster": "who"}, True),
    "a title": (
        "Tokens\n" + THAT.replace("other", " Other", 1),
        TOKENS,
        SPLIT | {"lookalikes": {"subject": "same"}},
        True,
    ),
    "a stray quote": (THAT.replace("think", 'th"ink', 1), TOKENS, {}, False),
    "odd names": (
        "\ufeff" + THAT.replace("subject", ODD_CELL).replace("other", ODD_CELL),
        TOKENS,
        {"by": [ODD], "cluster": "genre"},
        True,
    ),
}


@pytest.mark.parametrize(("content", "rule", "choices", "r_reads_it"), CASES.values(), ids=CASES)
def test_the_code_reproduces_the_result(tmp_path, content, rule, choices, r_reads_it):
    r = check_the_code(write(tmp_path, content, "my 'own' file.csv"), rule, choices)
    assert ("read.table" in r) == r_reads_it


def untidy_study(seed):
    """A file's bytes, and a rule and choices that answer every question about it."""
    rng = random.Random(seed)

    def maybe(chance=0.4):
        return rng.random() < chance

    habits = {
        name: rng.gauss(0, 0.15) for name in ["Zoë", "Bo", "O'Neil", "Cy Lee", "7", "T", "#2"]
    }
    rows = [
        {
            "who": (who := rng.choice(list(habits))),
            "âge group": rng.choice(["old", "Young", "in between, or so"]),
            "style": rng.choice(["casual", "careful"]),
            "length": rng.choice([1, 2.5, 4, 12]),
            "text": rng.choice(['so "they" say', "a;b", "x", "one, two"]),
            "form": "in" if maybe(0.4 + habits[who]) else "ing",
            "other": rng.randint(0, 9),
            "times": rng.randint(1, 5),
        }
        for _ in range(rng.randint(150, 250))
    ]
    rule = {"column": "form", "values": ["in"]}
    choices = {"by": rng.sample(["âge group", "style"], rng.randint(0, 2)), "without": {}}
    choices |= {rng.choice(["slope", "log_slope"]): ["length"]} if maybe() else {}
    predictors = choices["by"] + ["length"] * (len(choices) > 2)
    choices |= {"interact": [rng.sample(predictors, 2)]} if predictors[1:] and maybe() else {}
    choices |= {"cluster": "who"} if maybe(0.6) else {}
    if maybe(0.25):
        rule = {"k": "times", "zeros": "other"}
    else:
        choices |= {"weight": "times"} if maybe(0.25) else {}
        if maybe():
            for row in rng.sample(rows, 12):
                row["form"] = rng.choice(["?", "NA", "", "n'"])
            choices |= rng.choice(
                [{"against": ["ing"]}, {"against_rest": True}, {"against": ["ing", "NA"]}]
            )
    if maybe():
        for row in rng.sample(rows, 8):
            row["who"] = rng.choice(["", "NA"])
        if maybe():
            choices["keep_missing"] = ["who"]
        else:
            choices["without"]["who"] = ["NA"]
    if maybe():
        for row in rng.sample(rows, 30):
            row["style"] = rng.choice([row["style"].upper(), f" {row['style']}\u00a0"])
        choices["lookalikes"] = {"style": "same"}
    if maybe(0.3):
        choices["where"] = {"âge group": ["old", "Young"]}
    choices["skip_rows"] = ["none", *([rng.randint(10, 50)] * maybe())]

    frame = pd.DataFrame(rows)
    if maybe(0.15):
        return workbook(a=[list(frame), *frame.values.tolist()]), rule, choices
    separator = rng.choice(",;\t")
    text = frame.to_csv(
        sep=separator, decimal=",."[separator != ";"], index=maybe(), quoting=rng.choice([0, 1])
    )
    lines = ["My tokens", ""] * maybe() + text.splitlines() + [separator * 7] * rng.randint(0, 2)
    if maybe():
        lines.insert(70, text.splitlines()[0])
    encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])
    return rng.choice(["\n", "\r\n"]).join(lines).encode(encoding), rule, choices


@pytest.mark.parametrize("seed", range(16))
def test_the_code_gives_the_pages_numbers_on_any_untidy_file(tmp_path, seed):
    content, rule, choices = untidy_study(seed)
    check_the_code(write(tmp_path, content, "t.csv"), rule, choices)


def test_menus_and_problems(tmp_path):
    path = write(tmp_path, "Title\nwho,used\nA,1.0\nA,1\nB,0\nb,\n", "t.csv")
    assert call(page.preview, path)["rows"][0] == ["A", "1"]
    menu = [["1", "1", 2], ["0", "0", 1], ["NA", "(empty or NA)", 1]]
    assert call(page.values, path, column="used") == {"values": menu, "is_cut": False}
    answer = call(page.values, path, column="use")
    assert answer["problem"].startswith("t.csv has no column “use”")
    assert "--" not in answer["problem"]
