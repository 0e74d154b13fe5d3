"""Time `snippets fit` on tables beside pandas, which only reads and counts, as whole commands.

    python -m benchmarks.table

Figures are medians. The tables are made up: 6 columns, 500 speakers and 4 groups.
"""

import argparse
import csv
import json
import multiprocessing
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.corpus import SNIPPETS, measure_command

PANDAS = """
import sys, pandas
path, columns = sys.argv[1], ["speaker", "age", "variant"]
if path.endswith(".xlsx"):
    table = pandas.read_excel(path, usecols=columns, engine="openpyxl")
else:
    table = pandas.read_csv(path, usecols=columns)
cells = (table.variant == "that").groupby([table.age, table.speaker]).agg(["sum", "size"])
print(cells.sum().tolist())
"""
OPTIONS = ["--outcome", "variant=that", "--by", "age", "--cluster", "speaker", "--json"]
SIZES = {".csv": (1_000, 100_000, 1_000_000), ".xlsx": (1_000, 10_000, 100_000)}


def rows(count: int) -> Iterator[list[object]]:
    draw = random.Random(1)
    yield ["id", "speaker", "age", "context", "length", "variant"]
    for number in range(count):
        speaker, variant = draw.randrange(500), draw.choice(["that", "zero"])
        context = f"well, I think she left {draw.randrange(1000)} times"
        yield [number, f"s{speaker}", f"a{speaker % 4}", context, draw.randrange(30), variant]


def write(path: Path, count: int) -> None:
    if path.suffix == ".csv":
        with path.open("w", newline="") as file:
            csv.writer(file).writerows(rows(count))
        return
    import openpyxl

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in rows(count):
        sheet.append(row)
    book.save(path)


def compare(path: Path, count: int, runs: int) -> None:
    # In a process of its own, because a child's peak memory starts from its parent's.
    writer = multiprocessing.Process(target=write, args=(path, count))
    writer.start()
    writer.join()
    ours, theirs = (
        [*SNIPPETS, "fit", str(path), *OPTIONS],
        [sys.executable, "-c", PANDAS, str(path)],
    )
    fit, counts = (json.loads(subprocess.check_output(command)) for command in (ours, theirs))
    if [fit["k"], fit["n"]] != counts:
        sys.exit(f"snippets and pandas disagree on {count:,} rows of {path.suffix}.")
    print(f"{path.suffix:<6}{count:>10,}{path.stat().st_size / 1e6:>8.1f}", end="")
    for command in (ours, theirs):
        results = [measure_command(command) for _ in range(runs)]
        wall, cpu, peak = map(median, zip(*results, strict=True))
        print(f"{wall:>12.2f}{cpu:>8.2f}{peak:>9.0f}", end="")
    print(flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--full-sheet", action="store_true", help="add a million rows of .xlsx")
    options = parser.parse_args()
    columns = "".join(
        f"{f'{name} s':>12}{'CPU s':>8}{'peak MB':>9}" for name in ("snippets", "pandas")
    )
    print(f"{'file':<6}{'rows':>10}{'MB':>8}{columns}")
    with tempfile.TemporaryDirectory() as folder:
        for suffix, counts in SIZES.items():
            for count in counts:
                compare(Path(folder, f"tokens{suffix}"), count, options.runs)
        if options.full_sheet:
            compare(Path(folder, "tokens.xlsx"), 1_000_000, 1)
