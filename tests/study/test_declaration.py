"""Bad studies and thin data are refused before any work, with the place and the cause."""

import numpy as np
import pytest

from port.errors import InputError
from port.study import run_study

IRIS = 'data = { dataset = "iris" }\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "there is no data"),
        ('data = { dataset = "irish" }', "Did you mean 'iris'?"),
        ('data = { dataset = "iris", file = "a.csv" }', "either `file` or `dataset`"),
        ('data = { dataset = "iris", label = 2 }', "`label` needs a `file`"),
        (IRIS + "seed = -1", "seed: this should be greater than or equal to 0"),
        (IRIS + "[models]", "models: "),
        (IRIS + "[evaluate]", "name at least one of holdout"),
        (IRIS + "evaluate.k_fold = {}", "Did you mean 'kfold'?"),
        (IRIS + "evaluate.kfold = { folds = 1 }", "evaluate, kfold, folds"),
        (IRIS + "evaluate.kfold = { folds = 60 }", "class setosa has only 50 rows, and kfold needs 60 of each class"),
        (IRIS + "evaluate.holdout = { test_size = 0.6, validation_size = 0.4 }", "no rows to train on"),
        (IRIS + "evaluate.holdout = { test_size = 0.01 }", "holdout cannot divide these 150 rows"),
        (IRIS + "evaluate.holdout = { test_size = 0.99, stratify = false }", "leaves no row of class"),
        (IRIS + 'models.a = "random_forrest"', "model \"a\": 'random_forrest' is not in the catalogue. Did you mean"),
        (IRIS + 'models.a = "nowhere:Model"', "could not import nowhere"),
        (IRIS + 'models.a = "gone.py:Model"', "gone.py"),
        (IRIS + 'models.a = "sklearn.svm:SVCC"', "Did you mean 'SVC'?"),
        (IRIS + 'models.a = "sklearn.preprocessing:StandardScaler"', "is not a classifier"),
        (IRIS + 'models.a = "sklearn.linear_model:LinearRegression"', "is not a classifier"),
        (IRIS + "models.a = { use = 3 }", "3 is not a classifier"),
        (IRIS + "models.knn = { parms = {} }", "Did you mean 'params'?"),
        (IRIS + "models.knn.params.n_neighbours = 3", "Did you mean 'n_neighbors'?"),
        (IRIS + "models.tree.search.maxdepth = [3]", "Did you mean 'max_depth'?"),
        (IRIS + "models.tree.search.max_depth = 3", "this should be a valid list"),
        (IRIS + "models.svm.params.class_weight.rose = 2", "the classes are setosa, versicolor, virginica"),
        (IRIS + "models.voting = {}", "it combines two or more models"),
        (IRIS + 'models.knn.members = ["svm"]', "it takes no members"),
        (IRIS + 'models.voting.members = ["knn", "svn"]', "Did you mean 'svm'?"),
        (IRIS + 'models.voting.members = ["knn", "knn"]', "twice"),
        (IRIS + 'models.voting.members = ["knn", "voting"]', "a member of itself"),
        (IRIS + 'models.soft_voting.members = ["knn", "svm"]', "Give 'svm' `calibrate = true`"),
    ],
)
def test_a_bad_study_file(tmp_path, cache_folder, text, message):
    (tmp_path / "mine.toml").write_text(f"version = 1\n{text}\n")
    with pytest.raises(InputError) as raised:
        run_study(tmp_path / "mine.toml")
    assert "mine.toml" in str(raised.value)
    assert message in str(raised.value)
    assert not list(cache_folder.iterdir())


@pytest.mark.parametrize(
    ("y", "message"),
    [
        ([1] * 30, "all 30 rows are of class 1"),
        ([0] * 29 + [1], "class 1 has only 1 row,"),
        (np.arange(30) / 7, "looks like a measurement"),
        ([0, 1], "inconsistent numbers of samples"),
    ],
)
def test_labels_that_cannot_be_studied(y, message):
    with pytest.raises(InputError, match=message):
        run_study(X=np.arange(30).reshape(-1, 1), y=y)


def test_too_few_rows_for_inner_folds(study):
    few = np.arange(30).reshape(-1, 1), [0] * 28 + [1] * 2
    with pytest.raises(InputError, match='model "stacking" cuts its training rows into 5 folds'):
        study({"stacking": {"members": ["knn", "tree"]}}, {"leave_one_out": True}, few)


def test_a_misspelt_bundled_study():
    with pytest.raises(InputError, match="Did you mean 'breast_cancer'"):
        run_study("breast-cancer")


@pytest.mark.parametrize(("option", "value"), [("framing", {"columns": [1]}), ("timeout", -1)])
def test_an_option_that_cannot_be_followed_is_refused(study, option, value):
    with pytest.raises(InputError, match=option):
        study({"knn": {}}, **{option: value})
