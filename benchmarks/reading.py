"""Measures the real site in Chromium: each page's weight, each explorer's update, and search.

A page is weighed on opening, and again once scrolled to its end, which brings Material's script.
"""

import gzip
import mimetypes
import statistics
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import Route, sync_playwright

from snippets.site.publish.chromium import working_browser
from tests.building import PAGES, Project

ORIGIN = "http://127.0.0.1:8000/"  # never contacted: every request is answered or aborted below
# Moves each control and times the script, style and layout that follow.
UPDATES = """async () => {
    const controls = document.querySelectorAll('.explorer :is([type=range], [type=radio])');
    const times = [];
    for (let round = 0; round < 20; round++)
        for (const control of controls) {
            await new Promise(requestAnimationFrame);
            const start = performance.now();
            if (control.type === 'radio') control.checked = true;
            else control.value = +control.min + (control.max - control.min) * round / 19;
            control.dispatchEvent(new Event('input', {bubbles: true}));
            control.closest('.explorer').querySelector('svg').getBBox();
            times.push(performance.now() - start);
        }
    return times;
}"""

# Opens the search, and times each query until its results are in the page.
SEARCHES = """async () => {
    const [input, list] = document.querySelectorAll('.search :is(input, ol)');
    const times = [];
    for (const query of ['MLE', 'liklihood', 'exercise 4.1', 'what is a standard error', 'p']) {
        const start = performance.now();
        const shown = new Promise(done =>
            new MutationObserver(done).observe(list, {childList: true}));
        input.value = query;
        if (times.length) input.dispatchEvent(new Event('input'));
        else document.querySelector('.find').click();
        await shown;
        times.push(performance.now() - start);
    }
    return times;
}"""


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        site = Project.lesson(Path(folder)).build().site
        sizes: list[int] = []

        def answer(route: Route) -> None:
            if not route.request.url.startswith(ORIGIN):
                return route.abort()
            path = site / urlsplit(route.request.url).path.lstrip("/")
            path = path / "index.html" if path.is_dir() else path
            sizes.append(len(gzip.compress(path.read_bytes(), 6)))
            route.fulfill(path=path, content_type=mimetypes.guess_type(path)[0])

        flags = ["--host-resolver-rules=MAP * ~NOTFOUND"]
        browser = playwright.chromium.launch(executable_path=working_browser(), args=flags)
        for address in PAGES:
            with browser.new_context(viewport={"width": 412, "height": 823}) as context:
                sizes.clear()
                context.route(lambda url: url.startswith("http"), answer)
                page = context.new_page()
                page.goto(ORIGIN + address)
                page.wait_for_load_state("networkidle")
                line = f"/{address:34}{sum(sizes) / 1000:5.0f} kB"
                page.keyboard.press("End")
                page.wait_for_function("'component$' in window")
                page.wait_for_timeout(300)
                line += f"{sum(sizes) / 1000:5.0f} kB read"
                context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": 4})
                if times := page.evaluate(UPDATES):
                    median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
                    line += f"   update {median:.1f} ms, 95th percentile {slow:.1f} ms"
                print(line)
                if address == PAGES[0]:
                    sizes.clear()
                    first, *later = page.evaluate(SEARCHES)
                    weight, each = sum(sizes) / 1000, statistics.median(later)
                    print(f"  search: {weight:.0f} kB, first {first:.0f} ms, then {each:.0f} ms")


if __name__ == "__main__":
    main()
