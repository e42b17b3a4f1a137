import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.ensemble import StackingClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, check_estimator

import port
from port.errors import InputError
from port.models import LogisticClassifier, PerceptronClassifier

IRIS = load_iris()
RAW, BENIGN = load_breast_cancer(return_X_y=True)
SCALED = port.feature_normalize(RAW).X


@pytest.mark.filterwarnings(
    "ignore::sklearn.exceptions.ConvergenceWarning", "ignore::sklearn.exceptions.SkipTestWarning"
)
@pytest.mark.parametrize(
    "model", [LogisticClassifier(), LogisticClassifier("descent"), PerceptronClassifier()], ids=str
)
def test_scikit_learns_own_checks(model):
    assert sum(check["status"] == "passed" for check in check_estimator(model)) > 40
    check_dataframe_column_names_consistency(type(model).__name__, model)


@pytest.mark.parametrize("fit_intercept", [True, False])
@pytest.mark.parametrize("C", [0.01, 1, 10])
def test_lambda_is_one_over_C(C, fit_intercept):
    ours = LogisticClassifier(lam=1 / C, tol=0, max_iter=2000, fit_intercept=fit_intercept).fit(SCALED, BENIGN)
    theirs = LogisticRegression(C=C, solver="newton-cholesky", tol=1e-12, fit_intercept=fit_intercept)
    theirs.fit(SCALED, BENIGN)
    np.testing.assert_allclose(ours.coef_, theirs.coef_, atol=1e-5, strict=True)
    np.testing.assert_allclose(ours.intercept_, theirs.intercept_, atol=1e-5, strict=True)
    np.testing.assert_allclose(ours.predict_proba(SCALED), theirs.predict_proba(SCALED), atol=1e-5)


def test_the_estimator_is_the_port():
    X = port.add_intercept(SCALED)
    trained, descended = port.train_fminunc(X, BENIGN, 2), port.gradient_descent(X, BENIGN, np.zeros(31), 0.3, 50, 2)
    for model, run in (LogisticClassifier(lam=2), trained), (LogisticClassifier("descent", 2, 50, 0.3), descended):
        model.fit(SCALED, BENIGN)
        np.testing.assert_array_equal(model.theta_, [run.theta])
        np.testing.assert_array_equal(model.history_, [run.history])
        np.testing.assert_array_equal(model.predict(SCALED), port.predict(run.theta, X))


def test_several_classes_are_one_vs_all():
    X = port.add_intercept(IRIS.data)
    all_theta, labels = port.one_vs_all(X, IRIS.target, 0.1)
    model = LogisticClassifier(lam=0.1).fit(IRIS.data, IRIS.target_names[IRIS.target])
    np.testing.assert_array_equal(model.theta_, all_theta)
    expected = port.predict_one_vs_all(all_theta, X, labels).astype(int)
    np.testing.assert_array_equal(model.predict(IRIS.data), IRIS.target_names[expected])


def test_a_tie_goes_to_class_1_as_in_octave():
    assert LogisticClassifier().fit([[1], [1]], ["no", "yes"]).predict([[1]]).tolist() == ["yes"]


def test_the_perceptron_gives_the_published_weights():
    model = PerceptronClassifier(rate=0.01, epochs=10, random_state=42).fit(IRIS.data[:, 2:], IRIS.target == 0)
    np.testing.assert_allclose(model.theta_, [[2.36671415, -0.8222643, -0.31731146]], atol=5e-9, rtol=0)
    assert model.converged_
    assert model.history_[0].shape == (10, 3)
    assert not PerceptronClassifier().fit(IRIS.data[:, 2:], IRIS.target == 1).converged_


def test_a_search_over_an_ensemble_in_a_pipeline_on_a_data_frame():
    frame, benign = load_breast_cancer(return_X_y=True, as_frame=True)
    members = [("descent", LogisticClassifier("descent", max_iter=50)), ("perceptron", PerceptronClassifier(epochs=20))]
    pipeline = make_pipeline(StandardScaler(), StackingClassifier(members, LogisticClassifier(), cv=2))
    search = GridSearchCV(pipeline, {"stackingclassifier__final_estimator__lam": [1, 1e6]}, cv=2).fit(frame, benign)
    assert list(search.best_params_.values()) == [1]
    assert search.best_score_ > 0.95


def test_descent_warns_when_it_diverges():
    with pytest.warns(ConvergenceWarning, match="lower alpha"):
        LogisticClassifier("descent", max_iter=20).fit(RAW, BENIGN)


@pytest.mark.parametrize(
    "model",
    [
        LogisticClassifier("lbfgs"),
        LogisticClassifier(lam=-1),
        LogisticClassifier(alpha=0),
        LogisticClassifier(max_iter=0),
        PerceptronClassifier(rate=-1),
        PerceptronClassifier(epochs=1.5),
    ],
    ids=str,
)
def test_bad_parameters(model):
    with pytest.raises(InputError, match="must be"):
        model.fit(SCALED, BENIGN)
