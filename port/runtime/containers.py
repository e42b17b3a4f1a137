"""Cells and structs, and calling a function for each element."""

import math
from collections.abc import Sequence

import numpy as np

from port import values
from port.runtime.building import concatenate
from port.runtime.calls import feval
from port.runtime.classes import blank
from port.runtime.core import (
    Array,
    class_of,
    column_cell,
    dimensions,
    is_text,
    items_of,
    matrix,
    options_of,
    outputs,
    scalar,
    shape_of,
    text_of,
    tidy,
    whole,
    wholes,
)
from port.runtime.errors import NotCoveredError, OctaveError
from port.values import Value, is_cell


def cell(*sizes: Value) -> Array:
    """A cell array that holds [] in each place."""
    return blank(dimensions(sizes or [0]), np.dtype(object))


def struct(*pairs: Value) -> Value:
    """A struct from names and values. Values that are cells make a struct array of their size."""
    if len(pairs) == 1:
        return pairs[0] if class_of(pairs[0]) == "struct" else np.empty((0, 0), dtype=[])
    names, given = list(map(text_of, pairs[::2])), pairs[1::2]
    shapes = {value.shape for value in given if is_cell(value)} - {(1, 1)}
    if len(shapes) > 1 or len(pairs) % 2:
        raise OctaveError("struct: give pairs of a name and a value, with cells of one size")
    result = np.empty(shapes.pop() if shapes else (1, 1), dtype=[(name, object) for name in dict.fromkeys(names)])
    for name, value in zip(names, given, strict=True):
        result[name] = value if is_cell(value) else values.cell([value])
    return tidy(result)


def _names(value: Value) -> list[str]:
    return list(value if isinstance(value, dict) else value.dtype.names if class_of(value) == "struct" else ())


def fieldnames(value: Value) -> Array:
    if class_of(value) != "struct":
        raise OctaveError("fieldnames: Invalid input argument")
    return column_cell(_names(value))


def numfields(value: Value) -> int:
    return len(_names(value))


def isfield(value: Value, name: Value) -> Value:
    if is_cell(name) and class_of(value) == "struct":
        return tidy(np.array([isfield(value, item) for item in name.flat], dtype=bool).reshape(name.shape))
    return isinstance(name, str) and name in _names(value)


def rmfield(value: Value, names: Value) -> Value:
    for name in items_of(names):
        if not isfield(value, name):
            raise OctaveError(f"rmfield: structure does not contain remove field {name}")
    kept = [name for name in _names(value) if name not in items_of(names)]
    return struct(*(part for name in kept for part in (name, matrix(value)[name])))


def getfield(value: dict[str, Value], *names: Value) -> Value:
    for name in names:
        if not isinstance(value, dict) or not isinstance(name, str):
            raise NotCoveredError("getfield with an index or a struct array")
        value = value[name]
    return value


def setfield(value: Value, name: Value, *rest: Value) -> dict[str, Value]:
    """A copy of a struct with the last argument in the field that the others name."""
    value = {} if shape_of(value) == (0, 0) else value
    if not isinstance(value, dict) or not isinstance(name, str):
        raise NotCoveredError("setfield with an index or a struct array")
    return value | {name: rest[0] if len(rest) == 1 else setfield(value.get(name, {}), *rest)}


def orderfields(value: Value) -> Value:
    """The struct with its fields in alphabetical order."""
    return struct(*(part for name in sorted(fieldnames(value).flat) for part in (name, matrix(value)[name])))


def struct2cell(value: Value) -> Array:
    array = matrix(value)
    return tidy(np.stack([array[name] for name in _names(value)])) if _names(value) else cell(0, 1)


def cell2struct(items: Array, names: Value, dim: Value = 1) -> Value:
    if items.ndim > 2:
        raise NotCoveredError("cell2struct beyond two dimensions")
    lines = items if whole(dim) == 1 else items.T
    return struct(*(part for name, line in zip(items_of(names), lines, strict=True) for part in (name, matrix(line))))


def _elements(value: Value) -> list[Value]:
    """Each element in column order, as indexing with one subscript gives it."""
    flat = matrix(value).ravel(order="F")
    return list(flat) if flat.dtype.kind in "biuf" else [tidy(element) for element in flat.reshape(-1, 1, 1)]


