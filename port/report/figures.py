"""Figures that several kinds of report share."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from port.report.document import Bar, Chart, Series, Style, Table, Text
from port.report.wording import capped, percent, sentences

_MAX_CLASSES = 30


def confusion_table(
    counts: ArrayLike, classes: Sequence[str], title: str = "Confusion matrix", note: str = ""
) -> Table:
    """`counts[i][j]` rows of class i were predicted as class j."""
    classes, cut = capped(classes, _MAX_CLASSES, "classes")
    rows = [[name, *row] for name, row in zip(classes, np.asarray(counts)[:, : len(classes)].tolist(), strict=False)]
    return Table(["actual \\ predicted", *classes], rows, title, sentences(note, cut), shaded=True)


def class_table(names: Sequence[str], counts: Sequence[int], limit: int, title: str = "") -> Table:
    total = sum(counts)
    shown, cut = capped(list(zip(names, counts, strict=True)), limit, "classes")
    rows: list[list[Text]] = [[name, f"{count:,}", Bar(percent(count / total), count / total)] for name, count in shown]
    return Table(["class", "rows", "share"], rows, title, cut)


def feature_table(rows: Sequence[Sequence[Text]], limit: int, title: str = "") -> Table:
    shown, cut = capped(rows, limit, "features")
    return Table(["feature", "mean", "std", "min", "max"], shown, title, cut)


def roc_chart(curves: Mapping[str, tuple[ArrayLike, ArrayLike]], title: str = "ROC", note: str = "") -> Chart:
    """Each curve is its false positive rates and its true positive rates, by its label."""
    series = [Series(label, *rates) for label, rates in curves.items()]
    chance = Series("chance", [0, 1], [0, 1], "guide")
    span = (-0.02, 1.02)
    return Chart(
        title, "false positive rate", "true positive rate", [*series, chance], note, x_range=span, y_range=span
    )


def class_points(points: NDArray[np.float64], codes: NDArray[np.intp], names: Sequence[str]) -> list[Series]:
    """Rows of two features, as one cloud for each class."""
    return [
        Series(name, points[codes == code, 0], points[codes == code, 1], "points") for code, name in enumerate(names)
    ]


def boundary_line(label: str, x: ArrayLike, y: ArrayLike, scores: NDArray[np.float64], style: Style = "line") -> Series:
    """Where the class changes on a grid. `scores` has one layer, which is 0 there, or one for each class."""
    from contourpy import contour_generator

    if len(scores) > 1:
        scores = np.stack([layer - np.delete(scores, k, axis=0).max(axis=0) for k, layer in enumerate(scores)])
    gap = np.full((1, 2), np.nan)
    parts = [gap]
    for layer in scores:
        for line in contour_generator(x, y, layer).lines(0.0):
            parts += [np.asarray(line), gap]
    across, up = np.concatenate(parts).T
    return Series(label, across, up, style)
