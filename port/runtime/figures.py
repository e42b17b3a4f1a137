"""Figures and axes, on matplotlib, with Octave's `hold`.

Where there is no screen and nothing has imported pyplot, drawing is put off until a figure is saved, so a run that
saves none never loads matplotlib. A picture that cannot be drawn is a warning: it must not stop the computation.
Octave's graphics handles are not kept. Each function gives 1, and `set` changes the current axes or the latest line.
"""

import atexit
import os
import sys
import warnings
from collections.abc import Callable, Sequence
from functools import cache, partial, wraps
from pathlib import Path
from typing import Any

import numpy as np

from port.runtime.classes import copy
from port.runtime.core import Array, floats, is_text, items_of, rows_of, scalar, text_of, whole, wholes
from port.runtime.errors import NotCoveredError
from port.runtime.strings import cellstr
from port.values import Value, is_cell

_pending: list[Callable[[], None]] = []
_PLACES = {"north": "upper", "south": "lower", "east": "right", "west": "left"}
_SYNONYMS = {"xtick": "xticks", "ytick": "yticks", "xticklabel": "xticklabels", "yticklabel": "yticklabels",
             "displayname": "label", "facealpha": "alpha"}  # fmt: skip


def at_terminal() -> bool:
    return sys.stdin is not None and not sys.stdin.closed and sys.stdin.isatty()


def _is_headless() -> bool:
    if backend := os.environ.get("MPLBACKEND"):
        return backend.lower() == "agg"
    return sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


@cache
def pyplot() -> Any:
    import matplotlib.pyplot as plt

    plt.rcParams["figure.max_open_warning"] = 0
    if at_terminal() and not _is_headless():
        atexit.register(plt.show)
    return plt


def _catch_up() -> None:
    steps, _pending[:] = _pending[:], []
    for step in steps:
        try:
            step()
        except Exception as error:
            warnings.warn(f"A figure could not be drawn: {error}", stacklevel=3)


def drawing(draw: Callable[..., object]) -> Callable[..., int]:
    """Mark a function that draws: see the top of this module."""

    @wraps(draw)
    def wrapper(*args: Value, **named: Value) -> int:
        _pending.append(partial(draw, *map(copy, args), **copy(named)))  # type: ignore[arg-type]
        if "matplotlib.pyplot" in sys.modules or not _is_headless():
            _catch_up()
        return 1

    return wrapper


def fresh_axes(*, solid: bool = False) -> Any:
    """The axes to draw on: cleared unless `hold` is on, and three-dimensional if `solid`."""
    axes = pyplot().gca()
    held = getattr(axes, "octave_hold", False)
    if solid != (axes.name == "3d") and not (held and axes.has_data()):
        figure, place = axes.figure, axes.get_subplotspec()
        axes.remove()
        axes = figure.add_subplot(place, projection="3d" if solid else None)
        axes.octave_hold = held
    elif not held and axes.has_data():
        axes.clear()
    return axes


def plain(text: Value) -> str:
    """A label that matplotlib shows as it is, and never as mathematics between dollar signs."""
    lines = [line for item in items_of(text) for line in (rows_of(item) if is_text(item) else [f"{scalar(item):g}"])]
    return "\n".join(lines).replace("$", r"\$")


def styled(artist: Any, pairs: Sequence[Value], named: dict[str, Value]) -> None:
    """Apply Octave's properties. Those that matplotlib has no setter for only affect looks, and are left out."""
    for name, value in [*zip(pairs[::2], pairs[1::2], strict=False), *named.items()]:
        name = _SYNONYMS.get(name.lower(), name.lower())
        if is_cell(value) or (is_text(value) and not isinstance(value, str)):
            value = [plain(item) for item in items_of(cellstr(value))]
        elif not isinstance(value, str):
            value = floats(value).ravel().tolist() if floats(value).size != 1 else scalar(value)
        if name != "position" and (setter := getattr(artist, f"set_{name}", None)):
            setter(plain(value) if name == "label" else value == "on" if name == "visible" else value)


@drawing
def figure(*args: Value, **named: Value) -> None:
    """Make a new figure the current one, or that with the given number."""
    pairs = args[len(args) % 2 :]
    given = {name.lower(): value for name, value in zip(pairs[::2], pairs[1::2], strict=True)} | named
    made = pyplot().figure(whole(args[0]) if len(args) % 2 else None)
    if "name" in given:
        made.canvas.manager.set_window_title(text_of(given["name"]))


def close(which: Value = None, *_: Value) -> int:
    """Close the current figure, the one with this number, or "all"."""
    if is_text(which):
        _pending.clear()
    if "matplotlib.pyplot" in sys.modules or _pending:
        drawing(lambda: pyplot().close("all" if is_text(which) else None if which is None else whole(which)))()
    return 1


@drawing
def clf(*_: Value) -> None:
    pyplot().clf()


@drawing
def cla(*_: Value) -> None:
    pyplot().cla()


@drawing
def hold(*args: Value) -> None:
    """ "on" keeps what is in the axes at the next plot, "off" clears it, and no argument switches."""
    axes = pyplot().gca()
    axes.octave_hold = args[-1] != "off" if args else not getattr(axes, "octave_hold", False)


@drawing
def subplot(*args: Value) -> None:
    rows, columns, *places = (
        map(int, str(whole(args[0]))) if len(args) == 1 else [n for a in args[:3] for n in wholes(a)]
    )
    pyplot().subplot(rows, columns, places[0] if len(places) == 1 else (min(places), max(places)))


