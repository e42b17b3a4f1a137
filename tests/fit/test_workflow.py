"""`octport fit` against the original .m files in live Octave."""

import gzip
import tracemalloc
import warnings

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix, roc_auc_score

from port.data import Dataset, load
from port.data.framing import Framing, frame
from port.errors import InputError
from port.files import bundled
from port.fit import Settings, fit
from port.fit.summary import roc

FIXTURES = bundled("fixtures")
REFERENCE = f"addpath ('{bundled('octave_reference')}');"
CWA = ["--class", "parCWAtv=1", "--class", "parCWAtsv=0"]
PETALS = ["--features", "petals", "--solver", "perceptron", "--rate", 0.01]


def fixture(name, **keys):
    return frame(Framing(file=name, **keys), FIXTURES)


def test_one_data_set_in_every_form_gives_octaves_theta(octave, run, tmp_path):
    exams = load(FIXTURES / "exams.mat")
    X, y = exams["X"], exams["y"]
    forms = ["-text", "-zip", "-hdf5", "-binary", "-v4", "-v6", "-v7"]
    saves = "".join(f"save {form} '{tmp_path}/data{form}.mat' X y\n" for form in forms)
    expected = octave.eval(
        f"""{REFERENCE}{saves}
        data = [X y]; save -ascii -double '{tmp_path}/data-ascii.dat' data
        dlmwrite ('{tmp_path}/data-octave.csv', data, 'precision', 17);
        options = optimset ('GradObj', 'on', 'MaxIter', 400);
        theta = fminunc (@(t) costFunction (t, [ones(rows(X), 1) X], y), zeros (3, 1), options);""",
        {"X": X, "y": y},
    ).variables["theta"]
    with warnings.catch_warnings(action="ignore"):
        from matio import save_to_mat
    save_to_mat(tmp_path / "data-v73.mat", {"X": X, "y": y}, version="v7.3")

    rows = [(repr(a), repr(b), int(label)) for a, b, label in np.column_stack([X, y]).tolist()]
    commas = "".join(f"{a},{b},{label}\n" for a, b, label in rows)
    words = "".join(f"{a};{b};{['no', 'sí'][label]}\r\n" for a, b, label in rows).replace(".", ",")
    tables = {
        "plain.txt": commas.encode(),
        "zipped.csv.gz": gzip.compress(commas.encode()),
        "tabs.tsv": ("one\ttwo\tpassed\n" + commas.replace(",", "\t")).encode("utf-16"),
        "spaces.dat": ("% marks\n\n" + commas.replace(",", "   ") + "\n# end\n").encode(),
        "excel.csv": f"Notas;;\r\n;;\r\nuno;dos;aprobó\r\n{words};;\r\n".encode("utf-8-sig"),
        "latin.csv": f"uno;dos;aprobó\r\n{words}".encode("latin-1"),
    }
    for name, content in tables.items():
        (tmp_path / f"data-{name}").write_bytes(content)

    thetas = {path.name: run("fit", path).json["theta"] for path in sorted(tmp_path.glob("data-*"))}
    assert len(thetas) == 16
    np.testing.assert_allclose(thetas["data-v7.mat"], expected.ravel(), rtol=1e-9)
    assert thetas == dict.fromkeys(thetas, thetas["data-v7.mat"])


