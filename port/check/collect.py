"""Find case files, and choose among their cases."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from port.errors import InputError
from port.files import bundled, shown

_CASE_TABLE = re.compile(rb"^\s*\[\[\s*case\s*\]\]", re.MULTILINE | re.IGNORECASE)


def is_case_file(path: Path) -> bool:
    """Whether a file that nobody named is one of ours. It is cheap, since pytest asks it of other projects too."""
    return path.suffix == ".toml" and bool(_CASE_TABLE.search(path.read_bytes().replace(b"\0", b"")))


def case_files(paths: Iterable[Path]) -> list[Path]:
    """Files as they are, and the case files under each folder. With no paths: the bundled cases."""
    found = [file for path in list(paths) or [bundled("fixtures") / "cases"] for file in _under(path)]
    return list({file.resolve(): file for file in found}.values())


def _under(path: Path) -> Iterator[Path]:
    from port.octave.scratch import folder_files

    if path.is_dir():
        yield from filter(is_case_file, folder_files(path))
    elif not path.exists():
        raise InputError(f"{shown(path)}: there is no such file or folder.")
    elif path.suffix in (".m", ".py", ".mat", ".snapshot"):
        raise InputError(f"{shown(path)}: give a case file (.toml) or a folder. `octport init` writes an example.")
    else:
        yield path
