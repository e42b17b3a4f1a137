"""A case: this `.m` file and this Python code do the same thing, on these inputs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from port.octave.job import Call
from port.values import Value

PRINTED = "printed"  # the name under which printed text is compared


@dataclass(frozen=True)
class Target:
    """Python code: a function in a file or in a module, or a script."""

    file: Path | None = None
    module: str = ""
    function: str = ""  # empty for a script
    # For a recorded handle: the function takes the handle's captured variables, and returns the callable.
    factory: bool = False


@dataclass(frozen=True, slots=True)
class Point:
    """One call of a case: a grid point, or a recorded call."""

    label: str
    call: Call
    python_values: tuple[Any, ...] | None = None  # what Python gets, if not the call's values converted


@dataclass(frozen=True)
class Rule:
    """How one output is compared. With no tolerance given, it follows from the output's class."""

    rtol: float | None = None
    atol: float | None = None
    zero_based: bool = False
    up_to_sign: bool = False


@dataclass(frozen=True)
class Case:
    """All paths are absolute. docs/cases.md describes the fields under their keys."""

    name: str
    file: Path  # the case file
    original: Path
    port: Target | Callable[..., Any] | None  # a callable runs in this process, with no scratch copy or timeout
    points: Sequence[Point]
    script: bool = False
    matrices: bool = False
    rules: Mapping[str, Rule] = field(default_factory=dict)
    printed: bool = False
    answers: Sequence[str] = ()
    seed: int = 0
    allow_shell: bool = True
    timeout: float = 60
    root: Path | None = None
    folder: Path | None = None
    path: Sequence[Path] = ()
    python_path: Sequence[Path] = ()
    files: Sequence[Path] = ()
    handles: Mapping[str, Target] = field(default_factory=dict)
    roles: Mapping[str, str] = field(default_factory=dict)
    data: Mapping[str, Value] = field(default_factory=dict)
    survey: bool = False

    def rule(self, output: str) -> Rule:
        return self.rules.get(output, _DEFAULT_RULE)

    def outputs(self, call: Call) -> tuple[str, ...]:
        return (*(call.returns or ()), *([PRINTED] if self.printed else []))

    def root_for(self, code: Path) -> Path:
        """The folder whose scratch copy `code` runs in."""
        choices = (self.root, self.file.parent)
        return next((folder for folder in choices if folder and code.is_relative_to(folder)), code.parent)


_DEFAULT_RULE = Rule()
