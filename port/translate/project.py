"""A folder of files: which function each name means, and what each function is translated for.

A recorded function is translated for the kinds of its recorded arguments. Any other is translated for the kinds that
its callers pass, and again whenever one of them passes something new.
"""

import posixpath
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile, zip_longest
from pathlib import Path

from port import runtime
from port.errors import PortError
from port.runtime.errors import OctaveError
from port.syntax import ParseError, nodes, parse_expression, walk
from port.translate.assumptions import common, is_blank, kind_of, kind_of_all
from port.translate.calls import handle_to
from port.translate.code import UnsupportedError
from port.translate.describe import shows_handles
from port.translate.expressions import expression
from port.translate.functions import Given, Translated, translate_function, translate_script
from port.translate.kinds import ANY, HANDLE, MATRIX, UNSEEN, Kind, doubted, join, portable
from port.translate.lines import Line
from port.translate.names import FUNCTIONS, identifier, python_name
from port.translate.result import Observed
from port.translate.scope import Scope, Signature, Variable
from port.translate.search import folder_of, search_paths
from port.translate.simplify import Simplifier, is_toolbox, with_default_values
from port.translate.table import BUILTINS
from port.translate.usage import usage_of
from port.translate.workspace import WORKSPACE
from port.values import Handle, Value


@dataclass(eq=False)
class Routine:
    """A function, or with no node a script."""

    unit: "Unit"
    node: nodes.Function | None
    is_public: bool = False
    passed: list[Kind] | None = None  # what its callers pass, if it was not recorded
    fewest: int | None = None
    result: Translated | None = None
    callers: set["Routine"] = field(default_factory=set)
    stale: bool = False


@dataclass(eq=False)
class Project:
    root: Path
    files: Mapping[str, nodes.File]
    unparsed: Collection[str]
    observed: Mapping[str, Observed]
    cautious: Collection[str]
    faithful: Collection[str]
    active: list[Routine] = field(default_factory=list)
    loaded: dict[Path, tuple[list[str] | None, Kind]] = field(default_factory=dict)

    @cached_property
    def units(self) -> dict[str, "Unit"]:
        return {
            path: Unit(self, path, file, path in self.cautious, path in self.faithful)
            for path, file in self.files.items()
        }

    @cached_property
    def paths(self) -> dict[str, list[list[str]]]:
        return search_paths(self.files)

    @cached_property
    def describing(self) -> set[str]:
        """The folders whose code may ask for a handle's text."""
        asks = {
            path
            for path, file in self.files.items()
            for n in walk(file)
            if isinstance(n, nodes.Name) and n.id == "func2str"
        }
        return {folder for path in asks for search in self.paths[folder_of(path)] for folder in search}

    @cached_property
    def toolboxes(self) -> dict[str, list[str]]:
        """For each name, the scripts that define it and do nothing but define functions."""
        found = defaultdict(list)
        for path, file in self.files.items():
            for function in file.functions if is_toolbox(file) else ():
                found[function.name].append(path)
        return found

    def translate_all(self) -> None:
        routines = [routine for unit in self.units.values() for routine in unit.routines]
        # Callers first, so that a function without a recording has met them.
        routines.sort(key=lambda r: (r.node is not None, not r.is_public, not r.unit.observed.calls))
        while any(routine.result is None for routine in routines):
            for routine in routines:
                self.translate(routine)

    def translate(self, routine: Routine) -> Translated | None:
        """None for a function that is calling itself."""
        if routine in self.active:
            return None
        while routine.result is None:
            routine.stale = False
            self.active.append(routine)
            try:
                result = routine.unit.translate(routine)
            finally:
                self.active.pop()
            routine.result = None if routine.stale else result
        return routine.result

    def meet(self, routine: Routine, args: tuple[Kind, ...] | None) -> None:
        """Note a call, and forget any translation that it goes beyond."""
        count = len(routine.node.parameters) if routine.node else 0
        kinds = [ANY] * count if args is None else [portable(kind) for kind in args[:count]]
        if routine.passed is not None:
            kinds = [join(a, b) if a and b else a or b for a, b in zip_longest(routine.passed, kinds)]
        fewest = min(n for n in (routine.fewest, count if args is None else len(args)) if n is not None)
        if (kinds, fewest) != (routine.passed, routine.fewest):
            routine.passed, routine.fewest = kinds, fewest
            self._forget(routine)

    def _forget(self, routine: Routine) -> None:
        callers, routine.callers = routine.callers, set()
        routine.result, routine.stale = None, True
        for caller in callers:
            self._forget(caller)

    def load(self, file: Path) -> tuple[list[str] | None, Kind]:
        """The names in a data file, and what `load` is expected to give."""
        if file not in self.loaded:
            try:
                value = runtime.load(str(file))
                self.loaded[file] = list(value) if isinstance(value, dict) else [], doubted(kind_of(value))
            except (OctaveError, PortError, OSError, NotImplementedError):
                self.loaded[file] = None, ANY
        return self.loaded[file]


