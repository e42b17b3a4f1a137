"""Remember three things that scikit-learn works out again for every tree of an ensemble.

On a few hundred rows they take as long as growing the trees. Each depends on its argument alone, so no number
changes. Only a study's own worker processes are touched.
"""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import validation


def take_shortcuts() -> None:
    """These names are private to scikit-learn. A release that lacks one is only slower."""
    if names := getattr(BaseEstimator, "_get_param_names", None):
        remembered: Any = cache(names.__func__)
        BaseEstimator._get_param_names = classmethod(lambda cls: list(remembered(cls)))
    if is_frame := getattr(validation, "_nw_into_df_or_series", None):
        validation._nw_into_df_or_series = lambda value: type(value) is not np.ndarray and is_frame(value)
    trees: Any = import_module(DecisionTreeClassifier.__module__)
    if check := getattr(trees, "check_classification_targets", None):
        trees.check_classification_targets = _unless_just_passed(check)


def _unless_just_passed(check: Callable[[Any], None]) -> Callable[[Any], None]:
    passed = np.empty(0)

    def checked(y: Any) -> None:
        nonlocal passed
        if not (isinstance(y, np.ndarray) and y.size and y.dtype == passed.dtype and np.array_equal(y, passed)):
            check(y)
            passed = np.array(y)

    return checked
