import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp
from scipy.sparse import csc_array

from port.check.case import Rule
from port.check.compare import compare
from port.check.convert import plain
from port.check.result import Verdict
from port.values import Handle, cell

SHAPES = hnp.array_shapes(min_dims=2, max_dims=3, min_side=1, max_side=4)
ARRAYS = hnp.arrays(st.sampled_from(["f8", "f4", "c16", "i4", "u1", "i8", "?"]), SHAPES)
MODERATE = hnp.arrays(float, SHAPES, elements=st.floats(-1e3, 1e3))
NESTED = st.recursive(
    ARRAYS | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3).map(cell) | st.dictionaries(st.sampled_from("abc"), inner),
    max_leaves=5,
)


def verdict(octave, python, **rule):
    octave = np.atleast_2d(octave) if isinstance(octave, float | list) else octave
    return compare("r", octave, plain(python), Rule(**rule)).verdict


@given(NESTED)
def test_equal_values_match(value):
    assert verdict(value, value) is Verdict.MATCH


@given(MODERATE, st.data(), st.sampled_from([1e-6, -1e-6, 1.0, np.nan, np.inf]))
def test_any_changed_value_differs(array, data, change):
    changed = array.copy()
    changed.flat[data.draw(st.integers(0, array.size - 1))] += change * max(np.abs(array).max(), 1e-300)
    for wrap in (lambda x: x, lambda x: cell(["a", x]), lambda x: {"w": x}):
        assert verdict(wrap(array), wrap(changed)) is Verdict.DIFFERS
        assert verdict(wrap(changed), wrap(array)) is Verdict.DIFFERS


@given(SHAPES, hnp.array_shapes(min_dims=0, max_dims=3, min_side=0, max_side=4))
def test_only_a_flat_vector_may_change_shape(ours, theirs):
    vector = len(theirs) < 2 and ours in ((1, np.prod(theirs)), (np.prod(theirs), 1))
    assert verdict(np.ones(ours), np.ones(theirs)).agrees == (ours == theirs or vector)


@given(MODERATE, st.floats(1e-8, 0.1))
def test_the_smallest_passing_tolerance_passes_and_less_does_not(array, error):
    array = np.abs(array) + 0.1
    rtol = compare("r", array, array * (1 + error), Rule()).passing_rtol
    assert verdict(array, array * (1 + error), rtol=rtol) is Verdict.MATCH
    assert verdict(array, array * (1 + error), rtol=rtol * 0.99) is Verdict.DIFFERS


@pytest.mark.parametrize(
    ("octave", "python", "agrees"),
    [
        ([np.nan, 1.0], [np.nan, 1.0], True),
        ([np.inf, 1.0], [-np.inf, 1.0], False),
        ([np.inf, 1.0], [np.inf, 2.0], False),
        ([1e6, 1e-3], [1e6, 1.1e-3], False),
        ([1.0, 0.0], [1.0, 1e-17], True),
        ([2.9e13 + 0.5, 1.0], [2.9e13 + 0.5, 0.0], False),
        ([1e12, 3.0], [1e12 + 1, 3], False),
        (3.0, 3 - 4e-16, True),
        (np.array([[2**60]]), 2**60 + 1, False),
        (np.array([[255]], "u1"), -1, False),
        (np.array([[True, False]]), [1, 0], True),
        (np.array([[1 / 3]], "f4"), 1 / 3, True),
        (1 / 3, np.float32(1 / 3), False),
        (1.0, 1 + 1j, False),
        (1.0, "1", False),
        ("1", 1, False),
        ("", [], False),
        (np.zeros((0, 0)), [], True),
        (np.zeros((0, 3)), np.zeros((3, 0)), False),
        ([1.0, 2.0], np.ma.array([1, 2], mask=[0, 1]), False),
        ([1.0, 2.0], [1, None], False),
        (np.array([["a", "b"], ["c", "d"]]), ["ab", "cd"], True),
        (cell(["a", "b"]), np.array(["a", "b"]), True),
        (cell(["a", "b", "c", "d"], (2, 2)), [["a", "c"], ["b", "d"]], True),
        (cell(["a", "b", "c", "d"], (2, 2)), [["a", "b"], ["c", "d"]], False),
        ({"a": "x"}, {"a": "x", "b": 1}, False),
        (csc_array(np.eye(2)), np.eye(2), True),
        (csc_array(np.eye(2)), csc_array(np.eye(2)), True),
        (csc_array(np.eye(2)), csc_array([[1, 1e-3], [0, 1]]), False),
        (csc_array((2, 2)), csc_array((2, 2)), True),
        (Handle("sin"), np.sin, False),
    ],
)
def test_examples(octave, python, agrees):
    assert verdict(octave, python).agrees == agrees


def test_declared_indices_and_signs():
    assert verdict([1.0, 3.0], [0, 2], zero_based=True) is Verdict.MATCH
    assert verdict([1.0, 3.0], [1, 3], zero_based=True) is Verdict.DIFFERS
    vectors = np.array([[0.6, 0.8], [0.8, -0.6]])
    assert verdict(vectors, vectors * [1, -1], up_to_sign=True) is Verdict.MATCH
    assert verdict(vectors, np.abs(vectors), up_to_sign=True) is Verdict.DIFFERS
