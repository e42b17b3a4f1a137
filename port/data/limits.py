"""How large and how deep a data file may be. Each limit is checked before the work that it guards."""

from collections.abc import Sequence
from math import prod

MAX_BYTES = 8 * 2**30
MAX_ELEMENTS = 10**9
MAX_DEPTH = 64
MAX_DIMENSIONS = 32
MAX_LINE_BYTES = 64 * 2**20


class Unreadable(ValueError):
    """The file may be sound, but we do not read it. The caller adds the file's name."""


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise Unreadable(f"the data is larger than the limit of {MAX_BYTES >> 30} GiB")


def check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise Unreadable(f"cells and structs are nested deeper than the limit of {MAX_DEPTH}")


def checked_shape(sizes: Sequence[int] | Sequence[bytes]) -> tuple[int, ...]:
    shape = tuple(int(size) for size in sizes)
    if not 2 <= len(shape) <= MAX_DIMENSIONS or min(shape) < 0:
        raise ValueError("the size of an array is not valid")
    if max(prod(shape), *shape) > MAX_ELEMENTS:
        raise Unreadable(f"{'×'.join(map(str, shape))} is larger than the limit of {MAX_ELEMENTS:,} elements")
    return shape
