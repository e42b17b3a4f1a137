"""Calls and variables: handles, counts of arguments and outputs, globals, and `load` as a statement."""

import importlib
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

import port.runtime as runtime
from port.runtime.errors import NotCoveredError, OctaveError
from port.runtime.guards import AssumptionError
from port.values import Value

# What a translated `catch` catches: the errors that stand for Octave's own, and none that a guard raises.
ERRORS = (OctaveError, IndexError, KeyError, ValueError, OSError, NameError)


def feval(function: Value, *args: Value, nargout: int = 1) -> Any:
    """Call a handle, or a function by name. It gives the first output, or a tuple of `nargout` of them."""
    if isinstance(function, str):
        function = str2func(function)
    wants_count = "nargout" in (getattr(function, "__kwdefaults__", None) or ())
    result = function(*args, nargout=nargout) if wants_count else function(*args)
    outputs = result if type(result) is tuple else (result,)
    if nargout <= 1:
        return outputs[0] if outputs else None
    if len(outputs) < nargout:
        raise OctaveError(f"a function was called for {nargout} outputs, and gives {len(outputs)}")
    return outputs[:nargout]


def nthargout(place: int, function: Value, *args: Value) -> Value:
    """One output of a call."""
    if not isinstance(place, int | float) or not (callable(function) or isinstance(function, str)):
        raise NotCoveredError("nthargout with several outputs, or with their count,")
    return feval(function, *args, nargout=int(place))[-1] if place > 1 else feval(function, *args)


def str2func(name: str) -> Any:
    """The function of this name: a translated file on the path, or else a helper."""
    if name.isidentifier():
        try:
            found = getattr(importlib.import_module(name), name, None)
        except ModuleNotFoundError:
            found = None
        if callable(found := found or getattr(runtime, name, None)):
            return found
    raise NotImplementedError(f"There is no translated function {name!r} to call by name. Pass a Python function.")


def described(function: Callable[..., Any], text: str) -> Any:
    """A handle that `func2str` can describe."""
    vars(function)["text"] = text
    return function


def func2str(function: Callable[..., Any]) -> str:
    text = getattr(function, "text", None) or function.__name__
    if text == "<lambda>":
        raise AssumptionError("func2str needs the text of this function: pass described(function, '@(x) ...').")
    return text


def count_given(*args: Value) -> int:
    """`nargin`: how many of the arguments are not None, up to the last that is not."""
    return max((place for place, arg in enumerate(args, 1) if arg is not None), default=0)


def nargchk(fewest: Value, most: Value, given: Value) -> str:
    """The message for a wrong number of arguments, or an empty one."""
    return "" if fewest <= given <= most else f"{'not enough' if given < fewest else 'too many'} input arguments"


def narginchk(given: int, fewest: Value, most: Value) -> None:
    if message := nargchk(fewest, most, given):
        raise OctaveError(f"narginchk: {message}")


def display_answer(value: Value) -> None:
    """Print the result of a call that ends in no semicolon, if it gave one."""
    if value is not None:
        runtime.display("ans", value)


def unsupported(message: str) -> NoReturn:
    """Stands where the original had something that could not be translated."""
    raise NotImplementedError(message)


class Variables:
    """Variables that outlive a call. Each is [] until it is set."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return np.zeros((0, 0))

    def __contains__(self, name: str) -> bool:
        return name in vars(self)


GLOBALS = Variables()


def load_variables(file: str, *names: str) -> Any:
    """The variables that `load file` creates: a tuple, or the value alone if there is one name."""
    found = runtime.load(file)
    if not isinstance(found, dict):
        found = {names[0]: found}
    if missing := [name for name in names if name not in found]:
        raise AssumptionError(f"This code was translated for a {file} that holds {', '.join(missing)}.")
    if extra := [name for name in found if name not in names]:
        warnings.warn(f"{file} also holds {', '.join(extra)}, which this code does not load.", stacklevel=2)
    return tuple(found[name] for name in names) if len(names) > 1 else found[names[0]]


def with_varargout(*outputs: Value) -> Any:
    """What a function returns if its last output is `varargout`."""
    *named, rest = outputs
    every = (*named, *(() if rest is None else rest.ravel(order="F")))
    return every if len(every) > 1 else every[0] if every else None


def exist(name: str, where: str | None = "file") -> int:
    """`exist` for files and folders: 2, 7 or 0. Without `where`, the name might have been a variable's."""
    if where is None and name.isidentifier():
        raise NotCoveredError("exist with a name that is computed")
    path = Path(name)
    return 0 if not name else 7 if path.is_dir() else 2 if where != "dir" and path.exists() else 0
