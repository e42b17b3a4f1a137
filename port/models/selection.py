"""Ensembles that trust each member as far as it was right on rows that it had not seen."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.ensemble import VotingClassifier
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import StandardScaler
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

Members = list[tuple[str, Any]]


class _JudgedMembers(ClassifierMixin, BaseEstimator):
    estimators: Members
    cv: Any

    def _learn_classes(self, X: ArrayLike, y: ArrayLike) -> tuple[NDArray[Any], NDArray[np.intp]]:
        X, y = validate_data(self, X, y)
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        return np.asarray(X), codes

    def _hits(self, X: NDArray[Any], y: NDArray[np.intp]) -> NDArray[np.bool_]:
        """For each row and member, whether the member is right when that row is held out."""
        return np.column_stack(
            [np.ravel(cross_val_predict(member, X, y, cv=self.cv)) == y for _, member in self.estimators]
        )

    def _checked(self, X: ArrayLike) -> NDArray[Any]:
        check_is_fitted(self)
        return validate_data(self, X, reset=False)


class WeightedVotingClassifier(_JudgedMembers):
    """scikit-learn's vote. Unless `weights` are given, a member's weight is its cross-validated accuracy."""

    def __init__(self, estimators: Members, *, voting: str = "hard", weights: Any = None, cv: Any = 5) -> None:
        self.estimators = estimators
        self.voting = voting
        self.weights = weights
        self.cv = cv

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, codes = self._learn_classes(X, y)
        self.weights_ = self._hits(X, codes).mean(axis=0) if self.weights is None else np.asarray(self.weights)
        self.vote_ = VotingClassifier(self.estimators, voting=self.voting, weights=self.weights_).fit(X, codes)
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        X = self._checked(X)
        return self.classes_[self.vote_.predict(X)]

    @available_if(lambda self: self.voting == "soft")  # type: ignore[untyped-decorator]
    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        X = self._checked(X)
        return self.vote_.predict_proba(X)


class SelectionClassifier(_JudgedMembers):
    """Each point goes to the member that is most accurate on its `n_neighbors` nearest training rows.

    Accuracy is out of fold, or a member that learns the training rows by heart would always win. Distance is in
    standardised features. A tie goes to the member that is more accurate over all rows.
    """

    def __init__(self, estimators: Members, *, n_neighbors: int = 10, cv: Any = 5) -> None:
        self.estimators = estimators
        self.n_neighbors = n_neighbors
        self.cv = cv

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, codes = self._learn_classes(X, y)
        self.hits_ = self._hits(X, codes)
        self.estimators_ = [clone(member).fit(X, codes) for _, member in self.estimators]
        self.scaler_ = StandardScaler().fit(X)
        self.neighbors_ = NearestNeighbors(n_neighbors=min(self.n_neighbors, len(X))).fit(self.scaler_.transform(X))
        return self

    def select(self, X: ArrayLike) -> NDArray[np.intp]:
        """For each row, the index of the member that answers for it."""
        X = self._checked(X)
        near = self.neighbors_.kneighbors(self.scaler_.transform(X), return_distance=False)
        # Half an accuracy is less than one hit, so it can only break ties.
        return np.argmax(self.hits_[near].sum(axis=1) + self.hits_.mean(axis=0) / 2, axis=1)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        codes = self._ask("predict", X)
        return self.classes_[codes.astype(np.intp).ravel()]

    @available_if(lambda self: all(hasattr(member, "predict_proba") for _, member in self.estimators))  # type: ignore[untyped-decorator]
    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        return self._ask("predict_proba", X)

    def _ask(self, method: str, X: ArrayLike) -> NDArray[Any]:
        chosen, rows = self.select(X), self._checked(X)
        answers = np.stack([getattr(member, method)(rows).reshape(len(rows), -1) for member in self.estimators_])
        return answers[chosen, np.arange(len(rows))]
