"""Write planned cases as ordinary case files, with one file of inputs for each folder."""

import json
import os
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path, PurePosixPath

from port.files import read_text
from port.matfile import read_mat, write_mat
from port.migrate.capture import SEED
from port.migrate.outfolder import OutFolder
from port.migrate.planning import Plan, PlannedCall, timeout
from port.migrate.pool import Pool
from port.migrate.recording import Recording
from port.values import Handle, Value, is_numeric

HANDLES = "recorded_handles.py"
# In place of the time of writing, so that the same inputs give the same bytes.
_MAT_HEADER = b"MATLAB 5.0 MAT-file, recorded by octport".ljust(116)
_HEADER = "# Recorded by octport. Edit it freely: a later run leaves a changed file as it is.\nversion = 1\n"


@dataclass(frozen=True)
class Code:
    """A Python function, or a script."""

    file: Path
    function: str = ""


@dataclass(frozen=True)
class Pairing:
    """The Python side of a case."""

    code: Code | None = None
    handles: Mapping[str, Code] = field(default_factory=dict)
    path: Sequence[Path] = ()
    translated: bool = False  # it keeps Octave's shapes, and prints what Octave prints


class CaseWriter:
    """Writes under `out.root / place`, for originals in the folder `originals`."""

    def __init__(self, recording: Recording, out: OutFolder, place: str, originals: Path) -> None:
        self.recording, self.out, self.place, self.originals = recording, out, PurePosixPath(place), originals
        self._pool = Pool()
        self._inputs: dict[str, dict[str, tuple[str, Value]]] = defaultdict(dict)  # by folder and digest
        for plan in recording.plans:
            for call in plan.calls:
                self._names(plan, call)
        self._fixtures = {folder: self._write_fixture(folder) for folder in self._inputs if self._inputs[folder]}

    def file(self, plan: Plan) -> str:
        return (self.place / plan.source.path).with_suffix(".toml").as_posix()

    def local_file(self, plan: Plan, function: str) -> str:
        return (self.place / plan.folder / f"{function}.m").as_posix()

    def write(self, pairings: Mapping[str, Pairing]) -> None:
        """`pairings` has the Python side of each case that has one, by the name of the case."""
        texts: dict[str, str] = defaultdict(lambda: _HEADER)
        for plan in self.recording.plans:
            texts[self.file(plan)] += "\n" + "\n".join(self._case(plan, pairings.get(plan.name, Pairing()))) + "\n"
            texts |= {self.local_file(plan, name): text for name, text in plan.local_files.items()}
        for name, text in texts.items():
            self.out.write(name, text)

    def _names(self, plan: Plan, call: PlannedCall) -> tuple[list[str], dict[str, str]]:
        """What the arguments and globals are called in the fixture. A name ends in its value's digest, so it never
        comes to mean something else in a later run."""

        def named(hint: str, value: Value) -> str:
            value = self._pool.share(value)
            digest = self._pool.digest(value)
            name = f"{hint.strip('_~')[:40] or 'unused'}_{digest[:6]}"
            return self._inputs[plan.folder].setdefault(digest, (name, value))[0]

        hints = [parameter.name for parameter in plan.source.function.parameters] if plan.source.function else []
        args = [named(hints[min(place, len(hints) - 1)], value) for place, value in enumerate(call.args)]
        return args, {name: named(name, value) for name, value in call.globals.items()}

    def _write_fixture(self, folder: str) -> str:
        """Write the folder's inputs, along with any earlier ones that a case file which stays still names."""
        replaced = {self.file(plan) for plan in self.recording.plans}
        staying = [name for name in self.out.listing("*.toml") if name not in replaced or self.out.is_users(name)]
        needed = {word for name in staying for word in re.findall(r"\w+", read_text(self.out.root / name))}
        names = ((self.place / folder / f"inputs{number if number > 1 else ''}.mat").as_posix() for number in count(1))
        name = next(name for name in names if not self.out.is_users(name))
        earlier = read_mat(self.out.root / name) if needed and (self.out.root / name).exists() else {}
        variables = {key: value for key, value in earlier.items() if key in needed}
        with tempfile.TemporaryDirectory() as temporary:
            write_mat(Path(temporary, "inputs.mat"), variables | dict(self._inputs[folder].values()), share=True)
            self.out.write(name, _MAT_HEADER + Path(temporary, "inputs.mat").read_bytes()[len(_MAT_HEADER) :])
        return name

    def _case(self, plan: Plan, pairing: Pairing) -> Iterator[str]:
        here = (self.out.root / self.file(plan)).parent

        def relative(path: Path) -> str:
            return Path(os.path.relpath(path, here) if path.anchor == here.anchor else path).as_posix()

        def target(code: Code) -> str:
            return relative(code.file) + (f":{code.function}" if code.function else "")

        script, calls = plan.source.is_script, plan.calls
        keys = {
            "name": plan.name,
            "octave": relative(self.originals / plan.source.path),
            "python": pairing.code and target(pairing.code),
            # A script that has no port is no reason for the check of the functions to fail.
            "survey": script and not pairing.code,
            "root": relative(self.out.root if pairing.translated else self.originals),
            "folder": plan.folder != plan.source.folder and relative(self.originals / plan.folder),
            "path": [relative(self.originals / folder) for folder in plan.path],
            "python_path": [relative(folder) for folder in pairing.path],
            "fixture": any(call.args or call.globals for call in calls)
            and relative(self.out.root / self._fixtures[plan.folder]),
            "files": [
                *(relative(self.originals / file) for file in plan.data if not pairing.translated),
                *(relative(self.out.root / self.local_file(plan, name)) for name in plan.local_files),
            ],
            "vectors": pairing.translated and "matrix",
            "printed": script or pairing.translated or not all(call.returns for call in calls),
            "returns": script and calls[0].returns,
            "answers": plan.answers,
        }
        yield "[[case]]"
        yield from (f"{key} = {_toml(value)}" for key, value in keys.items() if value)
        yield f"seed = {SEED}"
        yield f"allow_shell = {_toml(self.recording.settings.allow_shell)}"
        yield f"timeout = {timeout(plan)}"
        if not script:
            yield "calls = ["
            yield from (self._call(plan, call) for call in calls)
            yield "]"
        if pairing.handles:
            yield "\n[case.handles]"
            yield from (f"{_toml(text)} = {_toml(target(code))}" for text, code in pairing.handles.items())

    def _call(self, plan: Plan, call: PlannedCall) -> str:
        args, shared = self._names(plan, call)
        table = {"label": call.label, "args": args, "returns": call.returns} | ({"globals": shared} if shared else {})
        return f"    # ({', '.join(map(_sketch, call.args))})\n    {_toml(table)},"


def _toml(value: object) -> str:
    """On one line, which tomli-w does not offer."""
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_toml(item)}" for key, item in value.items()) + " }"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_toml, value))}]"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")


def _sketch(value: Value) -> str:
    if isinstance(value, str):
        return ascii(value if len(value) < 24 else f"{value[:20]}...")
    if isinstance(value, dict | Handle):
        return "struct" if isinstance(value, dict) else "handle"
    return f"{value.item():g}" if is_numeric(value) and value.size == 1 else "×".join(map(str, value.shape))
