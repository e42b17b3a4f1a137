"""Several benches at work at once. Threads are enough, since the work is done in child processes."""

import queue
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from port.check.bench import Bench

Item = TypeVar("Item")
Result = TypeVar("Result")


class Benches:
    """Up to `count` benches. Each starts its children when it is first needed."""

    def __init__(self, count: int, first: Bench | None = None) -> None:
        self.first = first or Bench()
        self._all = [self.first, *(Bench() for _ in range(count - 1))]
        # Last in, first out, so that a bench which has started is used before another starts.
        self._idle: queue.LifoQueue[Bench] = queue.LifoQueue()
        for bench in reversed(self._all):
            self._idle.put(bench)
        self._threads = ThreadPoolExecutor(len(self._all))

    def map(self, work: Callable[[Bench, Item], Result], items: Sequence[Item]) -> Iterator[Result]:
        """The results of `work`, in the order of `items`."""

        def run(item: Item) -> Result:
            bench = self._idle.get()
            try:
                return work(bench, item)
            finally:
                self._idle.put(bench)

        try:
            yield from self._threads.map(run, items) if min(len(self._all), len(items)) > 1 else map(run, items)
        except BaseException:
            self.close()  # now, since the caller may go on to remove folders that the others are using
            raise

    def close(self) -> None:
        # On Ctrl-C the children stop first, so that the threads can end.
        self._threads.shutdown(wait=False, cancel_futures=True)
        for bench in self._all:
            bench.close()
        self._threads.shutdown()
