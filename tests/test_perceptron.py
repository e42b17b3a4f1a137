"""The results in the published course notes, on the petals of the iris data."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_iris

import port

IRIS = load_iris()
PETALS = IRIS.data[:, 2:]


def test_setosa_gives_the_published_weights():
    run = port.train_perceptron(port.add_intercept(PETALS), IRIS.target == 0, port.initial_weights(3, 42), 0.01, 10)
    np.testing.assert_allclose(run.w, [2.36671415, -0.8222643, -0.31731146], atol=5e-9, rtol=0)
    assert run.converged
    assert port.predict_perceptron(run.w, [[1, 2, 0.5], [1, 4, 0.5]]).tolist() == [True, False]


def test_versicolor_does_not_converge_and_says_so():
    X = port.add_intercept(port.feature_normalize(PETALS, ddof=0).X)
    run = port.train_perceptron(X, IRIS.target == 1, port.initial_weights(3, 20), 0.01, 40)
    assert not run.converged
    assert run.errors.min() > 0


def test_the_boundary_belongs_to_class_0():
    assert not port.predict_perceptron([-2, 1], [[1, 2]])[0]


@given(st.integers(1, 15), st.integers(0, 100))
def test_the_history_holds_what_a_shorter_run_ends_with(epochs, seed):
    X, y, w = port.add_intercept(PETALS), IRIS.target == 2, port.initial_weights(3, seed)
    long, short = (port.train_perceptron(X, y, w, 0.01, count) for count in (15, epochs))
    np.testing.assert_array_equal(long.history[epochs - 1], short.w)
    assert long.errors[epochs - 1] == np.sum(port.predict_perceptron(short.w, X) != y)
