"""What could be counted in two ways is asked, and each answer that is offered works."""

import random

import pytest

from snippets.fit import CountColumns, Outcome, as_text
from snippets.table import TableError
from snippets.table.totals import possible_totals
from tests.table.tables import CLEAN, workbook

IN, COUNTS = Outcome("ing", "in"), CountColumns("k", "n")
# 12 of 30 tokens are "in": 8 of the 15 casual ones.
ROWS = [
    [
        f"s{i % 5}",
        "casual" if i % 2 else "careful",
        "in" if i < 8 or i in (9, 11, 13, 15) else "ing",
    ]
    for i in range(30)
]
TOKENS = "who,style,ing\n" + "".join(",".join(row) + "\n" for row in ROWS)


def answers(fit, content, rule, **options):
    """The question, and the k and n that each answer leads to, or else the next question."""
    with pytest.raises(TableError) as caught:
        fit(content, rule, **options)
    found = []
    for answer in caught.value.answers:
        try:
            result = fit(content, rule, **options | answer.choices)
            found.append((result.k, result.n))
        except TableError as error:
            found.append(error.option)
    return str(caught.value), found


@pytest.mark.parametrize(
    "code", ["?", "unclear", "n.a.", ".", "<NA>", "--undefined--", "#WERT!", "Err:502", "inng", "0"]
)
def test_a_third_value_of_the_outcome(fit, code):
    question, found = answers(fit, TOKENS + f"s1,casual,{code}\n" * 2, IN)
    assert f"“{code}” (rows 32 and 33)" in question
    assert "add --against ing" in question
    assert found == [(12, 30), (12, 32)]


def test_the_sentence_says_what_was_counted_and_left_out(fit):
    result = fit(TOKENS + "s1,casual,?\n", IN, against="ing", where={"style": "casual"})
    assert (result.k, result.n, result.reading.left_out) == (8, 15, 16)
    assert "8 had “in” for “ing” and the rest had “ing”" in (
        said := " ".join(as_text(result).split())
    )
    assert "leaves out 15 rows where “style” is not “casual” and 1 row where “ing” is “?”." in said


def test_a_slip_is_not_the_zero_just_because_the_true_zero_was_not_chosen(fit):
    content = TOKENS + "s9,read,in\ns9,read,?\n"
    assert answers(fit, content, IN, where={"style": "read"})[1] == [(1, 2), (1, 2)]


@pytest.mark.parametrize(
    "foot",
    [
        "\n,in,12\n,ing,18",
        "\n,12,in\n,18,ing",
        "count,12,in\ncount,18,ing",
        "Coded by,Ann,in May",
        "\nTotal,,30",
        "who,ing,style\ns1,in,casual\ns2,ing,casual",
        "style,who,ing\ncasual,s1,in\ncasual,s2,ing",
    ],
)
def test_what_stands_below_the_tokens_is_never_counted_unasked(fit, foot):
    assert answers(fit, TOKENS + foot, IN)[1]


def test_a_summary_with_nothing_under_the_outcome_is_left_out_and_named(fit):
    result = fit(TOKENS + "\nin,12\ning,18\n% in,40%", IN)
    assert (result.k, result.n, result.reading.reasons[0].first_rows) == (12, 30, [33, 34, 35])


def test_a_summary_in_the_outcomes_own_column(fit):
    content = "ing,who\n" + "".join(f"{ing},{who}\n" for who, _, ing in ROWS) + "\nin,12\ning,18"
    assert answers(fit, content, IN)[1] == [(12, 30), (13, 32)]


def test_true_beside_1(fit):
    book = workbook(a=[["used"], [1], [True], [0], [1], [False], [0]])
    question, _ = answers(fit, book, Outcome("used", 1))
    assert "“TRUE” (row 3)" in question
    assert fit(book, Outcome("used", 1, True), against=[0, False]).estimate == 0.5


def test_1_or_blank(fit):
    question, found = answers(fit, "id,used\na,1\nb,\nc,\nd,1\ne,\n", Outcome("used", 1))
    assert "--against NA" in question
    assert found == [(2, 2), (2, 5)]


@pytest.mark.parametrize("missing", ["", "NA", "#N/A", "#NV!"])
@pytest.mark.parametrize("role", ["by", "cluster"])
def test_a_missing_group_or_speaker(fit, missing, role):
    question, found = answers(fit, TOKENS + f"{missing},casual,in\n", IN, **{role: "who"})
    assert "(row 32)" in question
    assert found == [(12, 30), (13, 31)]


def test_a_missing_or_odd_number(fit):
    content = "age,ing\n20,in\n30,ing\n25,ing\n40,in\n"
    assert answers(fit, content + ",in", IN, slope="age")[1] == [(2, 4)]
    assert answers(fit, content + "40s,in", IN, slope="age")[1] == [(2, 4)]
    assert answers(fit, content + "0,in", IN, log_slope="age")[1] == [(2, 4)]


def test_a_misspelt_speaker_shows(fit):
    said = " ".join(as_text(fit(CLEAN * 1 + "Zoe,old,1\nJosé,young,0")).split())
    assert "the smallest are “Zoe” (1)," in said


def test_lookalikes_are_asked_of_for_each_column(fit):
    content = "who,ing\nAB,in\nAb,ING\nAB,ing\nAb,in\n"
    assert answers(fit, content, IN, cluster="who")[1] == ["lookalikes", "against"]
    with pytest.raises(TableError, match="--lookalikes who=different"):
        fit(content, IN, cluster="who", lookalikes="same")
    result = fit(content, IN, cluster="who", lookalikes={"ing": "same", "who": "different"})
    assert (result.n, result.clustered.documents) == (4, 2)


