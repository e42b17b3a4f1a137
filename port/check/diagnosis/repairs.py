"""Small changes to one step of a port, each of which undoes one kind of mistake.

A repair looks at the values that reach a step. Where its mistake is possible, it gives the step as it should have been.
"""

import copy
import operator
import statistics
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from port.check.diagnosis.kinds import Kind
from port.check.diagnosis.rewrite import Site


class Step(NamedTuple):
    """An operation that is about to be done."""

    site: Site
    name: str  # of the operator or function, or of a kind of value in rewrite.py
    function: Callable[..., Any]
    args: tuple[Any, ...]
    keywords: dict[str, Any]
    before: dict[Site, Any]  # arrays as they were before the update that is under way
    lambda_: float

    @property
    def given(self) -> list[Any]:
        return [*self.args, *self.keywords.values()]

    @property
    def subject(self) -> Any:
        """x, for both x.f() and f(x)."""
        owner = getattr(self.function, "__self__", None)
        return owner if hasattr(owner, "shape") else next(iter(self.given), None)

    def but(self, *args: Any, **keywords: Any) -> Callable[[], Any]:
        return partial(self.function, *(args or self.args), **self.keywords | keywords)


Instead: TypeAlias = Callable[[], Any] | None


@dataclass(frozen=True)
class Repair:
    kind: Kind
    change: str  # completes "With ..."
    offer: Callable[[Step], Instead]
    # Its steps are in most right ports too, so it is tried last.
    long_shot: bool = False


REPAIRS: dict[str, Repair] = {}
BY_STEP: dict[str, list[str]] = defaultdict(list)

# The operators that NumPy also has as functions.
OPERATORS = {
    "subtract": "sub",
    "multiply": "mul",
    "divide": "truediv",
    "power": "pow",
    "negative": "neg",
    "equal": "eq",
    "not_equal": "ne",
    "greater": "gt",
    "greater_equal": "ge",
    "less": "lt",
    "less_equal": "le",
}
_ELEMENTWISE = "add sub mul truediv eq ne gt ge lt le"
_MAX_PRODUCT = 10**7  # values


def _repair(kind: Kind, steps: str, change: str, *, long_shot: bool = False) -> Callable[[Any], Any]:
    def register(offer: Callable[[Step], Instead]) -> Callable[[Step], Instead]:
        REPAIRS[change] = Repair(kind, change, offer, long_shot)
        for step in steps.split():
            BY_STEP[step].append(change)
        return offer

    return register


