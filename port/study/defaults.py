"""The models and the scheme for a study that names none, chosen to suit the size of the data."""

from port.data import Dataset
from port.study.declaration import Model
from port.study.schemes import Evaluate, Folds, Holdout

_LARGE = 10_000  # rows
_FEWEST_TO_STACK = 8  # rows in a class: enough for 5 folds within each training fold
_SINGLE = (
    "ported_descent ported_fminunc ported_perceptron logistic naive_bayes decision_tree knn svm "
    "bagging random_forest adaboost gradient_boosting"
)
_MEMBERS = ["logistic", "naive_bayes", "decision_tree"]


def default_models(data: Dataset) -> tuple[dict[str, Model], list[str]]:
    """The models, and a note on each that was left out."""
    models = {name: Model() for name in _SINGLE.split()}
    models |= {name: Model(members=_MEMBERS) for name in ("soft_voting", "stacking", "selection")}
    rows, classes = len(data.y), len(data.classes)
    unsuitable = [
        (rows > _LARGE, ["svm"], f"slow on more than {_LARGE:,} rows"),
        # It grows a hundred trees for each class.
        (data.X.size * classes > 500_000, ["gradient_boosting"], "slow on data of this size"),
        (rows < 10, ["knn"], "too few rows"),
        (min(data.counts) < _FEWEST_TO_STACK, ["stacking", "selection"], "too few rows in a class for inner folds"),
    ]
    notes = []
    for applies, names, reason in unsuitable:
        if applies:
            notes.append(f"Left out {' and '.join(names)}: {reason}.")
            models = {name: model for name, model in models.items() if name not in names}
    return models, notes


def default_evaluate(data: Dataset) -> Evaluate:
    if len(data.y) > _LARGE:
        return Evaluate(holdout=Holdout())
    return Evaluate(kfold=Folds(folds=max(2, min(10, *data.counts))))