@dataclass(eq=False)
class Unit:
    """One file, and the folder as that file sees it."""

    project: Project
    path: str
    file: nodes.File
    cautious: bool = False
    faithful: bool = False

    @cached_property
    def observed(self) -> Observed:
        return self.project.observed.get(self.path, Observed())

    @cached_property
    def describes_handles(self) -> bool:
        return folder_of(self.path) in self.project.describing or shows_handles(self.file)

    @cached_property
    def routines(self) -> list[Routine]:
        """The script or the public function comes first."""
        found = [Routine(self, node) for node in walk(self.file) if isinstance(node, nodes.Function)]
        if self.file.is_script:
            return [Routine(self, None), *found]
        main = found[0].node
        # Octave calls the function by the name of its file, whatever it calls itself.
        return [
            Routine(self, main and replace(main, name=identifier(posixpath.basename(self.path)[:-2])), True),
            *found[1:],
        ]

    def local(self, name: str) -> Routine | None:
        return next((r for r in self.routines if r.node and r.node.name == name), None)

    def candidates(self, name: str) -> list[str]:
        """The files that a name may mean: for each path that this file may run with, the first that has it."""
        folder, files = folder_of(self.path), self.project.files
        found: list[str | None] = []
        for search in self.project.paths[folder]:
            paths = (posixpath.normpath(f"{place}/{name}.m") for place in [f"{folder}/private", *search])
            found.append(next((path for path in paths if path in files), None))
        if not any(found):
            searched = {place for search in self.project.paths[folder] for place in search}
            return [path for path in self.project.toolboxes.get(name, ()) if folder_of(path) in searched][:1]
        return [path for path in dict.fromkeys(found) if path]

    def defines(self, name: str) -> bool:
        return bool(self.local(name)) or any(
            not self.project.files[path].is_script
            or path in self.project.unparsed
            or self.project.units[path].local(name)
            for path in self.candidates(name)[:1]
        )

    def is_function(self, name: str) -> bool:
        known = name in BUILTINS or name in WORKSPACE or name in ("nargin", "nargout", "ans")
        return known or bool(self.local(name) or self.candidates(name))

    def script(self, name: str) -> nodes.File | None:
        paths = self.candidates(name)
        return self.project.files[paths[0]] if paths and not self.defines(name) else None

    def _data_file(self, file: str) -> tuple[list[str] | None, Kind]:
        folders = (folder for search in self.project.paths[folder_of(self.path)] for folder in search)
        loaded = (self.project.load(self.project.root / folder / file) for folder in folders)
        return next((found for found in loaded if found[0] is not None), (None, ANY))

    def variables_in(self, file: str) -> list[str] | None:
        return self._data_file(file)[0]

    def data(self, file: str) -> Kind:
        return ANY if self.cautious else self._data_file(file)[1]

    def signature(self, name: str, args: tuple[Kind, ...] | None) -> Signature:
        project, paths = self.project, self.candidates(name)
        local = self.local(name)
        routines = (
            [local] if local else [project.units[path].local(name) or project.units[path].routines[0] for path in paths]
        )
        results = []
        for routine in routines:
            if routine.node and not (routine.is_public and routine.unit.observed.calls):
                project.meet(routine, args)
            results.append(project.translate(routine) if routine.node else None)
            routine.callers.update(project.active[-1:])
        if len(results) == 1 and results[0]:
            return results[0].signature
        node = routines[0].node
        if (
            len(results) == 1
            and node
            and "varargout" not in node.outputs
            and "nargout" not in usage_of(node.body).mentioned
        ):
            return Signature(f"{FUNCTIONS}.{name}", (ANY,) * len(node.outputs))
        return Signature(f"{FUNCTIONS}.{name}", open_ended=True)

    def translate(self, routine: Routine) -> Translated:
        node = routine.node
        simplifier = Simplifier(self, self.observed.evals)
        if node is None:
            finals = {name: kind_of(value) for name, value in self.observed.variables.items()}
            lines = translate_script(simplifier.run(self.file.body), self, finals, self._defined_in_script)
            return Translated(lines, Signature(""))
        names = [parameter.name for parameter in node.parameters]
        simple = replace(node, body=simplifier.run(with_default_values(node), names))
        try:
            return translate_function(simple, self, self._given(routine), self._heading(node))
        except UnsupportedError as error:
            refusal = Scope(self, usage_of(())).unsupported(str(error), node)
            lines = [Line(f"def {python_name(node.name)}(*args):", node.line), Line(refusal.code, node.line, depth=1)]
            return Translated(lines, Signature(f"{FUNCTIONS}.{node.name}", open_ended=True))

    def _defined_in_script(self, node: nodes.Function) -> list[Line]:
        """A mark for where the function goes. It is translated once all its callers have been seen."""
        return [Line(f"{FUNCTIONS} {node.name}", node.line)]

    def _heading(self, node: nodes.Function) -> list[str]:
        """The comments between this function and the one before."""
        if self.file.is_script:
            return []
        before = [statement for statement in self.file.body if statement.line < node.line]
        notes = takewhile(lambda statement: not isinstance(statement, nodes.Function), reversed(before))
        return [
            line for note in reversed(list(notes)) if isinstance(note, nodes.Comment) for line in note.text.split("\n")
        ]

    def _given(self, routine: Routine) -> Given:
        calls = self.observed.calls if routine.is_public else ()
        if not calls:
            return Given(routine.passed or (), not routine.is_public and routine.passed is not None, routine.fewest)
        most = max(len(call.args) for call in calls)
        kinds = [self._kind_of_argument([call.args[p] for call in calls if p < len(call.args)]) for p in range(most)]
        outputs = max(len(call.results) for call in calls)
        results = [kind_of_all(call.results[p] for call in calls if p < len(call.results)) for p in range(outputs)]
        return Given(kinds, False, min(len(call.args) for call in calls), results, recorded=True)

    def _kind_of_argument(self, values: list[Value]) -> Kind:
        given = [value for value in values if not is_blank(value)]
        if given and all(isinstance(value, Handle) for value in given):
            return common([self._kind_of_handle(handle) for handle in {value.text: value for value in given}.values()])
        kind = kind_of_all(given) if given else UNSEEN
        # `[]` in place of an array makes it any matrix, and in place of anything else it leaves nothing proven.
        return kind if len(given) == len(values) else join(kind, MATRIX) if kind.is_array else doubted(kind)

    def _kind_of_handle(self, handle: Handle) -> Kind:
        """What a recorded handle gives is expected to be what its text would give here."""
        try:
            node = parse_expression(handle.text if handle.text.startswith("@") else f"@{handle.text}")
        except ParseError:
            return HANDLE
        variables = {name: Variable(doubted(kind_of(value))) for name, value in handle.workspace.items()}
        kind = expression(Scope(self, usage_of(()), variables=variables), node).kind
        return handle_to([doubted(member.but(real=True)) for _, member in kind.members])
