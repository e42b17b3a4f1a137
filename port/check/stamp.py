"""What a case's answers depend on, so that a snapshot knows when it is stale."""

import hashlib
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from port.check.case import Case
from port.check.header import code_of
from port.check.packing import Hasher
from port.files import shown
from port.octave.scratch import folder_files

_QUOTED = re.compile(r"""['"]([^'"\n]{2,260})['"]""")


def make_stamp(case: Case, read: Iterable[Path], hasher: Hasher) -> dict[str, Any]:
    """`read` are the files that Octave read in its scratch copy."""
    files = {case.original, *read}
    codes = [code_of(file) for file in files if file.suffix == ".m"]
    # Files that are named by an absolute path are read where they are, and not in the copy.
    files |= {Path(text) for code in codes for text in _QUOTED.findall(code) if _is_absolute_file(text)}
    return {
        "calls": _calls_digest(case, hasher),
        "files": {_relative(file, case): _file_digest(file) for file in sorted(files) if file.suffix != ".snapshot"},
        "functions": _functions_named(case, codes),
    }


def why_stale(case: Case, stamp: dict[str, Any], hasher: Hasher) -> str:
    """What has changed since the stamp was made, or nothing."""
    files = {Path(os.path.normpath(case.file.parent / name)): digest for name, digest in stamp["files"].items()}
    for file, digest in files.items():
        if not file.is_file() or _file_digest(file) != digest:
            return f"{shown(file)} has {'changed' if file.is_file() else 'gone'}"
    if _calls_digest(case, hasher) != stamp["calls"]:
        return "the case's inputs or settings have changed"
    named = _functions_named(case, [code_of(file) for file in files if file.suffix == ".m"])
    new = sorted(set(named) - set(stamp["functions"]))
    return f"{new[0]} is new, and the original may call it" if new else ""


def _functions_named(case: Case, codes: list[str]) -> list[str]:
    """The `.m` files whose names occur in the code. A new one may hide the function that Octave ran."""
    words = {word for code in codes for word in re.findall(r"\w+", code)}
    files = folder_files(case.root_for(case.original))
    return sorted(_relative(file, case) for file in files if file.suffix == ".m" and file.stem in words)


def _calls_digest(case: Case, hasher: Hasher) -> str:
    places = [_relative(place, case) for place in (case.original, *case.path, *case.files)]
    folder = _relative(case.folder, case) if case.folder else None
    calls = [[call.names, call.values, call.returns, call.globals] for call in (point.call for point in case.points)]
    return hasher.digest([places, folder, case.printed, list(case.answers), case.seed, case.allow_shell, calls])


def _file_digest(file: Path) -> str:
    content = file.read_bytes()
    # git may change a text file's line endings on the way to another machine.
    return hashlib.sha256(content if b"\0" in content else content.replace(b"\r\n", b"\n")).hexdigest()


def _relative(path: Path, case: Case) -> str:
    return Path(os.path.relpath(path, case.file.parent) if path.anchor == case.file.anchor else path).as_posix()


def _is_absolute_file(text: str) -> bool:
    return Path(text).is_absolute() and os.path.isfile(text)  # noqa: PTH113, as this never raises
