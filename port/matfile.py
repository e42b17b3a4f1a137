"""MAT files, read into and written from the values of `port.values`."""

import warnings
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from port.values import Handle, Value, cell, is_cell, is_numeric, is_sparse, is_struct_array, map_children

# What the libraries cannot write, or would damage, is stored as a struct with one of these fields.
_HANDLE, _BYTES, _FIELDS = "octport_handle", "octport_bytes", "octport_fields"
_SHARED = "octport_shared"
_MAX_FIELD_NAME = 63


def read_mat(path: Path) -> dict[str, Value]:
    """The variables in a MAT file of any version."""
    with warnings.catch_warnings(), np.errstate(invalid="ignore"):
        # Importing mat-io sets an option that pandas has on anyway, and is warned about.
        warnings.filterwarnings("ignore", "The 'future.infer_string' option")
        from matio import load_from_mat, whosmat

        # After `save -append` the last value of a name counts, as in Octave.
        warnings.filterwarnings("ignore", "Duplicate variable name")
        # mat-io would give a damaged variable the text of its error as a value.
        warnings.filterwarnings("error", "Unreadable variable")
        try:
            found = load_from_mat(str(path), spmatrix=False)
        except UnicodeDecodeError:
            found = {name: _read_old_text(path, name) for name in whosmat(str(path))}
    variables = {name: _from_library(value) for name, value in found.items() if name != "__globals__"}
    if (shared := variables.pop(_SHARED, None)) is not None:
        return {name: _with_shared(value, shared) for name, value in variables.items()}
    return variables


def write_mat(path: Path, variables: Mapping[str, Value], *, compress: bool = True, share: bool = False) -> None:
    """Write a file that Octave loads. A number becomes a 1×1 double, and a 1-D array a column.

    With `share`, an array object that occurs several times, at any depth, is stored once. `read_mat` undoes that.
    """
    from scipy.io import savemat

    variables = _stored_once(variables) if share else variables
    with path.open("wb") as file:
        plain = {name: _to_library(value) for name, value in variables.items()}
        savemat(file, plain, long_field_names=True, do_compression=compress, oned_as="column")


def text_value(codes: NDArray[np.uint8]) -> Value:
    """Octave's characters are bytes. A row of them becomes a str, and any other array keeps one for each byte."""
    if codes.shape == (0, 0) or codes.shape[:-1] == (1,):
        return codes.tobytes().decode(errors="surrogateescape")
    return codes.astype(np.uint32).view("U1")


def _stored_once(variables: Mapping[str, Value]) -> dict[str, Value]:
    def arrays(value: Value) -> list[Value]:
        found = [value] if is_numeric(value) and value.size > 100 else []
        map_children(value, lambda item: found.extend(arrays(item)))
        return found

    def referring(value: Value) -> Value:
        return {_SHARED: places[id(value)]} if id(value) in places else map_children(value, referring)

    every = arrays(dict(variables))
    counts = Counter(map(id, every))
    repeated = {id(array): array for array in every if counts[id(array)] > 1}
    places = {key: place for place, key in enumerate(repeated, 1)}
    return referring(dict(variables)) | ({_SHARED: cell(list(repeated.values()))} if repeated else {})


def _with_shared(value: Value, shared: Value) -> Value:
    if isinstance(value, dict) and _SHARED in value:
        return shared.flat[int(value[_SHARED].item()) - 1]
    return map_children(value, lambda item: _with_shared(item, shared))


def _read_old_text(path: Path, name: str) -> Any:
    """mat-io refuses text that is not UTF-8, as in Latin-1 files. SciPy reads it."""
    from matio import load_from_mat
    from scipy.io import loadmat

    try:
        return load_from_mat(str(path), variable_names=[name], spmatrix=False)[name]
    except UnicodeDecodeError:
        return loadmat(path, variable_names=[name], mat_dtype=True, uint16_codec="latin-1")[name]


def _from_library(value: Any) -> Value:
    if is_numeric(value):
        return value if value.dtype.isnative else value.astype(value.dtype.newbyteorder("="))
    if is_sparse(value):
        from scipy.sparse import csc_array

        matrix = csc_array(value)
        matrix.check_format()
        return matrix
    if type(value).__name__ == "EmptyMatStruct":
        return {} if value.size == 1 else np.empty(value.shape, dtype=[])
    if type(value).__name__ == "MatlabCanonicalEmpty":
        return np.empty((0, 0))
    if isinstance(value, np.ndarray) and value.dtype.kind == "U":
        return _from_rows(value)
    if is_struct_array(value) and value.shape == (1, 1):
        return _untagged({name: _from_library(value[name][0, 0]) for name in value.dtype.names})
    return map_children(value, _from_library)


def _from_rows(rows: NDArray[np.str_]) -> Value:
    """The libraries give one string for each row of a char array."""
    # NumPy drops trailing NULs from a string, and keeps only its width.
    width = rows.itemsize // 4
    if rows.size <= 1:
        return text.ljust(width, "\0") if (text := "".join(rows.flat)) else ""
    encoded = np.strings.encode(rows, errors="surrogateescape")
    encoded = encoded.astype(f"S{max(width, encoded.itemsize)}")
    codes = encoded.reshape(-1).view(np.uint8).reshape(*rows.shape, -1)
    return text_value(np.moveaxis(codes if codes.any() else codes[..., :0], -1, 1))


def _untagged(fields: dict[str, Value]) -> Value:
    if _HANDLE in fields:
        return Handle(fields[_HANDLE], fields["workspace"])
    if _BYTES in fields:
        return text_value(fields[_BYTES])
    if _FIELDS in fields:
        return dict(zip(fields[_FIELDS].flat, fields["values"].flat, strict=True))
    return fields


def _to_library(value: Value) -> Any:
    if isinstance(value, Handle):
        return _to_library({_HANDLE: value.text, "workspace": value.workspace})
    if isinstance(value, int) and not isinstance(value, bool):
        return float(value)
    if isinstance(value, str):
        return _to_rows(np.frombuffer(value.encode(errors="surrogateescape"), np.uint8)[np.newaxis]) if value else ""
    if isinstance(value, np.ndarray) and value.dtype == "U1":
        return _to_rows(np.atleast_2d(value).view(np.uint32).astype(np.uint8))
    if isinstance(value, dict) and not all(map(_is_plain_name, value)):
        return _to_library({_FIELDS: cell(list(value)), "values": cell(list(value.values()))})
    if is_struct_array(value) and not value.dtype.names:
        return {}
    if isinstance(value, dict) or is_cell(value) or is_struct_array(value):
        return map_children(value, _to_library)
    return value


def _to_rows(codes: NDArray[np.uint8]) -> Any:
    """As bytes, because SciPy states a str's length in characters and Octave then cuts it short."""
    if codes.size and codes.all() and codes.ndim == 2:
        rows = np.ascontiguousarray(codes).view(f"S{codes.shape[1]}")[:, 0]
        if all(row == row.decode(errors="ignore").encode() for row in rows.tolist()):
            return rows
    return {_BYTES: codes}


def _is_plain_name(name: str) -> bool:
    return name.isascii() and name[:1].isalpha() and len(name) <= _MAX_FIELD_NAME
