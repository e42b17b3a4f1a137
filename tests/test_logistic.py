"""The port's conventions and edges. Its everyday parity with Octave is in fixtures/cases."""

import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime

import port
from port.errors import InputError

REFERENCE = Path(__file__).parents[1] / "octave_reference"
X = np.array([[1.0, 1], [1, 2], [1, 3], [1, 4]])
Y = np.array([0.0, 1, 0, 1])
THETA = np.array([-0.5, 0.25])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("y", [Y, [1, 1, 0, 0], [0.2, 0.9, 0.5, 0.5]])
@pytest.mark.parametrize("theta", [[0, 10], [0, 9], [0, -200], [-2500, 1000], [np.nan, 0]])
def test_the_cost_is_nan_or_inf_where_octaves_is(octave, theta, y):
    code = f"addpath('{REFERENCE}'); [J, grad] = costFunctionReg(theta, X, y, 2); rmpath('{REFERENCE}');"
    theirs = octave.eval(code, {"theta": np.c_[theta] * 1.0, "X": X, "y": np.c_[y] * 1.0}).variables
    J, grad = port.cost_function(theta, X, y, 2)
    np.testing.assert_allclose(J, theirs["J"].item(), rtol=1e-12)
    np.testing.assert_allclose(grad, theirs["grad"].ravel(), rtol=1e-12)


@pytest.mark.parametrize("dtype", [bool, np.uint8, np.int64, np.float32, ">f8"])
@pytest.mark.parametrize("y_shape", [(4,), (4, 1), (1, 4)])
@pytest.mark.parametrize("theta_shape", [(2,), (2, 1)])
def test_any_form_of_vector_gives_the_same_answer(dtype, y_shape, theta_shape):
    theta, y = THETA.reshape(theta_shape), Y.astype(dtype).reshape(y_shape)
    J, grad = port.cost_function(theta, X.astype(int), y)
    descended = port.gradient_descent(X, y, theta, 0.1, 3).theta
    assert grad.shape == descended.shape == theta_shape
    assert [J, *grad.ravel()] == [port.cost_function(THETA, X, Y)[0], *port.cost_function(THETA, X, Y)[1]]
    np.testing.assert_array_equal(descended.ravel(), port.gradient_descent(X, Y, THETA, 0.1, 3).theta)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: port.cost_function(THETA, X, [1]), r"one value for each row of X \(4\)"),
        (lambda: port.cost_function(THETA, X, Y.reshape(2, 2)), r"has shape \(2, 2\)"),
        (lambda: port.cost_function(THETA, X[:, 1:], Y), "lack its column of ones"),
        (lambda: port.cost_function([0], X[:, 1], Y), r"X\[:, None\]"),
        (lambda: port.cost_function(THETA, X[:0], []), "a row for each case"),
        (lambda: port.cost_function(THETA, X, list("abab")), "real numbers"),
        (lambda: port.cost_function(THETA, X * 1j, Y), "real numbers"),
        (lambda: port.cost_function(THETA, [[1, 2], [3]], Y), "rows of one length"),
        (lambda: port.cost_function(THETA, X, Y, [1, 2]), "lambda_ must be one number"),
        (lambda: port.gradient_descent(X, Y, THETA, 0.1, 2.5), "iterations must be a whole number"),
        (lambda: port.predict_one_vs_all(np.eye(3), X, [1, 2, 3]), "3 columns and X has 2"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_no_argument_is_changed():
    X_, y, theta = (np.broadcast_to(value, value.shape) for value in (X, Y, THETA))  # read-only views
    assert port.gradient_descent(X_, y, theta, 0.1, 0).theta.flags.writeable
    assert port.gradient_descent(X_, y, theta, 0.1, 2, 1).history[-1] < port.cost_function(theta, X_, y, 1)[0]
    assert port.one_vs_all(X_, y).all_theta.shape == (2, 2)
    assert port.train_perceptron(X_, y, theta, 0.1, 2).history.shape == (2, 2)
    assert port.feature_normalize(X_).X.shape == port.min_max_normalize(X_).X.shape


def test_the_threshold_belongs_to_class_1():
    assert port.predict(THETA, X).tolist() == [False, True, True, True]


def test_one_vs_all_passes_over_nan_and_tells_sure_from_surer():
    all_theta = [[np.nan, 0], [50, 0], [0, 20]]
    assert port.predict_one_vs_all(all_theta, X, [7, 8, 9]).tolist() == [8, 8, 9, 9]


@given(st.integers(1, 20), st.integers(1, 6), st.floats(0, 10), st.integers(0, 10**6))
def test_the_gradient_is_the_slope_of_the_cost(m, n, lambda_, seed):
    random = np.random.RandomState(seed)
    X, y, theta = random.randn(m, n), random.rand(m) < 0.5, random.randn(n) / 2
    slope = approx_fprime(theta, lambda t: port.cost_function(t, X, y, lambda_)[0])
    np.testing.assert_allclose(port.cost_function(theta, X, y, lambda_)[1], slope, atol=1e-5)


@pytest.mark.parametrize("order", "CF")
def test_a_large_X_is_taken_in_blocks_and_never_copied(order):
    random = np.random.default_rng(0)
    X, y, theta = random.random((43_001, 100)).copy(order), random.random(43_001).round(), random.random(100) / 100
    port.train_fminunc(X[:9], y[:9], max_iter=2)  # imports take memory too
    tracemalloc.start()
    J, grad = port.cost_function(theta, X, y)
    port.gradient_descent(X, y, theta, 0.1, 1)
    port.predict(port.train_fminunc(X, y, max_iter=2).theta, X)
    port.train_perceptron(X, y, theta, 0.1, 1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes / 10

    h = port.hypothesis(theta, X)
    np.testing.assert_allclose(J, -np.mean(np.log(np.where(y, h, 1 - h))), rtol=1e-12)
    np.testing.assert_allclose(grad, X.T @ (h - y) / len(y), rtol=1e-12)


def test_every_public_name_loads():
    assert all(callable(getattr(port, name)) for name in port.__all__)
