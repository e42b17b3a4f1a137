"""What a folder of coursework holds: its scripts and functions, and what is left alone."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

from port.errors import InputError, suggest
from port.files import read_text, shown
from port.migrate.outfolder import LEDGER
from port.octave.job import Failure
from port.octave.scratch import folder_files
from port.syntax import ParseError, UncoveredError, nodes, parse, walk


@dataclass(frozen=True)
class SourceFile:
    path: str  # relative to the folder, with forward slashes
    text: str
    tree: nodes.File | None
    problem: Failure | None = None  # why it has no tree
    uncovered: bool = False  # the problem is the parser's, and not the file's

    @classmethod
    def read(cls, root: Path, path: str) -> "SourceFile":
        try:
            text = read_text(root / path)
        except InputError:
            return cls(path, "", None, Failure("this cannot be read", path))
        try:
            return cls(path, text, parse(text, path))
        except ParseError as error:
            return cls(path, text, None, Failure(error.reason, path, error.line), isinstance(error, UncoveredError))

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).stem

    @property
    def folder(self) -> str:
        return PurePosixPath(self.path).parent.as_posix()

    @cached_property
    def is_script(self) -> bool:
        if self.tree:
            return self.tree.is_script
        code = (line for line in map(str.lstrip, self.text.splitlines()) if line and line[0] not in "%#")
        return not next(code, "").startswith(("function", "classdef"))

    @cached_property
    def function(self) -> nodes.Function | None:
        return self.tree.functions[0] if self.tree and not self.is_script else None

    @cached_property
    def words(self) -> frozenset[str]:
        """Every name that the file may use: as a variable, a function, a handle or a string."""
        return mentioned(self.tree) if self.tree else frozenset()

    @cached_property
    def parts(self) -> list[nodes.Node]:
        return list(walk(self.tree)) if self.tree else []

    def declared(self, kind: str) -> set[str]:
        """The names that are declared `global`, or `persistent`."""
        declarations = (node for node in self.parts if isinstance(node, nodes.Declare) and node.kind == kind)
        return {variable.name for node in declarations for variable in node.variables}


def mentioned(tree: nodes.Node) -> frozenset[str]:
    found: set[str] = set()
    for node in walk(tree):
        match node:
            case nodes.Name(name) | nodes.FunctionHandle(name) | nodes.String(name):
                found.add(name)
            case nodes.Command(name, words):
                found.update([name, *words])
    return frozenset(word.removesuffix(".m").rpartition("/")[2] for word in found)


@dataclass(frozen=True)
class Coursework:
    root: Path
    sources: dict[str, SourceFile]
    submitters: list[str]  # the files that hand work in to a server, which never run
    data: list[str]  # everything else

    @classmethod
    def read(cls, root: Path) -> "Coursework":
        if not root.is_dir():
            cause = "this is a file. Give its folder, then its name" if root.exists() else "there is no such folder"
            raise InputError(f"{shown(root)}: {cause}.")
        root = root.resolve()
        files = [file.relative_to(root) for file in folder_files(root)]
        ours = {file.parent for file in files if file.name == LEDGER}
        files = [file for file in files if ours.isdisjoint(file.parents) and not file.name.startswith(".")]
        clients = {file.parent for file in files if _is_submitter(file) and file.parent.name == "lib"}
        submitters = [file for file in files if _is_submitter(file) or not clients.isdisjoint(file.parents)]
        paths = [file.as_posix() for file in sorted(set(files) - set(submitters))]
        sources = {path: SourceFile.read(root, path) for path in paths if path.endswith(".m")}
        if not sources:
            raise InputError(f"{shown(root)}: there are no .m files here{', apart from submit*.m' * bool(submitters)}.")
        return cls(root, sources, [file.as_posix() for file in submitters], [p for p in paths if p not in sources])

    def entry_points(self, names: Sequence[str] = ()) -> list[SourceFile]:
        """The files to run: those named, or else every script, and every `main`-like function that nothing calls."""
        if names:
            return list({source.path: source for source in map(self._named, names)}.values())
        return [source for source in self.sources.values() if source.is_script or self._is_main(source)]

    def _is_main(self, source: SourceFile) -> bool:
        function = source.function
        return bool(function and not function.parameters and not function.outputs and not self.callers(source))

    def callers(self, source: SourceFile) -> list[SourceFile]:
        return [other for other in self.sources.values() if source.name in other.words and other is not source]

    def reach(self, start: Iterable[SourceFile], folders: Sequence[str]) -> list[SourceFile]:
        """These files, and all in `folders` that they may call."""
        found = {source.path: source for source in start}
        visible = [source for source in self.sources.values() if source.folder.removesuffix("/private") in folders]
        pending = list(found.values())
        while pending:
            words = pending.pop().words
            new = {source.path: source for source in visible if source.name in words and source.path not in found}
            found |= new
            pending.extend(new.values())
        return list(found.values())

    def _named(self, name: str) -> SourceFile:
        if _is_submitter(Path(name).with_suffix(".m")):
            raise InputError(f"{name}: submit*.m contacts a server, and is never run.")
        wanted = PurePosixPath(name.replace("\\", "/").removesuffix(".m") + ".m").as_posix()
        places = {(self.root / wanted).resolve(), Path(wanted).resolve()}
        matches = [path for path in self.sources if self.root / path in places]
        matches = matches or [path for path in self.sources if path.endswith(f"/{wanted}")]
        if not matches:
            hint = suggest(PurePosixPath(wanted).stem, (source.name for source in self.entry_points()))
            raise InputError(f"{name}: there is no such script in {shown(self.root)}.{hint}")
        if len(matches) > 1:
            raise InputError(f"{name}: say which one you mean: {', '.join(matches)}.")
        source = self.sources[matches[0]]
        if source.function and source.function.parameters:
            raise InputError(f"{source.path}: this is a function that needs arguments. Name a script that calls it.")
        return source


def _is_submitter(file: Path) -> bool:
    return file.suffix == ".m" and file.name.lower().startswith("submit")
