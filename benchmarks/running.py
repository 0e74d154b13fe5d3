"""Times Run in Chromium: the first result beside each bare runtime's start, and later runs."""

import statistics

from playwright.sync_api import Browser

from benchmarks.hosting import hosted, visit
from tests.building import PAGES

ROUNDS = 5
FIRST_PAGE = "lesson/log-likelihood/"
# Each runtime as its own documentation starts it, up to one small result.
BARE = {
    "Python": """async () => {
        const runtimes = new URL("/runtimes/", location).href;
        const start = performance.now();
        const source = `const index = await (await fetch("${runtimes}current.json")).json();
            const [wheel] = Object.keys(index.wheels.numpy);
            const numpy = fetch("${runtimes}" + wheel).then((r) => r.arrayBuffer());
            const folder = "${runtimes}" + index.python.folder;
            const pyodide = await (await import(folder + "pyodide.mjs")).loadPyodide();
            pyodide.unpackArchive(await numpy, "zip");
            postMessage(pyodide.runPython("import numpy; float(numpy.log(2))"));`;
        const blob = new Blob([source], {type: "text/javascript"});
        const worker = new Worker(URL.createObjectURL(blob), {type: "module"});
        await new Promise((resolve) => (worker.onmessage = resolve));
        return performance.now() - start;
    }""",
    "R": """async () => {
        const start = performance.now();
        const index = await (await fetch("/runtimes/current.json")).json();
        const baseUrl = new URL("/runtimes/" + index.r.folder, location).href;
        const webR = new (await import(baseUrl + "webr.js")).WebR({baseUrl});
        await webR.init();
        await webR.evalRNumber("log(2)");
        return performance.now() - start;
    }""",
}
BUTTONS = """(order) => [...document.querySelectorAll(".block")]
    .map((block) => block.querySelectorAll(".run-bar")[order]?.querySelector(".run"))
    .filter(Boolean)"""
# From the press to the finished result.
PRESS = f"""([order, place]) => new Promise((resolve) => {{
    const button = ({BUTTONS})(order)[place];
    const start = performance.now();
    new MutationObserver(() => {{
        if (button.closest(".highlight").nextElementSibling?.dataset.state == "done")
            resolve(performance.now() - start);
    }}).observe(button.closest(".block"), {{subtree: true, attributes: true}});
    button.click();
}})"""


def first_results(browser: Browser, origin: str) -> None:
    for order, (language, bare) in enumerate(BARE.items()):
        times: dict[str, list[float]] = {bare: [], PRESS: []}
        for _ in range(ROUNDS):
            for script, taken in times.items():
                with visit(browser, origin, FIRST_PAGE) as page:
                    page.wait_for_selector(".run-bar", state="attached")
                    taken.append(page.evaluate(script, [order, 0]) / 1000)
        alone, ours = map(statistics.median, times.values())
        print(f"{language}: first result {ours:.2f} s, bare {alone:.2f} s, {ours / alone:.2f}x")


def later_runs(browser: Browser, origin: str) -> None:
    """Each block is run once and then again, at a reader's pace, and then the first once more."""
    times: dict[tuple[str, str], list[tuple[float, str]]] = {}
    for address in (page for page in PAGES if page.startswith("lesson/")):
        with visit(browser, origin, address) as page:
            page.wait_for_selector(".run-bar", state="attached")
            for order, language in enumerate(BARE):
                places = range(page.evaluate(f"({BUTTONS})({order}).length"))
                presses = [
                    (n, k) for n in places for k in ("the next block", "the same block again")
                ]
                # Only when she goes back must she wait while the last run is undone.
                presses += [(0, "an earlier block")] * (len(places) > 1)
                for number, (place, kind) in enumerate(presses):
                    taken = page.evaluate(PRESS, [order, place])
                    if number:
                        times.setdefault((language, kind), []).append((taken, address))
                    page.wait_for_timeout(500)
    for (language, kind), runs in sorted(times.items()):
        median, (slowest, where) = statistics.median(t for t, _ in runs), max(runs)
        print(f"{language}, {kind}: median {median:.0f} ms, slowest {slowest:.0f} ms on /{where}")


def main() -> None:
    with hosted() as (browser, origin):
        first_results(browser, origin)
        later_runs(browser, origin)


if __name__ == "__main__":
    main()
