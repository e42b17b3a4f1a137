"""Printing, and files by number: 0, 1 and 2 are the standard streams, and `fopen` gives the others."""

import atexit
import math
import sys
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import IO

import numpy as np

from port.runtime.classes import saturate
from port.runtime.core import DTYPES, floats, is_text, numbers, outputs, text_of, tidy, whole
from port.runtime.errors import NotCoveredError, OctaveError
from port.runtime.formatting import sprintf
from port.runtime.scanning import arranged, decoded, encoded, scan
from port.values import Value

_ORDERS = {"native": "=", "n": "=", "ieee-le": "<", "l": "<", "ieee-be": ">", "b": ">"}
_PRECISIONS = {
    "uchar": "u1", "unsigned char": "u1", "char": "u1", "schar": "i1", "signed char": "i1", "short": "i2",
    "ushort": "u2", "int": "i4", "uint": "u4", "unsigned int": "u4", "float": "f4", "single": "f4", "double": "f8",
    **{name: name for name in ("float32", "float64", "int64", *DTYPES) if name[-1].isdigit()},
}  # fmt: skip


@dataclass
class _File:
    stream: IO[bytes]
    order: str
    ended: bool = False  # a read has run into the end
    content: bytes | None = None  # all of it, once it has been scanned


_files: dict[int, _File] = {}


def located(name: Value, *suffixes: str) -> Path:
    """A file to read. As in Octave, one that is not in the current folder is looked for on the path."""
    path = Path(text_of(name)).expanduser()
    places = (Path(folder, f"{path}{suffix}") for folder in ("", *sys.path) for suffix in ("", *suffixes))
    return next(filter(Path.is_file, places), path)


def fopen(name: Value, mode: Value = "r", order: Value = "native", *, nargout: int = 1) -> Value:
    """The number of the opened file, or −1 and the reason."""
    mode = text_of(mode).lower().replace("t", "").replace("b", "")
    if mode.rstrip("+") not in ("r", "w", "a"):
        raise NotCoveredError(f"fopen with the mode {mode!r}")
    try:
        stream = (located(name) if mode == "r" else Path(text_of(name))).open(mode + "b")
    except OSError as error:
        return outputs(nargout, -1, error.strerror)
    number = next(number for number in count(3) if number not in _files)
    _files[number] = _File(stream, _ORDERS[text_of(order)])
    return outputs(nargout, number, "")


def _file(number: Value) -> _File:
    if whole(number) not in _files:
        raise OctaveError(f"invalid stream number = {whole(number)}")
    return _files[whole(number)]


@atexit.register
def fclose(number: Value = "all") -> int:
    """Close a file, or "all" of them."""
    for one in list(_files) if is_text(number) else [whole(number)]:
        _file(one).stream.close()
        del _files[one]
    return 0


def fputs(number: Value, text: Value) -> int:
    """Write `text` as it is."""
    if whole(number) in (1, 2):
        (sys.stdout if number == 1 else sys.stderr).write(text_of(text))
    else:
        file = _file(number)
        file.stream.write(encoded(text))
        file.content = None
    return 0


def fprintf(first: Value, *rest: Value) -> None:
    """Print by the rules of `sprintf`. A number before the template names a file."""
    if is_text(first):
        sys.stdout.write(sprintf(first, *rest))
    elif rest:
        fputs(first, sprintf(*rest))


def fflush(number: Value = 1) -> int:
    (sys.stdout if number == 1 else sys.stderr if number == 2 else _file(number).stream).flush()
    return 0


def fgets(number: Value, limit: Value = -1) -> Value:
    """The next line with its newline, or −1 at the end of the file."""
    if whole(number) == 0:
        return sys.stdin.readline(whole(limit)) or -1
    file = _file(number)
    line = file.stream.readline(whole(limit))
    # Octave looks one byte ahead, so feof is true once the last line has been read.
    file.ended = not file.stream.read(1)
    file.stream.seek(0 if file.ended else -1, 1)
    return decoded(line) or -1


def fgetl(number: Value, limit: Value = -1) -> Value:
    """The next line without its newline, or −1 at the end of the file."""
    line = fgets(number, limit)
    return line.removesuffix("\n").removesuffix("\r") if isinstance(line, str) else line


def fskipl(number: Value, lines: Value = 1) -> int:
    """Pass over lines, and count those that there were."""
    return sum(is_text(fgets(number)) for _ in range(whole(lines)))


def fscanf(number: Value, template: Value, size: Value = math.inf, *, nargout: int = 1) -> Value:
    """`sscanf` on a file."""
    file = _file(number)
    position = file.stream.tell()
    if file.content is None:
        file.stream.seek(0)
        file.content = file.stream.read()
    result, position = scan(file.content, position, template, size, nargout)
    file.stream.seek(position)
    file.ended = position >= len(file.content)
    return result


def _stored(file: _File, precision: str, skip: Value, order: Value) -> np.dtype[np.generic]:
    if precision not in _PRECISIONS or whole(skip):
        raise NotCoveredError(f"binary data with the precision {precision!r} and a skip of {skip}")
    return np.dtype(_PRECISIONS[precision]).newbyteorder(file.order if order is None else _ORDERS[order])  # type: ignore[arg-type]


def fread(
    number: Value,
    size: Value = math.inf,
    precision: Value = "uchar",
    skip: Value = 0,
    order: Value = None,
    *,
    nargout: int = 1,
) -> Value:
    """Binary values and their count. They are doubles unless `precision` is as in "*uint8" or "uint8=>char"."""
    if is_text(size):
        size, precision = math.inf, size
    file = _file(number)
    source, _, target = text_of(precision).lstrip("*").partition("=>")
    target = source if precision.startswith("*") else target or "double"
    dtype, wanted = _stored(file, source, skip, order), math.prod(floats(size).flat)
    content = file.stream.read(-1 if math.isinf(wanted) else int(wanted) * dtype.itemsize)
    values = np.frombuffer(content, dtype, len(content) // dtype.itemsize)
    file.ended = values.size < wanted
    values = values.astype(np.uint32).view("U1") if target == "char" else values.astype(_PRECISIONS[target])
    return outputs(nargout, tidy(arranged(values, size)), values.size)


def fwrite(number: Value, data: Value, precision: Value = "uchar", skip: Value = 0, order: Value = None) -> int:
    """Write binary values in column order, and say how many."""
    file, values = _file(number), numbers(data)
    dtype = _stored(file, text_of(precision), skip, order)
    file.stream.write((saturate(values, dtype) if dtype.kind in "iu" else values.astype(dtype)).tobytes(order="F"))
    file.content = None
    return values.size


def feof(number: Value) -> int:
    return int(_file(number).ended)


def ftell(number: Value) -> int:
    return _file(number).stream.tell()


def fseek(number: Value, offset: Value, origin: Value = "bof") -> int:
    """Move in a file. Gives −1, and stays, if the place is outside it."""
    file = _file(number)
    here, end = file.stream.tell(), file.stream.seek(0, 2)
    target = whole(offset) + {"bof": 0, "cof": here, "eof": end, 0: 0, 1: here, 2: end}[origin]
    file.stream.seek(target if 0 <= target <= end else here)
    file.ended = False
    return 0 if 0 <= target <= end else -1


def frewind(number: Value) -> int:
    return fseek(number, 0)


def fileread(name: Value) -> str:
    return decoded(located(name).read_bytes())
