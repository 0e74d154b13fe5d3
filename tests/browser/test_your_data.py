"""The page "Your own data", with the real Python in a real browser."""

import json

import openpyxl
import pytest
from axe_playwright_python.sync_playwright import Axe
from click.testing import CliRunner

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
        page.select_option(f"[name={name}]", value)
        problem = settle(page)
    return problem


def assert_shows_the_commands_numbers(page, *arguments):
    fit = json.loads(CliRunner().invoke(main, ["fit", *map(str, arguments), "--json"]).stdout)

    def cells(fit):
        ends = fit["clustered"]["interval"] if fit["clustered"] else fit["intervals"]["wilson"]
        estimate, low, high = (written(value, ".3f") for value in (fit["estimate"], *ends))
        return [f"{fit['k']:,}", f"{fit['n']:,}", estimate, f"{low} to {high}"]

    assert part(page, "facts").locator("dd").all_inner_texts() == cells(fit)
    rows = part(page, "groups").locator("tbody tr").all()
    assert [row.locator("th, td").all_inner_texts() for row in rows] == [
        [name, *cells(group)] for name, group in fit["groups"].items()
    ]
    test = fit["comparison"]
    p_value = (test["clustered"] or test)["p_value"]
    shown = part(page, "comparison").locator("td").all_inner_texts()
    assert shown[2] == written(test["statistic"], ".2f")
    assert shown[-1] == ("p < .001" if p_value < 0.001 else f"p = {written(p_value, '.3f')}")


def test_from_a_file_to_a_result(visit, tmp_path):
    """One test, because Python takes seconds to start."""
    page = visit("your-data/", failing="that.csv")
    if not page.locator("html.runs").count():
        pytest.skip("needs `snippets runtimes`")
    assert page.locator(".without-python").is_hidden()
    requests = []
    page.context.on("request", lambda request: requests.append(request))

    page.route("**/that.csv", lambda route: route.abort(), times=1)
    part(page, "example").click()
    assert "download failed" in settle(page)
    part(page, "retry").click()
    assert settle(page) == ""
    options = "--outcome", "that=1", "--by", "subject", "--cluster", "document"
    assert_shows_the_commands_numbers(page, THAT_CSV, *options)
    assert Axe().run(page).response["violations"] == []

    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("Tokens")
    for row in [["My title"], *ROWS]:
        sheet.append(row)
    book.save(path := tmp_path / "<i>mine.xlsx")
    part(page, "file").set_input_files(path)
    assert "2 sheets with data" in settle(page)
    assert part(page, "result").is_hidden()
    problem = choose(page, sheet="Tokens", column="used", cluster="who", by=MARKUP)
    assert "“pp” here and “PP” in row 4" in problem
    assert choose(page, lookalikes="same") == ""
    options = "--outcome", "used=1", "--by", MARKUP, "--lookalikes", "same"
    assert_shows_the_commands_numbers(page, path, *options, "--cluster", "who", "--sheet", "Tokens")
    assert "Caution" in part(page, "notes").inner_text()
    assert page.locator(".your-data :is(img, b, i)").count() == 0
    assert "</text><b>" in part(page, "groupPlot").locator("text").all_text_contents()
    assert f"by={json.dumps(MARKUP, ensure_ascii=False)}," in part(page, "python").text_content()

    (path := tmp_path / "counts.csv").write_bytes("âge;k;n\nâgé;12;40\nné;25;50\n".encode("cp1252"))
    drop = """bytes => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([new Uint8Array(bytes)], "counts.csv"));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }"""
    page.evaluate(drop, list(path.read_bytes()))
    settle(page)
    assert choose(page, kind="counts", k="k", n="n", by="âge") == ""
    assert_shows_the_commands_numbers(page, path, "--k", "k", "--n", "n", "--by", "âge")

    page.emulate_media(media="print")
    assert [part(page, name).is_visible() for name in ("form", "curve")] == [False, True]
    # Nothing of the file is sent, even to the site itself.
    assert {(request.method, "?" in request.url) for request in requests} == {("GET", False)}


def test_without_python_the_page_gives_the_command(visit):
    page = visit("your-data/", java_script_enabled=False)
    assert page.locator(".your-data").is_hidden()
    assert "snippets fit" in page.locator(".without-python").inner_text()
