import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import VotingClassifier
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import check_estimator

from port.models.selection import SelectionClassifier, WeightedVotingClassifier

MEMBERS = [("bayes", GaussianNB()), ("stump", DecisionTreeClassifier(max_depth=1, random_state=0))]


def test_each_point_goes_to_the_member_that_is_right_near_it():
    X, y = np.arange(40.0).reshape(-1, 1), np.repeat(["left", "right"], 20)
    members = [(str(code), DummyClassifier(strategy="constant", constant=code)) for code in (0, 1)]
    model = SelectionClassifier(members, n_neighbors=3).fit(X, y)
    assert model.select([[2], [37]]).tolist() == [0, 1]
    assert model.predict([[2], [37]]).tolist() == ["left", "right"]
    assert model.predict_proba([[2], [37]]).tolist() == [[1, 0], [0, 1]]


def test_learning_the_rows_by_heart_does_not_win():
    random = np.random.RandomState(0)
    X, y = random.randn(300, 2), random.rand(300) < 0.2
    model = SelectionClassifier([("by heart", KNeighborsClassifier(1)), ("usual", DummyClassifier())]).fit(X, y)
    assert model.select(X).mean() > 0.8


@pytest.mark.parametrize("voting", ["hard", "soft"])
def test_a_weight_is_a_cross_validated_accuracy(voting):
    X, y = load_iris(return_X_y=True)
    weights = [cross_val_score(member, X, y).mean() for _, member in MEMBERS]
    model = WeightedVotingClassifier(MEMBERS, voting=voting).fit(X, y)
    assert model.weights_ == pytest.approx(weights)
    direct = VotingClassifier(MEMBERS, voting=voting, weights=weights).fit(X, y)
    assert model.predict(X).tolist() == direct.predict(X).tolist()
    assert WeightedVotingClassifier(MEMBERS, weights=[1, 3]).fit(X, y).score(X, y) == pytest.approx(2 / 3)


def test_probabilities_need_them_from_every_member():
    assert not hasattr(SelectionClassifier([*MEMBERS, ("svm", SVC())]), "predict_proba")


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", [SelectionClassifier, WeightedVotingClassifier])
def test_they_are_scikit_learn_classifiers(kind):
    check_estimator(kind(MEMBERS, cv=2))
