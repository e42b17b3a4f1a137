"""Octave's logistic-regression workflow in Python, and the harness that proves the numbers are the same."""

from port.lazy import exports as _exports

# Names load on first use, so that `import port` costs no NumPy or SciPy.
_NAMES = {
    "data": "load",
    "features": "add_intercept apply_scaling feature_normalize min_max_normalize polynomial_features polynomial_terms",
    "logistic": "cost_function gradient_descent hypothesis one_vs_all predict predict_one_vs_all sigmoid train_fminunc",
    "models": "LogisticClassifier PerceptronClassifier",
    "optimize": "fminunc octave_dogleg",
    "perceptron": "initial_weights predict_perceptron train_perceptron",
    "testing": "assert_matches_octave",
}
_HOMES = {name: module for module, names in _NAMES.items() for name in names.split()}
__all__ = list(_HOMES)
__getattr__ = _exports(__name__, _HOMES)


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
