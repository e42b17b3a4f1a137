"""What a study found, as plain data. Every report format reads this."""

from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from port.errors import Exit

BASELINE = "majority class"
MAX_TREE_DEPTH = 6

Floats = NDArray[np.float64]
Status = Literal["ok", "failed", "timed out"]


@dataclass(frozen=True)
class DataSummary:
    source: str
    rows: int
    classes: list[str]
    counts: list[int]
    features: list[str]
    mean: Floats
    std: Floats
    min: Floats
    max: Floats


@dataclass(frozen=True)
class Rates:
    precision: float
    recall: float
    f1: float
    support: int


@dataclass(frozen=True)
class Comparison:
    """One model against the best."""

    difference: float  # its accuracy less the best model's
    p_value: float
    adjusted_p_value: float  # by Holm's method
    within_chance: bool


@dataclass
class Score:
    """One model under one scheme."""

    accuracy: float  # the mean over splits. The rates and the confusion matrix pool the held-out rows.
    interval: tuple[float, float]
    split_accuracies: Floats
    confusion_matrix: NDArray[np.intp]  # actual by predicted
    by_class: dict[str, Rates]
    macro: Rates
    weighted: Rates
    roc_auc: float | None  # None for a model that gives labels only
    roc_curve: tuple[Floats, Floats] | None  # false and true positive rates
    fit_seconds: float  # the mean of one fit, with its members' fits
    standard_error: float | None = None
    validation_accuracy: float | None = None
    against_best: Comparison | None = None


@dataclass(frozen=True)
class Disagreement:
    """How an ensemble's members differ on the held-out rows. Each figure is a share of those rows."""

    members: list[str]
    pairwise: Floats
    not_unanimous: float
    some_member_right: float  # no way of choosing among the members can beat this


@dataclass
class Evaluation:
    """One resampling scheme."""

    title: str
    splits: int
    interval_method: str
    test: str
    best: str | None  # None when every model failed
    scores: dict[str, Score]  # by model, best first
    baseline: Score
    disagreement: dict[str, Disagreement] = field(default_factory=dict)

    def __getitem__(self, model: str) -> Score:
        return self.scores[model]


@dataclass(frozen=True)
class Shuffled:
    """A model's accuracy, and its accuracy each time that the labels were shuffled."""

    accuracy: float
    shuffled_accuracies: Floats
    p_value: float
    adjusted_p_value: float
    within_chance: bool


@dataclass(frozen=True)
class PermutationTest:
    title: str
    scores: dict[str, Shuffled]


@dataclass(frozen=True)
class Node:
    """A node of a decision tree. Rows with `feature <= threshold` go to the first child."""

    rows: int
    probabilities: Floats
    feature: str | None = None  # None at a leaf
    threshold: float | None = None
    children: tuple["Node", ...] = ()  # also empty where a deep tree is cut short


@dataclass
class Learned:
    """What one fitted model holds. A field is empty where the model has no such thing."""

    scaled: bool = False  # whether the figures refer to scaled features
    chosen: dict[str, Any] = field(default_factory=dict)  # by the search
    weights: Floats | None = None  # a row for each class, or one row that speaks for the second of two
    intercepts: Floats | None = None
    converged: bool | None = None
    means: Floats | None = None  # class by feature
    variances: Floats | None = None
    importances: Floats | None = None
    tree: Node | None = None
    member_weights: dict[str, float] = field(default_factory=dict)


@dataclass
class ModelResult:
    use: str
    settings: dict[str, Any]
    members: list[str]
    status: Status = "ok"
    cause: str = ""
    warnings: list[str] = field(default_factory=list)
    learned: Learned | None = None
    fits: int = 0  # made in this run
    cached_fits: int = 0
    seconds: float = 0.0  # of work in this run


@dataclass
class StudyResult:
    name: str
    seed: int
    confidence: float
    data: DataSummary
    models: dict[str, ModelResult]
    evaluations: dict[str, Evaluation]  # by scheme
    permutation: PermutationTest | None = None
    # Fitted on the hold-out's training rows or, with no hold-out, on all rows.
    fitted: dict[str, Any] = field(default_factory=dict)
    fitted_rows: int = 0
    notes: list[str] = field(default_factory=list)
    environment: dict[str, str] = field(default_factory=dict)
    command: str = ""
    seconds: float = 0.0

    def __getitem__(self, scheme: str) -> Evaluation:
        return self.evaluations[scheme]

    @property
    def stopped(self) -> dict[str, ModelResult]:
        return {name: model for name, model in self.models.items() if model.status != "ok"}

    @property
    def exit_code(self) -> Exit:
        return Exit.NOT_COMPARED if self.stopped else Exit.OK
