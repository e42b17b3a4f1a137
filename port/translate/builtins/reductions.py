"""Sums, averages and extremes. Octave's default axis depends on the size, so NumPy is used where the axis is proven."""

import math
from dataclasses import dataclass

from port.translate.builtins.common import axis_of, default_axis, is_blank, refuse_words, shaped, with_args
from port.translate.builtins.elementwise import is_floating
from port.translate.code import Py, apply, several
from port.translate.kinds import (
    BOOL,
    COUNT,
    INDEX,
    NUMBER,
    Class,
    Form,
    Kind,
    array,
    broadcast,
    element,
)
from port.translate.table import Call, builtin, helpers


@dataclass(frozen=True)
class _Partial(Py):
    """A matrix reduced along one axis. The same reduction of it, as in `sum(sum(A))`, is one of the whole matrix."""

    made: tuple[str, str] = ("", "")  # the built-in, and the code that it gave
    source: Py | None = None


def _partial(call: Call, result: Py) -> Py:
    return _Partial(result.code, result.kind, made=(call.name, result.code), source=call.args[0])


def _whole_of(call: Call) -> Py:
    """The first argument of a reduction of a vector, or the matrix that the same reduction made it from."""
    x = call.args[0]
    return x.source if isinstance(x, _Partial) and x.source and x.made == (call.name, x.code) else x


def _is_line(kind: Kind, axis: int | None) -> bool:
    """True if reducing along `axis`, or by default if that is None, leaves one value."""
    return kind.is_numeric and ((kind.cols == 1 and axis != 1) or (kind.rows == 1 and axis != 0))


def _reduced(source: Kind, axis: int, of: Kind) -> Kind:
    return shaped(source, source.rows if axis else 1, 1 if axis else source.cols, of)


def _by_helper(call: Call, axis: int | None, *ones: Kind) -> Py:
    """The helper's call, where each output's elements are like one of `ones`."""
    x = call.kinds[0]
    if axis is not None:
        return call.helper(*(_reduced(x, axis, one) for one in ones))
    if _is_line(x, None):
        return call.helper(*ones)
    if x.is_array:
        return with_args(call, *call.args, "keepdims=True").helper(
            *(array(1, None, one).but(filled=x.filled) for one in ones)
        )
    return call.helper(*(shaped(x, 1, None, one) for one in ones))


def _element(name: str, x: Kind) -> Kind:
    """One result of a reduction, as a Python or NumPy number."""
    if name in ("any", "all"):
        return BOOL
    if name in ("std", "var", "sumsq"):
        return NUMBER.but(low=0)
    return NUMBER.but(real=x.real, low=0 if x.low >= 0 else -math.inf)


@builtin("sum prod mean any all", helper=True, fresh=True)
def _total(call: Call) -> Py | None:
    refuse_words(call)
    if len(call.args) not in (1, 2) or not call.kinds[0].is_numeric:
        return None
    x, axis = call.args[0], axis_of(call.args[1]) if call.args[1:] else None
    if call.args[1:] and axis is None:
        return None
    one, function = _element(call.name, x.kind), f"np.{call.name}"
    # For any, NumPy takes NaN as true.
    if not x.kind.is_array or (call.name == "any" and not x.kind.is_logical):
        return _by_helper(call, axis, one)
    counts = call.name in ("sum", "prod")
    if _is_line(x.kind, axis):
        x = _whole_of(call)
        if counts and x.kind.is_logical:
            return Py(f"int({function}({x}))", COUNT)
        return apply(function, x, kind=element(one))
    if (axis := default_axis(x.kind) if axis is None else axis) is None:
        return _partial(call, _by_helper(call, None, one))
    if axis == 0 and not (x.kind.cols or (x.kind.filled and x.kind.cols is None)):
        # The sum of [] is one zero, and not a row of none.
        return call.helper(array(1, None, one))
    options = f"axis={axis}", "keepdims=True", *["dtype=float"] * (counts and x.kind.is_logical)
    return _partial(call, apply(function, x, *options, kind=_reduced(x.kind, axis, one)))


@builtin("std var median sumsq", helper=True, fresh=True)
def _spread(call: Call) -> Py | None:
    refuse_words(call)
    dims = call.args[2:] if call.name in ("std", "var") else call.args[1:]
    axis = axis_of(dims[0]) if dims else None
    if not call.args or not call.kinds[0].is_numeric or (dims and axis is None):
        return None
    return _by_helper(call, axis, _element(call.name, call.kinds[0]))


