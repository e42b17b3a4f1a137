"""Turn each declared model into an estimator, with its scaling and its search inside it."""

import inspect
import math
import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from sklearn.base import RegressorMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import AdaBoostClassifier, StackingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.utils.validation import has_fit_parameter

from port.data import Dataset
from port.data.framing import match_class
from port.errors import InputError, PortError, suggest
from port.models.catalogue import CATALOGUE, Entry, find
from port.study import imports
from port.study.declaration import Model, members_first
from port.study.splits import digest

MAX_SEARCH = 10_000
_SCALERS = {"standard": StandardScaler, "minmax": MinMaxScaler}


@dataclass(frozen=True)
class Contender:
    use: str
    settings: dict[str, Any]  # to show
    estimator: Any
    key: str | None  # stands for all that decides its answers; None where that cannot be known
    members: list[str]
    reuses_members: bool  # it fits them just as they are, so their own answers will do
    member_folds: int  # it also cross-validates them, in so many folds
    inner_folds: int  # the most folds that it, or a part of it, cuts the training rows into
    folder: Path | None  # where the user's own code is


def build_contenders(models: Mapping[str, Model], seed: int, base: Path, data: Dataset) -> dict[str, Contender]:
    built: dict[str, Contender] = {}
    for name in members_first(models):
        try:
            built[name] = _build(name, models[name], built, seed, base, data)
        except PortError as error:
            raise type(error)(f'model "{name}": {error}') from error.__cause__
    return {name: built[name] for name in models}


def _build(name: str, model: Model, built: Mapping[str, Contender], seed: int, base: Path, data: Dataset) -> Contender:
    use = name if model.use is None else model.use
    members = {member: built[member] for member in model.members}
    entry, make, code, folder = _resolve(use, base, len(members))
    params = {key: _value(key, value, data) for key, value in {**entry.defaults, **model.params}.items()}
    search = {key: [_value(key, value, data) for value in values] for key, values in model.search.items()}
    core = _construct(make, params | _member_params(entry, members), seed, search)
    _require_probabilities(core, members)

    scale = model.scale or ("standard" if entry.scale else "none")
    if isinstance(core, AdaBoostClassifier) and members:
        scale = _boost_member(core, members[model.members[0]], scale)
    estimator, prefix = core, ""
    if model.calibrate:
        estimator, prefix = CalibratedClassifierCV(estimator, ensemble=False), "estimator__"
    if scale != "none":
        estimator, prefix = Pipeline([("scale", _SCALERS[scale]()), ("model", estimator)]), f"model__{prefix}"
    if search:
        if (size := math.prod(map(len, search.values()))) > MAX_SEARCH:
            raise InputError(f"the search has {size:,} combinations, and the limit is {MAX_SEARCH:,}.")
        grid = {prefix + key: values for key, values in search.items()}
        estimator = GridSearchCV(estimator, grid, cv=model.search_folds, scoring="accuracy")

    folds = getattr(core, "cv", 0) if entry.members == "several" and getattr(core, "weights", None) is None else 0
    folds = folds if isinstance(folds, int) else 0
    parts = [(member, contender.key) for member, contender in members.items()]
    key = digest(code, use, params, scale, search, model.search_folds, model.calibrate, seed, parts)
    settings = {"scale": scale, "params": model.params, "search": model.search, "calibrate": model.calibrate}
    return Contender(
        use=use if isinstance(use, str) else type(use).__name__,
        settings={setting: value for setting, value in settings.items() if value and value != "none"},
        estimator=estimator,
        key=key if code and all(part for _, part in parts) and _plain([params, search]) else None,
        members=model.members,
        reuses_members=entry.members == "several" and estimator is core and entry in CATALOGUE.values(),
        member_folds=folds,
        inner_folds=max(
            folds,
            model.search_folds * bool(search),
            5 * model.calibrate,
            *(member.inner_folds for member in members.values()),
        ),
        folder=folder or next((member.folder for member in members.values() if member.folder), None),
    )


def _resolve(use: Any, base: Path, members: int) -> tuple[Entry, Any, str | None, Path | None]:
    """The entry, the class or estimator, the fingerprint of its code, and the folder of the user's own code."""
    if not isinstance(use, str):
        return Entry(""), use, None, None
    if entry := find(use):
        where, name = imports.locate(entry.path, base)
        if entry.extra and find_spec(str(where)) is None:
            raise PortError(f"{where} is not installed. It comes with octport's `{entry.extra}` extra.")
        return entry, imports.load(where, name), imports.fingerprint(where), None
    where, name = imports.locate(use, base)
    if not where:
        hint = suggest(use, CATALOGUE) or f' Set `use` to one of {", ".join(CATALOGUE)}, or to "module:Class".'
        raise InputError(f"{use!r} is not in the catalogue.{hint}")
    folder = where.parent if isinstance(where, Path) else base.absolute()
    loaded = set(sys.modules)
    with imports.importing_from(folder):
        make, code = imports.load(where, name), imports.fingerprint(where, loaded)
    takes = inspect.signature(make).parameters if members and callable(make) else {}
    kind: Any = "several" if "estimators" in takes else "one" if "estimator" in takes else "none"
    return Entry(use, members=kind), make, code, folder


