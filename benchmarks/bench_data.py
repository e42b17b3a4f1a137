"""`load` beside Octave and NumPy, and how the time and peak memory of `load` and `fit` grow with ten times the rows.

The data is synthetic. The large files repeat the small file's rows, so that the solver takes the same path on both.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from measure import Row, best_time, time_and_memory

from port.data import load
from port.matfile import write_mat
from port.octave import Session

FEATURES = 50
# Ten times the rows may cost up to twelve times as much.
GROWTH_GOAL = 1 / 1.2

_LOAD = "import port, sys; port.load(sys.argv[1])"


def run(quick: bool) -> list[Row]:
    rows = 10_000 if quick else 100_000
    random = np.random.default_rng(0)
    X = random.normal(size=(rows, FEATURES))
    table = np.column_stack([X, X @ random.normal(size=FEATURES) + 3 * random.logistic(size=rows) > 0])
    with TemporaryDirectory() as folder:
        small = _write(Path(folder, "small"), table, 1)
        large = _write(Path(folder, "large"), table, 10)
        return _peers(small, table) + _growth(small, large, rows)


def _write(stem: Path, table: np.ndarray, copies: int) -> dict[str, Path]:
    files = {"CSV": stem.with_suffix(".csv"), "Octave text": stem.with_suffix(".txt"), "MAT": stem.with_suffix(".mat")}
    np.savetxt(files["CSV"], table, fmt="%.17g", delimiter=",")
    lines = files["CSV"].read_bytes()
    header = f"# name: data\n# type: matrix\n# rows: {len(table) * copies}\n# columns: {table.shape[1]}\n"
    with files["CSV"].open("wb") as csv, files["Octave text"].open("wb") as text:
        text.write(header.encode())
        for _ in range(copies):
            csv.write(lines)
            text.write(lines.replace(b",", b" "))
    write_mat(files["MAT"], {"data": np.tile(table, (copies, 1))}, compress=False)
    return files


def _peers(files: dict[str, Path], table: np.ndarray) -> list[Row]:
    size = f"{len(table):,}×{table.shape[1]}"
    ours = {}
    for kind in ("CSV", "Octave text"):
        np.testing.assert_array_equal(*load(files[kind]).values(), table)
        ours[kind] = best_time(lambda file=files[kind]: load(file))
    np.testing.assert_array_equal(np.loadtxt(files["CSV"], delimiter=","), table)
    theirs = best_time(lambda: np.loadtxt(files["CSV"], delimiter=","))
    results = [Row(f"load, CSV, {size}", "np.loadtxt", ours["CSV"], theirs, 2)]
    with Session() as octave:
        for kind, peer, call in [
            ("CSV", "Octave's load", "load (file)"),
            ("CSV", "Octave's csvread", "csvread (file)"),
            ("Octave text", "Octave's load", "load (file).data"),
        ]:
            found = octave.eval(f"tic; data = {call}; seconds = toc;", {"file": str(files[kind])}, 600).variables
            np.testing.assert_array_equal(found["data"], table)
            results.append(Row(f"load, {kind}, {size}", peer, ours[kind], found["seconds"].item(), 2))
    return results


def _growth(small: dict[str, Path], large: dict[str, Path], rows: int) -> list[Row]:
    commands = {f"load, {kind}": (kind, ["-c", _LOAD]) for kind in small} | {
        "octport fit, CSV": ("CSV", ["-m", "port", "fit"]),
        "octport fit, MAT": ("MAT", ["-m", "port", "fit", "--features", "data", "--label", "end"]),
    }
    results = []
    for name, (kind, command) in commands.items():
        before, after = (time_and_memory([sys.executable, *command, str(files[kind])]) for files in (small, large))
        work, peer = f"{name}, {10 * rows:,}×{FEATURES}, whole process", f"ten times that at {rows:,} rows"
        results.append(Row(f"{work}: time", peer, after[0], 10 * before[0], GROWTH_GOAL))
        results.append(Row(f"{work}: peak memory", peer, after[1], 10 * before[1], GROWTH_GOAL, "MB"))
    return results
