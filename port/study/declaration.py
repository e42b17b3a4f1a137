"""The study file."""

from collections.abc import Mapping
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BeforeValidator, Field, field_validator, model_validator
from sklearn import datasets

from port.data import Dataset
from port.data.framing import Framing, frame, select
from port.errors import suggest
from port.models.catalogue import CATALOGUE, find
from port.study.result import BASELINE
from port.study.schemes import Evaluate
from port.tomlfile import Declared

DATASETS = ("breast_cancer", "digits", "iris", "wine")
MAX_MODELS = 200
MAX_NESTING = 3

Seconds = Annotated[float, Field(gt=0)]


class Data(Framing):
    """A file with its framing, or one of the data sets that come with scikit-learn."""

    dataset: str | None = None

    @model_validator(mode="after")
    def _one_source(self) -> "Data":
        if (self.file is None) == (self.dataset is None):
            raise ValueError("give either `file` or `dataset`.")
        if self.dataset is not None:
            if self.dataset not in DATASETS:
                hint = suggest(self.dataset, DATASETS) or f" They are {', '.join(DATASETS)}."
                raise ValueError(f"{self.dataset!r} is not one of the data sets.{hint}")
            if unused := self.model_fields_set - {"dataset", "columns", "positive"}:
                raise ValueError(f"`{min(unused)}` needs a `file`. A `dataset` takes `columns` and `positive`.")
        return self

    def load(self, base: Path) -> Dataset:
        if self.dataset is None:
            return frame(self, base)
        found = getattr(datasets, f"load_{self.dataset}")()
        labels = {float(label): str(name) for label, name in enumerate(found.target_names)}
        whole = Dataset(
            found.data, found.target.astype(np.float64), [*map(str, found.feature_names)], labels, self.dataset
        )
        return select(whole, self.columns, self.positive)


def _scaling(given: Any) -> Any:
    return {True: "standard", False: "none"}[given] if isinstance(given, bool) else given


class Model(Declared):
    use: Any = (
        None  # a name in the catalogue, an import path or, from Python, an estimator; by default the model's name
    )
    params: dict[str, Any] = Field(default_factory=dict)
    scale: Annotated[Literal["standard", "minmax", "none"] | None, BeforeValidator(_scaling)] = None
    search: dict[str, Annotated[list[Any], Field(min_length=1)]] = Field(default_factory=dict)
    search_folds: int = Field(default=5, ge=2, le=100)
    calibrate: bool = False
    members: list[str] = Field(default_factory=list)
    timeout: Seconds | None = None


class Study(Declared):
    title: str = ""
    seed: int = Field(default=0, ge=0, lt=2**32)
    confidence: float = Field(default=0.95, ge=0.5, lt=1)
    timeout: Seconds = 600
    data: Data | None = None
    models: dict[str, Model] | None = Field(default=None, min_length=1, max_length=MAX_MODELS)
    evaluate: Evaluate | None = None

    @field_validator("evaluate")
    @classmethod
    def _some_scheme(cls, evaluate: Evaluate | None) -> Evaluate | None:
        if evaluate is not None and not evaluate.schemes():
            raise ValueError(f"name at least one of {', '.join(Evaluate.model_fields)}.")
        return evaluate

    @field_validator("models", mode="before")
    @classmethod
    def _short_forms(cls, models: Any) -> Any:
        """`bayes = "naive_bayes"` is short for `bayes = { use = "naive_bayes" }`, and so is an estimator."""
        if not isinstance(models, dict):
            return models
        return {
            name: {"use": model} if isinstance(model, str) or hasattr(model, "fit") else model
            for name, model in models.items()
        }

    @field_validator("models")
    @classmethod
    def _members_exist(cls, models: dict[str, Model] | None) -> dict[str, Model] | None:
        """A member that only the catalogue knows joins the study."""
        if models is None:
            return None
        if BASELINE in models:
            raise ValueError(f"{BASELINE!r} is the name of the baseline. Choose another.")
        complete = dict(models)
        for name, model in models.items():
            for member in model.members:
                if member not in models and find(member) is None:
                    hint = suggest(member, [*models, *CATALOGUE])
                    raise ValueError(f"{name!r} has the member {member!r}, which is not a model.{hint}")
                if model.members.count(member) > 1:
                    raise ValueError(f"{name!r} has the member {member!r} twice.")
                complete.setdefault(member, Model())
        depth: dict[str, int] = {}
        for name in members_first(complete):
            depth[name] = max((depth[member] + 1 for member in complete[name].members), default=0)
            if depth[name] > MAX_NESTING:
                raise ValueError(f"{name!r} nests ensembles more than {MAX_NESTING} deep.")
        return complete


def members_first(models: Mapping[str, Model]) -> list[str]:
    try:
        return list(TopologicalSorter({name: model.members for name, model in models.items()}).static_order())
    except CycleError as error:
        raise ValueError(f"a model is a member of itself: {' in '.join(error.args[1])}.") from None
