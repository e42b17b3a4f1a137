"""Note which lines of the user's Python run. Each statement marks itself, since tracing makes loops 3× slower."""

import ast
import builtins
import runpy
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import SourceFileLoader
from pathlib import Path
from typing import Any
from unittest.mock import patch

_MARKS = "__octport_lines__"


@contextmanager
def marking(root: Path | None) -> Iterator[dict[str, dict[int, bool]]]:
    """Yield the lines that run, by file, of each module or script under `root` that is compiled meanwhile."""
    ran: dict[str, dict[int, bool]] = defaultdict(dict)
    if root is None:
        yield ran
        return

    def compiled(source: Any, file: Any, *_: Any, **__: Any) -> Any:
        own = Path(file).is_relative_to(root)
        return compile(_marked(ast.parse(source, file), str(file)) if own else source, file, "exec", dont_inherit=True)

    with (
        patch.object(builtins, _MARKS, ran, create=True),
        patch.object(SourceFileLoader, "source_to_code", staticmethod(compiled)),
        patch.object(runpy, "compile", compiled, create=True),
    ):
        yield ran


def _marked(tree: ast.Module, file: str) -> ast.Module:
    def mark(node: Any) -> ast.stmt:
        return ast.increment_lineno(ast.parse(f"{_MARKS}[{file!r}][{node.lineno}] = True").body[0], node.lineno - 1)

    for node in list(ast.walk(tree)):
        for name in ("body", "orelse", "finalbody"):
            if isinstance(block := getattr(node, name, None), list):
                marked = [new for old in block for new in ([mark(old), old] if _is_code(old) else [old])]
                if name == "body" and isinstance(node, ast.FunctionDef | ast.ExceptHandler):
                    marked.insert(0 if _is_code(block[0]) else 1, mark(node))
                setattr(node, name, marked)
    return tree


def _is_code(statement: ast.stmt) -> bool:
    """Docstrings and `from __future__` must stay first, and a definition is marked when it is called."""
    match statement:
        case ast.Expr(ast.Constant()) | ast.ImportFrom("__future__") | ast.FunctionDef():
            return False
    return True
