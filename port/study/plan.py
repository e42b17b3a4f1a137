"""Make each scheme's splits, and refuse data that is too thin for them before any model is fitted."""

from collections.abc import Mapping

import numpy as np

from port.data import Dataset
from port.errors import InputError
from port.study.contenders import Contender
from port.study.schemes import Scheme
from port.study.splits import Split


def make_splits(
    schemes: Mapping[str, Scheme], data: Dataset, seed: int, contenders: Mapping[str, Contender]
) -> dict[str, list[Split]]:
    splits = {}
    for name, scheme in schemes.items():
        _require_rows(name, scheme, data)
        try:
            splits[name] = scheme.splits(data.codes, seed)
        except ValueError as error:
            raise InputError(f"{name} cannot divide these {len(data.y):,} rows: {error}") from None
        _require_training_rows(name, splits[name], data, contenders)
    return splits


def _require_rows(name: str, scheme: Scheme, data: Dataset) -> None:
    rows, label = min(zip(data.counts, data.class_names, strict=True))
    if rows < scheme.fewest():
        fewer_folds = rows > 1 and hasattr(scheme, "folds")
        raise InputError(
            f"class {label} has only {rows} row{'s' * (rows > 1)}, and {name} needs {scheme.fewest()} of each class. "
            + (f"Set folds = {rows}, or add rows." if fewer_folds else "Add rows, or leave that class out.")
        )


def _require_training_rows(name: str, splits: list[Split], data: Dataset, contenders: Mapping[str, Contender]) -> None:
    y, totals = data.codes, np.array(data.counts)
    trained = np.array(
        [
            totals
            - np.bincount(y[split.test if split.shuffle is None else split.shuffle[split.test]], minlength=len(totals))
            if split.train is None
            else np.bincount(y[split.train], minlength=len(totals))
            for split in splits
        ]
    )
    fewest, label = int(trained.min()), data.class_names[trained.min(axis=0).argmin()]
    if fewest == 0:
        raise InputError(f"{name} leaves no row of class {label} to train on. Set stratify = true, or add rows.")
    for model, contender in contenders.items():
        if contender.inner_folds and (fewest < 2 or trained.max(axis=1).min() < contender.inner_folds):
            raise InputError(
                f'model "{model}" cuts its training rows into {contender.inner_folds} folds, but {name} leaves it '
                f"only {fewest} of class {label}. Add rows, use fewer inner folds, or leave that model out."
            )
