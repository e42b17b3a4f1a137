"""Sums, products and functions that round as Octave's do, for code whose result depends on the last bit.

NumPy adds in pairs, picks its BLAS call by memory layout and has its own `exp`. Those results are no less right, but an
ill-conditioned optimisation follows another path from them.
"""

import math
from typing import Any

import numpy as np
from scipy import special
from scipy.linalg import blas

from port.runtime import elementwise, linalg, operators, reductions, statistics
from port.runtime.core import DOUBLE, Array, along
from port.values import Value


def _is_real_matrix(value: Value) -> bool:
    return type(value) is np.ndarray and value.dtype == DOUBLE and value.ndim == 2 and value.size > 1


def _multiply(a: Value, b: Value, flip_a: bool, flip_b: bool) -> Any:
    if not (_is_real_matrix(a) and _is_real_matrix(b) and a.shape[not flip_a] == b.shape[flip_b]):
        return operators.mtimes(operators.ctranspose(a) if flip_a else a, operators.ctranspose(b) if flip_b else b)
    if a is b and flip_a != flip_b:
        upper = blas.dsyrk(1.0, a, trans=flip_a)
        # In column order, as BLAS gives its other products.
        return np.where(np.tri(len(upper), dtype=bool), upper.T, upper).T
    one_row, one_column = a.shape[flip_a] == 1, b.shape[not flip_b] == 1
    if one_row and one_column:
        return np.array(blas.ddot(a.ravel(), b.ravel()), ndmin=2)
    if one_column:
        return blas.dgemv(1.0, a, b.ravel(), trans=flip_a)[:, None]
    if one_row:
        return blas.dgemv(1.0, b, a.ravel(), trans=not flip_b)[None]
    return blas.dgemm(1.0, a, b, trans_a=flip_a, trans_b=flip_b)


def product(a: Value, b: Value) -> Any:
    """`a * b`."""
    return _multiply(a, b, False, False)


def t_product(a: Value, b: Value) -> Any:
    """`a' * b`."""
    return _multiply(a, b, True, False)


def product_t(a: Value, b: Value) -> Any:
    """`a * b'`."""
    return _multiply(a, b, False, True)


def _running_total(array: Array, axis: int, keepdims: Any = True) -> Array:
    # NumPy subtracts strictly in order, and a change of sign does not change the rounding.
    return 0.0 - np.subtract.reduce(array, axis, keepdims=keepdims, initial=0.0)


def _reduction(in_order: Any, general: Any) -> Any:
    def reduce(x: Value, dim: Value = None, *, keepdims: bool = False) -> Any:
        exact = _is_real_matrix(x)
        if exact and dim is None and not keepdims and 1 in x.shape:
            return in_order(x.ravel(), 0, False)
        exact = exact and along(x, dim)[1] < 2
        result = reductions.reduced(in_order, x, x, dim, keepdims) if exact else general(x, dim, keepdims=keepdims)
        return np.float64(result) if type(result) is float else result

    return reduce


def _average(array: Array, axis: int, keepdims: bool = True) -> Array:
    return _running_total(array, axis, keepdims) / array.shape[axis]


def _deviation(array: Array, axis: int, keepdims: bool = True) -> Array:
    squares = (array - _average(array, axis)) ** 2
    return np.sqrt(_running_total(squares, axis, keepdims) / max(array.shape[axis] - 1, 1))


ordered_sum = _reduction(_running_total, reductions.sum)
ordered_mean = _reduction(_average, statistics.mean)
ordered_std = _reduction(_deviation, lambda x, dim, keepdims: statistics.std(x, None, dim, keepdims=keepdims))
ordered_sumsq = _reduction(
    lambda array, axis, keepdims=True: _running_total(array * array, axis, keepdims), reductions.sumsq
)


def ordered_norm(x: Value) -> Any:
    """The 2-norm as Hammarling's running sum of squares, scaled by the largest value so far."""
    if not (_is_real_matrix(x) and 1 in x.shape and np.isfinite(x).all()):
        return linalg.norm(x)
    scale, total = 0.0, 1.0
    for size in np.abs(x[x != 0]).tolist():
        if size > scale:
            ratio, scale = scale / size, size
            total = total * (ratio * ratio) + 1
        else:
            total += (size / scale) * (size / scale)
    return np.float64(scale * math.sqrt(total))


def _is_real(value: Value) -> bool:
    return isinstance(value, float | int) or (type(value) is np.ndarray and value.dtype == float)


# With a parameter of 0, SciPy's Box-Cox functions are the C library's `exp` and `log`, which Octave calls.
def c_exp(x: Value) -> Any:
    return special.inv_boxcox(x, 0.0) if _is_real(x) and type(x) is not bool else elementwise.exp(x)


def c_log(x: Value) -> Any:
    return special.boxcox(x, 0.0) if _is_real(x) and type(x) is not bool and np.all(x >= 0) else elementwise.log(x)


def c_power(base: Value, exponent: Value) -> Any:
    """`base .^ exponent`."""
    general = operators.power(base, exponent)
    if not (_is_real(base) and _is_real(exponent) and _is_real(general)) or np.ndim(general) > 2:
        return general
    if np.size(base) > 1 and np.size(exponent) == 1 and exponent in (3, -1):
        return base * base * base if exponent == 3 else 1 / base
    return np.float_power(base, exponent)
