"""Functions that work element by element, for arguments of any class, and the conversions between classes."""

import math
from collections.abc import Callable
from itertools import combinations, permutations

import numpy as np

from port.runtime.classes import saturate
from port.runtime.core import DTYPES, Array, aligned, class_of, floats, like, matrix, numbers, scalar, text_of
from port.runtime.errors import NotCoveredError, OctaveError
from port.values import Value, is_sparse

Unary = Callable[[Value], Value]
Binary = Callable[[Value, Value], Value]

# The largest double below one half: adding 0.5 itself would round 0.49999999999999994 up.
_ALMOST_HALF = 0.49999999999999994


def _mapped(function: Value) -> Unary:
    return lambda x: like(function(floats(x)), x)


def _class_kept(function: Value) -> Unary:
    def mapper(x: Value) -> Value:
        array = numbers(x)
        return like(saturate(function(floats(array)), array.dtype) if array.dtype.kind in "iu" else function(array), x)

    return mapper


def _by_parts(function: Callable[[Array], Array]) -> Unary:
    return _class_kept(lambda x: function(x.real) + 1j * function(x.imag) if x.dtype.kind == "c" else function(x))


def _complex_below(function: np.ufunc, lowest: float = 0) -> Unary:
    """NumPy gives NaN for an argument below `lowest`, where Octave gives a complex number."""

    def mapper(x: Value) -> Value:
        if isinstance(x, int | float) and x > lowest:
            return function(float(x))
        array = floats(x)
        if array.dtype.kind == "f" and array.size and np.fmin.reduce(array, axis=None) < lowest:
            array = array + 0j
        with np.errstate(divide="ignore"):
            return like(function(array), x)

    return mapper


def _real_within(function: np.ufunc, low: float = -1, high: float = 1) -> Unary:
    def compute(array: Array) -> Array:
        if array.dtype.kind == "f" and ((array < low) | (array > high)).any():
            raise NotCoveredError(f"{function.__name__} outside [{low}, {high}]")
        return function(array)

    return _mapped(compute)


def special(name: str) -> Unary:
    def compute(array: Array) -> Array:
        import scipy.special

        if name.startswith(("gamma", "psi")) and (array < 0).any():
            raise NotCoveredError(f"{name} of a negative number")
        return getattr(scipy.special, name)(array)

    return _mapped(compute)


exp, expm1, sin, cos, tan, atan, sinh, cosh, tanh, asinh, angle, isnan, isinf, isfinite = map(
    _mapped,
    (np.exp, np.expm1, np.sin, np.cos, np.tan, np.arctan, np.sinh, np.cosh, np.tanh, np.arcsinh, np.angle,
     np.isnan, np.isinf, np.isfinite),
)  # fmt: skip
abs, sign, real, imag, conj = map(_class_kept, (np.abs, np.sign, np.real, np.imag, np.conj))
floor, ceil, fix = map(_by_parts, (np.floor, np.ceil, np.trunc))
sqrt, log, log2, log10 = map(_complex_below, (np.sqrt, np.log, np.log2, np.log10))
log1p = _complex_below(np.log1p, -1)
asin, acos, atanh = map(_real_within, (np.arcsin, np.arccos, np.arctanh))
acosh = _real_within(np.arccosh, 1, math.inf)
sec, csc, cot = map(_mapped, (lambda x: 1 / np.cos(x), lambda x: 1 / np.sin(x), lambda x: 1 / np.tan(x)))
sech, csch, coth = map(_mapped, (lambda x: 1 / np.cosh(x), lambda x: 1 / np.sinh(x), lambda x: 1 / np.tanh(x)))
sinc, pow2 = map(_mapped, (lambda x: np.sinc(x).astype(np.result_type(x, float)), np.exp2))
cbrt, deg2rad, rad2deg = map(_mapped, (np.cbrt, np.deg2rad, np.rad2deg))
erf, erfc, erfinv, erfcinv = map(special, ("erf", "erfc", "erfinv", "erfcinv"))
gamma, gammaln, psi = map(special, ("gamma", "gammaln", "psi"))
_round = _by_parts(lambda x: np.trunc(x + np.copysign(_ALMOST_HALF, x, dtype=float)).astype(x.dtype, copy=False))


def round(x: Value) -> Value:
    """Round halves away from zero. NumPy and Python round them to the even neighbour."""
    if isinstance(x, float):
        return np.trunc(x + math.copysign(_ALMOST_HALF, x))
    return _round(x)


def paired(function: Callable[[Array, Array], Array], x: Value, y: Value) -> Value:
    """`function` of two broadcast arguments. An integer class wins over single, and single over double."""
    a, b = aligned(numbers(x), numbers(y))
    for dtype in (a.dtype, b.dtype):
        if dtype.kind in "iu":
            return like(saturate(function(floats(a), floats(b)), dtype), x, y)
    if np.float32 in (a.dtype, b.dtype):
        a, b = matrix(single(a)), matrix(single(b))
    return like(function(a, b), x, y)


