"""What a check found, as plain data. Every report format reads this."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from port.errors import Exit
from port.values import Value


class Verdict(StrEnum):
    """From best to worst."""

    MATCH = "match"
    WITHIN_NOISE = "within noise"
    NOT_COMPARED = "not compared"
    DIFFERS = "differs"

    @property
    def agrees(self) -> bool:
        return self in (Verdict.MATCH, Verdict.WITHIN_NOISE)

    @property
    def exit_code(self) -> Exit:
        return Exit.OK if self.agrees else Exit.DIFFERS if self is Verdict.DIFFERS else Exit.NOT_COMPARED


_RANK = {verdict: rank for rank, verdict in enumerate(Verdict)}


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    """The worst of several verdicts. None at all is `not compared`, so that nothing never passes."""
    return max(verdicts, key=_RANK.__getitem__, default=Verdict.NOT_COMPARED)


@dataclass(frozen=True, slots=True)
class Mismatch:
    """One value that is outside tolerance."""

    place: str  # as Octave indexes it: "(3)", "(2,1)", ".w{2}(1)", "line 14"
    octave: str
    python: str
    error: float | None = None


@dataclass(frozen=True, slots=True)
class Noise:
    """How far Octave lands from itself when its inputs change in the last place."""

    spread: float  # relative to the output's largest value
    reruns: int
    proof: str = ""  # in words: how long the two paths agreed


@dataclass(frozen=True, slots=True)
class Path:
    """The way to the answer: the cost at each step, from a history output or from calls to the objective."""

    source: str  # the name of the output or of the objective
    octave: NDArray[np.float64]
    python: NDArray[np.float64]
    error: NDArray[np.float64]  # relative, at each step that both sides took
    noise: NDArray[np.float64] | None = None  # Octave against itself at each step, where it was measured


@dataclass(slots=True)
class OutputResult:
    name: str
    verdict: Verdict
    octave: Value = None  # as in port.values; None where that side gave nothing
    python: Value = None
    error: float | None = None  # the largest difference, relative to the output's largest value
    count: int = 0  # how many values were compared
    differing: int = 0  # how many of them are outside tolerance
    mismatches: list[Mismatch] = field(default_factory=list)  # the worst few; for excused labels, all
    passing_rtol: float | None = None  # the smallest rtol that would pass, where one would
    noise: Noise | None = None
    reason: str = ""  # what the figures above do not say


@dataclass(frozen=True, slots=True)
class Diagnosis:
    """Why a call differs. A field is empty where the evidence says nothing."""

    start: str = ""  # where it starts: the iteration, or the variable and its line
    kind: str = ""  # a stable key, such as "std-divisor"
    cause: str = ""
    fix: str = ""


@dataclass(slots=True)
class CallResult:
    """One grid point, or one recorded call."""

    label: str  # "alpha=0.1, iterations=1500"; empty for a case's only call
    inputs: dict[str, Value]  # the arguments by name
    outputs: list[OutputResult]  # one for each name in `returns`, even where a side failed
    failure: str = ""  # why a side gave no values, with the file and line
    diagnosis: Diagnosis | None = None
    path: Path | None = None
    notes: list[str] = field(default_factory=list)

    @property
    def verdict(self) -> Verdict:
        return worst(output.verdict for output in self.outputs)


@dataclass(frozen=True, slots=True)
class Source:
    file: str
    text: str
    first_line: int = 1


@dataclass(slots=True)
class CaseResult:
    name: str
    file: str  # the case file
    calls: list[CallResult]
    octave_source: Source | None = None
    python_source: Source | None = None
    octave_seconds: float | None = None
    python_seconds: float | None = None
    # From the case's `show` table. Keys: X, y, theta, predictions, history. Values: names of inputs or outputs.
    roles: dict[str, str] = field(default_factory=dict)
    data: dict[str, Value] = field(default_factory=dict)  # the fixture's variables that `roles` names
    # A case with `survey = true` is shown for information, and never changes the overall verdict.
    survey: bool = False
    lines: dict[str, set[int]] = field(default_factory=dict)  # if asked for: the lines run in each Python file
    notes: list[str] = field(default_factory=list)

    @property
    def verdict(self) -> Verdict:
        return worst(call.verdict for call in self.calls)


@dataclass(slots=True)
class CheckResult:
    cases: list[CaseResult]
    environment: dict[str, str] = field(default_factory=dict)  # "Octave", "Octave BLAS", "NumPy", ...
    command: str = ""  # the command that reproduces this
    replayed: bool = False  # Octave's values came from snapshots
    seconds: float = 0.0

    def judged(self) -> Iterator[CaseResult]:
        return (case for case in self.cases if not case.survey)

    @property
    def verdict(self) -> Verdict:
        return worst(case.verdict for case in self.judged())

    @property
    def counts(self) -> Counter[Verdict]:
        """How many calls got each verdict."""
        return Counter(call.verdict for case in self.judged() for call in case.calls)

    @property
    def exit_code(self) -> Exit:
        return self.verdict.exit_code
