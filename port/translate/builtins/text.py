"""Text, and printing it."""

import re

from port.runtime.formatting import unescape
from port.translate.builtins.common import with_args
from port.translate.code import Binds, Py, apply, infix, literal
from port.translate.kinds import ANY, BOOL, CELL, COUNT, MASK, MATRIX, NOTHING, NUMBER, TEXT
from port.translate.table import Call, builtin, helpers


def _template(value: Py) -> Py:
    r"""A literal template with its escapes as Python's own, so that it reads "Cost\n" and not "Cost\\n"."""
    if not isinstance(value.constant, str):
        return value
    text = value.constant if value.escapes else unescape(value.constant)
    return literal(text.replace("\\", "\\\\"))


def _print(text: str) -> Py:
    if text.endswith("\n"):
        return apply("print", *[literal(text[:-1])] * (len(text) > 1), kind=NOTHING)
    return apply("print", literal(text), 'end=""', kind=NOTHING)


@builtin("fprintf printf", NOTHING, helper="fprintf", fresh=True)
def _fprintf(call: Call) -> Py | None:
    args = call.args[1:] if call.name == "fprintf" and call.args[1:] and call.args[0].constant == 1 else call.args
    if not args:
        return None
    place = int(args[0].kind.is_numeric or (args[0].kind.cls is None and len(args) > 1))
    if place and not args[0].kind.is_numeric and args[1].constant is not None:
        # The first argument may be a file or the template.
        return with_args(call, *args).helper(NOTHING, name="fprintf")
    args = (*args[:place], *map(_template, args[place : place + 1]), *args[place + 1 :])
    if len(args) == 1 and isinstance(text := args[0].constant, str) and "%" not in text.replace("%%", ""):
        return _print(unescape(text).replace("%%", "%"))
    return with_args(call, *args).helper(NOTHING, name="fprintf")


@builtin("sprintf", TEXT, helper=True, fresh=True)
def _sprintf(call: Call) -> Py | None:
    return with_args(call, _template(call.args[0]), *call.args[1:]).helper(TEXT) if call.args else None


@builtin("error warning", NOTHING, helper=True, fresh=True)
def _message(call: Call) -> Py | None:
    return with_args(call, _template(call.args[0]), *call.args[1:]).helper(NOTHING) if call.args else None


@builtin("puts", fresh=True)
def _puts(call: Call) -> Py | None:
    return apply("print", *call.args, 'end=""', kind=NOTHING) if len(call.args) == 1 else None


@builtin("fputs", helper=True, fresh=True)
def _fputs(call: Call) -> Py:
    return call.helper(COUNT if call.nargout else NOTHING)


def shown(value: Py) -> tuple[Py | str, ...]:
    """The arguments that print a value. A range is spaced more widely than a matrix."""
    return (value, "is_range=True") if re.fullmatch(r"rt\.colon\(([^()]|\([^()]*\))*\)", value.code) else (value,)


@builtin("disp", NOTHING, helper=True, fresh=True)
def _disp(call: Call) -> Py | None:
    match call.args:
        case [value] if call.nargout:
            return apply("rt.disp_text", *shown(value), kind=TEXT)
        case [value]:
            return (
                apply("print", value, kind=NOTHING)
                if value.kind.is_text
                else apply("rt.disp", *shown(value), kind=NOTHING)
            )
    return None


@builtin("fdisp", arity=2, fresh=True)
def _fdisp(call: Call) -> Py | None:
    match call.args:
        case [file, value]:
            return apply("rt.fputs", file, apply("rt.disp_text", *shown(value)), kind=NOTHING)
    return None


@builtin("display", fresh=True)
def _display(call: Call) -> Py | None:
    match call.args:
        case [value] if value.code.isidentifier() and value.constant is None:
            return apply("rt.display", literal(value.code.removesuffix("_")), value, kind=NOTHING)
    return _disp(call)


@builtin("num2str int2str", helper=True, fresh=True)
def _num2str(call: Call) -> Py | None:
    match call.kinds:
        case [x] if x.is_scalar or x.is_row or x.is_text:
            return call.helper(TEXT)
        case [x, precision] if (x.is_scalar or x.is_row) and precision.is_scalar:
            return call.helper(TEXT)
    return None


@builtin("lower upper tolower toupper strtrim deblank", fresh=True)
def _changed(call: Call) -> Py | None:
    name = call.name.removeprefix("to")
    match call.args:
        case [value] if value.kind.is_text and name in ("lower", "upper"):
            return Py(f"{value.atom}.{name}()", TEXT)
        case [value]:
            return call.helper(TEXT if value.kind.is_text else ANY, name=name)
    return None


@builtin("strcmp strcmpi strncmp strncmpi", MASK, helper=True, fresh=True)
def _compared(call: Call) -> Py | None:
    if len(call.args) < 2 or not all(kind.is_text for kind in call.kinds[:2]):
        return None
    if call.name == "strcmp" and len(call.args) == 2:
        return infix(call.args[0], "==", call.args[1], Binds.COMPARISON, BOOL)
    return call.helper(BOOL)


@builtin("strrep regexprep strtok", helper=True, fresh=True)
def _text_from_text(call: Call) -> Py | None:
    return call.helper(TEXT, TEXT) if call.args and call.kinds[0].is_text else None


@builtin("strcat", helper=True)
def _strcat(call: Call) -> Py | None:
    return call.helper(TEXT) if all(kind.is_text for kind in call.kinds) else None


@builtin("strfind", helper=True, fresh=True)
def _strfind(call: Call) -> Py | None:
    return call.helper(MATRIX.but(low=1)) if call.args and call.kinds[0].is_text else None


@builtin("str2double", helper=True, fresh=True)
def _str2double(call: Call) -> Py | None:
    return call.helper(NUMBER.but(real=False)) if call.args and call.kinds[0].is_text else None


@builtin("isspace isdigit isalpha isletter isalnum isupper islower ispunct", fresh=True)
def _character_test(call: Call) -> Py | None:
    name = call.name.replace("letter", "alpha")
    return call.helper(MASK if call.kinds[0].is_text else ANY, name=name) if len(call.args) == 1 else None


helpers("mat2str strjoin blanks fullfile", TEXT, fresh=True)
helpers("index", COUNT, helper="first_index", fresh=True)
helpers("fileparts", TEXT, TEXT, TEXT, fresh=True)
helpers("strsplit", CELL.but(rows=1, members=(("", TEXT),)), fresh=True)
helpers("strmatch", MATRIX.but(low=1), fresh=True)
helpers("regexp regexpi str2num sscanf", fresh=True)
helpers("char cellstr strvcat")
helpers("cstrcat", helper="horzcat")
helpers("rethrow", NOTHING)
helpers("assert", NOTHING, helper="assert_")
helpers("rindex", COUNT, helper="last_index", fresh=True)
helpers("startsWith", helper="starts_with", fresh=True)
helpers("endsWith", helper="ends_with", fresh=True)
