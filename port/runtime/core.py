"""Moving between the forms that a value can take: a number or text, and an array with Octave's shape."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from port.runtime.errors import NotCoveredError, OctaveError
from port.values import Handle, Value, cell, is_cell, is_sparse

Array: TypeAlias = NDArray[Any]

DTYPES: dict[str, np.dtype[Any]] = {
    "double": np.dtype(float),
    "single": np.dtype(np.float32),
    "logical": np.dtype(bool),
    **{name: np.dtype(name) for name in ("int8", "int16", "int32", "uint8", "uint16", "uint32", "uint64")},
}
_CLASSES = {dtype: name for name, dtype in DTYPES.items()} | {
    np.dtype(np.int64): "double",
    np.dtype(np.complex128): "double",
    np.dtype(np.complex64): "single",
    np.dtype(object): "cell",
    np.dtype("U1"): "char",
}
DOUBLE, _INT64 = np.dtype(float), np.dtype(np.int64)


def matrix(value: Value) -> Array:
    """Any value as a dense array of two or more dimensions. A 1-D array becomes a column, and int64 becomes double."""
    if type(value) is np.ndarray:
        array = value
    elif isinstance(value, str):
        return np.array(list(value), dtype="U1").reshape(int(bool(value)), len(value))
    elif isinstance(value, dict):
        array = np.empty((1, 1), dtype=[(name, object) for name in value])
        for name, item in value.items():
            array[name][0, 0] = item
    elif type(value) is int:
        return np.array(value, dtype=float, ndmin=2)
    elif is_sparse(value):
        array = value.toarray()
    else:
        array = np.asarray(value)
    if array.ndim < 2:
        array = array.reshape(-1, 1)
    return array.astype(float) if array.dtype == _INT64 else array


def trim(array: Array) -> Array:
    """`array` as Octave keeps it: with no trailing dimensions of length 1, and real if no imaginary part is left."""
    while array.ndim > 2 and array.shape[-1] == 1:
        array = array[..., 0]
    return array.real if array.dtype.kind == "c" and not array.imag.any() else array


def tidy(array: Array) -> Value:
    """The usual form of an array: a number if it is 1×1, a str if it is a row of text, a dict if it is one struct."""
    kind = array.dtype.kind
    if array.ndim != 2 or kind == "c":
        array = trim(matrix(array))
    if kind == "U":
        is_row = array.ndim == 2 and (len(array) == 1 or array.shape == (0, 0))
        return "".join(map(chr, codes(array).flat)) if is_row else array
    if array.size != 1 or kind == "O":
        return array
    if kind == "V":
        return {name: array[name][0, 0] for name in array.dtype.names or ()}
    return array.item() if array.dtype.char in "d?Dl" else array[0, 0]


def like(result: Array, *sources: Value) -> Value:
    """A numeric result stays an array if any of its sources was one, so that NumPy code can go on using it."""
    if result.dtype.kind in "biufc":
        for source in sources:
            if isinstance(source, np.ndarray):
                return trim(result)
    return tidy(result)


def codes(text: Array) -> Array:
    """The character codes of a char array."""
    return text.view(np.uint32)


def characters(array: Array) -> Array:
    """The char array with these codes."""
    return array.astype(np.uint32).view("U1")


def numbers(value: Value) -> Array:
    """A value as an array to compute with. Logicals and text become doubles, and other classes stay."""
    if type(value) is np.ndarray and value.dtype is DOUBLE and value.ndim > 1:
        return value
    array = matrix(value)
    if array.dtype.kind in "OV":
        raise OctaveError(f"wrong type argument '{class_of(value)}': numbers are needed here")
    if array.dtype.kind in "bU":
        return (codes(array) if array.dtype.kind == "U" else array).astype(float)
    return array


def floats(value: Value) -> Array:
    """As `numbers`, with the integer classes as doubles too."""
    array = numbers(value)
    return array.astype(float) if array.dtype.kind in "iu" else array


def scalar(value: Value) -> float:
    """An argument that must be one real number."""
    if isinstance(value, int | float):
        return value
    array = numbers(value)
    if array.size != 1:
        raise OctaveError(f"one number is needed here, but this is {shown_shape(array.shape)}")
    return array.real.item()


def whole(value: Value) -> int:
    """An argument that must be one whole number."""
    if type(value) is int:
        return value
    if (number := scalar(value)) % 1:
        raise OctaveError(f"a whole number is needed here, but this is {number:g}")
    return int(number)


def wholes(value: Value) -> list[int]:
    return [whole(number) for number in numbers(value).ravel(order="F").tolist()]


def side(size: Value) -> int:
    """One of several sizes. Octave reads only its first element, and coursework has `m = size(y); ones(m, 1)`."""
    return size if type(size) is int else whole(next(numbers(size).flat, 0))


def dimensions(sizes: Sequence[Value]) -> tuple[int, ...]:
    """The shape that `(n)`, `(m, n, ...)` or `([m n ...])` asks for."""
    if any(isinstance(size, str) for size in sizes):
        raise NotCoveredError("text among the sizes of an array")
    lengths = wholes(sizes[0]) if len(sizes) == 1 else list(map(side, sizes)) or [1]
    if len(lengths) < 2:
        lengths = (lengths or [0]) * 2
    while len(lengths) > 2 and lengths[-1] == 1:
        lengths.pop()
    return tuple(max(length, 0) for length in lengths)


def along(array: Array, dim: Value = None) -> tuple[Array, int]:
    """The axis that `dim` names, by default the first whose length is not 1, and the array with that many axes."""
    if dim is None:
        for axis, length in enumerate(array.shape):
            if length != 1:
                return array, axis
        return array, 0
    axis = whole(dim) - 1
    if axis < 0:
        raise OctaveError("DIM must be a valid dimension")
    return (array if axis < array.ndim else array.reshape(array.shape + (1,) * (axis + 1 - array.ndim))), axis


def aligned(*arrays: Array) -> tuple[Array, ...]:
    """The arrays with equally many axes. Octave adds missing ones at the end, where NumPy adds them in front."""
    ndim = max(array.ndim for array in arrays)
    return arrays if ndim == 2 else tuple(array.reshape(array.shape + (1,) * (ndim - array.ndim)) for array in arrays)


def shape_of(value: Value) -> tuple[int, ...]:
    """Octave's `size`, as a tuple."""
    if isinstance(value, str):
        return int(bool(value)), len(value)
    shape: tuple[int, ...] = np.shape(value) if isinstance(value, list) else getattr(value, "shape", ())
    while len(shape) > 2 and shape[-1] == 1:
        shape = shape[:-1]
    return shape if len(shape) > 1 else (*shape, 1, 1)[:2]