def _remainder(x: Array, y: Array, to_whole: np.ufunc) -> Array:
    with np.errstate(all="ignore"):
        quotient = x / y
        nearest = np.rint(quotient)
        # 0.3 counts as a multiple of 0.1.
        multiple = (y != np.rint(y)) & (np.abs((quotient - nearest) / nearest) < np.finfo(quotient.dtype).eps)
        return np.where(multiple, 0, x - y * to_whole(quotient))


def _in_one_class(x: Value, y: Value) -> tuple[Value, Value]:
    """Beside an integer class, a double is rounded before the division."""
    names = [name for name in (class_of(x), class_of(y)) if "int" in name]
    return (cast(x, names[0]), cast(y, names[0])) if names else (x, y)


def mod(x: Value, y: Value) -> Value:
    """The remainder with the sign of `y`. `mod(x, 0)` is `x`."""
    if isinstance(x, int | float) and isinstance(y, int | float) and y and not y % 1:
        return x % y

    def modulus(a: Array, b: Array) -> Array:
        return np.where(b == 0, a, np.copysign(_remainder(a, b, np.floor), np.where(a == b, 1, b)))

    return paired(modulus, *_in_one_class(x, y))


def rem(x: Value, y: Value) -> Value:
    """The remainder with the sign of `x`."""
    return paired(lambda a, b: _remainder(a, b, np.trunc), *_in_one_class(x, y))


def betaln(a: Value, b: Value) -> Value:
    return paired(lambda p, q: gammaln(p) + gammaln(q) - gammaln(p + q), a, b)


def beta(a: Value, b: Value) -> Value:
    return exp(betaln(a, b))


def nextpow2(x: Value) -> Value:
    """The exponent of the first power of two that is no smaller than |x|."""
    fraction, exponent = np.frexp(np.abs(floats(x)))
    return like(np.where(np.isfinite(fraction), exponent - (fraction == 0.5), fraction).astype(fraction.dtype), x)


def atan2(y: Value, x: Value) -> Value:
    return paired(np.arctan2, y, x)


def hypot(x: Value, y: Value) -> Value:
    return paired(np.hypot, abs(x), abs(y))


def nthroot(x: Value, degree: Value) -> Value:
    """The real root, which is exact where it is a whole number."""
    array, n = floats(x), scalar(degree)
    if n % 2 != 1 and (array < 0).any():
        raise OctaveError("nthroot: N must be an odd integer if X contains negative values")
    root = np.sign(array) * np.abs(array) ** (1 / n)
    return like(np.where(np.rint(root) ** n == array, np.rint(root), root), x)


def xor(x: Value, y: Value) -> Value:
    return like(np.logical_xor(*aligned(numbers(x), numbers(y))), x, y)


def factorial(n: Value) -> Value:
    if (floats(n) < 0).any() or (floats(n) % 1).any():
        raise OctaveError("factorial: all N must be real non-negative integers")
    return round(gamma(like(floats(n) + 1, n)))


def merge(mask: Value, if_true: Value, if_false: Value) -> Value:
    """Octave's `merge` and `ifelse`: one of two values, or a choice for each element."""
    chosen = numbers(mask)
    if chosen.size == 1:
        return if_true if chosen.item() else if_false
    return paired(lambda a, b: np.where(chosen, a, b), if_true, if_false)


def eps(x: Value = 1.0) -> Value:
    """The distance from `x` to the next larger number of its class."""
    if isinstance(x, str):
        return eps(cast(1.0, x))
    size = np.abs(floats(x))
    # Halved, since nothing lies above the largest number.
    return like(np.spacing(np.where(size > 1, size / 2, size)) * ((size > 1) + np.ones_like(size)), x)


def cast(x: Value, name: Value) -> Value:
    """`x` in the class `name`. Integer classes round and saturate."""
    if text_of(name) not in DTYPES:
        raise NotCoveredError(f"a conversion to {name}")
    dtype, array = DTYPES[name], numbers(x)
    if dtype.kind == "b" and np.isnan(array).any():
        raise OctaveError("logical: NaN can't be converted to logical value")
    if is_sparse(x) and dtype.kind in "bf":
        return x.astype(dtype)
    if dtype.kind in "iu":
        return like(saturate(floats(array), dtype), x)
    if array.dtype.kind == "c" and dtype.kind == "f":
        dtype = np.result_type(dtype, np.complex64)
    return like(array.astype(dtype), x)


def _conversion(name: str) -> Unary:
    return lambda x: cast(x, name)


double, single, logical, int8, int16, int32, uint8, uint16, uint32, uint64 = map(_conversion, DTYPES)


def complex_(re: Value, im: Value = 0) -> Value:
    return paired(lambda a, b: a + 1j * b, re, im)


def nchoosek(n: Value, k: Value) -> Value:
    """The binomial coefficient, or for a vector `n` each choice of `k` of its elements, one in a row."""
    pool, count = numbers(n), int(numbers(k).item())
    if pool.size == 1:
        return float(math.comb(int(pool.item()), count))
    choices = list(combinations(pool.flat, count))
    return np.array(choices, dtype=pool.dtype).reshape(len(choices), count)


def perms(x: Value) -> Value:
    """Each order of the elements, one in a row, from the reversed to the given."""
    orders = list(permutations(range(matrix(x).size)))[::-1]
    return like(matrix(x).ravel(order="F")[np.array(orders, dtype=int)], x)
