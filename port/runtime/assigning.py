"""Changing parts of values: assignment, which grows an array as Octave does, and deletion.

These work in place where they can, and return the result. None stands for a variable that has no value yet.
"""

import math
from typing import Any

import numpy as np

from port.runtime.classes import as_cells, blank, convert, copy, settle, to_array, with_fields
from port.runtime.core import DOUBLE, Array, class_of, shown_shape
from port.runtime.errors import OctaveError
from port.runtime.guards import AssumptionError
from port.runtime.indexing import (
    EVERY,
    REAL_SCALARS,
    Places,
    check_bounds,
    content,
    crossed,
    existing,
    field,
    folded,
    how_many,
    index,
    places,
    reach,
)
from port.values import Value, cell, is_cell, is_struct_array


def _is_blank(value: Value) -> bool:
    """True for what may become a cell or a struct by being assigned to."""
    if isinstance(value, str):
        return not value
    return value is None or (isinstance(value, np.ndarray) and value.size == 0 and value.dtype.kind not in "OV")


def _same_class(target: Value, value: Value) -> tuple[Array, Array]:
    """Both sides as arrays of the class that the assignment gives."""
    new = as_cells(copy(value)) if is_cell(target) else to_array(value)
    if target is None or (new.dtype.kind in "OV" and _is_blank(target)):
        target = blank((0, 0), new.dtype)
    old = to_array(target)
    if is_struct_array(old) and is_struct_array(new):
        names = tuple(dict.fromkeys((old.dtype.names or ()) + (new.dtype.names or ())))
        return with_fields(old, names), with_fields(copy(new), names)
    if old.dtype == new.dtype:
        return old, new
    if old.dtype.kind in "OV" or new.dtype.kind in "OV":
        raise OctaveError(f"a {class_of(value)} cannot be assigned to part of a {class_of(target)}")
    dtype = old.dtype
    if new.dtype.kind == "c":
        dtype = np.dtype(np.complex64 if dtype in (np.float32, np.complex64) else complex)
    elif (dtype.kind in "bU" and new.dtype == np.float32) or (dtype.kind == "U" and new.dtype.kind in "iu"):
        dtype = np.dtype(float)
    return convert(old, dtype), convert(new, dtype)


def _grown(array: Array, shape: tuple[int, ...]) -> Array:
    if shape == array.shape:
        return array if array.flags.writeable else array.copy()
    larger = blank(shape, array.dtype)
    if array.size:
        larger[tuple(map(slice, array.shape))] = array
    return larger


def _assign_linear(array: Array, where: Places, new: Array) -> Array:
    count = how_many(where, array.size)
    if new.size not in (1, count):
        raise OctaveError(
            f"=: nonconformant arguments ({count} places, {new.size} values)", "Octave:nonconformant-args"
        )
    shape, length = array.shape, reach(where)
    if length > array.size:
        if array.ndim > 2 or (shape[0] > 1 and shape[1] != 1):
            raise OctaveError("A(I) = X: a matrix cannot grow by one subscript", "Octave:index-out-of-bounds")
        shape = (1, length) if shape[0] <= 1 else (length, 1)
    array = _grown(array, shape)
    flat = np.arange(array.size)[where] if where is EVERY else np.r_[where]
    array[np.unravel_index(flat, shape, order="F") if count else np.zeros(shape, bool)] = new.ravel(order="F")
    return array


def _fit_colons(wheres: list[Places], new: Array) -> list[Places]:
    """In an array that is still [], each ":" takes its length from the value."""
    free = [place for place, where in enumerate(wheres) if where is EVERY or how_many(where, 0) != 1]
    sizes = new.shape if len(free) >= new.ndim else [size for size in new.shape if size != 1]
    lengths = dict(zip(free, sizes, strict=False))
    return [slice(0, lengths.get(place, 1)) if where is EVERY else where for place, where in enumerate(wheres)]


def _assign_block(array: Array, wheres: list[Places], new: Array) -> Array:
    original, seen = array.shape, folded(array.shape, len(wheres))
    if not any(original):
        wheres, seen = _fit_colons(wheres, new), (0,) * len(wheres)
    counts = tuple(how_many(where, size) for where, size in zip(wheres, seen, strict=True))
    if new.size != 1 and [size for size in counts if size != 1] != [size for size in new.shape if size != 1]:
        if not new.size and not math.prod(counts):
            return array
        sizes = f"{shown_shape(counts)} and {shown_shape(new.shape)}"
        raise OctaveError(f"=: nonconformant arguments ({sizes})", "Octave:nonconformant-args")
    shape = tuple(max(size, reach(where)) for where, size in zip(wheres, seen, strict=True))
    is_folded = len(wheres) < len(original)
    if is_folded and shape != seen:
        raise OctaveError("A(I, J) = X: too few subscripts to grow this array", "Octave:index-out-of-bounds")
    array = _grown(array if seen == original else array.reshape(seen, order="F"), shape)
    array[crossed(wheres, shape)] = new.reshape(counts if new.size != 1 else (1,) * len(counts), order="F")
    return array.reshape(original, order="F") if is_folded else array


