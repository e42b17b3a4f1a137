"""Octave's values in a few words."""

import math

import numpy as np

from port.report.wording import number, shorten
from port.values import Handle, Value, is_cell, is_numeric, is_sparse, is_struct_array

_CLASSES = {"float64": "double", "float32": "single", "complex128": "double", "complex64": "single", "bool": "logical"}
_WIDTH = 28


def octave_class(value: Value) -> str:
    if isinstance(value, dict) or is_struct_array(value):
        return "struct"
    if isinstance(value, Handle):
        return "function_handle"
    if is_cell(value):
        return "cell"
    if is_numeric(value) or is_sparse(value):
        return _CLASSES.get(value.dtype.name, value.dtype.name)
    return "char" if isinstance(value, str | np.ndarray) else type(value).__name__


def is_real(value: Value) -> bool:
    return is_numeric(value) and value.dtype.kind != "c" and value.size > 0


def is_labels(value: Value) -> bool:
    """True for an array of whole numbers."""
    return is_real(value) and (value.dtype.kind != "f" or bool((np.isfinite(value) & (value.round() == value)).all()))


def size(value: Value) -> str:
    return "×".join(map(str, value.shape))


def preview(value: Value) -> str:
    """A value, short enough for a table's cell."""
    if value is None:
        return "–"
    if isinstance(value, str):
        return shorten(repr(value[:_WIDTH]), _WIDTH)
    if isinstance(value, Handle):
        return shorten(value.text, _WIDTH)
    if isinstance(value, dict):
        return shorten(f"struct: {', '.join(map(str, value))}", _WIDTH)
    if is_numeric(value):
        return _numbers(value)
    if hasattr(value, "shape"):
        return f"{size(value)} {'sparse' if is_sparse(value) else octave_class(value)}"
    return octave_class(value)


def _numbers(array: Value) -> str:
    if array.size == 0:
        return f"[]({size(array)})"
    if array.size == 1:
        return number(array.item(), 12)
    if array.size <= 3:
        return f"[{' '.join(number(item, 5) for item in array.ravel().tolist())}]"
    return f"{size(array)} [{number(array.item(0), 4)} … {number(array.item(-1), 4)}]"


def digits(error: float | None) -> str:
    """How many leading digits a relative error leaves in agreement."""
    if error is None:
        return ""
    if error == 0:
        return "all"
    return str(min(16, int(-math.log10(error)))) if error < 1 else "0"


def place(index: int, shape: tuple[int, ...]) -> str:
    """The subscript, as Octave writes it, of a position in column order."""
    if sum(length > 1 for length in shape) <= 1:
        return f"({index + 1})"
    return f"({','.join(str(part + 1) for part in np.unravel_index(index, shape, order='F'))})"
