"""What is asked of Octave, and what comes back, as plain data."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from port.values import Value

MAX_PRINTED = 256 * 2**20  # bytes in one batch

Draw: TypeAlias = tuple[str, NDArray[np.float64]]  # the generator, and what it gave in column order


@dataclass(frozen=True, slots=True)
class Call:
    """A function gets `values` in order. A script gets them as variables called `names`."""

    names: tuple[str, ...] = ()
    values: tuple[Value, ...] = ()
    returns: tuple[str, ...] | None = None  # None asks a script for every variable
    # Not 0: change the inputs in the last place, in a way that depends on this number. Needs `Job.probe`.
    shake: int = 0
    globals: dict[str, Value] | None = None  # set before a function is called


@dataclass(frozen=True)
class Job:
    """Calls of one file, made in one batch."""

    file: Path  # in a scratch copy
    calls: Sequence[Call]
    script: bool = False
    folder: Path | None = None  # the current folder, if not the file's own
    path: Sequence[Path] = ()
    helpers: Sequence[Path] = ()  # more .m files of our own, which join the harness
    answers: Sequence[str] = ()  # for input()
    seed: int = 0  # every generator starts from this at each call
    allow_shell: bool = True
    printed: bool = False  # collect what each call prints
    probe: bool = False  # allow shakes, follow fminunc, and collect octport_state("kept")
    timeout: float = 60


@dataclass(frozen=True, slots=True)
class Failure:
    message: str
    file: str = ""
    line: int = 0
    callers: tuple[tuple[str, int], ...] = ()  # the files and lines that led there, innermost first

    def __str__(self) -> str:
        place = ", ".join(filter(None, [self.file, f"line {self.line}" if self.line else ""]))
        return f"{place}: {self.message}" if place else self.message


@dataclass(frozen=True, slots=True)
class Search:
    """One run of an optimiser: a row of (cost, fingerprint of the point) for each new point that it tried."""

    optimiser: str
    steps: NDArray[np.float64]

    @classmethod
    def of(cls, optimiser: str, steps: ArrayLike) -> "Search":
        """Asking again at the same point is bookkeeping, and no part of the path."""
        rows = np.array(steps, dtype=float).reshape(-1, 2)
        return cls(optimiser, rows[np.diff(rows[:, 1], prepend=np.nan) != 0])


def fingerprint(point: ArrayLike) -> float:
    """One number that stands for a point, as in `octport_optimise.m`. Its terms are positive, so none cancel."""
    x = np.abs(np.real(np.ravel(point, order="F")))
    return float(x @ (1 + np.arange(1, x.size + 1) * 0.6180339887498949 % 1))


@dataclass(slots=True)
class Outcome:
    """What one call gave, on either side."""

    values: dict[str, Value] = field(default_factory=dict)
    failure: Failure | None = None
    printed: str = ""
    draws: list[Draw] = field(default_factory=list)
    seeds_itself: bool = False  # the code chose its own random stream
    overflowed: bool = False  # there were too many draws or steps to log them all
    searches: list[Search] = field(default_factory=list)
    kept: dict[str, Value] = field(default_factory=dict)
