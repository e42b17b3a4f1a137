"""Files, the clock, the keyboard, and Octave's own settings."""

from port.runtime.layout import FORMATS
from port.translate.builtins.common import NO_CODE, with_args
from port.translate.code import Py, UnsupportedError, apply
from port.translate.kinds import BOOL, CELL, COUNT, INTEGER, MATRIX, NOTHING, NUMBER, NUMERIC, ROW, TEXT
from port.translate.table import Call, builtin, helpers


@builtin(
    "clc home more beep pkg graphics_toolkit page_screen_output page_output_immediately dbstop dbclear PS1 PS2 "
    "debug_on_error debug_on_warning ignore_function_time_stamp restoredefaultpath save_default_options",
    arity=0,
)
def _no_effect(call: Call) -> Py | None:
    """These only set up Octave's own window and packages."""
    return None if call.nargout else NO_CODE


@builtin("format", arity=0)
def _format(call: Call) -> Py:
    for kind in call.kinds:
        if kind.text is not None and kind.text.lower() not in FORMATS:
            raise UnsupportedError(f"format {kind.text} is not supported")
    return call.helper(NOTHING, name="set_format")


@builtin("tic", arity=0)
def _tic(call: Call) -> Py:
    return call.helper(name="timer") if call.nargout else call.helper(NOTHING)


@builtin("toc", arity=0)
def _toc(call: Call) -> Py:
    return call.helper(NUMBER, name="elapsed") if call.nargout else call.helper(NOTHING)


@builtin("time cputime", arity=0)
def _time(call: Call) -> Py | None:
    return None if call.args else Py("time.time()" if call.name == "time" else "time.process_time()", NUMBER.but(low=0))


@builtin("argv", arity=0)
def _argv(call: Call) -> Py | None:
    return None if call.args else Py("np.array(sys.argv[1:], dtype=object).reshape(-1, 1)", CELL.but(cols=1))


@builtin("exit quit", arity=0)
def _exit(call: Call) -> Py:
    return apply("sys.exit", *(arg.integer() for arg in call.args if not arg.kind.is_text), kind=NOTHING)


@builtin("input", helper="input_", fresh=True)
def _input(call: Call) -> Py | None:
    return call.helper(TEXT, name="input_") if len(call.args) == 2 else None


@builtin("isfile isfolder")
def _is_there(call: Call) -> Py | None:
    test = "isfile" if call.name == "isfile" else "isdir"
    return apply(f"os.path.{test}", *call.args, kind=BOOL) if len(call.args) == 1 else None


@builtin("mkdir")
def _mkdir(call: Call) -> Py | None:
    return (
        None if call.nargout or len(call.args) != 1 else apply("os.makedirs", *call.args, "exist_ok=True", kind=NOTHING)
    )


@builtin("cd")
def _cd(call: Call) -> Py | None:
    return None if call.nargout or len(call.args) != 1 else apply("os.chdir", *call.args, kind=NOTHING)


@builtin("dir", helper="dir_", fresh=True)
def _dir(call: Call) -> Py | None:
    if not call.nargout:
        raise UnsupportedError("dir is supported only where its result is used")
    return None


@builtin("getenv")
def _getenv(call: Call) -> Py | None:
    return apply("os.getenv", *call.args, '""', kind=TEXT) if len(call.args) == 1 else None


@builtin("kbhit waitforbuttonpress", arity=0)
def _wait(call: Call) -> Py | None:
    return None if call.nargout else with_args(call).helper(NOTHING, name="pause")


@builtin("fflush", INTEGER, helper=True)
def _fflush(call: Call) -> Py | None:
    return with_args(call).helper(INTEGER) if [arg.constant for arg in call.args] == [1] else None


@builtin("fread", helper=True, fresh=True)
def _fread(call: Call) -> Py | None:
    texts = [kind.text for kind in call.kinds[1:3] if not kind.is_numeric]
    doubles = all(text is not None and "*" not in text and "=>" not in text for text in texts)
    return call.helper(NUMERIC, COUNT) if doubles else None


@builtin("fscanf", helper=True, fresh=True)
def _fscanf(call: Call) -> Py | None:
    match call.kinds:
        case [_, template, *size] if template.text in ("%s", "%c") and all(kind.is_scalar for kind in size):
            return call.helper(TEXT, COUNT)
    return None


helpers("fopen", INTEGER, TEXT, fresh=True)
helpers("fclose feof fseek fskipl frewind ftell fwrite", INTEGER, fresh=True)
helpers("fgets fgetl imread importdata strread textread", fresh=True)
helpers("textscan", CELL.but(rows=1), fresh=True)
helpers("fileread", TEXT, fresh=True)
helpers("csvread dlmread", MATRIX.but(filled=True), fresh=True)
helpers("dlmwrite csvwrite", NOTHING, helper="dlmwrite")
helpers("pause imwrite", NOTHING)
helpers("sleep", NOTHING, helper="pause")
helpers("clock", ROW.but(cols=6, low=0), fresh=True)
helpers("etime", NUMBER, fresh=True)
helpers("now", NUMBER, fresh=True)
helpers("date datestr tempname", TEXT, fresh=True)
helpers("glob readdir", CELL, fresh=True)
helpers("delete", NOTHING, helper="delete_files")
