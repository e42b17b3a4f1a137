"""From a case file to cases: resolve its paths and names, and expand its grids."""

import itertools
import math
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from port.check.case import PRINTED, Case, Point, Rule, Target
from port.check.convert import to_octave
from port.check.header import declared_outputs
from port.check.schema import CaseFile, CaseTable, Fixture
from port.data import load
from port.data.framing import frame
from port.errors import InputError, suggest
from port.files import shown
from port.octave.job import Call
from port.tomlfile import read_toml
from port.values import Handle, Value

MAX_CALLS = 200_000
_ROLES = {
    "X": ["X"],
    "y": ["y"],
    "theta": ["theta"],
    "predictions": ["p", "predictions"],
    "history": ["J_history", "history"],
}


def load_cases(file: Path) -> list[Case]:
    """The cases in a case file. Anything wrong with it raises InputError, before anything runs."""
    file = Path(os.path.abspath(file))  # noqa: PTH100, as links are not followed
    tables = read_toml(file, CaseFile).case
    if twice := _repeated(table.name for table in tables):
        raise InputError(f'{shown(file)}: two cases are named "{twice}". Rename one.')
    fixtures: dict[str, dict[str, Value]] = {}
    cases = []
    for table in tables:
        with _placed(f'{shown(file)}, case "{table.name}"'):
            cases.append(_Reader(file, table, fixtures).case())
    return cases


