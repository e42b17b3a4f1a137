"""Whole numbers: divisors, primes, bits and digits."""

import math
import string
from collections.abc import Callable
from functools import reduce

import numpy as np

from port.runtime.core import Array, class_of, floats, like, matrix, rows_of, scalar, text_block, tidy, whole
from port.runtime.elementwise import paired
from port.runtime.errors import NotCoveredError, OctaveError
from port.runtime.strings import char
from port.values import Value


def _exact(array: Array) -> Array:
    if (array % 1).any():
        raise OctaveError("whole numbers are needed here")
    if (np.abs(array) > 2**53).any():
        raise NotCoveredError("whole-number arithmetic above flintmax")
    return array.astype(np.int64)


def _folding(function: np.ufunc) -> Callable[..., Value]:
    def pair(x: Value, y: Value) -> Value:
        result = paired(lambda a, b: function(_exact(a), _exact(b)).astype(a.dtype), x, y)
        return like(matrix(result) != 0, x, y) if matrix(x).dtype == matrix(y).dtype == bool else result

    return lambda first, second, *rest: reduce(pair, rest, pair(first, second))


gcd, lcm, bitand, bitor, bitxor = map(_folding, (np.gcd, np.lcm, np.bitwise_and, np.bitwise_or, np.bitwise_xor))


def primes(limit: Value) -> Value:
    """The primes up to `limit`, as a row."""
    sieve = np.arange(max(math.floor(scalar(limit)), 1) + 1) > 1
    for divisor in range(2, math.isqrt(len(sieve)) + 1):
        sieve[divisor**2 :: divisor] = False
    return np.flatnonzero(sieve).astype(float).reshape(1, -1)


def isprime(x: Value) -> Value:
    array = _exact(floats(x))
    if (array < 0).any():
        raise NotCoveredError("isprime of a negative number")
    found = array > 1
    for divisor in primes(math.isqrt(array.max(initial=0))).flat:
        found &= (array % divisor != 0) | (array == divisor)
    return like(found, x) if array.size else x


def bitshift(x: Value, places: Value) -> Value:
    """Left for positive `places`, right for negative ones."""
    if class_of(x) != "double" or (floats(x) < 0).any():
        raise NotCoveredError("bitshift of anything but doubles from 0 up")
    return paired(lambda a, n: _exact(np.floor(_exact(a) * 2.0**n)).astype(float), x, places)


def dec2base(x: Value, base: Value, width: Value = 0) -> Value:
    """A row of digits for each number."""
    values = _exact(floats(x)).ravel(order="F").tolist()
    if min(values, default=-1) < 0:
        raise NotCoveredError("the digits of nothing, or of a negative number,")
    rows = [np.base_repr(value, whole(base)) for value in values]
    digits = max(whole(width), *map(len, rows))
    return text_block([row.zfill(digits) for row in rows])


def base2dec(text: Value, base: Value) -> Value:
    """The number in each row of digits. Any other row gives NaN."""
    digits = (string.digits + string.ascii_uppercase)[: whole(base)]
    rows = [row.replace(" ", "").upper() for row in rows_of(char(text))]
    return tidy(
        np.array([[float(int(row, len(digits))) if row and not row.strip(digits) else math.nan] for row in rows])
    )


def dec2bin(x: Value, width: Value = 0) -> Value:
    return dec2base(x, 2, width)


def dec2hex(x: Value, width: Value = 0) -> Value:
    return dec2base(x, 16, width)


def bin2dec(text: Value) -> Value:
    return base2dec(text, 2)


def hex2dec(text: Value) -> Value:
    return base2dec(text, 16)
