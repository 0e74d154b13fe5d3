"""Time a mixed model: the command beside lme4's `glmer`, and the page once Python has started.

    python -m benchmarks.model

The tokens are made up, with three groupings and a slope: 20 coefficients. `glmer` gets the same
rows and its default settings, runs once, and is timed without starting R or reading the file.
"""

import csv
import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
from playwright.sync_api import Page

from benchmarks.corpus import SNIPPETS, measure_command
from benchmarks.hosting import hosted, visit

TOKENS, SPEAKERS = 27_000, 40
GROUPINGS = {"context": 12, "word_class": 6, "style": 3}
OPTIONS = ["--outcome", "deleted=1", "--cluster", "speaker", "--slope", "age"]
OPTIONS += [word for column in GROUPINGS for word in ("--by", column)]
GLMER = """
d <- read.csv(commandArgs(TRUE))
formula <- deleted ~ context + word_class + style + age + (1 | speaker)
seconds <- system.time(model <- lme4::glmer(formula, d, binomial))[["elapsed"]]
cat(seconds, logLik(model))
"""


def write(path: Path, tokens: int, speakers: int) -> None:
    random = np.random.default_rng(tokens + speakers)
    shares = random.lognormal(0, 0.5, speakers)
    speaker = random.choice(speakers, tokens, p=shares / shares.sum())
    age = random.integers(18, 80, speakers)[speaker]
    log_odds = random.normal(-0.5, 0.8, speakers)[speaker] + (age - 50) / 50
    columns = {"speaker": [f"s{number}" for number in speaker], "age": age.tolist()}
    for name, count in GROUPINGS.items():
        group = random.integers(count, size=tokens)
        log_odds += random.normal(0, 0.6, count)[group]
        columns[name] = [f"g{number}" for number in group]
    columns["deleted"] = random.binomial(1, 1 / (1 + np.exp(-log_odds))).tolist()
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])


def time_command(path: Path) -> float:
    runs = [measure_command([*SNIPPETS, "fit", str(path), *OPTIONS]) for _ in range(5)]
    wall, _, peak = map(median, zip(*runs, strict=True))
    print(f"  snippets fit {wall:.2f} s, {peak:.0f} MB", flush=True)
    return wall


def time_glmer(path: Path, ours: float) -> None:
    command = ["Rscript", "-e", GLMER, str(path)]
    done = shutil.which("Rscript") and subprocess.run(command, capture_output=True, check=False)
    if not done or done.returncode:
        print("  glmer needs R with lme4")
        return
    seconds, height = map(float, done.stdout.split())
    fit = json.loads(subprocess.check_output([*SNIPPETS, "fit", str(path), *OPTIONS, "--json"]))
    if abs(fit["model"]["log_likelihood"] - height) > 0.1:
        sys.exit("snippets and glmer disagree.")
    print(f"  glmer {seconds:.1f} s, {seconds / ours:.0f} times as long", flush=True)


def time_page(page: Page, path: Path) -> None:
    """The slowest answer, as she adds one predictor after another."""
    page.set_input_files("[data-part=file]", path)
    choices = {"column": "deleted", "cluster": "speaker", "by0": "slope:age"}
    choices |= {f"by{place}": f"by:{column}" for place, column in enumerate(GROUPINGS, 1)}
    times = []
    for name, value in choices.items():
        page.wait_for_selector("[data-part=stop]", state="hidden", timeout=120_000)
        start = time.perf_counter()
        page.select_option(f"[name={name}]", value)
        page.wait_for_selector("[data-part=result][aria-busy=false]", timeout=120_000)
        times.append(time.perf_counter() - start)
    print(f"  the page {max(times):.1f} s", flush=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, hosted() as (browser, origin):
        for more_tokens, more_speakers in [(1, 1), (10, 1), (10, 10)]:
            tokens, speakers = TOKENS * more_tokens, SPEAKERS * more_speakers
            print(f"{tokens:,} tokens, {speakers} speakers")
            write(path := Path(folder, "tokens.csv"), tokens, speakers)
            ours = time_command(path)
            if more_tokens == 1:
                time_glmer(path, ours)
            with visit(browser, origin, "your-data/") as page:
                time_page(page, path)


if __name__ == "__main__":
    main()