def shown_shape(shape: Sequence[int]) -> str:
    return "x".join(map(str, shape))


def is_vector(array: Array) -> bool:
    return array.ndim == 2 and 1 in array.shape


def is_empty(value: Value) -> bool:
    """True for an empty value, and for an argument that was left out."""
    return value is None or 0 in shape_of(value)


def class_of(value: Value) -> str:
    """Octave's `class`."""
    if isinstance(value, str):
        return "char"
    if isinstance(value, dict):
        return "struct"
    if callable(value) or isinstance(value, Handle):
        return "function_handle"
    dtype = value.dtype if hasattr(value, "dtype") else matrix(value).dtype
    return "struct" if dtype.names is not None else _CLASSES.get(dtype) or dtype.name


def is_text(value: Value) -> bool:
    return isinstance(value, str) or (isinstance(value, np.ndarray) and value.dtype.kind == "U")


def text_of(value: Value) -> str:
    """An argument that must be text."""
    if isinstance(value, str):
        return value
    if not is_text(value):
        raise OctaveError(f"text is needed here, but this is of class {class_of(value)}")
    return "".join(map(chr, codes(value).ravel(order="F")))


def rows_of(text: Value) -> list[str]:
    """The rows of a char array."""
    if isinstance(text, str):
        return [text] if text else []
    if matrix(text).ndim > 2:
        raise NotCoveredError("text with more than two dimensions")
    return [text_of(row) for row in matrix(text)]


def text_block(rows: Sequence[str]) -> Value:
    """The char array with these rows, padded with spaces."""
    width = max(map(len, rows), default=0)
    return tidy(matrix("".join(row.ljust(width) for row in rows)).reshape(len(rows), width))


def items_of(value: Value) -> list[Value]:
    """The items of a cell in column order. Any other value is one item."""
    return list(value.ravel(order="F")) if is_cell(value) else [value]


def column_cell(items: Sequence[Value]) -> Array:
    return cell(items, (len(items), 1))


def outputs(nargout: int, *values: Value) -> Value:
    """The first of `values`, or a tuple of the first `nargout`."""
    if nargout > len(values):
        raise NotCoveredError(f"a call with {nargout} outputs")
    return values[:nargout] if nargout > 1 else values[0]


def options_of(name: str, given: Sequence[Value], known: str) -> list[str]:
    """Text options in lower case. One that is not among the space-separated `known` is refused."""
    words = [text_of(option).lower() for option in given]
    for word in words:
        if word not in known.split():
            raise NotCoveredError(f"{name} with the option {word!r}")
    return words
