import json
from xml.etree import ElementTree

import pytest
from sklearn.datasets import load_iris

from port.report import render_report, render_terminal
from port.study import run_study

MARKUP = "<script>a|b</script>"
BROKEN = {"use": "svm", "params": {"C": -1}}


def iris_study(models, evaluate):
    X, y = load_iris(return_X_y=True, as_frame=True)
    X, y = X.rename(columns={"petal length (cm)": MARKUP}), y.map({0: MARKUP, 1: "b", 2: "c"})
    return run_study({"models": models, "evaluate": evaluate}, X=X, y=y, cache=False)


@pytest.fixture(scope="module")
def result():
    models = {
        MARKUP: {"use": "logistic", "search": {"C": [0.1, 1]}, "search_folds": 2},
        "stump": {"use": "tree", "params": {"max_depth": 1}},
        "weighted_voting": {"members": ["naive_bayes", "tree", "stump"]},
        "broken": BROKEN,
    }
    evaluate = {
        "kfold": {"folds": 5},
        "holdout": {"validation_size": 0.2},
        "permutation": {"permutations": 1, "folds": 2},
    }
    return iris_study(models, evaluate)


def test_the_terminal_says_in_words_what_is_within_chance(result):
    text, best = render_terminal(result), result["kfold"].best
    assert f"stump is worse than {best} by more than chance." in text
    assert "is within chance: this data does not show which is better." in text
    assert f"{best} beats always guessing the majority class (33.3%)." in text
    assert "highest accuracy on the validation rows" in text
    assert "1 shuffle cannot show anything" in text
    assert "broken failed. InvalidParameterError" in text


@pytest.mark.parametrize("format", ["html", "markdown"])
def test_the_page_shows_what_each_model_learned_and_keeps_names_as_text(result, format):
    page = render_report(result, format)
    for part in ("Weights, largest first", "Means and variances", "Importances", "The search chose", "disagree"):
        assert part in page
    assert "Weights of the members" in page
    assert "25 rows: " in page  # the leaf that holds setosa
    assert MARKUP not in "".join(page.split("```")[::2])


def test_json(result):
    found = json.loads(render_report(result, "json"), parse_constant=pytest.fail)
    assert (found["kind"], found["exit_code"], found["models"]["broken"]["status"]) == ("study", 3, "failed")
    score = found["evaluations"]["kfold"]["scores"]["stump"]
    assert score["accuracy"] == pytest.approx(2 / 3)
    assert score["against_best"]["within_chance"] is False
    assert "fitted" not in found


def test_junit(result):
    tests = ElementTree.fromstring(render_report(result, "junit")).iter("testcase")
    assert {test.get("name"): test.find("error") is not None for test in tests} == {
        name: name == "broken" for name in result.models
    }


@pytest.mark.parametrize("models", [{"broken": BROKEN}, {"knn": {}}])
@pytest.mark.parametrize("evaluate", [{"holdout": True}, {"permutation": {"permutations": 1}}])
def test_every_format_copes_with_little_to_show(models, evaluate):
    result = iris_study(models, evaluate)
    pages = [render_report(result, format) for format in ("html", "markdown", "json", "junit")]
    assert all(next(iter(models)) in page for page in [*pages, render_terminal(result)])
