"""The built-ins that make and measure shapes. They carry the named sizes that prove an index to be in range."""

from port.translate.code import Binds, Py, apply, infix, literal, several
from port.translate.kinds import BOOL, COUNT, MATRIX, NUMBER, ROW, Form, Kind, array, count
from port.translate.operators import binary
from port.translate.table import Call, builtin


def extent(value: Py, axis: int) -> Py:
    """`size(value, axis + 1)`."""
    kind = value.kind
    size = kind.cols if axis else kind.rows
    if kind.form is Form.SCALAR and value.is_simple:
        return literal(1)
    code = f"{value.atom}.shape[{axis}]" if kind.form is Form.ARRAY else f"rt.shape_of({value})[{axis}]"
    return Py(code, count(size).but(filled=kind.filled))


def numel(value: Py) -> Py:
    kind = value.kind
    if kind.form is Form.SCALAR and value.is_simple:
        return literal(1)
    result = count(kind.length).but(filled=kind.filled)
    if kind.is_text:
        return apply("len", value, kind=COUNT)
    if kind.form is Form.ARRAY:
        return Py(f"{value.atom}.size", result)
    return apply("rt.numel", value, kind=result)


@builtin("numel", COUNT, helper=True, fresh=True)
def _numel(call: Call) -> Py | None:
    return numel(call.args[0]) if len(call.args) == 1 else None


@builtin("rows columns", fresh=True)
def _rows_or_columns(call: Call) -> Py | None:
    return extent(call.args[0], int(call.name == "columns")) if len(call.args) == 1 else None


@builtin("length", COUNT, helper=True, fresh=True)
def _length(call: Call) -> Py | None:
    match call.args:
        case [value] if value.kind.is_text or (value.kind.form is Form.ARRAY and value.kind.cols == 1):
            return apply("len", value, kind=numel(value).kind)
        case [value] if 1 in (value.kind.rows, value.kind.cols) and value.kind.form is not Form.ANY:
            return numel(value)
        case [value]:
            return call.helper(COUNT.but(filled=value.kind.filled))
    return None


@builtin("isempty", BOOL, helper=True, fresh=True)
def _isempty(call: Call) -> Py | None:
    match call.args:
        case [value] if value.kind.is_text:
            return Py(
                f"not {value.within(Binds.NOT)}",
                BOOL,
                Binds.NOT,
                opposite=infix(value, "!=", literal(""), Binds.COMPARISON, BOOL),
            )
        case [value] if value.kind.form is Form.ARRAY:
            return binary("==", numel(value), literal(0))
        case [value] if value.kind.is_scalar and value.is_simple:
            return literal(False)
    return None


@builtin("size", helper=True, fresh=True)
def _size(call: Call) -> Py | None:
    match call.args, call.nargout:
        case [value, axis], 0 | 1 if axis.constant in (1, 2):
            return extent(value, int(axis.constant == 2))
        case [_, axis], 0 | 1 if axis.kind.is_scalar:
            return call.helper(COUNT)
        case [value], 2 if value.kind.form is Form.ARRAY:
            return several(f"{value.atom}.shape", extent(value, 0).kind, extent(value, 1).kind)
        case [value], 0 | 1:
            return call.helper(ROW.but(cols=None if value.kind.form is Form.ANY else 2, low=0)).but(size_of=value)
        case [_], _:
            return call.helper(*[COUNT] * call.nargout)
    return None


def shape_argument(args: tuple[Py, ...]) -> tuple[str, Kind] | None:
    """The sizes given to `zeros` and its kin, as a NumPy shape and a kind. None unless they are proven to be two."""
    match args:
        case [sizes] if sizes.size_of and sizes.size_of.kind.form is Form.ARRAY:
            kind = sizes.size_of.kind
            return f"{sizes.size_of.atom}.shape", array(kind.rows, kind.cols)
        case [side] if side.kind.is_scalar and side.is_simple:
            return shape_argument((side, side))
        case [rows, cols] if rows.kind.is_scalar and cols.kind.is_scalar:
            rows, cols = rows.integer(), cols.integer()
            return f"({rows}, {cols})", array(rows.kind.equals, cols.kind.equals)
    return None


@builtin("zeros ones", helper=True, fresh=True)
def _filled(call: Call) -> Py | None:
    value = int(call.name == "ones")
    if not call.args:
        return literal(value)
    if shape := shape_argument(call.args):
        return apply(f"np.{call.name}", shape[0], kind=shape[1].but(low=value, filled=True))
    sizes = call.args[0]
    if len(call.args) == 1 and (sizes.kind.is_scalar or (sizes.kind.is_row and sizes.kind.cols == 2)):
        return call.helper(MATRIX.but(low=value, filled=True))
    if all(kind.is_numeric for kind in call.kinds):
        return call.helper(NUMBER.but(form=Form.ANY, rows=None, cols=None))
    return None
