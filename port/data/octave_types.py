"""What Octave's text and HDF5 formats share: the names of types, and how their parts make a value."""

from math import prod

import numpy as np
from numpy.typing import NDArray

from port.data.limits import checked_shape
from port.values import Value, is_cell

STRINGS = {"string", "sq_string", "null_string", "null_sq_string"}
RANGES = {"range", "double_range"}

_INTEGERS = {f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)}
_WORDS = {"scalar", "matrix", "null_matrix", "bool", "float", "complex", "diagonal", "sparse"} | _INTEGERS


def numeric_dtype(kind: str) -> np.dtype[np.generic]:
    """The dtype of a type such as "float complex matrix"."""
    words = set(kind.split())
    if not words or not words <= _WORDS:
        raise ValueError(f"values of type {kind!r:.40} cannot be read. Save plain arrays, cells or structs")
    if integer := words & _INTEGERS:
        return np.dtype(integer.pop())
    if "bool" in words:
        return np.dtype(bool)
    if "complex" in words:
        return np.dtype(np.complex64 if "float" in words else np.complex128)
    return np.dtype(np.float32 if "float" in words else np.float64)


def expand_range(base: float, limit: float, step: float, count: int | None = None) -> NDArray[np.float64]:
    if count is None:
        # A limit that rounding has left just short of the last element still includes it.
        slack = 3 * np.finfo(float).eps
        steps = (limit - base) / step
        count = int(np.floor(steps * (1 + slack))) + 1 if steps >= 0 else 0
        if count and abs(base + count * step - limit) < slack * max(abs(base + count * step), abs(limit)):
            count += 1
    values = base + step * np.arange(checked_shape((1, count))[1], dtype=float)
    values[:1] = base
    if step:
        values[-1:] = (np.minimum if step > 0 else np.maximum)(values[-1:], limit)
    return values[np.newaxis]


def struct_value(fields: dict[str, Value], shape: tuple[int, ...] | None = None) -> Value:
    """A struct array, from one cell array for each field."""
    if not all(map(is_cell, fields.values())):
        raise ValueError("each field of a struct array should be a cell")
    shape = shape or next((items.shape for items in fields.values()), (1, 1))
    if prod(shape) == 1:
        return {name: items.item() for name, items in fields.items()}
    value = np.empty(shape, dtype=[(name, object) for name in fields])
    for name, items in fields.items():
        value[name] = items.reshape(shape, order="F")
    return value
