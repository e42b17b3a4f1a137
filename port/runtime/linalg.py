"""Linear algebra. The factorisations call the LAPACK routines that give Octave's signs and order."""

from collections.abc import Callable

import numpy as np

from port.runtime.core import (
    Array,
    floats,
    is_empty,
    is_text,
    is_vector,
    like,
    matrix,
    options_of,
    outputs,
    scalar,
    tidy,
    trim,
)
from port.runtime.errors import NotCoveredError, OctaveError
from port.runtime.messages import warning
from port.runtime.reductions import reduced
from port.values import Value

_NAMED_NORMS = {"fro": 2.0, "inf": np.inf, "-inf": -np.inf}


def _square(name: str, x: Value) -> Array:
    array = floats(x)
    if array.shape != (len(array), len(array)):
        raise OctaveError(f"{name}: argument must be a square matrix")
    return array


def _order(p: Value) -> float:
    return _NAMED_NORMS[options_of("norm", [p], " ".join(_NAMED_NORMS))[0]] if is_text(p) else scalar(p)


def norm(x: Value, p: Value = 2, *options: Value) -> Value:
    """The p-norm of a vector or of a matrix, whose 2-norm is its largest singular value; or of its rows or columns."""
    array = floats(x)
    if is_text(p) and p in ("rows", "columns", "cols"):
        p, options = 2, (p,)
    if options:
        return vecnorm(x, p, 2 if options_of("norm", options, "rows columns cols") == ["rows"] else 1)
    if array.ndim > 2:
        raise OctaveError("norm: only valid for 2-D arguments")
    if not array.size:
        return 0.0
    if is_vector(array) or (is_text(p) and p == "fro"):
        return np.linalg.norm(array.ravel(), _order(p))
    if _order(p) not in (1, 2, np.inf):
        raise NotCoveredError(f"the {p}-norm of a matrix")
    return np.linalg.norm(array, _order(p)) if np.isfinite(array).all() else np.abs(array).sum()


def vecnorm(x: Value, p: Value = None, dim: Value = None) -> Value:
    order = 2 if is_empty(p) else _order(p)
    return reduced(lambda array, **where: np.linalg.norm(array, order, **where), floats(x), x, dim, False)


def trace(x: Value) -> Value:
    return np.trace(floats(x))


def det(x: Value) -> Value:
    """The product of the pivots. NumPy goes through logarithms, so its determinant of [1 2; 3 4] is not −2."""
    from scipy.linalg import det

    array = _square("det", x)
    # SciPy factors the transpose, which rounds otherwise.
    return tidy(matrix(det(array.T, check_finite=False)).astype(array.dtype))


def inv(x: Value) -> Value:
    """The inverse. That of a singular matrix is all Inf, with a warning."""
    from port.runtime.solving import Factored

    array = _square("inverse", x)
    if not array.size:
        return array.copy()
    factored = Factored.of(array, lower=False)
    if factored.is_singular:
        warning("Octave:singular-matrix", "matrix singular to machine precision")
        return like(np.full_like(array, np.inf), x)
    return like(factored.inverse(), x)


def _factored(array: Array, *, thin: bool) -> tuple[Array, Array, Array]:
    """The SVD by gesvd. NumPy's gesdd gives other signs and other last digits."""
    from scipy.linalg import svd

    return svd(array, full_matrices=not thin, lapack_driver="gesvd")


def _negligible(array: Array, singular_values: Array, tolerance: Value) -> Array:
    default = max(array.shape) * singular_values.max(initial=0) * np.finfo(array.dtype).eps
    return singular_values <= (default if tolerance is None else scalar(tolerance))


def pinv(x: Value, tolerance: Value = None) -> Value:
    """The pseudo-inverse, which drops singular values below max(size) · norm · eps."""
    array = floats(x)
    if not np.isfinite(array).all():
        return like(np.full_like(array.T, np.nan), x)
    U, values, Vh = _factored(array, thin=True)
    kept = ~_negligible(array, values, tolerance)
    return like((Vh[kept].conj().T * (1 / values[kept])) @ U[:, kept].conj().T, x)


def rank(x: Value, tolerance: Value = None) -> int:
    array = floats(x)
    return int(np.sum(~_negligible(array, np.linalg.svdvals(array), tolerance)))


def orth(x: Value, tolerance: Value = None) -> Array:
    """An orthonormal basis of the columns' span. Octave's has the opposite sign to U of the SVD."""
    return -_factored(floats(x), thin=False)[0][:, : rank(x, tolerance)]


