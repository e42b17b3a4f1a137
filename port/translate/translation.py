"""The steps from a folder's sources to its Python modules."""

import ast
import posixpath
import re
import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from port.syntax import ParseError, nodes, parse, parse_expression
from port.translate.code import literal
from port.translate.emit import Draft, draft, formatted, line_map
from port.translate.expressions import expression
from port.translate.kinds import ANY
from port.translate.lines import Line, comment, indented
from port.translate.names import FUNCTIONS, identifier, module_name, python_name
from port.translate.project import Project, Unit
from port.translate.result import HandleText, Module, Observed, Unsupported
from port.translate.scope import Scope, Variable
from port.translate.search import folder_of
from port.translate.usage import usage_of


@dataclass(frozen=True)
class Translation:
    modules: Mapping[str, Module]
    _project: Project

    def handles(self, handles: Sequence[HandleText]) -> str:
        """A module for one folder, whose `make_1(**workspace)`, `make_2`... give these handles as callables."""
        folder = posixpath.normpath(handles[0].folder or ".") if handles else "."
        units = self._project.units
        near = next((path for path in units if folder_of(path) == folder), next(iter(units)))
        unit = Unit(self._project, posixpath.join(folder_of(near), "handles.m"), nodes.File("handles", ()))
        lines = []
        for number, handle in enumerate(handles, 1):
            scope = Scope(unit, usage_of(()), variables=dict.fromkeys(handle.captured, Variable(ANY)))
            value = expression(
                scope, parse_expression(handle.text if handle.text.startswith("@") else f"@{handle.text}")
            )
            body = [Line(f"{python_name(name)} = workspace[{name!r}]") for name in handle.captured]
            lines += [Line(f"def make_{number}(**workspace):"), *indented([*body, Line(f"return {value}")])]
        module, _ = draft(unit.path, lines, False, lambda name: unit.candidates(name)[0], lambda _: False)
        return formatted({unit.path: module})[unit.path]


def translate(
    root: Path,
    sources: Mapping[str, str],
    observed: Mapping[str, Observed] | None = None,
    cautious: Collection[str] = (),
    faithful: Collection[str] = (),
) -> Translation:
    """Translate every source. `root` holds the data files.

    The files in `cautious` assume nothing of their input, and those in `faithful` round as Octave does.
    """
    files, failures = {}, {}
    for path, text in sources.items():
        try:
            files[path] = parse(text, path)
        except ParseError as error:
            files[path], failures[path] = nodes.File(path, ()), (error.line, error.reason)
    project = Project(root, files, failures.keys(), observed or {}, cautious, faithful)
    with _room_to_recurse():
        project.translate_all()
    bodies = {path: _lines_of(unit) for path, unit in project.units.items()}

    def locate(path: str, name: str) -> str | None:
        return None if project.units[path].local(name) else project.units[path].candidates(name)[0]

    @cache
    def imported_by(path: str) -> set[str]:
        names = {name for line in bodies[path] for name in re.findall(rf"\b{FUNCTIONS}\.(\w+)", line.code)}
        return {file for name in names if project.units[path].defines(name) and (file := locate(path, name))}

    def reaches(start: str, goal: str) -> bool:
        seen, pending = {start}, [start]
        while pending:
            pending += (new := imported_by(pending.pop()) - seen)
            seen |= new
        return goal in seen

    def drafted(path: str, lines: list[Line], is_script: bool) -> tuple[Draft, list[str]]:
        return draft(path, lines, is_script, lambda name: locate(path, name), lambda file: reaches(file, path))

    drafts, scripts = {}, {}
    for path, text in sources.items():
        scripts[path] = (
            files[path].is_script
            if path not in failures
            else not re.search(r"^\s*(function|classdef)\b", text, re.MULTILINE)
        )
        if path not in failures:
            try:
                drafts[path] = drafted(path, bodies[path], scripts[path])
                continue
            except (SyntaxError, RecursionError, MemoryError) as error:
                failures[path] = 1, f"Python cannot compile the translation: {error}"
        drafts[path] = drafted(path, _refusal(path, *failures[path], scripts[path]), scripts[path])
    texts = formatted({path: module for path, (module, _) in drafts.items()})
    modules = {
        path: Module(
            posixpath.join(posixpath.dirname(path), f"{module_name(path)}.py"),
            texts[path],
            None if scripts[path] else _function_name(path),
            line_map(texts[path], module.sources),
            _unsupported(path, texts[path]),
            folders,
        )
        for path, (module, folders) in drafts.items()
    }
    return Translation(modules, project)


@contextmanager
def _room_to_recurse() -> Iterator[None]:
    """A function is translated from inside the statement that first calls it, so the stack gets deep."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, 10_000))
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)


def _function_name(path: str) -> str:
    return python_name(identifier(posixpath.basename(path).removesuffix(".m")))


def _lines_of(unit: Unit) -> list[Line]:
    written = [routine.result.lines if routine.result else [] for routine in unit.routines]
    if not unit.file.is_script:
        last = max(place for place, statement in enumerate(unit.file.body) if isinstance(statement, nodes.Function))
        notes = [statement.text for statement in unit.file.body[last:] if isinstance(statement, nodes.Comment)]
        closing = [Line(comment=comment(row)) for note in notes for row in note.split("\n")]
        return [line for lines in (*written, closing) for line in (*lines, Line())]
    functions = {f"{FUNCTIONS} {r.node.name}": lines for r, lines in zip(unit.routines, written, strict=True) if r.node}
    return [
        replace(new, depth=new.depth + line.depth) if new is not line else line
        for line in written[0]
        for new in functions.get(line.code, [line])
    ]


def _refusal(path: str, line: int, reason: str, is_script: bool) -> list[Line]:
    raising = Line(f"rt.unsupported({literal(f'{path}, line {line}: {reason}')})", line)
    return [raising] if is_script else [Line(f"def {_function_name(path)}(*args):", line), *indented([raising])]


def _unsupported(path: str, text: str) -> list[Unsupported]:
    found = set()
    for node in ast.walk(ast.parse(text)):
        match node:
            case ast.Call(ast.Name("unsupported") | ast.Attribute(_, "unsupported"), [ast.Constant(str(message))]):
                if parts := re.fullmatch(rf"{re.escape(path)}, line (\d+): (.*)", message, re.DOTALL):
                    found.add((int(parts[1]), parts[2]))
    return [Unsupported(path, line, reason) for line, reason in sorted(found)]
