"""`octport study` against `cross_validate(n_jobs=-1)` for each model, with the same accuracy on every fold.

The gain is in work that the peer repeats, so it shrinks as the time goes to growing trees in compiled code. The rows
with no forest among the members, and with more rows, show that.

Run as a script, this file is the peer: the study as a user of scikit-learn would write it.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from measure import Row

SEED = 123
Accuracies = dict[str, list[float]]


def peer(X: Any, y: Any, members: list[str]) -> Accuracies:
    from sklearn import ensemble
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import StratifiedKFold, cross_validate
    from sklearn.naive_bayes import GaussianNB
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.svm import SVC
    from sklearn.tree import DecisionTreeClassifier

    models = {
        "logistic": make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)),
        "naive_bayes": GaussianNB(),
        "decision_tree": DecisionTreeClassifier(random_state=SEED),
        "knn": make_pipeline(StandardScaler(), KNeighborsClassifier()),
        "svm": make_pipeline(StandardScaler(), SVC()),
        "bagging": ensemble.BaggingClassifier(random_state=SEED),
        "random_forest": ensemble.RandomForestClassifier(random_state=SEED),
        "adaboost": ensemble.AdaBoostClassifier(random_state=SEED),
        "gradient_boosting": ensemble.GradientBoostingClassifier(random_state=SEED),
    }
    chosen = [(name, models[name]) for name in members]
    models["soft_voting"] = ensemble.VotingClassifier(chosen, voting="soft")
    models["stacking"] = ensemble.StackingClassifier(chosen, cv=5)
    folds = StratifiedKFold(10, shuffle=True, random_state=SEED)
    return {
        name: cross_validate(model, X, y, cv=folds, n_jobs=-1)["test_score"].tolist() for name, model in models.items()
    }


def declaration(members: list[str]) -> dict[str, Any]:
    single = "logistic naive_bayes decision_tree knn svm bagging random_forest adaboost gradient_boosting"
    models: dict[str, Any] = {name: {} for name in single.split()}
    models |= {name: {"members": members} for name in ("soft_voting", "stacking")}
    return {"version": 1, "seed": SEED, "models": models, "evaluate": {"kfold": {"folds": 10}}}


def ours(X: Any, y: Any, members: list[str]) -> Accuracies:
    from port.study import run_study

    scores = run_study(declaration(members), X=X, y=y, cache=False, refit=False)["kfold"].scores
    return {name: score.split_accuracies.tolist() for name, score in scores.items()}


def _row(work: str, times: list[float], found: list[Accuracies]) -> "Row":
    from measure import Row

    if any(each != found[0] for each in found):
        raise AssertionError(f"{work}: the accuracies differ.")
    return Row(work, "cross_validate(n_jobs=-1) for each model", *times, goal=2)


def _in_process(name: str, X: Any, y: Any, members: list[str], repeats: int) -> "Row":
    from measure import best_time

    found: list[Accuracies] = []
    times = [best_time(lambda side=side: found.append(side(X, y, members)), repeats) for side in (ours, peer)]
    return _row(f"`run_study`, 11 models, 10-fold, {name}", times, found)


def _whole_process(members: list[str], repeats: int) -> "Row":
    import tomli_w
    from measure import best_time

    found: list[Accuracies] = []
    with tempfile.TemporaryDirectory() as folder:
        study, report = Path(folder, "study.toml"), Path(folder, "study.json")
        study.write_text(tomli_w.dumps(declaration(members) | {"data": {"dataset": "breast_cancer"}}))
        caches: list[str] = []

        def python(*arguments: str) -> bytes:
            environment = os.environ | {"OCTPORT_CACHE_DIR": caches[-1]}
            return subprocess.run([sys.executable, *arguments], check=True, capture_output=True, env=environment).stdout

        def from_an_empty_cache() -> None:
            caches.append(tempfile.mkdtemp(dir=folder))
            python("-m", "port", "study", str(study))

        times = [
            best_time(from_an_empty_cache, repeats),
            best_time(lambda: found.append(json.loads(python(__file__, *members))), repeats),
        ]
        # The timed run's own fits, read back in full precision.
        python("-m", "port", "study", str(study), "--json", str(report))
        scores = json.loads(report.read_text())["evaluations"]["kfold"]["scores"]
        found.append({name: score["split_accuracies"] for name, score in scores.items()})
    return _row("`octport study`, 11 models, 10-fold, breast cancer, whole process", times, found)


def run(quick: bool) -> "list[Row]":
    from sklearn.datasets import load_breast_cancer, load_wine, make_classification

    usual, light = ["logistic", "naive_bayes", "random_forest"], ["logistic", "naive_bayes", "knn"]
    works = [("breast cancer", load_breast_cancer(return_X_y=True), usual)]
    if not quick:
        works += [
            ("breast cancer, no forest among the members", load_breast_cancer(return_X_y=True), light),
            ("wine", load_wine(return_X_y=True), usual),
            ("synthetic 2,000×20", make_classification(2000, 20, random_state=SEED), usual),
        ]
    repeats = 1 if quick else 2
    return [
        _whole_process(usual, repeats),
        *(_in_process(name, *data, members, repeats) for name, data, members in works),
    ]


if __name__ == "__main__":
    from sklearn.datasets import load_breast_cancer

    print(json.dumps(peer(*load_breast_cancer(return_X_y=True), sys.argv[1:])))
