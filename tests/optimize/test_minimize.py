import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize, rosen, rosen_der

import port
from port.errors import InputError

ON = {"GradObj": "on"}
X0 = [-1.2, 1.0]


def both(x):
    return rosen(x), rosen_der(x)


def test_it_is_a_method_for_scipy():
    expected = port.fminunc(both, X0, ON)
    for result in (
        minimize(both, X0, jac=True, method=port.octave_dogleg),
        minimize(rosen, X0, jac=rosen_der, method=port.octave_dogleg),
        minimize(lambda x, k: k * rosen(x), X0, (1,), jac=lambda x, k: k * rosen_der(x), method=port.octave_dogleg),
    ):
        np.testing.assert_array_equal(result.x, expected.x)
        assert result.output == expected.output


def test_scipys_own_arguments():
    def run(**arguments):
        return minimize(both, X0, jac=True, method=port.octave_dogleg, **arguments)

    assert run(options={"maxiter": 5, "disp": True}).nit == 5
    assert run(tol=1e-2).output == port.fminunc(both, X0, ON | {"TolX": 1e-2, "TolFun": 1e-2}).output
    points = []
    assert run(callback=lambda xk: points.append(xk)).nit == len(points) + 1

    def enough(intermediate_result):
        if intermediate_result.fun < 1:
            raise StopIteration

    stopped = run(callback=enough)
    assert stopped.info == -1
    assert stopped.history[-1] < 1 <= stopped.history[-2]
    with pytest.raises(InputError, match="no bounds"):
        run(bounds=[(0, 1), (0, 1)])


def test_options_as_octave_code_passes_them():
    struct = {"gradobj": "ON", "MAXITER": np.array([[9.0]]), "TolX": np.zeros((0, 0)), "Display": "off", "TolFun": None}
    assert port.fminunc(both, X0, struct).output == port.fminunc(both, X0, ON | {"MaxIter": 9}).output


def test_a_gradient_is_ignored_while_grad_obj_is_off():
    np.testing.assert_array_equal(port.fminunc(lambda x: (rosen(x), "unused"), X0).x, port.fminunc(rosen, X0).x)


@pytest.mark.parametrize("shape", [(2,), (2, 1), (1, 2)])
def test_the_gradient_may_have_any_shape(shape):
    result = port.fminunc(lambda x: (np.array([[rosen(x)]]), rosen_der(x).reshape(shape)), X0, ON)
    np.testing.assert_array_equal(result.x, port.fminunc(both, X0, ON).x)


def test_a_number_as_x0():
    result = port.fminunc(lambda x: (x - 2) ** 2, 0)
    assert result.x.shape == ()
    assert result.x == pytest.approx(2)


def test_an_objective_that_spoils_its_argument_and_reuses_its_gradient():
    buffer, x0 = np.zeros(2), np.array(X0)

    def untidy(x):
        f, buffer[:] = both(x)
        x[:] = np.nan
        return f, buffer

    np.testing.assert_array_equal(port.fminunc(untidy, x0, ON).x, port.fminunc(both, X0, ON).x)
    np.testing.assert_array_equal(x0, X0)


def test_no_point_is_evaluated_twice():
    points = []
    result = port.fminunc(lambda x: points.append(tuple(x)) or both(x), X0, ON)
    assert len(set(points)) == len(points) == result.nit == len(result.history)


def test_the_result_survives_pickling_with_its_hessian():
    result = port.fminunc(both, X0, ON)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(result)).hess, result["hess"])
    assert not hasattr(result, "hessian")


def test_a_large_problem_needs_no_square_matrix():
    target = np.linspace(1, 2, 100_000)  # its square would take 80 GB
    result = port.fminunc(lambda x: (np.sum((x - target) ** 2), 2 * (x - target)), 0 * target, ON | {"TolFun": 1e-14})
    np.testing.assert_allclose(result.x, target)


@pytest.mark.parametrize("method", ["BFGS", "cg", "L-BFGS-B", "TNC", "Nelder-Mead", "trust-constr", "Newton-CG"])
def test_stock_solvers(method):
    result = port.fminunc(lambda x: both(x[:, 0]), np.c_[X0], ON, method=method)
    np.testing.assert_allclose(result.x, [[1], [1]], atol=1e-3)


def test_a_stock_solver_is_scipys_own():
    expected = minimize(both, X0, jac=True, method="BFGS", options={"maxiter": 5})
    np.testing.assert_array_equal(port.fminunc(both, X0, ON | {"MaxIter": 5}, method="BFGS").x, expected.x)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"options": {"MaxIters": 5}}, "'MaxIters' is not an option. Did you mean 'MaxIter'"),
        ({"options": {"zzz": 5}}, "The options are AutoScaling, "),
        ({"options": {"GradObj": True}}, "GradObj must be 'on' or 'off'"),
        ({"options": {"FinDiffType": "backward"}}, "'central' or 'forward'"),
        ({"options": {"MaxIter": -1}}, "MaxIter must be 0 or more"),
        ({"options": {"TolX": np.nan}}, "TolX must be 0 or more"),
        ({"options": {"MaxIter": "400"}}, "MaxIter must be"),
        ({"options": {"TypicalX": [1, 2, 3]}}, "TypicalX must hold"),
        ({"options": {"TypicalX": [1, 0]}}, "no zero"),
        ({"options": {"OutputFcn": "plot"}}, "OutputFcn must be a function"),
        ({"options": 400}, "options must be a dict"),
        ({"options": ON}, r"must return \(cost, gradient\)"),
        ({"options": ON, "fun": lambda x: (1.0, [1, 2, 3])}, "the gradient has 3 values, but x0 has 2"),
        ({"fun": lambda x: x}, "value must be one number"),
        ({"fun": lambda x: 1j}, "real numbers"),
        ({"fun": "rosen"}, "must be a function"),
        ({"x0": []}, "x0 is empty"),
        ({"method": "BGFS"}, "Did you mean 'BFGS'"),
        ({"method": "BFGS", "options": {"TolFun": 1e-3}}, "no equal of TolFun"),
    ],
)
def test_bad_arguments(changes, message):
    with pytest.raises(InputError, match=message):
        port.fminunc(**{"fun": rosen, "x0": X0} | changes)


@given(st.integers(1, 12), st.integers(0, 10**6))
def test_it_descends_to_the_minimum_of_any_bowl(n, seed):
    random = np.random.RandomState(seed)
    root, centre = random.randn(n, n), random.randn(n)
    A = root @ root.T + np.eye(n)
    result = port.fminunc(lambda x: ((x - centre) @ A @ (x - centre) / 2, A @ (x - centre)), random.randn(n), ON)
    assert result.success
    assert np.all(np.diff(result.history) <= 0)
    assert np.linalg.eigvalsh(result.hess).min() > 0
    np.testing.assert_allclose(result.x, centre, atol=1e-4)