def num2cell(value: Value, dim: Value = None) -> Array:
    """A cell of the elements; or with `dim` 1 of the columns, and with 2 of the rows."""
    array = matrix(value)
    if dim is None:
        return values.cell(_elements(array), array.shape)
    if array.ndim > 2 or whole(dim) > 2:
        raise NotCoveredError("num2cell along a dimension, beyond two dimensions,")
    if whole(dim) == 1:
        return values.cell([tidy(column.reshape(-1, 1).copy()) for column in array.T])
    return column_cell([tidy(row.reshape(1, -1).copy()) for row in array])


def mat2cell(value: Value, heights: Value, widths: Value = None) -> Array:
    """A matrix cut into blocks of these heights and widths."""
    array = matrix(value)
    sizes = wholes(heights), [array.shape[1]] if widths is None else wholes(widths)
    if tuple(map(sum, sizes)) != array.shape:
        raise OctaveError("mat2cell: the sizes of the blocks must add up to those of the matrix")
    rows, columns = (np.cumsum(lengths)[:-1] for lengths in sizes)
    blocks = [tidy(block.copy()) for strip in np.hsplit(array, columns) for block in np.vsplit(strip, rows)]
    return values.cell(blocks, (len(rows) + 1, len(columns) + 1))


def cell2mat(items: Array) -> Value:
    if not is_cell(items):
        raise OctaveError("cell2mat: C must be a cell array")
    if not items.size:
        return np.zeros((0, 0))

    def joined(part: Value, axis: int) -> Value:
        return concatenate(axis, tuple(part if part.ndim == 1 else (joined(inner, axis + 1) for inner in part)))

    return joined(items, 0)


def cellfun(function: Value, *args: Value, nargout: int = 1, uniform: bool = True) -> Value:
    """Call `function` with each item of one or more cells. Unless `uniform`, the results come in a cell."""
    return _mapped("cellfun", function, args, nargout, uniform)


def arrayfun(function: Value, *args: Value, nargout: int = 1, uniform: bool = True) -> Value:
    """`cellfun` for the elements of arrays."""
    return _mapped("arrayfun", function, args, nargout, uniform)


def structfun(function: Value, value: Value, *options: Value, nargout: int = 1, uniform: bool = True) -> Value:
    """`cellfun` for the fields of a struct. Unless `uniform`, the results come in a struct."""
    if nargout > 1:
        raise NotCoveredError("structfun with several outputs")
    results = cellfun(function, struct2cell(value), *options, uniform=uniform)
    return dict(zip(value, results.flat, strict=True)) if is_cell(results) else results


def _mapped(name: str, function: Value, args: Sequence[Value], nargout: int, uniform: bool) -> Value:
    while len(args) > 2 and is_text(args[-2]):
        if not "uniformoutput".startswith(args[-2].lower()):
            options_of(name, [args[-2]], "")
        args, uniform = args[:-2], bool(scalar(args[-1]))
    if name == "cellfun" and not all(map(is_cell, args)):
        raise OctaveError("cellfun: C must be a cell array")
    shapes = set(map(shape_of, args)) - {(1, 1)}
    if len(shapes) > 1:
        raise OctaveError(f"{name}: all the input arguments must have the same size and shape")
    shape = shapes.pop() if shapes else (1, 1)
    columns = [items_of(arg) if name == "cellfun" else _elements(arg) for arg in args]
    calls = zip(*(column * math.prod(shape) if len(column) == 1 else column for column in columns), strict=True)
    results = [feval(function, *call, nargout=nargout) for call in calls]
    if any(result is None for result in results):
        return None
    each = [[result[place] for result in results] for place in range(nargout)] if nargout > 1 else [results]
    return outputs(nargout, *(_uniform(name, part, shape) if uniform else values.cell(part, shape) for part in each))


def _uniform(name: str, results: list[Value], shape: tuple[int, ...]) -> Value:
    arrays = list(map(matrix, results))
    if any(array.size != 1 or is_cell(array) for array in arrays):
        raise OctaveError(f"{name}: all values must be scalars when UniformOutput = true")
    return tidy(np.concatenate(arrays).reshape(shape, order="F") if arrays else np.zeros(shape))
