"""The layouts that a file of test cases may have."""

import numpy as np
import pytest

from port.data.framing import Framing, frame
from port.errors import InputError
from port.files import bundled
from port.fit import CaseFile, Settings, fit, load_model, predict
from port.matfile import write_mat

NEW = np.random.default_rng(0).normal(size=(3, 38))
LABELS = np.array([1.0, 1, 0])


def trained(folder, framing, base):
    fit(frame(framing, base), Settings(lambda_=1), save=folder / "model.mat")

    def score(content, **keys):
        path = folder / "cases.mat"
        path.write_text(content) if isinstance(content, str) else write_mat(path, content)
        return predict(folder / "model.mat", CaseFile(path, **keys)).test

    return score, load_model(folder / "model.mat")


@pytest.fixture(scope="module")
def by_class(tmp_path_factory):
    framing = Framing(file="cwaNN.mat", classes={"parCWAtv": 1, "parCWAtsv": 0})
    return trained(tmp_path_factory.mktemp("classes"), framing, bundled("fixtures"))


@pytest.fixture(scope="module")
def by_name(tmp_path_factory):
    folder = tmp_path_factory.mktemp("table")
    (folder / "a.csv").write_text("kind,id,a,b\ncat,7,1,2\ndog,3,2,1\nant,9,3,3\ncat,1,1,3\n")
    return trained(folder, Framing(file="a.csv", label="kind", columns=["a", "b"], positive="cat"), folder)


@pytest.mark.parametrize(
    ("content", "keys", "rows", "labelled"),
    [
        ({"anything": NEW}, {}, 3, False),
        ({"anything": NEW, "note": "text", "n": 3, "other": np.eye(2)}, {}, 3, False),
        ({"parCWAtv": NEW[:2], "parCWAtsv": NEW[2:]}, {}, 3, True),
        ({"parCWAtv": NEW[:2]}, {}, 2, True),
        ({"first": NEW[:2], "second": NEW[2]}, {}, 3, False),
        ({"row": NEW[:1]}, {}, 1, False),
        ({"column": NEW[0]}, {}, 1, False),
        ({"column": np.append(NEW[0], 1)}, {}, 1, True),
        ({"Xtest": NEW, "ytest": LABELS}, {}, 3, True),
        ({"s": {"Xtest": NEW, "ytest": LABELS[np.newaxis]}}, {}, 3, True),
        ({"data": np.column_stack([NEW, LABELS])}, {}, 3, True),
        ({"data": np.column_stack([np.ones(3), NEW])}, {}, 3, False),
        ({"data": np.column_stack([LABELS, NEW])}, {"label": 1}, 3, True),
        ({"data": NEW.T}, {"transpose": True}, 3, False),
        ({"a": NEW * 2, "b": NEW, "p": 1 - LABELS, "q": LABELS}, {"features": ["b"], "label": "q"}, 3, True),
        ("\n".join(" ".join(map(repr, row)) for row in NEW.tolist()), {}, 3, False),
    ],
    ids=lambda value: "table" if isinstance(value, str) else None,
)
def test_likely_layouts(by_class, content, keys, rows, labelled):
    score, model = by_class
    scored = score(content, **keys)
    np.testing.assert_allclose(scored.h, 1 / (1 + np.exp(-model.theta[0, 0] - NEW[:rows] @ model.theta[0, 1:])))
    assert (scored.actual.tolist() == LABELS[:rows].tolist()) if labelled else scored.actual is None


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({"data": NEW.T}, "38×3.*--test-transpose"),
        ({"data": NEW[:, :37]}, "3×37, but the model needs a row of 38"),
        ({"data": np.column_stack([NEW, [1, 2, 3]])}, "3×39"),
        ({"a": np.eye(2), "b": np.eye(3)}, r"a \(2×2 matrix\).*--test-features"),
        ({"data": np.column_stack([np.ones(3), NEW[:, 1:], LABELS])}, "more than one way"),
        ({"data": NEW * np.nan}, "row 1, column 1: the value is missing"),
        ({"data": NEW[:0]}, "no cases"),
    ],
)
def test_an_unclear_layout_says_what_to_give(by_class, content, message):
    with pytest.raises(InputError, match=message):
        by_class[0](content)


@pytest.mark.parametrize(
    ("text", "actual"),
    [
        ("kind,id,a,b\nCat,5,1,2.5\nant,6,3,1\n", [1, 0]),
        ("B;extra;A\n2,5;x;1\n1;y;3\n", None),
        ("cat,5,1,2.5\ndog,6,3,1\n", [1, 0]),
        ("5,1,2.5\n6,3,1\n", None),
        ("1,2.5\n3,1\n", None),
    ],
)
def test_a_table_is_matched_by_name_or_by_place(by_name, text, actual):
    score, model = by_name
    scored = score(text)
    assert scored.h.tolist() == model.hypothesis([[1, 2.5], [3, 1]]).tolist()
    assert (None if scored.actual is None else scored.actual.tolist()) == actual


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,c\n1,2\n", "no column 'b'"),
        ("kind,a,b\ncow,1,2\n", "'cow' is none of the model's"),
        ("kind,a,b\n1,1,2\n", "'1' is none of the model's"),
    ],
)
def test_a_table_that_does_not_match(by_name, text, message):
    with pytest.raises(InputError, match=message):
        by_name[0](text)


def test_classes_that_were_given_words_keep_them(tmp_path):
    framing = Framing(file="cwaNN.mat", classes={"parCWAtv": "early", "parCWAtsv": "late"})
    score, _ = trained(tmp_path, framing, bundled("fixtures"))
    assert score({"parCWAtv": NEW[:2], "parCWAtsv": NEW[2:]}).actual.tolist() == [0, 0, 1]
