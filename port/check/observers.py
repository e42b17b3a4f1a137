"""Watch a Python call from outside: the points that its optimiser tries, and the lines that run."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from types import CodeType, FrameType
from typing import Any

import numpy as np

from port.check.convert import as_numbers
from port.check.python_side import PythonJob
from port.octave.job import Outcome, Search, fingerprint

_LIBRARY_OPTIMISERS = "fminunc minimize fmin fmin_bfgs fmin_cg fmin_l_bfgs_b fmin_ncg fmin_powell fmin_slsqp fmin_tnc"


def loosely(name: str) -> str:
    """costFunction and cost_function are one name."""
    return name.replace("_", "").lower()


class _Follower:
    """A profile function. A call of a known optimiser starts a search, and each call of its objective is a step."""

    def __init__(self, names: set[str], entry: CodeType | None) -> None:
        self.names, self.entry = names, entry
        self.known: dict[CodeType, bool] = {}
        self.searches: list[tuple[str, list[tuple[float, float]]]] = []
        self.optimiser: FrameType | None = None
        self.objective: CodeType | None = None
        self.trying: FrameType | None = None
        self.point = 0.0

    def __call__(self, frame: FrameType, event: str, result: Any) -> None:
        if event == "call":
            if self.optimiser is None:
                self._maybe_start(frame)
            elif frame.f_code is self.objective and self.trying is None:
                points = (as_numbers(value) for value in _arguments(frame))
                if (point := next((point for point in points if point is not None), None)) is not None:
                    self.trying, self.point = frame, fingerprint(point)
        elif event == "return":
            if frame is self.trying:
                self.trying = None
                cost = as_numbers(result[0] if isinstance(result, tuple | list) and result else result)
                if cost is not None and cost.size == 1 and np.isrealobj(cost):
                    self.searches[-1][1].append((float(cost.item()), self.point))
            elif frame is self.optimiser:
                self.optimiser = None

    def _maybe_start(self, frame: FrameType) -> None:
        code = frame.f_code
        if code not in self.known:
            self.known[code] = code is self.entry or loosely(code.co_name) in self.names
        if self.known[code] and (given := next(filter(callable, _arguments(frame)), None)):
            self.optimiser, self.objective = frame, _code(given)
            self.searches.append((code.co_name, []))


def _arguments(frame: FrameType) -> list[Any]:
    code, values = frame.f_code, frame.f_locals
    named = [values.get(name) for name in code.co_varnames[: code.co_argcount]]
    has_rest = code.co_flags & 0x04
    return [*named, *(values.get(code.co_varnames[code.co_argcount + code.co_kwonlyargcount], ()) if has_rest else ())]


def _code(function: Any) -> CodeType | None:
    while isinstance(function, partial):
        function = function.func
    return getattr(function, "__code__", None) or getattr(type(function).__call__, "__code__", None)


@contextmanager
def follow_searches(optimisers: set[str], job: PythonJob, function: Any, outcome: Outcome) -> Iterator[None]:
    """Fill `outcome.searches`. `optimisers` are the functions that were given a handle in Octave."""
    follower = _Follower({loosely(name) for name in [*optimisers, *_LIBRARY_OPTIMISERS.split()]}, _code(function))
    before = sys.getprofile()
    sys.setprofile(follower)
    try:
        yield
    finally:
        sys.setprofile(before)
        outcome.searches = [Search.of(name, steps) for name, steps in follower.searches]
