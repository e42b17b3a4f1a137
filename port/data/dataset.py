"""Examples and their labels, ready for a model."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray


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