@drawing
def axis(*args: Value) -> None:
    """Set limits, [x0 x1 y0 y1], and modes such as "equal", "square", "ij" and "off"."""
    axes = pyplot().gca()
    for arg in args:
        if not is_text(arg):
            for name, limits in zip("xyz", floats(arg).reshape(-1, 2), strict=False):
                _limit(axes, name, limits)
        elif arg == "square":
            axes.set_box_aspect((1, 1, 1) if axes.name == "3d" else 1)
        elif arg in ("ij", "xy"):
            axes.yaxis.set_inverted(arg == "ij")
        elif arg in ("on", "off", "equal", "tight", "image", "auto"):
            axes.axis(arg)


def _limit(axes: Any, name: str, limits: Array) -> None:
    if setter := getattr(axes, f"set_{name}lim", None):
        ends = [end if np.isfinite(end) else None for end in limits]
        setter(ends[::-1] if getattr(axes, f"{name}axis").get_inverted() else ends)


def _limiter(name: str) -> Callable[..., int]:
    return drawing(lambda limits: None if is_text(limits) else _limit(pyplot().gca(), name, floats(limits).ravel()))


def _labeller(name: str) -> Callable[..., int]:
    def label(text: Value, *pairs: Value, **named: Value) -> None:
        if setter := getattr(pyplot().gca(), f"set_{name}", None):
            styled(setter(plain(text)), pairs, named)

    return drawing(label)


xlim, ylim, zlim = map(_limiter, "xyz")
title, xlabel, ylabel, zlabel = map(_labeller, ("title", "xlabel", "ylabel", "zlabel"))


@drawing
def legend(*args: Value, location: str = "best") -> None:
    """Name what was drawn, in order."""
    axes = pyplot().gca()
    words = [word for arg in args for item in items_of(arg) if is_text(item) for word in rows_of(item) or [""]]
    options = [place for place, word in enumerate(words) if word.lower() in ("location", "orientation", "fontsize")]
    for place in options:
        location = words[place + 1] if words[place].lower() == "location" else location
    words = words[: min(options, default=None)]
    if words in (["off"], ["hide"]):
        axes.legend_ = None
        return
    where = " ".join(_PLACES[side] for side in _PLACES if side in location.lower())
    where = where if " " in where else f"{where} center" if where in ("upper", "lower") else f"center {where}"
    drawn = [child for child in axes.get_children() if child in (*axes.lines, *axes.collections, *axes.patches)]
    if words in ([], ["show"], ["boxoff"], ["boxon"]):
        drawn, words = axes.get_legend_handles_labels()
    # A contour has no legend entry of its own, so a line of its colour stands in for it.
    keys = [pyplot().Line2D([], [], color=one.get_edgecolor()[0]) if hasattr(one, "levels") else one for one in drawn]
    if count := min(len(keys), len(words)):
        axes.legend(keys[:count], [plain(word) for word in words[:count]], loc="best" if where == "center " else where)


@drawing
def grid(*args: Value) -> None:
    pyplot().grid(args[-1] != "off" if args else None)


@drawing
def view(*args: Value) -> None:
    """Look at three-dimensional axes from an azimuth and an elevation."""
    angles = [angle for arg in args for angle in floats(arg).flat]
    azimuth, elevation = angles if len(angles) == 2 else (0, 90) if angles == [2] else (-37.5, 30)
    if pyplot().gca().name == "3d":
        pyplot().gca().view_init(elevation, azimuth - 90)


@drawing
def daspect(ratios: Value) -> None:
    x, y, *_ = floats(ratios).flat
    pyplot().gca().set_aspect("equal" if x == y else x / y)


@drawing
def set_(_: Value, *pairs: Value, **named: Value) -> None:
    """Octave's `set`, for the current axes and their latest line."""
    axes = pyplot().gca()
    for artist in [axes, *axes.lines[-1:]]:
        styled(artist, pairs, named)


def get(_: Value, name: Value) -> Value:
    """The limits or ticks of the current axes, or a position. These are matplotlib's, and need not be Octave's."""
    pyplot()
    _catch_up()
    name = text_of(name).lower()
    if name in ("position", "screensize"):
        return np.array([pyplot().gcf().bbox.bounds if name == "position" else (1, 1, 1920, 1080)], dtype=float)
    if name in ("title", "xlabel", "ylabel", "zlabel", "currentaxes", "currentfigure", "parent"):
        return np.ones((1, 1))
    if name not in ("xlim", "ylim", "zlim", "xtick", "ytick"):
        raise NotCoveredError(f"get with the property {name!r}")
    getter = getattr(pyplot().gca(), f"get_{_SYNONYMS.get(name, name)}", lambda: (0, 1))
    return np.sort(np.array([getter()], dtype=float))


def axis_limits() -> Array:
    """`limits = axis`."""
    return np.hstack([get(1, "xlim"), get(1, "ylim")])


def drawnow(*_: Value) -> None:
    """Bring the windows up to date, if somebody is there to see them."""
    if "matplotlib.pyplot" in sys.modules and at_terminal() and not _is_headless() and pyplot().get_fignums():
        pyplot().pause(0.001)


def savefig(*args: Value) -> None:
    """Octave's `print` and `saveas`: write the current figure to the named file, as "-dpng" or its suffix says."""
    words = [text_of(arg) for arg in args if is_text(arg)]
    name, *formats = [word for word in words if not word.startswith("-")]
    formats += [word[2:].replace("epsc", "eps") for word in words if word.startswith("-d")]
    path = Path(name) if Path(name).suffix else Path(f"{name}.{(formats or ['png'])[0].replace('jpeg', 'jpg')}")
    pyplot()
    drawing(lambda: pyplot().savefig(path))()
