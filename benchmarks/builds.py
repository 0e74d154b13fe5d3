"""Times the real site: a cold build, and the preview after each kind of edit."""

import shutil
import statistics
import tempfile
import time
from itertools import product
from pathlib import Path

from tests.building import ROOT, Project
from tests.serving import serving

RUNS = 5
# What is edited: the file, the text to find, what to put after it, and the page that shows it.
EDITS = {
    "prose": ("docs/lesson/pmf.md", "This page is the first pass.", " {}", "lesson/pmf/"),
    "block": ("docs/lesson/pmf.md", "print(one_label)", "; print('{}')", "lesson/pmf/"),
    "notebook cell": ("docs/notebooks/lab.py", 'print("genre ', "{}", "notebooks/lab/"),
    "snippets module": ("snippets/bernoulli.py", "The Bernoulli model:", " {}", "manual/api/"),
}


def report(name: str, seconds: list[float]) -> None:
    spread = f"{min(seconds):.2f} to {max(seconds):.2f}"
    print(f"{name:28}{statistics.median(seconds):5.2f} s  ({spread})")


def cold_build(project: Project) -> float:
    shutil.rmtree(project.site, ignore_errors=True)
    start = time.perf_counter()
    project.build()
    return time.perf_counter() - start


def unclosed_syntax() -> None:
    """The one paragraph is very long, and Python-Markdown copies it at each escape."""
    for piece, times in product(("<!-- ", "\\[1 a_b "), (600, 8_000, 32_000)):
        with tempfile.TemporaryDirectory() as folder:
            project = Project.of(Path(folder), {"a.md": piece * times})
            report(f"{piece}× {times:,}", [cold_build(project)])


def main() -> None:
    unclosed_syntax()
    with tempfile.TemporaryDirectory() as folder:
        project = Project.lesson(Path(folder))
        shutil.copytree(ROOT / "snippets", project.folder / "snippets")
        report("cold build", [cold_build(project) for _ in range(RUNS + 1)][1:])
        with serving(project) as shows:
            shows("</html>")
            for name, (file, anchor, addition, page) in EDITS.items():
                seconds = []
                for _ in range(RUNS):
                    time.sleep(0.5)
                    word, start = f"edit{time.time_ns()}", time.perf_counter()
                    project.replace(file, anchor, anchor + addition.format(word))
                    shows(word, page)
                    seconds.append(time.perf_counter() - start)
                report(f"preview: {name}", seconds)


if __name__ == "__main__":
    main()
