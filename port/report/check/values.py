"""Octave's values in a few words."""

import math

import numpy as np

from port.report.wording import number, plural, shorten
from port.values import Handle, Value, is_cell, is_numeric, is_sparse, is_struct_array

_CLASSES = {"d": "double", "f": "single", "D": "double", "F": "single", "?": "logical"}  # by NumPy's type codes
PREVIEW_WIDTH = 32


def octave_class(value: Value) -> str:
    if isinstance(value, dict) or is_struct_array(value):
        return "struct"
    if isinstance(value, Handle):
        return "function_handle"
    if is_cell(value):
        return "cell"
    if is_numeric(value) or is_sparse(value):
        return _CLASSES.get(value.dtype.char) or value.dtype.name
    return "char" if isinstance(value, str | np.ndarray) else getattr(value, "class_name", type(value).__name__)


def is_real(value: Value) -> bool:
    return is_numeric(value) and value.dtype.kind != "c" and value.size > 0


def is_labels(value: Value) -> bool:
    """True for an array of whole numbers."""
    return is_real(value) and (value.dtype.kind != "f" or bool((np.isfinite(value) & (value.round() == value)).all()))


def size(value: Value) -> str:
    return "×".join(map(str, value.shape)) if len(value.shape) > 1 else str(value.shape)


def preview(value: Value, width: int = PREVIEW_WIDTH) -> str:
    """As much of a value as fits in a table's cell."""
    spellings = _spellings(value)
    return next((text for text in spellings if len(text) <= width), shorten(spellings[-1], width))


def _spellings(value: Value) -> list[str]:
    """From the fullest to the shortest."""
    if value is None:
        return ["–"]
    if isinstance(value, str):
        return [repr(value[:100])]
    if isinstance(value, Handle):
        return [value.text]
    if isinstance(value, dict):
        return [f"struct: {', '.join(map(str, value))}", f"struct, {plural(len(value), 'field')}", "struct"]
    if isinstance(value, int | float | complex):
        return [number(value, places) for places in range(12, 1, -1)]
    if not hasattr(value, "shape"):
        return [octave_class(value)]
    if not is_numeric(value) or not value.size:
        return [f"{size(value)} {'sparse' if is_sparse(value) else octave_class(value)}", size(value)]
    if value.size == 1:
        return _spellings(value.item())
    vector = value.ravel().tolist() if value.size <= 4 and value.size in value.shape else []
    whole = [f"[{' '.join(number(item, places) for item in vector)}]" for places in (5, 4, 3) if vector]
    first, last = number(value.item(0), 4), number(value.item(-1), 4)
    starts = [f"{size(value)} [{first} …]", f"[{first} …]", f"[{number(value.item(0), 2)} …]"]
    return [*whole, f"{size(value)} [{first} … {last}]", *starts, size(value)]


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
