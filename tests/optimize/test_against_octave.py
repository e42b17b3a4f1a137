"""Each objective is written in both languages, and real Octave says where fminunc should end."""

import numpy as np
import pytest

import port
from port.errors import InputError

FUNCTIONS = """1;
function [f, g] = rosenbrock(x)
  f = 100 * (x(2) - x(1)^2)^2 + (1 - x(1))^2;
  g = [-400 * x(1) * (x(2) - x(1)^2) - 2 * (1 - x(1)); 200 * (x(2) - x(1)^2)];
end
function [f, g] = bowl(x)
  k = reshape(1:numel(x), size(x));
  f = sum(k(:) .* cosh(x(:) - sin(k(:))));
  g = k .* sinh(x - sin(k));
end
function [f, g] = walled(x)
  f = sum((x - 3) .^ 2) + 0 / all(x < 2);
  g = 2 * (x - 3);
end
function [f, g] = kinked(x, jump)
  f = x(1);
  g = [1; merge(x(1) < 0, jump, 0)];
end
function stop = note(x, values, state, last)
  printf('%.17g ', strcmp(state, 'init'), values.iter, values.funccount, values.fval, x, values.searchdirection);
  printf('\\n');
  stop = values.iter >= last;
end
warning('off', 'all');
"""


def rosenbrock(x):
    a, b = x
    return 100 * (b - a**2) ** 2 + (1 - a) ** 2, np.array([-400 * a * (b - a**2) - 2 * (1 - a), 200 * (b - a**2)])


def bowl(x):
    k = np.arange(1, x.size + 1).reshape(x.shape, order="F")
    return np.sum(k * np.cosh(x - np.sin(k))), k * np.sinh(x - np.sin(k))


def walled(x):
    return np.sum((x - 3) ** 2) if all(x < 2) else np.nan, 2 * (x - 3)


def kinked(jump):
    return lambda x: (x[0], [1, jump if x[0] < 0 else 0])


@pytest.fixture
def both(octave):
    def run(handle, fun, x0, options):
        x0 = np.array(x0, dtype=float)
        sent = {name: v if isinstance(v, str) else np.array(v, float).reshape(-1, 1) for name, v in options.items()}
        theirs = octave.eval(
            f"{FUNCTIONS}[x, f, info, output, g, B] = fminunc({handle}, x0, options);",
            {"x0": x0[:, None] if x0.ndim == 1 else x0, "options": sent},
        ).variables
        return port.fminunc(fun, x0, options, final_gradient=True), theirs

    return run


def assert_same_run(ours, theirs, tolerance=1e-10):
    assert ours.info == theirs["info"].item()
    assert ours.output == {name: count.item() for name, count in theirs["output"].items()}
    assert (ours.nit, ours.nfev) == (ours.output["iterations"], ours.output["funcCount"])
    np.testing.assert_allclose(ours.x.ravel(), theirs["x"].ravel(), rtol=0, atol=tolerance * abs(theirs["x"]).max())
    np.testing.assert_allclose(ours.fun, theirs["f"].item(), rtol=tolerance, atol=tolerance)


ON = {"GradObj": "on"}
OPTIONS = [
    {},
    {"MaxIter": 2},
    {"MaxIter": 7},
    {"MaxFunEvals": 1},
    {"MaxFunEvals": 12},
    {"TolX": 1e-2},
    {"TolFun": 1e-2},
    {"TolFun": 1e-10, "MaxIter": np.inf},
    {"AutoScaling": "on"},
    {"TypicalX": [10, 0.5]},
    {"TypicalX": 3},
    {"FunValCheck": "on", "Display": "iter"},
]


@pytest.mark.parametrize("options", OPTIONS, ids=str)
@pytest.mark.parametrize("fun", [rosenbrock, bowl])
def test_each_option(both, fun, options):
    ours, theirs = both(f"@{fun.__name__}", fun, [0, 0], ON | options)
    assert_same_run(ours, theirs)
    np.testing.assert_allclose(ours.jac, theirs["g"].ravel(), rtol=1e-6, atol=1e-9)
    np.testing.assert_allclose(ours.hess, theirs["B"], rtol=0, atol=1e-6 * abs(theirs["B"]).max())


@pytest.mark.parametrize("more", [{}, {"TypicalX": [10, 0.5, 2]}, {"AutoScaling": "on"}], ids=str)
@pytest.mark.parametrize(("kind", "tolerance"), [("forward", 1e-6), ("central", 1e-9)])
def test_finite_differences(both, kind, tolerance, more):
    # A difference quotient magnifies the last place of the cost by 1/h: 7e7 forward, and 2e5 central.
    options = {"FinDiffType": kind, "MaxIter": 8} | more
    assert_same_run(*both("@bowl", bowl, [-2, 0, 3], options), tolerance)


def test_the_final_gradient_by_differences_is_taken_only_on_request(both):
    ours, theirs = both("@bowl", bowl, [0, 0], {"TolFun": 0.05})
    assert ours.info == 3
    np.testing.assert_allclose(ours.jac, theirs["g"].ravel(), atol=1e-6)
    np.testing.assert_allclose(ours.hess, theirs["B"], atol=1e-5)
    calls = []
    assert port.fminunc(lambda x: calls.append(x) or bowl(x), [0, 0], {"TolFun": 0.05}).nfev == len(calls) - 1


