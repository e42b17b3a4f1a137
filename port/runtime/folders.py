"""What folders hold."""

import glob as patterns
import os
import tempfile
import uuid
from datetime import datetime
from pathlib import Path

import numpy as np

from port.runtime.core import Array, column_cell, is_text, text_of, tidy
from port.runtime.messages import warning
from port.runtime.session import datenum, datestr
from port.values import Value


def glob(pattern: Value) -> Array:
    found = sorted(patterns.glob(text_of(pattern)))  # noqa: PTH207 (Path.glob takes no absolute pattern)
    return column_cell(found) if found else np.empty((0, 0), dtype=object)


def readdir(folder: Value) -> Array:
    path = Path(text_of(folder))
    return column_cell(sorted([".", "..", *(file.name for file in path.iterdir())])) if path.is_dir() else glob("")


def dir_(pattern: Value = ".") -> Value:
    """Octave's `dir`: a struct for each entry of a folder, or each match of a pattern. It has no `statinfo`."""
    places = [(Path(pattern), name) for name in readdir(pattern).flat]
    places = places or [(Path(file).parent, Path(file).name) for file in glob(pattern).flat]
    entries = np.empty(
        (len(places), 1), [(name, object) for name in ("name", "folder", "date", "bytes", "isdir", "datenum")]
    )
    for row, (folder, name) in enumerate(places):
        status = (folder / name).stat()
        changed = datenum(datetime.fromtimestamp(int(status.st_mtime)))
        entries[row, 0] = (
            name,
            str(folder.resolve()),
            datestr(changed),
            status.st_size,
            (folder / name).is_dir(),
            changed,
        )
    return tidy(entries)


def delete_files(*names: Value) -> None:
    """Octave's `delete`. Given a graphics handle it does nothing, since handles are not kept."""
    for name in filter(is_text, names):
        if not (files := glob(name)).size:
            warning("Octave:delete:no-such-file", "delete: no such file: %s", name)
        for file in files.flat:
            Path(file).unlink()


def tempname() -> str:
    return f"{tempfile.gettempdir()}{os.sep}oct-{uuid.uuid4().hex[:6]}"
