"""A file as people save it gives the clean file's counts, or a message."""

import csv
import io
import subprocess
import sys
import tracemalloc
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from snippets import corpus
from snippets.fit import CountColumns, Outcome, as_text, fit_table
from snippets.table import TableError, predictors, tallying, text
from tests.reference_values import REFERENCE, K, N, close, seeded
from tests.table.tables import CELLS, CLEAN, ROWS, repacked, workbook
from tests.treebanks import write

SAVED_BY_LIBREOFFICE = Path(__file__).with_name("saved")


def with_text(delimiter, *texts):
    texts = ["text", *texts, *["so"] * len(ROWS)]
    return "\n".join(delimiter.join([text, *row]) for text, row in zip(texts, ROWS, strict=False))


def strict(data):
    """As Excel saves "Strict Open XML"."""
    for old, new in [
        ("schemas.openxmlformats.org/spreadsheetml/2006", "purl.oclc.org/ooxml/spreadsheetml"),
        ("schemas.openxmlformats.org/officeDocument/2006", "purl.oclc.org/ooxml/officeDocument"),
    ]:
        data = repacked(data, old.encode(), new.encode())
    return data


def merged(rows, *ranges):
    book = openpyxl.load_workbook(io.BytesIO(workbook(data=rows)))
    for cells in ranges:
        book["data"].merge_cells(cells)
    book.save(data := io.BytesIO())
    return data.getvalue()


def from_r(delimiter, last=""):
    """As write.table saves it, with a heading for all but the rows' names."""
    rows = [[*ROWS[0], "note"], *([str(i), *row, last] for i, row in enumerate(ROWS[1:], 1))]
    cells = [[c if c in "01" and at else f'"{c}"' for at, c in enumerate(row)] for row in rows]
    return "\n".join(delimiter.join(c or '""' for c in row) for row in cells)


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
    "write.table with tabs": from_r("\t"),
    "write.table with a filled last column": from_r("\t", "a b"),
    "write.table with spaces": from_r(" ", "a b"),
    "write.table with commas": from_r(",", "x"),
    "write.table without quotes": from_r(" ", "x").replace('"', ""),
    "a carriage return in a workbook": repacked(workbook(a=ROWS), b">old<", b">old_x000D_<"),
    "Strict Open XML": strict(workbook(a=ROWS)),
    "xls": (SAVED_BY_LIBREOFFICE / "clean.xls").read_bytes(),
    "ods": (SAVED_BY_LIBREOFFICE / "clean.ods").read_bytes(),
    "merged cells": merged([[None, *row] for row in ROWS], "B2:B3", "C2:C3", "C4:C7"),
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
    "sheets": (workbook(a=ROWS, b=ROWS), "2 sheets with data: “a” and “b”.*--sheet"),
    "no such column": (CLEAN.replace("used", "x"), "no column “used”.*“who”, “âge” and “x”"),
    "no such value": (CLEAN.replace(",1", ",yes"), "never “1”. Its values are “yes” and “0”"),
    "no cluster": (CLEAN + ",old,1", "“who” is empty in 1 row .row 8"),
    "a failed formula": (CLEAN + "Bo,old,#REF!", "“#REF!” .row 8"),
    "an extra comma": (CLEAN + "Lee, Bo,old,1", "row 8: there are 4 cells"),
    "an open quote": (with_text(",", "a", '"Well'), "row 3: a quotation mark"),
    "two stray quotes": (with_text(",", '"Well', "no", 'yes"'), "row 2: a quotation mark"),
    "a total": (CLEAN + "Total,,4\nCoded by me", "“4” .row 8"),
    "units": (CLEAN.replace("used\n", "used\nname,years,0 or 1\n"), "“0 or 1” .row 2"),
    "a note under the outcome": (CLEAN.replace("used\n", "used\n,,(0/1)\n"), "“.0/1.” .row 2"),
    "two rows of notes": (
        workbook(a=[ROWS[0], ["-", "years"], ["-", "years", "1 = yes"], *ROWS[1:]]),
        "“1 = yes” .row 3",
    ),
    "a bare sum": (CLEAN + ",,4", "“4” .row 8"),
    "two encodings": (CLEAN.encode() + b"\n" * 200_000 + b"Zo\xeb,old,1", "mixes two encodings"),
    "a broken xls": (b"\xd0\xcf\x11\xe0 and so on", "damaged"),
    "a picture": (b"\x89PNG\r\n\x1a\n\0\0\0", "neither a text nor a workbook"),
    "cut short": (workbook(a=ROWS)[:-99], "damaged"),
    "bad XML": (repacked(workbook(a=ROWS), b'<row r="6"', b"<row <"), "damaged"),
    "one long line": ("a," * 600_000, "line of 1,000,000 characters"),
    "empty": ("\n", "is empty"),
    "only a header": ("who,âge,used", "no rows below its header"),
}


