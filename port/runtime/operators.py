"""Octave's operators, right for values of any class and shape. Each has the name that Octave gives it.

Translated code uses Python's own operators wherever the kinds of the operands prove them the same.
"""

import operator
import sys
from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np

from port.runtime.calls import feval
from port.runtime.classes import saturate, settle, to_array, truths
from port.runtime.core import Array, aligned, numbers, shown_shape, trim
from port.runtime.errors import OctaveError
from port.runtime.indexing import REAL_SCALARS, folded
from port.values import Value, is_cell

Operator = Callable[..., Any]


def _is_plain(value: Value) -> bool:
    """True if NumPy's arithmetic on this value is Octave's."""
    return type(value) in REAL_SCALARS or (type(value) is np.ndarray and value.ndim == 2 and value.dtype == float)


def _nonconformant(a: Array, b: Array) -> OctaveError:
    first, second = shown_shape(a.shape), shown_shape(b.shape)
    return OctaveError(f"nonconformant arguments (op1 is {first}, op2 is {second})", "Octave:nonconformant-args")


def _aligned(a: Array, b: Array) -> tuple[Array, Array]:
    x, y = aligned(a, b)
    if any(m != n and 1 not in (m, n) for m, n in zip(x.shape, y.shape, strict=True)):
        raise _nonconformant(a, b)
    return x, y


def _result(array: Array, *operands: Value) -> Any:
    """A number, unless an operand was an array."""
    array = trim(array)
    return array.flat[0] if array.size == 1 and not any(isinstance(x, np.ndarray) for x in operands) else array


def _compute(function: Operator, a: Array, b: Array) -> Array:
    """Integers are computed as doubles and then saturate, and single wins over double."""
    integers = {array.dtype for array in (a, b) if array.dtype.kind in "iu"}
    if len(integers) > 1 or (integers and "c" in (a.dtype.kind, b.dtype.kind)):
        raise OctaveError(f"arithmetic between {a.dtype} and {b.dtype} is not defined")
    with np.errstate(all="ignore"):
        if integers:
            return saturate(function(a.astype(float), b.astype(float)), integers.pop())
        if a.dtype.char in "fF" or b.dtype.char in "fF":
            a, b = (array.astype("F" if array.dtype.kind == "c" else "f") for array in (a, b))
        return function(a, b)


def _elementwise(function: Operator, plain: bool = True) -> Operator:
    def apply(a: Value, b: Value, *more: Value) -> Any:
        if plain and not more and _is_plain(a) and _is_plain(b):
            return function(float(a) if type(a) is int else a, b)
        return reduce(apply, more, _result(_compute(function, *_aligned(numbers(a), numbers(b))), a, b))

    return apply


def _power(base: Array, exponent: Array) -> Array:
    if base.dtype.kind != "c" and (exponent.dtype.kind == "c" or np.mod(exponent, 1).any()) and (base < 0).any():
        whole = (exponent.imag == 0) & (np.mod(exponent.real, 1) == 0)
        return np.where((base < 0) & ~whole, (base + 0j) ** exponent, base**exponent)
    return base**exponent


plus = _elementwise(operator.add)
minus = _elementwise(operator.sub)
times = _elementwise(operator.mul)
rdivide = _elementwise(np.divide)
_any_power = _elementwise(_power, plain=False)


def power(a: Value, b: Value) -> Any:
    """`a .^ b`, which is complex for a negative number to a fraction."""
    if type(b) in REAL_SCALARS and _is_plain(a) and (b % 1 == 0 or (type(a) in REAL_SCALARS and a >= 0)):
        return (a if type(a) is np.ndarray else np.float64(a)) ** b
    return _any_power(a, b)


def ldivide(a: Value, b: Value) -> Any:
    return rdivide(b, a)


def uminus(value: Value) -> Any:
    return times(-1.0, value)


def uplus(value: Value) -> Any:
    return times(1.0, value)


def _comparison(function: Operator) -> Operator:
    def compare(a: Value, b: Value) -> Any:
        if (type(a) in REAL_SCALARS and type(b) in REAL_SCALARS) or (
            type(a) is str and type(b) is str and len(a) == len(b) == 1
        ):
            return function(a, b)
        x, y = _aligned(trim(numbers(a)), trim(numbers(b)))
        if "c" in (x.dtype.kind, y.dtype.kind) and function not in (operator.eq, operator.ne):
            # Complex numbers are ordered by size, and then by angle.
            by_angle: Array = function(np.angle(x), np.angle(y))
            by_size: Array = function(abs(x), abs(y))
            return _result(np.where(abs(x) == abs(y), by_angle, by_size), a, b)
        if {x.dtype.char, y.dtype.char} == {"f", "d"}:
            x, y = x.astype("f"), y.astype("f")
        return _result(function(x, y), a, b)

    return compare


eq = _comparison(operator.eq)
ne = _comparison(operator.ne)
lt = _comparison(operator.lt)
le = _comparison(operator.le)
gt = _comparison(operator.gt)
ge = _comparison(operator.ge)


def and_(*values: Value) -> Any:
    return reduce(lambda a, b: _result(operator.and_(*_aligned(truths(a), truths(b))), a, b), values)


def or_(*values: Value) -> Any:
    return reduce(lambda a, b: _result(operator.or_(*_aligned(truths(a), truths(b))), a, b), values)


