"""Plots of shapes and of counts. They take Octave's arguments, as those of `plots` do."""

import warnings

import numpy as np

from port.runtime.angles import pol2cart
from port.runtime.calls import feval
from port.runtime.core import floats, is_text, is_vector, outputs, scalar
from port.runtime.errors import NotCoveredError
from port.runtime.figures import drawing, fresh_axes, plain, pyplot, styled
from port.runtime.plots import plot, series
from port.values import Value


def _vectors(args: tuple[Value, ...], most: int) -> tuple[list[Value], dict[str, Value]]:
    arrays, style = next(series(args, most))
    return [array.ravel(order="F") for array in arrays], style


def _with_x(vectors: list[Value], count: int) -> list[Value]:
    """`count` vectors, of which the first counts from 1 if it was left out."""
    return vectors if len(vectors) >= count else [np.arange(len(vectors[0])) + 1, *vectors]


def stairs(*args: Value, **named: Value) -> int:
    return plot(*args, drawstyle="steps-post", **named)


@drawing
def stem(*args: Value, **_: Value) -> None:
    fresh_axes().stem(*_with_x(_vectors(args, 2)[0], 2))


@drawing
def area(*args: Value, **named: Value) -> None:
    vectors, style = _vectors(args, 2)
    styled(fresh_axes().fill_between(*_with_x(vectors, 2)), (), style | named)


@drawing
def errorbar(*args: Value, **named: Value) -> None:
    vectors, style = _vectors(args, 4)
    x, y, *errors = _with_x(vectors, 3)
    styled(fresh_axes().errorbar(x, y, np.abs(errors).squeeze())[0], (), style | named)


@drawing
def fill(*args: Value, **named: Value) -> None:
    """A polygon, added to what is there."""
    (x, y, *colour), style = _vectors(args, 3)
    styled(pyplot().fill(x, y, color=colour[0] if colour and len(colour[0]) == 3 else None)[0], (), style | named)


@drawing
def quiver(*args: Value, **named: Value) -> None:
    vectors, style = _vectors(args, 4)
    styled(fresh_axes().quiver(*vectors, angles="xy"), (), style | named)


@drawing
def pie(shares: Value, *_: Value) -> None:
    fresh_axes().pie(floats(shares).ravel())


@drawing
def text(*args: Value, **named: Value) -> None:
    """Write texts at the points x, y."""
    x, y, words, *pairs = args
    places = np.broadcast(floats(x).ravel(), floats(y).ravel(), np.ravel(words if not is_text(words) else plain(words)))
    for left, bottom, word in places:
        styled(pyplot().text(left, bottom, word if is_text(words) else plain(word)), pairs, named)


@drawing
def bar(*args: Value, horizontal: bool = False, **named: Value) -> None:
    """Bars of the given heights, side by side for each column of a matrix."""
    arrays, style = next(series(args, 3))
    heights = arrays[len(arrays) > 1 and arrays[1].size >= arrays[0].size]
    heights = heights.reshape(-1, 1) if is_vector(heights) else heights
    x = np.arange(len(heights)) + 1 if np.shares_memory(heights, arrays[0]) else arrays[0].ravel()
    width, axes = 0.8 * np.diff(x).min(initial=np.ptp(x) or 1) / heights.shape[1], fresh_axes()
    for place, column in enumerate(heights.T):
        middles = x + (place - (heights.shape[1] - 1) / 2) * width
        for patch in (axes.barh if horizontal else axes.bar)(middles, column, width):
            styled(patch, (), style | named)


def hist(values: Value, bins: Value = 10, *rest: Value, nargout: int = 1) -> Value:
    """The counts in `bins` equal bins, or in bins around those centres, and the centres. With `nargout=0` it draws."""
    data = floats(values)
    if nargout and (rest or not is_vector(data)):
        raise NotCoveredError("hist of a matrix, or with a norm,")
    data, centres = data[~np.isnan(data)], floats(bins).ravel()
    if centres.size == 1:
        count, low, high = int(centres[0]), data.min(), data.max()
        if low == high:
            centres = low + np.arange(count) - (count - 1) // 2
        else:
            centres = (np.arange(count) + 0.5) / count * (high - low) + low
    counts = np.bincount(np.searchsorted((centres[:-1] + centres[1:]) / 2, data), minlength=centres.size)
    if not nargout:
        return bar(centres, counts)
    return outputs(nargout, counts.reshape(1, -1).astype(float), centres.reshape(1, -1))


@drawing
def rectangle(*pairs: Value, **named: Value) -> None:
    """A box at "Position", or an ellipse in it if "Curvature" is 1."""
    from matplotlib.patches import Ellipse, Rectangle

    given = {name.lower(): value for name, value in zip(pairs[::2], pairs[1::2], strict=True)} | named
    left, bottom, width, height = floats(given.get("position", [0, 0, 1, 1])).flat
    rounded = (floats(given.get("curvature", 0)) == 1).all()
    shape = (
        Ellipse((left + width / 2, bottom + height / 2), width, height)
        if rounded
        else Rectangle((left, bottom), width, height)
    )
    shape.set_fill("facecolor" in given)
    styled(pyplot().gca().add_patch(shape), pairs, named)
    pyplot().gca().autoscale_view()


@drawing
def plotyy(*args: Value) -> None:
    """Two lines, each with its own vertical axis."""
    (left, _), (right, _) = series(args[:4], 2)
    axes = fresh_axes()
    axes.plot(*(array.ravel() for array in left))
    axes.twinx().plot(*(array.ravel() for array in right), color="C1")


def polar(angle: Value, radius: Value, *style: Value, **named: Value) -> int:
    return plot(*pol2cart(angle, radius, nargout=2), *style, **named)


def not_drawn(name: str) -> int:
    """Stands for a picture that is left out."""
    warnings.warn(f"A figure could not be drawn: {name} is not supported", stacklevel=2)
    return 1


def fplot(function: Value, *args: Value) -> int:
    """The graph of a function between the first two limits."""
    if is_text(function) and not function.isidentifier():
        return not_drawn("fplot of a formula in text")
    limits, *style = args if args and not is_text(args[0]) else ([-5, 5], *args)
    first, last, *_ = floats(limits).flat
    x = np.linspace(first, last, 200)
    return plot(x, np.array([scalar(feval(function, point)) for point in x]), *filter(is_text, style[:1]))


@drawing
def spy(x: Value, *_: Value) -> None:
    fresh_axes().spy(floats(x), marker=".")


@drawing
def sgtitle(words: Value, *_: Value) -> None:
    pyplot().suptitle(plain(words))
