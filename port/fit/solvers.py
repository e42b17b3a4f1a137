"""Run one of the ported solvers, and say in plain words how it went."""

from dataclasses import dataclass, replace
from math import isfinite
from typing import get_args

import numpy as np

from port.errors import InputError, suggest
from port.features import MAX_DEGREE
from port.fit.result import Floats, Run, Scaling, Settings, Solver
from port.logistic import cost_function, gradient_descent, train_fminunc
from port.perceptron import initial_weights, predict_perceptron, train_perceptron

MAX_ITERATIONS = 10_000_000

_DEFAULTS: dict[Solver, tuple[float | None, int]] = {
    "fminunc": (None, 400),
    "descent": (0.01, 1500),
    "perceptron": (0.01, 100),
}
# Up to this many values, a linear program settles in a moment whether the classes are separable.
_PROOF_ELEMENTS = 50_000
# A gradient above this, for a feature whose typical size is 1, is far from any minimum.
_STEEP = 1e-2


@dataclass(frozen=True)
class Solved:
    theta: Floats
    run: Run
    warnings: list[str]
    diverged: bool = False


def complete(settings: Settings) -> Settings:
    """Check the settings, and fill in the solver's defaults. One that would have no effect is an error."""
    for name, kinds in (("solver", Solver), ("normalize", Scaling)):
        if (given := getattr(settings, name)) not in (known := get_args(kinds)):
            raise InputError(f"{name} must be one of {', '.join(known)}, not {given!r}.{suggest(str(given), known)}")
    alpha, iterations = _DEFAULTS[settings.solver]
    alpha = alpha if settings.alpha is None else settings.alpha
    iterations = iterations if settings.iterations is None else settings.iterations
    perceptron = settings.solver == "perceptron"
    faults = {
        "fminunc takes no --alpha. Add --solver descent.": settings.solver == "fminunc" and alpha is not None,
        "--seed draws the perceptron's first weights. Add --solver perceptron.": not perceptron
        and settings.seed is not None,
        "The perceptron takes no --lambda.": perceptron and settings.lambda_ != 0,
        "The perceptron takes no --threshold.": perceptron and settings.threshold != 0.5,
        "--alpha must be a number above 0.": alpha is not None and not (isfinite(alpha) and alpha > 0),
        "--lambda must be 0 or more.": not (isfinite(settings.lambda_) and settings.lambda_ >= 0),
        "--threshold must lie between 0 and 1.": not 0 < settings.threshold < 1,
        f"--iterations must be from 1 to {MAX_ITERATIONS:,}.": not 1 <= iterations <= MAX_ITERATIONS,
        f"--degree must be from 1 to {MAX_DEGREE}.": not 1 <= settings.degree <= MAX_DEGREE,
        f"--seed must be from 0 to {2**32 - 1}.": not 0 <= (settings.seed or 0) < 2**32,
    }
    for message in filter(faults.get, faults):
        raise InputError(message)
    return replace(settings, alpha=alpha, iterations=iterations)


@np.errstate(all="ignore")
def solve(X: Floats, y: Floats, positive: str, settings: Settings) -> Solved:
    """`X` has its column of ones, `y` is 0 or 1, and `settings` is complete."""
    solver = {"fminunc": _fminunc, "descent": _descent, "perceptron": _perceptron}[settings.solver]
    return solver(X, y, positive, settings)


def _fminunc(X: Floats, y: Floats, positive: str, settings: Settings) -> Solved:
    from port.optimize import EXIT_MESSAGES

    theta, cost, info, output, history = train_fminunc(X, y, settings.lambda_, settings.iterations or 0)
    warnings = _separation(X, y, theta, settings)
    # On badly scaled data it can report success far from the minimum, where the slope is still steep.
    slope = cost_function(theta, X, y, settings.lambda_)[1]
    steep = (np.abs(slope) > _STEEP * np.sqrt(np.einsum("ij,ij->j", X, X) / len(y)) + 1e-6).any().item()
    if (steep or info <= 0) and not (warnings and _separates(theta, X, y)):
        more = "raise --iterations, or " if info == 0 else ""
        warnings.insert(0, f"fminunc stopped while the cost could still fall. To go on, {more}{_rescale(settings)}.")
    return Solved(
        theta,
        Run(positive, cost, history, output["iterations"], info > 0 and not steep, EXIT_MESSAGES[info], info),
        warnings,
    )


