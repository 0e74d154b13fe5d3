"""A file as people save it gives the clean file's counts, or a message."""

import csv
import io
import tracemalloc
import zipfile

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from snippets import corpus
from snippets.fit import CountColumns, Outcome, fit_table
from snippets.table import TableError, counting, formats
from tests.reference_values import REFERENCE, K, N, close, seeded
from tests.treebanks import write

CLEAN = "who,âge,used\nZoë,old,1\nZoë,old,0\nBo,young,1\nJosé,young,1\nBo,young,0\nBo,young,1\n"
ROWS = [line.split(",") for line in CLEAN.splitlines()]
CELLS = {"old": {"Zoë": (1, 2)}, "young": {"Bo": (2, 3), "José": (1, 1)}}


def workbook(**sheets):
    book = openpyxl.Workbook()  # its first sheet stays empty
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


def repacked(data, old, new):
    with zipfile.ZipFile(io.BytesIO(data)) as a, zipfile.ZipFile(out := io.BytesIO(), "w") as b:
        assert any(old in a.read(name) for name in a.namelist())
        for name in a.namelist():
            b.writestr(name, a.read(name).replace(old, new))
    return out.getvalue()


def with_text(delimiter, *texts):
    texts = ["text", *texts, *["so"] * len(ROWS)]
    return "\n".join(delimiter.join([text, *row]) for text, row in zip(texts, ROWS, strict=False))


@pytest.fixture
def fit(tmp_path):
    def fit(content, rule=None, **options):
        options = options if rule else {"by": "âge", "cluster": "who"} | options
        return fit_table(write(tmp_path, content, "t"), rule or Outcome("used", 1), **options)

    return fit


