"""Where batches run: on this machine's cores, or on a Dask cluster."""

import multiprocessing
import platform
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, version
from importlib.util import find_spec
from queue import Empty, SimpleQueue

from joblib import cpu_count

from port.errors import PortError
from port.study.workers import Outcome, Shared, Worker

_LIBRARIES = {
    "octport": ["octport"],
    "NumPy": ["numpy"],
    "SciPy": ["scipy"],
    "scikit-learn": ["scikit-learn"],
    "xgboost": ["xgboost", "xgboost-cpu"],
    "lightgbm": ["lightgbm"],
    "catboost": ["catboost"],
}
_OPTIONAL = {"xgboost", "lightgbm", "catboost"}
_CONNECT_SECONDS = 10

# Workers that were slow to start wait here for this process's next batch or study.
_idle: SimpleQueue[Worker] = SimpleQueue()


@dataclass(frozen=True)
class Pool:
    slots: int
    submit: Callable[[bytes, float], Future[Outcome]]  # a pickled batch, and its time limit


def versions(used: Sequence[str]) -> dict[str, str]:
    """The versions of Python and of the libraries that models with these catalogue names rest on."""
    found = {"Python": platform.python_version()}
    for library, names in _LIBRARIES.items():
        for name in names if library in used or library not in _OPTIONAL else []:
            with suppress(PackageNotFoundError):
                found[library] = version(name)
    return found


def _take() -> Worker:
    with suppress(Empty):
        while True:
            if (worker := _idle.get_nowait()).alive:
                return worker
    return Worker()


@contextmanager
def local_pool(data: Shared, jobs: int | None, tasks: int) -> Iterator[Pool]:
    slots = min(jobs or cpu_count(), tasks)
    # They start before the threads do, while a fork is still safe.
    workers = [_take() for _ in range(slots)]
    free: SimpleQueue[int] = SimpleQueue()
    for slot in range(slots):
        free.put(slot)
    finished = False

    def run(batch: bytes, limit: float) -> Outcome:
        slot = free.get()
        try:
            if not workers[slot].alive and not finished:
                workers[slot] = Worker()
            return workers[slot].run(data, batch, 0 if finished else limit)
        finally:
            free.put(slot)

    with ThreadPoolExecutor(slots) as threads:
        try:
            yield Pool(slots, lambda batch, limit: threads.submit(run, batch, limit))
        finally:
            finished, busy = True, free.qsize() < slots
            for worker in workers:
                # A fork would keep alive a copy of all that this process holds now.
                if busy or worker.forked:
                    worker.kill()
                else:
                    _idle.put(worker)


@contextmanager
def dask_pool(data: Shared, address: str, used: Sequence[str]) -> Iterator[Pool]:
    if find_spec("distributed") is None:
        raise PortError("Dask is not installed. It comes with octport's `dask` extra.")
    from distributed import Client

    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise PortError(f"Could not reach a Dask scheduler at {address}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=60)
            theirs = client.run(versions, used)
        except Exception as error:
            raise PortError(f"The cluster at {address} needs workers that have octport installed: {error}") from None
        ours = versions(used)
        for worker, found in theirs.items():
            for library in ours:
                if found.get(library) != ours[library]:
                    raise PortError(
                        f"The Dask worker {worker} has {library} {found.get(library, 'missing')}, and this machine "
                        f"has {ours[library]}. They must agree, or the results would depend on where each fit ran."
                    )
        executor = client.get_executor(pure=False)
        shared = client.scatter(data, broadcast=True, hash=False)
        slots = sum(client.nthreads().values())
        yield Pool(slots, lambda batch, limit: executor.submit(_run_on_cluster, shared, batch, limit))


def _run_on_cluster(data: Shared, batch: bytes, limit: float) -> Outcome:
    # Dask marks its workers as daemons, which may not start processes. Ours end with their parent regardless.
    multiprocessing.current_process().daemon = False
    worker = _take()
    try:
        return worker.run(data, batch, limit)
    finally:
        _idle.put(worker)