def _descent(X: Floats, y: Floats, positive: str, settings: Settings) -> Solved:
    alpha, steps, lambda_ = settings.alpha or 0, settings.iterations or 0, settings.lambda_
    start = np.zeros(X.shape[1])
    theta, costs = gradient_descent(X, y, start, alpha, steps, lambda_)
    history = np.append(cost_function(start, X, y)[0], costs)
    # The coursework's cost is NaN once any h(x) rounds to 0 or 1, however well descent is going. This form is not.
    true_cost = np.logaddexp(0, (1 - 2 * y) * (X @ theta)).mean() + lambda_ / (2 * len(y)) * theta[1:] @ theta[1:]
    rises = np.flatnonzero(np.diff(history) > 1e-12 * history[0])
    diverged = not true_cost <= history[0] * (1 + 1e-12)
    settled = not diverged and abs(history[-1] - history[-2]) <= 1e-9 * history[-1]

    # Descent cannot rise with a step under 2/L, and the curvature L is at most this.
    curvature = (np.einsum("ij,ij->", X, X) / 4 + lambda_) / len(y)
    advice = f"Lower --alpha ({1 / curvature:.1g} is safe for this data), or {_rescale(settings)}."
    if diverged:
        warnings = [
            f"Gradient descent diverged: with alpha = {alpha:g} the cost went from {history[0]:.4g} up to "
            f"{np.fmin(true_cost, np.inf):.4g}, so this theta is of no use. {advice}"
        ]
    else:
        warnings = _separation(X, y, theta, settings)
        if len(rises):
            warnings.append(f"Gradient descent is overshooting: the cost rose at step {rises[0] + 1}. {advice}")
        elif not np.isfinite(history).all():
            warnings.append(f"The cost takes log(0) once some h(x) rounds to 0 or 1. It truly ends at {true_cost:.4g}.")
        elif not settled and not warnings:
            warnings.append(
                "The cost was still falling at the last step. To get closer, raise --iterations or --alpha."
            )
    stopped = f"It took its {steps:,} steps, and {'diverged' if diverged else _settling(settled)}."
    return Solved(theta, Run(positive, float(history[-1]), history, steps, bool(settled), stopped), warnings, diverged)


def _perceptron(X: Floats, y: Floats, positive: str, settings: Settings) -> Solved:
    epochs = settings.iterations or 0
    start = np.zeros(X.shape[1]) if settings.seed is None else initial_weights(X.shape[1], settings.seed)
    w, weights, errors, converged = train_perceptron(X, y, start, settings.alpha or 0, epochs)
    if not np.isfinite(w).all():
        raise InputError("The perceptron's weights overflow. Lower --alpha, or scale the features with --normalize.")
    history = np.append(np.count_nonzero(predict_perceptron(start, X) != y), errors).astype(float)
    warnings = []
    if converged:
        stopped = f"It converged: no row is wrong from epoch {np.argmax(history == 0)} on."
    else:
        stopped = f"It did not converge in {epochs:,} epochs."
        cause = {
            True: "The classes are separable, so it will with more --iterations.",
            False: "No line or plane separates the classes, so it never will.",
            None: "It only can if the classes are separable.",
        }[_is_separable(X, y)]
        warnings = [f"The perceptron did not converge: it gets {errors[-1]:.0f} of {len(y):,} rows wrong. {cause}"]
    run = Run(positive, float(errors[-1]), history, epochs, converged, stopped, weights=np.vstack([start, weights]))
    return Solved(w, run, warnings)


def _settling(settled: bool) -> str:
    return "the cost has settled" if settled else "the cost has not settled"


def _rescale(settings: Settings) -> str:
    return "scale the features with --normalize" if settings.normalize == "none" else "raise --lambda"


def _separation(X: Floats, y: Floats, theta: Floats, settings: Settings) -> list[str]:
    if settings.lambda_ or not (_separates(theta, X, y) or _is_separable(X, y)):
        return []
    return [
        "The classes are separable, so the cost has no minimum, and theta is only where the solver stopped. "
        "Another solver or limit gives another theta. A penalty, such as --lambda 1, makes it unique."
    ]


def _separates(theta: Floats, X: Floats, y: Floats) -> bool:
    return bool(((2 * y - 1) * (X @ theta) > 0).all())


def _is_separable(X: Floats, y: Floats) -> bool | None:
    """Whether some plane has each class on its own side, or None where that is too costly to settle."""
    if X.size > _PROOF_ELEMENTS:
        return None
    from scipy.optimize import linprog

    X = X / np.maximum(np.abs(X).max(axis=0), np.finfo(float).tiny)
    found = linprog(np.zeros(X.shape[1]), (1 - 2 * y)[:, np.newaxis] * X, -np.ones(len(y)), bounds=(None, None))
    infeasible = 2
    return False if found.status == infeasible else (found.success and _separates(found.x, X, y)) or None
