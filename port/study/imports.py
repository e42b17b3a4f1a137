"""Load an estimator by import path, and fingerprint the code behind it."""

import ast
import runpy
import sys
from collections.abc import Container, Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module, invalidate_caches
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

import psutil

from port.errors import InputError, suggest
from port.study.splits import digest

_ALWAYS = ("numpy", "scipy", "sklearn")


@contextmanager
def importing_from(folder: Path | None) -> Iterator[None]:
    """Let code import its neighbours in `folder`, and forget them afterwards.

    So the next study reads them afresh, and cloudpickle sends their classes to the workers by value.
    """
    if folder is None:
        yield
        return
    before = set(sys.modules)
    sys.path.insert(0, str(folder))
    invalidate_caches()
    # Python judges a .pyc by its source's size and second, and so can miss a quick edit.
    writes, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        yield
    finally:
        sys.dont_write_bytecode = writes
        sys.path.remove(str(folder))
        for name in set(sys.modules) - before:
            top = name.partition(".")[0]
            if top not in before and ((folder / f"{top}.py").is_file() or (folder / top).is_dir()):
                del sys.modules[name]


def locate(path: str, base: Path) -> tuple[str | Path, str]:
    """The module or file, and the name in it. `path` is "module:Name", "module.Name" or "file.py:Name"."""
    where, _, name = path.rpartition(":" if ":" in path else ".")
    return ((base / where).absolute() if where.endswith(".py") else where), name


def load(where: str | Path, name: str) -> Any:
    try:
        found = (
            runpy.run_path(str(where), run_name="<model>") if isinstance(where, Path) else vars(import_module(where))
        )
    except (Exception, SystemExit) as error:
        raise InputError(f"could not import {where}: {type(error).__name__}: {error}") from error
    if name not in found:
        raise InputError(f"{where} has no {name!r}.{suggest(name, found)}")
    return found[name]


def fingerprint(where: str | Path, loaded: Container[str] = ()) -> str | None:
    """Changes whenever this module or file does, or anything that it imports, however indirectly.

    An installed library counts by its version and by when it was installed, and other code by its text. There is
    none if a module in `loaded` was edited while this process ran, as the code in memory may then be the old one.
    """
    marks: dict[str, Any] = {}
    pending: list[str | Path] = [where, *_ALWAYS]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            item = item.partition(".")[0]
        if str(item) in marks or item in sys.stdlib_module_names:
            continue
        if item == "port":
            marks["port"] = _own_code()
            continue
        files = [item] if isinstance(item, Path) else _files(item)
        if files and _installed(files[0]):
            marks[str(item)] = (getattr(sys.modules.get(str(item)), "__version__", ""), files[0].stat().st_mtime_ns)
        else:
            if item in loaded and any(file.stat().st_mtime > psutil.Process().create_time() for file in files):
                return None
            sources = [file.read_bytes() for file in files]
            marks[str(item)] = digest(*sources)
            pending += [name for source in sources for name in _imported(source)]
    return digest(sys.version, _own_code(), sorted(marks.items()))


def _installed(file: Path) -> bool:
    return not {"site-packages", "dist-packages"}.isdisjoint(file.parts)


def _files(top: str) -> list[Path]:
    """The files of a top-level module or package. For an installed package, only its first."""
    spec = PathFinder.find_spec(top) or getattr(sys.modules.get(top), "__spec__", None)
    if spec is None:
        return []
    first = [Path(spec.origin)] if spec.has_location and spec.origin else []
    if first and _installed(first[0]):
        return first
    return first + [
        file for folder in spec.submodule_search_locations or [] for file in sorted(Path(folder).rglob("*.py"))
    ]


def _imported(source: bytes) -> Iterator[str]:
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):  # a compiled module, or a file that cannot have been imported
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module


@cache
def _own_code() -> str:
    """The parts of octport that a fit runs. In a checkout they change while the version does not."""
    package = Path(__file__).parent.parent
    patterns = ["*.py", "optimize/*.py", "models/*.py", "study/*.py"]
    return digest(*(file.read_bytes() for pattern in patterns for file in sorted(package.glob(pattern))))
