"""From recorded values to kinds, and from those to the guards that make them safe to rely on.

Only a value's class is kept, whether it is a scalar, a row, a column or a matrix, and whether a scalar is whole.
"""

from collections.abc import Iterable
from functools import reduce

import numpy as np

from port.translate.code import Py
from port.translate.kinds import (
    ANY,
    BOOL,
    CELL,
    FLOAT,
    HANDLE,
    INTEGER,
    MATRIX,
    NUMBER,
    NUMERIC,
    STRUCT,
    TEXT,
    Class,
    Form,
    Kind,
    array,
    doubted,
    join,
)
from port.values import Handle, Value, is_cell, is_numeric

PLURAL = {f"as_{name}": f"as_{name}s" for name in ("scalar", "integer", "column", "row")} | {"as_matrix": "as_matrices"}
_ITEMS_LOOKED_AT = 50


def is_blank(value: Value) -> bool:
    return is_numeric(value) and value.shape == (0, 0)


def kind_of(value: Value) -> Kind:
    if isinstance(value, str):
        return TEXT
    if isinstance(value, Handle):
        return HANDLE
    if isinstance(value, dict):
        return STRUCT.but(members=tuple((name, doubted(kind_of_all([item]))) for name, item in value.items()))
    if is_cell(value) and value.ndim == 2:
        return CELL.but(members=(("", doubted(kind_of_all(value.flat[:_ITEMS_LOOKED_AT]))),))
    values = np.atleast_2d(value) if isinstance(value, int | float | np.generic) else value
    if not is_numeric(values) or values.ndim != 2 or values.dtype not in (float, np.int64, bool):
        return ANY
    one = BOOL if values.dtype == bool else NUMBER
    if values.size == 1:
        return one.but(whole=one is NUMBER and float(values.item()).is_integer())
    rows, cols = (1 if size == 1 else None for size in values.shape)
    return array(rows, cols, of=one).but(filled=True)


def kind_of_all(values: Iterable[Value]) -> Kind:
    """What these values have in common. `[]` says nothing about the others."""
    return common([kind_of(value) for value in values if not is_blank(value)])


def common(kinds: list[Kind]) -> Kind:
    """Like `join`, but logicals that are mixed with doubles count as doubles, since the guard converts them."""
    if any(kind.is_double for kind in kinds):
        kinds = [kind.but(cls=Class.DOUBLE) if kind.is_logical else kind for kind in kinds]
    return reduce(join, kinds) if kinds else ANY


def guard_for(seen: Kind, whole: bool = False) -> tuple[str, Kind] | None:
    """The guard for values like this, and the kind that it proves. `whole` asks for an int where one was seen."""
    if seen.is_text:
        return "as_text", TEXT
    if seen.cls is Class.STRUCT and seen.form is Form.SCALAR:
        return "as_struct", doubted(seen).expected or STRUCT
    if seen.cls is Class.CELL and seen.form is Form.ARRAY:
        return "as_cell", CELL.but(members=seen.members)
    if seen.is_logical and seen.is_array:
        return "as_mask", array(of=BOOL).but(filled=seen.filled)
    if not seen.is_double:
        return None
    if seen.is_scalar:
        return ("as_integer", INTEGER) if whole and seen.whole else ("as_scalar", FLOAT)
    if seen.cols == 1:
        return "as_column", MATRIX.but(cols=1, filled=seen.filled)
    if seen.rows == 1:
        return "as_row", MATRIX.but(rows=1, filled=seen.filled)
    return ("as_matrix", MATRIX.but(filled=seen.filled)) if seen.is_array else ("as_numeric", NUMERIC.but(numpy=True))


def confirm(value: Py, whole: bool = False) -> Py:
    """The value behind a guard, if it is expected to be of some kind but not proven to be."""
    guard = guard_for(value.kind.expected, whole) if value.kind.expected and not value.spread else None
    return Py(f"rt.{guard[0]}({value})", guard[1], shares=value.shares) if guard else value
