"""One division of the rows into those that a model learns from and those that it is scored on."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import StratifiedKFold

Rows = NDArray[np.intp]


def digest(*parts: Any) -> str:
    """A name for some content. Arrays and bytes count by their values, and anything else by its repr."""
    total = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray):
            total.update(f"{part.dtype}{part.shape}".encode())
            total.update(np.ascontiguousarray(part).reshape(-1).data)
        elif isinstance(part, bytes):
            total.update(b"%d:" % len(part))
            total.update(part)
        else:
            total.update(f"{part!r}\0".encode(errors="backslashreplace"))
    return total.hexdigest()[:32]


@dataclass(frozen=True, eq=False)
class Split:
    """Training rows are worked out on demand, or leave-one-out would need memory for n² indices."""

    test: Rows
    train: Rows | None = None  # None means all other rows, in order
    shuffle: Rows | None = None  # for a permutation test: row i takes the label of row shuffle[i]
    inner: tuple[tuple[int, int], ...] = ()  # (folds, index): a fold within the training rows, as `cv=folds` cuts it
    keep: bool = False  # whether the fitted model is wanted too

    @cached_property
    def key(self) -> str:
        return digest(self.test, self.train, self.shuffle, self.inner, self.keep)

    def labels(self, y: Rows) -> Rows:
        return y if self.shuffle is None else y[self.shuffle]

    def folds(self, count: int) -> list["Split"]:
        return [replace(self, inner=(*self.inner, (count, index)), keep=False) for index in range(count)]

    def rows(self, y: Rows) -> tuple[Rows, Rows]:
        """The training rows and the test rows."""
        train, test = np.delete(np.arange(len(y)), self.test) if self.train is None else self.train, self.test
        for count, index in self.inner:
            within = next(islice(StratifiedKFold(count).split(train, self.labels(y)[train]), index, None))
            train, test = train[within[0]], train[within[1]]
        return train, test
