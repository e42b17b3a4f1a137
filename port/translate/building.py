"""Matrices, cell arrays and ranges, as written in brackets and with colons."""

import math
from collections.abc import Sequence
from functools import reduce

from port.translate.assumptions import confirm
from port.translate.code import Binds, Py, apply, literal
from port.translate.kinds import ANY, CELL, ROW, TEXT, UNSEEN, Class, Form, Kind, Size, array, doubted, join
from port.translate.table import Call, builtin

EMPTY = Py("np.zeros((0, 0))", array(0, 0).but(low=1))


def _listed(items: Sequence[Py]) -> str:
    return f"[{', '.join(map(str, items))}]"


def _elements(items: Sequence[Py]) -> Kind:
    """What the elements of numeric parts have in common."""
    kinds = [item.kind for item in items]
    cls = Class.LOGICAL if all(kind.is_logical for kind in kinds) else Class.DOUBLE
    return Kind(cls, real=all(kind.real for kind in kinds), low=min(kind.low for kind in kinds))


def matrix(rows: Sequence[Sequence[Py]]) -> Py:
    items = [item for row in rows for item in row]
    if not items:
        return EMPTY
    if any(item.kind.is_numeric for item in items):
        rows = [[confirm(item) if (item.kind.expected or ANY).is_numeric else item for item in row] for row in rows]
        items = [item for row in rows for item in row]
    numbers = all(item.kind.is_scalar and item.kind.real for item in items)
    if numbers and len(items) > 1 and len({len(row) for row in rows}) == 1:
        kind = array(len(rows), len(rows[0]), of=_elements(items))
        floats = any(item.kind.is_double and (item.kind.numpy or isinstance(item.constant, float)) for item in items)
        dtype = "" if floats or kind.is_logical else ", dtype=float"
        return Py(f"np.array([{', '.join(map(_listed, rows))}]{dtype})", kind)
    return concatenation(0, [concatenation(1, row) for row in rows])


def concatenation(axis: int, items: Sequence[Py]) -> Py:
    if len(items) == 1 and not items[0].spread:
        return items[0]
    kinds = [item.kind for item in items]
    helper = "rt.horzcat" if axis else "rt.vertcat"
    shares = frozenset().union(*(item.shares for item in items if not item.kind.is_numeric))
    if axis and all(kind.is_text for kind in kinds):
        return _joined_text(items)
    if not all(kind.is_numeric for kind in kinds):
        text = axis and all(kind.is_text or kind.is_scalar or kind.is_row for kind in kinds)
        cells = any(kind.cls is Class.CELL for kind in kinds) and all(kind.cls for kind in kinds)
        flat = all(kind.form is not Form.ANY for kind in kinds)
        return apply(helper, *items, kind=TEXT if text else CELL if cells and flat else ANY).but(shares=shares)

    along = [kind.cols if axis else kind.rows for kind in kinds]
    across = [kind.rows if axis else kind.cols for kind in kinds]
    total: Size = sum(size for size in along if isinstance(size, int)) if set(map(type, along)) == {int} else None
    # NumPy raises where Octave would leave out an empty part, so it gets only parts that are meant to be there.
    solid = [
        kind.filled or (isinstance(kind.rows, int) and isinstance(kind.cols, int) and kind.rows * kind.cols)
        for kind in kinds
    ]
    stackable = all(kind.is_array or (kind.is_scalar and not axis) for kind in kinds)
    plain = stackable and all(solid) and any(kind.is_array and kind.is_double for kind in kinds)
    width: Size
    if len(set(across)) == 1 or any(kind.is_scalar for kind in kinds):
        width = 1 if 1 in across else across[0]
    else:
        width = (1 if 1 in across else across[0]) if plain else None
    kind = array(*((width, total) if axis else (total, width)), of=_elements(items))
    kind = kind.but(filled=any(part.filled for part in kinds))
    if not plain:
        return apply(
            helper, *items, kind=kind if len(set(across)) == 1 else kind.but(**{"cols" if axis else "rows": None})
        )
    return Py(f"np.{'hstack' if axis else 'vstack'}({_listed(items)})", kind)


def _joined_text(items: Sequence[Py]) -> Py:
    code = " + ".join(item.within(Binds.SUM) for item in items)
    texts = [item.constant for item in items if isinstance(item.constant, str)]
    if len(texts) < len(items):
        return Py(code, TEXT, Binds.SUM)
    # Adjacent literals keep the line breaks that the author chose, if they are too long for one line.
    return literal("".join(texts)).but(
        code=" ".join(item.code for item in items), binds=Binds.SUM, escapes=any(item.escapes for item in items)
    )


def cell_array(rows: Sequence[Sequence[Py]]) -> Py:
    items = [item for row in rows for item in row]
    kind = CELL.but(members=(("", reduce(join, (doubted(item.kind) for item in items), UNSEEN)),))
    if items and not any(item.spread for item in items):
        kind = kind.but(rows=len(rows), cols=len(rows[0]))
    shares = frozenset().union(*(item.shares for item in items))
    return apply("rt.cell_array", *map(_listed, rows), kind=kind).but(shares=shares)


def lowest(bounds: Sequence[Py]) -> float:
    """The lower bound of a range's elements."""
    step = bounds[1].kind if len(bounds) == 3 else literal(1).kind
    falls = isinstance(step.high, int) and step.high < 0
    return bounds[0].kind.low if step.low >= 0 else bounds[-1].kind.low if falls else -math.inf


def range_row(bounds: Sequence[Py]) -> Py:
    """`first:last` or `first:step:last`, as a value."""
    if not all(bound.kind.is_numeric for bound in bounds):
        return apply("rt.colon", *bounds, kind=doubted(ROW) if bounds[0].kind.is_numeric else ANY)
    counts_up = len(bounds) == 2 and bounds[0].constant == 1 and bounds[1].kind.low >= 0
    return apply(
        "rt.colon",
        *bounds,
        kind=ROW.but(cols=bounds[1].kind.equals if counts_up else None, low=lowest(bounds), filled=True),
    )


@builtin("horzcat vertcat", helper=True)
def _concatenate(call: Call) -> Py | None:
    return concatenation(call.name == "horzcat", call.args) if call.args else None


@builtin("colon", helper=True, fresh=True)
def _colon(call: Call) -> Py | None:
    return range_row(call.args) if len(call.args) in (2, 3) else None