def _value(key: str, value: Any, data: Dataset) -> Any:
    """TOML has no None, and its keys are always text."""
    if isinstance(value, str) and value.lower() == "none":
        return None
    if key == "class_weight" and isinstance(value, dict):
        codes = {label: match_class(str(label), data.classes.tolist(), data.class_names) for label in value}
        for label in (label for label, code in codes.items() if code is None):
            raise InputError(f"class_weight names {label!r}, but the classes are {', '.join(data.class_names)}.")
        return {codes[label]: weight for label, weight in value.items()}
    return value


def _plain(value: Any) -> bool:
    """Whether the repr of `value` says all there is to say about it."""
    if isinstance(value, dict):
        return _plain(list(value.items()))
    if isinstance(value, list | tuple):
        return all(map(_plain, value))
    return value is None or isinstance(value, str | int | float)


def _member_params(entry: Entry, members: Mapping[str, Contender]) -> dict[str, Any]:
    if entry.members == "several":
        if len(members) < 2:
            raise InputError('it combines two or more models. Name them, as in members = ["knn", "naive_bayes"].')
        # scikit-learn refuses a name that holds "__", or that is also one of the ensemble's parameters.
        return {
            "estimators": [
                (f"{number}_{re.sub('_+', '_', name).lstrip('_')}", member.estimator)
                for number, (name, member) in enumerate(members.items(), 1)
            ]
        }
    if len(members) > (entry.members == "one"):
        raise InputError("it takes one member at most." if entry.members == "one" else "it takes no members.")
    return {"estimator": next(iter(members.values())).estimator} if members else {}


def _construct(make: Any, params: dict[str, Any], seed: int, search: Mapping[str, Any]) -> Any:
    """A class or function is called with `params`, and gets the seed if it takes one. An estimator is used as it is."""
    if hasattr(make, "fit") and not isinstance(make, type):
        if params:
            raise InputError("`params` are for a class. Set them on the estimator itself.")
        return make
    if not callable(make):
        raise InputError(f"{make!r:.60} is not a classifier.")
    takes = inspect.signature(make).parameters
    if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in takes.values()):
        for key in (key for key in [*params, *search] if "__" not in key):
            if key not in takes:
                hint = suggest(key, takes) or f" It has {', '.join(takes) or 'none'}."
                raise InputError(f"{getattr(make, '__name__', 'it')} has no parameter {key!r}.{hint}")
    try:
        nested = {key: params.pop(key) for key in list(params) if "__" in key}
        estimator = make(**params)
        if params.keys().isdisjoint({"random_state", "random_seed"}):
            if "random_state" in takes:
                estimator = make(**params, random_state=seed)
            elif hasattr(estimator, "get_params"):  # such as a pipeline, whose steps each have their own
                unset = [key for key, value in estimator.get_params().items() if value is None]
                estimator.set_params(**{key: seed for key in unset if key.endswith("random_state")})
        # Stacking's own default, but left unset it hides `predict` until it is fitted, and cannot be searched.
        if isinstance(estimator, StackingClassifier) and estimator.final_estimator is None:
            estimator.final_estimator = LogisticRegression()
        if nested:
            estimator.set_params(**nested)
    except Exception as error:
        raise InputError(f"could not be made: {type(error).__name__}: {error}") from error
    if not (hasattr(estimator, "fit") and hasattr(estimator, "predict")):
        raise InputError(f"{type(estimator).__name__} is not a classifier: it needs `fit` and `predict`.")
    if isinstance(estimator, RegressorMixin):
        raise InputError(f"{type(estimator).__name__} is not a classifier: it predicts quantities.")
    return estimator


def _boost_member(boosting: Any, member: Contender, scale: Any) -> Any:
    """Weights cannot pass through a pipeline, so the member's scaling moves outside. Gives the scaling to use there."""
    if isinstance(member.estimator, Pipeline) and "scale" in member.settings:
        boosting.estimator, scale = member.estimator[-1], member.settings["scale"]
    if not has_fit_parameter(boosting.estimator, "sample_weight"):
        raise InputError(f"boosting gives each row a weight, and {type(boosting.estimator).__name__} takes none.")
    return scale


def _require_probabilities(ensemble: Any, members: Mapping[str, Contender]) -> None:
    if getattr(ensemble, "voting", None) == "soft":
        for name, member in members.items():
            if not hasattr(member.estimator, "predict_proba"):
                raise InputError(
                    f"a soft vote needs probabilities, and {name!r} gives none. Give {name!r} `calibrate = true`."
                )
