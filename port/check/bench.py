"""The two sides of a case: an Octave, a Python worker, and the scratch copies that they run in."""

import re
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from port.check.case import Case, Point, Target
from port.check.header import code_of, declared_outputs
from port.check.python_side import Observer, PythonJob, PythonRun, run_python
from port.check.worker import start_worker
from port.child import START_TIMEOUT, Child, Stopped
from port.files import shown
from port.octave.job import Call, Failure, Job, Outcome
from port.octave.scratch import Scratch
from port.octave.session import Session
from port.octave.standins import wrap_function


@dataclass
class OctaveRun:
    outcomes: list[Outcome]
    seconds: float | None = None
    read: Sequence[Path] = ()  # the user's files that it read


class Bench:
    """Each side starts at its first use, unless it is given one that is already starting."""

    def __init__(self, host: Child | None = None, worker: Child | None = None) -> None:
        self.session = Session(host)
        self._worker = worker
        self._copies: dict[tuple[Path, Path], Scratch] = {}
        self._closed = False

    def close(self) -> None:
        self._closed = True
        self.session.close()
        if self._worker:
            self._worker.close()

    def octave(
        self, case: Case, calls: Sequence[Call], *, probe: Sequence[Path] | None = None, source: str | None = None
    ) -> OctaveRun:
        """Make `calls`. `probe` allows shakes, and follows the optimisers among the files that it lists.

        `source` takes the place of the original's text.
        """
        folder = case.folder or case.original.parent
        scratch = self._copy(self.session.folder, case, case.root_for(case.original), folder)
        if source is not None:
            (scratch / case.original).write_text(source, encoding="utf-8")
        for file in probe or ():
            if file.suffix == ".m" and file.is_relative_to(scratch.root) and _may_optimise(file):
                wrap_function(scratch / file, "octport_optimise")
        job = Job(
            file=scratch / case.original,
            calls=calls,
            script=case.script,
            folder=scratch / folder,
            path=[scratch / place for place in case.path],
            answers=case.answers,
            seed=case.seed,
            allow_shell=case.allow_shell,
            printed=case.printed,
            probe=probe is not None,
            timeout=case.timeout * len({call.shake for call in calls}) * (1 if probe is None else 2),
        )
        start = time.perf_counter()
        outcomes = self.session.run(job, scratch.place)
        seconds = time.perf_counter() - start
        _blame(outcomes, scratch, case.original)
        return OctaveRun(outcomes, seconds, scratch.files_read(case.original) if probe is None else ())

    def python(
        self,
        case: Case,
        points: Sequence[Point],
        octave: Sequence[Outcome],
        observers: Sequence[Observer] = (),
        *,
        lines: bool = False,
    ) -> PythonRun:
        """Make the calls at `points`, with the random draws of the matching Octave outcomes."""
        assert case.port is not None
        if self._closed:  # by another thread, on Ctrl-C
            raise KeyboardInterrupt
        job = PythonJob(
            target=case.port,
            points=points,
            draws=[outcome.draws for outcome in octave],
            # An original that picks its own stream promises those very numbers, so the port must make them itself.
            patch_numpy=any(one.draws for one in octave) and not any(one.seeds_itself for one in octave),
            matrices=case.matrices,
            sole_output=len(declared := declared_outputs(case.original) or ()) == 1 and "varargout" not in declared,
            printed=case.printed,
            answers=case.answers,
            handles=case.handles,
            observers=observers,
            lines=lines,
        )
        if callable(case.port):
            return run_python(job)
        return self._in_worker(case, case.port, job)

    def _in_worker(self, case: Case, target: Target, job: PythonJob) -> PythonRun:
        if not (self._worker and self._worker.alive):
            self._worker = start_worker()
        anchor = target.file or case.original
        root = case.root_for(anchor)
        folder = case.folder if case.folder and case.folder.is_relative_to(root) else anchor.parent
        scratch = self._copy(self._worker.folder, case, root, folder)

        def moved(place: Path) -> Path:
            return scratch / place if place.is_relative_to(root) else place

        def copied(code: Target) -> Target:
            return replace(code, file=moved(code.file)) if code.file else code

        job = replace(
            job,
            target=copied(target),
            handles={text: copied(twin) for text, twin in case.handles.items()},
            root=scratch.place,
            folder=scratch / folder,
            path=[moved(place) for place in (folder, anchor.parent, *case.python_path, *case.path, case.file.parent)],
        )
        # Watching a call slows it, and that is no fault of the port.
        timeout = case.timeout * (5 if job.observers else 1)
        try:
            self._worker.ask(None, START_TIMEOUT)  # the case's time starts once the worker is up
            run: PythonRun = self._worker.ask(([str(Path(place).absolute()) for place in sys.path], job), timeout)
        except Stopped as stop:
            return PythonRun([Outcome(failure=Failure(f"Python {stop}", _name(target))) for _ in job.points])
        _blame(run.outcomes, scratch, None)
        run.lines = {str(scratch.original(Path(file))): lines for file, lines in run.lines.items()}
        if run.source:
            run.source = (str(scratch.original(Path(run.source[0]))), *run.source[1:])
        return run

    def _copy(self, home: Path, case: Case, root: Path, folder: Path) -> Scratch:
        if (home, root) not in self._copies:
            self._copies[home, root] = Scratch(root, home / f"copy{len(self._copies)}" / (root.name or "root"))
        scratch = self._copies[home, root]
        scratch.refresh({scratch / folder / file.name: file for file in case.files})
        return scratch


def _name(target: Target) -> str:
    return shown(target.file) if target.file else target.module


def _blame(outcomes: Sequence[Outcome], scratch: Scratch, default: Path | None) -> None:
    """Make failures name the user's own files, and not their copies."""
    for outcome in outcomes:
        if failure := outcome.failure:
            file = scratch.original(scratch.place / failure.file) if failure.file else default
            message = failure.message.replace(str(scratch.place), str(scratch.root))
            outcome.failure = replace(failure, message=message, file=shown(file) if file else "")


def _may_optimise(file: Path) -> bool:
    """Whether this is a function that seems to call one of its arguments."""
    if declared_outputs(file) is None:
        return False
    code = code_of(file)
    first = re.search(r"\(\s*(\w+)", code)
    return bool(re.search(r"\b(feval|eval|fminunc)\b", code) or (first and re.search(rf"\b{first[1]}\s*\(", code)))
