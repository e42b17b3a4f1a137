"""Compare one output: first its type, then its shape, then its values. Nothing is broadcast."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from port.check.case import Rule
from port.check.convert import FUNCTION, as_numbers
from port.check.result import Mismatch, OutputResult, Verdict
from port.octave.transport import Opaque
from port.values import Handle, Value, is_cell, is_numeric, is_sparse, is_struct_array, map_children

# For doubles and for singles: the tolerance of each value, and the floor relative to the largest value.
RTOL = 1e-9
_DOUBLE, _SINGLE = (RTOL, 1e-13), (1e-5, 1e-6)
_LARGEST_SCALE = 1e7  # for the floor, so that a column of eighth powers cannot hide a column of ones
WORST_SHOWN = 5


class Unlike(Exception):
    """The two sides differ in type, shape or text, so that no tolerance could help."""


class Incomparable(Exception):
    """Octave's value is of a kind that has no counterpart in Python."""


@dataclass(frozen=True, slots=True)
class Leaf:
    """Two numeric arrays of one shape, from the same place in an output."""

    place: str
    octave: NDArray[Any]
    python: NDArray[Any]
    positions: NDArray[np.intp] | None = None  # of a sparse matrix: each value's row and column

    def gap(self) -> NDArray[np.float64]:
        """How far apart each pair is. A NaN or Inf is infinitely far from anything but its like."""
        a, b = self.octave, self.python
        with np.errstate(all="ignore"):
            gap = np.abs(np.subtract(a, b, dtype=np.result_type(a, b, float)))
        if a.dtype.kind in "iu" and a.dtype.itemsize == 8:  # doubles cannot tell large integers apart
            gap = np.maximum(gap, a.astype(object) != b.astype(object)).astype(float)
        if np.isfinite(gap).all():
            return gap
        alike = [(x == y) | (np.isnan(x) & np.isnan(y)) for x, y in ((a.real, b.real), (a.imag, b.imag))]
        return np.where(alike[0] & alike[1], 0.0, np.where(np.isnan(gap), np.inf, gap))

    def size(self) -> NDArray[np.float64]:
        """The magnitude of each of Octave's values, with 0 for NaN and Inf."""
        size = np.abs(self.octave.astype(np.result_type(self.octave, float), copy=False))
        return size if np.isfinite(size).all() else np.nan_to_num(size, posinf=0.0)

    @property
    def single(self) -> bool:
        return self.octave.dtype in (np.float32, np.complex64)

    def discrete(self) -> bool:
        """Whether these are labels, indices or counts: whole numbers on both sides."""
        return self.octave.dtype.kind in "biu" or (_whole(self.octave) and _whole(self.python))

    def allowed(self, rule: Rule) -> NDArray[np.float64]:
        """How far each value may be from Octave's."""
        size = self.size()
        if rule.rtol is None and rule.atol is None and self.discrete():
            return np.zeros_like(size)
        rtol, floor = _SINGLE if self.single else _DOUBLE
        rtol = rtol if rule.rtol is None else rule.rtol
        atol = min(floor, rtol) * min(size.max(initial=0), _LARGEST_SCALE) if rule.atol is None else rule.atol
        return rtol * size + atol

    def mismatch(self, flat: int) -> Mismatch:
        shape = self.octave.shape
        index = np.unravel_index(flat, shape)
        where = index if self.positions is None else self.positions[flat]
        if self.positions is None and len(shape) == 2 and 1 in shape:
            where = () if shape == (1, 1) else (flat,)
        place = self.place + (f"({','.join(str(k + 1) for k in where)})" if len(where) else "")
        a, b = self.octave[index], self.python[index]
        gap = float(Leaf("", np.atleast_1d(a), np.atleast_1d(b)).gap()[0])
        return Mismatch(place, _spelled(a), _spelled(b), gap / abs(complex(a)) if a and np.isfinite(a) else gap)