SAVED = {
    "clean": CLEAN,
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(";1", ";1,0"),
    "tabs": CLEAN.replace(",", "\t"),
    "Excel's UTF-8": '\ufeff"who"' + CLEAN[3:].replace("\n", "\r\n"),
    "Excel's Unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "Windows": CLEAN.encode("cp1252"),
    "a late accent": ("\n" * 70_000 + CLEAN).encode("cp1252"),
    "carriage returns": CLEAN.replace("\n", "\r"),
    "decomposed": CLEAN.replace("ë", "e\u0308", 1),
    "spaces": CLEAN.replace(",", " , ").replace("Bo", "\u00a0Bo\u200b", 1),
    "wide letters": CLEAN.replace("old,1", "ｏｌｄ,１"),
    "empty rows": CLEAN.replace("\n", "\n\n , ,\n"),
    "title": "My tokens,,\n,,\n" + CLEAN,
    "title with commas": "Tokens, by me, in May\n" + CLEAN,
    "title that is a column": "used\n" + CLEAN,
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "1.0": CLEAN.replace(",1", ",1.0", 2),
    "pasted twice": CLEAN.replace("José", "who,âge,used\nJosé"),
    "pandas": pd.read_csv(io.StringIO(CLEAN)).to_csv(),
    "a cell of two lines": with_text(",", '"well,\nyes"'),
    "a concordancer's quotes": with_text("\t", '"Well', "no", 'yes" he said'),
    "xlsx": workbook(
        data=[
            ["Title"],
            [],
            *([None, *r[:2], float(r[2]) if i else r[2]] for i, r in enumerate(ROWS)),
        ]
    ),
    "xlsx of a wrong size": repacked(workbook(data=ROWS), b'ref="A1:C7"', b'ref="A1:C2"'),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_file_as_people_save_it(fit, content):
    result = fit(content)
    assert (result.cells, result.reading.left_out) == (CELLS, 0)


REFUSED = {
    "capitals": (
        CLEAN + "Bo,Old,1",
        "row 8: “âge” has “Old” here and “old” in row 2.*--lookalikes",
    ),
    "a full stop": (CLEAN + "Bo.,old,1", "row 8: “who” has “Bo.” here and “Bo” in row 4"),
    "a padded number": (CLEAN + "Bo,old,01", "row 8: “used” has “01” here and “1” in row 2"),
    "one name twice": (CLEAN.replace("used", "used,used "), "row 1: columns 3 and 4 are both"),
    "sheets": (workbook(a=ROWS, b=ROWS), "2 sheets with data: “a”, “b”.*--sheet"),
    "no such column": (CLEAN.replace("used", "x"), "no column “used”.*“who”, “âge”, “x”"),
    "no such value": (CLEAN.replace(",1", ",yes"), "never “1”. Its values are “yes”, “0”"),
    "no cluster": (CLEAN + ",old,1", "row 8: “who” is empty"),
    "a failed formula": (CLEAN + "Bo,old,#REF!", "row 8: “used” holds #REF!"),
    "an extra comma": (CLEAN + "Lee, Bo,old,1", "row 8: there are 4 cells"),
    "an open quote": (with_text(",", "a", '"Well'), "row 3: a quotation mark"),
    "two stray quotes": (with_text(",", '"Well', "no", 'yes"'), "row 2: a quotation mark"),
    "a total": (CLEAN + "Total,,4\nCoded by me", "row 8: this looks like a total"),
    "units": (CLEAN.replace("used\n", "used\nname,years,0 or 1\n"), "row 2: .* units.*“0 or 1”"),
    "a note under the outcome": (CLEAN.replace("used\n", "used\n,,(0/1)\n"), "row 2: .* units"),
    "two rows of notes": (
        workbook(a=[ROWS[0], ["-", "years"], ["-", "years", "1 = yes"], *ROWS[1:]]),
        "row 3: this looks like a row of units or notes",
    ),
    "a bare sum": (CLEAN + ",,4", "row 8: this looks like a total"),
    "two encodings": (CLEAN.encode() + b"\n" * 200_000 + b"Zo\xeb,old,1", "mixes two encodings"),
    "xls": (b"\xd0\xcf\x11\xe0 and so on", "old .xls file"),
    "a picture": (b"\x89PNG\r\n\x1a\n\0\0\0", "is not CSV, TSV or .xlsx"),
    "cut short": (workbook(a=ROWS)[:-99], "damaged"),
    "bad XML": (repacked(workbook(a=ROWS), b'<row r="6"', b"<row <"), "damaged"),
    "one long line": ("a," * 600_000, "line of 1,000,000 characters"),
    "empty": ("\n", "is empty"),
    "only a header": ("who,âge,used", "no rows below its header"),
}


@pytest.mark.parametrize(("content", "message"), REFUSED.values(), ids=REFUSED)
def test_what_is_ambiguous_or_broken_gets_its_cause(fit, content, message):
    with pytest.raises(TableError, match=message):
        fit(content)


def test_the_ways_out(fit):
    mixed = CLEAN + "Zoë,Old,1"
    assert fit(mixed, lookalikes="same").cells["old"] == {"Zoë": (2, 3)}
    assert list(fit(mixed, lookalikes="different").cells) == ["old", "young", "Old"]
    assert fit(workbook(a=ROWS[:2], b=ROWS), sheet="b").cells == CELLS
    assert fit("who,âge,used\nname,years,0 or 1\n" + CLEAN, header=3).cells == CELLS


@pytest.mark.parametrize(
    ("content", "n"),
    [
        ("who,used\nBo,which\n" + "Bo,that\nAl,zero\n" * 6, 13),
        ("id,used\n1,say\n2,that\n3,know\n4,that\n5,hope\n", 5),
        ("used\nzero\nthat\n", 2),
    ],
    ids=["a known speaker", "an open class", "two rows"],
)
def test_a_rare_value_in_the_first_row_is_a_token(fit, content, n):
    assert fit(content, Outcome("used", "that")).n == n


def test_a_value_is_not_taken_for_a_column(fit):
    with pytest.raises(TableError, match="no column “young”"):
        fit(CLEAN, Outcome("young", "young"))


def test_only_empty_cells_and_na_are_no_outcome(fit):
    content = "id,that\n" + "".join(f"7,{v}\n" for v in ["that", "", "NA", "null", "None", "na"])
    reading = fit(content, Outcome("that", "that")).reading
    assert (reading.left_out, reading.first_left_out) == (2, 3)
    assert list(reading.zeros) == ["null", "None", "na"]
    assert fit(content, Outcome("that", "NA")).n == 5
    assert fit("that\nthat\nzero\nthat", Outcome("that", "that")).k == 2


def test_the_sites_own_counts_give_rs_values(fit):
    result = fit(corpus.counts_csv(), CountColumns("k", "n"), by="form", cluster="document")
    assert (result.k, result.n) == (K, N)
    assert result.clustered.standard_error == close(
        REFERENCE["standard_error_clustered_by_document"]
    )
    assert result.comparison.log_likelihood == close(REFERENCE["ll_by_form"])


def test_counts_as_programs_write_them(fit):
    result = fit('k,n\n"1,200",1e+05\n3.0,2 000\n0,0\nNA,NA\n', CountColumns("k", "n"))
    assert (result.k, result.n, result.reading.left_out) == (1203, 102_000, 1)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("c;5;4", "row 4: “k” is 5, which is more than the 4"),
        ("c;;4", "row 4: “k” has no count"),
        ("c;0,5;4", "row 4: “0,5” in “k” is not a count"),
        ("c;-1;4", "is not a count"),
        ("c;1;2.000", "may mean 2000"),
        ("c;1;2,000", "may mean 2000"),
        ("c;1;1e+13", "above the limit"),
        ("Total;4;9", "row 4: its counts are the sums"),
        (";4;9", "row 4: its counts are the sums"),
        ("c;1;1\nSumme;5;10", "row 5: its counts are the sums"),
        ("email Total;4;9\nc;1;2", "row 4: its counts are the sums"),
    ],
)
def test_bad_counts(fit, row, message):
    with pytest.raises(TableError, match=message):
        fit(f"g;k;n\na;1;4\nb;3;5\n{row}", CountColumns("k", "n"))


