"""Polynomials, convolutions and filters."""

from string import ascii_lowercase

import numpy as np

from port.runtime.core import (
    Array,
    aligned,
    along,
    floats,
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
from port.runtime.errors import NotCoveredError
from port.runtime.linalg import inv
from port.runtime.operators import mldivide
from port.values import Value


def convn(a: Value, b: Value, shape: Value = "full") -> Value:
    """The convolution: its "full" extent, the "same" size as `a`, or the "valid" part that needs no padding."""
    image, kernel = aligned(floats(a), floats(b))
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
    axes = ascii_lowercase[: kernel.ndim]
    windows = np.lib.stride_tricks.sliding_window_view(padded, kernel.shape)
    return like(np.einsum(f"...{axes},{axes}", windows, np.flip(kernel)), a, b)


conv2 = convn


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


def polyval(coefficients: Value, x: Value, _: Value = None, scale: Value = (0, 1)) -> Value:
    """`scale` is the mean and the standard deviation that `polyfit` gave."""
    middle, spread = floats(scale).ravel().tolist()
    return like(np.polyval(floats(coefficients).ravel(), (floats(x) - middle) / spread), x)


def polyfit(x: Value, y: Value, degree: Value, *, nargout: int = 1) -> Value:
    """The least-squares polynomial, highest power first; facts of the fit; and with a third output, the scale of x."""
    from scipy.linalg import qr

    points, heights = (floats(part).reshape(-1, 1, order="F") for part in (x, y))
    if len(points) <= whole(degree):
        raise NotCoveredError("polyfit with fewer points than coefficients")
    middle, spread = (points.mean(), points.std(ddof=1)) if nargout > 2 else (0, 1)
    powers = ((points - middle) / spread) ** np.arange(whole(degree), -1, -1, dtype=points.real.dtype)
    # The facts name R for the columns in order of their pivots.
    Q, R, order = qr(powers, mode="economic", pivoting=True)
    back = np.argsort(order)
    found = matrix(mldivide(R, Q.conj().T @ heights))[back]
    if nargout < 2:
        return found.T
    fitted, inverse = powers @ found, matrix(inv(R))
    facts = {
        "yf": fitted.reshape(floats(y).shape, order="F"),
        "X": powers,
        "R": R,
        "C": (inverse @ inverse.T)[np.ix_(back, back)],
        "df": len(points) - len(found),
        "normr": np.linalg.norm(fitted - heights),
    }
    return outputs(nargout, found.T, facts, np.array([[middle, spread]]))


def roots(coefficients: Value) -> Array:
    found = np.roots(floats(coefficients).ravel())
    return trim(matrix(found)) if floats(coefficients).any() else np.zeros((0, 0))


def polyder(coefficients: Value) -> Value:
    derivative = np.polyder(floats(coefficients).ravel())
    return tidy(derivative.reshape(1, -1)) if derivative.size else 0.0


def polyint(coefficients: Value, constant: Value = 0) -> Array:
    return np.polyint(floats(coefficients).ravel(), k=scalar(constant)).reshape(1, -1)


def poly(x: Value) -> Value:
    """The polynomial with these roots, or the characteristic one of a matrix."""
    array = floats(x)
    return tidy(np.reshape(np.poly(array.ravel() if is_vector(array) or not array.size else array), (1, -1)))


def filter2(kernel: Value, x: Value, shape: Value = "same") -> Value:
    """`conv2` with the kernel first, and not turned round."""
    return conv2(x, floats(kernel)[::-1, ::-1], shape)
