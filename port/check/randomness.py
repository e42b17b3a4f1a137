"""Give a hand-written port Octave's random draws, through the NumPy calls that it already makes."""

from contextlib import AbstractContextManager
from typing import Any
from unittest.mock import patch

import numpy as np

from port.runtime.draws import take

_default_rng = np.random.default_rng


class _Replayed:
    """A generator that gives Octave's next draw where that is of the same kind and size, and else its own."""

    def __init__(self, own: Any) -> None:
        self._own = own

    def __getattr__(self, name: str) -> Any:
        return getattr(self._own, name)

    def _draw(self, kind: str, size: Any) -> Any:
        shape = () if size is None else tuple(np.atleast_1d(size).tolist())
        drawn = take(kind, shape)
        if drawn is None:
            drawn = (self._own.random if kind == "rand" else self._own.standard_normal)(shape)
        return drawn if shape else float(drawn)

    def random(self, size: Any = None) -> Any:
        return self._draw("rand", size)

    def standard_normal(self, size: Any = None) -> Any:
        return self._draw("randn", size)

    def rand(self, *shape: int) -> Any:
        return self.random(shape or None)

    def randn(self, *shape: int) -> Any:
        return self.standard_normal(shape or None)

    def uniform(self, low: Any = 0.0, high: Any = 1.0, size: Any = None) -> Any:
        return low + np.subtract(high, low) * self.random(np.broadcast(low, high).shape if size is None else size)

    def normal(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        return loc + scale * self.standard_normal(np.broadcast(loc, scale).shape if size is None else size)

    def permutation(self, x: Any) -> Any:
        items = np.arange(x) if np.ndim(x) == 0 else np.asarray(x)
        order = take("randperm", (len(items),))
        return self._own.permutation(x) if order is None else items[order.astype(int) - 1]

    def shuffle(self, x: Any) -> None:
        x[:] = self.permutation(x)


def numpy_replayed() -> AbstractContextManager[Any]:
    shared = _Replayed(np.random.mtrand._rand)
    names = ["rand", "randn", "random", "standard_normal", "uniform", "normal", "permutation", "shuffle"]
    return patch.multiple(
        np.random,
        random_sample=shared.random,
        default_rng=lambda seed=None: seed if isinstance(seed, _Replayed) else _Replayed(_default_rng(seed)),
        **{name: getattr(shared, name) for name in names},
    )