@contextmanager
def _placed(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _repeated(names: Iterable[str]) -> str | None:
    return next((name for name, count in Counter(names).items() if count > 1), None)


def check_returns(returns: list[str], original: Path) -> None:
    """Outputs are taken by position, so a name in the wrong place would report one output under another's name."""
    if twice := _repeated(returns):
        raise InputError(f"{twice!r} is in returns twice.")
    declared = declared_outputs(original)
    if declared is None or "varargout" in declared:
        return
    misplaced = any(name in declared and declared.index(name) != k for k, name in enumerate(returns))
    if misplaced or len(returns) > len(declared):
        raise InputError(f"returns must list the outputs of {original.name} in order, which are {declared}.")


class _Reader:
    def __init__(self, file: Path, table: CaseTable, fixtures: dict[str, dict[str, Value]]) -> None:
        self.file, self.table = file, table
        self.original = self._existing(table.octave, "octave")
        if self.original.suffix != ".m":
            raise InputError(f"octave must name an .m file, and not {table.octave!r}.")
        self.script = declared_outputs(self.original) is None
        self.files = [self._existing(name, "files") for name in table.files]
        self.handles = {text: self._target(name, "handles", factory=True) for text, name in table.handles.items()}
        key = repr(table.fixture)
        if key not in fixtures:
            fixtures[key] = self._fixture()
        self.fixture = fixtures[key]
        self.inputs = {name: self._value(name, value) for name, value in table.inputs.items()}
        if twice := _repeated([*self.fixture, *self.inputs, *table.grid]):
            places = [place for place, names in self._sources().items() if twice in names]
            raise InputError(f"{twice!r} is defined twice, in {' and in '.join(places)}. Rename one.")

    def case(self) -> Case:
        table = self.table
        points = self._listed_points() if table.calls is not None else self._grid_points()
        outputs = list(dict.fromkeys(name for point in points for name in point.call.returns or ()))
        roles = self._roles(outputs)
        case = Case(
            name=table.name,
            file=self.file,
            original=self.original,
            port=self._target(table.python, "python") if table.python is not None else None,
            points=points,
            script=self.script,
            matrices=table.vectors == "matrix",
            rules=self._rules(outputs),
            root=self._existing(table.root, "root", folder=True) if table.root else None,
            folder=self._existing(table.folder, "folder", folder=True) if table.folder else None,
            path=[self._existing(name, "path", folder=True) for name in table.path],
            python_path=[self._existing(name, "python_path", folder=True) for name in table.python_path],
            files=self.files,
            handles=self.handles,
            roles=roles,
            data={name: self.fixture[name] for name in roles.values() if name in self.fixture},
            **table.model_dump(include={"printed", "answers", "seed", "allow_shell", "timeout", "survey"}),
        )
        root = case.root or case.root_for(self.original)
        for place in [self.original, *case.path, *filter(None, [case.folder])]:
            if not place.is_relative_to(root):
                raise InputError(f"{shown(place)} is outside {shown(root)}, the folder that is copied. Set root.")
        rivals = [*self.files, *([case.folder / self.original.name] if case.folder and not self.script else [])]
        for rival in rivals:
            if rival.name == self.original.name and rival != self.original and rival.exists():
                raise InputError(f"Octave would run {shown(rival)} in place of {shown(self.original)}.")
        return case

    def _existing(self, name: str, key: str, *, folder: bool = False) -> Path:
        # Case files written on Windows have backslashes.
        path = Path(os.path.normpath(self.file.parent / name.replace("\\", "/")))
        if not (os.path.isdir(path) if folder else os.path.isfile(path)):  # noqa: PTH112, PTH113, as these never raise
            beside = [other.name for other in path.parent.iterdir()] if os.path.isdir(path.parent) else []  # noqa: PTH112
            kind = "folder" if folder else "file"
            raise InputError(f"{key}: there is no {kind} {shown(path)}.{suggest(path.name, beside)}")
        return path

    def _target(self, text: str, key: str, *, factory: bool = False) -> Target:
        match = re.fullmatch(r"(.+\.py)(?::([\w.]+))?|(\w+(?:\.\w+)*):([\w.]+)", text.strip())
        if not match:
            forms = '"file.py:function", "package.module:function" or "script.py"'
            raise InputError(f"{key} must be {forms}, and not {text!r}.")
        name, function, module = match[1], match[2] or match[4] or "", match[3]
        if module and (self.file.parent / (local := module.replace(".", "/") + ".py")).is_file():
            name = local
        if name:
            return Target(file=self._existing(name, key), function=function, factory=factory)
        return Target(module=module, function=function, factory=factory)

    def _fixture(self) -> dict[str, Value]:
        match self.table.fixture:
            case str(name):
                return load(self._existing(name, "fixture"))
            case Fixture() as framing:
                dataset = frame(framing, self.file.parent)
                ones = [np.ones(len(dataset.X))] * framing.intercept
                return {"X": np.column_stack([*ones, dataset.X]), "y": dataset.y.reshape(-1, 1)}
        return {}

    def _value(self, name: str, value: Any) -> Value:
        with _placed(repr(name)):
            if not (isinstance(value, dict) and value.keys() == {"octave", "python"}):
                return to_octave(value)
            file = self._existing(str(value["octave"]), "octave")
            self.files.append(file)
            self.handles[file.stem] = self._target(str(value["python"]), "python")
            return Handle(file.stem)

    def _sources(self) -> dict[str, Mapping[str, Any]]:
        fixture = self.table.fixture
        name = fixture if isinstance(fixture, str) else "the fixture (X and y)"
        return ({name: self.fixture} if fixture else {}) | {"inputs": self.inputs, "grid": self.table.grid}

    def _require(self, names: Iterable[str]) -> None:
        sources = {place: known for place, known in self._sources().items() if known or place == "inputs"}
        known = [name for names in sources.values() for name in names]
        for name in names:
            if name not in known:
                hint = suggest(name, known) or (f" There are: {', '.join(known[:20])}." if known else "")
                raise InputError(f"{name!r} is not in {' or '.join(sources)}.{hint}")

    def _returns(self, names: list[str]) -> tuple[str, ...]:
        if not names and not self.table.printed:
            raise InputError("nothing would be compared. Name the outputs in returns, or set printed = true.")
        if PRINTED in names and self.table.printed:
            raise InputError(f"{PRINTED!r} in returns clashes with printed = true.")
        check_returns(names, self.original)
        return tuple(names)

    def _grid_points(self) -> list[Point]:
        table, known = self.table, self.fixture | self.inputs
        names = tuple([*known, *table.grid] if table.args is None and self.script else table.args or ())
        self._require(names)
        for name in [*table.grid, *self.inputs]:
            if name not in names and name not in (table.show.model_dump().values() if table.show else ()):
                raise InputError(f"{name!r} is not in args, so it would have no effect.{suggest(name, names)}")
        if (count := math.prod(map(len, table.grid.values()))) > MAX_CALLS:
            raise InputError(f"the grid has {count:,} points, and the limit is {MAX_CALLS:,}.")
        axes = [
            [(name, self._value(name, value), f"{name}={_label(value)}") for value in values]
            for name, values in table.grid.items()
        ]
        returns, points = self._returns(table.returns), []
        for chosen in itertools.product(*axes):
            values = known | {name: value for name, value, _ in chosen}
            call = Call(names, tuple(values[name] for name in names), returns)
            points.append(Point(", ".join(label for *_, label in chosen), call))
        return points

    def _listed_points(self) -> list[Point]:
        table, known, points = self.table, self.fixture | self.inputs, []
        if table.args is not None or table.grid:
            raise InputError("calls takes the place of args and grid. Give one or the other.")
        for number, entry in enumerate(table.calls or (), 1):
            self._require([*entry.args, *entry.globals.values()])
            if bad := next((name for name in entry.globals if not name.isidentifier()), None):
                raise InputError(f"globals: {bad!r} is not a variable's name.")
            returns = self._returns(table.returns if entry.returns is None else entry.returns)
            shared = {name: known[source] for name, source in entry.globals.items()} or None
            call = Call(tuple(entry.args), tuple(known[name] for name in entry.args), returns, globals=shared)
            points.append(Point(entry.label or f"call {number}", call))
        return points

    def _rules(self, outputs: list[str]) -> dict[str, Rule]:
        table = self.table
        for key in ("tolerance", "zero_based", "up_to_sign"):
            for name in getattr(table, key):
                if name not in outputs:
                    raise InputError(f"{key} names {name!r}, which is not in returns.{suggest(name, outputs)}")
        return {
            name: Rule(
                **(table.tolerance[name].model_dump() if name in table.tolerance else {}),
                zero_based=name in table.zero_based,
                up_to_sign=name in table.up_to_sign,
            )
            for name in outputs
        }

    def _roles(self, outputs: list[str]) -> dict[str, str]:
        known = [*outputs, *self.fixture, *self.inputs, *self.table.grid]
        given = self.table.show.model_dump(exclude_none=True) if self.table.show else {}
        for name in given.values():
            if name not in known:
                raise InputError(f"show names {name!r}, which is no input or output.{suggest(name, known)}")
        return {role: name for role, names in _ROLES.items() for name in names if name in known} | given


def _label(value: Any) -> str:
    """A grid value, about as the case file spells it."""
    if isinstance(value, dict):
        if value.keys() == {"octave", "python"}:
            return Path(value["octave"]).stem
        return "{" + ", ".join(f"{name}={_label(item)}" for name, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_label, value[:6])) + (", ...]" if len(value) > 6 else "]")
    return str(value).lower() if isinstance(value, bool) else str(value)
