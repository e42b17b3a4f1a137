"""Arguments on their way to each side, and Python's results on their way back."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from numbers import Number
from types import ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from port.errors import InputError
from port.octave.transport import Opaque
from port.values import Handle, Value, cell, is_cell, is_numeric, is_sparse, is_struct_array, map_children

MAX_DEPTH = 64
FUNCTION = Opaque("function")


def to_octave(given: Any, depth: int = 0) -> Value:
    """A TOML or Python value as Octave gets it: numbers as doubles, and flat lists as columns.

    A lone int or float stays one, so that Python gets it as it was typed.
    """
    if depth > MAX_DEPTH:
        raise InputError(f"values are nested more than {MAX_DEPTH} deep.")
    if isinstance(given, str | int | float | Handle):
        return given
    if is_sparse(given):
        return given.tocsc().astype(bool if given.dtype == bool else np.result_type(given.dtype, float))
    if isinstance(given, Mapping):
        if bad := [name for name in given if not (str(name).isidentifier() and name.isascii())]:
            raise InputError(f"{bad[0]!r} cannot be the name of a struct's field.")
        return {name: to_octave(item, depth + 1) for name, item in given.items()}
    if is_cell(given) or is_struct_array(given):
        return map_children(np.atleast_2d(given), lambda item: to_octave(item, depth + 1))
    array = as_numbers(given)
    if array is not None:
        array = array.astype(float) if array.dtype.kind in "iu" else array
        return array if array.ndim > 1 else array.reshape(array.size, min(array.size, 1))
    if isinstance(given, list | tuple):
        return cell([to_octave(item, depth + 1) for item in given])
    raise InputError(f"Octave has nothing like a {type(given).__name__}.")


def as_numbers(given: Any) -> Value | None:
    """`given` as a numeric array of any shape, if it is one."""
    try:
        array = np.asarray(given)
    except (ValueError, TypeError, OverflowError):  # ragged
        return None
    return array if is_numeric(array) else None


def to_python(value: Value, *, matrices: bool, pair: Callable[[Handle], Any]) -> Any:
    """An Octave value as a port gets it. Arrays are copies, so that a port cannot change the next call's input."""
    if is_numeric(value):
        if value.size == 1:
            return _number(value.flat[0])
        flat = not matrices and value.ndim == 2 and (1 in value.shape or value.shape == (0, 0))
        return value.flatten() if flat else value.copy(order="K")
    if is_sparse(value):
        return value.copy()
    if isinstance(value, str | Number):
        return value
    converted = map_children(value, lambda item: to_python(item, matrices=matrices, pair=pair))
    if isinstance(converted, Handle):
        return pair(converted)
    if not matrices and isinstance(value, np.ndarray) and value.ndim == 2 and min(value.shape) <= 1:
        if is_struct_array(value):
            return [dict(zip(value.dtype.names or (), item, strict=True)) for item in converted.flat]
        return list(converted.flat) if is_cell(value) else value.copy()
    return converted


def _number(value: np.generic) -> Any:
    if value.dtype not in (np.float64, np.complex128, np.bool_):
        return value  # the class matters
    number = value.item()
    # Octave's counts are doubles, and `range` wants an int.
    whole = isinstance(number, float) and number.is_integer() and abs(number) < 2**31 and str(number) != "-0.0"
    return int(number) if whole else number


def pick_outputs(result: Any, names: Sequence[str], *, sole: bool = False) -> dict[str, Any]:
    """The named outputs among what a function returned: by name where it has them all, and else by position.

    `sole` says that the original has one output. A tuple of numbers, such as a shape, is then that output.
    """
    if sole and type(result) is tuple and all(isinstance(item, Number) for item in result):
        result = list(result)
    fields = _fields(result)
    if fields is not None:
        found = pick_variables(fields, names)
        if len(found) == len(names) or (len(names) > 1 and not isinstance(result, tuple)):
            return found
    several = isinstance(result, tuple) or (isinstance(result, list) and len(names) > 1)
    return pick_variables(dict(zip(names, result if several else [result], strict=False)), names)


def pick_variables(variables: Mapping[str, Any], names: Sequence[str]) -> dict[str, Any]:
    """`lambda` cannot be a Python name, so `lambda_` stands for it. None counts as missing."""
    found = {}
    for name in names:
        value = variables.get(name)
        if (value is None or callable(value) or isinstance(value, ModuleType)) and f"{name}_" not in names:
            value = variables.get(f"{name}_", value)
        if value is not None:
            found[name] = plain(value)
    return found


def _fields(result: Any) -> Mapping[str, Any] | None:
    if isinstance(result, Mapping):
        return result
    if isinstance(result, tuple):
        return result._asdict() if hasattr(result, "_asdict") else None
    if isinstance(result, SimpleNamespace):
        return vars(result)
    if dataclasses.is_dataclass(result) and not isinstance(result, type):
        return {field.name: getattr(result, field.name) for field in dataclasses.fields(result)}
    return None


def plain(value: Any, depth: int = 0) -> Any:
    """A copy of a Python result that is made of arrays, text, lists and dicts alone."""
    if type(value) is np.ndarray and value.dtype.kind in "biufcU":
        return value.copy(order="K")
    if depth > MAX_DEPTH or np.ma.is_masked(value):
        return Opaque("masked array" if depth <= MAX_DEPTH else "endlessly nested value")
    if isinstance(value, str):
        return str(value)
    if isinstance(value, Number | np.generic):
        array = np.asarray(value)
        return array if is_numeric(array) else np.asarray(float(value))  # type: ignore[arg-type]
    if is_sparse(value):
        return value.tocsc(copy=True)
    if (fields := _fields(value)) is not None:
        return {str(name): plain(item, depth + 1) for name, item in fields.items()}
    if isinstance(value, list | tuple | range):
        return [item if type(item) in (int, float) else plain(item, depth + 1) for item in value]
    if hasattr(value, "__array__") and not isinstance(value, type):
        return map_children(np.array(value), lambda item: plain(item, depth + 1))
    return FUNCTION if callable(value) else Opaque(type(value).__name__)
