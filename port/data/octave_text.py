"""Read Octave's text format, which is what `save` writes by default, whatever the file is called."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from math import prod
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from port.data import limits
from port.data.octave_types import RANGES, STRINGS, expand_range, numeric_dtype, struct_value
from port.data.table import parse_bulk, suits_bulk
from port.errors import InputError
from port.matfile import text_value
from port.values import Handle, Value, cell

_KEYWORD = re.compile(rb"[#%]\s*(\w+):\s*(.*?)\s*")
_CHUNK_NUMBERS = 200_000
_CUT_OFF = "the file ends too soon. It seems to be cut off"


def parse_octave_text(stream: IO[bytes], source: str) -> dict[str, Value]:
    parser = _Parser(stream)
    try:
        return dict(parser.variables())
    except (ValueError, OverflowError, IndexError) as error:
        variable = f", in {parser.variable!r}" if parser.variable else ""
        raise InputError(f"{source}, line {parser.line}{variable}: {error}.") from None


class _Parser:
    def __init__(self, stream: IO[bytes]) -> None:
        self.stream = stream
        self.line = 0
        self.size = 0
        self.variable = ""
        self.pending: bytes | None = None
        self.crlf = False

    def variables(self) -> Iterator[tuple[str, Value]]:
        while line := self._peek():
            if (keyword := _KEYWORD.fullmatch(line)) and keyword[1] == b"name":
                self.variable = keyword[2].decode(errors="replace")
                yield self._named(0)
            elif line.startswith((b"#", b"%")):
                self._next()
            else:
                raise ValueError(f"there is more data than the stated size holds: {line.strip().decode()!r:.40}")

    def _readline(self) -> bytes:
        line = self.stream.readline(limits.MAX_LINE_BYTES)
        if len(line) == limits.MAX_LINE_BYTES:
            raise ValueError(f"the line is longer than the limit of {limits.MAX_LINE_BYTES >> 20} MiB")
        self.line += bool(line)
        self.size += len(line)
        limits.check_bytes(self.size)
        return line

    def _peek(self) -> bytes:
        """The next line that is not blank, or nothing at the end of the file."""
        while self.pending is None or self.pending.isspace():
            self.pending = self._readline().removeprefix(b"\xef\xbb\xbf")
        return self.pending

    def _next(self) -> bytes:
        line, self.pending = self._peek(), None
        if not line:
            raise ValueError(_CUT_OFF)
        self.crlf = line.endswith(b"\r\n")
        return line

    def _optional(self, name: str) -> str | None:
        keyword = _KEYWORD.fullmatch(self._peek())
        if keyword is None or keyword[1] != name.encode():
            return None
        self._next()
        return keyword[2].decode(errors="replace")

    def _required(self, name: str) -> str:
        value = self._optional(name)
        if value is None:
            line = self._next()
            raise ValueError(f"'# {name}:' should come here" if line.endswith(b"\n") else _CUT_OFF)
        return value

    def _count(self, name: str) -> int:
        text = self._required(name)
        if not text.isdigit():
            raise ValueError(f"{name} should be a whole number, not {text!r:.40}")
        return limits.checked_shape((1, int(text)))[1]

    def _dimensions(self) -> tuple[int, ...] | None:
        return None if self._optional("ndims") is None else limits.checked_shape(self._next().split())

    def _rows_and_columns(self) -> tuple[int, ...]:
        return limits.checked_shape((self._count("rows"), self._count("columns")))

    def _members(self, count: int, depth: int) -> list[tuple[str, Value]]:
        return [self._named(depth + 1) for _ in range(count)]

    def _named(self, depth: int) -> tuple[str, Value]:
        limits.check_depth(depth)
        name = self._required("name")
        return name, self._value(self._required("type").removeprefix("global "), depth)

    def _value(self, kind: str, depth: int) -> Value:
        if kind in STRINGS:
            return self._text()
        if kind in RANGES:
            self._next()
            base, limit, step, *backwards = self._numbers(1, None, np.dtype(float))[0].tolist()
            # A range with no step is stored with its length in place of its limit.
            values = expand_range(base, limit, step, None if step else int(limit))
            return values[:, ::-1] if any(backwards) else values
        if kind == "cell":
            shape = self._dimensions() or self._rows_and_columns()
            return cell([item for _, item in self._members(prod(shape), depth)], shape)
        if kind in ("struct", "scalar struct"):
            stated = self._dimensions()
            fields = dict(self._members(self._count("length"), depth))
            return struct_value(fields, stated) if kind == "struct" else fields
        if kind == "function handle":
            return self._handle(depth)
        if kind == "permutation matrix":
            size, by_column = self._count("size"), self._required("orient") == "c"
            matrix = np.zeros(limits.checked_shape((size, size)))
            matrix[self._numbers(size, 1, np.dtype(np.intp))[:, 0] - 1, np.arange(size)] = 1
            return matrix if by_column else matrix.T
        if kind == "lazy_index":
            return self._named(depth + 1)[1]
        return self._array(kind)

    def _array(self, kind: str) -> Value:
        dtype = numeric_dtype(kind)
        if "sparse" in kind:
            return self._sparse(dtype)
        if "matrix" not in kind:
            return self._numbers(1, 1, dtype)
        if shape := self._dimensions():
            return self._numbers(prod(shape), 1, dtype).reshape(shape, order="F")
        rows, columns = self._rows_and_columns()
        if "diagonal" not in kind:
            return self._numbers(rows, columns, dtype)
        matrix = np.zeros((rows, columns), dtype)
        np.fill_diagonal(matrix, self._numbers(min(rows, columns), 1, dtype))
        return matrix

    def _sparse(self, dtype: np.dtype[Any]) -> Value:
        from scipy.sparse import csc_array

        count, shape = self._count("nnz"), (self._count("rows"), self._count("columns"))
        entries = self._numbers(count, 3, np.result_type(dtype, float))
        rows, columns = entries[:, :2].real.T.astype(np.intp) - 1
        return csc_array((entries[:, 2].astype(dtype), (rows, columns)), shape=shape)

    def _handle(self, depth: int) -> Handle:
        while any(self._optional(name) is not None for name in ("octaveroot", "path", "subtype")):
            pass
        name = self._next().strip().decode()
        if name != "@<anonymous>":
            return Handle(name)
        text = self._next().strip().decode()
        return Handle(text, dict(self._members(int(self._optional("length") or 0), depth)))

    def _text(self) -> Value:
        if shape := self._dimensions():
            return text_value(np.frombuffer(self._bytes(prod(shape)), np.uint8).reshape(shape, order="F"))
        rows = [self._bytes(self._count("length")) for _ in range(self._count("elements"))]
        width = max(map(len, rows), default=0)
        shape = limits.checked_shape((len(rows), width))
        return text_value(np.frombuffer(b"".join(row.ljust(width, b"\0") for row in rows), np.uint8).reshape(shape))

    def _bytes(self, count: int) -> bytes:
        """Text is stored raw, so it may span lines and look like anything."""
        content = bytearray()
        while len(content) <= count:
            line = self._readline()
            if not line:
                break
            content += line[:-2] + b"\n" if self.crlf and line.endswith(b"\r\n") else line
        if len(content) < count:
            raise ValueError(_CUT_OFF)
        if content[count:].strip():
            raise ValueError(f"the text is longer than its stated length of {count} bytes")
        return bytes(content[:count])

    def _numbers(self, rows: int, columns: int | None, dtype: np.dtype[Any]) -> NDArray[Any]:
        """The next `rows` lines, each with `columns` numbers."""
        if columns is None:
            return np.array([self._row(self._next(), None, dtype)], dtype)
        values = np.empty((rows, columns), dtype)
        step = max(_CHUNK_NUMBERS // max(columns, 1), 1)
        for start in range(0, rows if columns else 0, step):
            lines = list(islice(iter(self._next, None), min(step, rows - start)))
            values[start : start + step] = self._chunk(lines, columns, dtype)
        return values

    def _chunk(self, lines: list[bytes], columns: int, dtype: np.dtype[Any]) -> Any:
        # Octave ends every line, so a last line with no ending has lost digits.
        if not lines[-1].endswith(b"\n"):
            raise ValueError(_CUT_OFF)
        if dtype.kind == "f" and suits_bulk(len(block := b"".join(lines)), len(lines)):
            with suppress(ValueError):
                if (parsed := parse_bulk(block, None)).shape == (len(lines), columns):
                    return parsed.to_numpy()
        self.line -= len(lines)
        rows = []
        for line in lines:
            self.line += 1
            rows.append(self._row(line, columns, dtype))
        return np.array(rows, dtype)

    @staticmethod
    def _row(line: bytes, columns: int | None, dtype: np.dtype[Any]) -> list[Any]:
        if line.startswith(b"#"):
            raise ValueError("there is less data than the stated size needs")
        words = line.replace(b"NA", b"NaN").split()
        if columns is not None and len(words) != columns:
            raise ValueError(f"{len(words)} values, where there should be {columns}")
        try:
            if dtype.kind == "c":
                return [complex(*map(float, word.strip(b"()").split(b",", 1))) for word in words]
            return list(map(int if dtype.kind in "iu" else float, words))
        except ValueError:
            raise ValueError(f"not all of {line.strip().decode(errors='replace')!r:.60} is numbers") from None
