"""Linear algebra and polynomials."""

from port.translate.builtins.common import refuse_words, shaped
from port.translate.code import Py, apply
from port.translate.kinds import BOOL, COUNT, FLOAT, NUMBER, Kind, array
from port.translate.table import Call, builtin, helpers


def _number_like(*kinds: Kind) -> Kind:
    return NUMBER.but(real=all(kind.real for kind in kinds))


@builtin("norm", helper=True, fresh=True)
def _norm(call: Call) -> Py | None:
    refuse_words(call, "fro inf -inf rows columns cols")
    match call.args:
        case [x] if x.kind.is_vector:
            return apply("np.linalg.norm", x, kind=FLOAT.but(low=0))
        case [x, p] if x.kind.is_array and (p.constant == "fro" or (p.constant == 2 and x.kind.is_vector)):
            return apply("np.linalg.norm", x, kind=FLOAT.but(low=0))
        case [x, *order] if x.kind.is_numeric and all(p.kind.is_scalar or p.constant == "fro" for p in order):
            return call.helper(NUMBER.but(low=0))
    return None


@builtin("det trace cond", helper=True, fresh=True)
def _of_square(call: Call) -> Py | None:
    return call.helper(_number_like(call.kinds[0])) if call.args and call.kinds[0].is_numeric else None


@builtin("inv pinv chol", helper=True, fresh=True)
def _inverse(call: Call) -> Py | None:
    match call.kinds:
        case [x, *_]:
            return call.helper(shaped(x, x.cols, x.rows, _number_like(x)))
    return None


@builtin("svd", helper=True, fresh=True)
def _svd(call: Call) -> Py | None:
    if not call.args or not call.kinds[0].is_numeric:
        return None
    x, sizes = call.kinds[0], NUMBER.but(low=0)
    if call.nargout <= 1:
        return call.helper(array(None, 1, sizes))
    left, right = (None, None) if call.args[1:] else (x.rows, x.cols)
    return call.helper(
        array(x.rows, left, _number_like(x)), array(left, right, sizes), array(x.cols, right, _number_like(x))
    )


@builtin("eig", helper=True, fresh=True)
def _eig(call: Call) -> Py | None:
    match call.kinds:
        case [x] if x.is_numeric:
            square = array(x.rows, x.rows, NUMBER.but(real=False))
            return call.helper(square, square) if call.nargout > 1 else call.helper(square.but(cols=1))
    return None


@builtin("conv conv2 cross", helper=True, fresh=True)
def _of_two(call: Call) -> Py | None:
    match call.kinds:
        case [a, b, *_] if a.is_numeric and b.is_numeric:
            return call.helper(shaped(a, of=_number_like(a, b)))
    return None


@builtin("polyval", helper=True, fresh=True)
def _polyval(call: Call) -> Py | None:
    match call.kinds:
        case [p, x] if p.is_numeric and x.is_numeric:
            return call.helper(_number_like(p, x) if x.is_scalar else shaped(x, x.rows, x.cols, _number_like(p, x)))
    return None


helpers("rank", COUNT, fresh=True)
helpers("inverse", helper="inv", fresh=True)
helpers("vecnorm qr expm sqrtm interp1 polyfit roots", fresh=True)
helpers("lu polyder polyint fft ifft fft2 ifft2 fftshift", fresh=True)
helpers("issymmetric", BOOL, fresh=True)
helpers("filter", helper="filter_", fresh=True)
helpers("logm orth null rref poly convn filter2 ifftshift gradient interp2", fresh=True)
helpers("quad quadgk quadcc integral", NUMBER, helper="quad", fresh=True)
