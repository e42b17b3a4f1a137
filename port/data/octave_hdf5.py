"""Read what Octave's `save -hdf5` writes: a group for each variable, with its `type` and its transposed `value`."""

from pathlib import Path
from typing import IO, Any

import h5py
import numpy as np
from numpy.typing import NDArray

from port.data import limits
from port.data.octave_types import RANGES, STRINGS, expand_range, numeric_dtype, struct_value
from port.matfile import text_value
from port.values import Handle, Value, cell


def read_octave_hdf5(source: Path | IO[bytes]) -> dict[str, Value]:
    with h5py.File(source, "r") as file:
        return _Reader().members(file, 0)


class _Reader:
    def __init__(self) -> None:
        self.seen: set[Any] = set()
        self.size = 0

    def members(self, group: Any, depth: int) -> dict[str, Value]:
        limits.check_depth(depth)
        return {name: self._value(_child(group, name), depth) for name in group}

    def _value(self, node: Any, depth: int) -> Value:
        # Octave loads other programs' datasets and groups too, as matrices and structs.
        if isinstance(node, h5py.Dataset):
            return self._array(node)
        if node.id in self.seen:
            raise ValueError(f"the group {node.name} is linked more than once")
        self.seen.add(node.id)
        if "OCTAVE_NEW_FORMAT" not in node.attrs and set(node) != {"type", "value"}:
            return self.members(node, depth + 1)
        kind, value = _text(node, "type"), _child(node, "value")
        if "OCTAVE_EMPTY_MATRIX" in node.attrs:
            return _empty(kind, limits.checked_shape(self._array(value).ravel().tolist()))
        if kind in STRINGS:
            return text_value(self._array(value).astype(np.uint8))
        if kind in RANGES:
            count = value.attrs.get("OCTAVE_RANGE_NELEM")
            base, limit, step, *backwards = self._array(value).item()
            values = expand_range(base, limit, step, None if count is None else int(count))
            return values[:, ::-1] if any(backwards) else values
        if kind == "cell":
            items = self.members(value, depth + 1)
            shape = limits.checked_shape(items.pop("dims").ravel()[::-1].tolist())
            return cell([items[name] for name in sorted(items, key=lambda name: int(name[1:]))], shape)
        if kind in ("struct", "scalar struct"):
            fields = self.members(value, depth + 1)
            return struct_value(fields) if kind == "struct" else fields
        if kind == "function handle":
            captured = self.members(_child(value, "symbol table"), depth + 1) if "symbol table" in value else {}
            return Handle(_text(value, "fcn" if "fcn" in value else "nm"), captured)
        dtype = numeric_dtype(kind)
        if dtype == np.complex64:
            raise limits.Unreadable("Octave loses the values of complex singles in HDF5. Save them with -v7 or -text")
        if "sparse" in kind:
            return self._sparse(value, dtype)
        return self._array(value).astype(dtype, copy=False)

    def _array(self, dataset: Any) -> NDArray[Any]:
        if dataset.external or dataset.is_virtual:
            raise ValueError(f"{dataset.name} is stored in another file")
        shape = limits.checked_shape((*dataset.shape[::-1], 1, 1)[: max(dataset.ndim, 2)])
        self.size += dataset.nbytes
        limits.check_bytes(self.size)
        array = np.asarray(dataset[()]).T.reshape(shape)
        if array.dtype.names != ("real", "imag"):
            return array
        joined = array["real"].astype(np.result_type(array["real"], np.complex64))
        joined.imag = array["imag"]
        return joined

    def _sparse(self, group: Any, dtype: np.dtype[Any]) -> Value:
        from scipy.sparse import csc_array

        data, rows, starts, nr, nc = (
            self._array(_child(group, name)).ravel() for name in ("data", "ridx", "cidx", "nr", "nc")
        )
        matrix = csc_array((data.astype(dtype), rows, starts), shape=(nr[0], nc[0]))
        matrix.check_format()
        return matrix


def _child(group: Any, name: str) -> Any:
    if isinstance(group.get(name, getlink=True), h5py.ExternalLink):
        raise ValueError(f"{name} is stored in another file")
    return group[name]


def _text(group: Any, name: str) -> str:
    return _child(group, name)[()].decode()


def _empty(kind: str, shape: tuple[int, ...]) -> Value:
    if all(shape):
        raise ValueError("an array that is marked as empty has elements")
    if kind in STRINGS:
        return text_value(np.empty(shape, np.uint8))
    if "sparse" in kind:
        from scipy.sparse import csc_array

        return csc_array(shape, dtype=numeric_dtype(kind))
    return np.empty(shape, object if kind == "cell" else numeric_dtype(kind))
