"""Plots. Labels are plain pyplot; whatever depends on `hold` or on Octave's formats goes through a helper."""

import re

from port.runtime.figures import plain
from port.translate.builtins.common import NO_CODE, keywords, with_args
from port.translate.code import Py, apply, literal
from port.translate.kinds import INTEGER, MATRIX, NOTHING, ROW
from port.translate.table import Call, builtin, helpers

_PROPERTIES = """
color displayname edgecolor facecolor fontsize fontweight horizontal linecolor linestyle linewidth location marker
markeredgecolor markerfacecolor markersize name
"""
_ALIKE = {
    "patch": "fill", "surfc": "surf", "surface": "surf", "meshc": "mesh", "meshz": "mesh", "waterfall": "mesh",
    "contour3": "contour", "stem3": "plot3",
}  # fmt: skip


def _as_list(code: str) -> str:
    """A row that is written out, such as the limits of `axis`, as a plain list."""
    return re.sub(r"^(\w+=)?np\.array\(\[(\[[^][]*\])\](, dtype=float)?\)$", r"\1\2", code)


def _drawn(call: Call, name: str | None = None) -> Py:
    """The helper's call, with the properties at its end as keywords. Any handle that is asked for is 1."""
    start = len(call.args)
    while start >= 2 and str(call.args[start - 2].constant).lower() in _PROPERTIES.split():
        start -= 2
    named = keywords(call.args[start:], lower=True)
    args: list[Py | str] = [*call.args] if named is None else [*call.args[:start], *named]
    if not call.name.startswith(("scatter", "colormap")):
        args = [_as_list(str(arg)) for arg in args]
    code = apply(f"rt.{name or call.name}", *args).code
    if call.nargout > 1:
        return Py(f"({code},) * {call.nargout}", INTEGER, outputs=(INTEGER,) * call.nargout)
    return Py(code, INTEGER if call.nargout else NOTHING)


@builtin(
    "plot plot3 semilogx semilogy loglog line scatter scatter3 contour contourf surf mesh imagesc image imshow bar "
    "stem stairs area errorbar fill quiver pie pcolor text rectangle plotyy polar "
    "figure grid zlabel hold subplot close clf cla colorbar view daspect drawnow",
    helper=True,
    fresh=True,
)
def _draw(call: Call) -> Py:
    return _drawn(call)


@builtin("legend", helper=True, fresh=True)
def _legend(call: Call) -> Py:
    match call.args:
        case [*labels, name, place] if str(name.constant).lower() == "location":
            return with_args(call, *labels, f"location={place}").helper(INTEGER if call.nargout else NOTHING)
    return call.helper(INTEGER if call.nargout else NOTHING)


@builtin("title xlabel ylabel", helper=True, fresh=True)
def _label(call: Call) -> Py:
    match call.args:
        case [text] if isinstance(text.constant, str) and not call.nargout:
            return apply(f"plt.{call.name}", literal(plain(text.constant)), kind=NOTHING)
    return _drawn(call)


@builtin("axis xlim ylim zlim caxis colormap", arity=0, fresh=True)
def _setting(call: Call) -> Py | None:
    if not call.nargout:
        return _drawn(call) if call.args else NO_CODE
    if call.args or call.name in ("caxis", "colormap"):
        return None
    return (
        apply("rt.axis_limits", kind=ROW) if call.name == "axis" else apply("rt.get", "1", literal(call.name), kind=ROW)
    )


@builtin("set", arity=3, fresh=True)
def _set(call: Call) -> Py:
    return _drawn(call, "set_")


@builtin("xticks yticks xticklabels yticklabels", fresh=True)
def _ticks(call: Call) -> Py | None:
    if call.nargout or len(call.args) != 1:
        return None
    return apply("rt.set_", "1", f"{call.name}={_as_list(call.args[0].code)}", kind=NOTHING)


@builtin(" ".join(_ALIKE), fresh=True)
def _drawn_alike(call: Call) -> Py:
    return _drawn(call, _ALIKE[call.name])


@builtin("barh", fresh=True)
def _barh(call: Call) -> Py:
    return _drawn(with_args(call, *call.args, literal("horizontal"), literal(True)), "bar")


@builtin("jet hot cool bone copper viridis spring summer autumn winter pink turbo", arity=0, fresh=True)
def _colour_map(call: Call) -> Py:
    return with_args(call, literal(call.name), *call.args).helper(MATRIX.but(cols=3, low=0), name="colour_map")


@builtin("gca gcf axes waitbar", arity=0, fresh=True)
def _current(call: Call) -> Py:
    return literal(1) if call.nargout else NO_CODE


@builtin(
    "shading box rotate3d shg camlight light lighting material hidden zoom orient refresh pbaspect newplot "
    "clabel linkaxes datetick xtickangle ytickangle",
    arity=0,
)
def _looks_only(call: Call) -> Py | None:
    return None if call.nargout else NO_CODE


@builtin(
    "annotation comet compass ezcontour ezmesh ezplot ezsurf feather pareto plotmatrix quiver3 ribbon slice", fresh=True
)
def _left_out(call: Call) -> Py | None:
    """A picture that the runtime cannot draw must not stop the computation."""
    return None if call.nargout else apply("rt.not_drawn", literal(call.name), kind=NOTHING)


@builtin("hist", helper=True, fresh=True)
def _hist(call: Call) -> Py:
    if call.nargout:
        return call.helper(ROW.but(low=0), ROW)
    return with_args(call, *call.args, "nargout=0").helper(NOTHING)


helpers("gray hsv", MATRIX.but(cols=3, low=0), fresh=True)
helpers("fplot spy sgtitle", NOTHING, fresh=True)
helpers("get", ROW, fresh=True)
helpers("im2double rgb2gray", fresh=True)
helpers("print saveas", NOTHING, helper="savefig")
