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
_COMPLEX = 0x800
_COMPOSITE = {_CELL, _STRUCT, _OBJECT, _SPARSE, _FUNCTION, _OPAQUE}
# Enough for the flags, size, name and data tag of a plain array, whose numbers need no look.
_START_BYTES = 1024


def check_mat(path: Path) -> None:
    with path.open("rb") as file:
        header = file.read(_HEADER_BYTES)
        if header[124:] in (b"\0\2IM", b"\2\0MI"):
            _check_hdf5(path)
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
            if stated and struct.unpack_from(f"{order}I", start, 16)[0] & 0xFF in _COMPOSITE:
                file.seek(following - size)
                start = _content(file, kind, size, stated + 8, order)
            _check_array(memoryview(start)[8:], stated, order, 0)
            file.seek(following)


def _check_hdf5(path: Path) -> None:
    """Version 7.3 may state a size that is far beyond the file's own."""
    import h5py

    sizes = []
    with h5py.File(path, "r") as file:
        file.visititems(lambda _, node: sizes.append(getattr(node, "nbytes", 0)))
    limits.check_bytes(sum(sizes))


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
    if stated:
        # The imaginary part of a large array lies beyond what was read.
        _check_parts(parts, len(parts) + (place + 8 <= stated), members, order)


def _check_parts(parts: list[memoryview], count: int, members: int, order: str) -> None:
    """An array is its flags, size and name, then what its class calls for."""
    [flags] = struct.unpack_from(f"{order}I", parts[0])
    array_class, imaginary = flags & 0xFF, bool(flags & _COMPLEX)
    if array_class in (_FUNCTION, _OPAQUE):
        return
    shape = struct.unpack(f"{order}{len(parts[1]) // 4}i", parts[1])
    if array_class == _SPARSE:
        sound = not members and count == 6 + imaginary
    elif array_class == _UINT8 and count == 6:
        raise limits.Unreadable(
            "Octave writes a sparse logical matrix to a MAT file in a way that not even Octave loads. "
            "Save it as double, or with -text"
        )
    elif array_class in (_STRUCT, _OBJECT):
        fields = len(parts[-1]) // max(struct.unpack(f"{order}i", parts[-2])[0], 1)
        sound = members == prod(limits.checked_shape(shape)) * fields
    elif array_class == _CELL:
        sound = count == 3 and members == prod(limits.checked_shape(shape))
    else:
        sound = not members and bool(limits.checked_shape(shape)) and count == 4 + imaginary
    if not sound:
        raise ValueError("a variable lacks some of its parts")
