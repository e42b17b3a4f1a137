"""The proof behind `within noise`: the two sides take the same path for as long as Octave agrees with itself."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from port.check.result import Path
from port.octave.job import Search

Series = NDArray[np.float64]

_HORIZON = 1e-5  # Octave agrees with itself until its reruns drift this far
_MARGIN = 100  # noise grows exponentially along a path, so a true port may be a step or two ahead of the reruns
_FLOOR = 1e-10
MIN_STEPS = 3


@dataclass(frozen=True)
class Proof:
    """What one path says about a port."""

    path: Path
    agreed: int = 0  # how many steps were checked
    fault: str = ""  # where the port leaves the path, as a sentence
    ragged: bool = False  # Octave's reruns stop at other steps

    @property
    def holds(self) -> bool:
        return not self.fault and self.agreed >= MIN_STEPS

    @property
    def drift(self) -> float:
        """The most noise anywhere on the path."""
        return np.inf if self.ragged or self.path.noise is None else float(self.path.noise.max(initial=0))


def _apart(reference: Series, other: Series, least_scale: float = 0.0) -> Series:
    """The relative distance at each step that both took."""
    steps = min(len(reference), len(other))
    a, b = reference[:steps], other[:steps]
    with np.errstate(all="ignore"):
        distance = np.abs(a - b) / np.maximum(np.abs(a), least_scale)
    return np.where((a == b) | (np.isnan(a) & np.isnan(b)), 0.0, np.where(np.isnan(distance), np.inf, distance))


def _first(costs: Series) -> float:
    """A cost near its minimum may be all rounding, so the first one sets the scale."""
    return float(abs(costs[0])) if len(costs) and np.isfinite(costs[0]) else 0.0


def _searches_apart(reference: Search, other: Search) -> Series:
    costs, points = reference.steps.T
    return np.maximum(_apart(costs, other.steps[:, 0], _first(costs)), _apart(points, other.steps[:, 1]))


def _drift(steps: int, distances: Sequence[Series]) -> Series:
    """The furthest that any rerun has been, up to each step. One that has ended is infinitely far."""
    padded = [np.pad(distance, (0, steps - len(distance)), constant_values=np.inf) for distance in distances]
    return np.maximum.accumulate(np.max([np.zeros(steps), *padded], axis=0))


def drift_of_search(reference: Search, reruns: Sequence[Search]) -> Series:
    return _drift(len(reference.steps), [_searches_apart(reference, rerun) for rerun in reruns])


def history_path(name: str, octave: Series, python: Series, reruns: Sequence[Series] | None = None) -> Path:
    least = 1e-6 * _first(octave)
    noise = None if reruns is None else _drift(len(octave), [_apart(octave, rerun, least) for rerun in reruns])
    return Path(name, octave, python, _apart(octave, python, least), noise)


def search_path(octave: Search, python: Search, drift: Series) -> Path:
    source = f"calls of {octave.optimiser} to the objective"
    drift = drift.copy()
    drift[_knife_edge(octave, python, drift) :] = np.inf
    return Path(source, octave.steps[:, 0], python.steps[:, 0], _searches_apart(octave, python), drift)


def _knife_edge(octave: Search, python: Search, drift: Series) -> int:
    """The step at which rounding alone puts one side's cost at NaN, or the path's length if there is none.

    An unpenalised fit ends by closing in on the edge where h rounds to 1. A few reruns may all fall on one side of it.
    """
    steps = min(len(octave.steps), len(python.steps))
    ours, theirs = (~np.isfinite(search.steps[:steps, 0]) for search in (octave, python))
    for k in np.flatnonzero(ours != theirs)[:1].tolist():
        same_point = _apart(octave.steps[:, 1], python.steps[:, 1])[k] <= _MARGIN * drift[k]
        if same_point and ours[:k].any() and drift[k] > 1e-12:
            return int(k)
    return len(drift)


def prove(path: Path, lengths: Sequence[int] = ()) -> Proof:
    """Check Python's steps against Octave's, up to where Octave's reruns drift apart. `lengths` are theirs."""
    assert path.noise is not None
    horizon = int(np.searchsorted(path.noise, _HORIZON, side="right"))
    steps = min(horizon, len(path.error))
    ahead = path.noise[np.minimum(np.arange(steps) + 2, len(path.noise) - 1)]
    departed = np.flatnonzero(path.error[:steps] > _FLOOR + _MARGIN * ahead)
    if departed.size:
        k = departed[0]
        fault = (
            f"The paths ({path.source}) part at step {k + 1}, by {path.error[k]:.1e}, "
            f"where Octave agrees with itself to {max(path.noise[k], 2e-16):.1e}."
        )
        return Proof(path, int(k), fault)
    ours, theirs = len(path.octave), len(path.python)
    # Where every rerun takes as many steps, that number is a limit or a firm stop, and no accident.
    firm = len(lengths) >= 5 and set(lengths) == {ours} and abs(theirs - ours) > 0.05 * ours + 2
    if (firm and horizon < ours) or theirs < 0.8 * horizon - 2:
        return Proof(path, steps, f"The paths ({path.source}) differ in length: {ours} in Octave, {theirs} in Python.")
    return Proof(path, int(np.count_nonzero(ahead <= _MARGIN * _HORIZON)), ragged=bool(set(lengths) - {ours}))