SPEAKERS = "a,3,10\nb,7,20\nc,5,21\nd,9,14\n"
TOTALS = {
    "in any language": (SPEAKERS + "Gesamt,24,65", [6]),
    "on top": ("All,24,65\n" + SPEAKERS, [2]),
    "Excel's pivot": ("f,10,30\na,3,10\nb,7,20\nm,14,35\nc,5,21\nd,9,14\nGrand,24,65", [2, 5, 8]),
    "subtotals": ("a,3,10\nb,7,20\nf,10,30\nc,5,21\nd,9,14\nm,14,35", [4, 7]),
    "a subtotal of one": ("f,3,10\na,3,10\nm,21,55\nb,7,20\nc,5,21\nd,9,14\nT,24,65", [2, 4, 8]),
    "one that misses the last row": (SPEAKERS + "Total,15,51", [6]),
    "one that misses the first": (SPEAKERS + "Total,21,55", [6]),
    "one above a new row": ("a,3,10\nb,7,20\nc,5,21\nTotal,15,51\nd,9,14", [5]),
    "a rounded mean": (SPEAKERS + "Mean,6,16", [6]),
    "a total and a mean": (SPEAKERS + "Total,24,65\nMean,6,16", [6, 7]),
}


@pytest.mark.parametrize(("rows", "totals"), TOTALS.values(), ids=TOTALS)
def test_a_total_among_counts(fit, rows, totals):
    question, (left_out, counted) = answers(fit, "who,k,n\n" + rows, COUNTS)
    assert f"--skip-rows {','.join(map(str, totals))}\n" in question
    assert (left_out, counted[1] > 65) == ((24, 65), True)


def test_a_mean_with_decimals_is_no_count(fit):
    assert answers(fit, f"who,k,n\n{SPEAKERS}Mean,6,16.25", COUNTS)[1] == [(24, 65)]


def test_true_counts_that_add_up_by_chance(fit):
    assert answers(fit, "k,n\n1,10\n2,10\n2,10\n5,30", COUNTS)[1] == [(5, 30), (10, 60)]


def test_every_pivot_table_is_found_and_few_true_tables_are_doubted():
    rng, doubted = random.Random(1), 0
    for _ in range(300):
        sizes = [[rng.randint(5, 80) for _ in range(rng.randint(1, 6))] for _ in range(3)]
        groups = [[(rng.randint(0, n), n) for n in group] for group in sizes]
        rows = [row for group in groups for row in group]
        doubted += bool(possible_totals(rows))
        pivot = [
            row for group in groups for row in [tuple(map(sum, zip(*group, strict=True))), *group]
        ]
        pivot.append(tuple(map(sum, zip(*rows, strict=True))))
        found = possible_totals(pivot)
        assert sorted(row for at, row in enumerate(pivot) if at not in found) == sorted(rows)
    assert doubted <= 6


def test_a_column_for_each_variant(fit):
    content = "period,do,other\n1400,2,50\n1500,30,20\n"
    result = fit(content, CountColumns("do", zeros="other"))
    assert (result.k, result.n) == (32, 102)
    with pytest.raises(TableError, match="name the second as the zeros"):
        fit(content, CountColumns("do", "other"))


FREQUENCIES = "age,ing,frequency\nold,in,12\nold,ing,30\nyoung,in,25\nyoung,ing,21\n"


def test_a_column_of_frequencies(fit):
    assert answers(fit, FREQUENCIES, IN, by="age")[1] == [(37, 88), (2, 4)]
    with_totals = FREQUENCIES + "all,in,37\nall,ing,51\n"
    assert answers(fit, with_totals, IN, weight="frequency")[1] == [(37, 88), (74, 176)]


def test_no_header(fit):
    content = TOKENS.partition("\n")[2]
    with pytest.raises(TableError, match="--header 0"):
        fit(content, Outcome("in", "in"))
    result = fit(content, Outcome("3", "in"), header=0, by="2")
    assert (result.k, result.n, result.groups["casual"].k) == (12, 30, 8)


def test_rows_with_one_cell_more_than_the_header(fit):
    content = "who\ting\tnote\n1\tin\ting\t\n2\ting\ting\t\n3\ting\tin\t\n4\tin\ting\t\n"
    assert answers(fit, content, IN)[1] == [(1, 4), (2, 4)]


@pytest.mark.parametrize(
    ("options", "counts"),
    [
        ({"where": {"who": ["s0", "s1"]}}, (6, 12)),
        ({"where": {"who": "s0", "style": "casual"}}, (2, 3)),
        ({"without": {"who": "s0"}, "where": {"style": "Casual"}}, (6, 12)),
        ({"skip_rows": [2, 31]}, (11, 28)),
    ],
)
def test_choosing_rows(fit, options, counts):
    result = fit(TOKENS, IN, **options)
    assert (result.k, result.n, result.reading.left_out) == (*counts, 30 - counts[1])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"without": {"style": "causal"}}, "“style” is never “causal”"),
        ({"against": "ign"}, "“ing” is never “ign”"),
        ({"against": "in"}, "cannot count both"),
        ({"skip_rows": [99]}, "nothing to skip in row 99"),
        ({"where": {"who": "s0"}, "without": {"who": "s0"}}, "no row is left"),
        ({"by": "ing"}, "named twice"),
    ],
)
def test_a_slip_in_a_choice(fit, options, message):
    with pytest.raises(TableError, match=message):
        fit(TOKENS, IN, **options)
