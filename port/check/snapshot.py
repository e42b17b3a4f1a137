"""Octave's answers to a case file, stored beside it. docs/snapshots.md describes the format."""

import hashlib
import json
import zipfile
import zlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from port.check.case import Case
from port.check.packing import Hasher, Packer, unpack
from port.check.reruns import Reruns, is_quiet
from port.check.stamp import make_stamp, why_stale
from port.errors import PortError
from port.files import atomic, shown
from port.octave.job import Failure, Outcome, Search

VERSION = 1
MAX_BYTES = 4 * 2**30
_FORMAT = "octport snapshot"


class Unusable(PortError):
    """A snapshot is missing, damaged or stale."""


@dataclass
class Answers:
    """Everything that Octave has to say about one case."""

    outcomes: Sequence[Outcome]
    about: Mapping[str, str]
    reruns: dict[int, Reruns] = field(default_factory=dict)


def snapshot_path(case_file: Path) -> Path:
    return case_file.with_suffix(".snapshot")


class Snapshot:
    """The snapshot of one case file. `put` and then `save` to change it; the other cases' entries stay."""

    def __init__(self, case_file: Path) -> None:
        self.path = snapshot_path(case_file)
        self._hasher = Hasher()
        self._entries: dict[str, Any] = {}
        self._block = b""
        self._fresh: dict[str, dict[str, Any]] = {}
        self._problem = ""
        try:
            self._read()
        except FileNotFoundError:
            self._problem = "is missing"
        except (OSError, EOFError, ValueError, LookupError, TypeError, RuntimeError, zipfile.BadZipFile, zlib.error):
            self._problem = "is damaged"

    def _read(self) -> None:
        with zipfile.ZipFile(self.path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise ValueError("too large")
            header = json.loads(archive.read("header.json"))
            if header["version"] != VERSION:
                self._problem = f"has version {header['version']}, and this octport reads version {VERSION}"
                return
            cases, block = archive.read("cases.json"), archive.read("arrays.bin")
        if header["sha256"] != _checksum(cases, block):
            raise ValueError("changed since it was written")
        self._entries, self._block = json.loads(cases), block

    def get(self, case: Case) -> Answers:
        entry = self._entries.get(case.name)
        problem = self._problem or ("" if entry else "does not have this case")
        if not problem and (change := why_stale(case, unpack(self._entries[case.name]["stamp"], b""), self._hasher)):
            problem = f"is stale: {change}"
        if problem:
            raise Unusable(f"The snapshot {shown(self.path)} {problem}. Run octport check --update, with Octave.")
        entry = unpack(entry, self._block)
        reruns = {int(k): _reruns(stored) for k, stored in entry["reruns"].items()}
        return Answers(list(map(_outcome, entry["outcomes"])), entry["about"], reruns)

    def put(self, case: Case, answers: Answers, read: Iterable[Path]) -> None:
        """`read` are the user's files that Octave read to give these answers."""
        noisy = {k: reruns for k, reruns in answers.reruns.items() if not is_quiet(answers.outcomes[k], reruns)}
        self._fresh[case.name] = {
            "about": dict(answers.about),
            "stamp": make_stamp(case, read, self._hasher),
            "outcomes": list(map(_stored_outcome, answers.outcomes)),
            "reruns": {str(k): _stored_reruns(reruns) for k, reruns in noisy.items()},
        }

    def save(self, names: Collection[str] | None = None) -> None:
        """Write the file, if anything was put. `names` are the cases that the case file still has."""
        if not self._fresh:
            return
        kept = (name for name in self._entries if name not in self._fresh and (names is None or name in names))
        entries = {name: unpack(self._entries[name], self._block) for name in kept} | self._fresh
        packer = Packer()
        cases = json.dumps(packer.pack(dict(sorted(entries.items()))), separators=(",", ":")).encode()
        header = {"format": _FORMAT, "version": VERSION, "sha256": _checksum(cases, packer.block)}
        members = {"header.json": json.dumps(header).encode(), "cases.json": cases, "arrays.bin": bytes(packer.block)}
        with atomic(self.path) as partial, zipfile.ZipFile(partial, "w") as archive:
            for name, content in members.items():
                # With ZipInfo's fixed date, the same answers give the same bytes.
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=3)


def _checksum(cases: bytes, block: bytes | bytearray) -> str:
    digest = hashlib.sha256(cases)
    digest.update(block)
    return digest.hexdigest()


def _stored_outcome(outcome: Outcome) -> dict[str, Any]:
    stored = {item.name: value for item in fields(outcome) if (value := getattr(outcome, item.name))}
    if failure := outcome.failure:
        stored["failure"] = [failure.message, Path(failure.file).name, failure.line]
    if outcome.searches:
        stored["searches"] = [[search.optimiser, search.steps] for search in outcome.searches]
    return stored


def _outcome(stored: dict[str, Any]) -> Outcome:
    failure = Failure(*stored["failure"]) if "failure" in stored else None
    searches = [Search(*search) for search in stored.get("searches", ())]
    return replace(Outcome(**stored), failure=failure, searches=searches)


def _stored_reruns(reruns: Reruns) -> dict[str, Any]:
    runs = list(map(_stored_outcome, [reruns.control, *reruns.shaken]))
    return {"runs": runs, "drift": reruns.drift, "lengths": reruns.lengths}


def _reruns(stored: dict[str, Any]) -> Reruns:
    control, *shaken = map(_outcome, stored["runs"])
    return Reruns(control, shaken, stored["drift"], stored["lengths"])
