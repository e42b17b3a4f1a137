"""Scratch copies, in which users' code runs so that their own folder never changes."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import TypeAlias

from port.child import TEMPORARY_PREFIX
from port.errors import InputError
from port.files import decode, explained, shown

MAX_FILES = 20_000
MAX_BYTES = 4 * 2**30
_LEFT_OUT = {"__pycache__", "node_modules"}

_Stamp: TypeAlias = tuple[int, int]


def folder_files(root: Path) -> Iterator[Path]:
    """The files that a copy of `root` holds: all but hidden folders, environments and caches. Links are followed."""
    return (file for _, files in _walk(root) for file in files)


def _walk(root: Path) -> Iterator[tuple[Path, list[Path]]]:
    seen: set[str] = set()
    for folder, subfolders, names in os.walk(root, followlinks=True):
        real = os.path.realpath(folder)
        if real in seen or (Path(folder) != root and ("pyvenv.cfg" in names or "conda-meta" in subfolders)):
            subfolders.clear()
            continue
        seen.add(real)
        subfolders[:] = sorted(
            name
            for name in subfolders
            if name not in _LEFT_OUT
            and not name.startswith((".", TEMPORARY_PREFIX))
            # A link to a folder above would pull in everything around the user's own.
            and not Path(real).is_relative_to(os.path.realpath(Path(folder, name)))
        )
        yield Path(folder), [path for name in sorted(names) if (path := Path(folder, name)).is_file()]


class Scratch:
    """A copy of the folder `root` at `place`. `refresh` makes it, or undoes what a run did to it."""

    def __init__(self, root: Path, place: Path) -> None:
        self.root = root
        self.place = place
        self._sources: dict[Path, Path] = {}
        self._copied: dict[Path, tuple[_Stamp, _Stamp]] = {}

    def __truediv__(self, original: Path) -> Path:
        """Where a path under `root` is in the copy."""
        return self.place / original.relative_to(self.root)

    def original(self, copy: Path) -> Path:
        """The user's own path for a path in the copy. Any other path comes back as it is."""
        if copy in self._sources:
            return self._sources[copy]
        return self.root / copy.relative_to(self.place) if copy.is_relative_to(self.place) else copy

    def refresh(self, extra: dict[Path, Path] | None = None) -> None:
        """Copy what has changed on either side. `extra` maps further places in the copy to the files that go there."""
        folders = self._within_limits()
        sources = {self / file: file for files in folders.values() for file in files} | (extra or {})
        for folder, subfolders, names in os.walk(self.place):
            for name in names:
                if Path(folder, name) not in sources:
                    Path(folder, name).unlink()
            for name in subfolders:
                if not (self.root / Path(folder, name).relative_to(self.place)).is_dir():
                    shutil.rmtree(Path(folder, name), ignore_errors=True)
        for original in folders:
            (self / original).mkdir(parents=True, exist_ok=True)
        for copy, source in sources.items():
            with explained(source):
                if not copy.exists() or self._copied.get(copy) != (_stamp(source), _stamp(copy)):
                    _copy(source, copy)
                    self._copied[copy] = _stamp(source), _stamp(copy)
            # A read moves this on, which is how `files_read` knows.
            os.utime(copy, ns=(0, self._copied[copy][1][1]))
        self._sources = sources

    def files_read(self, witness: Path) -> list[Path]:
        """The user's files that were read since `refresh`. `witness` is one that certainly was."""
        read = [source for copy, source in self._sources.items() if not copy.exists() or copy.stat().st_atime_ns]
        # Some file systems do not note reads, and then any file may have been read.
        return read if witness in read else list(self._sources.values())

    def _within_limits(self) -> dict[Path, list[Path]]:
        folders, count, size = {}, 0, 0
        for folder, files in _walk(self.root):
            folders[folder] = files
            count += 1 + len(files)
            size += sum(file.stat().st_size for file in files)
            if count > MAX_FILES or size > MAX_BYTES:
                raise InputError(
                    f"{shown(self.root)}: code runs in a copy of this folder, but it holds more than {MAX_FILES:,} "
                    f"files or {MAX_BYTES >> 30} GiB. Move the code and its data to a folder of their own."
                )
        return folders


def _stamp(path: Path) -> _Stamp:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def _copy(source: Path, copy: Path) -> None:
    copy.unlink(missing_ok=True)
    if source.suffix == ".m" and not (content := source.read_bytes()).isascii():
        copy.write_bytes(decode(content).encode())  # Octave reads sources as UTF-8
    else:
        shutil.copyfile(source, copy)
    # The source's own time, so that any write to the copy shows as a change.
    os.utime(copy, ns=(0, source.stat().st_mtime_ns))
