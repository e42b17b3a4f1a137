"""A running Octave that makes batches of calls, and comes back after any of them kills it."""

import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path
from types import TracebackType
from typing import NamedTuple, Self

from port.child import START_TIMEOUT, Child, Stopped
from port.errors import PortError
from port.matfile import read_mat
from port.octave.batch import read_answer, write_job
from port.octave.job import MAX_PRINTED, Call, Failure, Job, Outcome
from port.octave.locate import OctaveUnavailable, ensure_octave
from port.octave.process import start_host
from port.octave.standins import shield_harness, write_harness
from port.values import Value


class OctaveError(PortError):
    """Code given to `Session.eval` failed."""


class Evaluated(NamedTuple):
    variables: dict[str, Value]
    printed: str


class Session:
    """Starts Octave at its first use. Close it, or use it in a `with` block."""

    def __init__(self, host: Child | None = None) -> None:
        self._host = host
        self._about: dict[str, str] = {}
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self.close()

    def close(self) -> None:
        self._closed = True
        self._stop()

    def _stop(self) -> None:
        if self._host:
            self._host.close()

    @property
    def about(self) -> dict[str, str]:
        """The version of Octave and of its BLAS."""
        if not self._about:
            self._ready()
        return self._about

    @property
    def folder(self) -> Path:
        """A temporary folder that goes when this Octave does, even if Python is killed."""
        return self._ready().folder

    def run(self, job: Job, root: Path | None = None) -> list[Outcome]:
        """One outcome for each call. Failures name files relative to `root`, by default the job's folder."""
        host = self._ready()
        printed = host.folder / "printed"

        def watch() -> None:
            if printed.exists() and printed.stat().st_size > MAX_PRINTED:
                raise Stopped(f"printed more than {MAX_PRINTED >> 20} MiB, and was stopped")

        for helper in job.helpers:
            shutil.copy(helper, host.folder / "harness")
        shield_harness(host.folder, {job.file.parent, job.folder or job.file.parent, *job.path})
        write_job(job, host.folder)
        root = root or job.file.parent
        try:
            if problem := host.ask("octport_run ();", job.timeout, watch):
                host.close()
                raise Stopped(f"stopped unexpectedly ({problem.splitlines()[0]})")
        except Stopped as stop:
            failure = Failure(f"Octave {stop}", job.file.relative_to(root).as_posix())
            return [Outcome(failure=failure) for _ in job.calls]
        return read_answer(job, host.folder, root)

    def eval(self, code: str, variables: Mapping[str, Value] | None = None, timeout: float = 120) -> Evaluated:
        """Run `code` as a script in an empty folder, and return all its variables."""
        variables = variables or {}
        with tempfile.TemporaryDirectory(dir=self.folder, ignore_cleanup_errors=True) as folder:
            file = Path(folder, "octport_script.m")
            file.write_text(code, encoding="utf-8")
            call = Call(tuple(variables), tuple(variables.values()))
            [outcome] = self.run(Job(file, [call], script=True, printed=True, timeout=timeout))
        if outcome.failure:
            raise OctaveError(str(outcome.failure))
        return Evaluated(outcome.values, outcome.printed)

    def _ready(self) -> Child:
        # Another thread closes the session on Ctrl-C, and nothing may start after that.
        if self._closed:
            raise KeyboardInterrupt
        if not (self._host and self._host.alive):
            self._stop()
            self._host = start_host()
        home = self._host.folder
        if not (home / "harness").exists():
            write_harness(home)
            try:
                if problem := self._host.ask(
                    "addpath (fullfile (pwd (), 'harness')); octport_setup ();", START_TIMEOUT
                ):
                    raise Stopped(f"failed: {problem}")
            except Stopped as stop:
                self._stop()
                raise OctaveUnavailable(
                    f"{ensure_octave()} {stop}. Point OCTAVE_EXECUTABLE at an octave-cli that works."
                ) from None
            about = read_mat(home / "about.mat")
            self._about = {"Octave": about["Octave"], "Octave BLAS": about["BLAS"]}
        return self._host
