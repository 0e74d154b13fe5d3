"""Time the CoNLL-U reader beside the `conllu` package, and `snippets fit` as a whole command.

    python benchmarks/corpus.py en_ewt-ud-train.conllu

Figures are medians. Peak memory comes from `os.wait4`, so this runs on Linux and macOS.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

SNIPPETS = [sys.executable, "-c", "from snippets.cli import main; main()"]


def measure_command(command: list[str]) -> tuple[float, float, float]:
    """Wall seconds, CPU seconds and peak megabytes of one process."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{' '.join(command)} failed")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak / 1e6


def time_commands(file: Path, runs: int) -> None:
    print(f"{'whole command':<46}{'wall s':>8}{'CPU s':>8}{'peak MB':>9}")
    with tempfile.TemporaryDirectory() as folder:
        tenfold = Path(folder, "tenfold.conllu")
        with tenfold.open("wb") as copy:
            for _ in range(10):
                with file.open("rb") as original:
                    shutil.copyfileobj(original, copy)
        for command in [
            "fit --counts 271 1000",
            "fit FILE --heuristic",
            "fit FILEx10 --heuristic",
            "fit FILE --upos PRON --feature Case=Acc",
            "fit FILEx10 --upos PRON --feature Case=Acc",
        ]:
            paths = {"FILE": str(file), "FILEx10": str(tenfold)}
            arguments = [paths.get(part, part) for part in command.split()]
            results = [measure_command([*SNIPPETS, *arguments]) for _ in range(runs)]
            wall, cpu, peak = map(median, zip(*results, strict=True))
            print(f"{command:<46}{wall:>8.2f}{cpu:>8.2f}{peak:>9.0f}")


def time_counting(file: Path, runs: int) -> None:
    # Imported only now, because a child's peak memory starts from its parent's.
    import conllu

    from snippets.corpus import FORMS, label
    from snippets.corpus.rules import Feature, Heuristic, Rule
    from snippets.corpus.survey import survey

    def ours(rule: Rule) -> tuple[int, int]:
        documents = survey([file], rule).groups[""].values()
        return sum(counts.k for counts in documents), sum(counts.n for counts in documents)

    def words() -> Iterator[conllu.Token]:
        with file.open(encoding="utf-8") as text:
            for sentence in conllu.parse_incr(text):
                yield from (word for word in sentence if isinstance(word["id"], int))

    def their_heuristic() -> tuple[int, int]:
        forms = set(FORMS)
        labels = [label(w["form"], w["deprel"]) for w in words() if w["form"].lower() in forms]
        return sum(labels), len(labels)

    def their_feature() -> tuple[int, int]:
        cases = [(w["feats"] or {}).get("Case", "") for w in words() if w["upos"] == "PRON"]
        return sum("Acc" in case.split(",") for case in cases), len(cases)

    print(f"\n{'counting alone, CPU s':<30}{'snippets':>10}{'conllu':>8}{'ratio':>7}")
    for name, rule, theirs in [
        ("heuristic", Heuristic(), their_heuristic),
        ("PRON with Case=Acc", Feature("PRON", "Case=Acc"), their_feature),
    ]:
        if ours(rule) != theirs():
            sys.exit(f"The two readers disagree on {name}.")
        pairs = [(cpu_seconds(ours, rule), cpu_seconds(theirs)) for _ in range(runs)]
        own, other = map(median, zip(*pairs, strict=True))
        print(f"{name:<30}{own:>10.2f}{other:>8.2f}{other / own:>7.1f}")


def cpu_seconds(job: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    job(*arguments)
    return time.process_time() - start


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="an English treebank, not gzipped")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    time_commands(options.file, options.runs)
    time_counting(options.file, options.runs)
