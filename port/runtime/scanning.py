"""`sscanf` and the reading behind `fscanf`. Both work on bytes, as Octave does."""

import io
import math
import re
import sys
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from port.runtime.core import Array, characters, floats, is_text, matrix, outputs, text_of, tidy
from port.runtime.errors import NotCoveredError
from port.runtime.formatting import unescape
from port.values import Value

_PIECE = re.compile(rb"%(\*?)(\d*)([lhL]?)(\[\^?\]?[^\]]*\]|.)|\s+|[^%\s]+", re.DOTALL)
_KEEP_BYTES = "surrogateescape"
_SPACES = re.compile(rb"\s*")
_FIELDS = {
    **dict.fromkeys("du", rb"[-+]?\d+"),
    **dict.fromkeys("feg", rb"(?i)[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|inf|nan?)"),
    "i": rb"[-+]?(?:0[xX][0-9a-fA-F]+|0[0-7]*|\d+)",
    "x": rb"(?:0[xX])?[0-9a-fA-F]+",
    "o": rb"[0-7]+",
    "s": rb"\S+",
    "c": rb"(?s).+",
}


class _Piece(NamedTuple):
    pattern: re.Pattern[bytes]
    letter: str = ""  # none for text that must simply be there
    width: int = 0
    kept: bool = False
    long: bool = False


def decoded(content: bytes) -> str:
    """A byte that is not UTF-8 is kept, as a lone surrogate, and is printed as that byte again."""
    if not content.isascii() and isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.errors == "strict":
        sys.stdout.reconfigure(errors=_KEEP_BYTES)
    return content.decode(errors=_KEEP_BYTES)


def encoded(text: Value) -> bytes:
    return text_of(text).encode(errors=_KEEP_BYTES)


@lru_cache(maxsize=64)
def _parse(template: str) -> list[_Piece]:
    pieces = []
    for match in _PIECE.finditer(unescape(template).encode()):
        skipped, width, size, conversion = match.groups()
        letter = decoded(conversion or b"%")[0]
        if letter == "%":
            pieces.append(_Piece(re.compile(re.escape(b"%" if conversion else match[0].strip()))))
        elif letter == "[" or letter in _FIELDS:
            pattern = _FIELDS.get(letter) or conversion.replace(b"\\", b"\\\\") + b"+"
            pieces.append(_Piece(re.compile(pattern), letter, int(width or letter == "c"), not skipped, size == b"l"))
        else:
            raise NotCoveredError(f"reading with %{letter}")
    return pieces


def _read(piece: _Piece, content: bytes, position: int) -> re.Match[bytes] | None:
    if piece.letter not in ("c", "[") and (spaces := _SPACES.match(content, position)):
        position = spaces.end()
    return piece.pattern.match(content, position, position + piece.width if piece.width else len(content))


def _value(piece: _Piece, field: bytes) -> float:
    if piece.letter in "feg":
        return math.nan if b"na" in field.lower() else float(field)
    base = {"x": 16, "o": 8}.get(piece.letter, 10)
    if piece.letter == "i" and field.lstrip(b"+-").startswith(b"0"):
        base = 16 if b"x" in field.lower() else 8
    limit = 2 ** ((63 if piece.long else 31) + (piece.letter not in "di"))
    return max(-limit, min(int(field, base), limit - 1))


def scan(content: bytes, position: int, template: Value, size: Value, nargout: int) -> tuple[Value, int]:
    """What `template` reads from `position` on, repeated until it fails or `size` is filled; and where it stopped."""
    pieces = _parse(text_of(template))
    if is_text(size):
        raise NotCoveredError('reading with the option "C"')
    limit = math.prod(floats(size).flat)
    values: list[float] = []
    count, going = 0, any(piece.letter for piece in pieces)
    while going and count < limit:
        for piece in pieces:
            match = _read(piece, content, position)
            if match is None or (piece.kept and count >= limit):
                going = False
                break
            position = match.end()
            if piece.kept:
                values += match[0] if piece.letter in "sc[" else [_value(piece, match[0])]
                count += 1
    if all(piece.letter in "sc[" for piece in pieces if piece.letter):
        flat = floats(decoded(bytes(map(int, values)))).ravel()
        result = characters(
            arranged(flat, size) if floats(size).size > 1 else flat.reshape(min(flat.size, 1), flat.size)
        )
    else:
        result = arranged(np.array(values, dtype=float), size)
    return outputs(nargout, tidy(result), count), position


def arranged(flat: Array, size: Value) -> Array:
    """Values as a column, or in `size` = [rows, columns] with zeros to fill the last column."""
    if not flat.size:
        return flat.reshape(0, 1)
    rows = floats(size).flat[0]
    if floats(size).size == 1 or flat.size <= rows:
        return matrix(flat)
    return np.pad(flat, (0, -flat.size % int(rows))).reshape(int(rows), -1, order="F")


def sscanf(text: Value, template: Value, size: Value = math.inf, *, nargout: int = 1) -> Value:
    """The values that `template` reads from `text`, and how many fields they came from."""
    return scan(encoded(text), 0, template, size, nargout)[0]
