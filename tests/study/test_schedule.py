"""Models that fail, hang or crash."""

import psutil


def test_bad_models_are_stopped_with_their_cause_and_the_rest_go_on(study, project):
    models = {name: {"use": f"mine.py:{name}"} for name in ("Raises", "Hangs", "Crashes", "Regresses")}
    models["Hangs"]["timeout"] = 1
    models |= {"svm": {"params": {"C": -1}}, "vote": {"use": "voting", "members": ["knn", "Raises"]}}
    result = study(models, jobs=1, refit=True)
    assert result.exit_code == 3
    assert list(result["kfold"].scores) == list(result.fitted) == ["knn"]
    assert result["kfold"]["knn"].accuracy == study({"knn": {}}, cache=False)["kfold"]["knn"].accuracy
    causes = {name: f"{model.status}: {model.cause}" for name, model in result.stopped.items()}
    assert causes["Raises"].startswith("failed: RuntimeError: no luck (line 22, in fit)")
    assert causes["Hangs"].startswith("timed out: It passed the time limit of 1 s")
    assert causes["Crashes"].startswith("failed: Its process ended with signal 9")
    assert "one class for each row" in causes["Regresses"]
    assert "'C' parameter" in causes["svm"]
    assert causes["vote"].startswith('failed: Its member "Raises" failed: RuntimeError: no luck')
    [hung] = project.glob("*.pid")
    assert not psutil.pid_exists(int(hung.stem))


def test_a_failure_on_an_inner_fold_is_not_the_member_own(study, project):
    result = study({"picky": "mine.py:NeedsRows", "stacking": {"members": ["picky", "knn"]}})
    assert list(result.stopped) == ["stacking"]
    assert 'member "picky" failed on an inner fold' in result.models["stacking"].cause
    assert len(result["kfold"]["picky"].split_accuracies) == 3


def test_the_limit_covers_all_of_a_model_fits(study, project):
    result = study({"slow": "mine.py:Dawdles"}, {"kfold": {"folds": 20}}, timeout=0.35, jobs=1)
    assert result.models["slow"].status == "timed out"
    assert result.models["slow"].fits < 4
    assert result["kfold"].best is None


def test_progress_names_the_running_models(study):
    calls = []
    study({"knn": {}, "svm": {}}, progress=lambda *call: calls.append(call))
    assert {name for *_, names in calls for name in names} == {"knn", "svm", "majority class"}
    assert {total for _, total, _ in calls} == {9}


def test_a_warning_is_reported_once(study):
    [warning] = study({"logistic": {"scale": False, "params": {"max_iter": 1}}}).models["logistic"].warnings
    assert warning.startswith("ConvergenceWarning: lbfgs failed to converge")
