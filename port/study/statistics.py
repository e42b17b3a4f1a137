"""Intervals for an accuracy, and tests of the difference between two."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import special

from port.study.result import Floats

_ROUNDING = 1e-12  # accuracies that are this close are the same


def wilson_interval(accuracy: float, rows: int, confidence: float) -> tuple[float, float]:
    z = special.ndtri((1 + confidence) / 2)
    centre, width = accuracy + z**2 / (2 * rows), z * np.sqrt(accuracy * (1 - accuracy) / rows + (z / (2 * rows)) ** 2)
    return _within_unit(centre / (1 + z**2 / rows), width / (1 + z**2 / rows))


def standard_error(scores: Floats, overlap: float = 0.0) -> float:
    """Of the mean. With `overlap` at 0 this is the jackknife's.

    Splits that share training rows vary less than new samples would. Nadeau and Bengio's correction for that
    sets `overlap` to the number of test rows for each training row.
    """
    return float(np.sqrt((1 / len(scores) + overlap) * np.var(scores, ddof=1)))


def t_interval(scores: Floats, overlap: float, confidence: float) -> tuple[float, float]:
    t = special.stdtrit(len(scores) - 1, (1 + confidence) / 2)
    return _within_unit(scores.mean(), t * standard_error(scores, overlap))


def percentile_interval(scores: Floats, confidence: float) -> tuple[float, float]:
    low, high = np.quantile(scores, [(1 - confidence) / 2, (1 + confidence) / 2])
    return float(low), float(high)


def _within_unit(centre: float, width: float) -> tuple[float, float]:
    return max(0.0, float(centre - width)), min(1.0, float(centre + width))


def mcnemar(first: NDArray[np.bool_], second: NDArray[np.bool_]) -> float:
    """The exact two-sided p-value, from whether each of two models was right on each row."""
    return _sign_test(int(np.sum(first & ~second)), int(np.sum(second & ~first)))


def corrected_t_test(first: Floats, second: Floats, overlap: float) -> float:
    """The two-sided p-value, from two models' accuracies on the same splits."""
    differences = first - second
    if np.ptp(differences) <= _ROUNDING:
        # t would be infinite, or 0/0. Two folds that happen to agree are not certainty.
        return _sign_test(len(differences) if abs(differences[0]) > _ROUNDING else 0, 0)
    t = differences.mean() / standard_error(differences, overlap)
    return float(2 * special.stdtr(len(differences) - 1, -abs(t)))


def _sign_test(wins: int, losses: int) -> float:
    return 1.0 if wins == losses else min(1.0, float(2 * special.bdtr(min(wins, losses), wins + losses, 0.5)))


def permutation_p_value(accuracy: float, shuffled: Floats) -> float:
    return float((np.sum(shuffled >= accuracy - _ROUNDING) + 1) / (len(shuffled) + 1))


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjusted so that the chance of any false finding among them is at most the level."""
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.take(p_values, order) * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1).tolist()
