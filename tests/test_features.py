from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_iris
from sklearn.preprocessing import PolynomialFeatures

import port
from port.errors import InputError

REFERENCE = Path(__file__).parents[1] / "octave_reference"


def test_the_published_statistics_of_the_petals():
    petals = load_iris().data[:, 2:]
    _, mu, sigma = port.feature_normalize(petals, ddof=0)
    np.testing.assert_allclose([mu, sigma], [[3.758, 1.19933333], [1.75940407, 0.75969263]], atol=5e-9)
    np.testing.assert_allclose(port.feature_normalize(petals).scale, sigma * np.sqrt(150 / 149))


@pytest.mark.parametrize(
    "X", [[[0.1, 2], [0.1, 4], [0.1, 9]], [[3, 5]], [[1, np.nan], [2, 4], [6, 5]]], ids=["constant", "one row", "NaN"]
)
@pytest.mark.parametrize(
    ("original", "ported"), [("featureNormalize", port.feature_normalize), ("minMaxNormalize", port.min_max_normalize)]
)
def test_awkward_columns_scale_as_in_octave(octave, original, ported, X):
    code = f"addpath('{REFERENCE}'); [X, offset, scale] = {original}(X); rmpath('{REFERENCE}');"
    theirs = octave.eval(code, {"X": np.array(X, float)}).variables
    for name, value in ported(X)._asdict().items():
        np.testing.assert_allclose(np.atleast_2d(value), theirs[name], rtol=1e-14, atol=1e-15, strict=True)


@given(st.integers(1, 5), st.integers(1, 4))
def test_polynomial_features_are_scikit_learns(n, degree):
    X = np.random.RandomState(n).randn(6, n)
    theirs = PolynomialFeatures(degree, include_bias=False).fit(X)
    np.testing.assert_allclose(port.polynomial_features(X, degree), theirs.transform(X), rtol=1e-14)
    powers = [np.bincount(term, minlength=n) for term in port.polynomial_terms(n, degree)]
    np.testing.assert_array_equal(powers, theirs.powers_)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda X: port.polynomial_features(X, 0), "degree must be a whole number, 1 or more"),
        (lambda X: port.polynomial_features(X, 30), "Use a lower degree"),
        (lambda X: port.polynomial_features(X[:, :1], 10**5), "Use a lower degree"),
        (lambda X: port.feature_normalize(X, 2), "ddof must be 1"),
        (lambda X: port.apply_scaling(X, 0, np.ones(38)), r"one value for each feature \(38\)"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(InputError, match=message):
        call(np.ones((2, 38)))
