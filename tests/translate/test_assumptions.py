"""What the recording suggests is guarded, and never fixes a size or a value."""

import numpy as np
import pytest

from port.runtime.errors import OctaveError
from port.runtime.guards import AssumptionError
from port.translate import HandleText, Observed, Sample
from port.values import Handle, cell

X = np.array([[1.0, 2.0], [3.0, 5.0], [4.0, 9.0]])
COLUMN = np.array([[1.0], [0.0], [1.0]])


@pytest.fixture
def function(ported):
    """`out = f(a, b)` with this body, translated from one call."""

    def build(body, *recorded, evals=None):
        source = f"function out = f({', '.join('ab'[: len(recorded)])})\n{body}\nend\n"
        return ported({"f.m": source}, {"f.m": Observed([Sample(recorded)], evals=evals or {})}).function("f")

    return build


@pytest.mark.parametrize(
    ("body", "recorded", "new"),
    [
        ("out = sum(a);", [X], [X[:1]]),
        ("out = mean(a) .* a;", [X], [X[:1]]),
        ("out = a * b;", [X, 1.0], [X, 0.25]),
        ("out = a / b;", [1.0, 2.0], [1.0, 0.0]),
        ("out = sqrt(a) + log(a);", [COLUMN], [-COLUMN - 1]),
        ("out = a .^ b;", [COLUMN, 2.0], [COLUMN - 3, 0.5]),
        ("out = a + a;", [COLUMN], [COLUMN > 0]),
        ("out = zeros(1, 2); out(a) = 1;", [1.0], [5.0]),
        ("out = [a(a > 5); 1];", [COLUMN * 9], [COLUMN]),
        ("out = sum(a(:));", [X], [np.zeros((0, 2))]),
        ("out = 1 ./ (1 + exp(-a));", [0.0], [X]),
        ("a = a(:); out = a' * a;", [COLUMN], [COLUMN.T]),
        ("out = a(repmat(b, 1, 2));", [X, COLUMN > 0], [X, COLUMN > -1]),
        ("out = -a;", [np.uint8(COLUMN)], [np.int8(COLUMN)]),
    ],
)
def test_new_data_gives_octaves_value(octave, function, mismatch, body, recorded, new):
    expected = octave.eval(body, dict(zip("ab", new, strict=False))).variables["out"]
    assert mismatch(expected, function(body, *recorded)(*new)) is None


@pytest.mark.parametrize(
    ("body", "recorded", "new", "message"),
    [
        ("out = a' * a;", [COLUMN], [X], "column vector, but got a 3×2 double"),
        ("out = a' * a;", [COLUMN], [COLUMN.T], "column vector, but got a 1×3 double"),
        ("out = a' * a;", [COLUMN], [np.uint8(COLUMN)], "but got a 3×1 uint8"),
        ("out = a' * a;", [COLUMN], [COLUMN * 1j], "complex double"),
        ("out = a' * a;", [X], [np.ones((2, 2, 2))], "real matrix, but got a 2×2×2 double"),
        ("out = a' * a;", [X], [np.ones(3)], "could be a row or a column"),
        ("out = a * b;", [X, 2.0], [X, X.T], "one real number, but got a 2×3 double"),
        ("out = zeros(a, 1);", [3.0], [2.5], "whole number"),
        ("out = a(b);", [X, COLUMN + 1], [X, COLUMN > -1], "indices"),
        ("out = a(b);", [X, COLUMN > 0], [X, COLUMN + 1], "logical array"),
        ("out = [a, 'x'];", ["text"], [cell(["text"])], "line of text, but got a 1×1 cell"),
        ("out = a.x;", [{"x": 1.0}], [X], "one struct"),
        ("out = a.x * a.x;", [{"x": 1.0}], [{"x": X}], "one real number"),
        ("for k = 1:2, r = sqrt(a); out = r < 1; end", [4.0], [-4.0], "came out complex"),
        ("try, out = a.x' * a.x; catch, out = 0; end", [{"x": COLUMN}], [{"x": X}], "column vector"),
    ],
)
def test_another_kind_of_input_is_refused(function, body, recorded, new, message):
    translated = function(body, *recorded)
    translated(*recorded)
    with pytest.raises(AssumptionError, match=message):
        translated(*new)


@pytest.mark.parametrize("body", ["out = a(b);", "out = a(b, :);", "out = a(1:b + 4);", "out = a; out(b) = 1;"])
def test_an_index_out_of_range_raises(function, body):
    with pytest.raises(OctaveError, match="index"):
        function(body, np.ones((9, 1)), 2.0)(COLUMN, 0)


def test_python_values_are_accepted(function):
    assert function("out = a' * a / b;", COLUMN, 2.0)([1, 2], np.int64(2)) == 2.5


def test_an_argument_is_never_changed(function):
    column = COLUMN.copy()
    assert function("out = a; out(1) = 7; a(2) = 8; out = out + a;", COLUMN)(column).tolist() == [[8], [8], [2]]
    assert np.array_equal(column, COLUMN)


def test_eval_runs_only_the_recorded_text(function):
    translated = function("out = eval(['a * ' b]);", 2.0, "3", evals={2: ["a * 3"]})
    assert translated(5.0, "3") == 15
    with pytest.raises(AssumptionError, match=r"'a \* 3', but would now run 'a \* 4'"):
        translated(5.0, "4")


def test_eval_of_changing_text_is_unsupported(function):
    with pytest.raises(NotImplementedError, match=r"f\.m, line 2: what eval does"):
        function("out = eval(a);", "1", evals={2: ["1", "2"]})("1")


def test_a_recorded_handle_says_what_its_outputs_are(ported):
    sources = {
        "descend.m": "function x = descend(f, x)\n[value, slope] = f(x);\nx = x - value * slope;\nend\n",
        "bowl.m": "function [value, slope] = bowl(x, k)\nvalue = k * x' * x;\nslope = 2 * k * x;\nend\n",
    }
    handle = Handle("@(x) bowl (x, k)", {"k": 2.0})
    observed = {"descend.m": Observed([Sample([handle, COLUMN])]), "bowl.m": Observed([Sample([COLUMN, 2.0])])}
    folder = ported(sources, observed)
    assert "x = x - value * slope" in folder.text("descend")

    makers = {}
    exec(folder.translation.handles([HandleText(handle.text, ["k"], ".")]), makers)
    assert folder.function("descend")(makers["make_1"](k=0.5), [2.0]).tolist() == [[-2.0]]
