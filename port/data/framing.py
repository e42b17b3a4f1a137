"""Say once which parts of a data file are X and y. `fit`, cases and studies share this."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BeforeValidator, Field

from port.data.cells import Notation, fold
from port.data.columns import Columns, brief, flatten, is_matrix, list_variables
from port.data.dataset import Dataset, Origin
from port.data.doubts import refuse_identifier, refuse_stray_row, refuse_wrong_label
from port.data.loading import locate, read_file
from port.data.table import Table
from port.errors import InputError, suggest
from port.files import shown
from port.tomlfile import Declared
from port.values import Value

Label = float | str
Labels = tuple[NDArray[np.float64], dict[float, str]]


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str | int) else value


Names = Annotated[list[int | str], Field(min_length=1), BeforeValidator(_listed)]


class Framing(Declared):
    """With only `file`, a table's last column is the label, and any other file's `X` and `y` are used."""

    file: str | None = None
    classes: dict[str, Label] | None = None  # one matrix for each class, and its label
    features: Names | None = None  # variables, side by side; in a table, columns
    label: int | str | None = None  # a variable, or a column by name or by number from 1
    label_file: str | None = None
    columns: Names | None = None  # a subset of the features
    positive: Label | None = None  # this class against the rest

    def files(self, base: Path = Path()) -> list[Path]:
        return [locate(base / name) for name in (self.file, self.label_file) if name is not None]


def frame(framing: Framing, base: Path = Path()) -> Dataset:
    """Read `framing.file`, which is relative to `base`."""
    if framing.file is None:
        raise InputError("The data needs a file: give the key `file`.")
    content, file = read_file(base / framing.file), shown(base / framing.file)
    if framing.classes and (framing.features or framing.label is not None or framing.label_file):
        raise InputError(f"{file}: --class gives both X and y, so it cannot go with --features or --label.")
    if framing.label is not None and framing.label_file:
        raise InputError(f"{file}: give --label or --label-file, not both.")
    labels = _read_labels(base / framing.label_file) if framing.label_file else None
    if isinstance(content, Table):
        dataset = _from_table(Columns.of_table(content, file), framing, labels)
    elif framing.classes:
        dataset = _from_classes(flatten(content), framing.classes, framing.columns, file)
    else:
        dataset = _from_variables(flatten(content), framing, labels, file)
    if not len(dataset.y):
        raise InputError(f"{file}: there are no examples.")
    return select(dataset, positive=framing.positive)


def select(dataset: Dataset, columns: Sequence[str | int] | None = None, positive: Label | None = None) -> Dataset:
    """A subset of the features, or one class (y = 1) against the rest (y = 0)."""
    if columns:
        places = Columns(dataset.source, dataset.X, dataset.feature_names).find(columns)
        origin = dataset.made_from
        dataset = replace(
            dataset,
            X=dataset.X[:, places],
            feature_names=[dataset.feature_names[place] for place in places],
            origin=replace(origin, places=[origin.places[place] for place in places]),
        )
    if positive is None:
        return dataset
    names = dataset.class_names
    origin = dataset.made_from
    chosen = match_class(positive, [] if origin.text_labels else dataset.classes.tolist(), names)
    if chosen is None:
        text = spelled(positive)
        hint = suggest(text, names) or f" The classes are {brief(names)}."
        raise InputError(f"{dataset.source}: there is no class {text!r}.{hint}")
    rest = names[1 - chosen] if len(names) == 2 else f"not {names[chosen]}"
    return replace(
        dataset,
        y=(dataset.codes == chosen).astype(float),
        label_names={0.0: rest, 1.0: names[chosen]},
        origin=replace(origin, all_labels=dataset.classes.tolist(), all_names=names, positive=chosen),
    )


def match_class(label: Label, labels: list[float], names: list[str]) -> int | None:
    """The index of the class with this name or number."""
    for spell in (str, fold):
        if (wanted := spell(spelled(label))) in (known := list(map(spell, names))):
            return known.index(wanted)
    number = _number(label)
    return labels.index(number) if number is not None and number in labels else None


def spelled(label: Label) -> str:
    return label if isinstance(label, str) else f"{label:.15g}"


def _number(label: Label) -> float | None:
    return Notation(grouped=False).number(label) if isinstance(label, str) else label


def _from_table(table: Columns, framing: Framing, labels: Labels | None) -> Dataset:
    if framing.classes:
        raise InputError(f"{table.source}: this is a table, so it has no variables for --class. Use --label.")
    if framing.features and framing.columns:
        raise InputError(f"{table.source}: in a table, --features and --columns mean the same. Give one of them.")
    label = None if labels else "end" if framing.label is None else framing.label
    if label and framing.label is None:
        refuse_wrong_label(table)
    dataset = _assemble(table, framing.features or framing.columns, label, labels)
    refuse_stray_row(table, dataset)
    if not (framing.features or framing.columns):
        refuse_identifier(table, dataset)
    return dataset


def _from_variables(variables: dict[str, Value], framing: Framing, labels: Labels | None, file: str) -> Dataset:
    label = framing.label
    if label is None and not labels:
        label = _usual(variables, "y")
    features = [str(name) for name in framing.features or filter(None, [_usual(variables, "X")])]
    others = [name for name, value in variables.items() if is_matrix(value) and name != label]
    if not features and len(others) == 1 and (framing.label is not None or labels):
        features = others
    if not features or (label is None and not labels):
        raise InputError(_unframed(variables, file))
    label_variable = ""
    # A name that is no variable can only be a column, as in --label 3, --label end or --label x3.
    if label is not None and (label in variables or not str(label).removeprefix("x").replace("end", "1").isdigit()):
        label_variable, label = str(label), None
        labels = label_vector(Columns.of_variable(variables, label_variable, file))
    dataset = _assemble(join_variables(variables, features, file), framing.columns, label, labels)
    return replace(dataset, origin=replace(dataset.made_from, variables=features, label_name=label_variable))


def join_variables(variables: Mapping[str, Value], names: Sequence[str], file: str) -> Columns:
    """Variables side by side. A row among several is read as a column."""
    parts = [Columns.of_variable(variables, name, file) for name in names]
    if len(parts) == 1:
        return parts[0]
    blocks = [part.numbers(range(part.width)) for part in parts]
    if any(len(block) > 1 for block in blocks) or len({block.size for block in blocks}) == 1:
        blocks = [block.T if len(block) == 1 else block for block in blocks]
    if len({len(block) for block in blocks}) > 1:
        sizes = list_variables({name: variables[name] for name in names})
        raise InputError(f"{file}: the features differ in their numbers of rows: {sizes}.")
    titles = [
        name if block.shape[1] == 1 else f"{name}({column + 1})"
        for name, block in zip(names, blocks, strict=True)
        for column in range(block.shape[1])
    ]
    return Columns(f"{file}, variables {', '.join(names)}", np.hstack(blocks), titles, named=True)


def _from_classes(
    variables: dict[str, Value], classes: dict[str, Label], columns: Sequence[str | int] | None, file: str
) -> Dataset:
    parts = [Columns.of_variable(variables, name, file) for name in classes]
    if len({part.width for part in parts}) > 1:
        sizes = list_variables({name: variables[name] for name in classes})
        raise InputError(f"{file}: the classes differ in their numbers of columns: {sizes}.")
    places = _feature_places(parts[0], columns, None)
    numbers = [_number(label) for label in classes.values()]
    numeric = all(number is not None and np.isfinite(number) for number in numbers)
    if numeric:
        y = np.array(numbers, dtype=float)
        names = {label: " + ".join(np.array(list(classes))[y == label]) for label in y.tolist()}
    else:
        texts, codes = np.unique([str(label) for label in classes.values()], return_inverse=True)
        y, names = codes.astype(float), {float(code): text for code, text in enumerate(texts.tolist())}
    return Dataset(
        np.vstack([part.numbers(places) for part in parts]),
        np.repeat(y, [len(part.values) for part in parts]),
        [parts[0].names[place] for place in places],
        names,
        f"{file}, with {', '.join(f'{name} = {label:g}' for name, label in zip(classes, y, strict=True))}",
        Origin(
            parts[0].width, places, class_variables=dict(zip(classes, y.tolist(), strict=True)), text_labels=not numeric
        ),
    )


def _assemble(
    source: Columns, columns: Sequence[str | int] | None, label: str | int | None, labels: Labels | None
) -> Dataset:
    """X from `source`, and y from its column `label` unless `labels` came from elsewhere."""
    label_place = None
    if labels is None:
        label_place, *more = source.find([str(label)])
        if more:
            raise InputError(f"{source.source}: the label must be one column, not {label}.")
        labels = source.labels(label_place)
    places = _feature_places(source, columns, label_place)
    y, label_names = labels
    if len(y) != len(source.values):
        hint = " Each example must be a row: transpose it." if len(y) == source.width else ""
        raise InputError(f"{source.source}: there are {len(source.values)} rows, but {len(y)} labels.{hint}")
    label_name = source.names[label_place] if source.named and label_place is not None else ""
    origin = Origin(source.width, places, label_place, label_name, source.named, text_labels=bool(label_names))
    return Dataset(source.numbers(places), y, [source.names[p] for p in places], label_names, source.source, origin)


def _feature_places(source: Columns, columns: Sequence[str | int] | None, label_place: int | None) -> list[int]:
    places = source.find(columns) if columns else [place for place in range(source.width) if place != label_place]
    if label_place is not None and label_place in places:
        raise InputError(f"{source.source}: column {label_place + 1} is the label, so it cannot be a feature too.")
    if not places:
        raise InputError(
            f"{source.source}: there are no features. If the labels are in another file, use --label-file."
        )
    return places


def label_vector(labels: Columns) -> Labels:
    if len(labels.values) == 1 and not labels.levels:
        labels = Columns.of_matrix(labels.values.T, labels.source)
    if labels.width != 1:
        raise InputError(
            f"{labels.source}: labels must be one row or one column, but there are {labels.width} columns."
        )
    return labels.labels(0)


def _read_labels(path: Path) -> Labels:
    content, file = read_file(path), shown(path)
    if isinstance(content, Table):
        return label_vector(Columns.of_table(content, file))
    return label_vector(Columns.of_variable(content, next(iter(content)) if len(content) == 1 else "y", file))


def _usual(variables: Mapping[str, Value], name: str) -> str | None:
    """`X` or `y`, in either case."""
    return next((each for each in (name, name.swapcase()) if each in variables), None)


def _unframed(variables: Mapping[str, Value], file: str) -> str:
    """What the file holds, and the options that would suit it."""
    shapes = {name: value.shape for name, value in variables.items() if is_matrix(value) and max(value.shape) > 1}
    wide = [name for name, shape in shapes.items() if min(shape) > 1]
    pairs = [(x, y) for x in wide for y in shapes if y not in wide and max(shapes[y]) == shapes[x][0]]
    alike = [name for name in wide if shapes[name][1] == shapes[wide[0]][1]]
    options = {f"--features {x} --label {y}": "if these are the features and the labels" for x, y in pairs[:1]}
    if len(alike) > 1:
        labels = [1, 0] if len(alike) == 2 else range(1, len(alike) + 1)
        by_class = " ".join(f"--class {name}={label}" for name, label in zip(alike, labels, strict=True))
        options[by_class] = "if each matrix holds one class"
    if wide and not options:
        options[f"--features {wide[0]} --label {shapes[wide[0]][1]}"] = "if its last column is the label"
    options = options or {"--features NAME --label NAME": "to name the features and the labels"}
    return "\n".join(
        [
            f"{file}: say which variables are X and y. It has {list_variables(variables)}. Give",
            *(f"  {option}    {when}" for option, when in options.items()),
            "In a case or study file, the keys are classes, features and label.",
        ]
    )
