"""`error`, `warning` and `assert`."""

import re
import sys
from typing import NoReturn

import numpy as np

from port.runtime.core import class_of, floats, is_text, matrix, numbers, shape_of, text_of
from port.runtime.errors import OctaveError
from port.runtime.formatting import sprintf
from port.runtime.predicates import isequal
from port.values import Value

_silenced: set[str] = set()


def _described(first: Value, *rest: Value) -> tuple[str, str]:
    """The message and the identifier in the arguments of `error` or `warning`."""
    if isinstance(first, dict):
        return text_of(first["message"]), text_of(first.get("identifier", ""))
    if re.fullmatch(r"[^\s%]*:[^\s%]*[^\s%:]", text_of(first)):
        if not rest:
            return f"call to error with message identifier '{first}' requires message", ""
        return sprintf(*rest).removesuffix("\n"), text_of(first)
    return sprintf(first, *rest).removesuffix("\n"), ""


def error(*args: Value) -> None:
    """Raise `OctaveError`, given `(template, ...)`, `(identifier, template, ...)` or a struct. No message, no error."""
    message, identifier = _described(*args)
    if message:
        raise OctaveError(message, identifier)


def rethrow(err: dict[str, Value]) -> NoReturn:
    """Raise an error that was caught."""
    raise OctaveError(*_described(err))


def warning(first: Value, *rest: Value) -> None:
    """Print a warning on standard error, or turn warnings "on" or "off"."""
    if is_text(first) and text_of(first) in ("on", "off"):
        identifier = text_of(rest[0]) if rest else "all"
        if first == "off":
            _silenced.add(identifier)
        else:
            _silenced.difference_update(set(_silenced) if identifier == "all" else [identifier])
        return
    message, identifier = _described(first, *rest)
    if not _silenced & {"all", identifier}:
        print(f"warning: {message}", file=sys.stderr)


def assert_(observed: Value, *rest: Value) -> None:
    """Octave's `assert(condition, template, ...)` and `assert(observed, expected, tolerance)`."""
    if not rest or (is_text(rest[0]) and class_of(observed) == "logical"):
        if is_text(observed) or not (matrix(observed).size and numbers(observed).all()):
            raise OctaveError(*(_described(*rest) if rest else ["assert (cond) failed"]))
    elif not _agrees(observed, *rest):
        raise OctaveError(f"assert (observed, expected) failed: {observed!r} is not {rest[0]!r}")


def _agrees(observed: Value, expected: Value, tolerance: Value = None) -> bool:
    if tolerance is None and class_of(observed) != class_of(expected):
        return False
    if class_of(expected) in ("char", "cell", "struct", "function_handle"):
        return isequal(observed, expected)
    if shape_of(observed) != shape_of(expected):
        return False
    ours, theirs, allowed = floats(observed), floats(expected), floats(0 if tolerance is None else tolerance)
    # A negative tolerance is relative.
    allowed = np.where((allowed < 0) & (theirs != 0), np.abs(allowed * theirs), np.abs(allowed))
    with np.errstate(invalid="ignore"):
        return bool(((ours == theirs) | (np.isnan(ours) & np.isnan(theirs)) | (abs(ours - theirs) <= allowed)).all())
