"""The graph of fits: which are needed, which are known already, and which to run next.

A task is one model on one split. An ensemble's task waits for its members' tasks on that split and on its inner
folds, and each of those is run once, however many ensembles and schemes need it.
"""

from collections import deque
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field
from typing import Any

import cloudpickle

from port.errors import PortError
from port.study.cache import Cache
from port.study.contenders import Contender
from port.study.fitting import Answer, Batch
from port.study.pools import Pool
from port.study.result import BASELINE, Status
from port.study.splits import Split
from port.study.workers import Outcome

# Long enough to hide the cost of sending a batch, and short enough that little is lost with one.
_BATCH_SECONDS = 0.25
_MAX_WARNINGS = 3

Progress = Callable[[int, int, list[str]], None]  # fits done, fits in all, and the models now running


@dataclass(eq=False)
class Account:
    """The fits of one model that share a time limit, and that stop together.

    The fits on inner folds have an account of their own, since their failure is the ensemble's and not the member's.
    """

    model: str
    limit: float
    inner: bool
    status: Status = "ok"
    cause: str = ""
    seconds: float = 0.0
    fits: int = 0
    cached: int = 0
    waiting: int = 0  # fits not yet done
    ready: deque["Task"] = field(default_factory=deque)
    users: set["Account"] = field(default_factory=set)  # the ensembles that wait for it

    @property
    def wanted(self) -> bool:
        return self.status == "ok" and (not self.inner or any(user.wanted for user in self.users))

    @property
    def pace(self) -> float:
        """Seconds for one fit. Until that is known it counts as endless, so that each model is tried early."""
        return max(self.seconds / self.fits, 1e-6) if self.fits else float("inf")

    def stop(self, status: Status, cause: str) -> None:
        if self.status == "ok":
            self.status, self.cause = status, cause
            for user in (user for user in self.users if user.waiting):
                user.stop(status, f'Its member "{self.model}" {status}{" on an inner fold" * self.inner}: {cause}')


@dataclass(eq=False, slots=True)
class Task:
    account: Account
    split: Split
    answer: Answer | None = None
    members: list[list["Task"]] = field(default_factory=list)
    missing: int = 0  # how many of those have no answer yet
    users: list["Task"] = field(default_factory=list)


