import sys
from types import ModuleType

import cloudpickle
import numpy as np
import pytest
import sklearn

from port.study import cache, run_study

MODELS = {"knn": {}, "tree": {}, "stacking": {"members": ["knn", "tree"], "params": {"cv": 2}}}


def fits(result):
    return {name: model.fits for name, model in result.models.items() if model.fits}


def accuracies(result):
    return {name: score.split_accuracies.tolist() for name, score in result["kfold"].scores.items()}


def test_a_second_run_fits_nothing_and_a_new_model_costs_only_itself(study, data):
    first, second = study(MODELS, refit=True), study(MODELS, refit=True)
    assert fits(second) == {}
    assert accuracies(second) == accuracies(first)
    assert second.fitted["stacking"].score(*data) == first.fitted["stacking"].score(*data)
    more = {"svm": {}, "selection": {"members": ["tree", "knn"], "params": {"cv": 2}}}
    assert fits(study(more | MODELS)) == {"svm": 3, "selection": 3}


@pytest.mark.parametrize(
    "change", [{"params": {"n_neighbors": 3}}, {"scale": False}, {"search": {"p": [1]}}, {"use": "naive_bayes"}]
)
def test_a_changed_member_is_fitted_again_with_its_ensemble(study, change):
    study(MODELS)
    assert fits(study(MODELS | {"knn": change})) == {"knn": 9, "stacking": 3}


def test_a_changed_seed_or_library_is_fitted_again(study, monkeypatch):
    study({"knn": {}})
    assert fits(study({"knn": {}}, seed=8)) == {"knn": 3}
    monkeypatch.setattr(sklearn, "__version__", "99.0")
    assert fits(study({"knn": {}})) == {"knn": 3}


def test_a_changed_data_file_is_fitted_again(tmp_path, data):
    file, table = tmp_path / "data.csv", np.column_stack(data)
    declared = {"data": {"file": str(file)}, "models": {"knn": {}}, "evaluate": {"holdout": True}}
    for value, expected in ((1, {"knn": 1}), (1, {}), (2, {"knn": 1})):
        table[0, 0] = value
        np.savetxt(file, table, delimiter=",")
        assert fits(run_study(declared)) == expected
    assert list(tmp_path.iterdir()) == [file]


@pytest.mark.parametrize("use", ["near.py:Near", "near:Near"])
def test_an_edit_to_what_a_model_imports_is_seen(study, project, use):
    (project / "near.py").write_text(
        "class Near:\n"
        "    def fit(self, X, y): pass\n"
        "    def predict(self, X):\n"
        "        from settings import LABEL\n"
        "        return [LABEL] * len(X)\n"
    )
    for label, expected in ((0, {"near": 3}), (0, {}), (1, {"near": 3})):
        (project / "settings.py").write_text(f"LABEL = {label}\n")
        result = study({"near": use})
        assert fits(result) == expected
        assert result["kfold"]["near"].confusion_matrix[:, label].sum() == 60


def test_an_interrupted_study_resumes(study):
    def interrupt(done, total, running):
        if done >= 5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        study(MODELS, progress=interrupt, jobs=1)
    resumed, whole = study(MODELS), study(MODELS, cache=False)
    assert 0 < sum(fits(resumed).values()) < sum(fits(whole).values())
    assert accuracies(resumed) == accuracies(whole)


def test_a_damaged_cache_is_not_believed(study, cache_folder):
    first = study({"knn": {}})
    for file in cache_folder.rglob("*.answers"):
        file.write_bytes(file.read_bytes()[:-9])
    again = study({"knn": {}})
    assert (fits(again), accuracies(again)) == ({"knn": 3}, accuracies(first))


def test_a_cache_that_cannot_be_written_is_only_a_note(study, cache_folder):
    (cache_folder / "studies").touch()
    result = study({"knn": {}})
    assert result.exit_code == 0
    assert "could not be cached" in result.notes[0]


def test_the_cache_keeps_within_its_size(study, cache_folder, monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 8000)
    for seed in range(4):
        study({"knn": {}}, seed=seed)
    assert 0 < sum(file.stat().st_size for file in cache_folder.rglob("*.answers")) <= 8000
    assert fits(study({"knn": {}}, seed=3)) == {}


def test_no_cache_leaves_nothing(study, cache_folder):
    study({"knn": {}}, cache=False)
    assert not list(cache_folder.iterdir())


def test_code_that_was_edited_after_its_import_is_not_cached(study, project, monkeypatch):
    code = "class Same:\n    def fit(self, X, y): pass\n    def predict(self, X): return [{}] * len(X)\n"
    with monkeypatch.context() as notebook:
        old = ModuleType("same")
        exec(code.format(0), vars(old))
        notebook.setitem(sys.modules, "same", old)
        (project / "same.py").write_text(code.format(1))
        cloudpickle.register_pickle_by_value(old)
        assert study({"same": "same:Same"})["kfold"]["same"].confusion_matrix[:, 0].sum() == 60
        cloudpickle.unregister_pickle_by_value(old)
    assert study({"same": "same:Same"})["kfold"]["same"].confusion_matrix[:, 1].sum() == 60
