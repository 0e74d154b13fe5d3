"""How often the clustered interval covers the true rate, and how often the tests reject.

    python -m benchmarks.levels [SAMPLES]

Speakers' shifts are normal in log-odds, and their numbers of tokens lognormal. Every design
has its own seed. A sample that gets no p-value counts as no rejection, and is counted apart.
"""

import os
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import product
from multiprocessing import get_context

from tests.simulations import DESIGNS, coverage, rejections

GRID = list(
    product((5, 10, 20, 40), (0.5, 1, 1.5), (0.05, 0.15, 0.3, 0.5), ((40, 0.5), (40, 1), (15, 1)))
)
SPEAKERS = (6, 10, 20, 40)


def main(samples: int) -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        covered = list(pool.map(partial(coverage, samples=4 * samples), *zip(*GRID, strict=True)))
        for count in sorted({design[0] for design in GRID}):
            own = [share for design, share in zip(GRID, covered, strict=True) if design[0] == count]
            print(
                f"Coverage, {count} speakers: worst {min(own):.1%}, mean {sum(own) / len(own):.1%}"
            )
        print(f"Rejections (and no test), %, with {SPEAKERS} speakers")
        for name in DESIGNS:
            rates = pool.map(partial(rejections, name, samples=samples), SPEAKERS)
            print(
                f"  {name:44}", *(f"{100 * r:5.1f} ({100 * u:2.0f})" for r, u in rates), flush=True
            )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
