"""Reading text, writing atomically, and finding the files that ship with the package."""

import math
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from port.errors import InputError

# The first that fits is taken. Short Western text fits many code pages, and a guess by looks reads UTF-8's ° as Â°.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]


def decode(content: bytes) -> str:
    """The text in `content`, without a BOM and with plain newlines."""
    from charset_normalizer import from_bytes

    readings = from_bytes(content, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    text = str(min(readings, key=lambda reading: _ENCODINGS.index(reading.encoding)))
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def read_text(path: Path) -> str:
    """A user's text file, however their editor saved it."""
    with explained(path):
        return decode(path.read_bytes())


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn the system's refusal to read or write `path` into a plain message."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}.") from error


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a path to write to, which replaces `path` only once the block has finished."""
    partial = path.with_name(f".{uuid.uuid4().hex}{path.suffix}")
    with explained(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield partial
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)


def bundled(name: str) -> Path:
    """The folder `fixtures` or `octave_reference`: at the top of a checkout, or inside an installed wheel."""
    package = Path(__file__).parent
    return package / "bundled" / name if (package / "bundled").is_dir() else package.parent / name


def shown(path: Path) -> str:
    """`path` as a person would type it: relative where it lies under the current folder."""
    path = Path(os.path.normpath(path.absolute()))
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
