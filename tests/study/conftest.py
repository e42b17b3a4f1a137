import shutil
from pathlib import Path

import pytest
from sklearn.datasets import make_classification

from port.study import run_study


@pytest.fixture(autouse=True)
def cache_folder(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("OCTPORT_CACHE_DIR", str(folder))
    return folder


@pytest.fixture(params=[2, 3], ids=["two classes", "three classes"])
def either(request):
    return overlapping(request.param)


@pytest.fixture
def data():
    return overlapping(2)


def overlapping(classes):
    X, y = make_classification(60, 5, n_informative=3, n_classes=classes, class_sep=0.8, random_state=1)
    return X * [1, 10, 100, 1, 0.1], y


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A user's folder that holds mine.py."""
    shutil.copy(Path(__file__).parent / "samples" / "mine.py", tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def study(data):
    """Run some models on the two-class data: 3-fold with seed 7, unless told otherwise."""

    def run(models, evaluate=None, on=data, seed=7, **options):
        declared = {"seed": seed, "models": models, "evaluate": evaluate or {"kfold": {"folds": 3}}}
        return run_study(declared, X=on[0], y=on[1], **{"jobs": 2, "refit": False, **options})

    return run
