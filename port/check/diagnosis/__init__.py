"""Say where a difference starts, and what probably caused it. docs/diagnosis.md describes how."""

import logging
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

from port.check.diagnosis import libraries, signatures
from port.check.diagnosis.kinds import ADVICE, Finding
from port.check.diagnosis.start import first_step, first_variable
from port.check.diagnosis.trials import Lab
from port.check.evidence import Evidence
from port.check.result import Diagnosis

__all__ = ["diagnose_calls"]

T = TypeVar("T")
_IN_FULL = 3  # calls of a case; the others are only tried with the repairs that cured those
_log = logging.getLogger(__name__)


def diagnose_calls(calls: Sequence[Evidence]) -> list[Diagnosis | None]:
    """A diagnosis for each differing call of one case, where there is something to say."""
    worst = max(range(len(calls)), key=lambda k: max(output.error or 0 for output in calls[k].result.outputs))
    lab, studied = Lab(), 0
    found: dict[int, Diagnosis | None] = {}
    # Reports show the worst call, and `pytest -x` the first.
    for rank, k in enumerate(dict.fromkeys([worst, *range(len(calls))])):
        evidence = calls[k]
        finding = _safely(lab.known_cure, evidence)
        variable = ""
        if rank < 2 or (not finding and studied < _IN_FULL):
            studied += 1
            finding, variable = _study(evidence, lab, finding)
        finding = finding or _safely(signatures.in_outputs, evidence)
        found[k] = _worded(" ".join(filter(None, [_safely(first_step, evidence.result.path), variable])), finding)
    return [found[k] for k in range(len(calls))]


def _study(evidence: Evidence, lab: Lab, known: Finding | None) -> tuple[Finding | None, str]:
    """The cause, from the firmest evidence down, and the first variable that differs."""
    seen = _safely(lambda: lab.survey(evidence, libraries.octave_answers(evidence)))
    if seen is None:
        return known, ""
    moment, variable = _safely(first_variable, evidence, seen) or (None, "")
    attempts: list[Callable[[], Finding | None]] = [
        lambda: known,
        lambda: libraries.other_stream(evidence, seen),
        lambda: lab.search(evidence, seen, long_shots=False),
        lambda: signatures.in_outputs(evidence),
        lambda: lab.search(evidence, seen, long_shots=True),
        lambda: signatures.in_values(evidence, moment.name, moment.octave, moment.python) if moment else None,
        lambda: libraries.other_optimiser(evidence, seen),
    ]
    return next(filter(None, map(_safely, attempts)), None), variable


def _safely(step: Callable[..., T], *args: Any) -> T | None:
    """A diagnosis is advice. If a part of it fails on some odd value, the check goes on without that part."""
    try:
        with np.errstate(all="ignore"):
            return step(*args)
    except Exception:
        _log.debug("A part of the diagnosis failed.", exc_info=True)
        return None


def _worded(start: str, finding: Finding | None) -> Diagnosis | None:
    if finding is None:
        return Diagnosis(start) if start else None
    causes, fixes = zip(*(ADVICE[kind] for kind in finding.kinds), strict=True)
    return Diagnosis(start, finding.kinds[0].value, " ".join([*causes, finding.grounds]), " ".join(fixes))
