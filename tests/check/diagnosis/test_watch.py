"""Hooks must not change what a port computes, nor stay in it."""

import runpy
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from port.check.case import Point
from port.check.diagnosis import watch
from port.check.python_side import PythonJob, run_python
from port.octave.job import Call

UNUSUAL = '''
"""float32"""
from __future__ import annotations
import dataclasses, functools
import numpy as np
calls = 0

def logged(function):
    @functools.wraps(function)
    def inner(*args, **keywords):
        return function(*args, **keywords) + 1
    return inner

@dataclasses.dataclass
class Base:
    scale: float = 2 * 1.5
    def apply(self, x): return self.scale * x

class Child(Base):
    def apply(self, x):
        self.__hidden = super().apply(x)
        return -self.__hidden

@logged
def helper(x, *, site=1, name="f4"):
    return x * site + len(name)

def f(x):
    global calls
    calls += 1
    lam: list[int] = 2
    shared = alias = np.arange(6.0).reshape(2, 3)
    alias += x
    first, *rest = [lam * k for k in range(4) if (half := k / 2) >= 0 < 1]
    table = {"float32": 1, 2: 3}
    del table[2]
    def add(step):
        nonlocal first
        first -= step
    for j in range(3):
        shared[0, j] = shared[0, j - 1] + lam * shared[1:, ::-1][0, j]
        add(j)
    else:
        match "float32":
            case np.float32: first = 0
            case "float32": first += table["float32"]
    def squares():
        yield from (k**2 for k in rest)
    return [*shared.flat, first, half, sum(squares()), helper(x, site=3), Child().apply(x), eval("x + lam"),
            len(f"{x + 1:.2f}"), (lambda k=lam * 2: k - x)()]
'''


def run(function, *args, observer=None):
    point = Point("", Call(returns=("out",)), python_values=args)
    return run_python(PythonJob(function, [point], [[]], observers=[observer] * bool(observer))).outcomes[0]


@pytest.fixture(scope="module")
def unusual(tmp_path_factory):
    file = tmp_path_factory.mktemp("port") / "unusual.py"
    file.write_text(UNUSUAL)
    return runpy.run_path(str(file))["f"]


@settings(max_examples=10)
@given(st.floats(-1e6, 1e6))
def test_hooks_change_nothing_and_are_taken_out(unusual, x):
    code = unusual.__code__
    plain, watched = run(unusual, x), run(unusual, x, observer=partial(watch.watch, None, []))
    assert plain.failure is watched.failure is None
    np.testing.assert_array_equal(watched.values["out"], plain.values["out"])
    assert {"shared", "first", "rest"} <= watched.kept["seen"].scopes["unusual.py.f"].keys()
    assert unusual.__code__ is code


def test_a_loop_that_never_ends_is_stopped(monkeypatch):
    def endless(x):
        while x > 0:
            x = x + 1

    monkeypatch.setattr(watch, "RUN_SECONDS", 0.02)
    assert run(endless, 1, observer=partial(watch.watch, None, [])).kept["seen"].stopped


def test_a_closure_that_outlives_the_hooks_still_works():
    stored = []

    def port(x):
        stored.append(lambda: abs(x) * 2)
        return x

    run(port, -4, observer=partial(watch.watch, None, []))
    assert stored[0]() == 8
