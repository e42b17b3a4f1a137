"""Angles in degrees, and polar coordinates."""

import numpy as np

from port.runtime.core import floats, like, outputs
from port.runtime.elementwise import acos, asin, atan, atan2, hypot, paired, rad2deg, special
from port.runtime.errors import NotCoveredError
from port.values import Value

sind, cosd = map(special, ("sindg", "cosdg"))


def tand(x: Value) -> Value:
    """Exactly 0 or Inf at the multiples of 90."""
    turn = floats(x) % 180
    return like(np.where(turn == 90, np.inf, np.where(turn == 0, 0, np.tan(floats(x) / 180 * np.pi))), x)


def asind(x: Value) -> Value:
    return rad2deg(asin(x))


def acosd(x: Value) -> Value:
    return rad2deg(acos(x))


def atand(x: Value) -> Value:
    return rad2deg(atan(x))


def atan2d(y: Value, x: Value) -> Value:
    return rad2deg(atan2(y, x))


def _both(nargout: int, first: Value, second: Value) -> Value:
    if nargout < 2:
        raise NotCoveredError("a change of coordinates with one output")
    return outputs(nargout, first, second)


def cart2pol(x: Value, y: Value, *, nargout: int = 1) -> Value:
    return _both(nargout, atan2(y, x), hypot(x, y))


def pol2cart(angle: Value, radius: Value, *, nargout: int = 1) -> Value:
    return _both(
        nargout, paired(lambda a, r: r * np.cos(a), angle, radius), paired(lambda a, r: r * np.sin(a), angle, radius)
    )
