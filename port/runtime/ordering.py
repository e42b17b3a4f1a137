"""Sorting, searching and sets. Positions count from 1, and sorting is stable."""

import numpy as np

from port.runtime.core import (
    Array,
    along,
    codes,
    is_text,
    is_vector,
    like,
    matrix,
    numbers,
    options_of,
    outputs,
    rows_of,
    shape_of,
    text_of,
    tidy,
    whole,
    wholes,
)
from port.runtime.errors import NotCoveredError
from port.values import Value, cell, is_cell


def _keys(array: Array) -> Array:
    """What NumPy can put in Octave's order."""
    if is_cell(array):
        return np.array([text_of(item) for item in array.flat], dtype=np.dtypes.StringDType()).reshape(array.shape)
    if array.dtype.kind == "c":
        return np.abs(array) + 1j * np.angle(array)
    return codes(array) if array.dtype.kind == "U" else array


def _order(keys: Array, axis: int, descending: bool) -> Array:
    if not descending:
        return np.argsort(keys, axis=axis, kind="stable")
    # Sorting from the far end keeps equal elements in their first order.
    return keys.shape[axis] - 1 - np.flip(np.argsort(np.flip(keys, axis), axis=axis, kind="stable"), axis)


def sort(x: Value, *options: Value, nargout: int = 1) -> Value:
    """The sorted values and where each came from. The options are a dimension, and "ascend" or "descend"."""
    words = options_of("sort", [option for option in options if is_text(option)], "ascend descend")
    array, axis = along(matrix(x), next((option for option in options if not is_text(option)), None))
    if nargout < 2 and array.dtype.kind == "f":
        values = np.sort(array, axis=axis)
        return like(np.flip(values, axis) if "descend" in words else values, x)
    order = _order(_keys(array), axis, "descend" in words)
    return outputs(nargout, like(np.take_along_axis(array, order, axis), x), like(order + 1.0, x))


def sortrows(x: Value, columns: Value = None, *, nargout: int = 1) -> Value:
    """The rows in order of `columns`, of which a negative one descends, and where each came from."""
    array = matrix(x)
    keys, order = _keys(array), np.arange(len(array))
    for column in reversed(range(1, array.shape[1] + 1) if columns is None else wholes(columns)):
        order = order[_order(keys[order, abs(column) - 1], 0, column < 0)]
    return outputs(nargout, like(array[order], x), like(matrix(order + 1), x))


def find(x: Value, limit: Value = None, direction: Value = "first", *, nargout: int = 1) -> Value:
    """The positions of the elements that are not zero, as an array; or their rows, columns and values."""
    array = matrix(x)
    flat = array.ravel(order="F")
    found = (flat if flat.dtype.kind in "bf" else numbers(flat)[:, 0]).nonzero()[0]
    if limit is not None:
        last = options_of("find", [direction], "first last") == ["last"]
        found = found[-whole(limit) :] if last else found[: whole(limit)]
    shape = (1, len(found)) if array.ndim == 2 and len(array) == 1 else (len(found), 1)
    if array.shape == (0, 0) or (array.size == 1 and not len(found)):
        shape = (0, 0)
    if nargout < 2:
        return (found + 1.0).reshape(shape)
    columns, rows = np.divmod(found, max(len(array), 1))
    return outputs(nargout, *(part.reshape(shape) for part in (rows + 1.0, columns + 1.0, flat[found])))


def _members(x: Value, by_rows: bool) -> tuple[Array, Array]:
    """A set's members, one in each row, and a number for each that is the same for equal ones and sorts as they do."""
    array = matrix(x)
    members = array if by_rows else array.reshape(-1, 1, order="F")
    if not by_rows:
        return members, np.unique(_keys(members)[:, 0], return_inverse=True, equal_nan=False)[1]
    order = matrix(sortrows(members, nargout=2)[1])[:, 0].astype(int) - 1
    ranks = np.zeros(len(members), dtype=int)
    ranks[order[1:]] = np.cumsum((members[order[1:]] != members[order[:-1]]).any(axis=1))
    return members, ranks


