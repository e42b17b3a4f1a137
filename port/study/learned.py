"""Read what a fitted model has learned, and hand it over speaking the data's own labels."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.svm import SVC, NuSVC
from sklearn.tree import DecisionTreeClassifier

from port.data import Dataset
from port.study.fitting import innermost
from port.study.result import MAX_TREE_DEPTH, Floats, Learned, Node


class Relabelled:
    """A model that was fitted on classes 0, 1, … and predicts their labels. Other attributes are the model's own."""

    def __init__(self, estimator: Any, labels: NDArray[Any]) -> None:
        self.estimator = estimator
        self.classes_ = labels

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        return self.classes_[np.ravel(self.estimator.predict(X)).astype(np.intp)]

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        return float(np.mean(self.predict(X) == np.ravel(y)))

    def __getattr__(self, name: str) -> Any:
        # Fitting again would number the classes anew, and unpickling asks before `estimator` is there.
        if name in ("estimator", "fit") or name.startswith("__"):
            raise AttributeError(name)
        return getattr(self.estimator, name)

    def __repr__(self) -> str:
        return f"Relabelled({self.estimator!r}, {self.classes_.tolist()})"


def with_labels(fitted: Any, labels: NDArray[Any]) -> Any:
    return fitted if labels.tolist() == list(range(len(labels))) else Relabelled(fitted, labels)


def read_learned(fitted: Any, data: Dataset, members: Sequence[str], scaled: bool) -> Learned:
    learned, features, classes = Learned(scaled), len(data.feature_names), len(data.classes)
    if isinstance(fitted, GridSearchCV):
        learned.chosen = {key.rpartition("__")[2]: value for key, value in fitted.best_params_.items()}
    # The steps of a user's own pipeline may have changed what the features are.
    if scaled or not isinstance(getattr(fitted, "best_estimator_", fitted), Pipeline):
        fitted = innermost(fitted)

    def held(attribute: str, *shape: int) -> Floats | None:
        value = np.asarray(getattr(fitted, attribute, ()))
        return value.astype(np.float64) if value.shape == shape else None

    rows = 1 if classes == 2 else classes
    # An SVM's rows are for pairs of classes.
    if classes == 2 or not isinstance(fitted, SVC | NuSVC):
        learned.weights, learned.intercepts = held("coef_", rows, features), held("intercept_", rows)
    if hasattr(fitted, "converged_"):
        learned.converged = bool(np.all(fitted.converged_))
    learned.means, learned.variances = held("theta_", classes, features), held("var_", classes, features)
    if learned.variances is None:
        learned.means = None
    if (importances := held("feature_importances_", features)) is not None and importances.sum() > 0:
        learned.importances = importances / importances.sum()
    if isinstance(fitted, DecisionTreeClassifier):
        learned.tree = _node(fitted.tree_, 0, data.feature_names, MAX_TREE_DEPTH)
    if members:
        learned.member_weights = dict(zip(members, _member_weights(fitted, len(members)), strict=False))
    return learned


def _member_weights(ensemble: Any, members: int) -> list[float]:
    """A vote's weights or, with two classes, the combiner's weight on each member's score."""
    combiner = getattr(getattr(ensemble, "final_estimator_", None), "coef_", None)
    for weights in (getattr(ensemble, "weights_", None), getattr(ensemble, "weights", None), combiner):
        if weights is not None and np.size(weights) == members:
            return np.ravel(weights).astype(float).tolist()
    return []


def _node(tree: Any, index: int, features: Sequence[str], depth: int) -> Node:
    rows, shares = int(tree.n_node_samples[index]), tree.value[index, 0]
    if tree.children_left[index] < 0:
        return Node(rows, shares)
    below = (tree.children_left[index], tree.children_right[index]) if depth else ()
    children = tuple(_node(tree, child, features, depth - 1) for child in below)
    return Node(rows, shares, features[tree.feature[index]], float(tree.threshold[index]), children)
