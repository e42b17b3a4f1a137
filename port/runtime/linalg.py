"""Linear algebra and polynomials. The factorisations call the LAPACK routines that give Octave's signs and order."""

from collections.abc import Callable

import numpy as np

from port.runtime.core import (
    Array,
    along,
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
    whole,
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
    return tidy(matrix(det(array, check_finite=False)).astype(array.dtype))


def inv(x: Value) -> Value:
    """The inverse. That of a singular matrix is all Inf, with a warning."""
    array = _square("inverse", x)
    try:
        return like(np.linalg.inv(array), x)
    except np.linalg.LinAlgError:
        warning("Octave:singular-matrix", "matrix singular to machine precision")
        return like(np.full_like(array, np.inf), x)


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


expm, sqrtm = map(_of_matrix, ("expm", "sqrtm"))


def interp1(x: Value, y: Value, points: Value) -> Value:
    """Linear interpolation in a vector. Outside it the result is NaN."""
    if not is_vector(floats(y)):
        raise NotCoveredError("interp1 of a matrix")
    order = np.argsort(floats(x), axis=None)
    return like(np.interp(floats(points), floats(x).flat[order], floats(y).flat[order], np.nan, np.nan), points)


def cross(x: Value, y: Value) -> Array:
    a, b = floats(x), floats(y)
    if 3 not in a.shape or a.shape != b.shape:
        raise NotCoveredError("cross of anything but two arrays of one shape with a side of 3")
    return np.cross(a, b, axis=a.shape.index(3))


def conv2(a: Value, b: Value, shape: Value = "full") -> Value:
    """The 2-D convolution: its "full" extent, the "same" size as `a`, or the "valid" part that needs no padding."""
    image, kernel = floats(a), floats(b)
    if not is_text(shape) or not image.size or not kernel.size:
        raise NotCoveredError("conv2 with two vectors and a matrix, or with an empty array,")
    (part,) = options_of("conv2", [shape], "full same valid")
    sides = np.array(kernel.shape)
    if part == "valid" and (sides > image.shape).any():
        return np.zeros(np.maximum(np.array(image.shape) - sides + 1, 0))
    before, after = {"full": (sides - 1, sides - 1), "same": ((sides - 1) // 2, sides // 2), "valid": (0 * sides,) * 2}[
        part
    ]
    padded = image if part == "valid" else np.pad(image, list(zip(before, after, strict=True)))
    windows = np.lib.stride_tricks.sliding_window_view(padded, kernel.shape)
    return like(np.einsum("ijkl,kl->ij", windows, kernel[::-1, ::-1]), a, b)


def conv(a: Value, b: Value, shape: Value = "full") -> Value:
    first, second = floats(a), floats(b)
    result = matrix(conv2(first.reshape(1, -1), second.reshape(1, -1), shape))
    model = first if first.size > second.size or shape != "full" else second
    return like(result if len(model) == 1 else result.T, a, b)


def filter_(b: Value, a: Value, x: Value) -> Value:
    """Octave's `filter`, from rest and along the default axis."""
    from scipy.signal import lfilter

    array, axis = along(floats(x))
    return like(lfilter(floats(b).ravel(), floats(a).ravel(), array, axis=axis), x)


def polyval(coefficients: Value, x: Value) -> Value:
    return like(np.polyval(floats(coefficients).ravel(), floats(x)), x)


def polyfit(x: Value, y: Value, degree: Value) -> Array:
    """The least-squares polynomial, as a row that starts with the highest power."""
    points = floats(x).ravel(order="F")
    if len(points) <= whole(degree):
        raise NotCoveredError("polyfit with fewer points than coefficients")
    return np.polyfit(points, floats(y).ravel(order="F"), whole(degree)).reshape(1, -1)


def roots(coefficients: Value) -> Array:
    found = np.roots(floats(coefficients).ravel())
    return trim(matrix(found)) if floats(coefficients).any() else np.zeros((0, 0))


def polyder(coefficients: Value) -> Value:
    derivative = np.polyder(floats(coefficients).ravel())
    return tidy(derivative.reshape(1, -1)) if derivative.size else 0.0


def polyint(coefficients: Value, constant: Value = 0) -> Array:
    return np.polyint(floats(coefficients).ravel(), k=scalar(constant)).reshape(1, -1)


def lu(x: Value, *, nargout: int = 1) -> Value:
    """L, U and the permutation P for which P * x = L * U. With two outputs, L has the permutation in it."""
    from scipy.linalg import lu

    if nargout < 2:
        raise NotCoveredError("lu with one output")
    P, L, U = lu(floats(x))
    return (P @ L, U) if nargout == 2 else outputs(nargout, L, U, P.T)


def issymmetric(x: Value) -> bool:
    return np.array_equal(floats(x), floats(x).T)
