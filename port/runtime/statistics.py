"""Averages, spreads and counts, with Octave's axis and its division by n − 1."""

from collections.abc import Callable

import numpy as np

from port.runtime import reductions
from port.runtime.calls import feval
from port.runtime.classes import saturate
from port.runtime.core import (
    Array,
    along,
    floats,
    is_empty,
    is_vector,
    like,
    matrix,
    numbers,
    outputs,
    scalar,
    shape_of,
    tidy,
    whole,
    wholes,
)
from port.runtime.errors import NotCoveredError, OctaveError
from port.runtime.reductions import reduced
from port.values import Value


def _average(array: Array, axis: int, keepdims: bool) -> Array:
    total = array.sum(axis=axis, keepdims=keepdims)
    return total / array.shape[axis] if array.shape[axis] else total + np.nan


def mean(x: Value, dim: Value = None, *, keepdims: bool = False) -> Value:
    if isinstance(dim, str):
        raise NotCoveredError(f"mean with the option {dim!r}")
    return reduced(_average, floats(x), x, dim, keepdims)


def median(x: Value, dim: Value = None, *, keepdims: bool = False) -> Value:
    def middle(array: Array, **where: Value) -> Array:
        result = np.median(array, **where)
        return saturate(result, array.dtype) if array.dtype.kind in "iu" else result

    if is_empty(x) or matrix(x).dtype == bool:
        raise NotCoveredError("the median of an empty or logical array")
    return reduced(middle, numbers(x), x, dim, keepdims)


def _lost_degrees(weight: Value) -> int:
    """NumPy's ddof for the option that chooses between dividing by n − 1 and by n."""
    if not is_empty(weight) and (shape_of(weight) != (1, 1) or scalar(weight) not in (0, 1)):
        raise NotCoveredError("a weighted variance")
    return int(is_empty(weight) or not scalar(weight))


def var(x: Value, weight: Value = None, dim: Value = None, *, keepdims: bool = False) -> Value:
    """The variance, divided by n − 1 unless `weight` is 1. That of one value is 0."""

    def spread(array: Array, axis: int, keepdims: bool) -> Array:
        if not array.shape[axis]:
            return _average(array, axis, keepdims)
        return np.var(array, axis=axis, keepdims=keepdims, ddof=min(_lost_degrees(weight), array.shape[axis] - 1))

    return reduced(spread, floats(x), x, dim, keepdims)


def std(x: Value, weight: Value = None, dim: Value = None, *, keepdims: bool = False) -> Value:
    """The square root of `var`."""
    return np.sqrt(var(x, weight, dim, keepdims=keepdims))


def range_(x: Value, dim: Value = None, *, keepdims: bool = False) -> Value:
    """Octave's `range`: the largest less the smallest."""
    high, low = (end(numbers(x), dim=dim, keepdims=keepdims) for end in (reductions.max, reductions.min))
    return high - low


def mode(x: Value, dim: Value = None, *, nargout: int = 1) -> Value:
    """The most frequent value, the smallest in a tie, and how often it occurs."""

    def commonest(line: Array) -> list[float]:
        values, counts = np.unique(line, return_counts=True, equal_nan=False)
        return [values[counts.argmax()], counts.max()]

    if is_empty(x):
        raise NotCoveredError("the mode of an empty array")
    array, axis = along(matrix(x), dim)
    values, counts = np.split(np.apply_along_axis(commonest, axis, floats(array)), 2, axis)
    return outputs(nargout, tidy(values.astype(array.dtype)), tidy(counts))


def _centred(x: Value) -> Array:
    array = floats(x)
    array = array.reshape(-1, 1) if is_vector(array) else array
    return array - _average(array, 0, True)


def cov(x: Value, weight: Value = None) -> Value:
    """The covariance of the columns of `x`. Octave's versions disagree on `cov(x, y)`, which is refused."""
    if weight is not None and shape_of(weight) != (1, 1):
        raise NotCoveredError("cov(x, y)")
    centred = _centred(x)
    return like(centred.conj().T @ centred / max(len(centred) - _lost_degrees(weight), 1), x)


def corr(x: Value, y: Value = None) -> Value:
    """Pearson's correlation of each column of `x` with each column of `y`."""
    a, b = _centred(x), _centred(x if y is None else y)
    return tidy(a.T @ b / np.outer(np.linalg.norm(a, axis=0), np.linalg.norm(b, axis=0)))


def corrcoef(x: Value, y: Value = None) -> Value:
    """The matrix of correlations between the columns of `x`, or between `x` and `y`."""
    return corr(x if y is None else np.column_stack([floats(part).ravel(order="F") for part in (x, y)]))


def center(x: Value, dim: Value = None) -> Value:
    return like(floats(x) - matrix(mean(x, dim)), x)


def zscore(x: Value, weight: Value = None, dim: Value = None, *, nargout: int = 1) -> Value:
    """The standard scores, the mean and the standard deviation. A constant column gives zeros."""
    middle, spread = mean(x, dim), std(x, weight, dim)
    return outputs(nargout, like(matrix(center(x, dim)) / np.where(spread == 0, 1, spread), x), middle, spread)


