"""Look a MAT file over before a library reads it. Their compiled readers crash on deep nesting and on bad tags."""

import struct
import zlib
from math import prod
from pathlib import Path
from typing import IO

from port.data import limits

_HEADER_BYTES = 128
_MATRIX, _COMPRESSED = 14, 15
_DATA_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}
_CELL, _STRUCT, _OBJECT, _SPARSE, _UINT8, _FUNCTION, _OPAQUE = 1, 2, 3, 5, 9, 16, 17
_CONTAINERS = {_CELL, _STRUCT, _OBJECT, _FUNCTION, _OPAQUE}
# Enough for the flags, size, name and data tag of a plain array, whose numbers need no look.
_START_BYTES = 1024


def check_mat(path: Path) -> None:
    with path.open("rb") as file:
        header = file.read(_HEADER_BYTES)
        if header[124:] not in (b"\0\1IM", b"\1\0MI"):
            return
        order = "<" if header.endswith(b"IM") else ">"
        end, total = path.stat().st_size, 0
        while file.tell() < end:
            kind, size = struct.unpack(f"{order}II", file.read(8))
            following = file.tell() + size
            if following > end:
                raise ValueError(f"it lacks its last {following - end:,} bytes or more")
            start = _content(file, kind, size, _START_BYTES, order)
            stated = struct.unpack_from(f"{order}I", start, 4)[0]
            limits.check_bytes(total := total + stated)
            if stated and struct.unpack_from(f"{order}I", start, 16)[0] & 0xFF in _CONTAINERS:
                file.seek(following - size)
                start = _content(file, kind, size, stated + 8, order)
            _check_array(memoryview(start)[8:], stated, order, 0)
            file.seek(following)


def _content(file: IO[bytes], kind: int, size: int, most: int, order: str) -> bytes:
    """The first `most` bytes of a variable, from its tag on."""
    if kind == _COMPRESSED:
        return zlib.decompressobj().decompress(file.read(min(size, 2 * most)), most)
    if kind != _MATRIX:
        raise ValueError("a variable has a bad tag")
    return struct.pack(f"{order}II", kind, size) + file.read(min(size, most))


def _check_array(content: memoryview, stated: int, order: str, depth: int) -> None:
    limits.check_depth(depth)
    parts: list[memoryview] = []
    place = members = 0
    while place + 8 <= min(len(content), stated):
        kind, size = struct.unpack_from(f"{order}II", content, place)
        # A small element packs its size and up to four bytes into the tag.
        kind, size, skip = (kind & 0xFFFF, kind >> 16, 4) if kind >> 16 else (kind, size, 8)
        part = content[place + skip : place + skip + size]
        if place + size > stated or not (kind == _MATRIX or kind in _DATA_TYPES):
            raise ValueError("a variable has a bad tag")
        if kind == _MATRIX:
            members += 1
            _check_array(part, size, order, depth + 1)
        else:
            parts.append(part)
        place += (skip + size + 7) // 8 * 8
    if not parts or (array_class := struct.unpack_from(f"{order}I", parts[0])[0] & 0xFF) == _OPAQUE:
        return
    shape = struct.unpack(f"{order}{len(parts[1]) // 4}i", parts[1])
    if array_class != _SPARSE:
        limits.checked_shape(shape)
    if array_class == _CELL and members != prod(shape):
        raise ValueError("a cell array has another size than it states")
    if array_class == _UINT8 and len(parts) == 6:
        raise limits.Unreadable(
            "Octave writes a sparse logical matrix to a MAT file in a way that not even Octave loads. "
            "Save it as double, or with -text"
        )
