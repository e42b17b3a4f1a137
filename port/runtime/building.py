"""Making and measuring arrays: ranges, concatenation, `zeros` and `size`."""

import math
import sys
from typing import Any

import numpy as np

from port.runtime.classes import as_cells, convert, settle, to_array, with_fields
from port.runtime.core import DTYPES, Array, class_of, dimensions, numbers, shape_of, shown_shape
from port.runtime.errors import OctaveError
from port.runtime.guards import as_integer
from port.runtime.indexing import REAL_SCALARS, folded
from port.values import Value, cell, is_cell, is_struct_array


def _count(first: float, step: float, last: float) -> int:
    """How many elements a range has. One that misses `last` only by rounding counts as reaching it."""
    if step == 0 or (last - first) * step < 0:
        return 0
    if math.isinf(step):
        return 1
    if math.isinf(last - first):
        return sys.maxsize // 2
    count = math.floor((last - first) / step) + 1
    beyond = first + count * step
    return count + (abs(beyond - last) < 3 * sys.float_info.epsilon * max(abs(beyond), abs(last)))


def _bounds(*bounds: Value) -> list[Array]:
    if any(class_of(bound) == "logical" for bound in bounds):
        raise OctaveError("invalid types found in range subscript")
    return [numbers(bound) for bound in bounds]


def colon(*bounds: Value) -> Any:
    """`first:last` or `first:step:last`, as a row."""
    if all(type(bound) is int for bound in bounds):
        whole = span(*bounds)
        return np.arange(whole.start, whole.stop, whole.step, dtype=float).reshape(1, -1)
    arrays = _bounds(*bounds)
    if not all(array.size for array in arrays):
        return np.zeros((1, 0))
    first, *steps, last = (float(array.flat[0].real) for array in arrays)
    step = steps[0] if steps else 1.0
    if math.isnan(first) or math.isnan(step) or math.isnan(last):
        return np.full((1, 1), np.nan)
    row = np.arange(_count(first, step, last), dtype=float).reshape(1, -1)
    row = (np.minimum if step > 0 else np.maximum)(first + row * (step if row.size > 1 else 0), last)
    if isinstance(bounds[0], str) and isinstance(bounds[-1], str):
        return settle(convert(row, np.dtype("U1")))
    return convert(
        row, next((array.dtype for array in arrays if array.dtype.kind in "iu" or array.dtype == "f4"), row.dtype)
    )


def span(first: Value, second: Value, third: Value = None) -> range:
    """`first:last` or `first:step:last` over whole numbers, as a Python range that includes `last`."""
    step, last = (1, second) if third is None else (second, third)
    if type(first) is int and type(step) is int and type(last) is int and step:
        return range(first, last + (1 if step > 0 else -1), step)
    arrays = _bounds(first, step, last)
    count = _count(*(float(array.flat[0]) for array in arrays)) if all(array.size for array in arrays) else 0
    if not count:
        return range(0)
    first, step = (as_integer(float(array.flat[0])) for array in arrays[:2])
    return range(first, first + count * step, step)


def _common(values: tuple[Value, ...]) -> list[Array]:
    """The values as arrays of the class that joining them gives."""
    if any(is_cell(value) for value in values):
        return [as_cells(value) for value in values if is_cell(value) or 0 not in shape_of(value)]
    arrays = [to_array(value) for value in values]
    dtypes = {array.dtype for array in arrays}
    if len(dtypes) == 1:
        return arrays
    if structs := [array for array in arrays if is_struct_array(array)]:
        arrays = [array for array in arrays if array.size or is_struct_array(array)]
        fields = structs[0].dtype.names or ()
        if any(set(array.dtype.names or ()) != set(fields) for array in arrays):
            raise OctaveError("concatenation needs structs with the same fields")
        return [with_fields(array, fields) for array in arrays]
    ranked = [array.dtype for kinds in ("U", "iu") for array in arrays if array.dtype.kind in kinds]
    single = any(dtype in (np.float32, np.complex64) for dtype in dtypes)
    floating = ("c8" if single else "c16") if any(dtype.kind == "c" for dtype in dtypes) else "f4" if single else "f8"
    return [convert(array, ranked[0] if ranked else np.dtype(floating)) for array in arrays]