@builtin("max min", helper=True, fresh=True)
def _extreme(call: Call) -> Py | None:
    refuse_words(call)
    match call.args:
        case [x]:
            return _extreme_along(call, None) if x.kind.is_real else None
        case [x, y] if x.kind.is_numeric and y.kind.is_numeric and call.nargout <= 1:
            if not (x.kind.real and y.kind.real):
                return call.helper(broadcast(x.kind, y.kind).but(numpy=False))
            return _extreme_of_two(call, x, y)
        case [x, blank, dim] if is_blank(blank):
            if x.kind.is_real and x.kind.is_array and axis_of(dim) is not None:
                return _extreme_along(call, axis_of(dim))
            return with_args(call, x, f"dim={dim}").helper()
    return None


def _extreme_along(call: Call, axis: int | None) -> Py:
    """The extreme of nothing is [] in Octave. NumPy raises, so a vector that may well be empty takes the helper."""
    x = call.args[0]
    if 0 in (x.kind.rows, x.kind.cols):
        return with_args(call, x, *[] if axis is None else [f"dim={axis + 1}"]).helper()
    one, position = element(x.kind), INDEX.but(high=x.kind.length)
    function = "rt.largest" if call.name == "max" else "rt.smallest"
    plain = f"np.{'nan' * x.kind.is_double}{call.name}"
    whole = _whole_of(call)
    if whole is not x and call.nargout <= 1 and (axis is None or _is_line(x.kind, axis)):
        return apply(plain, whole, kind=one)
    if x.kind.is_array and _is_line(x.kind, axis) and (x.kind.filled or x.kind.length):
        return several(f"{function}({x})", one, position) if call.nargout == 2 else apply(plain, x, kind=one)
    if axis is not None:
        values, positions = (_reduced(x.kind, axis, kind) for kind in (one, position))
        if call.nargout == 2:
            return several(f"{function}({x}, axis={axis})", values, positions)
        return _partial(call, apply(plain, x, f"axis={axis}", "keepdims=True", kind=values))
    if x.kind.is_array and not x.kind.is_vector:
        result = with_args(call, x, "keepdims=True").helper(array(of=one), array(of=position))
        return (
            _partial(call, result) if call.nargout <= 1 and (x.kind.filled or (x.kind.rows and x.kind.cols)) else result
        )
    return call.helper(*(array(of=kind).but(form=Form.FLAT) for kind in (one, position)))


def _extreme_of_two(call: Call, x: Py, y: Py) -> Py:
    low = min(x.kind.low, y.kind.low)
    # NaN gives way to the other argument, so only a bound from one that is never NaN holds for the result.
    never_nan = [arg for arg in (x, y) if arg.kind.whole or arg.constant == arg.constant is not None]
    if call.name == "max":
        low = max([low, *(arg.kind.low for arg in never_nan)])
    cls = Class.LOGICAL if x.kind.is_logical and y.kind.is_logical else Class.DOUBLE
    kind = broadcast(x.kind, y.kind, cls=cls).but(low=low)
    if x.kind.is_scalar and y.kind.is_scalar and x.kind.is_double and y.kind.is_double and never_nan:
        # Python's own keeps its first argument against NaN.
        ordered = (x, y) if never_nan[0] is x else (y, x)
        return apply(call.name, *ordered, kind=kind.but(numpy=False, whole=x.kind.whole and y.kind.whole))
    if not kind.is_scalar and (is_floating(x) or is_floating(y)):
        return apply(f"np.f{call.name}", x, y, kind=kind)
    return call.helper(kind.but(numpy=False))


@builtin("cumsum cumprod", helper=True, fresh=True)
def _running(call: Call) -> Py | None:
    refuse_words(call)
    if len(call.args) not in (1, 2) or not call.kinds[0].is_numeric:
        return None
    x = call.args[0]
    axis = axis_of(call.args[1]) if call.args[1:] else default_axis(x.kind)
    kind = shaped(x.kind, x.kind.rows, x.kind.cols, _element(call.name, x.kind))
    if x.kind.is_array and axis is not None:
        return apply(f"np.{call.name}", x.number(), f"axis={axis}", kind=kind)
    return call.helper(kind)


@builtin("diff cov", helper=True)
def _matrix_valued(call: Call) -> Py | None:
    if len(call.args) != 1:
        return None
    return call.helper(shaped(call.kinds[0], of=NUMBER.but(real=call.kinds[0].real)).but(filled=False))


@builtin("dot", helper=True, fresh=True)
def _dot(call: Call) -> Py | None:
    if len(call.args) == 2 and all(kind.is_vector and kind.is_double for kind in call.kinds):
        return apply("np.vdot", *call.args, kind=element(broadcast(*call.kinds)))
    return None


helpers("nnz", COUNT, fresh=True)
helpers("mode corr corrcoef center zscore meansq quantile prctile cummax cummin histc accumarray trapz", fresh=True)
helpers("range", helper="range_", fresh=True)
helpers("cumtrapz skewness kurtosis mad bounds lookup", fresh=True)
helpers("rescale ranks spearman movmean", fresh=True)
