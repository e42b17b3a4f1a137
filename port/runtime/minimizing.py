"""`optimset` and `fminunc`, with Octave's outputs."""

from port.runtime.calls import feval
from port.runtime.core import is_empty, like, matrix, outputs, text_of
from port.runtime.errors import NotCoveredError
from port.values import Value

_NAMES = """
Algorithm AutoScaling ComplexEqn Display FinDiffType FunValCheck GradObj Jacobian MaxFunEvals MaxIter OutputFcn TolFun
TolX TypicalX Updating
"""
_SPELLINGS = {name.lower(): name for name in _NAMES.split()}


def optimset(*args: Value, **named: Value) -> dict[str, Value]:
    """A dict of options from pairs of names and values, perhaps after an earlier dict, or from two dicts."""
    options: dict[str, Value] = {}
    while args and isinstance(args[0], dict):
        options |= {name: value for name, value in args[0].items() if not (name in options and is_empty(value))}
        args = args[1:]
    if len(args) % 2 or not (args or options or named):
        raise NotCoveredError("optimset with no pairs of names and values")
    pairs = [*zip(map(text_of, args[::2]), args[1::2], strict=True), *named.items()]
    return options | {_SPELLINGS.get(name.lower(), name): value for name, value in pairs}


def optimget(options: dict[str, Value], name: Value, default: Value = None) -> Value:
    value = options.get(_SPELLINGS.get(text_of(name).lower(), text_of(name)))
    return value if not is_empty(value) else matrix([]).reshape(0, 0) if default is None else default


def fminunc(function: Value, start: Value, options: Value = None, *, nargout: int = 1) -> Value:
    """`port.fminunc` as Octave returns it: x, the value, the exit flag, the counts, the gradient and the Hessian."""
    from port.optimize import fminunc

    # Octave passes over options that it does not know, such as those of other optimisers.
    options = {} if is_empty(options) else {name: options[name] for name in _SPELLINGS.values() if name in options}
    has_gradient = text_of(optimget(options, "GradObj", "off")).lower() == "on"
    # The objective may print, count or draw random numbers, so it gets the very calls that Octave makes.
    result = fminunc(
        lambda x: feval(function, like(x, start)),
        matrix(start),
        options,
        gradient=(lambda x: feval(function, like(x, start), nargout=2)[1]) if has_gradient else None,
        final_gradient=nargout > 4,
    )
    gradient = matrix(result.jac).reshape(-1, 1, order="F")
    return outputs(nargout, like(result.x, start), result.fun, int(result.info), result.output, gradient, result.hess)
