"""Reading parts of values with Octave's subscripts: 1-based numbers, ranges, masks and ":"."""

import math
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from port.runtime.calls import feval
from port.runtime.classes import settle, to_array
from port.runtime.core import Array, class_of, numbers, shape_of
from port.runtime.errors import OctaveError
from port.values import Value, is_cell, is_struct_array

# 0-based places along one dimension.
Places: TypeAlias = slice | Array

EVERY = slice(None)
REAL_SCALARS = (int, float, np.float64)


def _bad_index(value: Value) -> OctaveError:
    return OctaveError(f"index ({value:g}): subscripts are whole numbers from 1", "Octave:index-out-of-bounds")


def at(subscript: Value) -> Any:
    """1-based subscripts as 0-based ones. It refuses fractions, and 0, which NumPy would wrap round to the end."""
    if type(subscript) is int and subscript > 0:
        return subscript - 1
    if not isinstance(subscript, np.ndarray):
        if subscript >= 1 and subscript % 1 == 0:
            return int(subscript) - 1
        raise _bad_index(subscript)
    flat = subscript.ravel(order="F")
    with np.errstate(invalid="ignore"):
        whole = flat.real.astype(np.intp)
    wrong = (whole != flat) | (whole < 1)
    if wrong.any():
        raise _bad_index(flat[wrong][0])
    return whole - 1


def places(subscript: Value) -> Places:
    if type(subscript) is int or isinstance(subscript, float):
        start = at(subscript)
        return slice(start, start + 1)
    if isinstance(subscript, range):
        if not subscript:
            return slice(0, 0)
        if subscript.step == 1:
            return slice(at(subscript.start), subscript[-1])
        return at(np.arange(subscript.start, subscript.stop, subscript.step))
    if isinstance(subscript, str) and subscript == ":":
        return EVERY
    array = to_array(subscript)
    return np.flatnonzero(array.ravel(order="F")) if array.dtype == bool else at(numbers(array))


def reach(where: Places) -> int:
    """How long a dimension must be to hold these places."""
    if isinstance(where, slice):
        return where.stop or 0
    return int(where.max()) + 1 if where.size else 0


def how_many(where: Places, size: int) -> int:
    return size if where is EVERY else where.stop - where.start if isinstance(where, slice) else where.size


def folded(shape: tuple[int, ...], count: int) -> tuple[int, ...]:
    """The shape that `count` subscripts see: the last of them runs over all the remaining dimensions."""
    return (*(*shape, *[1] * count)[: count - 1], math.prod(shape[count - 1 :]))


def crossed(wheres: list[Places], shape: tuple[int, ...]) -> tuple[Any, ...]:
    """The NumPy key that takes every combination of the places."""
    if sum(not isinstance(where, slice) for where in wheres) < 2:
        return tuple(wheres)
    return np.ix_(*(np.arange(size)[where] for where, size in zip(wheres, shape, strict=True)))


def check_bounds(wheres: list[Places], shape: tuple[int, ...]) -> None:
    for where, size in zip(wheres, shape, strict=True):
        if reach(where) > size:
            raise OctaveError(f"index ({reach(where)}): out of bound {size}", "Octave:index-out-of-bounds")


def _vector_axis(shape: tuple[int, ...]) -> int | None:
    others = [axis for axis, size in enumerate(shape) if size != 1]
    return others[0] if len(others) == 1 else None


def _linear(array: Array, subscript: Value) -> Array:
    where = places(subscript)
    check_bounds([where], (array.size,))
    taken = array.T.flat[where] if array.flags.c_contiguous and where is not EVERY else array.ravel(order="F")[where]
    if where is EVERY:
        return taken.reshape(-1, 1)
    shape: tuple[int, ...] = (1, len(subscript)) if isinstance(subscript, range) else shape_of(subscript)
    if np.asarray(subscript if not isinstance(subscript, range) else 0).dtype == bool:
        axis = _vector_axis(shape)
        if shape == (1, 1):
            shape = (taken.size, taken.size)
        elif axis is not None:
            shape = tuple(taken.size if place == axis else 1 for place in range(len(shape)))
        elif shape != (0, 0) or _vector_axis(array.shape) is not None:
            shape = (taken.size, 1)
    own = _vector_axis(array.shape)
    if own is not None and _vector_axis(shape) is not None:
        shape = tuple(taken.size if place == own else 1 for place in range(array.ndim))
    return taken.reshape(shape, order="F")


