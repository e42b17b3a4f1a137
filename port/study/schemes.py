"""The ways to resample: each one's keys in a study file, and the splits that it makes."""

from typing import Any, ClassVar, Literal

import numpy as np
from pydantic import Field, model_validator
from sklearn.model_selection import KFold, RepeatedKFold, RepeatedStratifiedKFold, StratifiedKFold, train_test_split

from port.errors import InputError
from port.study.splits import Rows, Split
from port.tomlfile import Declared

MAX_LEAVE_ONE_OUT = 20_000


class Scheme(Declared):
    # Where a score's uncertainty is read from. See port.study.statistics.
    spread: ClassVar[Literal["rows", "folds", "jackknife", "percentile"]] = "rows"

    def title(self) -> str:
        raise NotImplementedError

    def splits(self, y: Rows, seed: int) -> list[Split]:
        raise NotImplementedError

    def fewest(self) -> int:
        """How many rows each class needs."""
        return 2

    def validation_rows(self, rows: int) -> int:
        """How many of the held-out rows, counted from the end, are for validation."""
        return 0


class Holdout(Scheme):
    test_size: float = Field(default=0.3, gt=0, lt=1)
    validation_size: float = Field(default=0.0, ge=0, lt=1)
    stratify: bool = True

    @model_validator(mode="after")
    def _leaves_training_rows(self) -> "Holdout":
        if self.test_size + self.validation_size >= 1:
            raise ValueError("test_size and validation_size leave no rows to train on.")
        return self

    def title(self) -> str:
        shares = [1 - self.test_size - self.validation_size, self.validation_size, self.test_size]
        parts = "/".join(f"{100 * share:.3g}" for share in shares if share)
        return f"{'Stratified hold-out' if self.stratify else 'Hold-out'}, {parts}"

    def fewest(self) -> int:
        return 3 if self.validation_size else 2

    def validation_rows(self, rows: int) -> int:
        return max(1, round(self.validation_size * rows)) if self.validation_size else 0

    def splits(self, y: Rows, seed: int) -> list[Split]:
        def divide(rows: Rows, size: float) -> list[Rows]:
            return train_test_split(
                rows, test_size=size, random_state=seed, stratify=y[rows] if self.stratify else None
            )

        train, test = divide(np.arange(len(y)), self.test_size)
        if self.validation_size:
            train, validation = divide(train, self.validation_rows(len(y)))
            test = np.concatenate([test, validation])
        return [Split(test, train, keep=True)]


class Folds(Scheme):
    spread = "folds"

    folds: int = Field(default=10, ge=2, le=1000)
    repeats: int = Field(default=1, ge=1, le=100)
    stratify: bool = True

    def title(self) -> str:
        repeated = f", repeated {self.repeats} times" if self.repeats > 1 else ""
        return f"{'Stratified ' * self.stratify}{self.folds}-fold cross-validation{repeated}"

    def fewest(self) -> int:
        return self.folds if self.stratify else 2

    def splits(self, y: Rows, seed: int) -> list[Split]:
        # Their first repeat is StratifiedKFold or KFold with shuffle=True and the same random_state.
        kind = RepeatedStratifiedKFold if self.stratify else RepeatedKFold
        return [
            Split(test) for _, test in kind(n_splits=self.folds, n_repeats=self.repeats, random_state=seed).split(y, y)
        ]


class LeaveOneOut(Scheme):
    def title(self) -> str:
        return "Leave-one-out"

    def splits(self, y: Rows, seed: int) -> list[Split]:
        return _each_row(len(y))


class Jackknife(Scheme):
    spread = "jackknife"

    groups: int | None = Field(default=None, ge=2, le=1000)

    def title(self) -> str:
        return f"Jackknife, leaving out each of {self.groups} groups" if self.groups else "Jackknife"

    def splits(self, y: Rows, seed: int) -> list[Split]:
        if self.groups is None:
            return _each_row(len(y))
        return [Split(test) for _, test in KFold(self.groups, shuffle=True, random_state=seed).split(y)]


class Bootstrap(Scheme):
    spread = "percentile"

    rounds: int = Field(default=100, ge=2, le=10_000)

    def title(self) -> str:
        return f"Out-of-bag bootstrap, {self.rounds:,} rounds"

    def fewest(self) -> int:
        return 5

    def splits(self, y: Rows, seed: int) -> list[Split]:
        random, classes = np.random.RandomState(seed), len(np.unique(y))
        splits: list[Split] = []
        for _ in range(100 * self.rounds):
            train = random.randint(len(y), size=len(y)).astype(np.intp)  # as sklearn.utils.resample draws
            test = np.flatnonzero(np.bincount(train, minlength=len(y)) == 0)
            if len(test) and len(np.unique(y[train])) == classes:
                splits.append(Split(test, train))
            if len(splits) == self.rounds:
                return splits
        raise InputError("nearly every sample misses one of the classes. Use kfold.")


class Permutation(Scheme):
    permutations: int = Field(default=100, ge=1, le=10_000)
    folds: int = Field(default=5, ge=2, le=100)

    def title(self) -> str:
        return f"Permutation test, {self.permutations:,} shuffle{'s' * (self.permutations > 1)}, {self.folds}-fold"

    def fewest(self) -> int:
        return self.folds

    def splits(self, y: Rows, seed: int) -> list[Split]:
        """The folds of the true labels, and then those of each shuffle, as `permutation_test_score` draws them."""
        random, folds = np.random.RandomState(seed), StratifiedKFold(self.folds, shuffle=True, random_state=seed)
        shuffles = [None, *(random.permutation(len(y)) for _ in range(self.permutations))]
        return [
            Split(test, shuffle=shuffle)
            for shuffle in shuffles
            for _, test in folds.split(y, y if shuffle is None else y[shuffle])
        ]


def _each_row(rows: int) -> list[Split]:
    if rows > MAX_LEAVE_ONE_OUT:
        raise InputError(f"{rows:,} rows are over the limit of {MAX_LEAVE_ONE_OUT:,} for one fit per row. Use kfold.")
    return [Split(test) for test in np.arange(rows).reshape(-1, 1)]


class Evaluate(Declared):
    """The `[evaluate]` table. `true` stands for a scheme with its defaults."""

    holdout: Holdout | None = None
    kfold: Folds | None = None
    leave_one_out: LeaveOneOut | None = None
    jackknife: Jackknife | None = None
    bootstrap: Bootstrap | None = None
    permutation: Permutation | None = None

    @model_validator(mode="before")
    @classmethod
    def _switches(cls, table: Any) -> Any:
        if not isinstance(table, dict):
            return table
        return {key: {} if value is True else None if value is False else value for key, value in table.items()}

    def schemes(self) -> dict[str, Scheme]:
        return {name: scheme for name, scheme in self if scheme is not None}
