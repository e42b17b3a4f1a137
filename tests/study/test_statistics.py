import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics as reference

from port.metrics import confusion_matrix
from port.study import metrics, statistics


@given(st.integers(0, 200), st.integers(0, 200), st.sampled_from([0.8, 0.95, 0.99]))
def test_wilson_interval_and_mcnemar_equal_scipy(wins, losses, confidence):
    assume(wins + losses)
    direct = stats.binomtest(wins, wins + losses)
    interval = statistics.wilson_interval(wins / (wins + losses), wins + losses, confidence)
    assert interval == pytest.approx(direct.proportion_ci(confidence, "wilson"))
    first, second = np.repeat([[True, False, True], [False, True, True]], [wins, losses, 5], axis=1)
    assert statistics.mcnemar(first, second) == pytest.approx(direct.pvalue)


@given(st.lists(st.floats(0, 1), min_size=1, max_size=8), st.floats(0.001, 0.5))
def test_holm_rejects_what_the_step_down_procedure_rejects(p_values, level):
    rejected = set()
    for step, index in enumerate(np.argsort(p_values)):
        if p_values[index] * (len(p_values) - step) > level:
            break
        rejected.add(index)
    assert {index for index, p in enumerate(statistics.holm(p_values)) if p <= level} == rejected


def test_equal_differences_are_not_certainty():
    scores = np.array([0.9, 0.8])
    assert statistics.corrected_t_test(scores, scores, 1) == 1
    assert statistics.corrected_t_test(scores, scores - 0.1, 1) == 0.5


@given(st.integers(2, 4), st.integers(0, 30), st.integers(0, 2**31))
def test_metrics_equal_scikit_learn(classes, more, seed):
    random = np.random.RandomState(seed)
    actual = np.append(np.arange(classes), random.randint(classes, size=more))
    scores = random.randint(1, 4, (len(actual), classes)).astype(float)  # with many ties
    scores /= scores.sum(axis=1, keepdims=True)
    predicted = scores.argmax(axis=1)
    confusion = confusion_matrix(actual, predicted, classes)
    assert confusion.tolist() == reference.confusion_matrix(actual, predicted).tolist()
    by_class, macro, weighted = metrics.rates(confusion)
    for found, average in ((by_class, None), ([macro], "macro"), ([weighted], "weighted")):
        direct = reference.precision_recall_fscore_support(actual, predicted, average=average, zero_division=0)
        assert np.ravel([(each.precision, each.recall, each.f1) for each in found], "F") == pytest.approx(
            np.ravel(direct[:3])
        )
    auc = reference.roc_auc_score(actual, scores[:, 1] if classes == 2 else scores, multi_class="ovr")
    assert metrics.roc_auc(actual, scores, classes) == pytest.approx(auc)
    false, true = metrics.roc_curve([(actual, scores)], classes)
    assert np.trapezoid(true, false) == pytest.approx(auc, abs=0.005)


def test_disagreement():
    found = metrics.disagreement(np.array([0, 1, 1, 1]), {"a": np.array([0, 1, 0, 0]), "b": np.array([0, 0, 0, 0])})
    assert found.pairwise.tolist() == [[0, 0.25], [0.25, 0]]
    assert (found.not_unanimous, found.some_member_right) == (0.25, 0.5)
