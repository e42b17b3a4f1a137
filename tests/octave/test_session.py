import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

from port.check.packing import Hasher
from port.values import Handle, cell

SHAPES = hnp.array_shapes(min_dims=2, max_dims=2, min_side=0, max_side=3)
VALUES = st.recursive(
    hnp.arrays(st.sampled_from(["f8", "f4", "i1", "u8", "?"]), SHAPES) | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3).map(cell) | st.dictionaries(st.sampled_from("abc"), inner),
    max_leaves=6,
)


@settings(max_examples=25)
@given(st.lists(VALUES, max_size=5))
def test_values_come_back_as_they_went(octave, values):
    back = octave.eval("", {"c": cell(values)}).variables["c"]
    assert Hasher().digest(back) == Hasher().digest(cell(values))


def test_classes_are_octaves_own(octave):
    given = {"a": np.array([[True]]), "b": "θ", "c": 3, "d": np.array([["a", "b"], ["c", "d"]])}
    printed = octave.eval("printf('%s ', class(a), class(b), class(c), d(2, :));", given).printed
    assert printed == "logical char double cd "


def test_a_handle_keeps_its_closure(octave):
    handle = octave.eval("k = 3; h = @(x) x + k;").variables["h"]
    assert handle == Handle("@(x) x + k", {"k": np.array([[3.0]])})
    assert octave.eval("y = h(1);", {"h": handle}).variables["y"] == 4


def test_one_job_leaves_nothing_for_the_next(octave):
    octave.eval("global g; g = 1; format long; x = 1;")
    assert octave.eval("disp(pi); disp(exist('x')); global g; disp(isempty(g))").printed == "3.1416\n0\n1\n"
