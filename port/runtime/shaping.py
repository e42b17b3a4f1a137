"""Making arrays, and rearranging them in column order."""

import math
from functools import reduce

import numpy as np

from port.runtime.building import concatenate
from port.runtime.core import (
    DTYPES,
    Array,
    along,
    dimensions,
    floats,
    is_empty,
    is_vector,
    like,
    matrix,
    numbers,
    outputs,
    scalar,
    shape_of,
    shown_shape,
    side,
    tidy,
    trim,
    whole,
    wholes,
)
from port.runtime.elementwise import paired
from port.runtime.errors import NotCoveredError, OctaveError
from port.values import Value, is_sparse


def _with_class(args: tuple[Value, ...]) -> tuple[tuple[int, ...], Value]:
    """The shape and dtype in arguments such as `(2, 3, "single")`."""
    if args and isinstance(args[-1], str) and args[-1] in DTYPES:
        return dimensions(args[:-1]), DTYPES[args[-1]]
    return dimensions(args), None


def filled(value: Value, *sizes: Value) -> Value:
    """`NaN(m, n)`, `true(size(x))` and their kin."""
    shape, dtype = _with_class(sizes)
    return tidy(np.full(shape, value, dtype=dtype))


def eye(*sizes: Value) -> Value:
    (rows, columns), dtype = _with_class(sizes)
    return tidy(np.eye(rows, columns, dtype=dtype or float))


