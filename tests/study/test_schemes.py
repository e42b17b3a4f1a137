"""Each scheme against scikit-learn and SciPy used directly."""

import numpy as np
import pytest
from scipy import stats
from sklearn import model_selection as selection
from sklearn.dummy import DummyClassifier
from sklearn.metrics import confusion_matrix, f1_score, roc_auc_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import resample

MODELS = {"naive_bayes": {}, "knn": {}}
DIRECT = {"naive_bayes": GaussianNB(), "knn": make_pipeline(StandardScaler(), KNeighborsClassifier())}


def auc(y, probabilities):
    return roc_auc_score(y, probabilities[:, 1] if probabilities.shape[1] == 2 else probabilities, multi_class="ovr")


def mcnemar(first, second):
    apart = int(sum(first != second))
    return stats.binomtest(int(sum(first & ~second)), apart).pvalue if apart else 1


def or_wilson(interval, accuracy):
    """Whichever is wider. Wilson's ends lie z standard errors, of their own, from the accuracy on 60 rows."""
    spread = stats.norm.ppf(0.975) ** 2 / 60
    wilson = np.sort(np.roots([1 + spread, -2 * accuracy - spread, accuracy**2]))
    return max(np.clip(interval, 0, 1), wilson, key=np.ptp)


def runner_up(evaluation):
    return list(evaluation.scores.values())[1]


@pytest.mark.parametrize("stratify", [False, True])
def test_holdout(study, either, stratify):
    X, y = either
    found = study(MODELS, {"holdout": {"stratify": stratify}}, either)["holdout"]
    X_train, X_test, y_train, y_test = selection.train_test_split(
        X, y, test_size=0.3, random_state=7, stratify=y if stratify else None
    )
    hits = []
    for name, model in DIRECT.items():
        predicted = model.fit(X_train, y_train).predict(X_test)
        hits.append(predicted == y_test)
        assert found[name].confusion_matrix.tolist() == confusion_matrix(y_test, predicted).tolist()
        assert found[name].roc_auc == pytest.approx(auc(y_test, model.predict_proba(X_test)))
        assert found[name].interval == pytest.approx(stats.binomtest(sum(hits[-1]), 18).proportion_ci(method="wilson"))
    assert runner_up(found).against_best.p_value == pytest.approx(mcnemar(*hits))
    assert found.baseline.accuracy == DummyClassifier().fit(X, y).score(X_test, y_test)


def test_validation_rows_choose_the_best_and_are_not_trained_on(study, data):
    X, y = data
    result = study(MODELS, {"holdout": {"test_size": 0.25, "validation_size": 0.25, "stratify": False}})
    rest, test = selection.train_test_split(np.arange(60), test_size=0.25, random_state=7)
    train, validation = selection.train_test_split(rest, test_size=15, random_state=7)
    found = result["holdout"]
    for name, model in DIRECT.items():
        model.fit(X[train], y[train])
        assert found[name].accuracy == model.score(X[test], y[test])
        assert found[name].validation_accuracy == model.score(X[validation], y[validation])
    assert result.fitted_rows == 30
    assert found.best == max(DIRECT, key=lambda name: found[name].validation_accuracy)


@pytest.mark.parametrize(
    ("keys", "cv"),
    [
        ({}, selection.StratifiedKFold(4, shuffle=True, random_state=7)),
        ({"stratify": False}, selection.KFold(4, shuffle=True, random_state=7)),
        ({"repeats": 2}, selection.RepeatedStratifiedKFold(n_splits=4, n_repeats=2, random_state=7)),
    ],
)
def test_kfold(study, either, keys, cv):
    found = study(MODELS, {"kfold": {"folds": 4, **keys}}, either)["kfold"]
    accuracies, k = [], cv.get_n_splits()
    for name, model in DIRECT.items():
        direct = selection.cross_validate(model, *either, cv=cv, scoring=["accuracy", "roc_auc_ovr"])
        accuracies.append(scores := direct["test_accuracy"])
        assert found[name].split_accuracies.tolist() == scores.tolist()
        assert found[name].roc_auc == pytest.approx(direct["test_roc_auc_ovr"].mean())
        interval = stats.t.interval(0.95, k - 1, scores.mean(), stats.sem(scores) * np.sqrt(1 + k / 3))
        assert found[name].interval == pytest.approx(or_wilson(interval, scores.mean()))
    t = stats.ttest_rel(*accuracies).statistic / np.sqrt(1 + k / 3)
    assert runner_up(found).against_best.p_value == pytest.approx(2 * stats.t.sf(abs(t), k - 1))


