"""The folder that `record` and `migrate` write to. A file that the user made or changed is never overwritten."""

import hashlib
import json
from pathlib import Path
from types import TracebackType
from typing import Self

from port.errors import InputError
from port.files import atomic, explained, read_text, shown
from port.octave.scratch import folder_files

LEDGER = ".octport-written.json"
_VERSION = 1


def _digest(content: bytes) -> str:
    # Git may change line endings on checkout, and that is no edit.
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


class OutFolder:
    """Use in a `with` block, whose end saves the ledger: the digest of each file as it was written."""

    def __init__(self, root: Path, coursework: Path) -> None:
        self.root = root.resolve()
        if coursework.resolve().is_relative_to(self.root):
            raise InputError(
                f"{shown(root)}: this holds the coursework, which must not change. Give --out a new folder."
            )
        if root.exists() and not root.is_dir():
            raise InputError(f"{shown(root)}: this is a file. Give --out a folder.")
        if self.root.is_relative_to(coursework.resolve()) and not (root / LEDGER).exists() and any(root.glob("*")):
            raise InputError(f"{shown(root)}: this is part of the coursework. Give --out a new folder.")
        self.kept: list[str] = []  # the user's files that stand where ours would go
        self._earlier = self._read_ledger()
        self._written: dict[str, str] = {}

    def __enter__(self) -> Self:
        self._save_ledger()  # a folder that cannot be written shows now, before the long work
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self._save_ledger()

    def write(self, name: str, content: str | bytes) -> bool:
        """Write a file, unless the user's own version is there. Say whether it now holds `content`."""
        content = content.encode(errors="surrogateescape") if isinstance(content, str) else content
        digest, present = _digest(content), self._present(name)
        if present != digest and self.is_users(name):
            self.kept += [name] * (name not in self.kept)
            return False
        if present != digest:
            with atomic(self.root / name) as partial:
                partial.write_bytes(content)
        self._written[name] = digest
        return True

    def is_users(self, name: str) -> bool:
        """Whether the file is there, and is not as it was last written."""
        return self._present(name) not in (None, self._written.get(name, self._earlier.get(name)))

    def listing(self, pattern: str) -> list[str]:
        return [file.relative_to(self.root).as_posix() for file in folder_files(self.root) if file.match(pattern)]

    def prune(self) -> list[str]:
        """Remove what an earlier run wrote, this run did not, and nobody has changed."""
        unused = [name for name in self._earlier if name not in self._written and name not in self.kept]
        unused = [name for name in unused if not self.is_users(name)]
        for name in unused:
            (self.root / name).unlink(missing_ok=True)
            del self._earlier[name]
        return unused

    def _present(self, name: str) -> str | None:
        path = self.root / name
        with explained(path):
            return _digest(path.read_bytes()) if path.exists() else None

    def _read_ledger(self) -> dict[str, str]:
        path = self.root / LEDGER
        if not path.exists():
            return {}
        try:
            ledger = json.loads(read_text(path))
            if ledger["version"] == _VERSION:
                files = dict(ledger["files"]).items()
                return {
                    name: digest for name, digest in files if (self.root / name).resolve().is_relative_to(self.root)
                }
        except (ValueError, TypeError, KeyError):
            pass
        raise InputError(
            f"{shown(path)}: this octport cannot read it. Delete it, and every file in the folder is kept as your own."
        )

    def _save_ledger(self) -> None:
        files = dict(sorted((self._earlier | self._written).items()))
        with atomic(self.root / LEDGER) as partial:
            partial.write_text(json.dumps({"version": _VERSION, "files": files}, indent=1) + "\n", encoding="utf-8")
