"""Make a case's calls in Python. The worker process runs this, and so do tests that bring a callable."""

import builtins
import copy
import importlib
import importlib.util
import inspect
import io
import runpy
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, chdir, contextmanager, redirect_stdout, suppress
from dataclasses import dataclass, field
from functools import reduce
from keyword import iskeyword
from pathlib import Path
from time import perf_counter
from types import ModuleType
from typing import Any, TypeAlias
from unittest.mock import patch

from port.check.case import Point, Target
from port.check.convert import pick_outputs, pick_variables, to_python
from port.check.marks import marking
from port.check.randomness import numpy_replayed
from port.errors import suggest
from port.octave.job import MAX_PRINTED, Draw, Failure, Outcome
from port.runtime.draws import replaying
from port.values import Handle

# Entered around each call, with the job, the function (None for a script) and the outcome to add to.
Observer: TypeAlias = Callable[["PythonJob", Any, Outcome], AbstractContextManager[None]]


@dataclass(frozen=True)
class PythonJob:
    target: Target | Callable[..., Any]
    points: Sequence[Point]
    draws: Sequence[Sequence[Draw]]  # Octave's, for each point
    patch_numpy: bool = False  # np.random gives those draws too
    root: Path | None = None  # the scratch copy
    folder: Path | None = None
    path: Sequence[Path] = ()
    matrices: bool = False
    sole_output: bool = False  # the original declares just one
    printed: bool = False
    answers: Sequence[str] = ()
    handles: Mapping[str, Target] = field(default_factory=dict)
    observers: Sequence[Observer] = ()
    lines: bool = False  # note which lines under `root` run


@dataclass
class PythonRun:
    outcomes: list[Outcome]
    source: tuple[str, int, str] | None = None  # the function's file, first line and text
    seconds: float | None = None
    lines: dict[str, set[int]] = field(default_factory=dict)  # by file


def run_python(job: PythonJob) -> PythonRun:
    """One outcome for each point. The `draws` of an outcome are those that the port did not take."""
    with _surroundings(job) as screen, marking(job.root if job.lines else None) as ran:
        runner = _Runner(job, screen)
        try:
            runner.load()
        except (Exception, SystemExit) as error:
            failure = _failure(error, job)
            return PythonRun([Outcome(failure=failure) for _ in job.points])
        start = perf_counter()
        outcomes = [runner.call(point, draws) for point, draws in zip(job.points, job.draws, strict=True)]
        lines = {file: set(marked) for file, marked in ran.items()}
        return PythonRun(outcomes, _source(runner.function), perf_counter() - start, lines)


class _Screen(io.BytesIO):
    """Standard output, which keeps nothing unless it is wanted."""

    wanted = False

    def write(self, content: Any) -> int:
        if self.tell() > MAX_PRINTED:
            raise OverflowError(f"printed more than {MAX_PRINTED >> 20} MiB")
        return super().write(content) if self.wanted else len(content)


@contextmanager
def _surroundings(job: PythonJob) -> Iterator[_Screen]:
    screen = _Screen()
    with ExitStack() as stack:
        text = io.TextIOWrapper(screen, "utf-8", "replace", newline="", write_through=True)
        stack.callback(text.detach)
        stack.enter_context(redirect_stdout(text))
        stack.enter_context(warnings.catch_warnings(action="ignore"))
        stack.enter_context(patch.object(builtins, "input"))
        if job.patch_numpy:
            stack.enter_context(numpy_replayed())
        if job.root and job.folder:
            stack.enter_context(chdir(job.folder))
            stack.enter_context(patch.object(sys, "path", [*map(str, job.path), *sys.path]))
            stack.callback(_forget_modules, job.root, set(sys.modules))
            importlib.invalidate_caches()
        yield screen


def _forget_modules(root: Path, before: set[str]) -> None:
    """Another case's folder may have its own sigmoid.py."""
    for name in sys.modules.keys() - before:
        spec = getattr(sys.modules[name], "__spec__", None)
        with suppress(KeyError):  # a namespace package whose parent has just gone
            places = [spec.origin or "", *(spec.submodule_search_locations or ())] if spec else []
            if not any(place.startswith(str(root)) for place in places):
                continue
        del sys.modules[name]
    # The runtime holds what an Octave session would, such as globals and the display format.
    runtime = [name for name in sys.modules if name.startswith("port.runtime") and name != replaying.__module__]
    for name in runtime if len(runtime) > 1 else ():
        del sys.modules[name]
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