def linspace(first: Value, last: Value, count: Value = 100) -> Array:
    """A row of evenly spaced points, or one for each element of vector limits. Each half counts from its own end."""
    a, b = np.broadcast_arrays(floats(first).reshape(-1, 1), floats(last).reshape(-1, 1))
    n = max(math.floor(scalar(count)), 0)
    steps = np.arange(n, dtype=float)
    step = np.where(a == b, 0, (b - a) / max(n - 1, 1))
    points = np.where(2 * steps < n - 1, a + steps * step, b - steps[::-1] * step)
    if n % 2 and n > 1:
        points[:, n // 2] = np.where(a == -b, 0, (a + b) / 2)[:, 0]
    return points


def logspace(first: Value, last: Value, count: Value = 50) -> Array:
    return 10 ** linspace(first, math.log10(math.pi) if scalar(last) == math.pi else last, count)


def meshgrid(*vectors: Value, nargout: int = 1) -> Value:
    return _grids(vectors, "xy", nargout)


def ndgrid(*vectors: Value, nargout: int = 1) -> Value:
    return _grids(vectors, "ij", nargout)


def _grids(vectors: tuple[Value, ...], indexing: Value, nargout: int) -> Value:
    if len(vectors) == 1:
        vectors *= max(nargout, 2 if indexing == "xy" else 1)
    grids = np.meshgrid(*(matrix(vector).ravel(order="F") for vector in vectors), indexing=indexing)
    return outputs(nargout, *(trim(matrix(grid)) for grid in grids))


def reshape(x: Value, *sizes: Value) -> Value:
    """`x` with its elements in the same column order. One size may be `[]`."""
    array = matrix(x)
    shape = wholes(sizes[0]) if len(sizes) == 1 else [None if is_empty(size) else side(size) for size in sizes]
    known = math.prod(length for length in shape if length is not None)
    lengths = [array.size // max(known, 1) if length is None else length for length in shape]
    if len(lengths) < 2 or min(lengths) < 0 or math.prod(lengths) != array.size:
        raise OctaveError(f"reshape: can't reshape {shown_shape(array.shape)} array to {shown_shape(lengths)} array")
    return like(array.reshape(lengths, order="F"), x)


def vec(x: Value) -> Value:
    return like(matrix(x).reshape(-1, 1, order="F"), x)


def repmat(x: Value, *counts: Value) -> Value:
    times = dimensions([np.array([number for count in counts for number in wholes(count)])])
    array = matrix(x)
    array = array.reshape(array.shape + (1,) * (len(times) - array.ndim))
    return like(np.tile(array, times + (1,) * (array.ndim - len(times))), x)


def permute(x: Value, order: Value) -> Value:
    axes = [axis - 1 for axis in wholes(order)]
    return like(along(matrix(x), len(axes))[0].transpose(axes), x)


def ipermute(x: Value, order: Value) -> Value:
    return permute(x, np.argsort(wholes(order)) + 1)


def shiftdim(x: Value, count: Value) -> Value:
    """The first `count` dimensions moved to the end. A negative count puts new ones in front."""
    array, n = matrix(x), whole(count)
    return like(array[(None,) * -n] if n < 0 else array.transpose(np.roll(range(array.ndim), -n)), x)


def squeeze(x: Value) -> Value:
    return x if len(shape_of(x)) == 2 else like(matrix(np.squeeze(x)), x)


def cat(dim: Value, *parts: Value) -> Value:
    return concatenate(whole(dim) - 1, parts)


def flip(x: Value, dim: Value = None) -> Value:
    return like(np.flip(*along(matrix(x), dim)), x)


def fliplr(x: Value) -> Value:
    return flip(x, 2)


def flipud(x: Value) -> Value:
    return flip(x, 1)


def rot90(x: Value, turns: Value = 1) -> Value:
    return like(np.rot90(matrix(x), whole(turns)), x)


def circshift(x: Value, shift: Value, dim: Value = None) -> Value:
    array, axis = along(matrix(x), dim)
    shifts = wholes(shift)
    return like(np.roll(array, shifts, axis if len(shifts) == 1 else tuple(range(len(shifts)))), x)


def triu(x: Value, k: Value = 0) -> Value:
    return like(np.triu(matrix(x), whole(k)), x)


def tril(x: Value, k: Value = 0) -> Value:
    return like(np.tril(matrix(x), whole(k)), x)


def diag(x: Value, k: Value = 0) -> Value:
    """The diagonal matrix of a vector, or the diagonal of a matrix as a column."""
    array = matrix(x)
    if array.shape == (0, 0):
        return array.copy()
    return like(np.diag(array.ravel(), whole(k)) if is_vector(array) else matrix(array.diagonal(whole(k)).copy()), x)


def kron(*factors: Value) -> Value:
    return reduce(lambda a, b: paired(np.kron, a, b), factors)


def repelem(x: Value, *counts: Value) -> Value:
    """Each element repeated: in a vector by one argument, and otherwise by one for each dimension."""
    array = matrix(x)
    if len(counts) == 1 and not is_vector(array):
        raise OctaveError("repelem: give a count for each dimension of a matrix")
    for axis, count in enumerate(counts, int(len(counts) == 1 and len(array) == 1)):
        array = np.repeat(along(array, axis + 1)[0], wholes(count), axis)
    return like(array, x)


def blkdiag(*blocks: Value) -> Value:
    from scipy.linalg import block_diag

    return like(block_diag(*map(numbers, blocks)), *blocks)


def _from_zero(positions: Value) -> Array:
    array = floats(positions)
    if (array % 1).any() or (array < 1).any():
        raise OctaveError("subscripts must be whole numbers from 1")
    return array.astype(np.intp) - 1


def _folded(size: Value, count: int) -> list[int]:
    """A shape with `count` dimensions, the last of which takes in any further ones."""
    lengths = wholes(size) + [1] * count
    return [*lengths[: count - 1], math.prod(lengths[count - 1 :])]


def sub2ind(size: Value, *subscripts: Value) -> Value:
    if len(set(map(shape_of, subscripts))) > 1:
        raise OctaveError("sub2ind: all subscripts must be of the same size")
    flat = np.ravel_multi_index(tuple(map(_from_zero, subscripts)), _folded(size, len(subscripts)), order="F")
    return like(flat + 1.0, *subscripts)


def ind2sub(size: Value, positions: Value, *, nargout: int = 1) -> Value:
    subscripts = np.unravel_index(_from_zero(positions), _folded(size, max(nargout, 1)), order="F")
    return outputs(nargout, *(like(subscript + 1.0, positions) for subscript in subscripts))


def sparse(*args: Value) -> Value:
    """A SciPy sparse array from `(A)`, `(m, n)` or `(i, j, values, m, n)`. Values at the same place add up."""
    from scipy.sparse import csc_array

    if len(args) == 1:
        return args[0].copy() if is_sparse(args[0]) else csc_array(matrix(args[0]))
    if len(args) == 2:
        return csc_array(dimensions(args))
    if len(args) == 4 or any(isinstance(arg, str) for arg in args):
        raise NotCoveredError("sparse with options")
    given = _from_zero(args[0]), _from_zero(args[1]), matrix(args[2])
    rows, columns, values = np.broadcast_arrays(*(array.ravel(order="F") for array in given))
    shape = dimensions(args[3:5] or (rows.max(initial=-1) + 1, columns.max(initial=-1) + 1))
    result = csc_array((values, (rows, columns)), shape=shape)
    result.eliminate_zeros()
    return result


def speye(*sizes: Value) -> Value:
    from scipy.sparse import csc_array, eye_array

    return csc_array(eye_array(*dimensions(sizes)))


def full(x: Value) -> Value:
    return tidy(x.toarray()) if is_sparse(x) else x


def nonzeros(x: Value) -> Value:
    flat = matrix(x).ravel(order="F")
    return like(matrix(flat[numbers(flat)[:, 0] != 0]), x)
