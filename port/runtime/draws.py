"""Octave's random draws, played back to Python so that code which uses them can be checked."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import prod

import numpy as np
from numpy.typing import NDArray

from port.octave.job import Draw

_tape: ContextVar[deque[Draw] | None] = ContextVar("tape", default=None)


@contextmanager
def replaying(draws: Iterable[Draw]) -> Iterator[deque[Draw]]:
    """Serve `draws` to `take`, in order. Yields those not yet taken."""
    tape = deque(draws)
    token = _tape.set(tape)
    try:
        yield tape
    finally:
        _tape.reset(token)


def take(name: str, shape: tuple[int, ...]) -> NDArray[np.float64] | None:
    """Octave's next draw, if it came from the generator `name` and has as many values as `shape`."""
    tape = _tape.get()
    if not tape or tape[0][0] != name or tape[0][1].size != prod(shape):
        return None
    return tape.popleft()[1].reshape(shape, order="F").copy()
