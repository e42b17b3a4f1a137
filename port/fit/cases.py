"""Find the cases to score in a file whose layout nobody has stated, by what the model was trained on."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from port.data.cells import fold
from port.data.columns import Columns, brief, flatten, is_matrix, list_variables
from port.data.framing import Labels, join_variables, label_vector, match_class, spelled
from port.data.loading import read_file
from port.data.table import Table
from port.errors import InputError
from port.files import shown
from port.fit.model import Model
from port.fit.result import Floats, Indices
from port.values import Value


@dataclass(frozen=True)
class CaseFile:
    """A file of cases. The rest is needed only where its layout is ambiguous."""

    path: str | os.PathLike[str]
    features: Sequence[str] = ()  # variables side by side; in a table, columns
    label: str | int | None = None  # a variable or a column
    transpose: bool = False  # each case is a column


@dataclass(frozen=True, eq=False)
class Cases:
    X: Floats
    actual: Indices | None
    names: list[str]
    source: str


class _Reading(NamedTuple):
    places: tuple[int, ...]
    label_place: int | None


def read_cases(file: CaseFile, model: Model) -> Cases:
    content, name = read_file(file.path), shown(Path(file.path))
    if isinstance(content, Table):
        table = Columns.of_table(content, name)
        return _from_columns(table, model, file, table.find(file.features) if file.features else None)
    return _from_variables(flatten(content), model, file, name)


def _from_variables(variables: dict[str, Value], model: Model, file: CaseFile, source: str) -> Cases:
    origin = model.origin
    label = str(file.label) if file.label in variables else None
    if label:
        file = replace(file, label=None)
    by_class = {name: value for name, value in origin.class_variables.items() if name in variables}
    if by_class and not file.features:
        return _stacked(variables, list(by_class), model, file, source)

    features = list(file.features)
    if not features and origin.variables and set(origin.variables) <= set(variables):
        features = origin.variables
        label = label or (origin.label_name if origin.label_name in variables and file.label is None else None)
    if not features:
        features = _likely_features(variables, model, file, label, source)
        if len(features) > 1:
            return _stacked(variables, features, model, file, source)
    columns = join_variables(variables, features, source)
    cases = _from_columns(columns, model, file)
    if label is None and cases.actual is None:
        others = [name for name in variables if name not in features]
        likely = [name for name in others if _holds_labels(variables, name, model, len(cases.X))]
        label = likely[0] if len(likely) == 1 else None
    if label is None:
        return cases
    labels = Columns.of_variable(variables, label, source)
    actual = _classes(label_vector(labels), model, labels.source)
    if len(actual) != len(cases.X):
        raise InputError(f"{labels.source}: there are {len(actual)} labels for {len(cases.X)} cases.")
    return replace(cases, actual=actual, source=f"{cases.source}, with labels from {label!r}")


def _likely_features(
    variables: dict[str, Value], model: Model, file: CaseFile, label: str | None, source: str
) -> list[str]:
    """The only matrix, or else those that can be read as cases."""
    matrices = [name for name, value in variables.items() if is_matrix(value) and name != label]
    if len(matrices) == 1:
        return matrices
    rows = {variables[name].shape[0] for name in matrices if min(variables[name].shape) > 1}
    likely = []
    for name in matrices:
        if not any(_holds_labels(variables, name, model, count) for count in rows):
            with suppress(InputError):
                _from_columns(Columns.of_variable(variables, name, source), model, file)
                likely.append(name)
    if not likely or (label and len(likely) > 1):
        raise InputError(
            f"{source}: the model needs cases with {len(model.feature_names)} features, and the file has "
            f"{list_variables(variables)}. Name the variables that hold them with --test-features."
        )
    return likely


def _stacked(variables: dict[str, Value], names: list[str], model: Model, file: CaseFile, source: str) -> Cases:
    """Several matrices of cases, each case named after its variable. One that held a class in training does here."""
    parts = {name: _from_columns(Columns.of_variable(variables, name, source), model, file) for name in names}
    known = model.origin.class_variables
    labels = [
        _classes((np.full(len(part.X), known[name]), _known_classes(model)), model, source)
        if name in known
        else part.actual
        for name, part in parts.items()
    ]
    given = [actual for actual in labels if actual is not None]
    return Cases(
        np.vstack([part.X for part in parts.values()]),
        np.concatenate(given) if len(given) == len(labels) else None,
        [f"{name}({case})" for name, part in parts.items() for case in part.names],
        f"{source}, variables {brief(names)}",
    )


def _from_columns(columns: Columns, model: Model, file: CaseFile, places: list[int] | None = None) -> Cases:
    if file.transpose:
        columns = _transposed(columns)
    label = None if file.label is None else columns.find([file.label])[0]
    if places is not None and len(places) != len(model.feature_names):
        raise InputError(f"{columns.source}: the model has {len(model.feature_names)} features, not {len(places)}.")
    readings = [_Reading(tuple(places), label)] if places else _readings(columns, model, label)
    if not readings and min(columns.values.shape) == 1 and not columns.levels and not file.transpose:
        # One case as a column, or the cases of one feature as a row.
        turned = _transposed(columns)
        if readings := _readings(turned, model, label):
            columns = turned
    if len(readings) != 1:
        raise InputError(_unreadable(columns, model, bool(readings)))
    chosen, label = readings[0]
    X = columns.numbers(chosen)
    names = [str(number) for number in range(1, len(X) + 1)]
    if label is None:
        return Cases(X, None, names, columns.source)
    source = f"{columns.source}, with labels from column {label + 1}"
    return Cases(X, _classes(columns.labels(label), model, f"{columns.source}, column {label + 1}"), names, source)


def _transposed(columns: Columns) -> Columns:
    return Columns.of_matrix(columns.numbers(range(columns.width)).T, f"{columns.source}, transposed")


def _readings(columns: Columns, model: Model, label: int | None) -> list[_Reading]:
    """Each way in which these columns could be the model's features, with or without labels."""
    origin, width = model.origin, columns.width
    headings = {fold(name) for name in columns.names}
    # Twin names can only be told apart by their places.
    by_name = origin.named and columns.named and len(headings) == width
    if by_name and any(fold(name) in headings for name in model.feature_names):
        if label is None and fold(origin.label_name) in headings:
            label = columns.find([origin.label_name])[0]
        return [_Reading(tuple(columns.find(model.feature_names)), label)]
    if width == origin.width and label in (None, origin.label_place):
        return [_Reading(tuple(origin.places), origin.label_place)]

    # What may stand beside the features: nothing, labels at the end, or the column of ones at the start.
    extras: list[tuple[list[int], int | None]] = [([place for place in range(width) if place != label], label)]
    if label is None and width > 1 and _are_classes(columns, width - 1, model):
        extras.append((list(range(width - 1)), width - 1))
    if width > 1 and label != 0 and not columns.levels.get(0) and (columns.values[:, 0] == 1).all():
        extras += [(rest[1:], place) for rest, place in extras]
    readings = []
    for rest, place in extras:
        unlabelled = [column for column in range(origin.width) if column != origin.label_place]
        if len(rest) == len(unlabelled):
            readings.append(_Reading(tuple(rest[unlabelled.index(column)] for column in origin.places), place))
        elif len(rest) == len(origin.places):
            readings.append(_Reading(tuple(rest), place))
    return readings


