"""A fitted model: theta, and all that is needed to treat new cases as the training data was treated."""

from collections import Counter
from dataclasses import dataclass
from math import comb

import numpy as np
from numpy.typing import ArrayLike

from port.data import Dataset
from port.data.dataset import Origin
from port.data.limits import MAX_ELEMENTS
from port.errors import InputError
from port.features import apply_scaling, feature_normalize, min_max_normalize, polynomial_features, polynomial_terms
from port.fit.result import Floats, Indices, Settings
from port.logistic import sigmoid

# New cases are taken in blocks, so that scoring needs little memory whatever the degree.
_BLOCK_ELEMENTS = 2**20


@dataclass(frozen=True, eq=False)
class Model:
    theta: Floats  # (runs, terms): one run for two classes, and one for each class when there are more
    offset: Floats  # of each term but the intercept
    scale: Floats
    settings: Settings
    labels: Floats
    class_names: list[str]
    feature_names: list[str]
    origin: Origin

    @property
    def terms(self) -> list[str]:
        products = polynomial_terms(len(self.feature_names), self.settings.degree)
        return ["intercept", *map(self._term_name, products)]

    @property
    def level(self) -> float:
        """The value of θᵀx at which h(x) meets the threshold."""
        return float(np.log(self.settings.threshold / (1 - self.settings.threshold)))

    def scores(self, X: ArrayLike) -> Floats:
        """θᵀx for each row and each run. X has the features as the file had them, with no column of ones."""
        X = np.atleast_2d(np.asarray(X, dtype=float))
        if X.shape[1:] != (len(self.feature_names),):
            size = "×".join(map(str, X.shape))
            raise InputError(f"X is {size}, but the model needs one row of {len(self.feature_names)} features a case.")
        if not np.isfinite(X).all():
            raise InputError("X holds NaN or Inf.")
        scores = np.empty((len(X), len(self.theta)))
        step = max(_BLOCK_ELEMENTS // self.theta.shape[1], 1)
        for start in range(0, len(X), step):
            design = _expand(X[start : start + step], self.settings.degree)
            design[:, 1:] = apply_scaling(design[:, 1:], self.offset, self.scale)
            scores[start : start + step] = design @ self.theta.T
        return scores

    def decide(self, scores: Floats) -> tuple[Floats, Indices]:
        """h(x), or for the perceptron wᵀx, and the index of each row's class."""
        best = scores.max(axis=1)
        h = best if self.settings.solver == "perceptron" else sigmoid(best)
        if len(self.theta) > 1:
            return h, scores.argmax(axis=1)
        positive = h > 0 if self.settings.solver == "perceptron" else h >= self.settings.threshold
        return h, positive.astype(np.intp)

    def hypothesis(self, X: ArrayLike) -> Floats:
        return self.decide(self.scores(X))[0]

    def predict(self, X: ArrayLike) -> Floats:
        """Each row's label, as a value of y."""
        return self.labels[self.decide(self.scores(X))[1]]

    def _term_name(self, columns: tuple[int, ...]) -> str:
        powers = Counter(columns).items()
        return "*".join(self.feature_names[column] + (f"^{power}" if power > 1 else "") for column, power in powers)


def training_design(dataset: Dataset, settings: Settings) -> tuple[Floats, Floats, Floats]:
    """[1, scaled terms], with the offset and scale of each term. Powers are taken first, as the coursework does."""
    rows, features = dataset.X.shape
    terms = comb(features + settings.degree, settings.degree)
    # fminunc keeps square matrices.
    size = terms * max(rows, terms if settings.solver == "fminunc" else 0)
    if size > MAX_ELEMENTS:
        raise InputError(
            f"{dataset.source}: {rows:,} rows with {terms:,} terms need a matrix larger than the limit of "
            f"{MAX_ELEMENTS:,} elements. Use a lower --degree, or fewer --columns."
        )
    design = _expand(dataset.X, settings.degree)
    if settings.degree > 1 and not np.isfinite(design).all():
        raise InputError(f"{dataset.source}: powers up to {settings.degree} overflow. Use a lower --degree.")
    if settings.normalize == "none":
        return design, np.zeros(terms - 1), np.ones(terms - 1)
    if settings.normalize == "minmax":
        scaled = min_max_normalize(design[:, 1:])
    else:
        scaled = feature_normalize(design[:, 1:], ddof=1 if settings.normalize == "zscore" else 0)
    design[:, 1:] = scaled.X
    return design, scaled.offset, scaled.scale


@np.errstate(over="ignore", invalid="ignore")
def _expand(X: Floats, degree: int) -> Floats:
    """Always in row order, so that sums round alike whichever format X came from."""
    terms = polynomial_features(X, degree) if degree > 1 else X
    design = np.empty((len(X), terms.shape[1] + 1))
    design[:, 0], design[:, 1:] = 1, terms
    return design
