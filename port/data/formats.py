"""Tell a data file's format from its first bytes. Its name is no guide: Octave saves text under `.mat`."""

import re
import struct
from enum import Enum

HEAD_BYTES = 2**16


class Format(Enum):
    MAT = "MAT"
    TEXT = "Octave text"
    HDF5 = "HDF5"
    BINARY = "Octave binary"
    TABLE = "table"


_TEXT = re.compile(rb"[#%] *name:.*\n[#%] *type:|\A# Created by Octave.*\n(?:\s*\Z|# name:)")
_NOT_DATA = {
    b"PK\x03\x04": "this is a ZIP archive or a spreadsheet's workbook. Unpack it, or save the sheet as CSV",
    b"\xd0\xcf\x11\xe0": "this is an Excel workbook. Save the sheet as CSV",
    b"version https://git-lfs": "this is a Git LFS pointer, not the data. Run `git lfs pull`",
}


def identify(head: bytes) -> Format:
    if head[124:128] in (b"\0\1IM", b"\1\0MI", b"\0\2IM", b"\2\0MI") or _is_mat4(head):
        return Format.MAT
    if re.match(rb"MATLAB \d\.\d MAT-file", head):
        raise ValueError("the header of this MAT file is damaged or cut off")
    if head.startswith(b"\x89HDF\r\n\x1a\n"):
        return Format.HDF5
    if head.startswith((b"Octave-1-L", b"Octave-1-B")):
        return Format.BINARY
    if _TEXT.search(head):
        return Format.TEXT
    for start, cause in _NOT_DATA.items():
        if head.startswith(start):
            raise ValueError(cause)
    return Format.TABLE


def _is_mat4(head: bytes) -> bool:
    """Version 4 has no signature, only a first matrix with a plausible header and name."""
    for order in "<>" if len(head) > 20 else "":
        kind, _rows, _columns, imaginary, length = struct.unpack_from(f"{order}5I", head)
        if kind < 1053 and imaginary < 2 and re.fullmatch(rb"\w+\0", head[20 : 20 + length]):
            return True
    return False
