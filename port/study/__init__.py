"""Compare classifiers on shared splits, and say which differences are within chance.

    declaration -> contenders and splits -> tasks -> answers -> scores

`run` joins those steps. `schedule` runs the tasks in `workers`, or takes their answers from the `cache`.
"""

from port.study.result import StudyResult
from port.study.run import run_study

__all__ = ["StudyResult", "run_study"]
