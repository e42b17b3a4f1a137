"""The built-ins that look at the variables or the call that they stand in, and so need the scope."""

from collections.abc import Callable
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from port.translate.code import Binds, Py, UnsupportedError, apply, infix, literal, several
from port.translate.kinds import ANY, BOOL, COUNT, HANDLE, NOTHING, TEXT, Class
from port.translate.scope import ELSEWHERE, Scope
from port.translate.simplify import EXPECT_TEXT, LOAD_VARIABLES, REFUSE
from port.translate.table import BUILTINS, Call, helpers

WORKSPACE: dict[str, Callable[[Scope, Call], Py]] = {}
# A statement that needs no Python.
DONE = Py("", NOTHING)
# Built-ins that read `nargin` or `nargout`.
COUNT_INPUTS = frozenset(["nargin", "narginchk"])
COUNT_OUTPUTS = frozenset(["nargout", "isargout"])

helpers("func2str", TEXT)
helpers("str2func", HANDLE)
helpers("feval nargchk")


def _rule(names: str) -> Callable[[Callable[[Scope, Call], Py]], None]:
    return lambda rule: WORKSPACE.update(dict.fromkeys(names.split(), rule))


def _texts(call: Call) -> list[str]:
    texts = [arg.kind.text for arg in call.args if arg.kind.text is not None]
    if len(texts) < len(call.args):
        raise UnsupportedError(f"{call.name} is supported only with text that is written out")
    return texts


def _is_set(scope: Scope, name: str) -> Py:
    variable = scope.variables.get(name)
    if variable is None or variable.certain:
        return literal(variable is not None)
    scope.preset.add(name)
    code = scope.code(name)
    return Py(f"{code} is not None", BOOL, Binds.COMPARISON, opposite=Py(f"{code} is None", BOOL, Binds.COMPARISON))


@_rule("exist")
def _exist(scope: Scope, call: Call) -> Py:
    if len(call.args) == 2 and call.args[1].constant in ("file", "dir"):
        name = call.args[0].kind.text or ""
        if call.args[1].constant == "file" and scope.library.defines(name.removesuffix(".m")):
            return literal(2)
        return apply("rt.exist", *call.args, kind=COUNT)
    if len(call.args) == 1 and call.args[0].kind.text is None:
        return apply("rt.exist", *call.args, "None", kind=COUNT)
    name, *where = _texts(call)
    is_set = _is_set(scope, name)
    if is_set.constant is None:
        return is_set.number().but(truth=is_set)
    if is_set.constant or where == ["var"]:
        return is_set.number()
    if scope.library.defines(name):
        return literal(0 if where == ["builtin"] else 2)
    if name == "OCTAVE_VERSION" or name in BUILTINS or name in WORKSPACE:
        return literal(5)
    if where:
        raise UnsupportedError(f"whether '{name}' exists depends on the Octave installation")
    return (
        apply("rt.exist", call.args[0], kind=COUNT)
        if "." in name or "/" in name or name not in scope.usage.variables
        else literal(0)
    )


@_rule("clear clearvars")
def _clear(scope: Scope, call: Call) -> Py:
    words = _texts(call)
    options = {word for word in words if word.startswith("-")} | ({"all", "global"} & set(words[:1]))
    patterns = [word for word in words if word not in options]
    keeps = bool(options & {"-x", "-except", "-exclusive"})
    if not keeps and options - {"all", "-all", "-a", "-v", "-variables"}:
        raise UnsupportedError(f"{call.name} is not supported with these options")
    cleared = [name for name in scope.variables if not patterns or keeps != any(fnmatchcase(name, p) for p in patterns)]
    if options & {"all", "-all", "-a"} and scope.variables.keys() & scope.places.keys():
        raise UnsupportedError("clearing global variables is not supported")
    for name in cleared:
        del scope.variables[name]
    # Later code may ask whether these have a value, or grow them from nothing.
    reset = [scope.code(name) for name in cleared if name not in scope.places and scope.usage.is_optional(name)]
    return Py(" = ".join([*reset, "None"]), NOTHING) if reset else DONE


