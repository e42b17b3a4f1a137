"""Functions that work element by element, and conversions between classes."""

import math

from port.translate.code import Binds, Py, apply, infix
from port.translate.kinds import COUNT, INTEGER, Class, Kind, broadcast
from port.translate.table import Call, builtin, helpers

# Functions that are real for any real argument: NumPy's name, and a bound that no result is below.
_SMOOTH = {
    "exp": ("exp", 0), "expm1": ("expm1", -1), "sin": ("sin", -1), "cos": ("cos", -1), "tan": ("tan", -math.inf),
    "atan": ("arctan", -2), "sinh": ("sinh", -math.inf), "cosh": ("cosh", 1), "tanh": ("tanh", -1),
    "asinh": ("arcsinh", -math.inf),
}  # fmt: skip


def _argument(call: Call) -> Py | None:
    """The one argument, if it is known to be numeric."""
    return call.args[0] if len(call.args) == 1 and call.kinds[0].is_numeric else None


def _by_helper(*kinds: Kind, cls: Class = Class.DOUBLE) -> Kind:
    """As `broadcast`, for a helper, which gives Python's numbers where NumPy gives its own."""
    return broadcast(*kinds, cls=cls).but(numpy=False)


def is_floating(value: Py) -> bool:
    """True if the value is never a Python int, which some NumPy functions would keep as an integer."""
    return value.kind.is_double and (value.kind.is_array or value.kind.numpy)


@builtin(" ".join(_SMOOTH), helper=True, fresh=True)
def _smooth(call: Call) -> Py | None:
    name, low = _SMOOTH[call.name]
    x = _argument(call)
    return x and apply(f"np.{name}", x.number(), kind=broadcast(x.kind).but(low=low if x.kind.real else -math.inf))


@builtin("sqrt log log2 log10 log1p", helper=True, fresh=True)
def _complex_if_negative(call: Call) -> Py | None:
    x = _argument(call)
    if x is None:
        return None
    if not (x.kind.real and x.kind.low >= 0):
        return call.helper(_by_helper(x.kind).but(real=False))
    never_negative = call.name in ("sqrt", "log1p") or x.kind.low >= 1
    return apply(f"np.{call.name}", x.number(), kind=broadcast(x.kind).but(low=0 if never_negative else -math.inf))


@builtin("abs", helper=True, fresh=True)
def _abs(call: Call) -> Py | None:
    x = _argument(call)
    if x is None:
        return None
    kind = broadcast(x.kind).but(real=True, low=0, whole=x.kind.whole, numpy=x.kind.numpy and x.kind.is_double)
    return apply("np.abs" if x.kind.is_array else "abs", x.number(), kind=kind)


@builtin("floor ceil fix round", helper=True, fresh=True)
def _rounding(call: Call) -> Py | None:
    x = _argument(call)
    if x is None:
        return None
    if x.kind.whole:
        return x
    low = math.floor(x.kind.low) if math.isfinite(x.kind.low) else x.kind.low
    name = call.name.replace("fix", "trunc")
    if x.kind.is_scalar and x.kind.is_double and x.kind.real and x.kind.low >= 0 and name != "round":
        # Most are sizes and positions, so a Python int is wanted. NaN and Inf raise.
        return apply(f"math.{name}", x, kind=COUNT.but(low=low))
    if is_floating(x) and x.kind.real and name != "round":
        return apply(f"np.{name}", x, kind=broadcast(x.kind).but(low=low))
    return call.helper(_by_helper(x.kind).but(low=low))


@builtin("sign", helper=True, fresh=True)
def _sign(call: Call) -> Py | None:
    x = _argument(call)
    if x and is_floating(x):
        return apply("np.sign", x, kind=broadcast(x.kind))
    return x and call.helper(_by_helper(x.kind))


@builtin("isnan isinf isfinite", helper=True, fresh=True)
def _finiteness(call: Call) -> Py | None:
    x = _argument(call)
    return x and apply(f"np.{call.name}", x, kind=broadcast(x.kind, cls=Class.LOGICAL))


@builtin("real imag conj", helper=True)
def _part(call: Call) -> Py | None:
    x = _argument(call)
    if x and x.kind.real and call.name != "imag":
        return x.number()
    return x and call.helper(_by_helper(x.kind).but(real=call.name != "conj"))


@builtin(
    "angle cbrt deg2rad rad2deg asin acos acosh atanh sec csc cot sind cosd erf erfc erfinv gamma gammaln factorial",
    helper=True,
    fresh=True,
)
def _real_valued(call: Call) -> Py | None:
    x = _argument(call)
    return call.helper(_by_helper(x.kind)) if x and x.kind.real else None


@builtin("mod rem", helper=True, fresh=True)
def _remainder(call: Call) -> Py | None:
    if len(call.args) != 2 or not all(kind.is_real for kind in call.kinds):
        return None
    x, y = call.args
    low = 0 if x.kind.low >= 0 and y.kind.low >= 0 else -math.inf
    # Python's % has the sign of y, as mod has, and agrees with it for a whole y above 0.
    if y.kind.whole and y.kind.low >= 1 and (call.name == "mod" or x.kind.low >= 0):
        kind = INTEGER if x.kind.whole else broadcast(x.kind).but(numpy=x.kind.numpy and x.kind.is_double)
        return infix(x.number(), "%", y, Binds.PRODUCT, kind.but(low=0))
    return call.helper(_by_helper(*call.kinds).but(low=low))


@builtin("atan2 hypot", helper=True, arity=2, fresh=True)
def _of_two(call: Call) -> Py | None:
    if len(call.args) != 2 or not all(kind.is_real for kind in call.kinds):
        return None
    name = call.name.replace("atan", "arctan")
    return apply(f"np.{name}", *(arg.number() for arg in call.args), kind=broadcast(*call.kinds))


@builtin("xor", helper=True, fresh=True)
def _xor(call: Call) -> Py | None:
    if len(call.args) != 2 or not all(kind.is_numeric for kind in call.kinds):
        return None
    return apply("np.logical_xor", *call.args, kind=broadcast(*call.kinds, cls=Class.LOGICAL))


@builtin("double", helper=True)
def _double(call: Call) -> Py | None:
    x = _argument(call)
    return x and x.number()


@builtin("logical", helper=True)
def _logical(call: Call) -> Py | None:
    x = _argument(call)
    return x and (x if x.kind.is_logical else call.helper(_by_helper(x.kind, cls=Class.LOGICAL)))


helpers("single int8 int16 int32 uint8 uint16 uint32 uint64 cast nchoosek perms", fresh=True)
helpers("nthroot gcd lcm bitand bitor bitxor primes isprime dec2bin bin2dec", fresh=True)
helpers("complex", helper="complex_", fresh=True)
helpers("lgamma", helper="gammaln", fresh=True)
helpers("merge ifelse", helper="merge")
helpers("sech csch coth sinc pow2 erfcinv psi beta betaln nextpow2 bitshift", fresh=True)
helpers("tand asind acosd atand atan2d cart2pol pol2cart dec2base base2dec dec2hex hex2dec", fresh=True)
