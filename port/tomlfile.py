"""Read a versioned TOML file into a pydantic model, with messages that say where and what."""

import tomllib
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails

from port.errors import InputError, suggest
from port.files import read_text, shown

MAX_BYTES = 16 * 2**20


class Declared(BaseModel):
    """A table in a user's file. An unknown key is an error with a suggestion."""

    model_config = ConfigDict(extra="forbid", frozen=True, populate_by_name=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, table: Any) -> Any:
        if isinstance(table, dict):
            known = [field.alias or name for name, field in cls.model_fields.items()]
            for key in table:
                if key not in known and key not in cls.model_fields:
                    hint = suggest(key, known) or f" The keys are {', '.join(known)}."
                    raise ValueError(f"unknown key {key!r}.{hint}")
        return table


Model = TypeVar("Model", bound=Declared)


def read_toml(path: Path, model: type[Model], version: int = 1) -> Model:
    """Validate the file against `model`. Its `version` key is checked here, and is not passed on."""
    name = shown(path)
    if path.is_file() and path.stat().st_size > MAX_BYTES:
        raise InputError(f"{name}: larger than the limit of {MAX_BYTES >> 20} MiB. Put data in a data file.")
    try:
        table = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{name}: not valid TOML: {error}.") from None
    except RecursionError:
        raise InputError(f"{name}: values are nested too deeply.") from None
    found = table.pop("version", None)
    if found is None:
        raise InputError(f"{name}: the first line must be `version = {version}`.")
    if found != version:
        raise InputError(f"{name}: version {found!r} is unknown. This octport reads version {version}.")
    try:
        return model.model_validate(table)
    except ValidationError as error:
        raise InputError(f"{name}{_describe(error.errors()[0], table)}") from None


def _describe(problem: ErrorDetails, table: Any) -> str:
    """The place and cause of a problem. A table in a list is called by its name."""
    places: list[str] = []
    for step in problem["loc"]:
        if isinstance(table, list) and isinstance(step, int):
            table = table[step]
            named = isinstance(table, dict) and "name" in table
            places[-1] += f' "{table["name"]}"' if named else f" {step + 1}"
        elif isinstance(table, dict) and step in table:
            table = table[step]
            places.append(str(step))
    if problem["type"] == "missing":
        cause = f"the key {problem['loc'][-1]!r} is missing."
    elif problem["type"] == "value_error":
        cause = str(problem["ctx"]["error"])
    else:
        cause = f"{problem['msg'].replace('Input should', 'this should')}, not {problem['input']!r:.60}."
    return "".join(f", {place}" for place in places) + f": {cause}"
