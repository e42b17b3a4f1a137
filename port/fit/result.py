"""What `fit` and `predict` found, as plain data for the reports."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from port.errors import Exit

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Solver = Literal["fminunc", "descent", "perceptron"]
Scaling = Literal["none", "zscore", "zscore-population", "minmax"]


@dataclass(frozen=True)
class Settings:
    """How to fit. The defaults are the coursework's. `alpha` and `iterations` left as None take the solver's own."""

    solver: Solver = "fminunc"
    alpha: float | None = None  # descent's step, or the perceptron's rate
    iterations: int | None = None  # MaxIter, steps of descent, or epochs
    lambda_: float = 0.0
    normalize: Scaling = "none"
    degree: int = 1
    threshold: float = 0.5
    seed: int | None = None  # draws the perceptron's first weights; without it they are zero


@dataclass(frozen=True)
class Feature:
    name: str
    mean: float
    std: float
    min: float
    max: float


@dataclass(frozen=True)
class DataSummary:
    source: str  # the file and its framing, in words
    rows: int
    features: list[Feature]  # as they are in the file, before any polynomial or scaling
    class_counts: list[int]  # in the order of FitResult.class_names


@dataclass(frozen=True)
class Run:
    """One run of the solver. Two classes take one run; more take one for each class against the rest."""

    positive: str  # the name of the class whose y is 1
    cost: float  # at the end; for the perceptron, the number of rows that it gets wrong
    history: Floats  # the cost at the start and after each iteration; may hold NaN or Inf
    iterations: int
    converged: bool
    stopped: str  # why the solver stopped, as a sentence
    info: int | None = None  # fminunc's exit flag
    weights: Floats | None = None  # the perceptron's, (epochs + 1, terms), the first weights included


@dataclass(frozen=True)
class Roc:
    """The training data's ROC curve for one run, thinned to what a plot can show. `auc` uses every row."""

    positive: str
    false_positive_rate: Floats
    true_positive_rate: Floats
    auc: float


@dataclass(frozen=True)
class Boundary:
    """What a plot of two features needs, in the file's own units. `z` is θᵀx on the grid, as `contour` takes it."""

    names: tuple[str, str]
    points: Floats  # (k, 2): the training rows, or an even sample of them when there are many
    classes: Indices  # (k,): each point's index into class_names
    x: Floats  # (nx,)
    y: Floats  # (ny,)
    z: Floats  # (runs, ny, nx). One run: the boundary is z[0] == level. More: the class is z.argmax(axis=0).
    level: float
    # The perceptron with one run: (epoch, z of shape (ny, nx)) from epoch 0, thinned when there are many. Level 0.
    epochs: list[tuple[int, Floats]] = field(default_factory=list)


@dataclass(frozen=True)
class Scored:
    """New cases, scored by a fitted model. Classes are indices into the result's `class_names`."""

    source: str  # the file and how it was read, in words
    names: list[str]  # "1", "2", … or "parCWAtv(1)", …
    h: Floats  # (k,): h(x); with several classes the winner's, and for the perceptron the score wᵀx
    predicted: Indices
    actual: Indices | None = None  # where the file has labels
    confusion: NDArray[np.int64] | None = None
    accuracy: float | None = None
    points: Floats | None = None  # (k, 2), where there are two features


@dataclass(frozen=True)
class FitResult:
    data: DataSummary
    settings: Settings  # with the solver's defaults filled in
    class_names: list[str]  # with two classes, the second is y = 1
    terms: list[str]  # the name of each entry of theta: "intercept", then the features or their powers
    theta: Floats  # (terms,) for two classes; (classes, terms) for more
    runs: list[Run]
    confusion: NDArray[np.int64]  # on the training data: rows are actual classes, columns are predicted
    accuracy: float
    roc: list[Roc]
    warnings: list[str]  # plain sentences: descent diverged, the data is separable, …
    boundary: Boundary | None = None
    test: Scored | None = None
    saved: str | None = None  # where the model was written
    failed: bool = False  # the solver diverged, so theta means nothing; the first warning says so
    seconds: float = 0.0

    @property
    def exit_code(self) -> Exit:
        return Exit.NOT_COMPARED if self.failed else Exit.OK


@dataclass(frozen=True)
class PredictResult:
    model: str  # the model's file
    settings: Settings
    class_names: list[str]
    test: Scored

    @property
    def exit_code(self) -> Exit:
        return Exit.OK
