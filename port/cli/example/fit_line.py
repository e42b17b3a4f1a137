"""The port of fitLine.m. Take out `ddof=1` to see how a mistake is reported."""

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]


def fit_line(x: Vector, y: Vector, alpha: float, iterations: int) -> tuple[Vector, Vector]:
    m = len(y)
    z = (x - x.mean()) / x.std(ddof=1)
    X = np.column_stack([np.ones(m), z])
    theta = np.zeros(2)
    history = np.zeros(iterations)
    for k in range(iterations):
        residual = X @ theta - y
        history[k] = np.sum(residual**2) / (2 * m)
        theta = theta - alpha / m * X.T @ residual
    return theta, history
