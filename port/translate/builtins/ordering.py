"""Sorting, searching and sets."""

from port.translate.builtins.common import default_axis, refuse_words, shaped
from port.translate.code import Py, apply
from port.translate.kinds import BOOL, INDEX, MATRIX, NUMBER, array
from port.translate.table import Call, builtin, helpers


@builtin("sort", helper=True, fresh=True)
def _sort(call: Call) -> Py | None:
    refuse_words(call, "ascend descend")
    if not call.args:
        return None
    x = call.kinds[0]
    values, order = (shaped(x, x.rows, x.cols, of) for of in (x, INDEX))
    if len(call.args) == 1 and call.nargout <= 1 and x.real and default_axis(x) is not None:
        return apply("np.sort", *call.args, f"axis={default_axis(x)}", kind=values)
    return call.helper(values, order)


@builtin("sortrows", helper=True, fresh=True)
def _sortrows(call: Call) -> Py | None:
    match call.kinds:
        case [x, *_]:
            return call.helper(shaped(x, x.rows, x.cols), shaped(x, x.rows, 1, INDEX))
    return None


@builtin("find", MATRIX.but(low=1), MATRIX.but(low=1), helper=True, fresh=True)
def _find(call: Call) -> Py | None:
    match call.kinds:
        case [x, *_] if x.is_vector and call.nargout <= 2:
            # One false element gives 0×0 and not an empty vector; nothing that uses the kind can tell them apart.
            positions = array(None, 1, INDEX) if x.is_column else array(1, None, INDEX)
            return call.helper(positions, positions)
    return None


@builtin("unique", helper=True, fresh=True)
def _unique(call: Call) -> Py | None:
    refuse_words(call, "rows first last sorted stable")
    match call.kinds:
        case [x] if x.is_vector and (x.length or (x.filled and x.length is None)) and call.nargout <= 1:
            return call.helper(array(None, 1, x) if x.is_column else array(1, None, x))
        case [x, *_]:
            return call.helper(shaped(x), shaped(x, of=INDEX), shaped(x, of=INDEX))
    return None


@builtin("ismember", helper=True, fresh=True)
def _ismember(call: Call) -> Py | None:
    match call.kinds:
        case [x, pool] if x.is_scalar and pool.is_numeric:
            return call.helper(BOOL, NUMBER.but(low=0))
        case [x, pool] if x.is_array and pool.is_array and call.nargout <= 1:
            return apply("np.isin", *call.args, kind=array(x.rows, x.cols, BOOL))
    return None


@builtin("union intersect setdiff", helper=True)
def _set(call: Call) -> Py | None:
    match call.kinds:
        case [a, b] if a.is_double and b.is_double:
            return call.helper(
                shaped(a, of=NUMBER.but(real=a.real and b.real, low=min(a.low, b.low))).but(filled=False)
            )
    return None


helpers("issorted", BOOL, fresh=True)
helpers("setxor")
