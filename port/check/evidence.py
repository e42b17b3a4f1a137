"""What the diagnosis of one differing call can look at, and ask for."""

from collections.abc import Sequence
from dataclasses import dataclass

from port.check.bench import Bench
from port.check.case import Case, Point
from port.check.python_side import Observer
from port.check.result import CallResult, Source
from port.octave.job import Outcome


@dataclass(frozen=True)
class Evidence:
    case: Case
    point: Point
    result: CallResult  # with its verdicts, and its path if there is one
    octave: Outcome  # with its searches, where the call was rerun
    python: Outcome
    octave_source: Source
    python_source: Source | None
    bench: Bench | None = None  # None where the port did not load or did not finish
    live: bool = False  # Octave may be run

    def rerun_octave(self, point: Point | None = None, source: str | None = None) -> Outcome | None:
        """Run another point, or other text in place of the original's. It may fill `octport_state("kept")`."""
        if not (self.bench and self.live):
            return None
        return self.bench.octave(self.case, [(point or self.point).call], probe=(), source=source).outcomes[0]

    def rerun_python(self, point: Point | None = None, observers: Sequence[Observer] = ()) -> Outcome | None:
        """Run the port again. Observers run in the worker, so they are top-level functions or partials of those."""
        if not self.bench:
            return None
        return self.bench.python(self.case, [point or self.point], [self.octave], observers).outcomes[0]
