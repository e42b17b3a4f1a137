"""Mistakes that leave a mark on the values themselves. These need no rerun."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from port.check.case import Rule
from port.check.compare import compare
from port.check.convert import as_numbers
from port.check.diagnosis.kinds import Finding, Kind
from port.check.diagnosis.trials import differing
from port.check.evidence import Evidence
from port.check.header import code_of
from port.values import is_numeric


@dataclass(frozen=True)
class Pair:
    """A numeric output or variable that differs, with what is known around it."""

    name: str
    octave: Any
    python: Any  # in Octave's shape, if it fits
    inputs: list[Any]
    octave_code: str
    python_code: str

    @property
    def alike(self) -> bool:
        return self.octave.shape == self.python.shape

    def octave_is(self, candidate: Any) -> bool:
        return compare("", self.octave, candidate, Rule()).verdict.agrees

    def original_has(self, pattern: str) -> bool:
        return bool(re.search(pattern, self.octave_code))

    def port_has(self, pattern: str) -> bool:
        return bool(re.search(pattern, self.python_code))


def in_outputs(evidence: Evidence) -> Finding | None:
    values = ((name, output.octave, evidence.python.values.get(name)) for name, output in differing(evidence).items())
    return next(filter(None, (in_values(evidence, *value) for value in values)), None)


def in_values(evidence: Evidence, name: str, octave: Any, python: Any) -> Finding | None:
    python = as_numbers(python)
    if not is_numeric(octave) or python is None or not python.size:
        return None
    if python.ndim < 2 and python.size == octave.size == max(octave.shape):
        python = python.reshape(octave.shape)
    if evidence.case.rule(name).zero_based:
        python = python + 1
    inputs = [value for value in evidence.result.inputs.values() if is_numeric(value)]
    port = re.sub("#.*", "", evidence.python_source.text) if evidence.python_source else ""
    pair = Pair(name, octave, python, inputs, code_of(evidence.case.original), port)
    found = (Finding((kind,), grounds) for kind, signature in _SIGNATURES.items() for grounds in signature(pair))
    return next(found, None)


def _transposed(pair: Pair) -> Iterator[str]:
    if pair.python.ndim == 2 and pair.octave_is(pair.python.T):
        yield f"Python's {pair.name} is exactly the transpose of Octave's."


def _reordered(pair: Pair) -> Iterator[str]:
    if pair.alike and pair.original_has(r"reshape|\(\s*:\s*\)"):
        shapes = dict.fromkeys([pair.octave.shape, *(value.shape for value in pair.inputs)])
        for shape in (shape for shape in shapes if np.prod(shape) == pair.octave.size):
            if pair.octave_is(pair.python.reshape(shape).reshape(pair.octave.shape, order="F")):
                yield f"{pair.name} has Octave's values, laid out by rows."
        if pair.octave_is(pair.python.ravel().reshape(pair.octave.shape, order="F")):
            yield f"{pair.name} has Octave's values, laid out by rows."


def _one_less(pair: Pair) -> Iterator[str]:
    whole = pair.alike and np.isrealobj(pair.python) and (pair.python % 1 == 0).all() and pair.python.min() >= 0
    # A count can be short by one too.
    places = pair.port_has(r"\barg(m|s|w)|nonzero|where\(|\.index\(|searchsorted|enumerate")
    indices = places or pair.original_has(r"\bfind\b|\]\s*=\s*(max|min|sort)") or len(np.unique(pair.python)) > 1
    if whole and indices and pair.octave_is(pair.python + 1.0):
        yield f"Each value of {pair.name} is 1 less than Octave's."


def _divisor(pair: Pair) -> Iterator[str]:
    if not (pair.alike and pair.original_has(r"\b(std|var|cov|zscore)\b|sqrt")):
        return
    forms = {0.5: "√((m−1)/m)", -0.5: "√(m/(m−1))"}
    if pair.original_has(r"\b(std|var|cov)\b"):
        forms |= {1: "(m−1)/m", -1: "m/(m−1)"}
    for m in sorted({n for value in [pair.octave, *pair.inputs] for n in (*value.shape, value.size) if n > 1}):
        for power, form in forms.items():
            ratio = (1 - 1 / m) ** power
            if pair.octave_is(pair.python / ratio):
                yield f"Python's {pair.name} is {ratio:.6g} × Octave's, which is {form} for m = {m:,}."


def _broadcast(pair: Pair) -> Iterator[str]:
    m = pair.octave.size
    if m > 1 and m in pair.octave.shape and pair.python.shape == (m, m) and pair.octave_is(np.diag(pair.python)):
        off_diagonal = np.count_nonzero(pair.python) > np.count_nonzero(np.diag(pair.python))
        if off_diagonal and not pair.original_has(r"\bdiag\b"):
            yield f"Python's {pair.name} is {m} × {m}, with Octave's vector on its diagonal."


def _single(pair: Pair) -> Iterator[str]:
    if pair.alike and pair.octave.dtype == float and pair.python.dtype.kind == "f":
        close = compare("", pair.octave, pair.python, Rule(0, 2e-6 * np.abs(pair.octave).max())).verdict.agrees
        # Short numbers such as 0.25 are float32 values too, by chance.
        long = (pair.python.astype(np.float32).view(np.uint32) & 0xFF).any()
        if close and long and np.array_equal(pair.python, pair.python.astype(np.float32)):
            yield f"{pair.name} holds float32 values, which agree with Octave's to about 7 digits."


def _guarded(pair: Pair) -> Iterator[str]:
    guards = r"log_loss|logaddexp|xlogy|log_expit|nan_to_num|nansum"
    if pair.alike and pair.original_has(r"\blog\b") and pair.port_has(guards):
        finite = np.isfinite(pair.octave)
        if np.isfinite(pair.python).all() and not finite.all():
            yield f"Octave's {pair.name} has NaN or Inf where Python's is finite."


def _halves(pair: Pair) -> Iterator[str]:
    if pair.alike and pair.original_has(r"\bround\b"):
        for given in (value.reshape(pair.octave.shape) for value in pair.inputs if value.size == pair.octave.size):
            if np.array_equal(pair.python, np.rint(given)) and (given[pair.octave != pair.python] % 1 == 0.5).all():
                yield f"{pair.name} differs only where the input ends in .5."


def _with_intercept(pair: Pair) -> Iterator[str]:
    lambdas = [value.item() for value in pair.inputs if value.size == 1 and value.item()]
    counts = {1, *(len(value) for value in pair.inputs)}
    for weights in (value for value in pair.inputs if value.size > 1 and value.ndim == 2 and pair.alike):
        first, place = np.zeros(weights.shape), np.s_[0, :] if weights.shape[1] == 1 else np.s_[:, 0]
        first[place] = weights[place]
        term, form = (np.sum(first**2) / 2, "λθ₀²/2") if pair.octave.size == 1 else (first, "λθ₀")
        if np.size(term) == pair.octave.size:
            for lambda_, m in product(lambdas, counts):
                if pair.octave_is(pair.python - lambda_ / m * np.reshape(term, pair.octave.shape)):
                    yield f"Python's {pair.name} is Octave's plus {form}{'' if m == 1 else f' over m = {m:,}'}."


_SIGNATURES: dict[Kind, Callable[[Pair], Iterator[str]]] = {
    Kind.TRANSPOSED: _transposed,
    Kind.RESHAPE: _reordered,
    Kind.ROUND: _halves,
    Kind.ZERO_BASED: _one_less,
    Kind.SINGLE: _single,
    Kind.STD: _divisor,
    Kind.BROADCAST: _broadcast,
    Kind.EPSILON: _guarded,
    Kind.INTERCEPT: _with_intercept,
}
