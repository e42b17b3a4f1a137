"""A faithful translation gives Octave's very bits."""

import numpy as np
import pytest

from port.translate import Observed, Sample

# Products are left out. They have the same bits only where Octave and SciPy use the same BLAS kernels.
EXPRESSIONS = [
    "sum(y)",
    "sum(X)",
    "sum(X, 2)",
    "sum(sum(X))",
    "sumsq(y)",
    "sumsq(X, 2)",
    "norm(y)",
    "norm(X(1, :), 2)",
    "arrayfun(@(k) norm(X(k, 1:3)), 1:rows(X))",
    "mean(X)",
    "std(X)",
    "exp(X)",
    "log(abs(X))",
    "y .^ 3",
    "y .^ 5",
]


@pytest.mark.parametrize("rows", [1, 12, 500])
def test_sums_and_functions_have_the_same_bits(octave, ported, rows):
    rng = np.random.default_rng(rows)
    data = {"X": rng.normal(size=(rows, 9)), "y": rng.normal(size=(rows + 1, 1))}
    body = f"out = {{{', '.join(f'({text})' for text in EXPRESSIONS)}}};"
    observed = {"f.m": Observed([Sample([np.eye(2), np.ones((2, 1))])])}
    folder = ported({"f.m": f"function out = f(X, y)\n{body}\nend\n"}, observed, faithful=["f.m"])
    pairs = zip(
        EXPRESSIONS, octave.eval(body, data).variables["out"].flat, folder.function("f")(**data).flat, strict=True
    )
    assert [text for text, expected, actual in pairs if not np.array_equal(expected, np.atleast_2d(actual))] == []
