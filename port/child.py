"""A supervised child process: requests and replies are pickled, and every request has a deadline by the clock.

Each child owns a temporary folder. It removes that folder and kills its own descendants when its parent goes away,
so even a parent that is killed outright leaves nothing behind.
"""

import os
import pickle
import queue
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

TEMPORARY_PREFIX = "octport-tmp-"
START_TIMEOUT = 120  # seconds
_GONE = object()


class Stopped(Exception):
    """The child gave no reply. The message completes a sentence such as "Octave ..."."""


class Child:
    """Runs `python -m module`, which must call `serve`."""

    def __init__(self, module: str, environment: Mapping[str, str]) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix=TEMPORARY_PREFIX)).resolve()
        temporary = dict.fromkeys(["TMPDIR", "TEMP", "TMP"], str(self.folder))
        with (self.folder / "stderr").open("wb") as stderr:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", module],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=stderr,
                cwd=self.folder,
                env={**os.environ, **temporary, **environment},
                # Ctrl-C goes to the parent alone, which then stops its children in order.
                start_new_session=True,
            )
        assert self._process.stdin and self._process.stdout
        self._requests = self._process.stdin
        self._replies: queue.SimpleQueue[Any] = queue.SimpleQueue()
        threading.Thread(target=_forward, args=(self._process.stdout, self._replies), daemon=True).start()

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, request: Any, timeout: float, watch: Callable[[], None] | None = None) -> Any:
        """The reply to `request`. `watch` is called while waiting, and may raise `Stopped`."""
        deadline = time.monotonic() + timeout
        try:
            with suppress(OSError, ValueError):  # a dead child is reported below
                pickle.dump(request, self._requests, pickle.HIGHEST_PROTOCOL)
                self._requests.flush()
            while time.monotonic() < deadline:
                with suppress(queue.Empty):
                    reply = self._replies.get(timeout=0.1)
                    if reply is _GONE:
                        raise Stopped(f"stopped unexpectedly{self._last_words()}")
                    return reply
                if watch:
                    watch()
            raise Stopped(f"did not finish within {timeout:g} s")
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        if self.alive:
            kill_tree(self._process.pid)
        self._process.wait()
        with suppress(OSError):
            self._requests.close()
        shutil.rmtree(self.folder, ignore_errors=True)

    def _last_words(self) -> str:
        with suppress(OSError):
            for line in reversed((self.folder / "stderr").read_bytes()[-2000:].splitlines()):
                return f" ({line.decode(errors='replace').strip()})"
        return ""


def serve(start: Callable[[], Callable[[Any], Any]]) -> None:
    """The child's main loop. `start` does the slow set-up, and returns the function that answers a request."""
    folder = Path.cwd()
    # The pipes move to private descriptors, so that users' code cannot read or write them.
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for descriptor in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    requests: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def listen() -> None:
        _forward(incoming, requests)
        kill_tree(os.getpid(), include_root=False)
        shutil.rmtree(folder, ignore_errors=True)
        os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    answer = start()
    while (request := requests.get()) is not _GONE:
        pickle.dump(answer(request), outgoing, pickle.HIGHEST_PROTOCOL)
        outgoing.flush()
    threading.Event().wait()  # the listener is cleaning up, and ends the process


def _forward(stream: IO[bytes], messages: queue.SimpleQueue[Any]) -> None:
    try:
        with stream, suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                messages.put(pickle.load(stream))
    finally:
        messages.put(_GONE)


def kill_tree(pid: int, *, include_root: bool = True) -> None:
    import psutil

    with suppress(psutil.Error):
        root = psutil.Process(pid)
        if include_root:
            root.suspend()  # so that it starts nothing new while its descendants are listed
        for process in [*root.children(recursive=True), *([root] if include_root else [])]:
            with suppress(psutil.Error):
                process.kill()
