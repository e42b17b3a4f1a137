"""Every kind of model gives the numbers that the library gives when it is used directly."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn import ensemble
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from port.errors import InputError
from port.models.catalogue import CATALOGUE
from port.models.selection import SelectionClassifier, WeightedVotingClassifier
from port.study import run_study

FOLDS = StratifiedKFold(3, shuffle=True, random_state=7)
FEW = {"n_estimators": 5}


def test_ensembles_equal_the_library_own(study, either):
    tree, forest = DecisionTreeClassifier(random_state=7), ensemble.RandomForestClassifier(5, random_state=7)
    parts = {"naive_bayes": GaussianNB(), "forest": forest, "svm": make_pipeline(StandardScaler(), SVC())}
    all_three, soft = list(parts.items()), list(parts.items())[:2]
    vote = ensemble.VotingClassifier(soft, voting="soft")
    pairs = {
        "forest": ({"use": "random_forest", "params": FEW}, forest),
        "bagging": (
            {"params": FEW, "members": ["naive_bayes"]},
            ensemble.BaggingClassifier(GaussianNB(), 5, random_state=7),
        ),
        "adaboost": ({"params": FEW}, ensemble.AdaBoostClassifier(**FEW, random_state=7)),
        "gradient_boosting": ({"params": FEW}, ensemble.GradientBoostingClassifier(**FEW, random_state=7)),
        "voting": ({"members": list(parts)}, ensemble.VotingClassifier(all_three)),
        "soft_voting": ({"members": list(dict(soft))}, vote),
        "weighted_voting": ({"members": list(parts)}, WeightedVotingClassifier(all_three)),
        "selection": ({"members": list(parts)}, SelectionClassifier(all_three)),
        "stacking": ({"members": list(parts)}, ensemble.StackingClassifier(all_three)),
        "nested": (
            {"use": "stacking", "members": ["soft_voting", "tree"], "params": {"cv": 2, "passthrough": True}},
            ensemble.StackingClassifier([("vote", vote), ("tree", tree)], cv=2, passthrough=True),
        ),
    }
    result = study({name: declared for name, (declared, _) in pairs.items()}, on=either, refit=True)
    new = either[0] + np.random.RandomState(0).randn(60, 5)
    for name, (_, direct) in pairs.items():
        assert result["kfold"][name].split_accuracies.tolist() == cross_val_score(direct, *either, cv=FOLDS).tolist(), (
            name
        )
        method = "predict_proba" if hasattr(direct.fit(*either), "predict_proba") else "predict"
        assert np.array_equal(getattr(result.fitted[name], method)(new), getattr(direct, method)(new)), name
        assert b"Recalled" not in pickle.dumps(result.fitted[name])
    assert result["kfold"]["voting"].roc_auc is None
    assert result["kfold"].disagreement["stacking"].members == list(parts)


def test_a_member_is_fitted_once_on_each_set_of_rows(study, project):
    kinds = ("voting", "soft_voting", "weighted_voting", "stacking", "selection")
    models = {"counted": "mine.py:Counted"} | {kind: {"members": ["counted", "knn"]} for kind in kinds}
    assert study(models, refit=True).exit_code == 0
    assert len((project / "fits.log").read_text().split()) == (3 + 1) * (1 + 5)


def test_the_whole_catalogue_runs_and_writes_no_files(study, either, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    models = {
        name: {"members": ["naive_bayes", "knn"] * (entry.members == "several")} for name, entry in CATALOGUE.items()
    }
    for name in ("random_forest", "adaboost", "gradient_boosting", "xgboost"):
        models[name]["params"] = FEW
    models["lightgbm"]["params"] = {"n_estimators": 30, "min_child_samples": 3}
    models["catboost"]["params"] = {"iterations": 5}
    models["boosted"] = {"use": "stacking", "members": ["xgboost", "lightgbm", "catboost"], "params": {"cv": 2}}
    result = study(models, {"kfold": {"folds": 2}}, either, refit=True)
    assert {name: model.cause for name, model in result.stopped.items()} == {}
    found = result["kfold"]
    assert [name for name, score in found.scores.items() if score.accuracy <= found.baseline.accuracy] == ["majority"]
    for name in ("xgboost", "lightgbm", "catboost"):
        assert result.fitted[name].get_params()["random_state"] == 7
        assert result.models[name].learned.importances.sum() == pytest.approx(1)
        assert result.environment[name]
    assert result.fitted["boosted"].predict(either[0]).shape == (60,)
    assert not list(tmp_path.iterdir())


def test_import_paths_and_estimator_objects(study, data, project):
    models = {
        "colon": "sklearn.discriminant_analysis:LinearDiscriminantAnalysis",
        "dots": "sklearn.discriminant_analysis.LinearDiscriminantAnalysis",
        "object": LinearDiscriminantAnalysis(),
        "plain": "mine.py:Plain",
        "stump": "mine:stump",
    }
    result = study(models, refit=True)
    for name in ("colon", "dots", "object"):
        assert result["kfold"][name].accuracy == cross_val_score(LinearDiscriminantAnalysis(), *data, cv=FOLDS).mean()
    assert result["kfold"]["plain"].roc_auc is None
    assert result.fitted["stump"][0].random_state == 7
    assert [file.name for file in project.iterdir()] == ["mine.py"]


@pytest.mark.parametrize("labels", [["no", "yes"], [3, 10], [0.5, 1.5], [False, True]])
def test_fitted_models_speak_the_data_labels(study, data, labels):
    X, y = pd.DataFrame(data[0], columns=list("abcde")), np.array(labels)[data[1]]
    result = study({"tree": {}}, on=(X, y), refit=True)
    tree = pickle.loads(pickle.dumps(result.fitted["tree"]))
    assert tree.predict(data[0]).tolist() == y.tolist()
    assert tree.feature_importances_.shape == (5,)
    assert (result.data.classes, result.data.features) == (list(map(str, labels)), list("abcde"))


def test_the_defaults_suit_a_very_small_table(tmp_path):
    rows = [f"{n},{n * n % 5},{'ab'[n % 2]}" for n in range(6)]
    (tmp_path / "few.csv").write_text("\n".join(["x,z,kind", *rows]))
    result = run_study(tmp_path / "few.csv")
    assert (result.exit_code, result["kfold"].splits) == (0, 3)
    assert "stacking" not in result.models
    assert "Left out stacking" in " ".join(result.notes)
    assert result.fitted["decision_tree"].predict([[1, 1]]).tolist() == ["b"]


def test_boosting_a_scaled_member(study, data):
    found = study({"adaboost": {"members": ["logistic"], "params": {"n_estimators": 3}}})["kfold"]["adaboost"]
    boosted = ensemble.AdaBoostClassifier(LogisticRegression(max_iter=1000), n_estimators=3, random_state=7)
    folds = StratifiedKFold(3, shuffle=True, random_state=7)
    direct = cross_val_score(make_pipeline(StandardScaler(), boosted), *data, cv=folds)
    assert found.split_accuracies.tolist() == direct.tolist()
    with pytest.raises(InputError, match="KNeighborsClassifier takes none"):
        study({"adaboost": {"members": ["knn"]}})
