"""What the reports show of a fit: the data's summary, ROC curves and the boundary."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from port.data import Dataset
from port.fit.model import Model
from port.fit.result import Boundary, DataSummary, Feature, Floats, Indices, Roc, Run
from port.metrics import roc_points

_ROC_POINTS = 500
_BOUNDARY_POINTS = 2_000
_GRID = 80
_FRAMES = 41
_MOST_RUNS_DRAWN = 20


def summarize(dataset: Dataset) -> DataSummary:
    columns = dataset.statistics.T.tolist()
    features = [Feature(name, *column) for name, column in zip(dataset.feature_names, columns, strict=True)]
    return DataSummary(dataset.source, len(dataset.X), features, dataset.counts)


def roc(name: str, positive: NDArray[np.bool_], scores: Floats) -> Roc:
    false_rate, true_rate = roc_points(positive, scores)
    kept = _evenly(len(true_rate), _ROC_POINTS)
    return Roc(name, false_rate[kept], true_rate[kept], float(np.trapezoid(true_rate, false_rate)))


def boundary(dataset: Dataset, model: Model, runs: list[Run], cases: Floats | None) -> Boundary | None:
    if dataset.X.shape[1] != 2 or len(runs) > _MOST_RUNS_DRAWN:
        return None
    seen = dataset.X if cases is None else np.vstack([dataset.X, cases])
    low, high = seen.min(axis=0), seen.max(axis=0)
    margin = np.where(high > low, 0.08 * (high - low), 1)
    x, y = np.linspace(low - margin, high + margin, _GRID).T
    grid = np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)

    def surfaces(theta: Floats) -> Floats:
        return replace(model, theta=theta).scores(grid).T.reshape(-1, _GRID, _GRID)

    epochs = []
    if len(runs) == 1 and (weights := runs[0].weights) is not None:
        # Once no row is wrong, the weights stand still.
        frames = _evenly(int(np.argmin(runs[0].history)) + 1 if runs[0].converged else len(weights), _FRAMES)
        epochs = list(zip(frames.tolist(), surfaces(weights[frames]), strict=True))
    kept = _evenly(len(dataset.X), _BOUNDARY_POINTS)
    first, second = dataset.feature_names
    return Boundary(
        (first, second), dataset.X[kept], dataset.codes[kept], x, y, surfaces(model.theta), model.level, epochs
    )


def _evenly(count: int, most: int) -> Indices:
    """At most `most` indices below `count`, with the first and the last."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.intp)
