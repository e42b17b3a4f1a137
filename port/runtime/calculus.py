"""Slopes, integrals and interpolation."""

import numpy as np

from port.runtime.calls import feval
from port.runtime.core import (
    Array,
    along,
    floats,
    is_text,
    is_vector,
    like,
    options_of,
    outputs,
    scalar,
    shape_of,
    tidy,
)
from port.runtime.errors import NotCoveredError
from port.values import Value


def _samples(x: Value, y: Value) -> tuple[Array, int, dict[str, Value]]:
    """The values to integrate, their axis, and their spacing or their points as a keyword argument."""
    array, axis = along(floats(x if y is None else y))
    if y is None or shape_of(x) == (1, 1):
        return array, axis, {"dx": 1 if y is None else scalar(x)}
    points = floats(x)
    return array, axis, {"x": points.ravel() if is_vector(points) else points}


def trapz(x: Value, y: Value = None) -> Value:
    """The integral by the trapezoidal rule, over the points `x` if both are given."""
    array, axis, spacing = _samples(x, y)
    return tidy(np.expand_dims(np.trapezoid(array, axis=axis, **spacing), axis))


def cumtrapz(x: Value, y: Value = None) -> Value:
    """The running integral by the trapezoidal rule, which starts at 0."""
    from scipy.integrate import cumulative_trapezoid

    array, axis, spacing = _samples(x, y)
    return cumulative_trapezoid(array, axis=axis, initial=0, **spacing)


def interp1(x: Value, y: Value, points: Value, *options: Value) -> Value:
    """Interpolation in a vector, by default linear. Outside it the result is NaN, a given number, or "extrap"."""
    from scipy import interpolate

    if not is_vector(floats(y)):
        raise NotCoveredError("interp1 of a matrix")
    words = options_of("interp1", list(filter(is_text, options)), "linear spline pchip extrap")
    outside = next((scalar(option) for option in options if not is_text(option)), np.nan)
    order = np.argsort(floats(x), axis=None)
    knots, heights, wanted = floats(x).flat[order], floats(y).flat[order], floats(points)
    if "spline" in words or "pchip" in words:
        found = (interpolate.CubicSpline if "spline" in words else interpolate.PchipInterpolator)(knots, heights)(
            wanted
        )
    elif "extrap" in words:
        found = interpolate.make_interp_spline(knots, heights, k=1)(wanted)
    else:
        found = np.interp(wanted, knots, heights)
    return like(
        found if "extrap" in words else np.where((wanted < knots[0]) | (wanted > knots[-1]), outside, found), points
    )


def quad(function: Value, first: Value, last: Value) -> float:
    """The integral of a real function, to about 1e-12. Octave's own rules may stop sooner."""
    from scipy.integrate import quad

    return quad(
        lambda x: scalar(feval(function, x)), scalar(first), scalar(last), epsabs=1e-12, epsrel=1e-12, limit=200
    )[0]


def gradient(x: Value, *spacings: Value, nargout: int = 1) -> Value:
    """The slope along a vector, or across and then down a matrix. A spacing is a step, or the points."""
    if callable(x) or floats(x).ndim > 2 or not floats(x).size:
        raise NotCoveredError("gradient of anything but a vector or a matrix")
    array = floats(x)
    if array.size == 1:
        return outputs(nargout, like(np.zeros_like(array), x))
    axes = [along(array)[1]] if is_vector(array) else [1, 0]
    steps = spacings if len(spacings) > 1 else (spacings or (1,)) * 2
    return outputs(
        nargout,
        *(_slope(array, axis, floats(step).ravel()) for axis, step in zip(axes[: nargout or 1], steps, strict=False)),
    )


def _slope(array: Array, axis: int, spacing: Array) -> Array:
    """The difference of the two neighbours. On uneven points NumPy would fit a parabola."""
    run = spacing if spacing.size == 1 else np.gradient(spacing)
    return np.gradient(array, axis=axis) / np.expand_dims(run, 1 - axis)


def interp2(*args: Value) -> Value:
    """Bilinear interpolation, given `(Z, xi, yi)` or `(x, y, Z, xi, yi)`. Outside the grid the result is NaN."""
    from scipy.interpolate import RegularGridInterpolator

    if len(args) not in (3, 5) or any(map(is_text, args)):
        raise NotCoveredError("interp2 with a method, or with no points,")
    *grid, Z, xi, yi = map(floats, args)
    x, y = grid or (np.arange(1.0, length + 1)[None] for length in Z.shape[::-1])
    axes = (y.ravel(), x.ravel()) if is_vector(x) else (y[:, 0], x[0])
    return like(RegularGridInterpolator(axes, Z, bounds_error=False)((yi, xi)), *args[-2:])