def _doubles(values: tuple[Value, ...], across: int) -> list[Any]:
    """The first of the values, for as long as they are real doubles that NumPy can join as they are."""
    parts: list[Any] = []
    width = None
    for value in values:
        if type(value) in REAL_SCALARS:
            value, size = [[value]], 1
        elif type(value) is np.ndarray and value.dtype == float and value.ndim == 2:
            size = value.shape[across]
        else:
            break
        if width not in (None, size) or not size:
            break
        width = size
        parts.append(value)
    return parts


def concatenate(axis: int, values: tuple[Value, ...]) -> Any:
    """Join values along a 0-based axis. Empty parts that do not fit are left out, as in Octave."""
    if not values:
        return np.zeros((0, 0))
    if axis < 2 and len(parts := _doubles(values, 1 - axis)) == len(values):
        return np.concatenate(parts, axis, dtype=float)
    if len(values) == 1 and callable(values[0]):
        return values[0]
    arrays = _common(values)
    ndim = max(axis + 1, *(array.ndim for array in arrays))

    def across(array: Array) -> tuple[int, ...]:
        shape = folded(array.shape, ndim)
        return shape[:axis] + shape[axis + 1 :]

    kept: list[Array] = []
    for array in [array for array in arrays if array.shape != (0, 0)]:
        if not kept or across(array) == across(kept[0]):
            kept.append(array)
        elif all(other.shape in ((1, 0), (0, 1)) for other in kept) and len(kept) == 1:
            kept = [] if array.shape in ((1, 0), (0, 1)) else [array]
        elif array.shape not in ((1, 0), (0, 1)):
            sizes = f"{shown_shape(kept[0].shape)} vs {shown_shape(array.shape)}"
            raise OctaveError(f"{'horizontal' if axis else 'vertical'} dimensions mismatch ({sizes})")
    if not kept:
        return settle(np.zeros((0, 0), arrays[0].dtype))
    return settle(np.concatenate([array.reshape(folded(array.shape, ndim)) for array in kept], axis))


def horzcat(*values: Value) -> Any:
    """`[a, b, ...]`."""
    if values and all(type(value) is str for value in values):
        return "".join(values)
    return concatenate(1, values)


def vertcat(*values: Value) -> Any:
    """`[a; b; ...]`. Lines of text are padded to one length."""
    if values and all(isinstance(value, str) for value in values):
        values = tuple(value and value.ljust(max(map(len, values))) for value in values)
    return concatenate(0, values)


def cell_array(*rows: list[Value]) -> Array:
    """`{a, b; c, d}`, given as a list for each row."""
    return concatenate(0, tuple(cell(row) for row in rows if row) or (cell([], (0, 0)),))


def size(value: Value, dimension: Value = None, *, nargout: int = 1) -> Any:
    shape = shape_of(value)
    if nargout > 1:
        return folded(shape, nargout)
    if dimension is None:
        return np.array([shape], dtype=float)
    wanted = [as_integer(item) for item in numbers(dimension).flat]
    if min(wanted) < 1:
        raise OctaveError("size: the dimension must be at least 1")
    sizes = [shape[item - 1] if item <= len(shape) else 1 for item in wanted]
    return sizes[0] if len(sizes) == 1 else np.array([sizes], dtype=float)


def numel(value: Value) -> int:
    return len(value) if type(value) is str else math.prod(shape_of(value))


def length(value: Value) -> int:
    shape = shape_of(value)
    return 0 if 0 in shape else max(shape)


def isempty(value: Value) -> bool:
    return 0 in shape_of(value)


def zeros(*sizes: Value) -> Array:
    """Octave's `zeros(n)`, `zeros(m, n, ...)` or `zeros([m, n, ...])`, with perhaps a class's name at the end."""
    dtype = "double"
    if sizes and isinstance(sizes[-1], str) and sizes[-1] in DTYPES:
        sizes, dtype = sizes[:-1], sizes[-1]
    return np.zeros(dimensions(sizes), DTYPES[dtype])


def ones(*sizes: Value) -> Array:
    """Octave's `ones`, with the arguments of `zeros`."""
    return np.ones_like(zeros(*sizes))
