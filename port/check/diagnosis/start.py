"""Where a difference starts: the first step of a path, and the first variable."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

import numpy as np

from port.check.compare import Leaf
from port.check.diagnosis.original import Watched, watch_original
from port.check.diagnosis.trials import differing
from port.check.diagnosis.watch import Seen, Variables, Writes
from port.check.evidence import Evidence
from port.check.noise import FACTOR
from port.check.observers import loosely
from port.check.paths import prove
from port.check.result import Path


def first_step(path: Path | None) -> str:
    if path is None or not len(path.error):
        return ""
    if path.noise is None:
        k = next(iter(np.flatnonzero(path.error > 1e-9)), len(path.error))
    elif (proof := prove(path)).fault or proof.agreed == len(path.error):
        k = proof.agreed
    else:
        return ""  # they part only where Octave parts from itself
    if k < len(path.error):
        values = f"{path.octave[k]:.12g} in Octave, {path.python[k]:.12g} in Python"
        return f"The path ({path.source}) first departs at step {k + 1:,}: {values}."
    if len(path.octave) != len(path.python):
        steps = f"Octave takes {len(path.octave):,} steps and Python {len(path.python):,}"
        return f"The paths ({path.source}) agree as far as both go, but {steps}."
    return ""


@dataclass(frozen=True)
class Moment:
    """A variable at the same stage on both sides."""

    name: str
    time: int  # by Octave's clock
    python_time: int
    octave: Any
    python: Any
    line: int
    python_line: int
    visit: str  # which pass of a loop, in words


def first_variable(evidence: Evidence, seen: Seen) -> tuple[Moment, str] | None:
    """The earliest variable that differs and that leads to a differing output, and a sentence about it."""
    if evidence.python.failure or not seen.scopes or not (original := watch_original(evidence)):
        return None
    ours = original.variables
    scope = max(seen.scopes, key=lambda scope: len(_paired(ours, seen.scopes[scope])))
    theirs = seen.scopes[scope]
    same = _Likeness(evidence, ours, theirs, seen)
    settled = {output.name for output in evidence.result.outputs if output.verdict.agrees}
    apart: dict[str, list[Moment]] = {}
    for name, twin in _paired(ours, theirs).items():
        moments = list(_moments(name, list(ours[name].values()), list(theirs[twin].values())))
        apart[name] = [moment for moment in moments if not same(moment.octave, moment.python)]
        if moments and all(map(same.by_convention, apart[name])):
            settled.add(name)
    leading = _leading_to(set(differing(evidence)), settled, original)
    suspects = sorted((moment for name in leading for moment in apart.get(name, ())), key=lambda moment: moment.time)
    moment = next((moment for moment in suspects if not same.name_is_reused(moment)), None)
    if moment is None:
        return None
    file, port = PurePath(evidence.octave_source.file).name, scope.partition(".py")[0] + ".py"
    places = f"{file}, line {moment.line}; {port}, line {moment.python_line}"
    return moment, f"The first variable that differs is {moment.name}{moment.visit} ({places})."


def _paired(ours: Variables, theirs: Variables) -> dict[str, str]:
    """Python's name for each of Octave's. Case and underscores may differ, unless that leaves a choice."""
    pairs = {name: name for name in ours if name in theirs}
    for name in ours.keys() - pairs.keys():
        rivals, twins = ([other for other in side if loosely(other) == loosely(name)] for side in (ours, theirs))
        if len(rivals) == len(twins) == 1:
            pairs[name] = twins[0]
    return pairs


def _moments(name: str, ours: list[Writes], theirs: list[Writes]) -> Iterator[Moment]:
    """The last values, and the first passes of assignments that ran equally often.

    One side may build a value up in several statements, so only the last of those that ran n times counts.
    """
    ours, theirs = (sorted(side, key=lambda writes: writes.times[-1]) for side in (ours, theirs))
    twins = {writes.count: writes for writes in theirs}
    stages = [(ours[-1], theirs[-1], ours[-1].last, theirs[-1].last, -1)]
    for a in {writes.count: writes for writes in ours}.values():
        if (b := twins.get(a.count)) and (a is ours[-1]) == (b is theirs[-1]) and (a.count > 1 or a is not ours[-1]):
            stages += [(a, b, *values, k) for k, values in enumerate(zip(a.first, b.first, strict=True))]
    for a, b, octave, python, k in stages:
        if octave is not None and python is not None and octave.size == python.size:
            visit = "" if a.count == 1 else f", on pass {k + 1}" if k >= 0 else ", by the end of its loop"
            yield Moment(name, a.times[k], b.times[k], octave, python, a.line, b.line, visit)


def _leading_to(outputs: set[str], settled: set[str], original: Watched) -> set[str]:
    """The variables from which `outputs` are computed, without going through one that agrees."""
    pending = list(outputs if outputs & original.reads.keys() else original.reads.keys() - settled)
    found = set(pending)
    while pending:
        new = original.reads.get(pending.pop(), set()) - found - settled
        found |= new
        pending += new
    return found


class _Likeness:
    """Whether two values are the same but for layout, rounding, or counting from 0."""

    def __init__(self, evidence: Evidence, ours: Variables, theirs: Variables, seen: Seen) -> None:
        self.operands = seen.operands
        self.outputs = differing(evidence)
        # A difference that is far smaller than the outputs' is rounding, and not their cause.
        smallest = min(output.error or 1 for output in self.outputs.values())
        noise = [output.noise.spread for output in evidence.result.outputs if output.noise and output.verdict.agrees]
        self.tolerance = max(float(np.clip(smallest / 1e4, 1e-12, 1e-7)), FACTOR * min(max(noise, default=0), 0.01))
        self.ours, self.theirs = (
            [value for lines in side.values() for one in lines.values() for value in [*one.first, one.last]]
            for side in (ours, theirs)
        )

    def __call__(self, octave: Any, python: Any) -> bool:
        if octave is None or python is None or octave.size != python.size:
            return False
        if octave.ndim == python.ndim == 2 and 1 not in (*octave.shape, *python.shape):
            return any(self._close(octave, laid) for laid in (python, python.T) if laid.shape == octave.shape)
        return any(self._close(octave.ravel(a), python.ravel(b)) for a, b in ("FF", "FC", "CF"))

    def _close(self, octave: Any, python: Any) -> bool:
        leaf = Leaf("", octave, python)
        return bool(leaf.gap().max() <= self.tolerance * leaf.size().max() + 1e-13)

    def by_convention(self, moment: Moment) -> bool:
        """Whether a variable on the way to an output has the other sign, or counts from 0."""
        python = moment.python + 0.0
        forms = [-python] + [python + 1] * bool((python.real % 1 == 0).all())
        return moment.name not in self.outputs and any(self(moment.octave, form) for form in forms)

    def name_is_reused(self, moment: Moment) -> bool:
        """Whether either side's value turns up on the other side, under another name or under none."""
        if moment.name in self.outputs and not moment.visit.startswith(", on"):
            return False
        octave, python = moment.octave, moment.python
        later = (value for time, value in self.operands if time > moment.python_time)
        if self.by_convention(moment) or any(self(octave, value) for value in later):
            return True
        return any(self(octave, value) for value in self.theirs) or any(self(value, python) for value in self.ours)
