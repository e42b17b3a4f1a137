"""Measure Octave's own noise: rerun the original with its inputs changed in the last place.

Nothing here looks at the Python side, so that a snapshot can hold the result.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from port.check.bench import Bench, OctaveRun
from port.check.case import Case, Rule
from port.check.compare import Incomparable, Unlike, leaves, relative
from port.check.paths import drift_of_search
from port.octave.job import Outcome, Search
from port.values import Value, is_real

SMALL_SPREAD = 1e-6  # noise below this, relative to an output, needs no proof
_NEGLIGIBLE = 1e-12  # noise below this cannot explain a miss of the default tolerance
_BUDGET = 15  # seconds of further reruns for a case, once the first few show that there is noise
# Shake 0 changes nothing. Negative ones also move round numbers in matrices.
_FIRST, _FIRST_ROUND = (0, 1, 2), (-1,)
_FURTHER, _FURTHER_ROUND = (3, 4, 5, 6, 7, 8), (-2, -3, -4)


@dataclass
class Reruns:
    """One call, made again."""

    control: Outcome  # with the same inputs; its searches are the reference path
    shaken: list[Outcome] = field(default_factory=list)
    # For each search: the furthest that any rerun is from the reference at each step, and the reruns' lengths.
    drift: list[NDArray[np.float64]] = field(default_factory=list)
    lengths: list[list[int]] = field(default_factory=list)


def measure(bench: Bench, case: Case, base: OctaveRun, wanted: Sequence[int]) -> dict[int, Reruns]:
    """Reruns of the calls at `wanted`. A call is left out if it does not survive being rerun."""
    seconds = (base.seconds or 0) * len(wanted) / len(case.points)
    runs: dict[int, dict[int, Outcome]] = {k: {} for k in wanted}

    def rerun(pairs: Iterable[tuple[int, int]]) -> None:
        if pairs := list(pairs):
            calls = [replace(case.points[k].call, shake=shake) for k, shake in pairs]
            for (k, shake), outcome in zip(pairs, bench.octave(case, calls, probe=base.read).outcomes, strict=True):
                # Round numbers may be indices or labels. Moving them counts only where the effect is slight.
                least = rounding(case.points[k].call.values) / SMALL_SPREAD if shake < 0 else None
                if not outcome.failure and (least is None or _moved(base.outcomes[k], outcome, least) <= SMALL_SPREAD):
                    runs[k][shake] = outcome

    def noisy(k: int, shakes: Sequence[int]) -> bool:
        return any(_moved(base.outcomes[k], runs[k][shake]) > _NEGLIGIBLE for shake in shakes if shake in runs[k])

    affordable = int(_BUDGET / max(seconds, 1e-3))
    rerun((k, shake) for shake in _FIRST + _FIRST_ROUND[:affordable] for k in wanted)
    further = [(k, shake) for shake in _FURTHER[:affordable] for k in wanted if noisy(k, _FIRST)]
    # One shake of a few round numbers may move nothing, by chance.
    quiet = [k for k in wanted if _FIRST_ROUND[0] in runs[k] and not noisy(k, _FIRST)]
    rerun(further + [(k, shake) for shake in _FURTHER_ROUND[: affordable // 10] for k in quiet])
    return {k: _gathered(found.pop(0), list(found.values())) for k, found in runs.items() if 0 in found}


def _gathered(control: Outcome, shaken: list[Outcome]) -> Reruns:
    reruns = Reruns(_without_draws(control, control.searches), [_without_draws(outcome, []) for outcome in shaken])
    for k, search in enumerate(control.searches):
        others = [outcome.searches[k] for outcome in shaken if k < len(outcome.searches)]
        reruns.drift.append(drift_of_search(search, others))
        reruns.lengths.append([len(other.steps) for other in others])
    return reruns


def _without_draws(outcome: Outcome, searches: list[Search]) -> Outcome:
    return Outcome(outcome.values, printed=outcome.printed, searches=searches)


def rounding(inputs: Iterable[Value]) -> float:
    """How far rounding alone can move a sum of these inputs. One that cancels may move by far more than itself."""
    sizes = [np.abs(value[np.isfinite(value)]).max(initial=0) for value in inputs if is_real(value)]
    return 1e-13 * float(max(sizes, default=1))


def _moved(base: Outcome, rerun: Outcome, least: float = 0) -> float:
    """The largest change in any output, relative to its largest value or to `least`."""
    moved = [0.0 if base.printed == rerun.printed else SMALL_SPREAD]
    for name, value in base.values.items():
        try:
            pairs = list(leaves(value, rerun.values.get(name), Rule()))
        except Unlike:
            return np.inf
        except Incomparable:
            continue
        moved += [relative(leaf.gap().max(initial=0), leaf.size().max(initial=least)) for leaf in pairs]
    return max(moved)


def is_quiet(base: Outcome, reruns: Reruns) -> bool:
    """Whether these reruns show no noise that could matter to a verdict."""
    return all(_moved(base, outcome) <= _NEGLIGIBLE for outcome in [reruns.control, *reruns.shaken])
