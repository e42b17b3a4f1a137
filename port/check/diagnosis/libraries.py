"""Mistakes where the port calls a library that cannot give Octave's numbers: an optimiser, or a random generator."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from port.check.diagnosis.kinds import Finding, Kind
from port.check.diagnosis.trials import differing
from port.check.diagnosis.watch import Seen
from port.check.evidence import Evidence
from port.check.header import code_of
from port.octave.job import fingerprint
from port.values import is_numeric

_ANSWERS = 12
_CLOSE = 0.05


def octave_answers(evidence: Evidence) -> list[Any]:
    """The vectors among Octave's outputs that its optimiser may have found."""

    def vectors() -> Iterator[Any]:
        for value in evidence.octave.values.values():
            if is_numeric(value) and value.dtype.kind == "f" and value.ndim == 2 and value.size:
                yield from [value.ravel("F")] + [value[0], value[:, 0]] * (1 not in value.shape)

    return list(islice(vectors(), _ANSWERS)) if _octave_optimiser(evidence) else []


def other_optimiser(evidence: Evidence, seen: Seen) -> Finding | None:
    theirs = _octave_optimiser(evidence)
    if not theirs or evidence.python.failure:
        return None
    errors = [np.inf if output.error is None else output.error for output in differing(evidence).values()]
    close = min(errors) < _CLOSE
    if seen.optimiser:
        same = _same_objective(evidence, seen)
        if same or (same is None and close):
            proof = ", on an objective that gives the same values" if same else ""
            return Finding((Kind.OPTIMISER,), f"Octave calls {theirs}, and Python {seen.optimiser}{proof}.")
        return None
    twins = {*seen.called, *(search.optimiser for search in evidence.python.searches)}
    # An optimiser that is the user's own .m file may have been ported under any name.
    if close and seen.called and theirs.startswith("fmin") and theirs != "fmincg":
        ours = any(re.search("fmin|dogleg|one_vs_all|LogisticClassifier", name) for name in twins)
        return None if ours else Finding((Kind.OPTIMISER,), f"Octave calls {theirs}. Python does not, and ends nearby.")
    return None


def _octave_optimiser(evidence: Evidence) -> str:
    if evidence.octave.searches:
        return evidence.octave.searches[0].optimiser
    named = re.search(r"\b(fminunc|fmincg|fminsearch)\s*\(", code_of(evidence.case.original))
    return named[1] if named else ""


def _same_objective(evidence: Evidence, seen: Seen) -> bool | None:
    """Whether Python's objective gives Octave's costs at Octave's points. None if there is no telling."""
    start, *costs = seen.costs
    tried = [(point, cost) for point, cost in zip(octave_answers(evidence), costs, strict=True) if cost is not None]
    if evidence.octave.searches and len(steps := evidence.octave.searches[0].steps):
        if start is None or not np.isclose(start, steps[0, 0], rtol=1e-9):
            return False
        for point, cost in tried:
            if (known := steps[np.isclose(steps[:, 1], fingerprint(point), rtol=1e-12, atol=0), 0]).size:
                return bool(np.isclose(cost, known[0], rtol=1e-7, atol=1e-12))
    scalars = [value for value in evidence.octave.values.values() if is_numeric(value) and value.size == 1]
    return any(np.isclose(cost, scalar, rtol=1e-7, atol=1e-12) for _, cost in tried for scalar in scalars) or None


def other_stream(evidence: Evidence, seen: Seen) -> Finding | None:
    draws = evidence.octave.draws
    if not (draws and evidence.octave.seeds_itself and seen.generator) or len(evidence.python.draws) < len(draws):
        return None
    name, first = draws[0]
    drawn = [values.ravel() for values in seen.drawn if values is not None]
    # Python's own `random` does give the stream of rand('state', n), and then the mistake is elsewhere.
    whole = name in ("randi", "randperm")
    same = any(np.array_equal(ours + (ours.min() == 0), first) if whole else ours[0] in first for ours in drawn)
    grounds = (
        f"The original seeds {name}, whose first number is {first[0]:.6g}. Python's {seen.generator} gives others."
    )
    return None if same or evidence.python.failure else Finding((Kind.STREAM,), grounds)
