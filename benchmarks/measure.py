"""What every benchmark shares: its result row, and the clock."""

import time
from collections.abc import Callable
from dataclasses import dataclass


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
