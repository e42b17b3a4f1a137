"""The models that a study can name. Nothing is imported until a model is used."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal


@dataclass(frozen=True)
class Entry:
    path: str  # "module:Class"
    defaults: Mapping[str, Any] = field(default_factory=dict)  # where they depart from the class's own
    scale: bool = False  # whether features are standardised unless the study says otherwise
    # "one" is copied many times, as in bagging. "several" are each fitted as they are, and then combined.
    members: Literal["none", "one", "several"] = "none"
    extra: str = ""  # the optional install that brings its library


CATALOGUE: Mapping[str, Entry] = {
    "ported_descent": Entry("port.models.logistic:LogisticClassifier", {"solver": "descent"}, scale=True),
    "ported_fminunc": Entry("port.models.logistic:LogisticClassifier", {"solver": "fminunc"}, scale=True),
    "ported_perceptron": Entry("port.models.perceptron:PerceptronClassifier", scale=True),
    "logistic": Entry("sklearn.linear_model:LogisticRegression", {"max_iter": 1000}, scale=True),
    "naive_bayes": Entry("sklearn.naive_bayes:GaussianNB"),
    "decision_tree": Entry("sklearn.tree:DecisionTreeClassifier"),
    "knn": Entry("sklearn.neighbors:KNeighborsClassifier", scale=True),
    "svm": Entry("sklearn.svm:SVC", scale=True),
    "voting": Entry("sklearn.ensemble:VotingClassifier", members="several"),
    "soft_voting": Entry("sklearn.ensemble:VotingClassifier", {"voting": "soft"}, members="several"),
    "weighted_voting": Entry("port.models.selection:WeightedVotingClassifier", members="several"),
    "bagging": Entry("sklearn.ensemble:BaggingClassifier", members="one"),
    "random_forest": Entry("sklearn.ensemble:RandomForestClassifier"),
    "adaboost": Entry("sklearn.ensemble:AdaBoostClassifier", members="one"),
    "gradient_boosting": Entry("sklearn.ensemble:GradientBoostingClassifier"),
    # A study runs one fit on each core, so each of these gets one thread.
    "xgboost": Entry("xgboost:XGBClassifier", {"n_jobs": 1}, extra="boost"),
    "lightgbm": Entry("lightgbm:LGBMClassifier", {"n_jobs": 1, "verbose": -1}, extra="boost"),
    "catboost": Entry(
        "catboost:CatBoostClassifier",
        {"iterations": 100, "thread_count": 1, "verbose": False, "allow_writing_files": False},
        extra="boost",
    ),
    "stacking": Entry("sklearn.ensemble:StackingClassifier", {"cv": 5}, members="several"),
    "selection": Entry("port.models.selection:SelectionClassifier", members="several"),
    "majority": Entry("sklearn.dummy:DummyClassifier"),
}

ALIASES: Mapping[str, str] = {
    "tree": "decision_tree",
    "hard_voting": "voting",
    "logistic_regression": "logistic",
    "perceptron": "ported_perceptron",
}


def find(name: str) -> Entry | None:
    return CATALOGUE.get(ALIASES.get(name, name))
