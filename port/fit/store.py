"""Save a model as a `.mat` file that Octave loads, and read one back."""

import json
import os
from dataclasses import asdict, dataclass, replace
from math import comb
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter

from port.data import load
from port.data.dataset import Origin
from port.errors import InputError, PortError
from port.files import atomic, shown
from port.fit.model import Model
from port.fit.result import Settings
from port.fit.solvers import complete
from port.matfile import write_mat
from port.values import Value, cell

VERSION = 1
_MARK = "octport_model"
_VARIABLES = {_MARK, "theta", "mu", "sigma", "degree", "threshold", "labels", "class_names", "terms", "details"}


@dataclass(frozen=True)
class _Details:
    """What only octport needs, kept as JSON in one variable."""

    settings: Settings
    class_names: list[str]
    feature_names: list[str]
    origin: Origin


def check_destination(path: Path) -> None:
    """Only an earlier model, with nothing added to it, may be replaced."""
    if path.suffix.lower() != ".mat":
        raise InputError(f"{shown(path)}: a model's name must end in .mat.")
    if not os.path.lexists(path):
        return
    try:
        ours = not path.is_symlink() and set(load(path)) == _VARIABLES
    except PortError:
        ours = False
    if not ours:
        raise InputError(
            f"{shown(path)}: this exists and is not a saved model, so it was left alone. Use another name."
        )


def save_model(model: Model, path: Path) -> None:
    check_destination(path)
    details = _Details(model.settings, model.class_names, model.feature_names, model.origin)
    variables = {
        _MARK: VERSION,
        "theta": model.theta.T,
        "mu": model.offset[np.newaxis],
        "sigma": model.scale[np.newaxis],
        "degree": model.settings.degree,
        "threshold": model.settings.threshold,
        "labels": model.labels,
        "class_names": cell(model.class_names).T,
        "terms": cell(model.terms).T,
        "details": json.dumps(asdict(details), default=np.generic.item),
    }
    with atomic(path) as partial:
        write_mat(partial, variables)


def load_model(path: str | os.PathLike[str]) -> Model:
    variables, name = load(path), shown(Path(path))
    if _MARK not in variables:
        raise InputError(f"{name}: this is not a saved model. Make one with `octport fit DATA --save MODEL.mat`.")
    if not np.array_equal(variables[_MARK], [[VERSION]]):
        raise InputError(f"{name}: this model is from a later octport. This one reads version {VERSION}.")
    try:
        return _model(variables)
    except (KeyError, TypeError, ValueError):
        raise InputError(f"{name}: the model's variables are missing or do not fit together. Fit it again.") from None


def _model(variables: dict[str, Value]) -> Model:
    details = TypeAdapter(_Details).validate_json(variables["details"])
    theta, mu, sigma, labels, degree, threshold = (
        np.asarray(variables[name], dtype=float) for name in ("theta", "mu", "sigma", "labels", "degree", "threshold")
    )
    # What Octave users can see and change counts, so that both sides go on predicting alike.
    settings = complete(replace(details.settings, degree=int(degree.item()), threshold=threshold.item()))
    origin, classes = details.origin, len(details.class_names)
    terms = comb(len(details.feature_names) + settings.degree, settings.degree)
    if (
        theta.shape != (terms, classes if classes > 2 else 1)
        or not all(np.isfinite(array).all() for array in (theta, mu, sigma))
        or not sigma.all()
        or len(origin.places) != len(details.feature_names)
        or not all(0 <= place < origin.width and place != origin.label_place for place in origin.places)
    ):
        raise ValueError
    offset, scale, labels = mu.reshape(terms - 1), sigma.reshape(terms - 1), labels.reshape(classes)
    return Model(theta.T, offset, scale, settings, labels, details.class_names, details.feature_names, origin)
