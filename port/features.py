"""Preparing X, before it has its column of ones. Each function is the twin of a file in octave_reference/."""

from itertools import combinations_with_replacement
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from port.arrays import Array, as_count, as_matrix, as_vector
from port.errors import InputError

MAX_TERMS, MAX_DEGREE = 1_000_000, 100


class Scaled(NamedTuple):
    """Scaled features, and what `apply_scaling` needs to treat new cases alike."""

    X: Array
    offset: Array
    scale: Array


def add_intercept(X: ArrayLike) -> Array:
    """X with a column of ones in front (addIntercept.m)."""
    X = as_matrix("X", X)
    return np.column_stack([np.ones(len(X)), X])


def feature_normalize(X: ArrayLike, ddof: int = 1) -> Scaled:
    """Give each column mean 0 and standard deviation 1 (featureNormalize.m).

    The variance is divided by m − ddof. Octave's default is ddof = 1, and NumPy's and scikit-learn's is 0.
    """
    X = as_matrix("X", X)
    if (ddof := as_count("ddof", ddof)) > 1:
        raise InputError(f"ddof must be 1 (divide by m − 1, as Octave does) or 0 (divide by m), but is {ddof}.")

    mu = X.mean(axis=0)
    sigma = X.std(axis=0, ddof=ddof if len(X) > 1 else 0)
    sigma[_span(X) == 0] = 1  # a constant column has no spread to divide by, only rounding
    return Scaled(apply_scaling(X, mu, sigma), mu, sigma)


def min_max_normalize(X: ArrayLike) -> Scaled:
    """Scale each column to run from 0 to 1 (minMaxNormalize.m)."""
    X = as_matrix("X", X)

    low = np.fmin.reduce(X)
    span = _span(X)
    span[span == 0] = 1
    return Scaled(apply_scaling(X, low, span), low, span)


def apply_scaling(X: ArrayLike, offset: ArrayLike, scale: ArrayLike) -> Array:
    """Scale cases with the statistics of the training set (applyScaling.m)."""
    X = as_matrix("X", X)
    scaled = X - as_vector("offset", offset, X.shape[1], "feature")
    scaled /= as_vector("scale", scale, X.shape[1], "feature")
    return scaled


def polynomial_terms(n: int, degree: int) -> list[tuple[int, ...]]:
    """The 0-based columns that each of `polynomial_features` multiplies: (0,), (1,), (0, 0), (0, 1), (1, 1), ..."""
    degree = as_count("degree", degree, least=1)
    if degree > MAX_DEGREE or comb(n + degree, degree) - 1 > MAX_TERMS:
        raise InputError(
            f"{n} features to degree {degree} go past the limit of degree {MAX_DEGREE} or of {MAX_TERMS:,} terms. "
            "Use a lower degree."
        )
    return [term for d in range(1, degree + 1) for term in combinations_with_replacement(range(n), d)]


def polynomial_features(X: ArrayLike, degree: int) -> Array:
    """Every product of 1 to `degree` columns: x1, x2, x1², x1·x2, x2², ... (polynomialFeatures.m)."""
    X = as_matrix("X", X)
    column = {term: k for k, term in enumerate(polynomial_terms(X.shape[1], degree))}

    out = np.empty((len(X), len(column)), order="F")
    for term, k in column.items():
        first, rest = term[0], term[1:]
        out[:, k] = X[:, first] * out[:, column[rest]] if rest else X[:, first]
    return out


def _span(X: Array) -> Array:
    return np.fmax.reduce(X) - np.fmin.reduce(X)  # Octave's max and min pass over NaN