def _whole(array: NDArray[Any]) -> bool:
    if array.dtype.kind != "f":
        return array.dtype.kind != "c"
    if array.size and not float(array.flat[0]).is_integer():
        return False
    # Past the mantissa's width every float is whole, which then means nothing.
    return bool(((array == np.rint(array)) & (np.abs(array) < 2.0 ** np.finfo(array.dtype).nmant)).all())


def _spelled(number: Any) -> str:
    return str(int(number) if number.dtype == bool else number).removesuffix(".0")


def leaves(octave: Value, python: Any, rule: Rule, place: str = "") -> Iterator[Leaf]:
    """Pair up the numbers in two values. Raises Unlike where they do not pair up."""
    if isinstance(octave, Handle) and place and describe(python) in (describe(octave), describe(FUNCTION)):
        return  # a model's kernel, say; its numbers are still compared
    if isinstance(octave, Handle | Opaque):
        raise Incomparable(f"{_at(place)}Octave gave {describe(octave)}, which cannot be compared. Leave it out.")
    if is_numeric(octave):
        yield _numeric(octave, python.toarray() if is_sparse(python) else python, rule, place)
    elif is_sparse(octave):
        yield _sparse(octave, python, rule, place)
    elif isinstance(octave, dict) or is_struct_array(octave):
        yield from _structs(octave, python, rule, place)
    elif is_cell(octave):
        for index, ours, theirs in _members(octave, python, place):
            yield from leaves(ours, theirs, rule, f"{place}{{{index}}}")
    elif _rows(octave) != _rows(python):
        texts = (f"{value!r:.200}" if isinstance(value, str) else _rows(value) for value in (octave, python))
        raise _unlike(place, *(f"{text!s:.200}" if text else describe(python) for text in texts))


def _numeric(octave: NDArray[Any], python: Any, rule: Rule, place: str) -> Leaf:
    numbers = as_numbers(python)
    if numbers is None or not _same_shape(octave.shape, numbers.shape):
        raise _unlike(place, describe(octave), describe(python if numbers is None else numbers))
    numbers = numbers.reshape(octave.shape)
    if rule.zero_based:
        numbers = numbers + 1.0
    if rule.up_to_sign:
        axis = None if 1 in octave.shape else 0
        numbers = np.where(np.nansum(np.real(np.conj(octave) * numbers), axis, keepdims=True) < 0, -1, 1) * numbers
    return Leaf(place, octave, numbers)


def _same_shape(octave: tuple[int, ...], python: tuple[int, ...]) -> bool:
    if len(python) > 1:
        return octave == python
    length = python[0] if python else 1
    return octave in ((1, length), (length, 1)) or (length == 0 and octave == (0, 0))


def _sparse(octave: Value, python: Any, rule: Rule, place: str) -> Leaf:
    if not is_sparse(python):
        return _numeric(octave.toarray(), python, rule, place)
    if octave.shape != python.shape:
        raise _unlike(place, describe(octave), describe(python))
    rows, columns = ((octave != 0) + (python != 0)).nonzero()
    a, b = (np.asarray(side.tocsr()[rows, columns] if rows.size else []).reshape(-1, 1) for side in (octave, python))
    return Leaf(place, a, b, np.column_stack([rows, columns]))


def _structs(octave: Value, python: Any, rule: Rule, place: str) -> Iterator[Leaf]:
    if is_struct_array(octave):
        for index, ours, theirs in _members(octave, python, place):
            yield from _structs(_record(ours), _record(theirs), rule, f"{place}({index})")
        return
    if not isinstance(python, dict):
        raise _unlike(place, describe(octave), describe(python))
    if octave.keys() != python.keys():
        raise _unlike(place, *(f"the fields {', '.join(sorted(side)) or '(none)'}" for side in (octave, python)))
    for name, value in octave.items():
        yield from leaves(value, python[name], rule, f"{place}.{name}")


def _record(item: Any) -> Any:
    return dict(zip(item.dtype.names or (), item.item(), strict=True)) if isinstance(item, np.void) else item


