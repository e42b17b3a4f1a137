"""Reductions along Octave's default axis, the first whose length is not 1.

Without `dim`, a 1×1 result is a number, unless `keepdims` asks for an array. With `dim`, an array gives an array.
"""

from collections.abc import Callable

import numpy as np

from port.runtime.classes import saturate
from port.runtime.core import Array, along, floats, is_empty, like, matrix, numbers, outputs, tidy, trim, whole
from port.runtime.elementwise import paired
from port.runtime.errors import OctaveError
from port.values import Value, is_sparse


def reduced(reduce: Callable[..., Array], array: Array, source: Value, dim: Value, keepdims: bool) -> Value:
    """Apply a NumPy reduction to `array`, which holds the numbers of `source`."""
    if array.shape == (0, 0):
        array = array.reshape(0, 1)
    array, axis = along(array, dim)
    return _finished(reduce(array, axis=axis, keepdims=True), source, dim, keepdims)


def _finished(result: Array, source: Value, dim: Value, keepdims: bool) -> Value:
    return trim(result) if keepdims else tidy(result) if dim is None else like(result, source)


def sum(x: Value, dim: Value = None, *, keepdims: bool = False) -> Value:
    return reduced(np.add.reduce, floats(x), x, dim, keepdims)


def prod(x: Value, dim: Value = None, *, keepdims: bool = False) -> Value:
    return reduced(np.multiply.reduce, floats(x), x, dim, keepdims)


def sumsq(x: Value, dim: Value = None, *, keepdims: bool = False) -> Value:
    return reduced(np.add.reduce, np.abs(floats(x)) ** 2, x, dim, keepdims)


def any(x: Value, dim: Value = None, *, keepdims: bool = False) -> Value:
    """Whether an element is not zero. NaN does not count, though it does in NumPy."""
    array = matrix(x)
    return reduced(np.logical_or.reduce, array if array.dtype == bool else abs(floats(x)) > 0, x, dim, keepdims)


def all(x: Value, dim: Value = None, *, keepdims: bool = False) -> Value:
    array = matrix(x)
    return reduced(np.logical_and.reduce, array if array.dtype == bool else numbers(x) != 0, x, dim, keepdims)


def nnz(x: Value) -> int:
    return int(x.count_nonzero() if is_sparse(x) else np.count_nonzero(numbers(x)))


def cumsum(x: Value, dim: Value = None) -> Value:
    return like(np.cumsum(*along(floats(x), dim)), x)


def cumprod(x: Value, dim: Value = None) -> Value:
    return like(np.cumprod(*along(floats(x), dim)), x)


def cummax(x: Value, dim: Value = None) -> Value:
    return like(np.fmax.accumulate(*along(numbers(x), dim)), x)


def cummin(x: Value, dim: Value = None) -> Value:
    return like(np.fmin.accumulate(*along(numbers(x), dim)), x)


def diff(x: Value, order: Value = None, dim: Value = None) -> Value:
    result = numbers(x)
    for _ in range(1 if is_empty(order) else whole(order)):
        if dim is None and result.size == 1:
            return np.zeros((0, 0))
        result, axis = along(result, dim)
        steps = np.diff(floats(result), axis=axis)
        result = saturate(steps, result.dtype) if result.dtype.kind in "iu" else steps
    return like(result, x)


def dot(x: Value, y: Value, dim: Value = None) -> Value:
    a, b = numbers(x), numbers(y)
    if dim is None and a.ndim == b.ndim == 2 and 1 in a.shape and 1 in b.shape:
        a, b = a.reshape(-1, 1), b.reshape(-1, 1)
    if a.shape != b.shape:
        raise OctaveError("dot: sizes of X and Y must match")
    return sum(paired(np.multiply, a.conj(), b), dim)


def max(x: Value, y: Value = None, dim: Value = None, *, nargout: int = 1, keepdims: bool = False) -> Value:
    """The largest elements and their first positions, or the larger of `x` and `y`. NaN is passed over."""
    return _extreme(np.fmax, x, y, dim, nargout, keepdims)


def min(x: Value, y: Value = None, dim: Value = None, *, nargout: int = 1, keepdims: bool = False) -> Value:
    """The smallest elements and their first positions, or the smaller of `x` and `y`. NaN is passed over."""
    return _extreme(np.fmin, x, y, dim, nargout, keepdims)


def largest(x: Array, axis: int | None = None) -> tuple[Value, Value]:
    """The largest value and its 1-based position, in a real vector or along an axis. It must not be empty."""
    return _best(np.fmax, x, axis)


def smallest(x: Array, axis: int | None = None) -> tuple[Value, Value]:
    """The smallest value and its 1-based position, in a real vector or along an axis. It must not be empty."""
    return _best(np.fmin, x, axis)


def _best(pick: np.ufunc, x: Array, axis: int | None) -> tuple[Value, Value]:
    if axis is None:
        position = int(x.argmax() if pick is np.fmax else x.argmin())
        if x.flat[position] != x.flat[position]:
            position = int((x == pick.reduce(x, axis=None)).argmax())
        return x.flat[position], position + 1
    values = pick.reduce(x, axis=axis, keepdims=True)
    return values, (x == values).argmax(axis=axis, keepdims=True) + 1.0


def _extreme(pick: np.ufunc, x: Value, y: Value, dim: Value, nargout: int, keepdims: bool) -> Value:
    if y is not None and dim is None:
        return outputs(nargout, _of_pair(pick, x, y))
    array = matrix(x)
    array, axis = along(array if array.dtype == bool else numbers(array), dim)
    if not array.shape[axis]:
        values, positions = array, np.zeros(array.shape)
    elif array.dtype.kind == "c":
        positions = _best(pick, abs(array), axis)[1]
        values = np.take_along_axis(array, positions.astype(int) - 1, axis)
    elif nargout < 2:
        return _finished(pick.reduce(array, axis=axis, keepdims=True), x, dim, keepdims)
    else:
        values, positions = _best(pick, array, axis)
    return outputs(nargout, _finished(values, x, dim, keepdims), _finished(positions, x, dim, keepdims))


def _of_pair(pick: np.ufunc, x: Value, y: Value) -> Value:
    if type(x) in _PLAIN and type(y) in _PLAIN:
        return y if x != x or (y > x if pick is np.fmax else y < x) else x
    if np.iscomplexobj(x) or np.iscomplexobj(y):
        return paired(lambda a, b: np.where(pick(abs(a), abs(b)) == abs(a), a, b), x, y)
    if matrix(x).dtype == matrix(y).dtype == bool:
        return like(pick(matrix(x), matrix(y)), x, y)
    return paired(pick, x, y)


_PLAIN = (int, float, np.float64)