class _Runner:
    def __init__(self, job: PythonJob, screen: _Screen) -> None:
        self.job, self.screen = job, screen
        self.function: Any = None
        self.counts_outputs = False
        self.modules: dict[Path | str, ModuleType] = {}
        self.answers: list[str] = []
        builtins.input = self._answer

    def load(self) -> None:
        target = self.job.target
        if callable(target) or target.function:
            self.function = target if callable(target) else self._function(target)
            with suppress(TypeError, ValueError):  # some built-ins have no signature
                self.counts_outputs = "nargout" in inspect.signature(self.function).parameters

    def call(self, point: Point, draws: Sequence[Draw]) -> Outcome:
        outcome = Outcome()
        self.answers = list(self.job.answers)
        self.screen.wanted = self.job.printed
        try:
            with replaying(draws) as left, ExitStack() as observers:
                values = copy.deepcopy(point.python_values) or [self._convert(value) for value in point.call.values]
                for observer in self.job.observers:
                    observers.enter_context(observer(self.job, self.function, outcome))
                outcome.values = self._call(point, values) if self.function else self._run_script(point, values)
        except (Exception, SystemExit) as error:
            outcome.failure = _failure(error, self.job)
        outcome.draws = list(left)
        if self.job.printed:
            outcome.printed = self.screen.getvalue().decode(errors="replace")
            self.screen.seek(0)
            self.screen.truncate()
        return outcome

    def _call(self, point: Point, values: Sequence[Any]) -> dict[str, Any]:
        returns = point.call.returns or ()
        if point.call.globals:
            # A hand-written port keeps globals in its module, and translated code in the runtime.
            for namespace in (self.function.__globals__, vars(importlib.import_module("port.runtime").GLOBALS)):
                namespace.update(self._convert(point.call.globals))
        result = self.function(*values, **({"nargout": len(returns)} if self.counts_outputs else {}))
        return pick_outputs(result, returns, sole=self.job.sole_output)

    def _run_script(self, point: Point, values: Sequence[Any]) -> dict[str, Any]:
        assert isinstance(self.job.target, Target) and self.job.target.file
        file = str(self.job.target.file)
        given = {
            f"{name}_" if iskeyword(name) else name: value for name, value in zip(point.call.names, values, strict=True)
        }
        try:
            with patch.object(sys, "argv", [file]):
                variables = runpy.run_path(file, given, "__main__")
        except SystemExit as stop:
            if stop.code:
                raise
            frames = (frame for frame, _ in traceback.walk_tb(stop.__traceback__))
            variables = next(frame.f_globals for frame in frames if frame.f_code.co_filename == file)
        return pick_variables(variables, point.call.returns or ())

    def _convert(self, value: Any) -> Any:
        return to_python(value, matrices=self.job.matrices, pair=self._twin)

    def _twin(self, handle: Handle) -> Any:
        target = self.job.handles[handle.text]
        return self._function(target)(**handle.workspace) if target.factory else self._function(target)

    def _function(self, target: Target) -> Any:
        key = target.file or target.module
        if key not in self.modules:
            self.modules[key] = _import_file(key) if isinstance(key, Path) else importlib.import_module(key)
        module = self.modules[key]
        try:
            return reduce(getattr, target.function.split("."), module)
        except AttributeError:
            name = key.name if isinstance(key, Path) else key
            hint = suggest(target.function, dir(module))
            raise AttributeError(f"{name} has no function {target.function!r}.{hint}") from None

    def _answer(self, prompt: object = "") -> str:
        if not self.answers:
            raise EOFError(f'input({str(prompt).strip()!r}) has no answer. Give one in the case: answers = ["..."]')
        print(prompt, end="")
        return self.answers.pop(0)


def _import_file(file: Path) -> ModuleType:
    top = file
    while (top.parent / "__init__.py").exists():
        top = top.parent
    sys.path.insert(0, str(top.parent))
    if top != file and top.name not in sys.modules:
        return importlib.import_module(".".join(file.relative_to(top.parent).with_suffix("").parts))
    loaded = sys.modules.get(file.stem)
    if loaded and getattr(loaded, "__file__", None) == str(file):
        return loaded
    # A file called port.py or random.py must not take the place of the real module.
    spec = importlib.util.spec_from_file_location(f"{file.stem}_of_user" if loaded else file.stem, file)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _source(function: Any) -> tuple[str, int, str] | None:
    with suppress(TypeError, OSError):
        lines, first = inspect.getsourcelines(function)
        return inspect.getfile(inspect.unwrap(function)), first, "".join(lines)
    return None


def _failure(error: BaseException, job: PythonJob) -> Failure:
    """Placed at the innermost line of the user's own code."""
    places = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    message = str(error)
    if isinstance(error, SyntaxError) and error.filename:
        places.append((error.filename, error.lineno or 0))
        message = error.msg
    harness = str(Path(__file__).parent)
    places = [place for place in places if not place[0].startswith((harness, "<"))]
    own = [place for place in places if job.root and place[0].startswith(str(job.root))] or places[:1]
    return Failure(f"{type(error).__name__}: {message}".removesuffix(": "), *(own[-1] if own else ("", 0)))
