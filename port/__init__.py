"""Octave's logistic-regression workflow in Python, and the harness that proves the numbers are the same."""

from importlib import import_module
from typing import Any

# Names load on first use, so that `import port` costs no NumPy or SciPy.
_EXPORTS = {
    "port.data": "load",
    "port.features": "add_intercept apply_scaling feature_normalize min_max_normalize polynomial_features "
    "polynomial_terms",
    "port.logistic": "cost_function gradient_descent hypothesis one_vs_all predict predict_one_vs_all sigmoid "
    "train_fminunc",
    "port.models": "LogisticClassifier PerceptronClassifier",
    "port.optimize": "fminunc octave_dogleg",
    "port.perceptron": "initial_weights predict_perceptron train_perceptron",
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names.split()}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'port' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(_HOMES[name]), name)
    return value


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
