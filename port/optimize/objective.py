"""The function to minimise: its cost, and its gradient as given or by finite differences."""

import math
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from port.arrays import Array, as_doubles, as_number
from port.errors import InputError
from port.optimize.options import Options

EPS = sys.float_info.epsilon


class Objective:
    """`fun` returns the cost, or the cost and the gradient. `jac`, if there is one, returns the gradient."""

    def __init__(self, fun: Callable[[Array], Any], jac: Callable[[Array], Any] | None, options: Options) -> None:
        self._fun, self._jac, self._options = fun, jac, options
        self._returned_gradient: Any = None
        n = len(options.typical_x)
        self.evaluations_per_gradient = 1 if options.grad_obj else 2 * n if options.central else n

    def cost(self, x: Array) -> float:
        value = self._fun(x.copy())  # as in Octave, the objective cannot change its caller's x
        if isinstance(value, tuple | list) and len(value) > 1:
            value, self._returned_gradient = value[:2]
        f = as_number("fminunc: the objective's value", value)
        if self._options.fun_val_check and not math.isfinite(f):
            raise InputError(f"fminunc: {'NaN' if math.isnan(f) else 'Inf'} value encountered")
        return f

    def gradient(self, x: Array, f: float) -> Array:
        """The gradient at x, which is where `cost` was last called, and gave f."""
        if not self._options.grad_obj:
            return self._central_differences(x) if self._options.central else self._forward_differences(x, f)
        returned = self._jac(x.copy()) if self._jac else self._returned_gradient
        if returned is None:
            raise InputError("fminunc: GradObj is 'on', so the objective must return (cost, gradient).")
        g = as_doubles("fminunc: the gradient", returned).flatten("F")
        if len(g) != len(x):
            raise InputError(f"fminunc: the gradient has {len(g)} values, but x0 has {len(x)}.")
        return g

    def _forward_differences(self, x: Array, f: float) -> Array:
        h = math.sqrt(EPS) * np.where(x < 0, -1, 1) * np.maximum(abs(x), self._options.typical_x)
        ahead = x + h
        return np.array([self._cost_with(x, i, ahead[i]) - f for i in range(len(x))]) / (ahead - x)

    def _central_differences(self, x: Array) -> Array:
        h = EPS ** (1 / 3) * np.maximum(abs(x), self._options.typical_x)
        ahead, behind = x + h, x - h
        rise = [self._cost_with(x, i, ahead[i]) - self._cost_with(x, i, behind[i]) for i in range(len(x))]
        return np.array(rise) / (ahead - behind)

    def _cost_with(self, x: Array, i: int, value: float) -> float:
        moved = x.copy()
        moved[i] = value
        return self.cost(moved)