class Schedule:
    def __init__(self, contenders: Mapping[str, Contender], limits: Mapping[str, float], cache: Cache | None) -> None:
        self._contenders, self._cache = contenders, cache
        self._known = {name: cache.read(each.key) if cache else {} for name, each in contenders.items()}
        self._tasks: dict[tuple[str, str], Task] = {}
        self._accounts = {
            (name, inner): Account(name, 0 if inner else limits[name], inner)
            for name in contenders
            for inner in (False, True)
        }

    def add(self, model: str, splits: Iterable[Split]) -> None:
        for split in splits:
            self._task(model, split)

    def answers(self, model: str, splits: Iterable[Split]) -> list[Answer]:
        return [answer for split in splits if (answer := self._tasks[model, split.key].answer)]

    def accounts(self, model: str) -> tuple[Account, Account]:
        """The model's own, and that of its fits on inner folds."""
        return self._accounts[model, False], self._accounts[model, True]

    def warnings(self, model: str) -> list[str]:
        """The first few different warnings that the model gave, on the true labels."""
        answers = (
            task.answer for (name, _), task in self._tasks.items() if name == model and task.split.shuffle is None
        )
        return list(dict.fromkeys(text for answer in answers if answer for text in answer.warnings))[:_MAX_WARNINGS]

    @property
    def waiting(self) -> int:
        return sum(account.waiting for account in self._accounts.values() if account.wanted)

    def _task(self, model: str, split: Split) -> Task:
        if task := self._tasks.get((model, split.key)):
            return task
        account, contender = self._accounts[model, bool(split.inner)], self._contenders[model]
        task = self._tasks[model, split.key] = Task(account, split, self._known[model].get(split.key))
        if task.answer:
            account.cached += 1
            return task
        account.waiting += 1
        if contender.reuses_members:
            splits = [split, *split.folds(contender.member_folds)]
            task.members = [[self._task(member, each) for each in splits] for member in contender.members]
        for needed in (needed for tasks in task.members for needed in tasks if needed.answer is None):
            task.missing += 1
            needed.users.append(task)
            needed.account.users.add(account)
            if needed.account.inner:
                self._extend_limit(needed.account, account.limit)
        if not task.missing:
            account.ready.append(task)
        return task

    def _extend_limit(self, inner: Account, limit: float) -> None:
        """Fits on inner folds get the time limit of the most patient ensemble that needs them."""
        if limit > inner.limit:
            inner.limit = limit
            for other in self._accounts.values():
                if other.inner and inner in other.users:
                    self._extend_limit(other, limit)

    def run(self, pool: Pool, progress: Progress | None) -> None:
        running: dict[Future[Outcome], list[Task]] = {}
        finished: list[list[Task]] = []
        while True:
            while len(running) < pool.slots and (account := self._next(running.values())):
                self._start(account, pool, running)
            # Only now, so that no worker waits for the disk.
            for tasks in finished:
                self._store(tasks)
            if not self.waiting:
                return
            if progress:
                done = sum(account.fits for account in self._accounts.values())
                names = dict.fromkeys(batch[0].account.model for batch in running.values())
                progress(done, done + self.waiting, list(names))
            finished = []
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                tasks = running.pop(future)
                if self._settle(tasks, _outcome(future)):
                    finished.append(tasks)

    def _next(self, running: Iterable[list[Task]]) -> Account | None:
        """The slowest fits go first, so that the workers finish together."""
        busy = {batch[0].account for batch in running}
        ready = (account for account in self._accounts.values() if account.ready and account.wanted)
        return max(ready, key=lambda each: 0 if each in busy and not each.fits else each.pace, default=None)

    def _start(self, account: Account, pool: Pool, running: dict[Future[Outcome], list[Task]]) -> None:
        size = max(1, min(int(_BATCH_SECONDS / account.pace), -(-len(account.ready) // pool.slots)))
        tasks = [account.ready.popleft() for _ in range(size)]
        contender = self._contenders[account.model]
        splits: Any = [(task.split, [[each.answer for each in member] for member in task.members]) for task in tasks]
        try:
            batch = cloudpickle.dumps(Batch(contender.estimator, contender.folder, splits))
        except Exception as error:
            account.stop("failed", f"It cannot be sent to a worker: {error}.")
            return
        running[pool.submit(batch, account.limit - account.seconds)] = tasks

    def _settle(self, tasks: list[Task], outcome: Outcome) -> bool:
        account = tasks[0].account
        account.seconds += outcome.seconds
        if outcome.status != "ok" and account.model == BASELINE:
            raise PortError(f"The workers cannot run even the baseline. {outcome.cause}")
        if outcome.status == "failed":
            account.stop("failed", outcome.cause)
            return False
        for task, answer in zip(tasks, outcome.answers, strict=False):
            task.answer = answer
            account.fits += 1
            account.waiting -= 1
            for user in task.users:
                user.missing -= 1
                if not user.missing:
                    user.account.ready.append(user)
        if outcome.status == "timed out" or (account.seconds > account.limit and account.waiting):
            account.stop(
                "timed out",
                f"It passed the time limit of {account.limit:g} s with {account.waiting:,} of "
                f"{account.waiting + account.fits:,} fits left. Raise `timeout` to go on from there.",
            )
        return outcome.status == "ok"

    def _store(self, tasks: list[Task]) -> None:
        if self._cache:
            answers = {task.split.key: task.answer for task in tasks if task.answer}
            self._cache.write(self._contenders[tasks[0].account.model].key, answers)


def _outcome(future: Future[Outcome]) -> Outcome:
    """A model's own failure comes back as an outcome, so an exception here is the pool's."""
    try:
        return future.result()
    except Exception as error:
        raise PortError(f"A worker was lost: {error!r}. Run the study again to go on from here.") from error
