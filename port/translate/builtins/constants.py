"""Constants, arrays filled with one, and random numbers."""

import math
import sys

from port.translate.builtins.common import with_args
from port.translate.code import Binds, Py, apply, literal
from port.translate.kinds import ANY, BOOL, INTEGER, NOTHING, NUMBER, ROW, TEXT, Form, Kind, array
from port.translate.sizes import shape_argument
from port.translate.table import Call, builtin, helpers

_POSITIVE = NUMBER.but(low=0)
_FILLERS = {
    "pi": Py("np.pi", NUMBER.but(low=math.pi)),
    "e": Py("np.e", NUMBER.but(low=math.e)),
    "true": literal(True),
    "false": literal(False),
    "realmin": Py("sys.float_info.min", NUMBER.but(low=sys.float_info.min)),
    "realmax": Py("sys.float_info.max", NUMBER.but(low=sys.float_info.max)),
    **dict.fromkeys(["Inf", "inf"], literal(math.inf)),
    **dict.fromkeys(["NaN", "nan"], literal(math.nan)),
    **dict.fromkeys("ijIJ", Py("1j", NUMBER.but(real=False))),
}
_PLAIN = {
    "flintmax": literal(2.0**53),
    "stdin": literal(0),
    "stdout": literal(1),
    "stderr": literal(2),
    "newline": literal("\n"),
    "filesep": Py("os.sep", TEXT),
    "pathsep": Py("os.pathsep", TEXT),
    "pwd": Py("os.getcwd()", TEXT),
    "ispc": Py('os.name == "nt"', BOOL, Binds.COMPARISON),
    "isunix": Py('os.name == "posix"', BOOL, Binds.COMPARISON),
    "ismac": Py('sys.platform == "darwin"', BOOL, Binds.COMPARISON),
}


@builtin(" ".join(_PLAIN), arity=0, fresh=True)
def _plain(call: Call) -> Py | None:
    return None if call.args else _PLAIN[call.name]


@builtin(" ".join(_FILLERS), arity=0, fresh=True)
def _filled(call: Call) -> Py | None:
    value = _FILLERS[call.name]
    if not call.args:
        return value
    if shape := shape_argument(call.args):
        return apply("np.full", shape[0], value, kind=array(shape[1].rows, shape[1].cols, value.kind))
    if call.name.startswith("real") and call.kinds[-1].is_text:
        return (
            Py(f"np.finfo(np.{call.kinds[-1].text}).{call.name[4:].replace('min', 'tiny')}")
            if _is_float(call)
            else None
        )
    return with_args(call, value, *call.args).helper(name="filled")


def _is_float(call: Call) -> bool:
    return len(call.args) == 1 and call.kinds[0].text in ("single", "double")


@builtin("eps", helper=True, fresh=True)
def _eps(call: Call) -> Py | None:
    return None if call.args else Py("sys.float_info.epsilon", NUMBER.but(low=sys.float_info.epsilon))


@builtin("intmax intmin", arity=0, fresh=True)
def _integer_limit(call: Call) -> Py | None:
    name = call.kinds[0].text if call.args else "int32"
    if name not in ("int8", "int16", "int32", "uint8", "uint16", "uint32"):
        return None
    return Py(f"np.{name}(np.iinfo(np.{name}).{call.name[3:]})")


def _drawn(sizes: tuple[Py, ...], one: Kind) -> Kind:
    """What a generator gives for these sizes."""
    if not sizes:
        return one
    if shape := shape_argument(sizes):
        return array(shape[1].rows, shape[1].cols, one).but(filled=True)
    if len(sizes) == 1 and (sizes[0].kind.is_scalar or (sizes[0].kind.is_row and sizes[0].kind.cols == 2)):
        return array(of=one)
    return (
        one.but(form=Form.ANY, rows=None, cols=None, whole=False)
        if all(size.kind.is_numeric for size in sizes)
        else ANY
    )


@builtin("rand randn", helper=True, fresh=True)
def _random(call: Call) -> Py:
    if len(call.args) == 2 and call.kinds[0].is_text:
        return call.helper(NOTHING)
    return call.helper(_drawn(call.args, _POSITIVE if call.name == "rand" else NUMBER))


@builtin("randi", helper=True, fresh=True)
def _randi(call: Call) -> Py | None:
    match call.args:
        case [bounds, *sizes] if not any(kind.is_text for kind in call.kinds):
            return call.helper(_drawn(tuple(sizes), INTEGER.but(low=1 if bounds.kind.is_scalar else bounds.kind.low)))
    return None


@builtin("randperm", ROW.but(low=1), helper=True, fresh=True)
def _randperm(call: Call) -> Py | None:
    return call.helper(ROW.but(cols=call.kinds[-1].equals, low=1)) if call.args else None


helpers("rng", NOTHING)
