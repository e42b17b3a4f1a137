"""What the two estimators share: scikit-learn's conventions round a port that learns one class against the rest."""

from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from port.arrays import Array
from port.errors import InputError
from port.features import add_intercept
from port.logistic import predict_one_vs_all


class LinearClassifier(ClassifierMixin, BaseEstimator, ABC):
    """`theta_` has one row for two classes, and otherwise a row for each. The intercept, if any, comes first."""

    fit_intercept: bool

    @abstractmethod
    def _train(self, X: Array, targets: list[NDArray[np.bool_]]) -> list[Array]:
        """The weights that tell each target from the rest."""

    @abstractmethod
    def _is_second_class(self, theta: Array, X: Array) -> NDArray[np.bool_]:
        """The port's rule for two classes."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        features, labels = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(labels)
        self.classes_ = np.unique(labels)
        if len(self.classes_) < 2:
            raise InputError(f"y holds only one class ({self.classes_[0]}). Training needs at least two.")

        positives = self.classes_[1:] if len(self.classes_) == 2 else self.classes_
        self.theta_ = np.array(self._train(self._design(features), [labels == label for label in positives]))
        self.coef_ = self.theta_[:, -self.n_features_in_ :]
        self.intercept_ = self.theta_[:, 0] if self.fit_intercept else np.zeros(len(positives))
        return self

    def decision_function(self, X: ArrayLike) -> Array:
        """X·theta: one value a case for two classes, and otherwise a column for each class."""
        scores = self._new_cases(X) @ self.theta_.T
        return scores[:, 0] if len(self.theta_) == 1 else scores

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        design = self._new_cases(X)
        if len(self.theta_) == 1:
            return self.classes_[self._is_second_class(self.theta_[0], design).astype(int)]
        return self.classes_[predict_one_vs_all(self.theta_, design, np.arange(len(self.theta_))).astype(int)]

    def _new_cases(self, X: ArrayLike) -> Array:
        check_is_fitted(self)
        return self._design(validate_data(self, X, dtype=np.float64, reset=False))

    def _design(self, X: Array) -> Array:
        return add_intercept(X) if self.fit_intercept else X