def test_a_total_on_top_is_refused_and_a_word_or_a_chance_sum_is_not(fit):
    with pytest.raises(TableError, match="row 2: its counts are the sums"):
        fit("g,k,n\nAll,4,9\na,1,4\nb,3,5", CountColumns("k", "n"))
    assert fit("g,k,n\nall,1,4\ntotal,3,5\nsome,4,9", CountColumns("k", "n")).n == 18


def test_commas_in_a_cell_of_two_lines_are_not_rows(fit):
    assert fit('text,used\n"well, I\nmean, no",1\nso,0', Outcome("used", 1)).n == 2


def test_the_limits(fit, monkeypatch):
    book = workbook(a=ROWS)
    for module, limit, value, content, message in [
        (formats, "MAX_BYTES", 50, CLEAN, "and the limit is"),
        (formats, "MAX_BYTES", len(book), book, "unpacked"),
        (counting, "MAX_COMBINATIONS", 2, CLEAN, "row 4: .* limit of 2 combinations"),
        (counting, "MAX_GROUPS", 1, CLEAN, "makes 2 groups"),
    ]:
        with monkeypatch.context() as patch, pytest.raises(TableError, match=message):
            patch.setattr(module, limit, value)
            fit(content)


def test_memory_does_not_grow_with_the_rows(tmp_path):
    path = write(tmp_path, "id,used\n" + "".join(f"{i},{i % 2}\n" for i in range(60_000)))
    tracemalloc.start()
    assert fit_table(path, Outcome("used", 1)).k == 30_000
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < path.stat().st_size


@seeded
@given(
    st.lists(st.tuples(st.text('ab ,;\t"ʃ'), st.sampled_from("xyz"), st.booleans()), max_size=30),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_table_gives_the_counts_that_pandas_finds(tmp_path_factory, rows, delimiter, encoding):
    frame = pd.DataFrame([("", "x", True), *rows], columns=["text", "group", "used"])
    path = tmp_path_factory.getbasetemp() / "any.csv"
    frame.to_csv(path, sep=delimiter, encoding=encoding, index=False, quoting=csv.QUOTE_MINIMAL)
    expected = frame.groupby("group").used.agg(["sum", "size"])
    found = fit_table(path, Outcome("used", True), by="group").groups
    assert {name: [g.k, g.n] for name, g in found.items()} == expected.T.to_dict("list")