def not_(value: Value) -> Any:
    return not value if type(value) is bool else _result(~truths(value), value)


def is_true(value: Value) -> bool:
    """The test that `if` makes: not empty, and no element is zero."""
    if isinstance(value, int | np.bool_) or (isinstance(value, float) and not np.isnan(value)):
        return bool(value)
    array = truths(value)
    return bool(array.size and array.all())


def matches(value: Value, label: Value) -> bool:
    """The test that `case` makes."""
    if is_cell(label):
        return any(matches(value, item) for item in label.flat)
    if isinstance(value, str) and isinstance(label, str):
        return value == label
    a, b = numbers(value), numbers(label)
    return (not a.size and not b.size) or (a.shape == b.shape and bool((a == b).all()))


def transpose(value: Value) -> Any:
    if isinstance(value, int | float | complex | np.generic | dict):
        return value
    array = to_array(value)
    if array.ndim > 2:
        raise OctaveError("transpose is not defined for N-D arrays")
    return settle(array.T)


def ctranspose(value: Value) -> Any:
    flipped = transpose(value)
    return flipped.conjugate() if np.iscomplexobj(flipped) else flipped


def mtimes(a: Value, b: Value, *more: Value) -> Any:
    """`a * b`: a matrix product, unless one side has a single element."""
    if more:
        return reduce(mtimes, more, mtimes(a, b))
    if type(a) in REAL_SCALARS or type(b) in REAL_SCALARS:
        return times(a, b)
    x, y = numbers(a), numbers(b)
    if x.size == 1 or y.size == 1:
        return times(a, b)
    x, y = (array.reshape(folded(array.shape, 2), order="F") for array in (x, y))
    if x.shape[1] != y.shape[0]:
        raise _nonconformant(x, y)
    return x @ y if x.dtype == y.dtype == float else trim(_compute(operator.matmul, x, y))


def _solve(a: Array, b: Array) -> Array:
    if not a.size or not b.size:
        return np.zeros((a.shape[1], b.shape[1]), a.dtype)
    finite = np.isfinite(a).all()
    epsilon = np.finfo(a.dtype).eps
    if a.shape[0] == a.shape[1]:
        from port.runtime.solving import Factored

        if not finite:
            return np.linalg.solve(a, b)
        common = np.result_type(a, b)
        factored = Factored.of(a.astype(common), lower=True)
        if factored.rcond(float(np.linalg.norm(a, 1))) >= epsilon / 2:
            return factored.solve(b.astype(common))
        print("warning: matrix singular to machine precision", file=sys.stderr)
    if not finite:
        return np.full((a.shape[1], b.shape[1]), np.nan, a.dtype)
    return np.linalg.lstsq(a, b, rcond=epsilon / 2)[0]


def mldivide(a: Value, b: Value) -> Any:
    """`a \\ b`: the solution of a square system, or else the least-squares solution of smallest norm."""
    x, y = numbers(a), numbers(b)
    if x.size == 1:
        return rdivide(b, a)
    if len(x) != len(y) or max(x.ndim, y.ndim) > 2:
        raise _nonconformant(x, y)
    return trim(_compute(_solve, x, y))


def mrdivide(a: Value, b: Value) -> Any:
    """`a / b`."""
    if type(b) in REAL_SCALARS or numbers(b).size == 1:
        return rdivide(a, b)
    return ctranspose(mldivide(ctranspose(b), ctranspose(a)))


def mpower(a: Value, b: Value) -> Any:
    """`a ^ b`."""
    if type(a) in REAL_SCALARS and type(b) in REAL_SCALARS:
        return power(a, b)
    x, y = numbers(a), numbers(b)
    if x.size == 1 and y.size == 1:
        return power(a, b)
    square = x if y.size == 1 else y
    if 1 not in (x.size, y.size) or square.shape != (len(square),) * 2:
        raise OctaveError("for x^y, one must be a scalar and the other a square matrix. Use .^ for elementwise power")
    if y.size == 1 and np.isreal(y.item()) and y.item().real % 1 == 0:
        if y.item().real < 0 and np.linalg.det(x) == 0:
            return np.full(x.shape, np.inf)
        return np.linalg.matrix_power(x, int(y.item().real)).copy()
    hermitian = np.array_equal(square, square.conj().T)
    values, vectors = (np.linalg.eigh if hermitian else np.linalg.eig)(square)
    scaled = vectors * (power(values[None], y) if y.size == 1 else power(x, values[None]))
    result = scaled @ (vectors.conj().T if hermitian else np.linalg.inv(vectors))
    return result.real if x.size == 1 and np.isrealobj(x) and np.isrealobj(y) and x.item() > 0 else trim(result)


def bsxfun(function: Operator, a: Value, b: Value) -> Any:
    """Apply a function to each pair of columns, after stretching the dimensions of length 1."""
    x, y = np.broadcast_arrays(*_aligned(to_array(a), to_array(b)))
    shape = x.shape
    x, y = (array.reshape(folded(shape, 2), order="F") for array in (x, y))
    columns = [to_array(feval(function, x[:, [j]], y[:, [j]])) for j in range(x.shape[1])]
    return np.hstack(columns).reshape(shape, order="F") if columns else np.zeros(shape)
