"""Logistic regression. Each function is the twin of the file in octave_reference/ that its docstring names.

X is m×n and has its column of ones, y holds m labels (0 or 1), and theta holds n weights. With h = sigmoid(X theta):

    J    = −(yᵀ log h + (1 − y)ᵀ log(1 − h)) / m + λ/(2m) Σ theta[1:]²
    grad = Xᵀ(h − y) / m + λ/m [0, theta[1:]]

Nothing guards the logarithms. Once h rounds to 0 or 1, J is NaN or Inf as in Octave, and fminunc's path depends on it.
theta and grad come back in the shape that theta was given. Other vectors are 1-D.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from port.arrays import Array, as_count, as_doubles, as_matrix, as_number, as_vector
from port.errors import InputError

# An X that outgrows the cache is taken in blocks of rows, so that the gradient finds each block where h left it.
_CACHE_BYTES, _BLOCK_BYTES = 32 * 2**20, 4 * 2**20


class Descent(NamedTuple):
    theta: Array
    history: Array  # the cost after each step


class Training(NamedTuple):
    theta: Array
    cost: float
    info: int  # Octave's exit flag
    output: dict[str, int]  # iterations, successful and funcCount
    history: Array  # the cost at the start and after each trial; trainFminunc.m has no such output


class OneVsAll(NamedTuple):
    all_theta: Array  # a row for each label
    labels: Array


@np.errstate(over="ignore")
def sigmoid(z: ArrayLike) -> Array:
    """The logistic function of each value in z (sigmoid.m)."""
    return _sigmoid(as_doubles("z", z))


def hypothesis(theta: ArrayLike, X: ArrayLike) -> Array:
    """The probability of class 1 for each row of X (hypothesis.m)."""
    X = as_matrix("X", X)
    return sigmoid(X @ as_vector("theta", theta, X.shape[1], "column of X"))


@np.errstate(all="ignore")
def cost_function(theta: ArrayLike, X: ArrayLike, y: ArrayLike, lambda_: float = 0) -> tuple[float, Array]:
    """The cost J and its gradient. The intercept is not penalised (costFunction.m, costFunctionReg.m)."""
    X, y = _cases(X, y)
    J, grad = _cost(as_vector("theta", theta, X.shape[1], "column of X"), X, y, as_number("lambda_", lambda_))
    return J, grad.reshape(np.shape(theta))


@np.errstate(all="ignore")
def gradient_descent(
    X: ArrayLike, y: ArrayLike, theta: ArrayLike, alpha: float, iterations: int, lambda_: float = 0
) -> Descent:
    """Batch gradient descent. Every component of theta moves at once (gradientDescent.m)."""
    X, y = _cases(X, y)
    shape, theta = np.shape(theta), as_vector("theta", theta, X.shape[1], "column of X").copy()
    alpha, lambda_ = as_number("alpha", alpha), as_number("lambda_", lambda_)

    history = np.zeros(as_count("iterations", iterations))
    _, grad = _cost(theta, X, y, lambda_)
    for i in range(len(history)):
        theta -= alpha * grad
        history[i], grad = _cost(theta, X, y, lambda_)  # this step's cost comes with the next step's gradient
    return Descent(theta.reshape(shape), history)


def train_fminunc(
    X: ArrayLike, y: ArrayLike, lambda_: float = 0, max_iter: int = 400, options: Mapping[str, Any] | None = None
) -> Training:
    """Minimise the cost from theta = 0, with any further `options` for fminunc (trainFminunc.m)."""
    from port.optimize import fminunc  # SciPy's optimisers are slow to import, and descent needs none

    X, y = _cases(X, y)
    lambda_ = as_number("lambda_", lambda_)

    options = {"GradObj": "on", "MaxIter": max_iter, **(options or {})}
    found = fminunc(lambda t: _cost(t, X, y, lambda_), np.zeros(X.shape[1]), options)
    return Training(found.x, found.fun, found.info, found.output, found.history)


def predict(theta: ArrayLike, X: ArrayLike) -> NDArray[np.bool_]:
    """True for class 1, which includes h = 0.5 exactly (predict.m)."""
    return hypothesis(theta, X) >= 0.5


def one_vs_all(X: ArrayLike, y: ArrayLike, lambda_: float = 0, max_iter: int = 400) -> OneVsAll:
    """Train one classifier for each label in y, against all the others (oneVsAll.m)."""
    X, y = _cases(X, y)

    labels = np.unique(y)
    all_theta = np.zeros((len(labels), X.shape[1]))
    for k, label in enumerate(labels):
        all_theta[k] = train_fminunc(X, y == label, lambda_, max_iter).theta
    return OneVsAll(all_theta, labels)


def predict_one_vs_all(all_theta: ArrayLike, X: ArrayLike, labels: ArrayLike) -> Array:
    """For each row of X, the label whose classifier is surest (predictOneVsAll.m)."""
    all_theta, X = as_matrix("all_theta", all_theta), as_matrix("X", X)
    labels = as_vector("labels", labels, len(all_theta), "row of all_theta")
    if all_theta.shape[1] != X.shape[1]:
        raise InputError(f"all_theta has {all_theta.shape[1]} columns and X has {X.shape[1]}. They must be the same.")

    scores = X @ all_theta.T
    best = np.argmax(np.fmax(scores, -np.inf), axis=1)  # Octave's max passes over NaN
    return labels[best]


def _cases(X: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    X = as_matrix("X", X)
    return X, as_vector("y", y, len(X), "row of X")


def _sigmoid(z: Array) -> Array:
    return 1.0 / (1.0 + np.exp(-z))


def _cost(theta: Array, X: Array, y: Array, lambda_: float) -> tuple[float, Array]:
    """cost_function, for arguments that have been checked."""
    m = len(y)
    total, grad = _sums(theta, X, y) if X.nbytes <= _CACHE_BYTES else _sums_by_block(theta, X, y)
    J = -total / m
    grad /= m
    if lambda_:
        weights = theta[1:]
        J += lambda_ / (2 * m) * weights.dot(weights)
        grad[1:] += lambda_ / m * weights
    return float(J), grad


def _sums(theta: Array, X: Array, y: Array) -> tuple[float, Array]:
    """The sums over the cases in J and in grad."""
    h = _sigmoid(X @ theta)
    return y.dot(np.log(h)) + (1.0 - y).dot(np.log(1.0 - h)), (h - y) @ X


def _sums_by_block(theta: Array, X: Array, y: Array) -> tuple[float, Array]:
    rows = max(_BLOCK_BYTES // X[0].nbytes, 256)
    total, grad = 0.0, np.zeros(len(theta))
    for start in range(0, len(y), rows):
        block_total, block_grad = _sums(theta, X[start : start + rows], y[start : start + rows])
        total += block_total
        grad += block_grad
    return total, grad
