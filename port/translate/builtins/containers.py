"""Cells, structs and options, and the built-ins that call a function."""

from port.translate.builtins.common import keywords, with_args
from port.translate.code import Binds, Py, infix
from port.translate.kinds import ANY, BOOL, CELL, COUNT, INTEGER, NUMBER, STRUCT, Class, Form, Kind, array
from port.translate.sizes import shape_argument
from port.translate.table import Call, builtin, helpers


def _struct_of(pairs: tuple[Py, ...]) -> Kind:
    return STRUCT.but(
        members=tuple((str(name.constant), value.kind) for name, value in zip(pairs[::2], pairs[1::2], strict=True))
    )


@builtin("struct", helper=True)
def _struct(call: Call) -> Py | None:
    if keywords(call.args) is None or any(kind.cls in (None, Class.CELL) for kind in call.kinds):
        return None
    fields = ", ".join(f"{name}: {value}" for name, value in zip(call.args[::2], call.args[1::2], strict=True))
    return Py(f"{{{fields}}}", _struct_of(call.args))


@builtin("cell", helper=True, fresh=True)
def _cell(call: Call) -> Py | None:
    if shape := shape_argument(call.args):
        return call.helper(CELL.but(rows=shape[1].rows, cols=shape[1].cols))
    return None if call.args else call.helper(CELL)


@builtin("isfield", helper=True, fresh=True)
def _isfield(call: Call) -> Py | None:
    match call.args:
        case [value, name] if name.kind.is_text:
            if value.kind.cls is Class.STRUCT and value.kind.form is Form.SCALAR:
                return infix(name, "in", value, Binds.COMPARISON, BOOL)
            return call.helper(BOOL)
    return None


@builtin("cellfun arrayfun structfun", helper=True)
def _for_each(call: Call) -> Py | None:
    match call.args:
        case [*args, name, uniform] if str(name.constant).lower() == "uniformoutput" and uniform.constant is not None:
            return with_args(call, *args, *["uniform=False"] * (not uniform.constant)).helper()
    return None


@builtin("optimset", STRUCT, helper=True)
def _optimset(call: Call) -> Py | None:
    named = keywords(call.args)
    return with_args(call, *named).helper(STRUCT) if named else None


@builtin("fminunc", helper=True, fresh=True)
def _fminunc(call: Call) -> Py | None:
    match call.kinds:
        case [_, start, *_] if start.is_double:
            x = NUMBER if start.is_scalar else array(start.rows, start.cols).but(form=start.form, filled=start.filled)
            return call.helper(x, NUMBER, INTEGER, STRUCT)
    return None


helpers("fieldnames", CELL.but(cols=1), fresh=True)
helpers("numfields", COUNT, fresh=True)
helpers("setfield", STRUCT)
helpers("getfield rmfield struct2cell cell2struct num2cell mat2cell cell2mat optimget orderfields nthargout", ANY)
