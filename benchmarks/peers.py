"""Times this builder beside stock MkDocs Material and Zensical, on the same course.

The course has one notebook, and pages that each have about 600 words, 35 formulas, 8 computed
numbers, 3 numpy blocks and a figure. The peers are installed once, in the user's cache folder.
"""

import json
import math
import os
import re
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from tests.building import ROOT, Project, environment
from tests.serving import DIRECT

PEERS = {
    "stock": "mkdocs==1.6.1 mkdocs-material==9.8.3 markdown-exec==1.14.1 mkdocs-jupyter==0.26.3",
    "Zensical": "zensical==0.1.9 markdown-exec==1.14.1 jupytext nbconvert ipykernel",
}
# Pages, and cold builds of each tool. The tools take turns, so a busy moment slows them all.
SIZES = {8: 7, 80: 3}
N = 12_000
WORDS = (
    "Each token either has the label or lacks it, and the sample does not change once it is "
    "collected. What varies is the candidate, which is better the more probable it makes that "
    "sample. How far a second sample would move the best candidate is another question, to which "
    "the height of one curve gives no answer."
)
SYMBOLS = r"$\pi$, $x_i \in \{0, 1\}$, $L(\pi; \mathbf{x})$, $\hat{\pi} = k/n$ and $0 < \pi < 1$"
FORMULAS = (
    r"L(\pi; \mathbf{x}) = \prod_{i=1}^{n} \pi^{x_i} (1 - \pi)^{1 - x_i}",
    r"\frac{\mathrm{d}\ell}{\mathrm{d}\pi} = \frac{k}{\pi} - \frac{n - k}{1 - \pi}",
)
NUMBERS = ", ".join(f"{{{name}:.3f}}" for name in "pi se low high odds best top rest".split())  # noqa: SIM905
PLOT = """import matplotlib.pyplot as plt
figure, axes = plt.subplots(figsize=(6, 4))
axes.plot(grid, ll)
axes.axvline(pi, linestyle="--")
_ = axes.set(xlabel="probability", ylabel="log-likelihood")"""
AS_SVG = """
import io
figure.savefig(svg := io.StringIO(), format="svg")
plt.close(figure)
print(svg.getvalue())"""
PEER_SETTINGS = {
    "site_name": "Course",
    "plugins": ["search", "markdown-exec", {"mkdocs-jupyter": {"execute": True}}],
    "markdown_extensions": ["pymdownx.superfences", {"pymdownx.arithmatex": {"generic": True}}],
}


def computations(k: int) -> list[str]:
    return [
        f"import numpy as np\nk, n = {k}, {N}\npi, rest = k / n, 1 - k / n\nprint(round(pi, 3))",
        "grid = np.linspace(0.2, 0.35, 300)\nll = k * np.log(grid) + (n - k) * np.log(1 - grid)\n"
        "best, top = grid[ll.argmax()], k * np.log(pi) + (n - k) * np.log(rest)\n"
        "print(f'{top:.3f}')",
        "se, odds = np.sqrt(pi * rest / n), pi / rest\nlow, high = pi - 2 * se, pi + 2 * se\n"
        "print(round(se, 4))",
    ]


def page(k: int) -> str:
    blocks = [('source="above" result="text"', code) for code in computations(k)]
    blocks += [("", f'print(f"We find {NUMBERS}.")'), ('source="above" html="on"', PLOT + AS_SVG)]
    sections = (
        f"## Step {step}\n\n{WORDS} It uses {SYMBOLS}.\n\n$$\n{FORMULAS[0]}\n$$\n\n{WORDS}\n\n"
        f'$$\n{FORMULAS[1]}\n$$\n\n```python exec="on" session="s{k}" {options}\n{code}\n```\n\n'
        for step, (options, code) in enumerate(blocks, 1)
    )
    return f"# Page {k}\n\nThis is draft0.\n\n" + "".join(sections)


