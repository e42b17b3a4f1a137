import numpy as np
import pytest

from port.data.framing import Framing, frame
from port.errors import InputError
from port.matfile import write_mat
from port.values import cell

A = np.array([[1.0, 2, 3], [4, 5, 6]])
B = np.array([[7.0, 8, 9]])
X = np.vstack([A, B])
Y = np.array([1.0, 1, 0])
IDENTIFIED = "a,PatientId,b,c,y\n" + "".join(f"1,{3 * row},2,3,{row // 6}\n" for row in range(12))


@pytest.fixture
def framed(tmp_path):
    def framed(content, **keys):
        if isinstance(content, str):
            (tmp_path / "data.mat").write_text(content)
        else:
            write_mat(tmp_path / "data.mat", content)
        (tmp_path / "y.dat").write_text("1\n1\n0\n")
        return frame(Framing(file="data.mat", **keys), tmp_path)

    return framed


@pytest.mark.parametrize(
    ("content", "keys"),
    [
        ({"X": X, "y": Y}, {}),
        ({"x": X.astype(np.uint8), "Y": Y[np.newaxis] > 0, "other": A}, {}),
        ({"a": A, "b": B}, {"classes": {"a": 1, "b": 0}}),
        ({"a": A, "b": B}, {"classes": {"a": "yes", "b": "no"}}),
        ({"a": A, "b": B}, {"classes": {"a": "1", "b": "2"}, "positive": "a"}),
        ({"F": X, "t": Y}, {"features": "F", "label": "t"}),
        ({"F": X, "t": cell(["yes", "yes", "no"])}, {"label": "t"}),
        ({"F": X, "t": np.array([list("yes"), list("yes"), list("no ")])}, {"label": "t"}),
        ({"a": X[:, :2], "b": X[np.newaxis, :, 2], "y": Y}, {"features": ["a", "b"]}),
        ({"d": {"F": X, "t": Y}}, {"features": "d.F", "label": "d.t"}),
        ({"data": np.column_stack([Y, X])}, {"label": 1}),
        ({"data": np.column_stack([X, Y])}, {"features": "data", "label": "end"}),
        ({"X": np.column_stack([Y, X]), "y": Y}, {"columns": ["2:4"]}),
        ({"X": X, "y": np.array([5.0, 5, 7])}, {"positive": 5}),
        ({"X": X}, {"label_file": "y.dat"}),
        ("1,2,3,1\n4,5,6,1\n7,8,9,0\n", {}),
        ("1,2,3\n4,5,6\n7,8,9\n", {"label_file": "y.dat"}),
        (
            "id,Kind,c,b,a\np,cat,3,2,1\nq,cat,6,5,4\nr,dog,9,8,7\n",
            {"label": "kind", "columns": ["a", 4, "C"], "positive": "Cat"},
        ),
    ],
)
def test_each_framing_gives_the_same_x_and_y(framed, content, keys):
    dataset = framed(content, **keys)
    assert (dataset.X.dtype, dataset.X.tolist(), dataset.y.tolist()) == (np.float64, X.tolist(), Y.tolist())


def test_names(framed):
    dataset = framed("a,b,kind\n1,2,cat\n3,4,dog\n5,6,ant\n7,8,dog\n")
    assert (dataset.feature_names, dataset.class_names, dataset.counts) == (
        ["a", "b"],
        ["ant", "cat", "dog"],
        [1, 1, 2],
    )
    assert framed("1,cat\n3,dog\n5,ant\n", positive="cat").class_names == ["not cat", "cat"]
    by_class = framed({"a": A, "b": B}, classes={"a": 1, "b": 0}, columns=[3, 1])
    assert (by_class.feature_names, by_class.class_names) == (["x3", "x1"], ["b", "a"])


