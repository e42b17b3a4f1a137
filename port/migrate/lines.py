"""Which lines of an original never ran, judged by the lines of its translation."""

from collections.abc import Collection, Iterator
from types import CodeType

from port.translate import Module


def never_ran(module: Module, ran: Collection[int]) -> tuple[list[int], list[int]]:
    """The lines of the `.m` file, and those of the Python, of each statement that did not run at all."""
    top = compile(module.text, module.path, "exec")
    # Importing a function's file runs its top level, which is nobody's statement.
    runnable = {line for code in _codes(top) if code is not top or not module.function for *_, line in code.co_lines()}
    origins = {line: origin for line, origin in module.lines.items() if line in runnable}
    missed = set(origins.values()) - {origin for line, origin in origins.items() if line in ran}
    return sorted(missed), [line for line, origin in module.lines.items() if origin in missed]


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)
