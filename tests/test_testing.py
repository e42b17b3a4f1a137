from pathlib import Path

import numpy as np
import pytest

import port
from port.errors import InputError
from port.testing import assert_matches_octave

X = np.random.default_rng(0).normal(size=(7, 2))
REFERENCE = "../octave_reference"


def normalize(X):
    return (X - X.mean(0)) / X.std(0), X.mean(0), X.std(0)


def test_a_path_is_relative_to_the_test_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    labels = np.arange(7, dtype=np.uint8) % 2
    call = port.assert_matches_octave(f"{REFERENCE}/costFunction.m", port.cost_function, [0.5, -1], X, labels)
    assert [(output.name, output.verdict) for output in call.outputs] == [("J", "match"), ("grad", "match")]


def test_a_difference_comes_with_its_cause():
    with pytest.raises(AssertionError, match=r"(?s)differs.*`X.std\(0\)` \(test_testing.py, line 15\).*ddof=1"):
        assert_matches_octave(f"{REFERENCE}/featureNormalize.m", normalize, X)


def test_every_declared_output_is_compared_unless_told():
    def cost_alone(theta, X, y):
        return port.cost_function(theta, X, y)[0]

    arguments = f"{REFERENCE}/costFunction.m", cost_alone, np.ones(2), X, X[:, 0] > 0
    assert_matches_octave(*arguments, returns="J")
    with pytest.raises(AssertionError, match="did not return grad"):
        assert_matches_octave(*arguments)


def test_options_and_the_current_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {
        "src/best.m": "function [top, k] = best(x, n)\n  [top, k] = max(part(x, n));\nend",
        "lib/part.m": "function x = part(x, n)\n  x = x / n;\nend",
    }.items():
        Path(name).parent.mkdir()
        Path(name).write_text(text)

    def best(x, n):
        assert type(x) is list
        x.append(0)
        return max(x) / n + 1e-6, np.argmax(x)

    x = [1, 5, 3]
    assert_matches_octave("src/best.m", best, x, 2, path="lib", zero_based="k", rtol=1e-5)
    assert x == [1, 5, 3]
    with pytest.raises(AssertionError, match="top differs"):
        assert_matches_octave("src/best.m", best, x, 2, path="lib", zero_based="k")
    with pytest.raises(AssertionError, match=r"(?s)not compared.*line 2: 'part' undefined"):
        assert_matches_octave("src/best.m", best, x, 2)


@pytest.mark.parametrize(
    ("file", "options", "message"),
    [
        ("sigmod.m", {}, "Did you mean 'sigmoid.m'"),
        ("runs", {}, "not a function file"),
        ("sigmoid.m", {"returns": []}, "nothing would be compared"),
        ("costFunction.m", {"returns": ["grad"]}, "in order"),
        ("costFunction.m", {"zero_based": "gard"}, "Did you mean 'grad'"),
        ("sigmoid.m", {"rtol": 1}, "rtol must be"),
        ("sigmoid.m", {"atol": np.nan}, "atol finite"),
    ],
)
def test_bad_arguments(file, options, message):
    with pytest.raises(InputError, match=message):
        assert_matches_octave(f"{REFERENCE}/{file}", port.sigmoid, 1, **options)