def course(folder: Path, tool: str, pages: int) -> Project:
    lines = ['%config InlineBackend.figure_formats = ["svg"]', *computations(3000), PLOT]
    cell = {"cell_type": "code", "id": "a", "metadata": {}, "source": "\n".join(lines)}
    notebook = {
        "cells": [cell | {"outputs": [], "execution_count": None}],
        "metadata": {
            "kernelspec": {"name": "python3", "display_name": "Python", "language": "python"}
        },
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    files = {f"p{k}.md": page(k) for k in range(3001, 3001 + pages)}
    project = Project.of(folder / tool, files | {"p3000.ipynb": json.dumps(notebook)})
    if tool in PEERS:
        theme = {"theme": {"name": "material"}} if tool == "stock" else {}
        project.write("mkdocs.yml", json.dumps(PEER_SETTINGS | theme))
    return project


def command(tool: str, scratch: Path) -> tuple[Path, dict[str, str]]:
    """The tool's program, and its environment. Neither peer has Run, so ours is timed both ways."""
    programs = Path(sys.executable).parent
    if tool in PEERS:
        home = user_cache_path("mle-lesson") / "peers" / re.sub(r"\W+", "-", PEERS[tool])
        programs = home / "bin"
        if not (home / "installed").exists():
            subprocess.run([sys.executable, "-m", "venv", home], check=True)
            pins = re.findall(
                r"(?m)^(?:numpy|matplotlib)==.*", (ROOT / "constraints.txt").read_text()
            )
            subprocess.run(
                [programs / "pip", "install", "-q", *pins, *PEERS[tool].split()], check=True
            )
            (home / "installed").touch()
    variables = environment(PATH=f"{programs}{os.pathsep}{os.environ['PATH']}")
    variables |= {"SNIPPETS_RUNTIMES": str(scratch)} if tool == "ours" else {}
    return programs / ("zensical" if tool == "Zensical" else "mkdocs"), variables


def cold_build(scratch: Path, tool: str, pages: int) -> float:
    shutil.rmtree(scratch / tool, ignore_errors=True)
    project, (program, variables) = course(scratch, tool, pages), command(tool, scratch)
    start = time.perf_counter()
    subprocess.run(
        [program, "build"], cwd=project.folder, env=variables, capture_output=True, check=True
    )
    seconds = time.perf_counter() - start
    for k in range(3000, 3001 + pages):
        top = k * math.log(k / N) + (N - k) * math.log(1 - k / N)
        assert f"{-top:.3f}" in project.html(f"p{k}"), f"{tool} did not run page {k}"
    return seconds


def prose_edit(scratch: Path, tool: str, pages: int) -> float:
    project, (program, variables) = course(scratch, tool, pages), command(tool, scratch)
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    serve = [program, "serve", "-a", address, *["--dirty", "--livereload"] * (tool == "stock")]
    seconds = []
    quietly = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(serve, cwd=project.folder, env=variables, **quietly) as server:
        for draft in range(7):
            start, html = time.perf_counter(), ""
            project.write("docs/p3001.md", page(3001).replace("draft0", f"draft{draft}"))
            while f"draft{draft}" not in html and server.poll() is None:
                time.sleep(0.005)
                with suppress(OSError), DIRECT.open(f"http://{address}/p3001/") as reply:
                    html = reply.read().decode()
            seconds.append(time.perf_counter() - start)
            time.sleep(1.5)
        server.terminate()
    return statistics.median(seconds[2:])


def report(name: str, seconds: dict[str, float]) -> None:
    times = (f"{tool} {s:.2f} s ({s / seconds['ours']:.1f}x)" for tool, s in seconds.items())
    print(f"{name}: {', '.join(times)}", flush=True)


def main() -> None:
    tools = ["ours", "ours with Run", *PEERS]
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        for tool in tools:
            cold_build(scratch, tool, 1)  # for the bytecode and the per-user caches
        for pages, rounds in SIZES.items():
            taken = [[cold_build(scratch, tool, pages) for tool in tools] for _ in range(rounds)]
            medians = map(statistics.median, zip(*taken, strict=True))
            report(f"Cold build, {pages} pages", dict(zip(tools, medians, strict=True)))
            report(f"Prose edit, {pages} pages", {t: prose_edit(scratch, t, pages) for t in tools})


if __name__ == "__main__":
    main()
