"""Making arrays, and rearranging them."""

from port.translate.builtins.common import axis_of, is_blank, shaped
from port.translate.code import Py, apply
from port.translate.kinds import ANY, COUNT, INDEX, MATRIX, NUMBER, NUMERIC, ROW, Form, Kind, Size, array
from port.translate.sizes import shape_argument
from port.translate.table import Call, builtin, helpers


@builtin("eye", helper=True, fresh=True)
def _eye(call: Call) -> Py | None:
    if len(call.args) in (1, 2) and all(kind.is_scalar for kind in call.kinds):
        sides = [arg.integer() for arg in call.args]
        return apply("np.eye", *sides, kind=array(sides[0].kind.equals, sides[-1].kind.equals).but(low=0, filled=True))
    if shape := shape_argument(call.args):
        return apply("np.eye", f"*{shape[0]}", kind=shape[1].but(low=0))
    return call.helper(NUMERIC.but(low=0)) if all(kind.is_numeric for kind in call.kinds) else None


@builtin("linspace logspace", helper=True, fresh=True)
def _spaced(call: Call) -> Py | None:
    if len(call.args) < 2 or not all(kind.is_scalar and kind.real for kind in call.kinds):
        return None
    low = 0 if call.name == "logspace" or min(kind.low for kind in call.kinds[:2]) >= 0 else ROW.low
    return call.helper(ROW.but(cols=call.kinds[2].equals if call.args[2:] else None, low=low, filled=True))


@builtin("meshgrid ndgrid", helper=True, fresh=True)
def _grid(call: Call) -> Py | None:
    if len(call.args) not in (1, 2) or call.nargout != 2 or not all(kind.is_numeric for kind in call.kinds):
        return None
    x, y = call.kinds[0], call.kinds[-1]
    sizes = (y.length, x.length) if call.name == "meshgrid" else (x.length, y.length)
    return call.helper(array(*sizes, x), array(*sizes, y))


@builtin("reshape", helper=True)
def _reshape(call: Call) -> Py | None:
    match call.args:
        case [x, rows, cols] if x.kind.is_array and all(size.kind.is_scalar or is_blank(size) for size in (rows, cols)):
            sides = [Py("-1") if is_blank(size) else size.integer() for size in (rows, cols)]
            kind = array(sides[0].kind.equals, sides[1].kind.equals, x.kind).but(filled=True)
            return apply(f"{x.atom}.reshape", *sides, 'order="F"', kind=kind)
        case [x, sizes] if x.kind.is_array and sizes.size_of and (shape := shape_argument((sizes,))):
            return apply(f"{x.atom}.reshape", shape[0], 'order="F"', kind=array(shape[1].rows, shape[1].cols, x.kind))
        case [x, rows, cols]:
            return call.helper(shaped(x.kind, rows.kind.equals, cols.kind.equals))
    return None


def _times(size: Size, count: Size) -> Size:
    if isinstance(size, int) and isinstance(count, int):
        return size * max(count, 0)
    return size if count == 1 else count if size == 1 else None


@builtin("repmat", helper=True)
def _repmat(call: Call) -> Py | None:
    if not call.args or not call.kinds[0].is_numeric or not (shape := shape_argument(call.args[1:])):
        return None
    x, (counts, tiles) = call.args[0], shape
    kind = array(_times(x.kind.rows, tiles.rows), _times(x.kind.cols, tiles.cols), x.kind).but(filled=True)
    if x.kind.is_array:
        return apply("np.tile", x, counts, kind=kind)
    if x.kind.is_scalar and x.kind.real:
        return apply("np.full", counts, x, *["dtype=float"] * x.kind.is_double, kind=kind)
    return call.helper(kind.but(form=Form.FLAT))


def _same_size(kind: Kind) -> Kind:
    return shaped(kind, kind.rows, kind.cols)


@builtin("fliplr flipud flip", helper=True)
def _flip(call: Call) -> Py | None:
    match call.args:
        case [x] if x.kind.is_array and call.name != "flip":
            return apply(f"np.{call.name}", x, kind=_same_size(x.kind))
        case [x, dim] if x.kind.is_array and call.name == "flip" and axis_of(dim) is not None:
            return apply("np.flip", x, f"axis={axis_of(dim)}", kind=_same_size(x.kind))
        case [x, *_]:
            return call.helper(_same_size(x.kind))
    return None


@builtin("circshift", helper=True, fresh=True)
def _circshift(call: Call) -> Py | None:
    match call.args:
        case [x, shift] if x.kind.is_vector and shift.kind.is_scalar:
            return apply("np.roll", x, shift.integer(), kind=_same_size(x.kind))
        case [x, *_]:
            return call.helper(_same_size(x.kind))
    return None


@builtin("triu tril", helper=True, fresh=True)
def _triangle(call: Call) -> Py | None:
    match call.args:
        case [x, *offset] if x.kind.is_array and len(offset) <= 1:
            kind = _same_size(x.kind).but(low=min(x.kind.low, 0))
            return apply(f"np.{call.name}", x, *(k.integer() for k in offset), kind=kind)
    return None


@builtin("diag", helper=True, fresh=True)
def _diag(call: Call) -> Py | None:
    match call.args:
        case [x] if x.kind.is_vector:
            return Py(f"np.diagflat({x})", array(x.kind.length, x.kind.length, x.kind).but(low=min(x.kind.low, 0)))
        case [x] if x.kind.is_array and x.kind.rows == x.kind.cols and x.kind.rows:
            return call.helper(shaped(x.kind, x.kind.rows, 1))
        case [x, *_] if x.kind.is_numeric:
            return call.helper(shaped(x.kind).but(low=min(x.kind.low, 0)))
    return None


@builtin("kron", helper=True, fresh=True)
def _kron(call: Call) -> Py | None:
    match call.args:
        case [a, b] if a.kind.is_array and b.kind.is_array:
            return apply("np.kron", a.number(), b.number(), kind=MATRIX.but(real=a.kind.real and b.kind.real))
    return None


@builtin("squeeze full", helper=True)
def _unchanged(call: Call) -> Py | None:
    return call.args[0] if len(call.args) == 1 and call.kinds[0].is_numeric else None


@builtin("vec nonzeros rot90", helper=True)
def _rearranged(call: Call) -> Py | None:
    return call.helper(shaped(call.kinds[0]).but(filled=False)) if call.args else None


@builtin("sub2ind ind2sub", helper=True, fresh=True)
def _positions(call: Call) -> Py | None:
    if len(call.args) < 2 or not all(kind.is_numeric for kind in call.kinds[1:]):
        return None
    one, given = NUMBER.but(low=INDEX.low), call.kinds[1]
    kind = one if all(kind.is_scalar for kind in call.kinds[1:]) else shaped(given, given.rows, given.cols, one)
    return call.helper(*[kind] * max(call.nargout, 1))


helpers("permute ipermute shiftdim cat", ANY)
helpers("sparse speye repelem blkdiag toeplitz vander", fresh=True)
helpers("magic hilb", MATRIX.but(low=0), fresh=True)
helpers("ndims", COUNT.but(low=2), fresh=True)
