"""Octave's search path, worked out from the `addpath`, `cd` and `source` calls in the source."""

import posixpath
from collections.abc import Iterator, Mapping

from port.syntax import nodes, walk


def _folders_named(node: nodes.Expression, folder: str, every: list[str]) -> list[str]:
    """The folders that an argument of `addpath` names. Parts that are not literals are taken as the current folder."""
    parts = [inner.value for inner in walk(node) if isinstance(inner, nodes.String) and inner.value != "fullpath"]
    named = [posixpath.normpath(posixpath.join(folder, *(part.replace("\\", "/").strip("/") for part in parts)))]
    if isinstance(node, nodes.String):
        named = [posixpath.normpath(posixpath.join(folder, part)) for part in node.value.replace("\\", "/").split(":")]
    if any(isinstance(inner, nodes.Name) and inner.id == "genpath" for inner in walk(node)):
        return [other for other in every if named[0] in (".", other) or other.startswith(f"{named[0]}/")]
    return [name for name in named if name in every]


def _added(tree: nodes.File, folder: str, every: list[str]) -> Iterator[str]:
    for node in walk(tree):
        match node:
            case nodes.Command("addpath" | "cd", words):
                args: tuple[nodes.Expression, ...] = tuple(map(nodes.String, words))
            case nodes.Index(nodes.Name("addpath" | "cd"), args):
                pass
            case nodes.Command("source" | "run", [file]) | nodes.Index(
                nodes.Name("source" | "run"), [nodes.String(file)]
            ):
                # The functions that it defines can be called afterwards.
                args = (nodes.String(folder_of(file.replace("\\", "/"))),)
            case _:
                continue
        for arg in args:
            yield from _folders_named(arg, folder, every)


def folder_of(path: str) -> str:
    return posixpath.dirname(path) or "."


def search_paths(files: Mapping[str, nodes.File]) -> dict[str, list[list[str]]]:
    """For each folder, the paths that its code may run with: its own, and that of each folder which adds it."""
    every = sorted({folder_of(path) for path in files})
    own = {folder: [folder] for folder in every}
    for path, file in files.items():
        folder = folder_of(path)
        for added in _added(file, folder, every):
            if added not in own[folder]:
                own[folder].insert(1, added)
    return {folder: [own[folder], *(own[o] for o in every if o != folder and folder in own[o])] for folder in every}