@pytest.mark.parametrize(("content", "message"), REFUSED.values(), ids=REFUSED)
def test_what_is_ambiguous_or_broken_gets_its_cause(fit, content, message):
    with pytest.raises(TableError, match=f"(?s){message}"):
        fit(content)


def test_the_ways_out(fit):
    mixed = CLEAN + "Zoë,Old,1"
    assert fit(mixed, lookalikes="same").cells["old"] == {"Zoë": (2, 3)}
    assert set(fit(mixed, lookalikes="different").cells) == {"old", "young", "Old"}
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
    assert fit(content, Outcome("used", "that"), against_rest=True).n == n


def test_a_value_is_not_taken_for_a_column(fit):
    with pytest.raises(TableError, match="no column “young”"):
        fit(CLEAN, Outcome("young", "young"))


def test_only_empty_cells_and_na_are_no_outcome(fit):
    content = "id,that\n" + "".join(f"7,{v}\n" for v in ["that", "", "NA", "null", "None", "na"])
    reading = fit(content, Outcome("that", "that"), against_rest=True).reading
    assert (reading.left_out, reading.first_left_out) == (2, 3)
    assert list(reading.zeros) == ["null", "None", "na"]
    assert fit(content, Outcome("that", "NA"), against_rest=True).n == 6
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
        ("c;0,5;4", "row 4: “k” has “0,5”, which is not a count"),
        ("c;-1;4", "is not a count"),
        ("c;1;2.000", "may mean 2000"),
        ("c;1;2,000", "may mean 2000"),
        ("c;1;1e+13", "above the limit"),
        ("Total;4;9", "row 4 may be a total"),
        (";4;9", "row 4 may be a total"),
        ("c;1;1\nSumme;5;10", "row 5 may be a total"),
        ("email Total;4;9\nc;1;2", "row 4 may be a total"),
    ],
)
def test_bad_counts(fit, row, message):
    with pytest.raises(TableError, match=message):
        fit(f"g;k;n\na;1;4\nb;3;5\n{row}", CountColumns("k", "n"))


def test_commas_in_a_cell_of_two_lines_are_not_rows(fit):
    assert fit('text,used\n"well, I\nmean, no",1\nso,0', Outcome("used", 1)).n == 2


def test_the_limits(fit, monkeypatch):
    book = workbook(a=ROWS)
    for module, limit, value, content, message in [
        (text, "MAX_BYTES", 50, CLEAN, "and the limit is"),
        (text, "MAX_BYTES", len(book), book, "unpacked"),
        (tallying, "MAX_COMBINATIONS", 2, CLEAN, "row 4: .* limit of 2 combinations"),
        (predictors, "MAX_GROUPS", 1, CLEAN, "makes 2 groups"),
    ]:
        with monkeypatch.context() as patch, pytest.raises(TableError, match=message):
            patch.setattr(module, limit, value)
            fit(content)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on memory")
@pytest.mark.parametrize("cell", ["XFD1048576", "ZZ900000"])
def test_one_far_off_cell_is_refused_within_a_cap_on_memory(tmp_path, cell):
    book = openpyxl.load_workbook(io.BytesIO(workbook(data=ROWS)))
    book["data"][cell] = "x"
    book.save(path := tmp_path / "far.xlsx")
    code = "import resource; resource.setrlimit(resource.RLIMIT_DATA, (2**29, 2**29))"
    command = [sys.executable, "-c", f"{code}; from snippets.cli import main; main()"]
    done = subprocess.run([*command, "fit", path, "--outcome", "used=1"], capture_output=True)
    assert (done.returncode, b"cells as far off as" in done.stderr) == (1, True)


def test_rows_that_a_workbook_hides_or_has_not_computed_are_spoken_of(fit):
    rows = [*ROWS, *([["Bo", "old", "=C2"]] * 3), ROWS[2]]
    said = " ".join(as_text(fit(workbook(a=rows))).split())
    assert "3 rows with no outcome (rows 8, 9 and 10). A formula with no saved value" in said
    assert "even if a filter hides them" in said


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
    found = fit_table(path, Outcome("used", True), by="group", against_rest=True).groups
    assert {name: [g.k, g.n] for name, g in found.items()} == expected.T.to_dict("list")
