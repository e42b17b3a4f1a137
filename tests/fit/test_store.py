from pathlib import Path

import numpy as np
import pytest

from port.data import load
from port.files import bundled
from port.fit import load_model
from port.matfile import write_mat

EXAMS = bundled("fixtures") / "exams.mat"
OPTIONS = ["--degree", 2, "--normalize", "--lambda", 1]


def test_a_saved_model_predicts_as_the_fit_did_here_and_in_octave(octave, run, tmp_path):
    fitted = run("fit", EXAMS, *OPTIONS, "--test", EXAMS, "--save", "model.mat").json
    assert run("predict", "model.mat", EXAMS).json["test"] == fitted["test"]
    assert fitted["test"]["confusion"] == fitted["confusion"]
    code = f"""addpath ('{bundled("octave_reference")}'); load ('{tmp_path}/model.mat');
    save ('{tmp_path}/resaved.mat');
    load ('{EXAMS}', 'X'); h = sigmoid (addIntercept ((polynomialFeatures (X, degree) - mu) ./ sigma) * theta);"""
    found = octave.eval(code).variables
    np.testing.assert_allclose(fitted["test"]["h"], found["h"].ravel(), rtol=1e-12)
    assert found["terms"].ravel().tolist() == ["intercept", "x1", "x2", "x1^2", "x1*x2", "x2^2"]
    assert run("predict", "resaved.mat", EXAMS).json["test"] == fitted["test"]


def test_names_that_are_not_ascii(octave, run, tmp_path):
    (tmp_path / "a.csv").write_text("größe,θ,y\n1,2,sí\n2,1,no\n3,3,é'\n", encoding="utf-8")
    run("fit", "a.csv", "--lambda", 1, "--save", "model.mat")
    assert load_model("model.mat").feature_names == ["größe", "θ"]
    found = octave.eval(f"load ('{tmp_path}/model.mat');").variables
    assert found["class_names"].ravel().tolist() == ["no", "sí", "é'"]


def test_a_version_1_model_still_opens():
    path = Path(__file__).with_name("model-v1.mat")
    model, stored = load_model(path), load(path)
    terms = (np.array([45, 85, 45**2, 45 * 85, 85**2]) - stored["mu"][0]) / stored["sigma"][0]
    assert model.hypothesis([45, 85]) == pytest.approx(1 / (1 + np.exp(-np.append(1, terms) @ stored["theta"])))
    assert (model.settings.lambda_, model.class_names) == (1, ["0", "1"])


def test_only_an_earlier_model_is_replaced(run, tmp_path):
    run("fit", EXAMS, "--save", "model.mat")
    run("fit", EXAMS, *OPTIONS, "--save", "model.mat")
    assert load_model("model.mat").settings.degree == 2
    (tmp_path / "data.mat").write_bytes(EXAMS.read_bytes())
    (tmp_path / "notes.mat").write_text("notes")
    write_mat(tmp_path / "more.mat", load("model.mat") | {"mine": 1})
    for name in ("data.mat", "notes.mat", "more.mat"):
        before = (tmp_path / name).read_bytes()
        assert "left alone" in run("fit", "data.mat", "--save", name, exit_code=2).output
        assert (tmp_path / name).read_bytes() == before


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"octport_model": 2}, "later octport"),
        ({"theta": np.zeros(2)}, "do not fit together"),
        ({"sigma": np.zeros((1, 2))}, "do not fit together"),
        ({"details": "{}"}, "do not fit together"),
    ],
)
def test_a_damaged_model_exits_2(run, change, message):
    run("fit", EXAMS, "--save", "model.mat")
    write_mat(Path("model.mat"), load("model.mat") | change)
    assert message in run("predict", "model.mat", EXAMS, exit_code=2).output


def test_swapped_arguments_are_explained(run):
    assert "not a saved model" in run("predict", EXAMS, EXAMS, exit_code=2).output
