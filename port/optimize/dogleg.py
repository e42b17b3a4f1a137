"""The path that Octave's fminunc takes: quasi-Newton steps, bent into a dogleg to stay within a trust region.

x is the point and f its cost, g the gradient, B the Hessian estimate, D the scale of each variable, s a step, and
`radius` the most that ‖Ds‖ may be. The constants are Octave's, found to the digit: 1.4142 is not √2.
"""

from collections.abc import Callable
from enum import Enum
from typing import Any

import numpy as np
from scipy.linalg.blas import dnrm2

from port.arrays import Array
from port.optimize.hessian import Hessian
from port.optimize.objective import EPS, Objective
from port.optimize.options import Options

EXIT_MESSAGES = {
    1: "The gradient is smaller than TolFun allows for.",
    2: "The last step moved x by less than TolX.",
    3: "The last step lowered the cost by less than TolFun.",
    0: "The limit on iterations (MaxIter) or on evaluations (MaxFunEvals) was reached.",
    -1: "The output function stopped the run.",
    -3: "No step lowered the cost, however short.",
}


class Stop(Enum):
    """Why a run ended, with Octave's exit flag and a message."""

    SMALL_GRADIENT = 1, EXIT_MESSAGES[1]
    SMALL_STEP = 2, EXIT_MESSAGES[2]
    SMALL_GAIN = 3, EXIT_MESSAGES[3]
    LIMIT = 0, EXIT_MESSAGES[0]
    ASKED = -1, EXIT_MESSAGES[-1]
    SMALL_RADIUS = -3, EXIT_MESSAGES[-3]
    # Octave gives this the flag of a converged run, though it is none.
    RESET = 1, "The Hessian estimate stopped being positive definite, so x need not be a minimum."


class Search:
    """One run, from x0. `watch(search, state)` is called at the start and after each trial, and may end it."""

    def __init__(
        self, objective: Objective, x0: Array, options: Options, watch: Callable[["Search", str], Any] | None
    ) -> None:
        self._objective, self._options, self._watch = objective, options, watch
        self.x, self.f = x0, objective.cost(x0)
        self.g = np.full(len(x0), np.nan)
        self.s = np.zeros(len(x0))
        self.B = Hessian(len(x0))
        self.iterations, self.successful, self.func_count = 1, 0, 0
        self.history = [self.f]
        self._D = 1 / options.typical_x
        self._size = self._radius = np.float64(0)  # ‖Dx‖ and Δ, which the first pass sets
        self._last_ratio = 0.0

    def run(self) -> Stop:
        stop = Stop.ASKED if self._watch and self._watch(self, "init") else None
        while not stop and self.iterations < self._options.max_iter and self.func_count < self._options.max_fun_evals:
            stop = self._update_model() or self._move()
        return stop or Stop.LIMIT

    def take_gradient(self) -> bool:
        """Take the gradient at x, and let B learn from the step that led there. False if B had to be reset."""
        previous, self.g = self.g, self._objective.gradient(self.x, self.f)
        if self.iterations == 1 or self.B.update(self.s, self.g - previous):
            return True
        self.B = Hessian(len(self.x))
        return False

    def _update_model(self) -> Stop | None:
        """Bring g, B, D and the radius up to date."""
        first, n = self.iterations == 1, len(self.x)
        self.func_count += self._objective.evaluations_per_gradient
        if not self.take_gradient():
            return Stop.RESET
        if self._options.auto_scaling:
            self._D = np.fmax(self.B.root_diagonal(), 0 if first else 0.1 * self._D)
        if first or self._options.auto_scaling:
            self._size = _norm(self._D * self.x)
        if first:
            self._radius = 0.1 * np.fmax(self._size, 1)
        return Stop.SMALL_GRADIENT if _norm(self.g) <= self._options.tol_fun * n * self._size else None

    def _move(self) -> Stop | None:
        """Make trials in a shrinking region until one is accepted."""
        options, shrink = self._options, 0.5
        newton = self.B.solve(self.g)
        while self.iterations <= options.max_iter and self.func_count < options.max_fun_evals:
            s = self.s = _dogleg(self.B, self.g, newton, self._D, self._radius)
            length = _norm(self._D * s)
            if self.iterations == 1:
                self._radius = np.fmin(self._radius, length)

            trial = self.x + s
            f, f1 = self.f, self._objective.cost(trial)
            self.func_count += 1
            gain = (f - f1) / (abs(f1) + abs(f)) if f1 < f else -1.0  # so a NaN cost is a rejected trial
            model = 0.5 * self.B.curvature(s) + self.g.dot(s)
            ratio = gain / (-model / (abs(f) + abs(f + model))) if model < 0 else 0.0

            if ratio < min(max(0.1, 0.8 * self._last_ratio), 0.9):
                self._radius *= shrink
                shrink **= 1.4142
                if self._radius <= 10 * EPS * self._size:
                    return Stop.SMALL_RADIUS
            else:
                self._last_ratio, shrink = ratio, 0.5
                if abs(1 - ratio) <= 0.1:
                    self._radius = 1.4142 * length
                elif ratio >= 0.5:
                    self._radius = max(self._radius, 1.4142 * length)

            if accepted := ratio >= 1e-4:
                self.x, self.f, self._size = trial, f1, _norm(self._D * trial)
                self.successful += 1
            self.iterations += 1
            self.history.append(self.f)
            if self._watch and self._watch(self, "iter"):
                return Stop.ASKED
            if accepted:
                if length <= options.tol_x * self._size:
                    return Stop.SMALL_STEP
                return Stop.SMALL_GAIN if gain < options.tol_fun else None
        return Stop.LIMIT


def _dogleg(B: Hessian, g: Array, newton: Array, D: Array, radius: np.float64) -> Array:
    """The Newton step if it fits. Otherwise, where the path to it by way of steepest descent leaves the region."""
    newton_length = _norm(D * newton)
    if newton_length <= radius:
        return -newton

    v = g / D
    slope = _norm(v)
    u = v / slope / D
    cauchy = slope / B.curvature(u)  # how far along u the model keeps falling
    if cauchy >= radius:
        return -radius * u

    a, b = radius / newton_length, cauchy / radius
    t0 = b * g.dot(newton) / (slope * newton_length)
    t = t0 - a * b**2 + ((t0 - a) ** 2 + (1 - a**2) * (1 - b**2)) ** 0.5
    alpha = a * (1 - b**2) / t
    return -alpha * newton - (1 - alpha) * cauchy * u


def _norm(v: Array) -> np.float64:
    # BLAS does not overflow in the squares, and a NumPy scalar divides by zero as Octave does.
    return np.float64(dnrm2(v))
