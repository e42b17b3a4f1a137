"""Hold each recorded value once, and estimate what it adds to the files."""

import hashlib
import zlib
from collections.abc import Iterable, Iterator

from port.values import Handle, Value, is_cell, is_numeric, is_sparse, is_struct_array, map_children

_TASTE = 2**16


def members(value: Value) -> Iterator[Value]:
    """`value`, and all that it holds."""
    yield value
    inner: list[Value] = []
    map_children(value, inner.append)
    for item in inner:
        yield from members(item)


class Pool:
    def __init__(self) -> None:
        self._arrays: dict[str, Value] = {}
        self._digests: dict[int, str] = {}  # of the arrays above, by identity
        self._sizes: dict[str, int] = {}
        self._paid: set[tuple[str, str]] = set()

    def share(self, value: Value) -> Value:
        """`value`, with each array in it replaced by the first equal one."""
        if not is_numeric(value):
            return map_children(value, self.share)
        digest = self.digest(value)
        shared = self._arrays.setdefault(digest, value)
        self._digests[id(shared)] = digest
        return shared

    def digest(self, value: Value) -> str:
        if known := self._digests.get(id(value)):
            return known
        content: object = value
        if is_sparse(value):
            content = value.shape, *map(self.digest, (value.data, value.indices, value.indptr))
        elif isinstance(value, Handle):
            content = "handle", value.text, self.digest(value.workspace)
        elif isinstance(value, dict):
            content = {name: self.digest(item) for name, item in value.items()}
        elif is_cell(value):
            content = "cell", value.shape, [self.digest(item) for item in value.flat]
        elif is_struct_array(value):
            content = [(name, self.digest(value[name])) for name in value.dtype.names]
        elif hasattr(value, "tobytes"):
            content = value.shape, value.dtype.str, hashlib.sha256(value.tobytes(order="F")).hexdigest()
        return hashlib.sha256(repr(content).encode()).hexdigest()

    def cost(self, values: Iterable[Value], folder: str) -> int:
        """About how many compressed bytes `values` would add to the files of one folder."""
        arrays = {self.digest(array): array for array in _arrays(values)}
        return sum(self._size(digest, array) for digest, array in arrays.items() if (folder, digest) not in self._paid)

    def pay(self, values: Iterable[Value], folder: str) -> None:
        self._paid.update((folder, self.digest(array)) for array in _arrays(values))

    def _size(self, digest: str, array: Value) -> int:
        if digest not in self._sizes:
            # The middle, because the edges of image data are blank.
            flat = array.ravel(order="F")
            taste = flat[max(flat.size // 2 - _TASTE // 16, 0) :][: _TASTE // 8].tobytes()
            self._sizes[digest] = array.nbytes * len(zlib.compress(taste, 1)) // max(len(taste), 1)
        return self._sizes[digest]


def _arrays(values: Iterable[Value]) -> Iterator[Value]:
    for value in values:
        yield from (
            item.data if is_sparse(item) else item for item in members(value) if is_numeric(item) or is_sparse(item)
        )
