"""Find what a study is about: a study file, a bundled study, a data file, or values from Python."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import ValidationError

from port.data import Dataset
from port.errors import InputError, suggest
from port.files import bundled, shown
from port.study.declaration import Study
from port.tomlfile import read_toml

Given = str | Path | Mapping[str, Any] | None


@dataclass(frozen=True)
class Source:
    name: str  # for messages
    study: Study
    base: Path  # the study's paths start here
    data: Dataset
    labels: NDArray[Any]  # the classes, as the user knows them


def bundled_studies() -> dict[str, Path]:
    return {file.stem: file for file in sorted((bundled("fixtures") / "studies").glob("*.toml"))}


def open_source(given: Given, X: ArrayLike | None, y: ArrayLike | None, framing: Mapping[str, Any]) -> Source:
    from_python = X is not None or y is not None
    if framing and (from_python or isinstance(given, Mapping)):
        raise InputError("`framing` is for a data file that is given by its name.")
    if isinstance(given, Mapping) or (given is None and from_python):
        name, study, base = "study", _validated(given or {}, "study"), Path()
    else:
        name, study, base = _read(bundled_studies()["default"] if given is None else given, framing)
    if from_python:
        return Source(name, study, base, *_from_arrays(X, y))
    if study.data is None:
        raise InputError(f'{name}: there is no data. Add data = {{ file = "exams.csv" }}, or {{ dataset = "iris" }}.')
    data = study.data.load(base)
    words = data.made_from.text_labels and study.data.positive is None
    return Source(name, study, base, data, np.array(data.class_names) if words else data.classes)


def _read(given: str | Path, framing: Mapping[str, Any]) -> tuple[str, Study, Path]:
    path, studies = Path(given), bundled_studies()
    if not path.is_file() and str(given) in studies:
        path = studies[str(given)]
    if path.suffix.lower() == ".toml":
        if framing:
            raise InputError(
                f"{path.name} is a study file. Say how to read its data in its `data` table, not in options."
            )
        return path.name if path in studies.values() else shown(path), read_toml(path, Study), path.parent
    if given == "":
        raise InputError("The name of the study or data file is empty.")
    if path.is_dir():
        raise InputError(f"{given}: this is a folder. Give a study file or a data file.")
    if not path.suffix and not path.exists() and not path.with_suffix(".mat").exists():
        hint = suggest(str(given), studies) or f" The bundled studies are {', '.join(studies)}."
        raise InputError(f"{given}: there is no such file or bundled study.{hint}")
    return shown(path), _validated({"data": {"file": str(path), **framing}}, shown(path)), Path()


def _validated(table: Mapping[str, Any], name: str) -> Study:
    try:
        return Study.model_validate({key: value for key, value in table.items() if (key, value) != ("version", 1)})
    except ValidationError as error:
        first = error.errors()[0]
        place = "".join(f", {step}" for step in first["loc"])
        raise InputError(f"{name}{place}: {first['msg'].removeprefix('Value error, ')}") from None


def _from_arrays(X: Any, y: Any) -> tuple[Dataset, NDArray[Any]]:
    from sklearn.utils import check_X_y

    try:
        rows, given = check_X_y(X, y, dtype=np.float64)
        labels, codes = np.unique(given, return_inverse=True)
    except (ValueError, TypeError) as error:
        raise InputError(f"X and y: {error}") from None
    names = [str(name) for name in getattr(X, "columns", (f"x{n}" for n in range(1, rows.shape[1] + 1)))]
    texts = {
        float(code): f"{label:.15g}" if isinstance(label, float) else str(label) for code, label in enumerate(labels)
    }
    return Dataset(rows, codes.astype(np.float64), names, texts, "X and y"), labels
