"""From lines of code to finished modules: imports, unused names, formatting, and the map back to Octave's lines."""

import ast
import builtins
import posixpath
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ruff.__main__ import find_ruff_bin

from port.translate.lines import Line, split_docstring
from port.translate.names import FUNCTIONS, module_name, python_name
from port.translate.search import folder_of

WIDTH = 88
_STANDARD = {name: f"import {name}" for name in ("math", "os", "sys", "time")} | {"Path": "from pathlib import Path"}
_INSTALLED = {"plt": "import matplotlib.pyplot as plt", "np": "import numpy as np", "port": "import port"}
# Rules that object to how the original is laid out. The translation keeps that layout, and says so on the line.
_LAYOUT_RULES = """
    B008 B018 F811 FURB136 PERF102 PLR0124 PLR0133 PLR1704 PLR1708 PLR1711 PLR1716 PLR1730 PLW0127 PLW0128
    SIM102 SIM103 SIM113 SIM114 SIM201 SIM202 SIM208 SIM220 SIM221 SIM222 SIM223
"""
_RUFF_STEPS = (
    ["check", "--select", "I001,E713,E714,PLR2044,RET501", "--fix-only"],
    ["format"],
    ["check", "--select", ",".join(_LAYOUT_RULES.split()), "--add-noqa"],
)

Edit = tuple[ast.expr, str]


@dataclass(frozen=True)
class Draft:
    """A module before formatting."""

    text: str
    sources: Sequence[int]  # for each statement in turn, its line in Octave


def statements(text: str) -> list[ast.stmt]:
    """All but the imports, which ruff may merge."""
    every = (node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.stmt))
    found = [node for node in every if not isinstance(node, ast.Import | ast.ImportFrom)]
    return sorted(found, key=lambda node: (node.lineno, node.col_offset))


def _rendered(lines: Sequence[Line]) -> Iterator[tuple[str, int]]:
    for line in lines:
        margin = "    " * line.depth
        shown = re.sub(rf"\b(rt|{FUNCTIONS})\.", "", line.code)
        beside = line.code and line.comment and len(f"{margin}{shown}  {line.comment}") <= WIDTH
        parts = [f"{line.code}  {line.comment}"] if beside else [part for part in (line.comment, line.code) if part]
        for part in "\n".join(parts).split("\n"):
            yield f"{margin}{part}".rstrip(), line.source


def _edited(text: str, edits: Sequence[Edit]) -> str:
    rows = text.encode().split(b"\n")
    for node, new in sorted(edits, key=lambda edit: -edit[0].col_offset):
        row = rows[node.lineno - 1]
        rows[node.lineno - 1] = row[: node.col_offset] + new.encode() + row[node.end_col_offset :]
    return b"\n".join(rows).decode()


def _bound(tree: ast.AST) -> set[str]:
    """The variables in a piece of code."""
    names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    inner = {node.name for node in ast.walk(tree) if isinstance(node, ast.FunctionDef) and node is not tree}
    return names | inner | {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}


def _unused(function: ast.FunctionDef) -> Iterator[Edit]:
    """Variables that are set and never read get a leading underscore, which is how Python says so."""
    names = [node for node in ast.walk(function) if isinstance(node, ast.Name)]
    used = {node.id for node in names if isinstance(node.ctx, ast.Load)}
    used |= {node.arg for node in ast.walk(function) if isinstance(node, ast.arg)}
    used |= {n.target.id for n in ast.walk(function) if isinstance(n, ast.AugAssign) and isinstance(n.target, ast.Name)}
    yield from ((node, f"_{node.id}") for node in names if node.id not in used and not node.id.startswith("_"))


def _references(tree: ast.AST, owner: str) -> list[ast.Attribute]:
    found = (node for node in ast.walk(tree) if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name))
    return [node for node in found if getattr(node.value, "id", "") == owner]


