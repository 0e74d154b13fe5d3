"""The page "Your own data", with the real Python in a real browser."""

import json

import openpyxl
import pytest
from axe_playwright_python.sync_playwright import Axe
from click.testing import CliRunner
from playwright.sync_api import expect

from snippets.cli import main
from snippets.notation import written
from tests.reference_values import THAT_CSV

MARKUP = '<img src="x" onerror="alert(1)"> & "é"'
ROWS = [["who", MARKUP, "used"]] + [
    [f"s{i % 7}", ["</text><b>", "PP", "pp"][i % 3], int(i * i % 11 < 4)] for i in range(90)
]


def part(page, name):
    return page.locator(f"[data-part={name}]")


def settle(page):
    part(page, "stop").wait_for(state="hidden", timeout=120_000)
    return part(page, "problem").inner_text()


def choose(page, **choices):
    for name, value in choices.items():
        page.select_option(f'[name="{name}"]', value)
        problem = settle(page)
    return problem


def answer(page, words):
    page.get_by_role("button", name=words).click()
    return settle(page)


def assert_shows_the_commands_numbers(page, *arguments):
    fit = json.loads(CliRunner().invoke(main, ["fit", *map(str, arguments), "--json"]).stdout)

    def cells(fit):
        ends = fit["clustered"]["interval"] if fit["clustered"] else fit["intervals"]["wilson"]
        estimate, low, high = (written(value, ".3f") for value in (fit["estimate"], *ends))
        return [f"{fit['k']:,}", f"{fit['n']:,}", estimate, f"{low} to {high}"]

    assert part(page, "facts").locator("dd").all_inner_texts() == cells(fit)
    rows = part(page, "sections").locator("tbody tr").all()
    shown = [row.locator("th, td").all_inner_texts() for row in rows]
    assert shown[: len(fit["groups"])] == [[name, *cells(g)] for name, g in fit["groups"].items()]
    effects = [written(each["estimate"], ".2f") for each in fit["model"]["coefficients"][1:]]
    assert [row[1] for row in shown[len(fit["groups"]) :]] == effects
    assert [test.rpartition(", ")[2] for test in page.locator(".test").all_inner_texts()] == [
        "p < .001" if term["p_value"] < 0.001 else f"p = {written(term['p_value'], '.3f')}"
        for term in fit["model"]["terms"]
    ]


def try_the_example(page):
    page.route("**/that.csv", lambda route: route.abort(), times=1)
    part(page, "example").click()
    assert "download failed" in settle(page)
    assert answer(page, "Try again") == ""
    options = THAT_CSV, "--outcome", "that=1", "--by", "subject", "--cluster", "verb"
    assert_shows_the_commands_numbers(page, *options)
    assert choose(page, by1="log_slope:length") == ""
    assert_shows_the_commands_numbers(page, *options, "--log-slope", "length")
    assert Axe().run(page).response["violations"] == []

    page.get_by_role("button", name="Copy the table").first.click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert "\npronoun\t274\t764\t.359\t" in page.evaluate("navigator.clipboard.readText()")
    with page.expect_download() as saved:
        page.get_by_role("button", name="Save the figure").first.click()
    assert saved.value.path().read_bytes().startswith(b"\x89PNG")


def open_an_untidy_workbook(page, path):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("Tokens")
    for row in [["My title"], *ROWS, ["s1", "PP", "?"], ["NA", "PP", 1]]:
        sheet.append(row)
    book.save(path)
    part(page, "file").set_input_files(path)
    assert "2 sheets with data" in settle(page)
    assert part(page, "result").is_hidden()
    choose(page, sheet="Tokens", column="used", cluster="who", by0=f"by:{MARKUP}")
    assert "Say for each value" in part(page, "status").inner_text()
    assert "(1)" in part(page, "marks").locator("label", has_text="?").inner_text()
    problem = choose(page, **{"mark:0": "0", "mark:?": "out"})
    assert "“pp” here and “PP” in row 4" in problem
    assert "row 94" in answer(page, "Count such values as one")
    assert answer(page, "Leave") == ""
    assert_shows_the_commands_numbers(
        page,
        *(path, "--sheet", "Tokens", "--outcome", "used=1", "--against", "0", "--by", MARKUP),
        *("--lookalikes", "same", "--cluster", "who", "--without", "who=NA"),
    )
    assert page.locator(".your-data :is(img, b, i)").count() == 0
    assert any("</text><b>" in words for words in page.locator("svg text").all_text_contents())
    assert repr(MARKUP) in part(page, "python").text_content()


def drop_counts(page, path):
    path.write_bytes("âge;k;n\nâgé;12;40\nné;25;50\nmûr;1;9\n".encode("cp1252"))
    drop = """bytes => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([new Uint8Array(bytes)], "counts.csv"));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }"""
    page.evaluate(drop, list(path.read_bytes()))
    settle(page)
    assert choose(page, kind="counts", k="k", n="n", by0="by:âge") == ""
    page.get_by_text("Choose rows").click()
    choose(page, filterWay="without", filterColumn="âge", filterValue="mûr")
    assert answer(page, "Apply") == ""
    options = path, "--k", "k", "--n", "n", "--by", "âge", "--without", "âge=mûr"
    assert_shows_the_commands_numbers(page, *options)
    return options


def test_from_a_file_to_a_result(visit, tmp_path):
    """One test, because Python takes seconds to start."""
    page = visit(
        "your-data/", failing="that.csv", permissions=["clipboard-read", "clipboard-write"]
    )
    if not page.locator("html.runs").count():
        pytest.skip("needs `snippets runtimes`")
    assert page.locator(".without-python").is_hidden()
    requests = []
    page.context.on("request", lambda request: requests.append(request))

    try_the_example(page)
    open_an_untidy_workbook(page, tmp_path / "<i>mine.xlsx")
    options = drop_counts(page, tmp_path / "counts.csv")

    page.locator("article").get_by_role("link", name="Page 8").click()
    page.wait_for_url("**/mixed-models/")
    page.go_back()
    part(page, "result").wait_for(timeout=120_000)
    assert_shows_the_commands_numbers(page, *options)

    page.emulate_media(media="print")
    assert [part(page, name).is_visible() for name in ("form", "sections")] == [False, True]
    # Nothing of the file is sent, even to the site itself.
    assert {(request.method, "?" in request.url) for request in requests} == {("GET", False)}


def test_without_python_the_page_gives_the_command(visit):
    page = visit("your-data/", java_script_enabled=False)
    assert page.locator(".your-data").is_hidden()
    assert "snippets fit" in page.locator(".without-python").inner_text()
