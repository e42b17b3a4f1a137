"""Calls: to the user's functions, to built-ins and through handles."""

from collections.abc import Sequence

from port.translate import rounding
from port.translate.assumptions import confirm
from port.translate.code import Binds, Py, UnsupportedError, apply, several
from port.translate.kinds import ANY, HANDLE, NOTHING, Kind, broadcast, doubted, portable
from port.translate.scope import ELSEWHERE, Scope, Signature, copied
from port.translate.table import BUILTINS, Call
from port.translate.usage import ARITHMETIC
from port.translate.workspace import WORKSPACE

# As `nargout`: the body of an anonymous function gives as many outputs as its own caller wants.
EVERY = -1
# Built-ins that print, unless they are asked for an output.
_PRINTERS = frozenset(["disp", "display", "printf", "fprintf", "puts", "fputs", "fdisp", "error", "warning"])


def call(scope: Scope, name: str, args: Sequence[Py], nargout: int) -> Py:
    if scope.library.defines(name):
        kinds = None if any(arg.spread for arg in args) else tuple(arg.kind for arg in args)
        return _call_function(scope, scope.library.signature(name, kinds), args, nargout)
    if name == "feval" and args and not args[0].spread:
        if isinstance(args[0].constant, str):
            return call(scope, args[0].constant, args[1:], nargout)
        return call_handle(args[0], args[1:], nargout)
    if name == "str2func" and len(args) == 1 and isinstance(args[0].constant, str):
        return handle(scope, args[0].constant)
    if name in ARITHMETIC:
        args = [confirm(arg) for arg in args]
    if nargout == EVERY:
        nargout = len(args) if name == "deal" else 0 if name in _PRINTERS else 1
    if name in WORKSPACE:
        return WORKSPACE[name](scope, Call(name, tuple(args), nargout))
    if name in BUILTINS:
        if name in ("cellfun", "arrayfun", "fminunc") and args and scope.library.defines(str(args[0].constant)):
            args = [handle(scope, str(args[0].constant)), *args[1:]]
        result = BUILTINS[name].translate(Call(name, tuple(args), nargout))
        return rounding.builtin(result, name, args) if scope.library.faithful else result
    raise UnsupportedError(f"'{name}' is not a variable, a function in the folder or a supported built-in")


def _shared(args: Sequence[Py]) -> frozenset[str]:
    return frozenset([ELSEWHERE]).union(*(arg.shares for arg in args))


def _call_function(scope: Scope, signature: Signature, args: Sequence[Py], nargout: int) -> Py:
    if signature.captures:
        args = [copied(arg) if scope.stored_later(arg.shares) and not arg.spread else arg for arg in args]
    if signature.open_ended:
        return call_handle(Py(signature.code), args, nargout)
    kinds = [_specialised(kind, signature, args) for kind in signature.outputs]
    if nargout > len(kinds):
        raise UnsupportedError(f"the function is called for {nargout} output(s), and has {len(kinds)}")
    missing = [] if any(arg.spread for arg in args) else ["None"] * (signature.required - len(args))
    wanted = "nargout" if nargout == EVERY else str(nargout)
    counted = [f"nargout={wanted}"] if signature.counts_outputs and nargout != len(kinds) else []
    result = _outputs(apply(signature.code, *args, *missing, *counted), kinds, nargout)
    return result.but(shares=frozenset() if signature.fresh else _shared(args))


def _outputs(result: Py, kinds: Sequence[Kind], nargout: int) -> Py:
    """A translated function returns all its outputs, whatever its caller wants."""
    if len(kinds) <= 1:
        return result.but(kind=kinds[0] if kinds else NOTHING)
    return Py(f"{result}[0]", kinds[0]) if nargout == 1 else several(result.code, *kinds)


def _specialised(kind: Kind, signature: Signature, args: Sequence[Py]) -> Kind:
    """An output that is made element by element has the shape of the arguments that it is made from."""
    given = dict(zip(signature.parameters, args, strict=False))
    sources = [given[name].kind if name in given else ANY for name in kind.like or ()]
    if not sources or not all(source.is_numeric for source in sources) or any(arg.spread for arg in args):
        return kind.but(like=None)
    return broadcast(*sources).but(cls=kind.cls, real=kind.real, low=kind.low, numpy=kind.numpy)


def call_handle(function: Py, args: Sequence[Py], nargout: int) -> Py:
    known = function.kind.expected or function.kind
    if isinstance(count := function.kind.equals, int) and 0 < count >= nargout:
        outputs = tuple(known.member(str(place)) for place in range(count))
        return _outputs(apply(function.atom, *args), outputs, nargout).but(shares=_shared([function, *args]))
    kinds = [known.member(str(place)) for place in range(max(nargout, 1))]
    counted = [] if nargout == 1 else [f"nargout={'nargout' if nargout == EVERY else nargout}"]
    result = apply("rt.feval", function, *args, *counted, kind=kinds[0])
    if nargout > 1:
        result = several(result.code, *kinds)
    return result.but(shares=_shared([function, *args]))


def handle_to(outputs: Sequence[Kind]) -> Kind:
    return HANDLE.but(members=tuple((str(place), portable(kind, depth=2)) for place, kind in enumerate(outputs)))


def handle(scope: Scope, name: str) -> Py:
    """`@name`."""
    if scope.library.defines(name):
        signature = scope.library.signature(name, None)
        return Py(signature.code, handle_to([doubted(kind) for kind in signature.outputs]))
    entry = BUILTINS.get(name)
    if entry and entry.helper:
        return Py(f"rt.{entry.helper}", HANDLE)
    parameters = "xyz"[: entry.arity if entry else 1]
    body = call(scope, name, [Py(parameter) for parameter in parameters], 1)
    result = Py(f"lambda {', '.join(parameters)}: {body}", HANDLE, Binds.LAMBDA)
    return apply("rt.described", result, repr(name), kind=HANDLE) if scope.library.describes_handles else result
