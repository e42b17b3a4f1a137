"""A handle may call a function that is local to a script or to another function's file.

A case that passes such a handle needs that function as a file of its own.
"""

from collections.abc import Iterable

from port.migrate.coursework import SourceFile
from port.syntax import nodes


def local_files(names: set[str], owners: Iterable[SourceFile]) -> dict[str, str]:
    """The text of `name.m`, for each of `names` that is local to one of `owners`."""
    files = {}
    for owner in owners:
        functions = (
            [function for function in owner.tree.functions if function is not owner.function] if owner.tree else []
        )
        for wanted in (function for function in functions if function.name in names):
            # The others come along as its subfunctions, since it may call them.
            ordered = [wanted, *(function for function in functions if function is not wanted)]
            files[wanted.name] = "\n".join(_text(function, owner) for function in ordered)
    return files


def _text(function: nodes.Function, owner: SourceFile) -> str:
    lines = owner.text.split("\n")[function.line - 1 : function.end_line]
    return "\n".join(lines)[function.column - 1 :] + "\n"