def test_leave_one_out_and_the_jackknife_share_their_fits(study, data):
    X, y = data
    result = study(MODELS, {"leave_one_out": True, "jackknife": True})
    hits = []
    for name, model in DIRECT.items():
        probabilities = selection.cross_val_predict(model, X, y, cv=selection.LeaveOneOut(), method="predict_proba")
        hits.append(right := probabilities.argmax(axis=1) == y)
        found, jackknife = result["leave_one_out"][name], result["jackknife"][name]
        assert found.accuracy == jackknife.accuracy == right.mean()
        assert found.roc_auc == pytest.approx(auc(y, probabilities))
        assert found.macro.f1 == pytest.approx(f1_score(y, probabilities.argmax(axis=1), average="macro"))
        without_each = [np.delete(right, row).mean() for row in range(60)]
        assert jackknife.standard_error == pytest.approx(error := np.sqrt(59 * np.var(without_each)))
        assert jackknife.interval == pytest.approx(stats.t.interval(0.95, 59, right.mean(), error))
        assert result.models[name].fits == 60
    assert runner_up(result["leave_one_out"]).against_best.p_value == pytest.approx(mcnemar(*hits))


def test_jackknife_by_groups(study, data):
    found = study(MODELS, {"jackknife": {"groups": 6}})["jackknife"]["knn"]
    scores = selection.cross_val_score(DIRECT["knn"], *data, cv=selection.KFold(6, shuffle=True, random_state=7))
    assert (found.accuracy, found.standard_error) == pytest.approx((scores.mean(), stats.sem(scores)))


def test_bootstrap(study, either):
    found = study(MODELS, {"bootstrap": {"rounds": 8}}, either)["bootstrap"]
    random, rows = np.random.RandomState(7), np.arange(60)
    cv = [(bag, np.setdiff1d(rows, bag)) for bag in (resample(rows, random_state=random) for _ in range(8))]
    for name, model in DIRECT.items():
        scores = selection.cross_val_score(model, *either, cv=cv)
        assert found[name].split_accuracies.tolist() == scores.tolist()
        assert found[name].interval == pytest.approx(or_wilson(np.percentile(scores, [2.5, 97.5]), scores.mean()))


def test_permutation(study, either):
    found = study(MODELS, {"permutation": {"permutations": 9, "folds": 3}}, either).permutation.scores
    cv = selection.StratifiedKFold(3, shuffle=True, random_state=7)
    for name, model in DIRECT.items():
        accuracy, shuffled, p = selection.permutation_test_score(
            model, *either, cv=cv, n_permutations=9, random_state=7
        )
        assert found[name].shuffled_accuracies == pytest.approx(shuffled)
        assert (found[name].accuracy, found[name].p_value) == pytest.approx((accuracy, p))
        assert found[name].adjusted_p_value >= found[name].p_value


def test_scaling_and_search_are_fitted_inside_each_fold(study, data):
    found = study({"knn": {"search": {"n_neighbors": [1, 5, 15]}}})["kfold"]["knn"]
    search = selection.GridSearchCV(DIRECT["knn"], {"kneighborsclassifier__n_neighbors": [1, 5, 15]})
    cv = selection.StratifiedKFold(3, shuffle=True, random_state=7)
    assert found.split_accuracies.tolist() == selection.cross_val_score(search, *data, cv=cv).tolist()


def test_a_search_on_random_labels_scores_at_chance(study):
    random = np.random.RandomState(0)
    noise = random.randn(300, 8), random.permutation(np.arange(300) % 2)
    models = {"tree": {"search": {"max_depth": [1, 4, "none"], "random_state": [0, 1, 2]}, "search_folds": 2}}
    found = study(models, {"kfold": {"folds": 5}}, noise)["kfold"]
    low, high = found["tree"].interval
    assert low < 0.5 < high
    assert abs(found["tree"].accuracy - 0.5) < 0.06  # two standard errors
    assert found.baseline.against_best.within_chance


def test_a_perfect_score_still_has_an_interval(study):
    apart = np.r_[0:15, 100:115].reshape(-1, 1), np.repeat([0, 1], 15)
    found = study({"tree": {}}, on=apart)["kfold"]["tree"]
    assert found.interval == pytest.approx(stats.binomtest(30, 30).proportion_ci(method="wilson"))


@pytest.mark.parametrize("scheme", [{"leave_one_out": True}, {"kfold": {"folds": 5, "stratify": False}}])
def test_noise_does_not_beat_the_baseline_where_classes_are_even(study, scheme):
    noise = np.random.RandomState(1).randn(40, 3), np.arange(40) % 2
    found = study({"naive_bayes": {}}, scheme, noise)[next(iter(scheme))]
    assert found.baseline.accuracy == pytest.approx(0.5)
    assert found.baseline.against_best.within_chance


def test_a_feature_that_counts_the_rows_is_pointed_out(study):
    result = study({"tree": {}}, on=(np.arange(30).reshape(-1, 1), np.repeat([0, 1], 15)))
    assert "Only counts the rows: x1." in result.notes[0]
