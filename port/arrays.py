"""The port's conventions for arrays, stated once.

- Everything is computed in double precision, as in Octave. Integer labels would otherwise wrap round in `-y`.
- A vector may be 1-D, a column or a row. It is flattened and its length checked, so that nothing broadcasts.
- A float64 array is used where it lies, in either memory order. It is never copied and never changed.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from port.errors import InputError

Array: TypeAlias = NDArray[np.float64]

_DOUBLE = np.dtype(np.float64)


def as_doubles(name: str, value: ArrayLike) -> Array:
    try:
        array = np.asarray(value)
    except ValueError as error:
        raise InputError(f"{name} must be an array of real numbers, with rows of one length.") from error
    if array.dtype is _DOUBLE:
        return array
    if array.dtype.kind not in "biuf":
        raise InputError(f"{name} must be a dense array of real numbers, but holds values of type {array.dtype}.")
    return array.astype(np.float64, copy=False)


def as_matrix(name: str, value: ArrayLike) -> Array:
    matrix = as_doubles(name, value)
    if matrix.ndim != 2 or not len(matrix):
        hint = f" For one feature use {name}[:, None], and for one case {name}[None, :]." if matrix.ndim == 1 else ""
        raise InputError(f"{name} must be a matrix with a row for each case, but has shape {matrix.shape}.{hint}")
    return matrix


def as_vector(name: str, value: ArrayLike, length: int, each: str) -> Array:
    """`value` as a 1-D array that has one entry for `each` of `length` things, such as "row of X"."""
    vector = as_doubles(name, value)
    if vector.shape == (length,):
        return vector
    if vector.size != length or max(vector.shape, default=1) != length:
        forgot_ones = each == "column of X" and vector.size == length + 1
        raise InputError(
            f"{name} must be a vector with one value for each {each} ({length}), but has shape {vector.shape}."
            + (" Does X lack its column of ones? See port.add_intercept." if forgot_ones else "")
        )
    return vector.reshape(length)


def as_number(name: str, value: Any) -> float:
    """A number, or Octave's 1×1 matrix, as a float."""
    if isinstance(value, float | int):
        return float(value)
    array = as_doubles(name, value)
    if array.size != 1:
        raise InputError(f"{name} must be one number, but has shape {array.shape}.")
    return array.item()


def as_count(name: str, value: Any, least: int = 0) -> int:
    """A whole number, which Octave holds as a double."""
    number = as_number(name, value)
    if not number.is_integer() or number < least:
        raise InputError(f"{name} must be a whole number, {least} or more, but is {number:g}.")
    return int(number)