def unique(x: Value, *options: Value, nargout: int = 1) -> Value:
    """The distinct values, the first place of each unless "last" is given, and which of them each element is."""
    words = options_of("unique", options, "rows first last sorted stable")
    array, by_rows = matrix(x), "rows" in words
    if not array.size and (by_rows or array.shape == (0, 0)):
        return outputs(nargout, tidy(array.copy()), np.zeros((0, 0)), np.zeros((0, 0)))
    members, ranks = _members(array, by_rows)
    places = np.unique(ranks, return_index=True)[1]
    if "stable" in words:
        order = np.argsort(places)
        places, ranks = places[order], np.argsort(order)[ranks]
    elif "last" in words:
        places = len(ranks) - 1 - np.unique(ranks[::-1], return_index=True)[1]
    as_row = not by_rows and array.ndim == 2 and len(array) == 1 and array.size
    results = members[places].T if as_row else members[places], matrix(places + 1), matrix(ranks + 1)
    return outputs(nargout, *(like(result, x) for result in results))


def _comparable(a: Value, b: Value) -> tuple[Array, Array]:
    """Two sets in one class. Beside a cell, a text is one member."""
    if is_cell(a) or is_cell(b):
        first, second = (x if is_cell(x) else cell(rows_of(x) or [x] * isinstance(x, str)) for x in (a, b))
        return first, second
    first, second = matrix(a), matrix(b)
    return (first, second) if first.dtype == second.dtype else (numbers(a), numbers(b))


def _ranked(a: Array, b: Array, by_rows: bool) -> tuple[Array, Array, Array]:
    """The members of both sets, and the ranks of each set's members among them all."""
    first, second = (x if by_rows else x.reshape(-1, 1, order="F") for x in (a, b))
    members, ranks = _members(np.vstack([x for x in (first, second) if len(x)] or [first]), by_rows)
    return members, ranks[: len(first)], ranks[len(first) :]


def ismember(x: Value, pool: Value, *options: Value, nargout: int = 1) -> Value:
    """Whether each element of `x` is in `pool`, and its last position there or 0."""
    by_rows = bool(options_of("ismember", options, "rows"))
    a, b = _comparable(x, pool)
    members, ours, theirs = _ranked(a, b, by_rows)
    positions = np.zeros(len(members))
    positions[theirs] = np.arange(1, len(theirs) + 1)
    found = positions[ours].reshape((len(a), 1) if by_rows else a.shape, order="F")
    return outputs(nargout, like(found > 0, x), like(found, x))


def _combined(name: str, a: Value, b: Value, options: tuple[Value, ...], as_row: bool) -> Value:
    by_rows = bool(options_of(name, options, "rows"))
    first, second = _comparable(a, b)
    if first.dtype != second.dtype:
        raise NotCoveredError(f"{name} of different classes")
    members, ours, theirs = _ranked(first, second, by_rows)
    chosen = getattr(np, f"{name}1d")(ours, theirs)
    result = members[np.unique(np.concatenate([ours, theirs]), return_index=True)[1][chosen]]
    return like(result.T if as_row and not by_rows else result, a, b)


def _is_row(x: Value) -> bool:
    return len(shape_of(x)) == 2 and shape_of(x)[0] == 1


def union(a: Value, b: Value, *options: Value) -> Value:
    if shape_of(a) == shape_of(b) == (0, 0):
        return a
    return _combined("union", a, b, options, _is_row(a) and _is_row(b))


def intersect(a: Value, b: Value, *options: Value) -> Value:
    if 0 in shape_of(a) or 0 in shape_of(b):
        return cell([], (0, 0)) if is_cell(a) or is_cell(b) else np.zeros((0, 0))
    return _combined("intersect", a, b, options, _is_row(a) and _is_row(b))


def setdiff(a: Value, b: Value, *options: Value) -> Value:
    if shape_of(a) == (0, 0):
        return a
    return _combined("setdiff", a, b, options, _is_row(a))


def setxor(a: Value, b: Value, *options: Value) -> Value:
    if 0 in shape_of(a) or 0 in shape_of(b):
        raise NotCoveredError("setxor with an empty set")
    return _combined("setxor", a, b, options, _is_row(a) and _is_row(b))


def issorted(x: Value) -> bool:
    array = matrix(x)
    if array.size and not is_vector(array):
        raise NotCoveredError("issorted of a matrix")
    return bool((np.diff(_order(_keys(array).ravel(), 0, False)) == 1).all())