@_rule("addpath rmpath pkg")
def _path(scope: Scope, call: Call) -> Py:
    """Functions are found when the folder is translated, and become imports."""
    return DONE


@_rule("mfilename")
def _mfilename(scope: Scope, call: Call) -> Py:
    if _texts(call) == ["fullpath"]:
        return Py('str(Path(__file__).resolve().with_suffix(""))', TEXT)
    return literal(PurePosixPath(scope.library.path).stem)


@_rule("narginchk")
def _narginchk(scope: Scope, call: Call) -> Py:
    return apply("rt.narginchk", "nargin", *call.args, kind=NOTHING)


@_rule("isargout")
def _isargout(scope: Scope, call: Call) -> Py:
    if len(call.args) != 1 or not call.args[0].kind.is_scalar:
        raise UnsupportedError("isargout is supported only with one number")
    return infix(call.args[0], "<=", Py("max(nargout, 1)"), Binds.COMPARISON, BOOL)


@_rule("print_usage")
def _print_usage(scope: Scope, call: Call) -> Py:
    message = f"Invalid call to {scope.function.name if scope.function else 'a script'}"
    return Py(f"raise rt.OctaveError({message!r}, 'Octave:invalid-fun-call')", NOTHING)


@_rule("deal")
def _deal(scope: Scope, call: Call) -> Py:
    count = max(call.nargout, 1)
    shares = frozenset([ELSEWHERE]).union(*(arg.shares for arg in call.args))
    match call.args:
        case [value] if value.spread:
            return value
        case [value] if count == 1:
            return value
        case [value]:
            return several(f"({value},) * {count}", *[value.kind] * count).but(binds=Binds.PRODUCT, shares=shares)
        case values if len(values) == count and not any(value.spread for value in values):
            return several(f"({', '.join(map(str, values))})", *call.kinds).but(shares=shares)
    raise UnsupportedError("deal needs one argument, or one for each output")


@_rule("save")
def _save(scope: Scope, call: Call) -> Py:
    options = [arg for arg in call.args if (arg.kind.text or "").startswith("-")]
    file, *rest = [arg for arg in call.args if arg not in options] or [literal("-")]
    patterns = _texts(Call("save", tuple(rest), 0)) or ["*"]
    names = [name for pattern in patterns for name in sorted(scope.variables) if fnmatchcase(name, pattern)]
    if file.constant == "-" or any(option.kind.text == "-struct" for option in options) or not names:
        raise UnsupportedError("save is supported only with a file and the names of variables")
    variables = ", ".join(f"{name!r}: {scope.code(name)}" for name in names)
    return apply("rt.save", file, f"{{{variables}}}", *options, kind=NOTHING)


@_rule("load")
def _load(scope: Scope, call: Call) -> Py:
    """`data = load(file)`. The statement `load file` has become an assignment by now."""
    file = next((arg.kind.text for arg in call.args if not (arg.kind.text or "").startswith("-")), None)
    return apply("rt.load", *call.args, kind=scope.library.data(file) if file else ANY)


@_rule(LOAD_VARIABLES)
def _load_variables(scope: Scope, call: Call) -> Py:
    file, *names = call.args
    held = scope.library.data(file.kind.text) if file.kind.text else ANY
    seen = held.expected or ANY
    kinds = [seen.member(str(name.constant)) if seen.cls is Class.STRUCT else held for name in names]
    result = apply("rt.load_variables", *call.args, kind=kinds[0])
    return several(result.code, *kinds) if len(kinds) > 1 else result


@_rule(EXPECT_TEXT)
def _expect_text(scope: Scope, call: Call) -> Py:
    text, recorded = call.args
    return DONE if text.kind.text == recorded.constant else apply("rt.expect_text", text, recorded, kind=NOTHING)


@_rule(REFUSE)
def _refuse(scope: Scope, call: Call) -> Py:
    raise UnsupportedError(call.args[0].constant)


@_rule("eval evalin evalc assignin inputname who whos run source inline")
def _dynamic(scope: Scope, call: Call) -> Py:
    raise UnsupportedError(f"what {call.name} does here is known only when the program runs")
