"""Run a folder's scripts in a scratch copy with probes in it, and collect the calls that they make."""

import os
import shutil
import tempfile
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from port.matfile import read_mat
from port.migrate.coursework import Coursework, SourceFile
from port.migrate.pool import Pool
from port.migrate.probes import OCTAVE_CODE, template, with_probes
from port.octave.job import Call, Failure, Job, Outcome
from port.octave.scratch import Scratch
from port.octave.session import Session
from port.octave.transport import unpack
from port.values import Value

SEED = 0
_DRIVER = "octport_driver.m"
# For `input`, once the given answers have run out. A loop that still asks after that many Enters usually ends at "q".
_SPARE_ANSWERS = (*[""] * 100, "q")


@dataclass(frozen=True)
class Settings:
    answers: Sequence[str] = ()
    allow_shell: bool = False
    timeout: float = 600
    jobs: int | None = None  # how many scripts or checks run at once

    @property
    def workers(self) -> int:
        """Each holds an Octave and a copy of the folder, so a large machine does not get one for every core."""
        return self.jobs or min(os.cpu_count() or 1, 4)


@dataclass(frozen=True, eq=False)
class RecordedCall:
    """One call of a function. Its outputs are named 0, 1, ... in `outcome`."""

    file: str
    script: str
    ordinal: int  # which of the script's calls of this function it was
    args: tuple[Value, ...]
    outputs_asked: int
    outcome: Outcome | None  # None where only the arguments are known
    folder: str  # the current folder
    path: tuple[str, ...]
    globals: dict[str, Value]
    answers: tuple[str, ...] = ()


@dataclass
class ScriptRun:
    script: str
    outcome: Outcome
    seconds: float = 0.0
    answers: tuple[str, ...] = ()  # those that it used
    read: frozenset[str] = frozenset()  # the files that Octave opened
    calls: list[RecordedCall] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)  # how often each function was entered
    evals: dict[str, dict[int, list[str]]] = field(default_factory=dict)  # the texts, by file and line


class Capture:
    """Runs the scripts of one course in the temporary folder `home`. Several sessions may use it at once."""

    def __init__(self, course: Coursework, settings: Settings, pool: Pool, home: Path) -> None:
        self.course, self.settings, self.pool, self.home = course, settings, pool, home.resolve()
        self._copies: dict[Session, Scratch] = {}
        self._originals = {name: course.root / name for name in [*course.sources, *course.data]}
        self._probed: dict[str, Path] = {}
        for number, source in enumerate(course.sources.values(), 1):
            if source.tree:
                self._probed[source.path] = self.home / f"{number}.m"
                self._probed[source.path].write_bytes(with_probes(source, number).encode())

    def run(self, script: SourceFile, session: Session) -> ScriptRun:
        scratch, events = self._fresh_copy(session), Path(tempfile.mkdtemp(dir=self.home))
        run = _run(script, self.settings, session, scratch.place, events)
        copied = self._originals | self._probed
        read = set(scratch.files_read(copied[script.path]))
        run.read = frozenset(name for name, file in copied.items() if file in read)
        run.outcome.values = {name: self.pool.share(value) for name, value in run.outcome.values.items()}
        _read_events(run, events, list(self.course.sources), scratch, self.pool)
        shutil.rmtree(events)
        return run

    def _fresh_copy(self, session: Session) -> Scratch:
        if session not in self._copies:
            place = Path(tempfile.mkdtemp(dir=self.home), self.course.root.name)
            self._copies[session] = Scratch(self.course.root, place)
        scratch = self._copies[session]
        scratch.refresh({scratch.place / name: file for name, file in self._probed.items()})
        for submitter in self.course.submitters:
            (scratch.place / submitter).unlink()
        return scratch


def _run(script: SourceFile, settings: Settings, session: Session, root: Path, events: Path) -> ScriptRun:
    def quoted(path: Path) -> str:
        return path.as_posix().replace("'", "''")

    file = root / script.path
    run = f"source ('{quoted(file)}')" if script.is_script else f"feval ('{quoted(Path(script.name))}')"
    driver = file.with_name(_DRIVER)
    driver.write_text(template("driver", samples=quoted(events), run=run), encoding="utf-8")
    answers = (*settings.answers, *_SPARE_ANSWERS)
    job = Job(
        driver,
        [Call()],
        script=True,
        helpers=[OCTAVE_CODE / "octport_record.m"],
        answers=answers,
        seed=SEED,
        allow_shell=settings.allow_shell,
        printed=True,
        timeout=settings.timeout,
    )
    _ = session.about  # starting Octave is no part of the script's time
    start = time.perf_counter()
    [outcome] = session.run(job, root)
    if outcome.failure and Path(outcome.failure.file).name in ("", _DRIVER):
        outcome.failure = Failure(outcome.failure.message, script.path)
    return ScriptRun(script.path, outcome, time.perf_counter() - start, answers)


def _read_events(run: ScriptRun, folder: Path, files: list[str], scratch: Scratch, pool: Pool) -> None:
    """Add what `octport_record.m` saved to `run`."""
    evals: dict[str, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    answers_left = len(run.answers)
    printed = run.outcome.printed.encode()
    for file in sorted(folder.glob("*.mat")):
        event = unpack(read_mat(file)["event"])
        name = files[int(event["number"].item()) - 1] if "number" in event else ""
        match event["event"]:
            case "count":
                run.counts[name] = int(event["count"].item())
            case "eval":
                evals[name][int(event["line"].item())].append(event["text"])
            case "finish":
                answers_left = int(event["stop"].flat[2])
            case "call":
                run.calls.append(_call(event, name, run, printed, scratch, pool))
                run.counts[name] = max(run.counts[name], run.calls[-1].ordinal)
    run.calls.sort(key=lambda call: call.ordinal)
    run.answers = run.answers[: len(run.answers) - answers_left]
    run.evals = {name: dict(lines) for name, lines in evals.items()}


def _call(event: Value, file: str, run: ScriptRun, printed: bytes, scratch: Scratch, pool: Pool) -> RecordedCall:
    def inside(folders: Sequence[str]) -> list[str]:
        """Those that the user has, and not Octave's own or those that the script made."""
        copied = (Path(name).relative_to(scratch.place) for name in folders if Path(name).is_relative_to(scratch.place))
        return [folder.as_posix() for folder in copied if (scratch.root / folder).is_dir()]

    call = RecordedCall(
        file,
        run.script,
        ordinal=int(event["count"].item()),
        args=tuple(map(pool.share, event["args"].flat)),
        outputs_asked=int(event["outputs_asked"].item()),
        outcome=None,
        folder=(inside([event["folder"]]) or [Path(run.script).parent.as_posix()])[0],
        path=tuple(inside(event["path"].split(os.pathsep))),
        globals={name: pool.share(value) for name, value in event["globals"].items()},
    )
    if "stop" not in event:
        return call
    draws, text, left = (slice(int(a), int(b)) for a, b in zip(event["start"].flat, event["stop"].flat, strict=True))
    call = replace(call, answers=run.answers[len(run.answers) - left.start : len(run.answers) - left.stop])
    # The script's text and draws are lost if it was stopped, and text that is not UTF-8 has lost its positions.
    whole = run.outcome
    if text.start < text.stop and (text.stop > len(printed) or "\ufffd" in whole.printed):
        return call
    if draws.start < draws.stop and (draws.stop > len(whole.draws) or whole.seeds_itself):
        return call
    values = {str(place): pool.share(value) for place, value in enumerate(event["outputs"].flat)}
    return replace(call, outcome=Outcome(values, printed=printed[text].decode(), draws=whole.draws[draws]))
