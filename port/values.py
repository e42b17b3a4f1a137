"""How Octave's values look in Python. Loading, the harness, recording and translated code all share this.

| Octave                    | Python                                                         |
|---------------------------|----------------------------------------------------------------|
| numeric or logical array  | ndarray of 2 or more dimensions, with the class as its dtype   |
| char row, or 0×0 char     | str                                                            |
| other char array          | ndarray of dtype U1                                            |
| sparse matrix             | scipy.sparse.csc_array                                         |
| cell array                | ndarray of dtype object                                        |
| 1×1 struct                | dict                                                           |
| other struct array        | structured ndarray whose fields have dtype object              |
| function handle           | Handle                                                         |
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Value: TypeAlias = Any


@dataclass(frozen=True)
class Handle:
    """A function handle: its `func2str` text, and the variables that it captured."""

    text: str
    workspace: dict[str, Value] = field(default_factory=dict)


def cell(items: Sequence[Value], shape: tuple[int, ...] | None = None) -> NDArray[np.object_]:
    """A cell array of `items` in column order: a row, unless `shape` is given."""
    return np.fromiter(items, dtype=object, count=len(items)).reshape(shape or (1, len(items)), order="F")


def is_cell(value: Value) -> bool:
    return isinstance(value, np.ndarray) and value.dtype == object


def is_struct_array(value: Value) -> bool:
    return isinstance(value, np.ndarray) and value.dtype.names is not None


def is_numeric(value: Value) -> bool:
    """True for a dense numeric or logical array."""
    return isinstance(value, np.ndarray) and value.dtype.kind in "biufc"


def is_real(value: Value) -> bool:
    """True for a dense array of real doubles or singles."""
    return isinstance(value, np.ndarray) and value.dtype.kind == "f"


def is_sparse(value: Value) -> bool:
    # Asked by duck typing, so that this module needs no SciPy.
    return hasattr(value, "tocsc")


def map_children(value: Value, change: Callable[[Value], Value]) -> Value:
    """A copy of a cell, struct or handle with `change` applied to each member. Other values come back as they are."""
    if isinstance(value, dict):
        return {name: change(item) for name, item in value.items()}
    if isinstance(value, Handle):
        return Handle(value.text, map_children(value.workspace, change))
    if is_cell(value):
        return cell([change(item) for item in value.ravel(order="F")], value.shape)
    if is_struct_array(value):
        changed = np.empty(value.shape, dtype=[(name, object) for name in value.dtype.names])
        for name in value.dtype.names:
            changed[name] = map_children(value[name].astype(object), change)
        return changed
    return value
