"""Figures that several kinds of report share."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from port.report.document import Chart, Series, Table
from port.report.wording import capped, sentences

_MAX_CLASSES = 30


def confusion_table(
    counts: ArrayLike, classes: Sequence[str], title: str = "Confusion matrix", note: str = ""
) -> Table:
    """`counts[i][j]` rows of class i were predicted as class j."""
    classes, cut = capped(classes, _MAX_CLASSES, "classes")
    rows = [[name, *row] for name, row in zip(classes, np.asarray(counts)[:, : len(classes)].tolist(), strict=False)]
    return Table(["actual \\ predicted", *classes], rows, title, sentences(note, cut), shaded=True)


def roc_chart(curves: Mapping[str, tuple[ArrayLike, ArrayLike]], title: str = "ROC", note: str = "") -> Chart:
    """Each curve is its false positive rates and its true positive rates, by its label."""
    series = [Series(label, *rates) for label, rates in curves.items()]
    chance = Series("chance", [0, 1], [0, 1], "guide")
    span = (-0.02, 1.02)
    return Chart(
        title, "false positive rate", "true positive rate", [*series, chance], note, x_range=span, y_range=span
    )