@pytest.mark.parametrize(
    ("content", "keys", "message"),
    [
        ({"a": A, "b": B.repeat(2, 0)}, {}, r"(?s)a \(2×3 matrix\).*--class a=1 --class b=0"),
        ({"F": X, "t": Y}, {}, "--features F --label t"),
        ({"X": X, "y": Y}, {"label": "yy"}, "no variable 'yy'. Did you mean 'y'"),
        ({"X": A.T, "y": Y[:2]}, {}, "3 rows, but 2 labels.*transpose"),
        ({"X": X, "y": X}, {}, "labels must be one row or one column"),
        ({"X": X * 1j, "y": Y}, {}, "3×3 complex array, not a matrix of real numbers"),
        ({"X": X[:0], "y": Y[:0, np.newaxis]}, {}, "no examples"),
        ({"a": A, "b": B[:, :2]}, {"classes": {"a": 1, "b": 0}}, "differ in their numbers of columns"),
        ({"a": A, "b": B * np.inf}, {"classes": {"a": 1, "b": 0}}, "'b', row 1, column 1: the value is infinite"),
        ({"a": A, "b": B}, {"classes": {"a": 1}, "label": "b"}, "cannot go with"),
        ("a,b,y\n\n1,2,0\n3,NaN,1\n", {}, r"row 4, column 2 \(b\): the value is missing"),
        ("kind,a,b\ncat,1,2\ndog,3,4\n", {}, r"column 1 \(kind\) holds text.*--label"),
        ("a,b,y\n1,2,0\n", {"columns": ["a", "y"]}, "is the label"),
        ("a,b,y\n1,2,0\n", {"columns": [0]}, "numbered from 1 to 3"),
        ("a,b,y\n1,2,0\n", {"columns": [1, "a"]}, "given twice"),
        ("a,a,y\n1,2,0\n", {"columns": ["a"]}, "2 columns are called 'a'"),
        ("1,cat\n2,dog\n", {"positive": "cats"}, "no class 'cats'. Did you mean 'cat'"),
        ("0,1,2\n" + "1.5,2,0\n3,4,1\n" * 5, {}, "seems to number the columns"),
        ("400,410,kind\n" + "1.5,2,a\n3,4,b\n" * 5, {}, "only the first row has the label 'kind'"),
        ("a,b,y\n" + "1.5,2,0\n3,4,1\n" * 5 + "22.5,30,5\n", {"label": "y"}, "last row .* seems to be a total"),
        ("age,2019,2020,y\n1,2,3,0\n4,5,6,1\n", {}, "row 1, column 1.*If this row is a header"),
        ("Label,a,b\n0,2,1\n1,3,0\n", {}, "--label 1 or --label end"),
        ("34 178\t1\n41 165\t0\n", {}, "'34 178' in column 1 may be one number or several"),
        (IDENTIFIED, {}, r"column 2 \(PatientId\) seems to identify the rows.*--columns 1,3:4,"),
        ("1,cat\n2,dog\n", {"positive": 1}, "no class '1'. The classes are cat, dog"),
        ("1\n2\n", {}, "no features.*--label-file"),
    ],
)
def test_a_framing_that_does_not_fit_says_why(framed, content, keys, message):
    with pytest.raises(InputError, match=message):
        framed(content, **keys)


def test_a_gap_in_an_unused_column_does_no_harm(framed):
    assert framed("1,NaN,0\n2,5,1\n", columns=[1]).X.tolist() == [[1], [2]]


def test_a_doubtful_table_is_read_once_its_framing_is_stated(framed):
    assert framed(IDENTIFIED, columns=["1:4"]).X[-1].tolist() == [1, 33, 2, 3]
    assert framed(IDENTIFIED.replace("PatientId", "acid")).X[-1].tolist() == [1, 33, 2, 3]
    assert framed("Label,a,b\n0,2,1\n1,3,0\n", label="end").y.tolist() == [1, 0]
    assert framed("price\ty\n34 178\t1\n41 165\t0\n").X.tolist() == [[34178], [41165]]


def test_spellings_of_one_word_are_one_class(framed):
    dataset = framed("1,pass\n2,pass\n3,Pass.\n4,ｐａｓｓ\n5,fail\n")
    assert (dataset.class_names, dataset.y.tolist()) == (["fail", "pass"], [1, 1, 1, 1, 0])
