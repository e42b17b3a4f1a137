"""What the generated text looks like, and what is reported beside it."""

import numpy as np
import pytest

from port.translate import Observed, Sample, Unsupported

COST = """\
function [J, grad] = penalisedCost(theta, X, y, lambda)
  % Logistic cost with a ridge penalty.
  m = size(X, 1);
  h = sigmoid(X * theta);
  t = [0; theta(2:end)];  % the intercept is free
  J = -mean(y .* log(h) + (1 - y) .* log(1 - h)) + lambda / (2 * m) * sum(t .^ 2);
  grad = X' * (h - y) / m;
  grad(2:length(theta)) += lambda * theta(2:end) / m;
  for i = 1:m
    h(i) = X(i, :) * grad;
  end
end
"""
SIGMOID = "function g = sigmoid(z)\n  g = 1 ./ (1 + exp(-z));\nend\n"
EXPECTED = '''\
def penalisedCost(theta, X, y, lambda_):
    """Logistic cost with a ridge penalty."""
    theta, y = as_columns(theta, y)
    X = as_matrix(X)
    lambda_ = as_scalar(lambda_)
    m = X.shape[0]
    h = sigmoid(X @ theta)
    t = np.vstack([0, theta[1:]])  # the intercept is free
    J = -np.mean(y * np.log(h) + (1 - y) * log(1 - h)) + lambda_ / (2 * m) * np.sum(
        t**2
    )
    grad = X.T @ (h - y) / m
    grad[1:] += lambda_ * theta[1:] / m
    for i in range(m):
        h[i, 0] = (X[None, i, :] @ grad)[0, 0]
    return J, grad
'''


@pytest.fixture
def cost(ported):
    column = np.ones((3, 1))
    observed = {
        "penalisedCost.m": Observed([Sample([column, np.eye(3), column, 1.0])]),
        "sigmoid.m": Observed([Sample([column])]),
    }
    return ported({"penalisedCost.m": COST, "sigmoid.m": SIGMOID}, observed)


def test_known_kinds_give_plain_numpy(cost, lint):
    assert cost.text("penalisedCost").endswith(EXPECTED)
    assert lint(cost.folder) == ""


def test_each_python_line_maps_to_its_octave_line(cost):
    module = cost.translation.modules["penalisedCost.m"]
    mapped = {module.text.split("\n")[python - 1].strip(): octave for python, octave in module.lines.items()}
    assert mapped["X = as_matrix(X)"] == 1
    assert mapped["m = X.shape[0]"] == 3
    assert mapped["t**2"] == 6
    assert mapped["for i in range(m):"] == 9
    assert mapped["return J, grad"] == 12


def test_an_unsupported_construct_raises_and_the_rest_is_translated(ported, lint):
    sources = {
        "odd.m": "function y = odd(x)\n  y = x;\n  [a, b] = no_such_function(x);\n  y = a + b;\nend\n",
        "broken.m": "function y = broken(x)\n  y = (x;\nend\n",
        "fine.m": "function y = fine(x)\n  if x > 0, y = x; else, y = odd(x) + broken(x); end\nend\n",
    }
    folder = ported(sources)
    modules = folder.translation.modules
    reason = "'no_such_function' is not a variable, a function in the folder or a supported built-in"
    assert modules["odd.m"].unsupported == [Unsupported("odd.m", 3, reason)]
    assert [(item.file, item.line) for item in modules["broken.m"].unsupported] == [("broken.m", 2)]
    assert folder.function("fine")(2) == 2
    for name, line in (("odd", 3), ("broken", 2)):
        with pytest.raises(NotImplementedError, match=f"{name}.m, line {line}"):
            folder.function(name)(1)
    assert lint(folder.folder) == ""


def test_a_catch_does_not_hide_what_is_unsupported(ported):
    folder = ported({"main.m": "try, x = no_such_function(1); catch, x = 0; end\n"})
    with pytest.raises(NotImplementedError, match="no_such_function"):
        folder.run("main")


def test_comments_and_text_stay_text(ported, lint):
    source = (
        '% main: """ \\N{x} \\\n\n%{\nimport os\n%}\n% fmt: off\n% -*- coding: latin-1 -*-\n'
        "a = '\"); rt.copy(_fn_.x) # é';  % form\x0cfeed\n"
        'b = "two\\nlines";\n'
    )
    folder = ported({"main.m": source})
    variables, _ = folder.run("main")
    assert (variables["a"], variables["b"]) == ('"); rt.copy(_fn_.x) # é', "two\nlines")
    assert variables["__doc__"] == 'main: """ \\N{x} \\'
    assert "os" not in variables
    assert lint(folder.folder) == ""


def test_a_missing_data_file_supplies_the_names_that_nothing_else_does(ported):
    folder = ported({"main.m": "k = 2;\nload('absent.mat');\nX = X(:, k);\nz = y + k;\n"})
    assert 'X, y = load_variables("absent.mat", "X", "y")' in folder.text("main")


def test_deep_and_long_source_is_translated_or_refused(ported):
    loops = "".join(f"for k{depth} = 1:1\n" for depth in range(12)) + "n = n + 1;\n" + "end\n" * 12
    sources = {
        "loops.m": f"function n = loops()\nn = 0;\n{loops}end\n",
        "terms.m": f"function n = terms()\nn = {' + '.join(['1'] * 150)};\nend\n",
        "deep.m": "n = 0;\n" + "while n < 1\n" * 40 + "n = 1;\n" + "end\n" * 40,
    }
    folder = ported(sources)
    assert folder.function("loops")() == 1
    assert folder.function("terms")() == 150
    assert "too many statically nested blocks" in folder.translation.modules["deep.m"].unsupported[0].reason
