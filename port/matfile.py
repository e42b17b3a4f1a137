"""MAT files, read into and written from the values of `port.values`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from port.values import Handle, Value, is_cell, is_numeric, is_sparse, is_struct_array, map_children

# No library writes function handles, so one is stored as a struct with this field.
_HANDLE = "octport_handle"


def read_mat(path: Path) -> dict[str, Value]:
    """The variables in a MAT file of any version."""
    from matio import load_from_mat

    found = load_from_mat(str(path))
    return {name: _from_library(value) for name, value in found.items() if not name.startswith("__")}


def write_mat(path: Path, variables: Mapping[str, Value], *, compress: bool = True) -> None:
    """Write a file that Octave loads. A number becomes a 1×1 double, and a 1-D array a column."""
    from scipy.io import savemat

    with path.open("wb") as file:
        plain = {name: _to_library(value) for name, value in variables.items()}
        savemat(file, plain, long_field_names=True, do_compression=compress, oned_as="column")


def _from_library(value: Any) -> Value:
    if is_numeric(value):
        return value
    if is_sparse(value):
        from scipy.sparse import csc_array

        return csc_array(value)
    if type(value).__name__ == "EmptyMatStruct":
        return {}
    if isinstance(value, np.ndarray) and value.dtype.kind == "U":
        if value.size <= 1:
            return str(value.item()) if value.size else ""
        return np.ascontiguousarray(value).view("U1").reshape(*value.shape, -1)
    if is_struct_array(value) and value.shape == (1, 1):
        fields = {name: _from_library(value[name][0, 0]) for name in value.dtype.names}
        return Handle(fields[_HANDLE], fields["workspace"]) if _HANDLE in fields else fields
    return map_children(value, _from_library)


def _to_library(value: Value) -> Any:
    if isinstance(value, Handle):
        return _to_library({_HANDLE: value.text, "workspace": value.workspace})
    if isinstance(value, int) and not isinstance(value, bool):
        return float(value)
    if isinstance(value, dict) or is_cell(value) or is_struct_array(value):
        return map_children(value, _to_library)
    return value