def _select(array: Array, subscripts: tuple[Value, ...]) -> Array:
    if len(subscripts) < 2:
        return _linear(array, subscripts[0]) if subscripts else array
    if array.ndim != len(subscripts):
        array = array.reshape(folded(array.shape, len(subscripts)), order="F")
    wheres = [places(subscript) for subscript in subscripts]
    check_bounds(wheres, array.shape)
    return array[crossed(wheres, array.shape)]


def existing(array: Array, subscripts: Sequence[Value]) -> tuple[int, ...] | None:
    """The 0-based place of the element that these numbers name. None for anything else, which takes the slow way."""
    shape, place = array.shape, []
    if linear := len(subscripts) == 1 and len(shape) == 2:
        shape = (array.size,)
    if len(subscripts) != len(shape):
        return None
    for number, size in zip(subscripts, shape, strict=True):
        if type(number) not in REAL_SCALARS or not 1 <= number <= size or number % 1:
            return None
        place.append(int(number) - 1)
    return divmod(place[0], len(array))[::-1] if linear else tuple(place)


def index(value: Value, *subscripts: Value) -> Any:
    """`value(subscripts...)`. Numbers give one number, and any other subscript gives an array. A handle is called."""
    if type(value) is np.ndarray and value.dtype.kind in "fbV" and (place := existing(value, subscripts)):
        names = value.dtype.names
        return value[place] if names is None else dict(zip(names, value[place].item(), strict=True))
    if callable(value):
        return feval(value, *(to_array(np.array([s])) if isinstance(s, range) else s for s in subscripts))
    if type(value) is str and len(subscripts) == 1 and type(subscripts[0]) in (int, range):
        where = places(subscripts[0])
        if isinstance(where, slice) and where.stop <= len(value):
            return value[where]
    taken = _select(to_array(value), subscripts)
    if taken.dtype.kind in "biufc" and all(isinstance(s, int | float) and type(s) is not bool for s in subscripts):
        return taken.flat[0] if subscripts else value
    return settle(taken)


def contents(value: Value, *subscripts: Value) -> list[Any]:
    """`value{subscripts...}`, as a list."""
    if not is_cell(value):
        raise OctaveError(f"'{{' undefined for a {class_of(value)}")
    return list(_select(value, subscripts).ravel(order="F"))


def content(value: Value, *subscripts: Value) -> Any:
    """`value{subscripts...}`, where that is one value."""
    if is_cell(value) and (place := existing(value, subscripts)):
        return value[place]
    return only(contents(value, *subscripts))


def fields(value: Value, name: str) -> list[Any]:
    """`value.name`, as a list with an item for each struct."""
    if not isinstance(value, dict) and not is_struct_array(value):
        raise OctaveError(f"a {class_of(value)} cannot be indexed with .")
    if name not in (value if isinstance(value, dict) else value.dtype.names):
        raise OctaveError(f"invalid use of undefined value: there is no field {name!r}")
    return [value[name]] if isinstance(value, dict) else list(value[name].ravel(order="F"))


def field(value: Value, name: str) -> Any:
    """`value.name`, where that is one value."""
    return value[name] if type(value) is dict and name in value else only(fields(value, name))


def only(values: list[Value]) -> Any:
    if len(values) != 1:
        raise OctaveError(f"one value is needed here, and the index gives {len(values)}")
    return values[0]


def end(value: Value, position: int, count: int) -> int:
    """What `end` means in subscript number `position` of `count`."""
    return folded(shape_of(value) if value is not None else (0, 0), count)[position - 1]


def each_column(value: Value) -> list[Any]:
    """The values that `for` gives its variable."""
    array = to_array(value)
    array = array.reshape(folded(array.shape, 2), order="F")
    rows = 1 if len(array) == 1 else ":"
    return [index(array, rows, column + 1) for column in range(array.shape[1] if len(array) else 0)]
