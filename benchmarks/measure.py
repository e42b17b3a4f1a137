"""What every benchmark shares: its result row, and the clock."""

import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil


@dataclass(frozen=True)
class Row:
    """One comparison. A benchmark raises if the two sides' answers disagree."""

    work: str
    peer: str  # or the smaller size, for a row about growth
    ours: float
    theirs: float
    goal: float | None = None  # the least wanted value of theirs / ours
    unit: str = "s"


def best_time(work: Callable[[], object], repeats: int = 3) -> float:
    """The shortest of several runs, in seconds by the clock."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def time_and_memory(command: Sequence[str], folder: Path | None = None) -> tuple[float, float]:
    """Seconds, and the largest resident size in MB of the process and its children, sampled every 5 ms."""
    start, peak = time.perf_counter(), 0
    with psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(one.memory_info().rss for one in [process, *process.children(recursive=True)]))
            time.sleep(0.005)
    if process.returncode:
        raise RuntimeError(f"{command} exited with {process.returncode}")
    return time.perf_counter() - start, peak / 1e6
