"""Python's spelling of Octave's names."""

import keyword
import re
import sys
from pathlib import PurePosixPath

# Generated code refers to the user's functions as `_fn_.name`, until the imports are worked out.
FUNCTIONS = "_fn_"

_USED_BY_GENERATED_CODE = """
    abs all any bool complex dict float int isinstance len list max min print range round str sum tuple
    np plt scipy math time sys os port rt Path
"""
# Linters refuse l, I and O, which look like digits.
_TAKEN = frozenset([*keyword.kwlist, *_USED_BY_GENERATED_CODE.split(), "l", "I", "O"])
_LIBRARIES = sys.stdlib_module_names | {"numpy", "scipy", "matplotlib", "port", "pytest", "conftest", "handles"}


def python_name(name: str) -> str:
    """The name itself, or with one more underscore if Python or the generated code needs it."""
    return f"{name}_" if name.rstrip("_") in _TAKEN else name


def module_name(path: str) -> str:
    """The module for an Octave file. It must not hide one that Python itself imports."""
    stem = PurePosixPath(path).stem
    return f"{stem}_" if stem.rstrip("_") in _LIBRARIES or keyword.iskeyword(stem) else stem


def identifier(text: str) -> str:
    """The variable that `load` names after a file."""
    name = re.sub(r"\W", "_", text, flags=re.ASCII)
    return name if re.match(r"[A-Za-z_]", name) else f"X{name}"
