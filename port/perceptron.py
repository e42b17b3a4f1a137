"""The batch perceptron. X has its column of ones, and y holds 0 or 1."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from port.arrays import Array, as_count, as_matrix, as_number, as_vector


class Perceptron(NamedTuple):
    w: Array  # in the shape that it was given
    history: Array  # w after each epoch, a row each
    errors: Array  # how many cases each of those gets wrong
    converged: bool  # the final w gets no case wrong


def initial_weights(n: int, seed: int | None = None) -> Array:
    """Normal starting weights, drawn as the published notes draw them. Octave's randn gives another stream."""
    return np.random.RandomState(seed).randn(n)


def train_perceptron(X: ArrayLike, y: ArrayLike, w: ArrayLike, rate: float, epochs: int) -> Perceptron:
    """In each epoch, move w by the sum (not the mean) of the cases that it gets wrong (trainPerceptron.m)."""
    X = as_matrix("X", X)
    y = as_vector("y", y, len(X), "row of X")
    shape, w = np.shape(w), as_vector("w", w, X.shape[1], "column of X").copy()
    rate, epochs = as_number("rate", rate), as_count("epochs", epochs)

    history = np.zeros((epochs, len(w)))
    errors = np.zeros(epochs)
    wrong = predict_perceptron(w, X) - y
    for epoch in range(epochs):
        w -= rate * (wrong @ X)
        wrong = predict_perceptron(w, X) - y
        history[epoch] = w
        errors[epoch] = np.count_nonzero(wrong)
    return Perceptron(w.reshape(shape), history, errors, converged=not wrong.any())


def predict_perceptron(w: ArrayLike, X: ArrayLike) -> NDArray[np.bool_]:
    """True for class 1. A case on the boundary is class 0 (predictPerceptron.m)."""
    X = as_matrix("X", X)
    return X @ as_vector("w", w, X.shape[1], "column of X") > 0