def _array(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.size > 1


def _number(value: Any) -> bool:
    return isinstance(value, int | float | np.number) and not isinstance(value, bool)


def _spread(shape: Any) -> bool:
    """Whether the order of the elements matters for this shape."""
    return sum(length != 1 for length in shape) > 1


def _aligned(shape: tuple[int, ...], step: Step) -> Instead:
    a, b = step.args
    vectors = _array(a) and _array(b) and a.size == b.size and not _spread(a.shape) and not _spread(b.shape)
    if vectors and np.broadcast(a, b).size > a.size:
        return step.but(np.asarray(a).reshape(shape), np.asarray(b).reshape(shape))
    return None


_repair(Kind.BROADCAST, _ELEMENTWISE, "both vectors 1-D")(partial(_aligned, (-1,)))
_repair(Kind.BROADCAST, _ELEMENTWISE, "both vectors as columns")(partial(_aligned, (-1, 1)))


@_repair(Kind.WRAP, "neg add sub mul pow matmul dot square diff", "floats in place of integers")
def _widened(step: Step) -> Instead:
    def narrow(value: Any) -> bool:
        dtype = getattr(value, "dtype", None)
        return dtype is not None and (dtype.kind == "u" or (dtype.kind == "i" and dtype.itemsize < 8))

    if any(map(narrow, step.args)):
        return step.but(*(arg.astype(float) if narrow(arg) else arg for arg in step.args))
    return None


@_repair(Kind.STD, "std var nanstd nanvar zscore", "the other divisor")
def _other_divisor(step: Step) -> Instead:
    usual = type(step.subject).__module__.startswith("pandas") and hasattr(step.function, "__self__")
    return step.but(ddof=1 - step.keywords.get("ddof", int(usual)))


@_repair(Kind.STD, "pstdev pvariance", "stdev or variance")
def _of_a_sample(step: Step) -> Instead:
    return partial(getattr(statistics, step.name[1:]), *step.args)


@_repair(Kind.STD, "fit_transform transform scale", "a scale that divides by m − 1")
def _sample_scaler(step: Step) -> Instead:
    scaler = getattr(step.function, "__self__", None)
    if type(scaler).__name__ != "StandardScaler" and not step.function.__module__.startswith("sklearn.preprocessing"):
        return None

    def scaled() -> Any:
        result = step.but()()
        return result * np.sqrt(1 - 1 / getattr(scaler, "n_samples_seen_", len(result)))

    return scaled


@_repair(Kind.RESHAPE, "reshape ravel flatten", 'order="F"')
def _by_columns(step: Step) -> Instead:
    asked = [length for arg in step.given if arg is not step.subject for length in np.atleast_1d(arg)]
    matters = _spread(np.shape(step.subject)) or _spread(asked)
    return step.but(order="F") if matters and step.keywords.get("order") != "F" else None


def _tiny(value: Any) -> bool:
    return _number(value) and (0 < value <= 1e-3 or 0 < 1 - value <= 1e-3)


@_repair(Kind.EPSILON, "add clip maximum minimum max min", "no epsilon")
def _unguarded(step: Step) -> Instead:
    given = step.given
    if step.name == "clip":
        return (lambda: step.subject) if any(map(_tiny, given[-2:])) else None
    if not step.site.feeds_log or len(given) != 2 or not any(map(_tiny, given)):
        return None
    # The guarded value may be tiny too. The epsilon is the one that was typed, and so is a plain float.
    first = _tiny(given[0]) and (not _tiny(given[1]) or (type(given[0]) is float and type(given[1]) is not float))
    return lambda: given[int(first)]


@_repair(Kind.SHARED, "alias", "a copy")
def _copied(step: Step) -> Instead:
    return partial(copy.copy, step.args[0]) if isinstance(step.args[0], np.ndarray | list) else None


@_repair(Kind.SHARED, "append", "a copy appended")
def _appended(step: Step) -> Instead:
    return step.but(step.args[0].copy()) if len(step.args) == 1 and _array(step.args[0]) else None


@_repair(Kind.SHARED, "midway", "every element computed from the old values")
def _simultaneous(step: Step) -> Instead:
    if step.site not in step.before:
        step.before[step.site] = copy.copy(step.args[0])
    return lambda: step.before[step.site]


@_repair(Kind.PENALTY, "LogisticRegression Ridge", "λ = {lambda_:g}")
def _told_penalty(step: Step) -> Instead:
    if step.name == "Ridge":
        return None if step.args or "alpha" in step.keywords else step.but(alpha=step.lambda_)
    if step.keywords.get("C", 1) != 1 or step.keywords.get("penalty", "l2") != "l2":
        return None
    return step.but(C=1 / max(step.lambda_, 1e-12), tol=1e-10, max_iter=2000)


@_repair(Kind.TIE, "gt ge lt le", "the other rule for ties")
def _other_tie(step: Step) -> Instead:
    other = {"gt": operator.ge, "ge": operator.gt, "lt": operator.le, "le": operator.lt}[step.name]
    counting = all(type(arg) is int for arg in step.args)
    return partial(other, *step.args) if not counting and np.any(np.equal(*step.args)) else None


@_repair(Kind.TIE, "predict", "ties going to class 1")
def _ties_up(step: Step) -> Instead:
    model = step.function.__self__  # type: ignore[attr-defined]
    scores = model.decision_function(*step.args)
    return (lambda: model.classes_[(scores >= 0).astype(int)]) if scores.ndim == 1 and not scores.all() else None


@_repair(Kind.THRESHOLD, "gt ge lt le", "the threshold on the other scale")
def _rescaled(step: Step) -> Instead:
    a, b = step.args
    for scores, level, side in ((a, b, 1), (b, a, -1)):
        if _number(level) and level == 0.5:
            return step.but(*(scores, 0)[::side])
        if (
            _number(level)
            and level == 0
            and np.asarray(scores).dtype == float
            and 0 < np.min(scores) <= np.max(scores) <= 1
        ):
            return step.but(*(scores, 0.5)[::side])
    return None


@_repair(Kind.ROUND, "round around rint", "halves rounded away from zero")
def _away_from_zero(step: Step) -> Instead:
    digits = next((arg for arg in step.given if arg is not step.subject), 0)
    scaled = np.multiply(step.subject, 10.0**digits)
    halves = np.abs(scaled) % 1 == 0.5
    if not halves.any():
        return None
    moved = (scaled + halves * np.sign(scaled) / 4) / 10.0**digits
    return lambda: round(moved) if step.function is round and not digits else np.round(moved, digits)


@_repair(Kind.SOLVE, "solve inv", "least squares")
def _least_squares(step: Step) -> Instead:
    A = np.asarray(step.given[0])
    A = A.reshape(len(A), -1)
    if A.shape[0] == A.shape[1] and (len(A) > 500 or np.linalg.matrix_rank(A) == len(A)):
        return None
    return lambda: np.linalg.lstsq(A, step.given[1])[0] if step.name == "solve" else np.linalg.pinv(A)


@_repair(Kind.SINGLE, "dtype", "float64")
def _doubled(step: Step) -> Instead:
    return lambda: "float64" if isinstance(step.args[0], str) else np.float64


@_repair(Kind.INTERCEPT, "penalised", "the intercept left out")
def _unpenalised(step: Step) -> Instead:
    if not _array(weights := step.args[0]) or weights.ndim > 2:
        return None

    def cleared() -> Any:
        rest = weights.copy()
        rest[np.s_[:, 0] if weights.ndim == 2 and weights.shape[1] > 1 else 0] = 0
        return rest

    return cleared


@_repair(Kind.PRODUCT, "mul", "@ in place of *", long_shot=True)
def _matrix_product(step: Step) -> Instead:
    a, b = step.args
    fits = _array(a) and _array(b) and max(a.ndim, b.ndim) <= 2 and a.shape[-1] == b.shape[0]
    return partial(np.matmul, a, b) if fits and a.size * b.size / len(b) ** 2 <= _MAX_PRODUCT else None


@_repair(Kind.PRODUCT, "mul", "np.outer in place of *", long_shot=True)
def _outer_product(step: Step) -> Instead:
    a, b = step.args
    fits = _array(a) and _array(b) and a.ndim == b.ndim == 1 and a.size * b.size <= _MAX_PRODUCT
    return partial(np.outer, a, b) if fits else None


@_repair(Kind.PRODUCT, "pow", "matrix_power in place of **", long_shot=True)
def _matrix_power(step: Step) -> Instead:
    A, power = step.args
    square = _array(A) and A.shape == (len(A), len(A)) and isinstance(power, int)
    return partial(np.linalg.matrix_power, A, power) if square else None


@_repair(Kind.TRANSPOSED, "assign", "the transpose", long_shot=True)
def _turned(step: Step) -> Instead:
    return step.args[0].transpose if _array(step.args[0]) and step.args[0].ndim == 2 else None


@_repair(Kind.ZERO_BASED, "argmax argmin argsort flatnonzero", "1 added", long_shot=True)
def _from_one(step: Step) -> Instead:
    return lambda: step.but()() + 1


@_repair(Kind.ZERO_BASED, "eq ne", "labels counted from 1", long_shot=True)
def _labels_from_one(step: Step) -> Instead:
    labels, label = step.args
    counted = _array(labels) and labels.min() >= 1 and np.asarray(label).dtype.kind == "i"
    return step.but(labels, label + 1) if counted else None


@_repair(Kind.ZERO_BASED, "index", "1 subtracted", long_shot=True)
def _from_zero(step: Step) -> Instead:
    index = np.asarray(step.args[0])
    return (lambda: index[()] - 1) if index.dtype.kind in "iu" and index.min() >= 1 else None
