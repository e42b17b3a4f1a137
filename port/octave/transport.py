"""Values on their way to and from Octave. What a MAT file would damage travels as a tagged struct.

`octport_pack.m` and `octport_unpack.m` are the other half.
"""

from dataclasses import dataclass

import numpy as np

from port.matfile import text_value
from port.values import Handle, Value, is_numeric, is_sparse, map_children


@dataclass(frozen=True)
class Opaque:
    """An Octave object, such as a containers.Map, of which only the class comes back."""

    class_name: str


def pack(value: Value) -> Value:
    if is_numeric(value):
        return value
    if isinstance(value, str):
        # Octave's characters are bytes.
        codes = np.frombuffer(value.encode(errors="surrogateescape"), np.uint8)
        return {"octport_text": codes.reshape(min(codes.size, 1), codes.size)}
    if isinstance(value, np.ndarray) and value.dtype.kind == "U":
        return {"octport_text": value.view(np.uint32).astype(np.uint8)}
    if isinstance(value, Handle):
        return pack({"octport_function": value.text, "workspace": value.workspace})
    if is_sparse(value) and value.dtype == bool:
        return {"octport_mask": value.astype(float)}
    return map_children(value, pack)


def unpack(value: Value) -> Value:
    if is_numeric(value):
        return value
    value = map_children(value, unpack)
    if isinstance(value, dict):
        match value:
            case {"octport_text": codes}:
                return text_value(codes)
            case {"octport_mask": mask}:
                return mask.astype(bool)
            case {"octport_function": text, "workspace": workspace}:
                return Handle(text, workspace)
            case {"octport_object": class_name}:
                return Opaque(class_name)
    return value
