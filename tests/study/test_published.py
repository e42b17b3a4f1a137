"""The published figures, from the bundled study files."""

from pathlib import Path

import numpy as np
import pytest

from port.study import run_study
from port.study.declaration import Study
from port.study.source import bundled_studies
from port.tomlfile import read_toml


def rounded(score):
    return [[round(x, 2) for x in (each.precision, each.recall, each.f1)] for each in score.by_class.values()]


def test_breast_cancer():
    result = run_study("breast_cancer")
    bayes, logistic, tree = (result["holdout"][name] for name in ("bayes", "logistic", "tree"))
    assert result.fitted_rows == 398
    assert (round(bayes.accuracy, 2), bayes.confusion_matrix.tolist()) == (0.96, [[62, 6], [1, 102]])
    assert rounded(bayes) == [[0.98, 0.91, 0.95], [0.94, 0.99, 0.97]]
    assert (round(logistic.accuracy, 2), logistic.confusion_matrix.tolist()) == (0.97, [[64, 4], [1, 102]])
    assert rounded(logistic) == [[0.98, 0.94, 0.96], [0.96, 0.99, 0.98]]
    assert 0.92 < tree.accuracy < 0.97
    learned, radius = result.models["bayes"].learned, result.data.features.index("mean radius")
    assert learned.means[:, radius] == pytest.approx([17.584931, 12.194425], abs=5e-7)
    assert learned.variances[:, radius] == pytest.approx([9.243838, 3.354453], abs=5e-7)


def test_iris():
    result = run_study("iris")
    assert result["holdout"]["tree"].confusion_matrix.tolist() == [[10, 0, 0], [0, 8, 1], [0, 0, 11]]
    assert round(result["holdout"]["tree"].accuracy, 4) == 0.9667
    root = result.models["tree"].learned.tree
    assert (root.feature, round(root.threshold, 2), root.rows) == ("petal length (cm)", 2.45, 120)
    assert root.children[0].probabilities.tolist() == [1, 0, 0]


def test_perceptron_on_setosa():
    result = run_study("perceptron")
    learned = result.models["perceptron"].learned
    assert np.append(learned.intercepts, learned.weights) == pytest.approx(
        [2.36671415, -0.8222643, -0.31731146], abs=5e-9
    )
    assert result.fitted["perceptron"].predict([[2, 0.5], [4, 0.5]]).tolist() == [1, 0]


def test_perceptron_on_versicolor_does_not_converge():
    result = run_study("versicolor")
    assert result.models["perceptron"].learned.converged is False
    assert "did not converge" in result.models["perceptron"].warnings[0]
    scaler = result.fitted["perceptron"][0]
    assert [*scaler.mean_, *scaler.scale_] == pytest.approx([3.758, 1.19933333, 1.75940407, 0.75969263], abs=5e-9)


@pytest.mark.parametrize("file", bundled_studies().values(), ids=bundled_studies())
def test_every_bundled_study_reads_its_data(file):
    assert len(read_toml(file, Study).data.load(file.parent).classes) > 1


def test_version_1_still_runs():
    result = run_study(Path(__file__).parent / "samples" / "version_1.toml")
    assert (result.name, result.exit_code) == ("Every key", 0)
    assert list(result.evaluations) == ["holdout", "kfold", "jackknife", "bootstrap"]
    assert result.models["near"].learned.chosen["n_neighbors"] in (3, 9)
    assert result.fitted["svm"][-1].estimator.class_weight == {1: 2}
