"""One fit of one model on one split. This is what a worker runs."""

import copy
import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import cloudpickle
import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.ensemble import BaggingClassifier, RandomForestClassifier
from sklearn.pipeline import Pipeline
from sklearn.utils.metaestimators import available_if

from port.study.imports import importing_from
from port.study.result import Floats
from port.study.splits import Rows, Split, digest

_METHODS = ("predict", "predict_proba", "decision_function")
# Their `predict` would run every tree a second time.
_PREDICT_THE_LIKELIEST = (RandomForestClassifier, BaggingClassifier)


@dataclass(frozen=True)
class Answer:
    """What a fitted model said about the held-out rows."""

    outputs: dict[str, NDArray[Any]]  # by method
    seconds: float  # to fit, with its members
    seen: tuple[str, str]  # digests of the training data and of the held-out rows
    warnings: tuple[str, ...] = ()
    model: bytes | None = None  # pickled, where the split keeps it

    @property
    def predicted(self) -> Rows:
        return self.outputs["predict"]

    @property
    def scores(self) -> Floats | None:
        return self.outputs.get("predict_proba", self.outputs.get("decision_function"))


@dataclass(frozen=True)
class Batch:
    """Several fits of one model."""

    estimator: Any
    folder: Path | None
    # Each split, with the answers that each member has already given on it and on its inner folds.
    splits: Sequence[tuple[Split, Sequence[Sequence[Answer]]]]


class Recalled(ClassifierMixin, BaseEstimator):
    """Stands in for a member inside the library's own ensemble, and repeats the answers that the member has given.

    Answers are found by the content of the data. Asked anything new, it fits the real member.
    """

    def __init__(self, member: Any, answers: Sequence[Answer]) -> None:
        self.member = member
        self.answers = answers

    def __sklearn_clone__(self) -> Self:
        return type(self)(self.member, self.answers)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {}

    def fit(self, X: Floats, y: Rows) -> Self:
        self.classes_, self.n_features_in_ = np.unique(y), X.shape[1]
        trained = digest(X, y)
        self._known = {answer.seen[1]: answer for answer in self.answers if answer.seen[0] == trained}
        self._training, self._real = (X, y), None
        return self

    def real(self) -> Any:
        """The member itself, fitted."""
        if self._real is None:
            kept = next((answer.model for answer in self._known.values() if answer.model), None)
            self._real = cloudpickle.loads(kept) if kept else _fit(self.member, *self._training)
        return self._real

    def _recall(self, method: str, X: Floats) -> NDArray[Any]:
        answer = self._known.get(digest(X))
        return answer.outputs[method] if answer and method in answer.outputs else getattr(self.real(), method)(X)

    def predict(self, X: Floats) -> Rows:
        return self._recall("predict", X)

    @available_if(lambda self: hasattr(self.member, "predict_proba"))  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Floats) -> Floats:
        return self._recall("predict_proba", X)

    @available_if(lambda self: hasattr(self.member, "decision_function"))  # type: ignore[untyped-decorator]
    def decision_function(self, X: Floats) -> Floats:
        return self._recall("decision_function", X)


def run_batch(data: tuple[Floats, Rows], batch: Batch) -> list[Answer]:
    return [_answer(*data, batch, split, members) for split, members in batch.splits]


def _answer(X: Floats, y: Rows, batch: Batch, split: Split, members: Sequence[Sequence[Answer]]) -> Answer:
    estimator = batch.estimator
    if members:
        estimator = copy.copy(estimator)
        estimator.estimators = [
            (name, Recalled(member, answers))
            for (name, member), answers in zip(estimator.estimators, members, strict=True)
        ]
    with importing_from(batch.folder), _caught_warnings() as said:
        train, test = split.rows(y)
        X_train, y_train, X_test = X[train], split.labels(y)[train], X[test]
        seen = (digest(X_train, y_train), digest(X_test))
        start = time.perf_counter()
        fitted = _fit(estimator, X_train, y_train)
        seconds = time.perf_counter() - start + sum(answer.seconds for answers in members for answer in answers)
        outputs = _outputs(fitted, X_test, int(y.max()) + 1) if len(test) else {}
    if not np.all(getattr(innermost(fitted), "converged_", True)):
        said.append("It did not converge. A straight line may not separate the classes.")
    if split.keep and members:
        _restore_members(fitted, batch.estimator.estimators)
    return Answer(outputs, seconds, seen, tuple(said), cloudpickle.dumps(fitted) if split.keep else None)


def innermost(fitted: Any) -> Any:
    """The classifier inside a fitted search or pipeline."""
    fitted = getattr(fitted, "best_estimator_", fitted)
    return fitted[-1] if isinstance(fitted, Pipeline) else fitted


def _fit(estimator: Any, X: Floats, y: Rows) -> Any:
    fitted = clone(estimator, safe=False)
    fitted.fit(X, y)
    return fitted


def _outputs(fitted: Any, X: Floats, classes: int) -> dict[str, NDArray[Any]]:
    """Labels, and the first kind of score that the model has."""
    if type(fitted) in _PREDICT_THE_LIKELIEST:
        probabilities = fitted.predict_proba(X)
        return {"predict": fitted.classes_[probabilities.argmax(axis=1)], "predict_proba": probabilities}
    methods = [method for method in _METHODS if hasattr(fitted, method)][:2]
    outputs = {method: np.asarray(getattr(fitted, method)(X)) for method in methods}
    labels = outputs["predict"].ravel()
    if len(labels) != len(X) or not np.isin(labels, np.arange(classes)).all():
        raise ValueError(f"predict must give one class for each row, but gave {labels[:4]} for {len(X)} rows")
    return outputs | {"predict": labels.astype(np.intp)}


def _restore_members(ensemble: Any, members: list[tuple[str, Any]]) -> None:
    """Put the real members in place of their stand-ins, so that the ensemble can judge new rows."""
    ensemble.estimators = members
    if hasattr(ensemble, "vote_"):
        _restore_members(ensemble.vote_, members)
        return
    ensemble.estimators_ = [member.real() for member in ensemble.estimators_]
    if hasattr(ensemble, "named_estimators_"):
        ensemble.named_estimators_.update(zip(dict(members), ensemble.estimators_, strict=True))


@contextmanager
def _caught_warnings() -> Iterator[list[str]]:
    """Collect the first line of each warning, which the result shows once for each model."""
    said: list[str] = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.resetwarnings()
        warnings.simplefilter("ignore", DeprecationWarning)
        warnings.simplefilter("always", append=True)
        yield said
    said += dict.fromkeys(
        f"{each.category.__name__}: {str(each.message).strip().partition(chr(10))[0]}" for each in caught
    )
