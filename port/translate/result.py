"""What the translator is given, and what it gives back. Paths are relative to the folder, with forward slashes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from port.values import Value


@dataclass(frozen=True)
class Sample:
    """One recorded call."""

    args: Sequence[Value]
    results: Sequence[Value] = ()


@dataclass(frozen=True)
class Observed:
    """What the recording saw of one file."""

    calls: Sequence[Sample] = ()
    variables: Mapping[str, Value] = field(default_factory=dict)  # a script's, at its end
    evals: Mapping[int, Sequence[str]] = field(default_factory=dict)  # by line, or under 0 if the line is unknown


@dataclass(frozen=True)
class Unsupported:
    file: str
    line: int
    reason: str


@dataclass(frozen=True)
class Module:
    """One translated file."""

    path: str
    text: str
    function: str | None  # the Python name of the file's function; None for a script
    lines: Mapping[int, int]  # for each Python line that belongs to a statement, that statement's line in Octave
    unsupported: Sequence[Unsupported] = ()
    folders: Sequence[str] = ()  # other folders that its imports need on sys.path


@dataclass(frozen=True)
class HandleText:
    """A recorded function handle, and where it was passed."""

    text: str
    captured: Sequence[str]
    folder: str
