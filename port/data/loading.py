"""`load`: one way in for every format, with one plain message for a file that cannot be read."""

import csv
import gzip
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, cast

import numpy as np
from numpy.typing import NDArray

from port.data import limits
from port.data.formats import HEAD_BYTES, Format, identify
from port.data.mat_check import check_mat
from port.data.octave_text import parse_octave_text
from port.data.table import BLOCK_BYTES, Table, parse_table
from port.errors import InputError, PortError, suggest
from port.files import explained, shown
from port.matfile import read_mat
from port.values import Value

_KEYWORD = re.compile(
    "break|case|catch|classdef|continue|do|else|elseif|end|for|function|global|if|otherwise|parfor|persistent|return|"
    "switch|try|until|while"
)


def load(path: str | os.PathLike[str]) -> dict[str, Value]:
    """The variables in a file, with Octave's shapes and classes (see `port.values`).

    A table gives one matrix, named after the file. Its columns of text are numbered from 0 in sorted order.
    """
    content = read_file(path)
    return {variable_name(Path(path)): content.values} if isinstance(content, Table) else content


def read_table(path: str | os.PathLike[str]) -> Table:
    content = read_file(path)
    if not isinstance(content, Table):
        raise InputError(f"{shown(Path(path))}: this holds named variables, not a table. Read it with load.")
    return content


def load_matrix(path: str | os.PathLike[str]) -> NDArray[np.float64]:
    """The numbers in a table that has no text columns."""
    table = read_table(path)
    for column, texts in table.levels.items():
        raise InputError(f"{shown(Path(path))}, column {column + 1}: {texts[0]!r:.40} is not a number.")
    return table.values


def is_table(path: str | os.PathLike[str]) -> bool:
    with _opened(locate(Path(path))) as (_, format):
        return format is Format.TABLE


def read_file(path: str | os.PathLike[str]) -> Table | dict[str, Value]:
    path = locate(Path(path))
    with _opened(path) as (stream, format):
        if format is Format.TABLE:
            return parse_table(stream, path)
        if format is Format.TEXT:
            return parse_octave_text(stream, shown(path))
        with _unpacked(stream, path) as plain:
            return _read_binary(plain, format, shown(path))


def locate(path: Path) -> Path:
    """Like Octave, try `.mat` after a name that has no suffix."""
    with explained(Path(shown(path))):
        if path.exists():
            return path
        if not path.suffix and path.with_suffix(".mat").exists():
            return path.with_suffix(".mat")
        beside = [file.name for file in path.parent.iterdir()] if path.parent.is_dir() else []
    raise InputError(f"{shown(path)}: there is no such file.{suggest(path.name, beside)}")


def variable_name(path: Path) -> str:
    """The name that Octave's `load` gives to a table."""
    name = re.sub(rb"\W", b"_", os.fsencode(path.stem)).decode()
    return name if name[:1].isalpha() and not _KEYWORD.fullmatch(name) else f"X{name}"


@contextmanager
def _opened(path: Path) -> Iterator[tuple[IO[bytes], Format]]:
    try:
        with explained(Path(shown(path))), path.open("rb") as file:
            limits.check_bytes(path.stat().st_size)
            if not file.seekable():
                raise ValueError("this is a pipe. Save the data to a file first")
            zipped = file.peek(2).startswith(b"\x1f\x8b")
            stream = cast(IO[bytes], gzip.GzipFile(fileobj=file)) if zipped else file
            format = identify(stream.read(HEAD_BYTES))
            stream.seek(0)
            yield stream, format
    except PortError:
        raise
    except (EOFError, zlib.error) as error:
        raise InputError(f"{shown(path)}: the compressed data is damaged or cut off.") from error
    except MemoryError:
        raise InputError(f"{shown(path)}: its data does not fit in this machine's memory.") from None
    except (ValueError, csv.Error) as error:
        raise InputError(f"{shown(path)}: {error}.") from error


@contextmanager
def _unpacked(stream: IO[bytes], path: Path) -> Iterator[Path]:
    """The binary formats' readers need a plain file."""
    if not isinstance(stream, gzip.GzipFile):
        yield path
        return
    with TemporaryDirectory(prefix="octport-") as folder:
        plain = Path(folder, "data.mat")
        with plain.open("wb") as file:
            while block := stream.read(BLOCK_BYTES):
                limits.check_bytes(file.tell() + len(block))
                file.write(block)
        yield plain


def _read_binary(path: Path, format: Format, source: str) -> dict[str, Value]:
    try:
        if format is Format.BINARY:
            from port.data.octave_binary import read_octave_binary

            return read_octave_binary(path, source)
        if format is Format.HDF5:
            from port.data.octave_hdf5 import read_octave_hdf5

            return read_octave_hdf5(path)
        check_mat(path)
        return read_mat(path)
    except (PortError, MemoryError, ImportError, limits.Unreadable):
        raise
    except Exception as error:
        # The libraries raise whatever a damaged byte leads to.
        raise ValueError(f"this {format.value} file is damaged or cut off ({str(error).rstrip('.')})") from error
