"""Guards: each checks one thing that translated code assumes, and gives the value in the form that the code needs.

They take what Python users have to hand: lists, 1-D arrays, Python's and NumPy's default integers, and booleans. None
stands for an argument that was not given, and passes through.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from port.runtime.core import DOUBLE, class_of, matrix, shape_of
from port.values import Value, is_cell, is_sparse


class AssumptionError(Exception):
    """A value is not of the kind that the code was translated for. A translated `try` never catches it."""


def refuse(value: Value, wanted: str) -> AssumptionError:
    size = "×".join(map(str, shape_of(value)))
    traits = "sparse " if is_sparse(value) else "complex " if np.iscomplexobj(value) else ""
    return AssumptionError(
        f"This code was translated for {wanted}, but got a {size} {traits}{class_of(value)}. "
        "Pass that kind of value, or add such a call to a script and migrate again."
    )


def _doubles(value: Value, wanted: str) -> Any:
    """Real doubles, in at most two dimensions."""
    array = np.asarray(value)
    if array.dtype.kind == "c" and not array.imag.any():
        array = array.real
    if array.ndim > 2 or array.dtype not in (DOUBLE, np.int64, np.bool_):
        raise refuse(value, wanted)
    return array.astype(float, copy=False)


def as_scalar(value: Value) -> Any:
    """One real number, as a np.float64, so that dividing by zero gives Inf."""
    if type(value) is np.float64 or value is None:
        return value
    if type(value) in (int, float):
        return np.float64(value)
    array = _doubles(value, "one real number")
    if array.size != 1:
        raise refuse(value, "one real number")
    return array.flat[0]


def as_integer(value: Value) -> Any:
    """One whole number, as an int."""
    if type(value) is int or value is None:
        return value
    number = value if isinstance(value, float | np.integer) else as_scalar(value)
    if number % 1:
        raise AssumptionError(f"This code needs a whole number as a count or an index, but got {number}.")
    return int(number)


def as_column(value: Value) -> Any:
    """An n×1 array of real doubles."""
    if value is None or (type(value) is np.ndarray and value.dtype is DOUBLE and value.shape[1:] == (1,)):
        return value
    array = _doubles(value, "a real column vector")
    if array.ndim == 2 and array.shape[1] != 1:
        raise refuse(value, "a real column vector")
    return array.reshape(-1, 1)


def as_row(value: Value) -> Any:
    """A 1×n array of real doubles."""
    if value is None or (type(value) is np.ndarray and value.dtype is DOUBLE and value.shape[:-1] == (1,)):
        return value
    array = _doubles(value, "a real row vector")
    if array.ndim == 2 and array.shape[0] != 1:
        raise refuse(value, "a real row vector")
    return array.reshape(1, -1)


def as_matrix(value: Value) -> Any:
    """A 2-D array of real doubles."""
    if value is None or (type(value) is np.ndarray and value.dtype is DOUBLE and value.ndim == 2):
        return value
    array = _doubles(value, "a real matrix")
    if array.ndim == 1 and array.size != 1:
        raise AssumptionError("This code needs a 2-D array, since a 1-D one could be a row or a column. Reshape it.")
    return np.atleast_2d(array)


def as_numeric(value: Value) -> Any:
    """A real number, or a 2-D array of them. A 1-D array becomes a column."""
    if value is None or (type(value) is np.ndarray and value.dtype is DOUBLE and value.ndim == 2):
        return value
    array = _doubles(value, "a real number, vector or matrix")
    return array[()] if array.ndim == 0 else array.reshape(-1, 1) if array.ndim == 1 else array


def as_real(value: Value) -> Any:
    """The result of `sqrt`, `log` or a power, which Octave would make complex for a negative number."""
    if isinstance(value, float | int) or not np.iscomplexobj(value):
        return value
    if np.any(np.imag(value)):
        raise AssumptionError("This code was translated for real numbers, but a root or a logarithm came out complex.")
    return np.array(np.real(value))[()]


def as_indices(value: Value) -> Any:
    """A 2-D array of 1-based indices. Booleans are refused, since they would select other elements."""
    if value is not None and np.asarray(value).dtype == bool:
        raise refuse(value, "indices")
    return None if value is None else np.atleast_2d(as_numeric(value))


def as_mask(value: Value) -> Any:
    """A 2-D array of booleans."""
    if value is None:
        return value
    array = matrix(value)
    if array.dtype != bool or array.ndim != 2 or is_sparse(value):
        raise refuse(value, "a logical array")
    return array


def as_text(value: Value) -> Any:
    """A str."""
    if value is None or isinstance(value, str):
        return value
    raise refuse(value, "a line of text")


def as_struct(value: Value) -> Any:
    """One struct, as a dict."""
    if value is None or isinstance(value, dict):
        return value
    raise refuse(value, "one struct (a dict)")


def as_cell(value: Value) -> Any:
    """A 2-D cell array."""
    if value is None or (is_cell(value) and value.ndim == 2):
        return value
    raise refuse(value, "a cell array (a 2-D array of objects)")


def _each(guard: Callable[[Value], Any]) -> Callable[..., tuple[Any, ...]]:
    return lambda *values: tuple(map(guard, values))


as_scalars = _each(as_scalar)
as_integers = _each(as_integer)
as_columns = _each(as_column)
as_rows = _each(as_row)
as_matrices = _each(as_matrix)


def expect_text(text: Value, recorded: str) -> None:
    """Check that `eval` would run the text that was translated in its place."""
    if not isinstance(text, str) or text != recorded:
        raise AssumptionError(f"eval was translated for the text {recorded!r}, but would now run {text!r}.")
