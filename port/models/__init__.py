"""The scikit-learn estimators, and the catalogue of models."""

from port.models.logistic import LogisticClassifier
from port.models.perceptron import PerceptronClassifier

__all__ = ["LogisticClassifier", "PerceptronClassifier"]
