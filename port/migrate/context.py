"""What a function's calls depend on besides their arguments, as far as the source shows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from port.migrate.capture import RecordedCall
from port.migrate.coursework import Coursework, SourceFile
from port.migrate.pool import members
from port.migrate.volatile import CLOCKS
from port.syntax import nodes
from port.values import Handle

_READERS = {"csvread", "dlmread", "fileread", "fopen", "importdata", "imread", "load", "textread"}
_WRITERS = {"csvwrite", "dlmwrite", "imwrite", "save"}
_WRITING_MODE = re.compile(r"""fopen.*['"][wa][bt+]*['"]""")
_STREAM_USERS = {
    "fclose",
    "fdisp",
    "feof",
    "fgetl",
    "fgets",
    "fprintf",
    "fputs",
    "fread",
    "fscanf",
    "fwrite",
    "textscan",
}
_CALLER_AWARE = {"evalin", "inputname", "isargout"}


def handle_words(handle: Handle) -> set[str]:
    """The names in a handle that may be those of functions."""
    text = re.sub(r"^@\((.*?)\)", "", handle.text)
    parameters = re.findall(r"\w+", handle.text.removesuffix(text))
    return set(re.findall(r"\w+", text)) - handle.workspace.keys() - set(parameters)


@dataclass(frozen=True)
class Context:
    """Of the calls that one function got from one folder."""

    course: Coursework
    source: SourceFile
    calls: Sequence[RecordedCall]

    @cached_property
    def path(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(folder for call in self.calls for folder in call.path))

    @cached_property
    def _visible(self) -> list[str]:
        return [self.calls[0].folder, self.source.folder, *self.path]

    @cached_property
    def callbacks(self) -> set[str]:
        """The names in the handles that it is given."""
        given = (item for call in self.calls for value in call.args for item in members(value))
        return {name for item in given if isinstance(item, Handle) for name in handle_words(item)}

    @cached_property
    def reach(self) -> list[SourceFile]:
        """The files that a call may run."""
        sources = self.course.sources.values()
        called = [file for file in sources if file.name in self.callbacks and file.folder in self._visible]
        return self.course.reach([self.source, *called], self._visible)

    @cached_property
    def words(self) -> set[str]:
        texts = {value for call in self.calls for value in call.args if isinstance(value, str)}
        return texts.union(*(file.words for file in self.reach))

    @cached_property
    def globals(self) -> set[str]:
        return {name for file in self.reach for name in file.declared("global")}

    @cached_property
    def remembers(self) -> bool:
        return any(file.declared("persistent") for file in self.reach)

    @property
    def gives_all_outputs(self) -> bool:
        """Outputs that the caller did not ask for are worth comparing, unless asking changes them or they are times."""
        return self.source.words.isdisjoint({"nargout", "isargout", *CLOCKS})

    @cached_property
    def must_repeat(self) -> bool:
        """Whether a call may give something else when it is made alone, so that Octave must be asked again."""
        scripts = self.course.reach((self.course.sources[call.script] for call in self.calls), self._visible)
        return (
            self.remembers
            or not self.source.words.isdisjoint(_CALLER_AWARE)
            # The probe reads the outputs before the clean-up runs.
            or any(isinstance(node, nodes.UnwindProtect) for node in self.source.parts)
            or (not self.words.isdisjoint(_READERS) and any(map(_writes_files, scripts)))
            or any(map(_uses_given_stream, self.reach))
        )


def _writes_files(file: SourceFile) -> bool:
    return not file.words.isdisjoint(_WRITERS) or bool(_WRITING_MODE.search(file.text))


def _uses_given_stream(file: SourceFile) -> bool:
    given = {node.name for node in file.parts if isinstance(node, nodes.Parameter)}
    for node in file.parts:
        match node:
            case nodes.Index(nodes.Name(function), (nodes.Name(stream), *_)):
                if function in _STREAM_USERS and stream in given:
                    return True
    return False
