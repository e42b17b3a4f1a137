"""fminunc as it is called in Octave."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import scipy.optimize
from numpy.typing import ArrayLike

from port.arrays import Array, as_doubles
from port.errors import InputError, suggest
from port.optimize.method import octave_dogleg
from port.optimize.objective import Objective
from port.optimize.options import OutputFcn, named, read_options

# SciPy's solvers that need no Hessian: what each calls its limit on steps, and whether it uses a gradient.
_STOCK = {
    "BFGS": ("maxiter", True),
    "CG": ("maxiter", True),
    "L-BFGS-B": ("maxiter", True),
    "Nelder-Mead": ("maxiter", False),
    "Newton-CG": ("maxiter", True),
    "Powell": ("maxiter", False),
    "SLSQP": ("maxiter", True),
    "TNC": ("maxfun", True),
    "trust-constr": ("maxiter", True),
}


def fminunc(
    fun: Callable[[Array], Any],
    x0: ArrayLike,
    options: Mapping[str, Any] | None = None,
    *,
    method: str | None = None,
    gradient: Callable[[Array], Any] | None = None,
    final_gradient: bool | None = None,
) -> scipy.optimize.OptimizeResult:
    """Minimise `fun` from x0 by the path that Octave takes, so that it stops where Octave stops.

    `fun` gets x in the shape of x0, and returns the cost, or (cost, gradient). `options` is a dict with optimset's
    names. The result has x, fun, info (Octave's exit flag), output (its counters), jac, hess, history and message.
    `method` names one of SciPy's solvers to run in its place, for comparison.

    A separate `gradient` function is called at each accepted point, just where Octave calls its objective again.

    After flag 2 or 3, Octave takes one more gradient if its caller wants that output. `final_gradient` says whether
    this does. By default it does where GradObj is on, since finite differences would call `fun` again.
    """
    if not callable(fun):
        raise InputError(f"fminunc: the objective must be a function, but is {fun!r}.")
    x0 = as_doubles("fminunc: x0", x0)
    given = named(options)

    def shaped(x: Array) -> Array:
        return x.reshape(x0.shape, order="F")

    def flat(function: Callable[[Array], Any]) -> Callable[[Array], Any]:
        return function if x0.ndim == 1 else lambda x: function(shaped(x))

    jac = flat(gradient) if gradient else None
    given = {"GradObj": "on"} | given if gradient else given
    if x0.ndim > 1 and callable(given.get("OutputFcn")):
        given["OutputFcn"] = _with_columns(given["OutputFcn"])

    if method is None:
        given["final_gradient"] = final_gradient
        result = scipy.optimize.minimize(flat(fun), x0.ravel(order="F"), jac=jac, method=octave_dogleg, options=given)
    else:
        result = _stock(method, flat(fun), jac, x0.ravel(order="F"), given)
    result.x = shaped(result.x)
    if isinstance(result.get("jac"), np.ndarray):
        result.jac = shaped(result.jac)
    return result


def _with_columns(output_fcn: OutputFcn) -> OutputFcn:
    """Octave shows its output function columns, whatever the shape of x0."""
    return lambda x, values, state: output_fcn(
        x[:, None], values | {"searchdirection": values["searchdirection"][:, None]}, state
    )


@np.errstate(all="ignore")
def _stock(
    method: str, fun: Callable[[Array], Any], jac: Callable[[Array], Any] | None, x0: Array, given: dict[str, Any]
) -> scipy.optimize.OptimizeResult:
    """Run one of SciPy's solvers as a porter would: with its own tolerances, and MaxIter as its limit."""
    solver = next((name for name in _STOCK if name.lower() == str(method).lower()), None)
    if solver is None:
        advice = suggest(str(method), _STOCK) or f" Choose from {', '.join(_STOCK)}."
        raise InputError(f"fminunc: {method!r} is not a solver that it can run.{advice}")
    if unused := given.keys() - {"GradObj", "MaxIter", "FunValCheck", "Display"}:
        raise InputError(f"fminunc: SciPy's {solver} has no equal of {', '.join(sorted(unused))}. Leave that out.")
    options = read_options(given, len(x0))
    objective = Objective(fun, jac, options)
    limit, uses_gradient = _STOCK[solver]

    def cost_and_gradient(x: Array) -> tuple[float, Array]:
        f = objective.cost(x)
        return f, objective.gradient(x, f)

    result = scipy.optimize.minimize(
        cost_and_gradient if uses_gradient else objective.cost,
        x0,
        jac=uses_gradient,
        method=solver,
        options={limit: int(min(options.max_iter, np.iinfo(np.int32).max))},
    )
    result.info = int(result.success)
    return result