@dataclass
class Imports:
    """Decides what each `rt.name` and `_fn_.name` is called in one module, and writes the imports for that."""

    path: str
    tree: ast.Module
    locate: Callable[[str], str | None]  # the file of a function, or None if it is in this one
    circular: Callable[[str], bool]

    def resolve(self) -> tuple[list[Edit], list[str], list[str]]:
        """The edits, the lines of the imports, and the other folders that those need."""
        body = self.tree.body
        defined = {node.name for node in body if isinstance(node, ast.FunctionDef)}
        bound = {node: _bound(node) for node in body}
        everywhere = set().union(*(bound[node] for node in body if not isinstance(node, ast.FunctionDef)))

        def hidden(owner: str) -> set[str]:
            """The names that a variable hides in some place where they are used."""
            spelled = python_name if owner == FUNCTIONS else str
            near = ((ref.attr, bound[node]) for node in body for ref in _references(node, owner))
            return {name for name, variables in near if spelled(name) in variables or spelled(name) in everywhere}

        edits: list[Edit] = []
        own: set[tuple[str, str]] = set()
        folders = set()
        shadowed = hidden(FUNCTIONS)
        for node in _references(self.tree, FUNCTIONS):
            name, file = python_name(node.attr), self.locate(node.attr)
            if file is None:
                edits.append((node, name))
                continue
            module = module_name(file)
            folders.add(folder_of(file))
            alias = f"{name}_function" if node.attr in shadowed or name in defined else name
            if self.circular(file):
                own.add((file, f"import {module} as {module}_module"))
                alias = f"{module}_module.{name}"
            else:
                own.add((file, f"from {module} import {name}{f' as {alias}' if alias != name else ''}"))
            edits.append((node, alias))
        taken = hidden("rt") | defined | {new for _, new in edits} | {*dir(builtins), *_STANDARD, *_INSTALLED}
        helpers = _references(self.tree, "rt")
        edits += [(node, node.attr) for node in helpers if node.attr not in taken]
        folders.discard(folder_of(self.path))
        return edits, self._lines({node.attr for node in helpers}, taken, own, sorted(folders)), sorted(folders)

    def _lines(self, helpers: set[str], taken: set[str], own: set[tuple[str, str]], folders: list[str]) -> list[str]:
        used = {node.id for node in ast.walk(self.tree) if isinstance(node, ast.Name)}
        used |= {"sys", "Path"} if folders else set()
        installed = [line for name, line in _INSTALLED.items() if name in used]
        installed += ["import port.runtime as rt"] if helpers & taken else []
        installed += sorted({f"import scipy.{node.attr}" for node in _references(self.tree, "scipy")})
        if direct := sorted(helpers - taken):
            installed.append(f"from port.runtime import {', '.join(direct)}")
        relative = (posixpath.relpath(folder, folder_of(self.path)) for folder in folders)
        paths = [f"sys.path.insert(1, str(Path(__file__).parent / {folder!r}))" for folder in relative]
        sections = [[line for name, line in _STANDARD.items() if name in used], installed, paths]
        for place, folder in enumerate(sorted({folder_of(file) for file, _ in own})):
            lines = [line for file, line in sorted(own) if folder_of(file) == folder]
            # Whether a linter counts the user's own modules as installed ones depends on where it is run.
            sections.append(["# isort: split"] * bool(place or (installed and not paths)) + lines)
        return [line for section in sections if section for line in (*section, "")]


def draft(
    path: str, lines: list[Line], is_script: bool, locate: Callable[[str], str | None], circular: Callable[[str], bool]
) -> tuple[Draft, list[str]]:
    """A module's text with its imports, and the other folders that those need."""
    docstring, lines = split_docstring(lines, module_name(path), sure=False) if is_script else ([], lines)
    rows = list(_rendered(lines))
    text = "\n".join(row for row, _ in rows)
    tree = ast.parse(text)
    edits, imports, folders = Imports(path, tree, locate, circular).resolve()
    edits += [edit for node in tree.body if isinstance(node, ast.FunctionDef) for edit in _unused(node)]
    header = [*(row for row, _ in _rendered(docstring)), *[""] * len(docstring), *imports]
    sources = [0] * len(header) + [source for _, source in rows]
    text = "\n".join([*header, _edited(text, edits), ""])
    compile(text, path, "exec", dont_inherit=True)
    return Draft(text, [sources[node.lineno - 1] for node in statements(text)]), folders


def formatted(drafts: Mapping[str, Draft]) -> dict[str, str]:
    """Each text as ruff formats it with its default settings."""
    with tempfile.TemporaryDirectory() as folder:
        files = {path: Path(folder, f"{place}.py") for place, path in enumerate(drafts)}
        for path, file in files.items():
            file.write_text(drafts[path].text, encoding="utf-8")
        for command in _RUFF_STEPS:
            ruff = [find_ruff_bin(), *command, "--isolated", "--no-cache", "--quiet", folder]
            subprocess.run(ruff, check=True, capture_output=True, cwd=folder)
        return {path: file.read_text(encoding="utf-8") for path, file in files.items()}


def line_map(text: str, sources: Sequence[int]) -> dict[int, int]:
    """For each line that belongs to a statement, that statement's line in Octave. Formatting keeps their order."""
    lines: dict[int, int] = {}
    for node, source in zip(statements(text), sources, strict=True):
        body = getattr(node, "body", None)
        header = [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
        last = max([node.lineno, *(part.end_lineno or 0 for part in header)]) if body else node.end_lineno
        if source:
            lines |= dict.fromkeys(range(node.lineno, (last or node.lineno) + 1), source)
    return lines
