"""Run a study, from its declaration to its result."""

import pickle
import time
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from port.data.doubts import doubts, require_classes
from port.errors import InputError
from port.study.cache import Cache
from port.study.contenders import Contender, build_contenders
from port.study.declaration import Model
from port.study.defaults import default_evaluate, default_models
from port.study.learned import read_learned, with_labels
from port.study.plan import make_splits
from port.study.pools import dask_pool, local_pool, versions
from port.study.result import BASELINE, DataSummary, ModelResult, StudyResult
from port.study.schedule import Progress, Schedule
from port.study.schemes import Permutation
from port.study.scoring import Scorer, permutation_test
from port.study.source import Given, Source, open_source
from port.study.splits import Split, digest
from port.study.workers import Shared

MAX_CLASSES = 500

_ALL_ROWS = Split(np.empty(0, np.intp), keep=True)


def run_study(
    study: Given = None,
    *,
    X: ArrayLike | None = None,
    y: ArrayLike | None = None,
    framing: Mapping[str, Any] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    timeout: float | None = None,
    cache: bool = True,
    refit: bool = True,
    progress: Progress | None = None,
) -> StudyResult:
    """Compare classifiers on the same splits.

    `study` is a study file, a bundled study's name, a data file (read as `framing` says), or a dict with a study
    file's keys. `X` and `y` take the place of its data. Fits run on `jobs` cores, by default all, or on the Dask
    cluster at `scheduler`. `timeout` takes the place of every time limit in the study. `refit=False` saves the last
    fit on all rows, which gives `result.fitted` where there is no hold-out.
    """
    start = time.perf_counter()
    if timeout is not None and not timeout > 0:
        raise InputError(f"The timeout must be above 0 seconds, not {timeout}.")
    source = open_source(study, X, y, framing or {})
    declared, data = source.study, source.data
    try:
        require_classes(data, MAX_CLASSES)
        models, notes = (declared.models, []) if declared.models else default_models(data)
        # The same class on every split. With even classes, each split's own majority scores 0% by leave-one-out.
        commonest = {"strategy": "constant", "constant": int(np.argmax(data.counts))}
        models = {**models, BASELINE: Model(use="majority", params=commonest)}
        schemes = (declared.evaluate or default_evaluate(data)).schemes()
        contenders = build_contenders(models, declared.seed, source.base, data)
        splits = make_splits(schemes, data, declared.seed, contenders)
    except InputError as error:
        raise InputError(f"{source.name}: {error}") from error.__cause__
    kept = splits.get("holdout", [_ALL_ROWS] if refit else [])

    shared = Shared(digest(data.X, data.codes), data.X, data.codes)
    store = Cache(shared.key) if cache else None
    limits = {name: timeout or model.timeout or declared.timeout for name, model in models.items()}
    schedule = Schedule(contenders, limits | {BASELINE: np.inf}, store)
    competing = [name for name in contenders if name != BASELINE]
    for scheme_name, some in splits.items():
        for name in competing if scheme_name == "permutation" else contenders:
            schedule.add(name, some)
    for name in competing:
        schedule.add(name, kept)
    used = [contender.use for contender in contenders.values()]
    if schedule.waiting:
        jobs = jobs if jobs and jobs > 0 else None
        with dask_pool(shared, scheduler, used) if scheduler else local_pool(shared, jobs, schedule.waiting) as pool:
            schedule.run(pool, progress)
    if store:
        store.trim()
        notes += [store.trouble] if store.trouble else []

    result = StudyResult(
        name=declared.title or source.name,
        seed=declared.seed,
        confidence=declared.confidence,
        data=DataSummary(data.source, len(data.y), data.class_names, data.counts, data.feature_names, *data.statistics),
        models={name: _model_result(name, contenders[name], schedule) for name in competing},
        evaluations={},
        notes=notes + doubts(data),
        environment=versions(used),
    )
    finished = [name for name in competing if name not in result.stopped]
    for scheme_name, scheme in schemes.items():
        some = splits[scheme_name]
        answers = {name: schedule.answers(name, some) for name in finished}
        if isinstance(scheme, Permutation):
            result.permutation = permutation_test(scheme, some, data.codes, answers, declared.confidence)
        else:
            result.evaluations[scheme_name] = Scorer(
                scheme, some, data.codes, data.class_names, declared.confidence
            ).evaluate(
                answers | {BASELINE: schedule.answers(BASELINE, some)},
                {name: contenders[name].members for name in finished},
            )
    for split in kept:
        result.fitted_rows = len(split.rows(data.codes)[0])
        for name in finished:
            _keep(result, name, schedule.answers(name, kept)[0].model, source)
    result.seconds = time.perf_counter() - start
    return result


def _model_result(name: str, contender: Contender, schedule: Schedule) -> ModelResult:
    own, inner = schedule.accounts(name)
    return ModelResult(
        use=contender.use,
        settings=contender.settings,
        members=contender.members,
        status=own.status,
        cause=own.cause,
        warnings=schedule.warnings(name),
        fits=own.fits + inner.fits,
        cached_fits=own.cached + inner.cached,
        seconds=own.seconds + inner.seconds,
    )


def _keep(result: StudyResult, name: str, pickled: Any, source: Source) -> None:
    model, fitted = result.models[name], pickle.loads(pickled)
    model.learned = read_learned(fitted, source.data, model.members, scaled="scale" in model.settings)
    result.fitted[name] = with_labels(fitted, source.labels)