def _members(octave: Value, python: Any, place: str) -> Iterator[tuple[int, Value, Any]]:
    """The members of a cell or struct array beside Python's, which may be in a list, or in a list of rows."""
    members = python
    if isinstance(python, list):
        flat = _same_shape(octave.shape, (len(python),))
        rows = [python] if flat else python
        if all(isinstance(row, list) and len(row) == len(rows[0]) for row in rows):
            members = np.fromiter((item for row in rows for item in row), object)
            members = members if flat or not rows else members.reshape(len(rows), -1)
    holds_members = isinstance(members, np.ndarray) and not is_numeric(members)
    if not holds_members or not _same_shape(octave.shape, members.shape):
        raise _unlike(place, describe(octave), describe(python))
    return zip(range(1, octave.size + 1), octave.ravel("F"), members.ravel("F"), strict=True)


def _rows(text: Any) -> list[str] | None:
    """The rows of a char array, or of what Python has in its place."""
    if isinstance(text, str):
        return [text] if text else []
    if isinstance(text, np.ndarray) and text.dtype.kind == "U":
        rows = text.reshape(len(text), -1) if text.ndim and text.size else text.reshape(-1, 1)
        return ["".join(row) for row in rows]
    return text if isinstance(text, list) and len(text) > 1 and all(isinstance(row, str) for row in text) else None


def describe(value: Any) -> str:
    """A value's kind and shape, for a message."""
    if isinstance(value, Opaque):
        return f"a {value.class_name}"
    if isinstance(value, str | dict | list | Handle):
        return {str: "text", dict: "a struct", list: "a list", Handle: "a function handle"}.get(type(value), "text")
    shape = np.shape(value)
    kind = "cell array" if is_cell(value) else "struct array" if is_struct_array(value) else "array"
    if not shape or (shape == (1, 1) and kind == "array"):
        return "a scalar"
    return f"a {'×'.join(map(str, shape))} {kind}" if len(shape) > 1 else f"a 1-D {kind} of {shape[0]}"


def _at(place: str) -> str:
    return f"At {place}, " if place else ""


def _unlike(place: str, octave: str, python: str) -> Unlike:
    return Unlike(f"{_at(place)}Octave gave {octave}, and Python gave {python}.")


def _holds_handle(value: Value) -> bool:
    found: list[bool] = []
    map_children(value, lambda item: found.append(_holds_handle(item)))
    return isinstance(value, Handle) or any(found)


def relative(gap: float, scale: float) -> float:
    return float(gap / scale if scale else gap)


def compare(name: str, octave: Value, python: Any, rule: Rule) -> OutputResult:
    """`match` or `differs`, by tolerance alone."""
    result = OutputResult(name, Verdict.DIFFERS, octave, python)
    try:
        pairs = list(leaves(octave, python, rule))
    except (Unlike, Incomparable) as problem:
        result.verdict = Verdict.DIFFERS if isinstance(problem, Unlike) else Verdict.NOT_COMPARED
        result.reason = str(problem)
        return result
    if is_numeric(octave) and pairs:
        result.python = pairs[0].python  # in Octave's shape, and with the case's rules applied
    result.error, needed = 0.0, 0.0
    for leaf in pairs:
        gap = leaf.gap()
        result.count += gap.size
        if not (largest := gap.max(initial=0)):
            continue
        size, allowed = leaf.size(), leaf.allowed(rule)
        result.error = max(result.error, relative(largest, size.max()))
        outside = np.flatnonzero(~(gap <= allowed))
        if outside.size:
            result.differing += outside.size
            with np.errstate(all="ignore"):
                needed = max(needed, (gap.flat[outside] / size.flat[outside]).max())
            worst = outside[np.argsort(-gap.flat[outside], kind="stable")[:WORST_SHOWN]]
            result.mismatches += map(leaf.mismatch, worst.tolist())
    if result.differing:
        del result.mismatches[WORST_SHOWN:]
        result.passing_rtol = float(needed) if needed < 1 else None
    elif pairs or not _holds_handle(octave):
        result.verdict = Verdict.MATCH
    else:
        result.verdict = Verdict.NOT_COMPARED
    if not is_numeric(octave) and _holds_handle(octave):
        result.reason = "The function handles in it were not compared."
    return result