def null(x: Value, tolerance: Value = None) -> Array:
    """An orthonormal basis of the vectors that `x` sends to zero."""
    basis = _factored(floats(x), thin=False)[2][rank(x, tolerance) :].conj().T
    return np.where(np.abs(basis) < np.finfo(basis.dtype).eps, 0, basis)


def rref(x: Value, *, nargout: int = 1) -> Value:
    """The reduced row echelon form, by Gauss-Jordan elimination on the largest pivots, and the pivots' columns."""
    rows = floats(x).copy()
    tolerance = np.finfo(rows.dtype).eps * max(rows.shape) * np.linalg.norm(rows, np.inf)
    pivots: list[int] = []
    for column in range(rows.shape[1]):
        if (top := len(pivots)) == len(rows):
            break
        best = top + int(np.abs(rows[top:, column]).argmax())
        if abs(rows[best, column]) <= tolerance:
            rows[top:, column] = 0
            continue
        rows[[top, best]] = rows[[best, top]]
        rows[top, column:] /= rows[top, column]
        others = np.arange(len(rows)) != top
        rows[others, column:] -= np.outer(rows[others, column], rows[top, column:])
        pivots.append(column + 1)
    return outputs(nargout, like(rows, x), tidy(np.array([pivots], dtype=float)))


def cond(x: Value, p: Value = 2) -> Value:
    return np.linalg.cond(floats(x), "fro" if is_text(p) and p == "fro" else _order(p))


def svd(x: Value, economy: Value = None, *, nargout: int = 1) -> Value:
    """The singular values as a column, or U, the diagonal matrix S, and V (NumPy gives its transpose)."""
    array = floats(x)
    if nargout < 2:
        return matrix(np.linalg.svdvals(array))
    thin = economy is not None and (is_text(economy) or array.shape[0] > array.shape[1])
    U, values, Vh = _factored(array, thin=thin)
    S = np.zeros((U.shape[1], len(Vh)), dtype=values.dtype)
    np.fill_diagonal(S, values)
    return outputs(nargout, U, S, Vh.conj().T)


def eig(x: Value, *, nargout: int = 1) -> Value:
    """The eigenvalues as a column, or the vectors and a diagonal matrix. Those of a symmetric matrix ascend."""
    from scipy.linalg import eigh

    array = _square("eig", x)
    symmetric = (array == array.conj().T).all()
    if nargout < 2:
        return trim(matrix(np.linalg.eigvalsh(array, "U") if symmetric else np.linalg.eigvals(array)))
    values, vectors = eigh(array, lower=False, driver="ev") if symmetric else np.linalg.eig(array)
    return outputs(nargout, trim(vectors), trim(np.diag(values)))


def chol(x: Value, triangle: Value = "upper") -> Value:
    """The Cholesky factor, which is upper triangular by default."""
    upper = options_of("chol", [triangle], "upper lower") == ["upper"]
    try:
        return like(np.linalg.cholesky(_square("chol", x), upper=upper), x)
    except np.linalg.LinAlgError:
        raise OctaveError("chol: input matrix must be positive definite") from None


def qr(x: Value, economy: Value = None, *, nargout: int = 1) -> Value:
    if nargout != 2:
        raise NotCoveredError("qr with other outputs than Q and R")
    return tuple(np.linalg.qr(floats(x), "complete" if economy is None else "reduced"))


def _of_matrix(name: str) -> Callable[[Value], Value]:
    def function(x: Value) -> Value:
        import scipy.linalg

        return like(getattr(scipy.linalg, name)(_square(name, x)), x)

    return function


expm, logm, sqrtm = map(_of_matrix, ("expm", "logm", "sqrtm"))


def cross(x: Value, y: Value) -> Array:
    a, b = floats(x), floats(y)
    if 3 not in a.shape or a.shape != b.shape:
        raise NotCoveredError("cross of anything but two arrays of one shape with a side of 3")
    return np.cross(a, b, axis=a.shape.index(3))


def lu(x: Value, *, nargout: int = 1) -> Value:
    """L, U and the permutation P for which P * x = L * U. With two outputs, L has the permutation in it."""
    from scipy.linalg import lu

    if nargout < 2:
        raise NotCoveredError("lu with one output")
    P, L, U = lu(floats(x))
    return (P @ L, U) if nargout == 2 else outputs(nargout, L, U, P.T)


def issymmetric(x: Value) -> bool:
    return np.array_equal(floats(x), floats(x).T)