def meansq(x: Value, dim: Value = None) -> Value:
    return mean(like(np.abs(floats(x)) ** 2, x), dim)


def quantile(x: Value, shares: Value, dim: Value = None) -> Value:
    """Quantiles with the k-th value at (k − 0.5) / n, which NumPy calls "hazen". NaN is passed over."""
    array, axis = along(floats(x), dim)
    found = np.nanquantile(array, floats(shares).ravel(), axis=axis, method="hazen")
    return tidy(np.moveaxis(found, 0, axis))


def prctile(x: Value, percentages: Value, dim: Value = None) -> Value:
    return quantile(x, floats(percentages) / 100, dim)


def histc(x: Value, edges: Value, dim: Value = None, *, nargout: int = 1) -> Value:
    """How many values lie from each edge up to the next, or on the last edge; and the bin of each."""
    array, axis = along(floats(x), dim)
    limits = floats(edges).ravel()
    if (np.diff(limits) < 0).any():
        raise NotCoveredError("histc with edges that are not sorted")
    bins = np.where(array <= limits[-1], np.searchsorted(limits, array, side="right"), 0)
    counts = np.apply_along_axis(lambda line: np.bincount(line, minlength=len(limits) + 1)[1:], axis, bins)
    return outputs(nargout, tidy(counts.astype(float)), tidy(bins.astype(float)))


def accumarray(
    subscripts: Value, values: Value, size: Value = None, function: Callable[..., Value] | None = None, fill: Value = 0
) -> Value:
    """An array in which each place holds the sum, or `function`, of the values whose row of `subscripts` names it."""
    places = floats(subscripts)
    if (places < 1).any() or (places % 1).any():
        raise OctaveError("accumarray: subscripts must be whole numbers from 1")
    places = places.astype(int) - 1
    shape = tuple(places.max(axis=0, initial=-1) + 1) if is_empty(size) else tuple(wholes(size))
    flat = np.ravel_multi_index(tuple(places.T), shape) if places.shape[1] > 1 else places[:, 0]
    data = np.broadcast_to(numbers(values).ravel(order="F"), flat.shape)
    # Octave fills in NaN for the extremes, unless zero lies beyond all the values.
    sign = {reductions.max: 1, reductions.min: -1}.get(function) if callable(function) else None
    if sign and not scalar(fill) and (sign * data <= 0).any():
        fill = np.nan
    result = np.full(int(np.prod(shape)), scalar(fill), dtype=data.dtype)
    if is_empty(function):
        result[flat] = 0
        np.add.at(result, flat, data)
    else:
        for place in np.unique(flat):
            result[place] = scalar(feval(function, tidy(data[flat == place])))
    return tidy(result.reshape(shape))


def _moment(order: int) -> Callable[[Value], Value]:
    return lambda x: tidy(matrix(mean(matrix(center(x)) ** order)) / matrix(std(x, 1)) ** order)


skewness, kurtosis = map(_moment, (3, 4))


def mad(x: Value) -> Value:
    """The mean absolute deviation."""
    return mean(np.abs(center(x)))


def bounds(x: Value, *, nargout: int = 1) -> Value:
    return outputs(nargout, reductions.min(x), reductions.max(x))


def lookup(table: Value, x: Value) -> Value:
    """For each value, how many entries of the ascending `table` are no larger."""
    if (np.diff(floats(table).ravel()) < 0).any():
        raise NotCoveredError("lookup in a table that does not ascend")
    return like(np.searchsorted(floats(table).ravel(), floats(x), side="right").astype(float), x)


def rescale(x: Value, low: Value = 0, high: Value = 1) -> Value:
    """All of `x` moved onto the interval. Constant values go to its low end."""
    array = floats(x) - np.nanmin(floats(x))
    return like(scalar(low) + array / (np.nanmax(array) or 1) * (scalar(high) - scalar(low)), x)


def ranks(x: Value) -> Value:
    """The place of each value in its sorted line. Ties share the mean of theirs."""
    from scipy.stats import rankdata

    array, axis = along(floats(x))
    if np.isnan(array).any():
        raise NotCoveredError("ranks with NaN")
    return like(rankdata(array, axis=axis).astype(float), x)


def spearman(x: Value, y: Value = None) -> Value:
    return corr(ranks(x), None if y is None else ranks(y))


def movmean(x: Value, width: Value) -> Value:
    """The mean of a sliding window, which shrinks at the ends."""
    array, axis = along(floats(x))
    before, after = (whole(width) // 2, (whole(width) - 1) // 2) if shape_of(width) == (1, 1) else wholes(width)
    lines = np.moveaxis(array, axis, 0)
    means = [lines[max(place - before, 0) : place + after + 1].mean(axis=0) for place in range(len(lines))]
    return like(np.stack(means, axis), x)
