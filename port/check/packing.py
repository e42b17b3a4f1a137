"""Values as JSON beside one block of bytes, in which equal arrays are stored once."""

import hashlib
import json
from math import prod
from typing import Any

import numpy as np

from port.octave.transport import Opaque
from port.values import Handle, Value, cell, is_cell, is_sparse, is_struct_array


class Packer:
    def __init__(self) -> None:
        self.block = bytearray()
        self._offsets: dict[bytes, int] = {}

    def pack(self, value: Value) -> Any:
        """Text and plain numbers stand for themselves. Anything else is a list that starts with its kind."""
        if value is None or isinstance(value, str | int):
            return value
        if isinstance(value, float):
            return ["float", value.hex()]
        if isinstance(value, list | tuple):
            return ["list", *map(self.pack, value)]
        if isinstance(value, dict):
            return {name: self.pack(item) for name, item in value.items()}
        if isinstance(value, Handle):
            return ["handle", value.text, self.pack(value.workspace)]
        if isinstance(value, Opaque):
            return ["object", value.class_name]
        if is_sparse(value):
            return ["sparse", list(map(int, value.shape)), *map(self.pack, (value.data, value.indices, value.indptr))]
        if is_cell(value):
            return ["cell", value.shape, *map(self.pack, value.ravel("F"))]
        if is_struct_array(value):
            return ["structs", value.shape, {name: self.pack(value[name]) for name in value.dtype.names}]
        little = value.astype(value.dtype.newbyteorder("<"), copy=False)
        return ["array", little.dtype.str, value.shape, self._store(little)]

    def _store(self, array: Value) -> int | str:
        content = array.tobytes("F")
        key = hashlib.sha256(content).digest()
        if key not in self._offsets:
            self._offsets[key] = len(self.block)
            self.block += content
        return self._offsets[key]


class Hasher(Packer):
    """Gives digests of values. The values must outlive it, since it hashes each array object once."""

    def __init__(self) -> None:
        super().__init__()
        self._seen: dict[int, tuple[Value, str]] = {}

    def _store(self, array: Value) -> str:
        if id(array) not in self._seen:
            self._seen[id(array)] = array, hashlib.sha256(array.tobytes("F")).hexdigest()
        return self._seen[id(array)][1]

    def digest(self, value: Value) -> str:
        return hashlib.sha256(json.dumps(self.pack(value)).encode()).hexdigest()


def unpack(packed: Any, block: bytes) -> Value:
    match packed:
        case ["array", dtype, shape, offset]:
            return np.frombuffer(block, dtype, prod(shape), offset).reshape(shape, order="F")
        case ["float", digits]:
            return float.fromhex(digits)
        case ["list", *items]:
            return [unpack(item, block) for item in items]
        case dict():
            return {name: unpack(item, block) for name, item in packed.items()}
        case ["handle", text, workspace]:
            return Handle(text, unpack(workspace, block))
        case ["object", class_name]:
            return Opaque(class_name)
        case ["sparse", shape, *parts]:
            from scipy.sparse import csc_array

            return csc_array(tuple(unpack(part, block) for part in parts), shape=shape, copy=True)
        case ["cell", shape, *items]:
            return cell([unpack(item, block) for item in items], tuple(shape))
        case ["structs", shape, fields]:
            structs = np.empty(shape, dtype=[(name, object) for name in fields])
            for name, members in fields.items():
                structs[name] = unpack(members, block)
            return structs
    return packed
