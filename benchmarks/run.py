"""Time octport beside each peer in one run, and print the ratios: python benchmarks/run.py [--quick] [TOPIC...]"""

import argparse
import os
from importlib import import_module
from pathlib import Path

from measure import Row
from tabulate import tabulate

TOPICS = sorted(file.stem.removeprefix("bench_") for file in Path(__file__).parent.glob("bench_*.py"))


def cells(row: Row) -> list[str]:
    ratio = row.theirs / row.ours
    goal = "" if row.goal is None else f"{row.goal:.2g}×" + ("" if ratio >= row.goal else " missed")
    return [row.work, row.peer, f"{row.ours:.3g} {row.unit}", f"{row.theirs:.3g} {row.unit}", f"{ratio:.3g}×", goal]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topics", nargs="*", metavar="TOPIC", help=f"any of: {', '.join(TOPICS)}")
    parser.add_argument("--quick", action="store_true", help="small inputs only")
    parser.add_argument("--threads", type=int, default=1, help="BLAS threads, on both sides")
    options = parser.parse_args()
    # Set before NumPy loads, and inherited by Octave.
    os.environ |= dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], str(options.threads))
    for topic in options.topics or TOPICS:
        rows = import_module(f"bench_{topic}").run(options.quick)
        headers = ["work", "peer", "octport", "peer's", "ratio", "goal"]
        print(tabulate(map(cells, rows), headers, "github", disable_numparse=True), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
