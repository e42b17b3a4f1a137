"""Plots of lines, points, surfaces and images.

Each takes Octave's arguments, with properties as pairs or as keywords in lower case.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from port.runtime.core import Array, floats, is_text, is_vector, matrix, scalar, text_of
from port.runtime.figures import drawing, fresh_axes, pyplot, styled
from port.values import Value

_COLOURS = "red|green|blue|black|yellow|magenta|cyan|white"
_STYLE = re.compile(rf"((?:{_COLOURS}|[-:.+*oxsd^v<>phkrgbymcw]){{0,5}})(?:;(.*);)?")


def _style(text: str) -> dict[str, Value]:
    """The properties that a format such as "rx" or "b--;name;" stands for."""
    letters, label = _STYLE.fullmatch(text).groups()  # type: ignore[union-attr]
    style = {} if label is None else {"label": label}
    for word in re.findall(rf"{_COLOURS}|--|-\.|.", letters):
        kind = "linestyle" if word[0] in "-:" else "color" if len(word) > 1 or word in "krgbymcw" else "marker"
        style[kind] = {"p": "*", "d": "D"}.get(word, word)
    if "marker" in style:
        style = {"linestyle": "none", **({} if style["marker"] == "." else {"markerfacecolor": "none"}), **style}
    return style


def series(args: tuple[Value, ...], most: int) -> Iterator[tuple[list[Array], dict[str, Value]]]:
    """Each group of up to `most` arrays, with the format and the properties that follow it."""
    rest = list(args)
    while rest:
        arrays: list[Array] = []
        style: dict[str, Value] = {}
        while rest and not is_text(rest[0]) and len(arrays) < most:
            arrays.append(floats(rest.pop(0)).real)
        while rest and is_text(rest[0]):
            word = text_of(rest.pop(0))
            style |= _style(word) if _STYLE.fullmatch(word) else {word: rest.pop(0) if rest else "on"}
        yield arrays, style


def _lines(solid: bool = False, **scales: str) -> Callable[..., int]:
    def draw(*args: Value, **named: Value) -> None:
        axes = fresh_axes(solid=solid)
        for arrays, style in series(args, 2 + solid):
            arrays = [array.reshape(-1, 1) if is_vector(array) else array for array in arrays]
            if not all(array.size for array in arrays):
                continue
            if len(arrays) == 1:
                arrays.insert(0, matrix(np.arange(len(arrays[0])) + 1))
            length = len(min(arrays, key=np.size))
            if length > 1 and any(length not in array.shape for array in arrays):
                raise ValueError("the lengths of the vectors do not match")
            columns = np.broadcast_arrays(*(array if len(array) == length else array.T for array in arrays))
            for line in zip(*(array.T for array in columns), strict=True):
                styled(axes.plot(*line)[0], (), style | named)
        axes.set(**scales)

    return drawing(draw)


plot, plot3 = _lines(), _lines(solid=True)
semilogx, semilogy, loglog = _lines(xscale="log"), _lines(yscale="log"), _lines(xscale="log", yscale="log")


@drawing
def line(*args: Value, **named: Value) -> None:
    """`plot` that keeps what is there."""
    for arrays, style in series(args, 2):
        for drawn in pyplot().plot(*(array.ravel() if is_vector(array) else array for array in arrays)):
            styled(drawn, (), style | named)


def _points(solid: bool) -> Callable[..., int]:
    def draw(*args: Value, **named: Value) -> None:
        filled = [arg for arg in args if is_text(arg) and arg == "filled"]
        arrays, style = next(series(tuple(arg for arg in args if not (is_text(arg) and arg == "filled")), 4 + solid))
        places, (size, colour, *_) = arrays[: 2 + solid], [*arrays[2 + solid :], np.zeros(0), np.zeros(0)]
        colours = colour if colour.shape[-1] == 3 else colour.ravel() if colour.size else style.get("color")
        dots = fresh_axes(solid=solid).scatter(
            *(place.ravel() for place in places),
            s=size.ravel() if size.size else 36,
            c=colours,
            marker=style.get("marker", "o"),
        )
        if not filled and not colour.size and style.get("marker", "o") in "osD^v<>":
            dots.set(edgecolor=dots.get_facecolor(), facecolor="none")
        styled(dots, (), named)

    return drawing(draw)


scatter, scatter3 = _points(False), _points(True)


def _gridded(arrays: list[Array]) -> tuple[Array, ...]:
    """X, Y and Z as matrices, from Z alone or with vectors for X and Y."""
    Z = arrays[2] if len(arrays) > 2 else arrays[0]
    X, Y = arrays[:2] if len(arrays) > 2 else (matrix(np.arange(length) + 1) for length in Z.shape[::-1])
    return (*np.meshgrid(X, Y), Z) if is_vector(X) else (X, Y, Z)


def _contours(method: str) -> Callable[..., int]:
    def draw(*args: Value, **named: Value) -> None:
        arrays, style = next(series(args, 4))
        style = {name.lower(): value for name, value in style.items()} | named
        options: dict[str, Any] = {"colors": style.get("color", style.get("linecolor"))}
        if len(arrays) % 2 == 0:
            options["levels"] = int(scalar(arrays[-1])) if arrays[-1].size == 1 else np.unique(arrays[-1])
        if method == "contour" and "linewidth" in style:
            options["linewidths"] = scalar(style["linewidth"])
        pyplot().sci(getattr(fresh_axes(), method)(*_gridded(arrays), **options))

    return drawing(draw)


contour, contourf = _contours("contour"), _contours("contourf")


@drawing
def surf(*args: Value, **_: Value) -> None:
    pyplot().sci(fresh_axes(solid=True).plot_surface(*_gridded(next(series(args, 4))[0]), cmap=_colour_map()))


@drawing
def mesh(*args: Value, **_: Value) -> None:
    fresh_axes(solid=True).plot_wireframe(*_gridded(next(series(args, 4))[0]), linewidth=0.5)


@drawing
def pcolor(*args: Value, **_: Value) -> None:
    pyplot().sci(fresh_axes().pcolormesh(*_gridded(next(series(args, 3))[0]), cmap=_colour_map()))


@drawing
def caxis(limits: Value) -> None:
    if not is_text(limits):
        pyplot().clim(*floats(limits).flat)


def _picture(args: tuple[Value, ...], limits: Value = (None, None), **options: Value) -> None:
    arrays = [matrix(arg) for arg in args if not is_text(arg)]
    if len(arrays) % 2 == 0:
        limits = arrays.pop().ravel().tolist() or (None, None)
    pixels = arrays[-1].real
    if pixels.ndim == 3 and pixels.dtype != np.uint8:
        pixels = pixels.clip(0, 1)
    rows, columns = pixels.shape[:2]
    x, y = (
        (array.ravel()[[0, -1]] for array in arrays[:2])
        if len(arrays) == 3
        else ((0.5, columns + 0.5), (0.5, rows + 0.5))
    )
    options = {"cmap": _colour_map(), "aspect": "auto", "vmin": limits[0], "vmax": limits[1]} | options
    pyplot().sci(fresh_axes().imshow(pixels, extent=(*x, *y[::-1]), interpolation="nearest", **options))


@drawing
def imagesc(*args: Value, **_: Value) -> None:
    """A matrix as colours, scaled to its range or to the limits given last."""
    _picture(args)


@drawing
def image(*args: Value, **_: Value) -> None:
    _picture(args, (1, 256))


@drawing
def imshow(*args: Value, **_: Value) -> None:
    _picture(args, (0, 255 if matrix(args[0]).dtype == np.uint8 else 1), cmap="gray", aspect="equal")
    pyplot().axis("off")


def _colour_map() -> Any:
    return getattr(pyplot().gcf(), "octave_colormap", "viridis")


@drawing
def colormap(*args: Value) -> None:
    """Colour the current figure by a named map, or by a matrix with one colour in a row."""
    from matplotlib.colors import ListedColormap

    figure = pyplot().gcf()
    figure.octave_colormap = args[-1].replace("default", "viridis") if is_text(args[-1]) else ListedColormap(args[-1])
    for axes in figure.axes:
        for shown in (*axes.images, *axes.collections):
            shown.set_cmap(figure.octave_colormap)


@drawing
def colorbar(*_: Value) -> None:
    axes = pyplot().gca()
    axes.figure.colorbar(pyplot().gci() or pyplot().cm.ScalarMappable(cmap=_colour_map()), ax=axes)
    pyplot().sca(axes)
