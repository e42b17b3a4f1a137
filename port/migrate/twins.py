"""Pair each Octave function with the function of the same name in a hand-written port."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from port.check.observers import loosely
from port.errors import InputError
from port.files import read_text, shown
from port.migrate.casefiles import Code
from port.migrate.coursework import Coursework, SourceFile
from port.octave.scratch import folder_files


def python_functions(port: Path) -> list[Code]:
    """The top-level functions in a file, or under a folder. Nothing is imported."""
    if not port.exists():
        raise InputError(f"{shown(port)}: there is no such file or folder.")
    files = [file for file in (folder_files(port) if port.is_dir() else [port]) if file.suffix == ".py"]
    if not files:
        raise InputError(f"{shown(port)}: --python needs a .py file, or a folder that holds one.")
    return [Code(file.resolve(), name) for file in files for name in dict.fromkeys(_defined(file))]


def _defined(file: Path) -> Iterator[str]:
    text = read_text(file)
    try:
        yield from (node.name for node in ast.parse(text).body if isinstance(node, ast.FunctionDef))
    except (SyntaxError, ValueError, RecursionError):
        # The pair is still made, so that the check reports the error with its line.
        yield from re.findall(r"^def (\w+)", text, re.MULTILINE)


def find_twins(course: Coursework, functions: list[Code]) -> dict[str, list[Code]]:
    """The best candidates for each function file. More than one means that the choice is the user's."""
    candidates, namesakes = defaultdict(list), defaultdict(list)
    for code in functions:
        candidates[loosely(code.function)].append(code)
    sources = [source for source in course.sources.values() if not source.is_script]
    for source in sources:
        namesakes[loosely(source.name)].append(source)

    def nearness(source: SourceFile, code: Code) -> int:
        """ex2/predict.m belongs with python/ex2/lib.py or with ex2.py, and not with those of ex3."""
        return len({*(course.root / source.folder).parts} & {*code.file.with_suffix("").parts})

    def fit(source: SourceFile, code: Code) -> tuple[int, bool, bool]:
        return nearness(source, code), loosely(code.file.stem) == loosely(source.name), code.function == source.name

    twins = {}
    for source in sources:
        rivals = [other for other in namesakes[loosely(source.name)] if other.text != source.text]
        free = [
            code
            for code in candidates[loosely(source.name)]
            if all(nearness(other, code) <= nearness(source, code) for other in rivals)
        ]
        best = max((fit(source, code) for code in free), default=None)
        twins[source.path] = [code for code in free if fit(source, code) == best]
    return twins
