"""Run a port with hooks in it: to see its variables and its doubtful steps, or to try repairs.

Only code in memory changes, and only for one call. A function is rewritten when the port is about to call it.
"""

import builtins
import copy
import inspect
import linecache
import operator
import runpy
import sysconfig
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any
from unittest.mock import patch

import numpy as np

import port
from port.check.convert import as_numbers
from port.check.diagnosis.repairs import BY_STEP, OPERATORS, REPAIRS, Step
from port.check.diagnosis.rewrite import HOOKS, RawSite, Site, rewritten
from port.check.python_side import PythonJob
from port.octave.job import Outcome

FIRST_VISITS = 3  # of each assignment, whose values are kept; octport_watch.m has the same limits
MAX_VALUES = 200_000
RUN_SECONDS = 3.0  # of CPU; a repair may also turn a loop into an endless one
_OPERANDS = 400
_LOOKS = 500  # at each step, for a repair that applies
_DRAWING = ("rvs", "train_test_split")  # besides the generators' own functions
_SEEDING = ("seed", "default_rng", "RandomState", "Random", "Generator", "MT19937", "PCG64", "SeedSequence")
_LIBRARIES = tuple({sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")})


@dataclass(frozen=True)
class Trial:
    """Repairs, by name, and the places to make each."""

    sites: Mapping[str, Sequence[Site]] = field(default_factory=dict)
    lambda_: float = 0.0


@dataclass
class Writes:
    """What one assignment gave to one variable."""

    line: int
    count: int = 0
    first: list[Any] = field(default_factory=list)  # None where a value was not numeric, or too large
    last: Any = None
    times: list[int] = field(default_factory=list)  # of the first few, and then of the last


Variables = dict[str, dict[int, Writes]]  # by name and line


@dataclass
class Seen:
    """What the hooks saw in one call."""

    doubtful: dict[str, list[Site]] = field(default_factory=dict)  # by repair
    scopes: dict[str, Variables] = field(default_factory=dict)
    operands: list[tuple[int, Any]] = field(default_factory=list)  # of each step's first run, with its time
    called: set[str] = field(default_factory=set)
    optimiser: str = ""  # the first of SciPy's that was called
    costs: list[float | None] = field(default_factory=list)  # its objective at its start, and at the given points
    generator: str = ""  # the first that was drawn from
    drawn: list[Any] = field(default_factory=list)  # what it gave, and what it would have given as rand
    seconds: float = 0.0
    stopped: bool = False


class TooSlow(Exception):
    pass


class Hooks:
    """What rewritten code calls. With no `trial` it changes nothing, and notes what it sees."""

    def __init__(self, trial: Trial | None, points: Sequence[Any] = (), seconds: float = np.inf) -> None:
        self.trial, self.points = trial, points
        self.deadline = time.process_time() + seconds
        self.seen = Seen()
        self.clock = 0
        self.looks = Counter[RawSite]()
        self.before: dict[Site, Any] = {}
        self.originals: dict[FunctionType, CodeType] = {}
        self.repaired = {site for sites in trial.sites.values() for site in sites} if trial else set()

    def operate(self, site: RawSite, name: str, in_place: bool, *args: Any) -> Any:
        return self._step(site, name, getattr(operator, f"i{name}" if in_place else name), *args)

    def value(self, site: RawSite, name: str, value: Any) -> Any:
        return self._step(site, name, _same, value)

    def begin_update(self, site: RawSite) -> None:
        self.before.pop(Site(*site), None)

    def assigned(self, scope: str, name: str, line: int, value: Any) -> None:
        self._tick()
        if self.trial is None:
            writes = self.seen.scopes.setdefault(scope, {}).setdefault(name, {}).setdefault(line, Writes(line))
            writes.count, writes.last = writes.count + 1, value
            writes.times[len(writes.first) :] = [self.clock]
            if writes.count <= FIRST_VISITS:
                writes.first.append(kept(value))

    def callee(self, site: RawSite, function: Any) -> Any:
        if self.deadline == np.inf:
            return function
        self.enter(function)
        name = getattr(function, "__name__", "")
        owner = getattr(function, "__self__", None)
        module = f"{getattr(function, '__module__', None) or type(owner).__module__}."
        if function is np.empty or function is np.empty_like:  # what they hold would look like a difference
            return np.zeros if function is np.empty else np.zeros_like
        if self.trial is None:
            self.seen.called.add(name)
        if module.startswith("scipy.optimize."):
            return partial(self._optimise, function)
        draws = module.startswith(("numpy.random.", "random.", "_random.")) or name in _DRAWING
        if draws and name not in _SEEDING and self.trial is None and not self.seen.generator:
            return partial(self._draw, function)
        name = OPERATORS.get(name, name)
        return partial(self._step, site, name, function) if name in BY_STEP and not _is_own(function) else function

    def enter(self, function: Any) -> None:
        """Put hooks in `function`, if it is the user's."""
        for inner in _functions_behind(function):
            if inner not in self.originals and _is_own(inner):
                old = self.originals[inner] = inner.__code__
                linecache.checkcache(old.co_filename)
                with suppress(SyntaxError, ValueError, KeyError, RecursionError):
                    codes = _compiled("".join(linecache.getlines(old.co_filename)), old.co_filename)
                    [inner.__code__] = codes[old.co_qualname, old.co_firstlineno]

    def _tick(self) -> None:
        self.clock += 1
        if time.process_time() > self.deadline:
            self.seen.stopped = True
            raise TooSlow

    def _step(self, site: RawSite, name: str, function: Callable[..., Any], /, *args: Any, **keywords: Any) -> Any:
        self._tick()
        if self.trial is None and self.looks[site] < _LOOKS:
            self.looks[site] += 1
            if self.looks[site] == 1 and len(self.seen.operands) < _OPERANDS:
                self.seen.operands += [(self.clock, kept(arg, MAX_VALUES // 10)) for arg in args]
            step = Step(Site(*site), name, function, args, keywords, self.before, 0)
            for repair in BY_STEP.get(name, ()):
                if site not in self.seen.doubtful.get(repair, ()) and _offered(repair, step):
                    self.seen.doubtful.setdefault(repair, []).append(step.site)
        elif self.trial and site in self.repaired:
            step = Step(Site(*site), name, function, args, keywords, self.before, self.trial.lambda_)
            for repair in BY_STEP.get(name, ()):
                if site in self.trial.sites.get(repair, ()) and (instead := _offered(repair, step)):
                    return instead()
        return function(*args, **keywords)

    def _optimise(self, function: Any, /, *args: Any, **keywords: Any) -> Any:
        for given in filter(callable, [*args, *keywords.values()]):
            self.enter(given)
        if self.trial is None and not self.seen.optimiser and not callable(keywords.get("method")):
            with suppress(TypeError, ValueError, KeyError):
                bound = inspect.signature(function).bind(*args, **keywords).arguments
                objective, start, rest = next(iter(bound.values())), np.asarray(bound["x0"]), bound.get("args", ())
                rest = rest if isinstance(rest, tuple) else (rest,)
                self.seen.optimiser = f"scipy.optimize.{function.__name__}"
                self.seen.costs = [_cost(objective, point, start.size, rest) for point in [start, *self.points]]
        return function(*args, **keywords)

    def _draw(self, function: Any, /, *args: Any, **keywords: Any) -> Any:
        self.seen.generator = function.__name__
        with suppress(AttributeError, TypeError):
            self.seen.drawn.append(np.array(copy.deepcopy(function.__self__).random()))
        result = function(*args, **keywords)
        self.seen.drawn.append(kept(args[0] if function.__name__ == "shuffle" else result))
        return result


@contextmanager
def watch(
    trial: Trial | None, points: Sequence[Any], job: PythonJob, function: Any, outcome: Outcome
) -> Iterator[None]:
    """An observer that leaves a `Seen` in `outcome.kept`. SciPy's objective is also tried at `points`."""
    start = time.process_time()
    hooks = Hooks(trial, points, RUN_SECONDS)
    setattr(builtins, HOOKS, hooks)
    try:
        hooks.enter(function)
        with patch.object(runpy, "compile", _compile_script, create=True):
            yield
    finally:
        # The port may have stored a closure that was made by rewritten code, so the name must go on working.
        setattr(builtins, HOOKS, Hooks(Trial()))
        for inner, code in hooks.originals.items():
            inner.__code__ = code
        for variables in hooks.seen.scopes.values():
            for writes in (writes for lines in variables.values() for writes in lines.values()):
                writes.last = kept(writes.last)
        hooks.seen.seconds = time.process_time() - start
        outcome.kept["seen"] = hooks.seen


def kept(value: Any, limit: int = MAX_VALUES) -> Any:
    """A copy of a value that is worth comparing, or None."""
    with suppress(Exception):  # a user's object may do anything when NumPy looks at it
        array = as_numbers(value) if isinstance(value, int | float | list | tuple) or hasattr(value, "dtype") else None
        return array.copy() if array is not None and 0 < array.size <= limit else None
    return None


def _same(value: Any) -> Any:
    return value


def _offered(repair: str, step: Step) -> Callable[[], Any] | None:
    try:
        return REPAIRS[repair].offer(step)
    except Exception:  # these are not the values that the repair is for
        return None


def _cost(objective: Any, point: Any, size: int, rest: tuple[Any, ...]) -> float | None:
    with suppress(Exception):
        result = objective(point.astype(float).reshape(size), *rest)
        return float(np.asarray(result[0] if isinstance(result, tuple | list) else result).item())
    return None


def _functions_behind(function: Any) -> Iterator[FunctionType]:
    if isinstance(function, FunctionType):
        yield function
    if isinstance(function, type):
        yield from (member for member in vars(function).values() if isinstance(member, FunctionType))
    elif isinstance(function, partial):
        yield from _functions_behind(function.func)
    elif inspect.ismethod(function):
        yield from _functions_behind(function.__func__)
    elif inner := inspect.getattr_static(function, "__dict__", None) and vars(function).get("__wrapped__"):
        yield from _functions_behind(inner)


def _is_own(function: Any) -> bool:
    code = getattr(function, "__code__", None)
    return code is not None and _is_own_file(code.co_filename)


@lru_cache(maxsize=1024)
def _is_own_file(file: str) -> bool:
    theirs = any(Path(file).is_relative_to(folder) for folder in [*_LIBRARIES, *port.__path__])
    return not theirs and "site-packages" not in file


@lru_cache(maxsize=32)
def _compiled(source: str, file: str) -> dict[tuple[str, int], list[CodeType]]:
    """The rewritten functions of a file, by name and first line."""
    found: dict[tuple[str, int], list[CodeType]] = {}
    pending = [_compile_script(source, file, "exec")]
    while pending:
        code = pending.pop()
        found.setdefault((code.co_qualname, code.co_firstlineno), []).append(code)
        pending += [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    return found


def _compile_script(source: str | bytes, file: str, mode: str) -> CodeType:
    return compile(rewritten(source, file), file, mode, dont_inherit=True)