@pytest.mark.parametrize(
    ("options", "training"),
    [
        ([], "T = X; U = N; theta = trainFminunc (addIntercept (T), y, 0, 400);"),
        (
            ["--solver", "descent", "--alpha", 0.5, "--iterations", 200, "--lambda", 2, "--normalize"],
            """[T, mu, s] = featureNormalize (X); U = applyScaling (N, mu, s);
            theta = gradientDescent (addIntercept (T), y, zeros (3, 1), 0.5, 200, 2);""",
        ),
        (
            ["--degree", 3, "--lambda", 1, "--normalize", "minmax"],
            """[T, mu, s] = minMaxNormalize (polynomialFeatures (X, 3));
            U = applyScaling (polynomialFeatures (N, 3), mu, s); theta = trainFminunc (addIntercept (T), y, 1, 400);""",
        ),
    ],
)
def test_options_and_test_cases_follow_octave(octave, run, options, training):
    exams = load(FIXTURES / "exams.mat")
    new = exams["X"][:7] * 1.1
    np.savetxt("new.txt", new)
    code = f"{REFERENCE}{training} h = sigmoid (addIntercept (U) * theta); p = predict (theta, addIntercept (T));"
    expected = octave.eval(code, {"X": exams["X"], "y": exams["y"], "N": new}).variables
    found = run("fit", FIXTURES / "exams.mat", *options, "--test", "new.txt").json
    np.testing.assert_allclose(found["theta"], expected["theta"].ravel(), rtol=1e-9)
    np.testing.assert_allclose(found["test"]["h"], expected["h"].ravel(), rtol=1e-9)
    assert found["confusion"] == confusion_matrix(exams["y"], expected["p"]).tolist()


def test_the_published_workflow(octave, run):
    expected = octave.eval(
        f"""{REFERENCE} load ('{FIXTURES}/cwaNN.mat'); load ('{FIXTURES}/CWANNbenno.mat');
        theta = trainFminunc (addIntercept ([parCWAtv; parCWAtsv]), [ones(68, 1); zeros(38, 1)], 0, 400);
        p = predict (theta, addIntercept (parCWAbenno));"""
    ).variables
    result = run("fit", FIXTURES / "cwaNN.mat", *CWA, "--test", FIXTURES / "CWANNbenno.mat")
    np.testing.assert_allclose(result.json["theta"], expected["theta"].ravel(), rtol=1e-9)
    assert result.json["test"]["predicted"] == np.where(expected["p"], "parCWAtv", "parCWAtsv").ravel().tolist()
    assert "separable" in result.output


def test_several_classes_are_each_set_against_the_rest(octave):
    iris = load(FIXTURES / "iris.mat")
    code = f"{REFERENCE} [theta, labels] = oneVsAll (X1, y, 1, 400); p = predictOneVsAll (theta, X1, labels);"
    expected = octave.eval(code, iris).variables
    result = fit(fixture("iris.mat"), Settings(lambda_=1))
    np.testing.assert_allclose(result.theta, expected["theta"], rtol=1e-9)
    assert result.confusion.tolist() == confusion_matrix(iris["y"], expected["p"]).tolist()


def test_the_perceptron_gives_the_published_weights(run, tmp_path):
    (tmp_path / "new.txt").write_text("2 0.5\n4 0.5\n")
    options = ["--positive", 1, "--seed", 42, "--epochs", 10, "--test", "new.txt"]
    found = run("fit", FIXTURES / "iris.mat", *PETALS, *options).json
    assert np.round(found["theta"], 8).tolist() == [2.36671415, -0.8222643, -0.31731146]
    assert found["test"]["predicted"] == ["1", "not 1"]


def test_the_perceptron_says_that_versicolor_does_not_converge(run):
    options = ["--positive", 2, "--seed", 20, "--epochs", 40, "--normalize", "zscore-population"]
    result = run("fit", FIXTURES / "iris.mat", *PETALS, *options)
    assert "did not converge" in result.output
    assert "never will" in result.json["warnings"][0]


def test_descent_that_diverges_says_so_and_its_advice_works(run, tmp_path):
    descent = ["fit", FIXTURES / "exams.mat", "--solver", "descent", "--alpha"]
    [warning, _] = run(*descent, 50, "--save", "model.mat", exit_code=3).json["warnings"]
    assert "diverged" in warning
    assert not (tmp_path / "model.mat").exists()
    safe = warning.partition("--alpha (")[2].split()[0]
    assert (np.diff(run(*descent, safe).json["runs"][0]["history"]) < 0).all()


