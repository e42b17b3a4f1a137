"""Questions about a value's class and shape."""

import numpy as np

from port.runtime.core import DTYPES, class_of, is_text, items_of, matrix, numbers, shape_of, text_of, tidy
from port.values import Value, is_cell, is_sparse


def ischar(value: Value) -> bool:
    return is_text(value)


def iscell(value: Value) -> bool:
    return is_cell(value)


def iscellstr(value: Value) -> bool:
    return is_cell(value) and all(map(is_text, value.flat))


def isstruct(value: Value) -> bool:
    return class_of(value) == "struct"


def islogical(value: Value) -> bool:
    return class_of(value) == "logical"


def isnumeric(value: Value) -> bool:
    return class_of(value) in DTYPES and not islogical(value)


def isfloat(value: Value) -> bool:
    return class_of(value) in ("double", "single")


def isinteger(value: Value) -> bool:
    return isnumeric(value) and not isfloat(value)


def iscomplex(value: Value) -> bool:
    """NumPy keeps a zero imaginary part where Octave drops it, so here only one that is not zero counts."""
    return isfloat(value) and np.iscomplexobj(value) and bool(matrix(value).imag.any())


def isreal(value: Value) -> bool:
    return isinstance(value, int | float) or is_text(value) or (class_of(value) in DTYPES and not iscomplex(value))


def issparse(value: Value) -> bool:
    return is_sparse(value)


def is_function_handle(value: Value) -> bool:
    return class_of(value) == "function_handle"


def isa(value: Value, name: Value) -> Value:
    """Whether `value` is of the class `name`, or of the group "numeric", "float" or "integer"."""
    if is_cell(name):
        return tidy(np.array([isa(value, item) for item in name.flat], dtype=bool).reshape(name.shape))
    group = {"numeric": isnumeric, "float": isfloat, "integer": isinteger}.get(text_of(name))
    return group(value) if group else class_of(value) == name


def ndims(value: Value) -> int:
    return len(shape_of(value))


def isscalar(value: Value) -> bool:
    return shape_of(value) == (1, 1)


def isvector(value: Value) -> bool:
    return ismatrix(value) and 1 in shape_of(value)


def isrow(value: Value) -> bool:
    return ismatrix(value) and shape_of(value)[0] == 1


def iscolumn(value: Value) -> bool:
    return ismatrix(value) and shape_of(value)[1] == 1


def ismatrix(value: Value) -> bool:
    return ndims(value) == 2


def issquare(value: Value) -> bool:
    return ismatrix(value) and len(set(shape_of(value))) == 1


def size_equal(*values: Value) -> bool:
    return len(set(map(shape_of, values))) <= 1


def isequal(first: Value, *others: Value) -> bool:
    """Whether all have the same size and values, whatever their numeric class."""
    return all(_equal(first, other) for other in others)


def _equal(a: Value, b: Value) -> bool:
    if shape_of(a) != shape_of(b):
        return False
    classes = {class_of(a), class_of(b)}
    if not classes & {"cell", "struct", "function_handle"}:
        return bool((numbers(a) == numbers(b)).all())
    if classes == {"cell"}:
        return all(map(_equal, items_of(a), items_of(b)))
    if classes == {"struct"}:
        a, b = matrix(a), matrix(b)
        return set(a.dtype.names) == set(b.dtype.names) and all(_equal(a[name], b[name]) for name in a.dtype.names)
    return a is b