def _lengthened(vector: Array) -> Array:
    """One element longer. It lives in a buffer with room to spare, so that growing in a loop takes linear time."""
    buffer: Any = vector.base
    size = vector.size + 1
    if type(buffer) is not bytearray or len(buffer) < size * vector.itemsize:
        buffer = bytearray(vector.tobytes() * 2)
    return np.ndarray((1, size) if len(vector) == 1 else (size, 1), float, buffer)


def assign(target: Value, *subscripts: Value, value: Value) -> Any:
    """`target(subscripts...) = value`."""
    # One number into a place that exists or onto the end of a vector, which is what loops mostly do.
    if type(target) is np.ndarray and type(value) in REAL_SCALARS and target.dtype == float:
        if (
            len(subscripts) == 1
            and type(subscripts[0]) is int
            and subscripts[0] == target.size + 1 > 1
            and target.ndim == 2
            and 1 in target.shape
        ):
            longer = _lengthened(target)
            longer[-1, -1] = value
            return longer
        if (place := existing(target, subscripts)) and target.flags.writeable:
            target[place] = value
            return target
    array, new = _same_class(target, value)
    wheres = [places(subscript) for subscript in subscripts]
    changed = _assign_linear(array, wheres[0], new) if len(wheres) == 1 else _assign_block(array, wheres, new)
    return settle(changed)


def put(column: Array, subscript: Value, value: Value) -> Any:
    """`column(subscript) = value`, in code that relies on the result being a column."""
    plain = type(subscript) is int and type(value) in REAL_SCALARS and type(column) is np.ndarray
    if plain and column.dtype == DOUBLE and 0 < subscript <= len(column) and column.flags.writeable:
        column[subscript - 1, 0] = value
        return column
    result = assign(column, subscript, value=value)
    if result.shape[1] != 1:
        raise AssumptionError("This code was translated for a column, but Octave would grow one this short into a row.")
    return result


def delete(target: Value, *subscripts: Value) -> Any:
    """`target(subscripts...) = []`."""
    array = to_array(target)
    wheres = [places(subscript) for subscript in subscripts]
    if len(wheres) == 1:
        return settle(_delete_linear(array, wheres[0], subscripts[0]))
    wheres += [EVERY] * (array.ndim - len(wheres))
    array = array.reshape(folded(array.shape, len(wheres)))
    axes = [axis for axis, where in enumerate(wheres) if where is not EVERY] or [0]
    if any(where is not EVERY and not how_many(where, 0) for where in wheres):
        return target
    if len(axes) > 1:
        raise OctaveError("a null assignment can only have one non-colon index")
    check_bounds(wheres, array.shape)
    return settle(np.delete(array, wheres[axes[0]], axes[0]))


def _delete_linear(array: Array, where: Places, subscript: Value) -> Array:
    if where is EVERY:
        return blank((0, 0), array.dtype)
    if not how_many(where, 0):
        return array
    check_bounds([where], (array.size,))
    left = np.delete(array.ravel(order="F"), where)
    if array.ndim == 2 and 1 in array.shape:
        return left.reshape((1, -1) if array.shape[0] == 1 else (-1, 1))
    # What is left of a matrix is a row if one run of places went, and otherwise a column.
    run = isinstance(where, slice) or where.size == 1
    if not isinstance(where, slice) and to_array(subscript).dtype == bool:
        run = reach(where) == how_many(where, 0)
    return left.reshape((1, -1) if run else (-1, 1))


Step = str | tuple[Value, ...] | list[Value]


def part(target: Value, *path: Step) -> Any:
    """The part of `target` that `path` leads to, or None if it is not there yet. See `store` for paths."""
    for step in path:
        try:
            if isinstance(step, str):
                target = field(target, step)
            else:
                target = content(target, *step) if isinstance(step, list) else index(target, *step)
        except OctaveError:
            return None
    return target


def store(target: Value, *path: Step, value: Value) -> Any:
    """Assign along a path in which a str is a field, a tuple is `(...)` and a list is `{...}`.

    So `layers{2}.w(1, :) = 0` is `layers = store(layers, [2], "w", (1, ":"), value=0)`.
    """
    step, rest = path[0], path[1:]
    if (
        rest
        and isinstance(step, tuple)
        and is_struct_array(target)
        and isinstance(name := rest[0], str)
        and name in target.dtype.names
        and (place := existing(target, step))
    ):
        target[name][place] = store({name: target[name][place]}, *rest, value=value)[name]
        return target
    if rest:
        inner = part(target, step)
        # Unlike a variable, a member that is [] takes the class of what is put into it.
        unset = _is_blank(inner) and np.shape(inner) == (0, 0)
        value = store(None if unset else inner, *rest, value=value)
    if isinstance(step, tuple):
        return assign(target, *step, value=value)
    if isinstance(step, list):
        if not is_cell(target) and not _is_blank(target):
            raise OctaveError(f"a {class_of(target)} cannot be indexed with {{")
        if is_cell(target) and (place := existing(target, step)):
            target[place] = value
            return target
        return assign(target if is_cell(target) else None, *step, value=cell([value]))
    if _is_blank(target):
        return {step: value}
    if not isinstance(target, dict):
        raise OctaveError(f"a field can only be set in one struct, and this is a {class_of(target)} array")
    target[step] = value
    return target
