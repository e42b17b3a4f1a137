"""Figures of merit from labels and scores.

They equal scikit-learn's, whose checks on each call would cost more than fitting the quicker models.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from port.metrics import roc_points
from port.study.result import Disagreement, Floats, Rates
from port.study.splits import Rows

_CURVE_POINTS = 201


def rates(confusion: NDArray[np.intp]) -> tuple[list[Rates], Rates, Rates]:
    """For each class, then the macro and the weighted mean. A share of no rows counts as 0."""
    right, support, claimed = confusion.diagonal(), confusion.sum(axis=1), confusion.sum(axis=0)
    table = np.column_stack([right, right, 2 * right]) / np.maximum(
        np.column_stack([claimed, support, claimed + support]), 1
    )

    def row(shares: Floats, rows: int) -> Rates:
        precision, recall, f1 = shares.tolist()
        return Rates(precision, recall, f1, int(rows))

    return (
        [row(*each) for each in zip(table, support, strict=True)],
        row(table[claimed + support > 0].mean(axis=0), support.sum()),
        row(np.average(table, axis=0, weights=support), support.sum()),
    )


def _curves(actual: Rows, scores: Floats, classes: int) -> list[tuple[Floats, Floats]]:
    """The ROC of the second of two classes, or of each class against the rest."""
    scores = scores.reshape(len(actual), -1)
    columns = {1: scores[:, -1]} if classes == 2 else dict(enumerate(scores.T))
    return [roc_points(actual == label, column) for label, column in columns.items()]


def can_rank(actual: Rows, scores: Floats, classes: int) -> bool:
    """Whether every class is present, and there is a score for each."""
    shapes = [(len(actual), classes)] + [(len(actual),), (len(actual), 1)] * (classes == 2)
    return scores.shape in shapes and not np.isnan(scores).any() and len(np.unique(actual)) == classes


def roc_auc(actual: Rows, scores: Floats, classes: int) -> float:
    return float(np.mean([np.trapezoid(true, false) for false, true in _curves(actual, scores, classes)]))


def roc_curve(parts: Sequence[tuple[Rows, Floats]], classes: int) -> tuple[Floats, Floats]:
    """The mean curve over splits and classes, at evenly spaced false positive rates."""
    grid = np.linspace(0, 1, _CURVE_POINTS)
    heights = [np.interp(grid, *curve) for actual, scores in parts for curve in _curves(actual, scores, classes)]
    return np.append(0, grid), np.append(0, np.mean(heights, axis=0))


def disagreement(actual: Rows, members: dict[str, Rows]) -> Disagreement:
    said = np.stack(list(members.values()))
    return Disagreement(
        members=list(members),
        pairwise=np.stack([(said != one).mean(axis=1) for one in said]),
        not_unanimous=float((said != said[0]).any(axis=0).mean()),
        some_member_right=float((said == actual).any(axis=0).mean()),
    )
