"""Say where a difference starts, and what probably caused it."""

import numpy as np

from port.check.evidence import Evidence
from port.check.result import Diagnosis


def diagnose(evidence: Evidence) -> Diagnosis | None:
    path = evidence.result.path
    departed = np.flatnonzero(path.error > 1e-9) if path else []
    return Diagnosis(f"{path.source} departs at step {departed[0] + 1}.") if path and len(departed) else None
