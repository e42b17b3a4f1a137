"""Conversions between Octave's classes, as arithmetic, assignment and concatenation make them."""

from typing import Any

import numpy as np

from port.runtime.core import Array, characters, matrix, numbers, tidy, trim
from port.runtime.errors import OctaveError
from port.values import Value, cell, is_cell, is_sparse, is_struct_array, map_children


def to_array(value: Value) -> Array:
    """Any value as a dense array of two or more dimensions. A struct becomes a 1×1 struct array."""
    if value is None or callable(value):
        raise OctaveError("a function handle cannot be part of an array" if value else "a value is undefined")
    return matrix(value)


def settle(array: Array) -> Value:
    """As `tidy`, except that numbers stay an array."""
    return tidy(array) if array.dtype.kind in "UV" else trim(array)


def saturate(values: Any, dtype: Any) -> Array:
    """To an integer class as Octave converts: halves round away from zero, the ends clip, and NaN is 0."""
    limits = np.iinfo(dtype)
    clipped = np.clip(np.nan_to_num(np.asarray(values, dtype=float)), limits.min, np.nextafter(limits.max + 0.5, 0))
    whole = np.trunc(clipped)
    return (whole + np.sign(clipped) * (np.abs(clipped - whole) >= 0.5)).astype(dtype)


def convert(array: Array, dtype: np.dtype[Any]) -> Array:
    """A numeric, logical or character array in another of those classes."""
    if array.dtype == dtype:
        return array
    values = numbers(array)
    if dtype.kind == "U":
        return characters(saturate(np.nan_to_num(values, posinf=0), np.uint16))
    if dtype.kind in "iu":
        return saturate(values, dtype)
    return truths(values) if dtype.kind == "b" else values.astype(dtype)


def truths(value: Value) -> Array:
    array = to_array(value)
    if array.dtype.kind == "b":
        return array
    array = numbers(array)
    if np.isnan(array).any():
        raise OctaveError("invalid conversion from NaN to logical")
    return array != 0


def blank(shape: tuple[int, ...], dtype: np.dtype[Any]) -> Array:
    """What Octave fills new places with: zeros, or [] in cells and fields."""
    array = np.zeros(shape, dtype)
    for part in [array] if is_cell(array) else [array[name] for name in dtype.names or ()]:
        part.fill(np.zeros((0, 0)))
    return array


def with_fields(array: Array, names: tuple[str, ...]) -> Array:
    """A struct array with these fields, in this order. Those that it lacked hold []."""
    if array.dtype.names == names:
        return array
    wider = blank(array.shape, np.dtype([(name, object) for name in names]))
    for name in array.dtype.names or ():
        wider[name] = array[name]
    return wider


def as_cells(value: Value) -> Array:
    """A cell array as it is, and anything else in a 1×1 cell."""
    return value if is_cell(value) else cell([value])


def copy(value: Value) -> Value:
    """A value that shares no memory with this one, as Octave's assignment gives."""
    if isinstance(value, dict) or is_cell(value) or is_struct_array(value):
        return map_children(value, copy)
    return value.copy() if isinstance(value, np.ndarray) or is_sparse(value) else value
