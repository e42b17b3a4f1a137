"""The search as a `method=` for scipy.optimize.minimize."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.optimize import OptimizeResult

from port.arrays import Array, as_doubles
from port.errors import InputError
from port.optimize.dogleg import Search, Stop
from port.optimize.objective import Objective
from port.optimize.options import OutputFcn, named, read_options


class Result(OptimizeResult):
    """`hess` is worked out when it is first asked for, since on a large problem it can cost more than the run."""

    def __missing__(self, key: str) -> Array:
        if key != "hess":
            raise KeyError(key)
        return self.setdefault("hess", self._hessian.matrix())


@np.errstate(all="ignore")  # Octave takes log(0) and 0/0 in silence, and the search copes with both
def octave_dogleg(
    fun: Callable[..., Any],
    x0: Array,
    args: tuple[Any, ...] = (),
    jac: Callable[..., Any] | None = None,
    hess: Any = None,
    hessp: Any = None,
    bounds: Any = None,
    constraints: Any = (),
    callback: Callable[..., Any] | None = None,
    tol: float | None = None,
    final_gradient: bool | None = None,
    **options: Any,
) -> OptimizeResult:
    """Octave's fminunc: `scipy.optimize.minimize(fun, x0, jac=True, method=octave_dogleg, options={"MaxIter": 400})`.

    Giving `jac` turns GradObj on, and `tol` sets TolX and TolFun. The options themselves have the last word.
    `final_gradient` is as in `port.fminunc`.
    """
    if bounds is not None or constraints or hess is not None or hessp is not None:
        raise InputError("fminunc takes no bounds, constraints or Hessian. Use one of SciPy's own methods for those.")
    x0 = as_doubles("fminunc: x0", x0).flatten()
    if not x0.size:
        raise InputError("fminunc: x0 is empty.")
    implied = {"GradObj": "on" if jac else None, "TolX": tol, "TolFun": tol}
    settings = read_options(implied | named(options), len(x0))

    objective = Objective(_with_args(fun, args), _with_args(jac, args) if jac else None, settings)
    watched = settings.output_fcn or callback
    search = Search(objective, x0, settings, _watcher(settings.output_fcn, callback) if watched else None)
    stop = search.run()
    if stop in (Stop.SMALL_STEP, Stop.SMALL_GAIN) and (settings.grad_obj if final_gradient is None else final_gradient):
        search.take_gradient()  # Octave does this, and does not count it, when it is asked for the gradient

    info, message = stop.value
    result = Result(
        x=search.x,
        fun=search.f,
        jac=search.g,
        info=info,
        status=info,
        success=info > 0 and stop is not Stop.RESET,
        message=message,
        nit=search.iterations,
        nfev=search.func_count,
        successful=search.successful,
        output={"iterations": search.iterations, "successful": search.successful, "funcCount": search.func_count},
        history=np.array(search.history),
    )
    object.__setattr__(result, "_hessian", search.B)  # beside the keys, so that it is not printed
    return result


def _with_args(function: Callable[..., Any], args: tuple[Any, ...]) -> Callable[[Array], Any]:
    return (lambda x: function(x, *args)) if args else function


def _watcher(output_fcn: OutputFcn | None, callback: Callable[..., Any] | None) -> Callable[[Search, str], bool]:
    """Tell Octave's OutputFcn and SciPy's callback how the search stands. The result is whether either ends it."""
    wants_result = callback is not None and set(inspect.signature(callback).parameters) == {"intermediate_result"}

    def watch(search: Search, state: str) -> bool:
        if callback and state == "iter":
            try:
                if wants_result:
                    callback(intermediate_result=OptimizeResult(x=search.x.copy(), fun=search.f))
                else:
                    callback(search.x.copy())
            except StopIteration:
                return True
        values = {
            "iter": search.iterations,
            "funccount": search.func_count,
            "fval": search.f,
            "searchdirection": search.s.copy(),
        }
        return bool(output_fcn and output_fcn(search.x.copy(), values, state))

    return watch