def test_a_cost_of_nan_on_separable_data_is_not_divergence():
    data = Dataset(np.array([[-900.0], [-1], [1], [900]]), np.array([0.0, 0, 1, 1]), ["x"])
    result = fit(data, Settings("descent", alpha=0.1))
    assert np.isnan(result.runs[0].cost)
    assert (result.failed, result.accuracy) == (False, 1)


@pytest.mark.parametrize(
    ("name", "settings", "separable"),
    [
        ("exams.mat", Settings(), False),
        ("breast_cancer_scaled.mat", Settings("descent", iterations=5), True),
        ("breast_cancer_scaled.mat", Settings(lambda_=1), False),
    ],
)
def test_separation_is_reported_even_if_the_solver_stops_short(name, settings, separable):
    assert any("separable" in warning for warning in fit(fixture(name), settings).warnings) == separable


def test_fminunc_that_stalls_on_bad_scaling_says_so():
    data = fixture("exams.mat")
    raw = Dataset(data.X * 10, data.y, data.feature_names)
    assert "--normalize" in fit(raw, Settings(degree=6)).warnings[0]
    assert fit(raw).warnings == fit(raw, Settings(degree=6, normalize="zscore", lambda_=1)).warnings == []


def test_a_doubtful_framing_is_pointed_out():
    data = fixture("exams.mat")
    X = np.column_stack([np.arange(100), np.ones(100), data.X])
    said = " ".join(fit(Dataset(X, data.y, ["id", "one", "a", "b"])).warnings)
    assert "counts the rows: id." in said
    assert "is added: one." in said


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--alpha", 0.1], "--solver descent"),
        (["--solver", "descent", "--alpha", "nan"], "above 0"),
        (["--lambda", -1], "0 or more"),
        (["--iterations", 0], "--iterations must be"),
        (["--threshold", 1], "between 0 and 1"),
        (["--seed", 1], "--solver perceptron"),
        (["--features", "X1", "--degree", 90], "limit"),
        (["--features", "X", "--label", 1], "not classes"),
        (["--class", "X=1"], "two classes"),
        (["--class", "X"], "VARIABLE=LABEL"),
        (["--test-label", "y"], "needs --test"),
    ],
)
def test_bad_options_exit_2(run, options, message):
    assert message in run("fit", FIXTURES / "exams.mat", *options, exit_code=2).output


def test_a_dataset_made_by_hand_is_checked():
    with pytest.raises(InputError, match="NaN"):
        fit(Dataset(np.array([[1.0], [np.nan]]), np.array([0.0, 1]), ["x"]))


def test_a_few_measurements_are_not_classes():
    with pytest.raises(InputError, match="looks like a measurement"):
        fit(Dataset(np.eye(4), np.array([0.9, 1, 5.8, 9.3]), list("abcd")))


def test_auc_is_scikit_learns_with_ties():
    random = np.random.default_rng(0)
    scores, positive = random.integers(0, 900, 3000).astype(float), random.random(3000) < 0.3
    assert roc("", positive, scores).auc == pytest.approx(roc_auc_score(positive, scores), rel=1e-12)


def test_the_boundary_is_in_the_files_units():
    result = fit(fixture("exams.mat"), Settings(normalize="zscore"))
    drawn, (first, second) = result.boundary, result.data.features
    x = [1, (drawn.x[5] - first.mean) / first.std, (drawn.y[20] - second.mean) / second.std]
    assert drawn.z[0, 20, 5] == pytest.approx(result.theta @ x)


def test_memory_grows_as_the_rows_do(tmp_path):
    random = np.random.default_rng(0)
    np.savetxt(tmp_path / "a.csv", np.column_stack([random.normal(size=(8000, 50)), np.arange(8000) % 2]), "%.3f", ",")
    (tmp_path / "b.csv").write_bytes((tmp_path / "a.csv").read_bytes() * 10)
    peaks = []
    for name in ("a.csv", "a.csv", "b.csv"):
        tracemalloc.start()
        fit(frame(Framing(file=name), tmp_path))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < min(11 * peaks[1], 2.5 * 80_000 * 50 * 8)
