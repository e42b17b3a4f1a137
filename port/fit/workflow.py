"""The coursework's steps, from framed data to theta, predictions and a saved model."""

import os
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from port.data import Dataset
from port.data.columns import brief
from port.data.doubts import doubts, require_classes
from port.errors import InputError
from port.files import shown
from port.fit.cases import CaseFile, Cases, read_cases
from port.fit.model import Model, training_design
from port.fit.result import DataSummary, FitResult, PredictResult, Scored, Settings
from port.fit.solvers import Solved, complete, solve
from port.fit.store import check_destination, load_model, save_model
from port.fit.summary import boundary, roc, summarize
from port.metrics import confusion_matrix

MAX_CLASSES = 1_000

File = str | os.PathLike[str]


def fit(
    dataset: Dataset, settings: Settings | None = None, *, test: CaseFile | File | None = None, save: File | None = None
) -> FitResult:
    """Train on `dataset`, score the cases in `test`, and write the model to `save`.

    Of two classes, the later in `dataset.classes` is y = 1. More are each set against the rest.
    """
    started = time.perf_counter()
    settings = complete(settings or Settings())
    _check_classes(dataset, settings)
    if save is not None:
        check_destination(Path(save))

    names, codes = dataset.class_names, dataset.codes
    positives = [1] if len(names) == 2 else list(range(len(names)))
    X, offset, scale = training_design(dataset, settings)
    theta = np.zeros((len(positives), X.shape[1]))
    model = Model(theta, offset, scale, settings, dataset.classes, names, dataset.feature_names, dataset.made_from)
    # Read before the work, so that a fault in the file is not found after it.
    cases = None if test is None else _read(test, model)

    solved = [solve(X, (codes == code).astype(float), names[code], settings) for code in positives]
    model = replace(model, theta=np.array([one.theta for one in solved]))
    runs, failed = [one.run for one in solved], any(one.diverged for one in solved)
    warnings = _warnings(solved)
    if save is not None and failed:
        warnings.append("The model was not saved.")
    elif save is not None:
        save_model(model, Path(save))

    data = summarize(dataset)
    with np.errstate(all="ignore"):
        scores = X @ model.theta.T
        predicted = model.decide(scores)[1]
        drawn = np.isfinite(scores).all()
        return FitResult(
            data=data,
            settings=settings,
            class_names=names,
            terms=model.terms,
            theta=model.theta[0] if len(runs) == 1 else model.theta,
            runs=runs,
            confusion=confusion_matrix(codes, predicted, len(names)),
            accuracy=float(np.mean(predicted == codes)),
            roc=[roc(names[code], codes == code, scores[:, run]) for run, code in enumerate(positives) if drawn],
            warnings=warnings + _constant(data) + doubts(dataset),
            boundary=boundary(dataset, model, runs, cases.X if cases else None) if drawn else None,
            test=_score(cases, model) if cases else None,
            saved=None if save is None or failed else shown(Path(save)),
            failed=failed,
            seconds=time.perf_counter() - started,
        )


def predict(model: File, cases: CaseFile | File) -> PredictResult:
    """Score a file of cases with a saved model."""
    loaded = load_model(model)
    return PredictResult(shown(Path(model)), loaded.settings, loaded.class_names, _score(_read(cases, loaded), loaded))


def _read(file: CaseFile | File, model: Model) -> Cases:
    cases = read_cases(file if isinstance(file, CaseFile) else CaseFile(file), model)
    if not len(cases.X):
        raise InputError(f"{cases.source}: there are no cases.")
    return cases


def _score(cases: Cases, model: Model) -> Scored:
    h, predicted = model.decide(model.scores(cases.X))
    scored = Scored(cases.source, cases.names, h, predicted, points=cases.X if cases.X.shape[1] == 2 else None)
    if cases.actual is None:
        return scored
    counts = confusion_matrix(cases.actual, predicted, len(model.labels))
    return replace(scored, actual=cases.actual, confusion=counts, accuracy=float(np.mean(predicted == cases.actual)))


def _check_classes(dataset: Dataset, settings: Settings) -> None:
    classes, source = dataset.classes, dataset.source or "The data"
    if dataset.X.ndim != 2 or dataset.y.shape != dataset.X.shape[:1] or not dataset.X.size:
        raise InputError(f"{source}: X must be a matrix and y a 1-D array, with one label for each row.")
    if not np.isfinite([dataset.X.min(), dataset.X.max(), classes[0], classes[-1]]).all():
        raise InputError(f"{source}: X or y holds NaN or Inf.")
    try:
        require_classes(dataset, MAX_CLASSES)
    except InputError as error:
        raise InputError(f"{source}: {error}") from None
    if len(classes) > 2 and settings.threshold != 0.5:
        raise InputError(f"{source}: --threshold needs two classes, not {len(classes)}. Choose one with --positive.")


def _warnings(solved: list[Solved]) -> list[str]:
    """Each warning once, with the classes that it is about. Divergence comes first."""
    if len(solved) == 1:
        return list(solved[0].warnings)
    about: dict[str, list[str]] = {}
    for one in sorted(solved, key=lambda one: not one.diverged):
        for warning in one.warnings:
            about.setdefault(warning, []).append(one.run.positive)
    return [f"Class{'es' * (len(names) > 1)} {brief(names)} against the rest. {text}" for text, names in about.items()]


def _constant(data: DataSummary) -> list[str]:
    names = brief([feature.name for feature in data.features if feature.min == feature.max])
    return [f"Constant, and so a second intercept beside the column of ones that is added: {names}."] if names else []
