"""Examples and their labels, ready for a model."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

_BLOCK_ROWS = 4_096


@dataclass(frozen=True)
class Origin:
    """Where X and y were in their file, so that new cases can be taken from a file that is laid out alike."""

    width: int  # of the table or matrix that X came from
    places: list[int]  # X's columns in it, from 0
    label_place: int | None = None
    label_name: str = ""  # of the label's column or variable
    named: bool = False  # the features' names are the file's own
    variables: list[str] = field(default_factory=list)  # that hold the features
    class_variables: dict[str, float] = field(default_factory=dict)
    # For one class against the rest: the file's classes, and the index of that one.
    all_labels: list[float] = field(default_factory=list)
    all_names: list[str] = field(default_factory=list)
    positive: int | None = None
    text_labels: bool = False  # y's numbers are our own, and mean nothing to the user


@dataclass(frozen=True, eq=False)
class Dataset:
    """`X` has one row per example and no column of ones. `y` holds the file's own numbers.

    Text labels are numbered from 0 in sorted order, and `label_names` gives each number's text.
    """

    X: NDArray[np.float64]
    y: NDArray[np.float64]
    feature_names: list[str]
    label_names: dict[float, str] = field(default_factory=dict)
    source: str = ""
    origin: Origin | None = None

    @property
    def made_from(self) -> Origin:
        """`origin`, or for data that came from no file, its columns as they are."""
        return self.origin or Origin(self.X.shape[1], list(range(self.X.shape[1])))

    @cached_property
    def classes(self) -> NDArray[np.float64]:
        return np.unique(self.y)

    @property
    def class_names(self) -> list[str]:
        return [self.label_names.get(label, f"{label:.15g}") for label in self.classes.tolist()]

    @cached_property
    def codes(self) -> NDArray[np.intp]:
        """Each example's index into `classes`."""
        return np.searchsorted(self.classes, self.y)

    @property
    def counts(self) -> list[int]:
        return np.bincount(self.codes, minlength=len(self.classes)).tolist()

    @cached_property
    @np.errstate(over="ignore", invalid="ignore")
    def statistics(self) -> NDArray[np.float64]:
        """Four rows, with each feature's mean, standard deviation, minimum and maximum."""
        X, mean = self.X, self.X.mean(axis=0)
        # Summed in blocks, as np.std would make a copy of X.
        blocks = (X[start : start + _BLOCK_ROWS] - mean for start in range(0, len(X), _BLOCK_ROWS))
        std = np.sqrt(sum(np.einsum("ij,ij->j", block, block) for block in blocks) / (len(X) - 1))
        return np.array([mean, std, X.min(axis=0), X.max(axis=0)])
