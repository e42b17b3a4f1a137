"""Signs that X and y are not what was meant. Strong ones are refused, and weak ones are pointed out."""

import re

import numpy as np

from port.data.cells import fold
from port.data.columns import Columns, brief
from port.data.dataset import Dataset
from port.errors import InputError

_IDENTIFIER = re.compile(r"(?i:id|index|idx|row|no\.?|nr\.?|unnamed: 0|.*[\W_]id)|.*[a-z](?:Id|ID)")
_LABEL = ("label", "class", "target")


def require_classes(dataset: Dataset, most: int) -> None:
    """Refuse labels that no classifier can learn. The caller adds the data's name to the message."""
    classes, rows = dataset.classes, len(dataset.y)
    if len(classes) < 2:
        raise InputError(f"all {rows:,} rows are of class {dataset.class_names[0]}. It takes two classes or more.")
    # Any two of these signs. Each alone is true of some small set of classes.
    measured = sum([len(classes) > 10, 2 * len(classes) > max(rows, 4), bool((classes % 1).any())]) > 1
    if measured or len(classes) > most:
        raise InputError(
            f"the label takes {len(classes):,} different values in {rows:,} rows, so it looks like a measurement and "
            f"not classes, of which there may be {most:,}. Name the right column or variable with --label, or the "
            "labels' own file with --label-file."
        )


def refuse_stray_row(table: Columns, dataset: Dataset) -> None:
    """A header of numbers or a row of totals reads as an example, in a class of its own."""
    if dataset.counts.count(1) != 1 or not 2 < len(dataset.classes) < len(dataset.y) / 3:
        return
    lone = dataset.counts.index(1)
    if dataset.codes[-1] == lone:
        row, role = "last", "be a total"
    elif dataset.codes[0] == lone and not table.named:
        row, role = "first", "number the columns, or to name them"
    else:
        return
    raise InputError(
        f"{table.source}: only the {row} row has the label {dataset.class_names[lone]!r:.40}, so it seems to {role}. "
        "Put a # before it or, if it is an example, move it among the others."
    )


def refuse_wrong_label(table: Columns) -> None:
    """For a table whose last column is the label only by default."""
    first, last = table.names[0], table.names[-1]
    if fold(first) in _LABEL and fold(last) not in (*_LABEL, "y"):
        raise InputError(
            f"{table.source}: the label may be the first column ({first}) or the last ({last}). "
            "Give --label 1 or --label end."
        )


def refuse_identifier(table: Columns, dataset: Dataset) -> None:
    """For features that nobody chose. In a file sorted by class, a row's number gives its class away."""
    places = dataset.made_from.places
    for place in places if len(dataset.y) >= 10 and len(places) > 1 else []:
        column = table.values[:, place]
        if _IDENTIFIER.fullmatch(table.names[place]) and len(np.unique(column)) == len(column):
            rest = np.array([other + 1 for other in places if other != place])
            runs = np.split(rest, np.flatnonzero(np.diff(rest) > 1) + 1)
            listed = ",".join(f"{run[0]}:{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
            raise InputError(
                f"{table.source}: column {place + 1} ({table.names[place]}) seems to identify the rows, and not to be "
                f"a feature. Leave it out with --columns {listed}, or add it to that list to keep it."
            )


def doubts(dataset: Dataset) -> list[str]:
    X, (_, _, low, high) = dataset.X, dataset.statistics
    counters = [
        name
        for place, name in enumerate(dataset.feature_names)
        if len(X) >= 20 and high[place] - low[place] == len(X) - 1 and (np.diff(X[:, place]) == 1).all()
    ]
    lone = [name for name, count in zip(dataset.class_names, dataset.counts, strict=True) if count == 1]
    found = {
        "Only counts the rows: {}. If it is not a feature, leave it out with --columns.": counters,
        "A class with one row only: {}. Check that it is not a mistyped label.": lone,
    }
    return [doubt.format(brief(names)) for doubt, names in found.items() if names]
