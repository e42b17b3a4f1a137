"""Matrices with a pattern."""

import numpy as np

from port.runtime.core import Array, floats, like, whole
from port.runtime.errors import NotCoveredError
from port.values import Value


def magic(order: Value) -> Array:
    """A square of 1 to n² whose rows, columns and diagonals have the same sum."""
    n = whole(order)
    if n < 3:
        raise NotCoveredError("a magic square with a side below 3")
    row, column = np.indices((n, n))
    if n % 2:
        return n * ((row + column + (n + 1) // 2) % n) + (row + 2 * column + 1) % n + 1.0
    if n % 4 == 0:
        counted = n * row + column + 1.0
        return np.where((row + 1) // 2 % 2 == (column + 1) // 2 % 2, n * n + 1 - counted, counted)
    # Strachey's method: four odd squares, with some cells swapped between the upper and the lower half.
    half, band = n // 2, n // 4
    square = np.tile(magic(half), (2, 2)) + half * half * np.kron([[0, 2], [3, 1]], np.ones((half, half)))
    shifted = column - (row % half == band)
    swapped = ((shifted >= 0) & (shifted < band)) | (column > n - band)
    return np.where(swapped, np.roll(square, half, axis=0), square)


def toeplitz(column: Value, row: Value = None) -> Value:
    from scipy.linalg import toeplitz

    if row is None and np.iscomplexobj(column):
        raise NotCoveredError("toeplitz of one complex vector")
    return like(toeplitz(floats(column).ravel(), None if row is None else floats(row).ravel()), column, row)


def vander(x: Value, columns: Value = None) -> Value:
    return like(np.vander(floats(x).ravel(), None if columns is None else whole(columns)), x)


def hilb(order: Value) -> Array:
    return 1 / (np.indices((whole(order),) * 2).sum(axis=0) + 1)