@pytest.mark.parametrize("kind", ["forward", "central"])
def test_difference_steps_are_octaves_to_the_bit(both, kind):
    # The exact slope at x0 is 0, so the quotient shows only the size and the sign of the step.
    options = {"FinDiffType": kind, "MaxFunEvals": 1, "TypicalX": [1, 5, 0.1]}
    x0 = np.array([-3.3, 0, 0.7])
    ours, theirs = both(
        "@(x) sum((x - x0) .* (x - x0) .* (1 + (x > x0)))",
        lambda x: np.sum((x - x0) ** 2 * (1 + (x > x0))),
        x0,
        options,
    )
    np.testing.assert_array_equal(ours.jac, theirs["g"].ravel())


@pytest.mark.parametrize("shape", [(1, 1), (1, 4), (4, 1), (2, 3), (2, 2, 2)])
def test_x0_of_any_shape(both, shape):
    ours, theirs = both("@bowl", bowl, np.zeros(shape), ON)
    assert_same_run(ours, theirs)
    assert ours.x.shape == ours.jac.shape == theirs["x"].shape == shape


@pytest.mark.parametrize("options", [{"MaxIter": 30}, {"MaxIter": 90}, {"MaxIter": 30, "AutoScaling": "on"}], ids=str)
def test_many_variables_before_and_after_the_factors_turn_dense(both, options):
    ours, theirs = both("@bowl", bowl, np.zeros(130), ON | options | {"TolFun": 1e-14})
    assert_same_run(ours, theirs)


def test_a_nan_cost_is_a_rejected_trial(both):
    ours, theirs = both("@walled", walled, [0, 1], ON)
    assert_same_run(ours, theirs)
    assert ours.successful < ours.nit - 1


@pytest.mark.parametrize(("text", "value", "flag"), [("NaN", np.nan, -3), ("Inf", np.inf, -3), ("7", 7, 1)])
@pytest.mark.parametrize("start", [0, 1])
def test_a_cost_that_never_changes(both, text, value, flag, start):
    ours, theirs = both(f"@(x) {text}", lambda x: value, [start, start], {"MaxIter": 400})
    assert_same_run(ours, theirs)
    assert ours.info == flag


@pytest.mark.parametrize(("jump", "resets"), [(1e3, False), (1e9, True), (1e20, True)])
def test_the_reset_of_the_hessian(both, jump, resets):
    ours, theirs = both(f"@(x) kinked(x, {jump})", kinked(jump), [0, 0], ON | {"MaxIter": 3})
    assert_same_run(ours, theirs)
    np.testing.assert_allclose(ours.hess, theirs["B"], rtol=1e-9)
    assert np.array_equal(ours.hess, np.eye(2)) == resets == ("positive definite" in ours.message)
    assert not ours.success


def test_a_gradient_that_turns_nan(both):
    assert_same_run(*both("@(x) kinked(x, NaN)", kinked(np.nan), [0, 0], ON))


@pytest.mark.parametrize("last", [1, 2, 9, 1000])
def test_the_output_function_sees_what_octaves_sees(octave, last):
    theirs = octave.eval(
        f"""{FUNCTIONS}options = optimset('GradObj', 'on', 'OutputFcn', @(x, v, s) note(x, v, s, {last}));
        [x, f, info] = fminunc(@rosenbrock, [0, 0], options);"""
    )
    seen = []

    def note(x, values, state):
        assert x.shape == values["searchdirection"].shape == (2, 1)
        counts = [state == "init", values["iter"], values["funccount"], values["fval"]]
        seen.append([*counts, *x[:, 0], *values["searchdirection"][:, 0]])
        return values["iter"] >= last

    ours = port.fminunc(lambda x: rosenbrock(x[0]), [[0, 0]], ON | {"OutputFcn": note})
    np.testing.assert_allclose(seen, np.loadtxt(theirs.printed.strip().splitlines(), ndmin=2), rtol=0, atol=1e-8)
    np.testing.assert_allclose(ours.x.ravel(), theirs.variables["x"].ravel(), rtol=1e-10)
    assert ours.info == theirs.variables["info"].item()
    assert (ours.info == -1) == (last < 1000)


@pytest.mark.parametrize(
    ("handle", "fun"), [("@walled", walled), ("@(x) Inf", lambda x: np.inf), ("@(x) -Inf", lambda x: -np.inf)]
)
def test_fun_val_check_gives_octaves_error(octave, handle, fun):
    theirs = octave.eval(
        f"""{FUNCTIONS}try, fminunc({handle}, [0; 1], optimset('FunValCheck', 'on'));
        catch, message = lasterr(); end"""
    )
    with pytest.raises(InputError) as caught:
        port.fminunc(fun, [0, 1], {"FunValCheck": "on"})
    assert str(caught.value) == theirs.variables["message"]
