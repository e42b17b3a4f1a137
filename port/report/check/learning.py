"""One call's theta, predictions, cost curves and decision boundary, from both sides."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from port.check.result import CallResult, CaseResult, OutputResult, Path
from port.features import add_intercept, polynomial_features
from port.metrics import confusion_matrix
from port.report.check.values import digits, is_labels, is_real, place
from port.report.document import Badge, Block, Chart, Columns, Series, Style, Table, Text
from port.report.figures import boundary_line, class_points, confusion_table
from port.report.wording import number, percent, plural, scientific, sentences
from port.values import Value

Floats = NDArray[np.float64]

_THETA_ROWS = 40
_DISAGREEMENTS = 40
_AGREEMENTS = 6
_MAX_CLASSES = 30
_GRID = 60
_DEGREES = {(degree + 1) * (degree + 2) // 2: degree for degree in range(1, 13)}  # by the number of terms
# A log axis has no zero, so exact agreement is drawn just under one unit in the last place.
_FLOOR = 1e-17


def learning_blocks(case: CaseResult, call: CallResult) -> Iterator[Block]:
    outputs = {output.name: output for output in call.outputs if _comparable(output)}
    theta, predictions = (outputs.get(case.roles.get(role, "")) for role in ("theta", "predictions"))
    known = {**case.data, **{output.name: output.octave for output in call.outputs}, **call.inputs}
    X, y = (np.asarray(known.get(case.roles.get(role, ""))) for role in ("X", "y"))
    labels = _flat(y) if is_labels(y) and len(np.unique(y)) <= _MAX_CLASSES else None

    charts = list(_path_charts(call.path)) if call.path and len(call.path.error) > 1 else []
    if theta and labels is not None and is_real(X) and (boundary := _boundary(X, labels, theta)):
        charts.append(boundary)
    if charts:
        yield Columns(charts)
    if theta:
        yield _theta_table(theta)
    if predictions and is_labels(predictions.octave):
        yield Columns(list(_prediction_tables(predictions, labels)))


def _comparable(output: OutputResult) -> bool:
    """True where the two sides can stand value against value."""
    both = is_real(output.octave) and is_real(output.python)
    return both and output.octave.squeeze().shape == output.python.squeeze().shape


def _flat(value: Value) -> Floats:
    return np.asarray(value, dtype=float).ravel(order="F")


def _theta_table(theta: OutputResult) -> Table:
    octave, python = _flat(theta.octave), _flat(theta.python)
    same = (octave == python) | (np.isnan(octave) & np.isnan(python))
    with np.errstate(all="ignore"):
        errors = np.where(same, 0.0, np.abs(python - octave) / np.abs(octave))
    errors[np.isnan(errors)] = np.inf
    shown = np.sort(np.argsort(-errors, kind="stable")[:_THETA_ROWS]).tolist()
    rows = [
        [
            theta.name + place(index, theta.octave.shape),
            number(octave[index], 16),
            number(python[index], 16),
            scientific(errors[index]),
            digits(errors[index]),
        ]
        for index in shown
    ]
    cut = f"These are the {len(shown)} of {octave.size:,} that are furthest off." if len(shown) < octave.size else ""
    note = sentences("Each error here is relative to Octave's value in its row.", cut)
    return Table(["", "Octave", "Python", "error", "digits that agree"], rows, theta.name, note)


def _prediction_tables(predictions: OutputResult, labels: Floats | None) -> Iterator[Table]:
    octave, python = _flat(predictions.octave), _flat(predictions.python)
    if labels is not None and labels.size != octave.size:
        labels = None
    apart = np.flatnonzero(octave != python)
    shown = [*apart[:_DISAGREEMENTS].tolist(), *np.flatnonzero(octave == python)[:_AGREEMENTS].tolist()]
    columns = {"Octave": octave, "Python": python} | ({} if labels is None else {"actual": labels})
    rows: list[list[Text]] = [
        [
            index + 1,
            *(number(column[index]) for column in columns.values()),
            "same" if octave[index] == python[index] else Badge("disagree", "bad"),
        ]
        for index in shown
    ]
    title = f"Predictions: {apart.size:,} of {octave.size:,} disagree"
    cut = f"Showing {len(shown)} of {plural(octave.size, 'row')}." if len(shown) < octave.size else ""
    yield Table(
        ["row", *columns, ""],
        rows,
        title if apart.size else f"Predictions: all {octave.size:,} are the same",
        sentences(cut, "Disagreements come first." if apart.size else ""),
    )

    if labels is None:
        return
    for side, predicted in (("Octave", octave), ("Python", python)):
        classes, codes = np.unique(np.concatenate([labels, predicted]), return_inverse=True)
        if len(classes) <= _MAX_CLASSES:
            counts = confusion_matrix(codes[: len(labels)], codes[len(labels) :], len(classes))
            accuracy = f"Accuracy {percent(np.mean(labels == predicted))}."
            yield confusion_table(counts, [number(name) for name in classes], f"{side}'s confusion matrix", accuracy)


def _path_charts(path: Path) -> Iterator[Chart]:
    def steps(label: str, values: Floats, style: Style = "line") -> Series:
        return Series(label, np.arange(1, len(values) + 1), values, style)

    costs = [steps("Octave", path.octave, "halo"), steps("Python", path.python)]
    finite = np.r_[path.octave[np.isfinite(path.octave)], path.python[np.isfinite(path.python)]]
    wide = finite.size and 0 < finite.min() < finite.max() / 100
    yield Chart("Cost", "step", "cost", costs, f"From {path.source}.", log_y=bool(wide))

    # Step by step, an error of one rounding comes and goes, and would draw as a smear.
    worst = np.maximum.accumulate(np.maximum(path.error, _FLOOR))
    if path.noise is None:
        against = Series("one rounding", [1, len(worst)], [np.finfo(float).eps] * 2, "guide")
        note = "Octave's own noise was not measured."
    else:
        against = steps("Octave's noise", np.maximum(path.noise, _FLOOR), "halo")
        note = "Octave's noise is how far it moves when its inputs change in the last place."
    note = sentences(note, f"Zero is drawn at {_FLOOR:g}." if path.error[0] == 0 else "")
    errors = [against, steps("Python's error", worst)]
    # The axis always reaches the default tolerance, so that a small error looks small.
    heights = np.r_[worst, against.y, 1e-9]
    span = (_FLOOR, float(heights[np.isfinite(heights)].max()))
    yield Chart("Error by step", "step", "largest relative error so far", errors, note, log_y=True, y_range=span)


def _boundary(X: Value, labels: Floats, theta: OutputResult) -> Chart | None:
    """Where X is a column of ones and two features, or all of their powers up to some degree."""
    classes, codes = np.unique(labels, return_inverse=True)
    if X.ndim != 2 or len(X) != labels.size or X.shape[1] not in _DEGREES or len(classes) < 2:
        return None
    points, degree = X[:, 1:3].astype(float), _DEGREES[X.shape[1]]
    if not np.isfinite(points).all() or not np.allclose(X[:50], _terms(points[:50], degree)):
        return None
    # One row of theta for each class, as one-vs-all gives it, or a single vector for two classes.
    if theta.octave.shape != (len(classes), X.shape[1]) and (theta.octave.size, len(classes)) != (X.shape[1], 2):
        return None

    low, high = points.min(axis=0), points.max(axis=0)
    across, up = np.linspace(low - 0.05 * (high - low), high + 0.05 * (high - low), _GRID).T
    grid = _terms(np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2), degree)
    sides: list[tuple[str, Value, Style]] = [("Octave", theta.octave, "halo"), ("Python", theta.python, "line")]
    with np.errstate(all="ignore"):
        lines = [
            boundary_line(side, across, up, (weights.reshape(-1, X.shape[1]) @ grid.T).reshape(-1, _GRID, _GRID), style)
            for side, weights, style in sides
        ]
    series = [*lines, *class_points(points, codes, [f"y = {number(name)}" for name in classes])]
    return Chart("Decision boundary", "X(:,2)", "X(:,3)", series)


def _terms(points: Floats, degree: int) -> Floats:
    with np.errstate(all="ignore"):
        return add_intercept(polynomial_features(points, degree))
