"""fminunc's options, read from the struct that Octave's optimset makes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from port.arrays import Array, as_doubles, as_number
from port.errors import InputError, suggest

OutputFcn = Callable[[Array, dict[str, Any], str], Any]

_ACTIVE = "AutoScaling FinDiffType FunValCheck GradObj MaxFunEvals MaxIter OutputFcn TolFun TolX TypicalX"
# Coursework passes these, and Octave's fminunc does nothing with them.
_IGNORED = "Algorithm ComplexEqn Diagnostics Display Jacobian LargeScale Updating disp"
_NAMES = {name.lower(): name for name in f"{_ACTIVE} {_IGNORED}".split()}


@dataclass(frozen=True, slots=True)
class Options:
    grad_obj: bool
    central: bool
    auto_scaling: bool
    fun_val_check: bool
    max_iter: float  # the limits may be Inf
    max_fun_evals: float
    tol_x: float
    tol_fun: float
    typical_x: Array
    output_fcn: OutputFcn | None


def named(options: Mapping[str, Any] | None) -> dict[str, Any]:
    """The options that have a value, under Octave's spelling. Of two spellings of one name, the later wins."""
    if options is None or _is_empty(options):
        return {}
    if not isinstance(options, Mapping):
        raise InputError(f"fminunc: options must be a dict such as {{'MaxIter': 400}}, but is {options!r}.")
    for name in options:
        if str(name).lower() not in _NAMES:
            advice = suggest(str(name), _NAMES.values()) or f" The options are {_ACTIVE.replace(' ', ', ')}."
            raise InputError(f"fminunc: {name!r} is not an option.{advice}")
    return {_NAMES[name.lower()]: value for name, value in options.items() if not _is_empty(value)}


def read_options(options: Mapping[str, Any] | None, n: int) -> Options:
    """Check the options for a problem in n variables, and fill in Octave's defaults."""
    given = named(options)

    def choice(name: str, default: str = "off", other: str = "on") -> bool:
        value = given.get(name, default)
        # True is refused, not guessed at: to Octave, anything but the text "on" is off.
        if not isinstance(value, str) or value.lower() not in (default, other):
            raise InputError(f"fminunc: {name} must be {other!r} or {default!r}, but is {value!r}.")
        return value.lower() == other

    def amount(name: str, default: float) -> float:
        value = as_number(f"fminunc: {name}", given.get(name, default))
        if not value >= 0:
            raise InputError(f"fminunc: {name} must be 0 or more, but is {value:g}.")
        return value

    typical_x = as_doubles("fminunc: TypicalX", given.get("TypicalX", 1.0)).ravel(order="F")
    if typical_x.size not in (1, n) or not typical_x.all():
        raise InputError(f"fminunc: TypicalX must hold one value, or one for each of the {n} in x0, and no zero.")
    output_fcn = given.get("OutputFcn")
    if output_fcn is not None and not callable(output_fcn):
        raise InputError(f"fminunc: OutputFcn must be a function of (x, optimValues, state), but is {output_fcn!r}.")

    return Options(
        grad_obj=choice("GradObj"),
        central=choice("FinDiffType", "forward", "central"),
        auto_scaling=choice("AutoScaling"),
        fun_val_check=choice("FunValCheck"),
        max_iter=amount("MaxIter", 400),
        max_fun_evals=amount("MaxFunEvals", 100 * n),
        tol_x=amount("TolX", 1e-7),
        tol_fun=amount("TolFun", 1e-7),
        typical_x=np.full(n, typical_x),
        output_fcn=output_fcn,
    )


def _is_empty(value: Any) -> bool:
    if isinstance(value, np.ndarray):
        return value.size == 0
    return value is None or (isinstance(value, str | list | tuple) and not value)