def _unreadable(columns: Columns, model: Model, ambiguous: bool) -> str:
    rows, width = columns.values.shape
    needed = len(model.feature_names)
    if ambiguous:
        return (
            f"{columns.source}: these {width} columns can be read as the model's {needed} features in more than one "
            "way. Name the column of labels with --test-label, or a table's features with --test-features."
        )
    hint = "Name a table's features with --test-features, or a column of labels with --test-label."
    if rows in (needed, model.origin.width):
        hint = "If each case is a column, add --test-transpose."
    return f"{columns.source}: this is {rows}×{width}, but the model needs a row of {needed} features a case. {hint}"


def _are_classes(columns: Columns, place: int, model: Model) -> bool:
    try:
        _classes(columns.labels(place), model, columns.source)
    except InputError:
        return False
    return True


def _holds_labels(variables: dict[str, Value], name: str, model: Model, count: int) -> bool:
    try:
        return len(_classes(label_vector(Columns.of_variable(variables, name, "")), model, "")) == count
    except InputError:
        return False


def _known_classes(model: Model) -> dict[float, str]:
    """The training file's classes, before any was set against the rest."""
    origin = model.origin
    return dict(zip(origin.all_labels or model.labels.tolist(), origin.all_names or model.class_names, strict=True))


def _classes(labels: Labels, model: Model, source: str) -> Indices:
    """Each label's index among the model's classes. Where those are words, a number says nothing about which it is."""
    origin, (y, texts), known = model.origin, labels, _known_classes(model)
    numbers, names = [] if origin.text_labels else list(known), list(known.values())
    distinct, inverse = np.unique(y, return_inverse=True)
    indices = []
    for value in distinct.tolist():
        label = texts.get(value, value)
        if (index := match_class(label, numbers, names)) is None:
            raise InputError(f"{source}: the label {spelled(label)!r} is none of the model's classes, {brief(names)}.")
        indices.append(index if origin.positive is None else int(index == origin.positive))
    return np.array(indices, dtype=np.intp)[inverse]
