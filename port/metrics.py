"""Counts that fits, studies and reports share. Importing scikit-learn for them would take longer than most fits."""

import numpy as np
from numpy.typing import NDArray

from port.arrays import Array


def confusion_matrix(actual: NDArray[np.intp], predicted: NDArray[np.intp], classes: int) -> NDArray[np.intp]:
    """Actual classes by predicted ones, both numbered from 0."""
    return np.bincount(actual * classes + predicted, minlength=classes**2).reshape(classes, classes)


def roc_points(positive: NDArray[np.bool_], scores: Array) -> tuple[Array, Array]:
    """The false and the true positive rates. Rows with equal scores make one step."""
    order = np.argsort(-scores)
    ranked = scores[order]
    ends = np.append(np.flatnonzero(ranked[1:] != ranked[:-1]), len(scores) - 1)
    found = np.cumsum(positive[order])[ends]
    false = ends + 1 - found
    return np.append(0, false / false[-1]), np.append(0, found / found[-1])
