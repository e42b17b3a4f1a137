"""Processes that run fits, and that can be stopped one at a time.

A pool cannot stop one task that hangs in compiled code, nor tell which task crashed it. So each worker is a
process of its own with one batch in hand. On a Dask cluster, each of Dask's threads drives such a worker.
"""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import cloudpickle
import psutil
from joblib import parallel_config
from joblib.externals.loky.backend import get_context
from threadpoolctl import threadpool_limits

from port.child import kill_tree
from port.study.fitting import Answer, Batch, run_batch
from port.study.result import Floats, Status
from port.study.shortcuts import take_shortcuts
from port.study.splits import Rows

_PATIENCE = 120  # seconds for a worker to start, and to take in the data and a model
_DAY = 86_400


@dataclass(frozen=True)
class Shared:
    """The data, which is sent to each worker once."""

    key: str
    X: Floats
    y: Rows


@dataclass(frozen=True)
class Outcome:
    status: Status = "ok"
    cause: str = ""
    answers: list[Answer] = field(default_factory=list)
    seconds: float = 0.0


class Worker:
    def __init__(self) -> None:
        # A fork starts at once, with every library loaded, but is safe only where no other thread is running.
        self.forked = sys.platform == "linux" and threading.active_count() == 1
        self._start()
        # OpenBLAS ends its threads for a fork, so the native ones can only be counted afterwards.
        if self.forked and psutil.Process().num_threads() > 1:
            self.kill()
            self.forked = False
            self._start()
        self._holds = ""

    def _start(self) -> None:
        self._pipe, theirs = multiprocessing.Pipe()
        # joblib's launcher, unlike multiprocessing's, does not run the user's script again.
        context: Any = multiprocessing.get_context("fork") if self.forked else get_context("loky")
        self._process = context.Process(target=_serve, args=(theirs, os.getpid()), daemon=True)
        self._process.start()
        theirs.close()

    @property
    def alive(self) -> bool:
        return self._process.is_alive()

    def run(self, data: Shared, batch: bytes, limit: float) -> Outcome:
        """`limit` is in seconds, and starts once the worker has loaded the batch."""
        try:
            self._pipe.send((None if self._holds == data.key else data, str(Path.cwd()), sys.path, batch))
            self._holds = data.key
            outcome = self._receive(_PATIENCE)
            if outcome.status == "timed out":
                return Outcome("failed", f"A worker had not loaded it after {_PATIENCE} s.")
            return self._receive(limit) if outcome.status == "ok" else outcome
        except (EOFError, OSError):
            self._process.join(1)
            code = self._process.exitcode or 0
            self.kill()
            how = f"signal {-code} ({signal.strsignal(-code)})" if code < 0 else f"exit code {code}"
            return Outcome("failed", f"Its process ended with {how}. It may have crashed or run out of memory.")

    def _receive(self, limit: float) -> Outcome:
        deadline = time.monotonic() + limit
        # The system refuses a very long wait.
        while not self._pipe.poll(min(max(deadline - time.monotonic(), 0), _DAY)):
            if time.monotonic() >= deadline:
                self.kill()
                return Outcome("timed out", seconds=limit)
        return self._pipe.recv()

    def kill(self) -> None:
        if self.alive:
            kill_tree(self._process.pid)
            self._process.join()


def _serve(pipe: Connection, parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C the parent ends us
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    # There is a worker on each core already. The variable reaches libraries that load later.
    os.environ["OMP_NUM_THREADS"] = "1"
    take_shortcuts()
    gc.freeze()  # or each collection would walk, and so copy, all that the libraries hold
    with threadpool_limits(1), parallel_config(backend="sequential"):
        while True:
            try:
                new, folder, sys.path[:], packed = pipe.recv()
            except EOFError:
                return
            if new:
                data = (new.X, new.y)
            start = time.perf_counter()
            try:
                os.chdir(folder)
                batch: Batch = cloudpickle.loads(packed)
                pipe.send(Outcome())
                start = time.perf_counter()
                outcome = Outcome(answers=run_batch(data, batch), seconds=time.perf_counter() - start)
            except (Exception, SystemExit) as error:
                outcome = Outcome("failed", _describe(error), seconds=time.perf_counter() - start)
            pipe.send(outcome)


def _end_with(parent: int) -> None:
    while os.getppid() == parent or sys.platform == "win32":  # there, the pipe's end tells us
        time.sleep(1)
    os._exit(1)


def _describe(error: BaseException) -> str:
    """The error, and the last line of the user's own code that led to it."""
    libraries = (sys.base_prefix, str(Path(__file__).parent.parent), "<frozen")
    place = ""
    for frame in traceback.extract_tb(error.__traceback__):
        file = frame.filename  # code that cloudpickle sent by value may have lost its file's name
        if not (file.startswith(libraries) or "-packages" in file or file.endswith(".pyx")):
            place = f" (line {frame.lineno}, in {frame.name})"
    lines = str(error).strip().splitlines() or [""]
    # A failed search quotes a whole traceback, which ends in the cause.
    text = " ".join(lines) if len(lines) < 4 else f"{lines[0]} {lines[-1]}"
    return f"{type(error).__name__}: {text:.600}{place}"
