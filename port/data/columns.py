"""Named columns of numbers, taken from a table or from variables: the stuff that a framing picks X and y from."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from port.data.cells import fold
from port.data.limits import checked_shape
from port.data.table import Table
from port.errors import InputError, suggest
from port.files import decode
from port.values import Handle, Value, is_cell, is_numeric, is_sparse


@dataclass(frozen=True, eq=False)
class Columns:
    source: str
    values: NDArray[np.float64]
    names: list[str]
    named: bool = False  # the names are the file's own
    levels: dict[int, list[str]] = field(default_factory=dict)
    not_finite: dict[int, int] = field(default_factory=dict)

    @classmethod
    def of_table(cls, table: Table, source: str) -> "Columns":
        names = [name or f"x{number}" for number, name in enumerate(table.names or [""] * table.values.shape[1], 1)]
        return cls(source, table.values, names, table.names is not None, table.levels, table.not_finite)

    @classmethod
    def of_matrix(cls, values: NDArray[np.float64], source: str) -> "Columns":
        return cls.of_table(Table(values), source)

    @classmethod
    def of_variable(cls, variables: Mapping[str, Value], name: str, file: str) -> "Columns":
        if name not in variables:
            hint = suggest(name, variables) or f" It has {list_variables(variables)}."
            raise InputError(f"{file}: there is no variable {name!r}.{hint}")
        value, source = variables[name], f"{file}, variable {name!r}"
        if (texts := _texts(value)) is not None:
            levels, codes = np.unique(texts, return_inverse=True)
            return cls(source, codes[:, np.newaxis].astype(float), [name], levels={0: levels.tolist()})
        if not is_matrix(value):
            raise InputError(f"{source}: this is a {describe(value)}, not a matrix of real numbers.")
        if is_sparse(value):
            try:
                checked_shape(value.shape)
            except ValueError as error:
                raise InputError(f"{source}: as a full matrix, {error}.") from None
            value = value.toarray()
        return cls.of_matrix(np.asarray(value, dtype=float), source)

    @property
    def width(self) -> int:
        return self.values.shape[1]

    def find(self, wanted: Sequence[str | int]) -> list[int]:
        """The places of columns given by name, by number from 1, or as a range such as "3:7"."""
        places = [place for item in wanted for place in self._find(str(item))]
        if len(set(places)) < len(places):
            raise InputError(f"{self.source}: a column is given twice in {', '.join(map(str, wanted))}.")
        return places

    def _find(self, item: str) -> Sequence[int]:
        for spell in (str, fold):
            places = [place for place, name in enumerate(self.names) if spell(name) == spell(item)]
            if len(places) > 1:
                raise InputError(f"{self.source}: {len(places)} columns are called {item!r}. Give a number instead.")
            if places:
                return places
        if not (span := re.fullmatch(r"([0-9]{1,9}|end)(?:[:-]([0-9]{1,9}|end))?", item)):
            hint = suggest(item, self.names) or f" The columns are {brief(self.names)}."
            raise InputError(f"{self.source}: there is no column {item!r}.{hint}")
        first, last = (self.width if end == "end" else int(end) for end in (span[1], span[2] or span[1]))
        if not 1 <= first <= last <= self.width:
            raise InputError(f"{self.source}: there is no column {item}. They are numbered from 1 to {self.width}.")
        return range(first - 1, last)

    def numbers(self, places: Sequence[int]) -> NDArray[np.float64]:
        """These columns as features: not text, and finite."""
        for place in set(places) & set(self.levels):
            raise InputError(
                f"{self.source}: {self._title(place)} holds text, such as {self.levels[place][0]!r:.40}, so it cannot "
                "be a feature. Make it the label with --label, or leave it out with --columns."
            )
        return self._finite(places)

    def labels(self, place: int) -> tuple[NDArray[np.float64], dict[float, str]]:
        names = {float(code): text for code, text in enumerate(self.levels.get(place, []))}
        return self._finite([place])[:, 0].copy(), names

    def _finite(self, places: Sequence[int]) -> NDArray[np.float64]:
        # A run of columns is a view, so that the usual framing never copies X.
        run = range(places[0], places[0] + len(places))
        values = self.values[:, run.start : run.stop] if list(places) == list(run) else self.values[:, places]
        if values.size and not np.isfinite([values.min(), values.max()]).all():
            row, column = np.argwhere(~np.isfinite(values))[0]
            place = places[column]
            raise InputError(
                f"{self.source}, row {self.not_finite.get(place, row + 1)}, {self._title(place)}: the value is "
                f"{'missing (NaN)' if np.isnan(values[row, column]) else 'infinite'}. Fill it in, or remove the row."
            )
        return values

    def _title(self, place: int) -> str:
        return f"column {place + 1}" + (f" ({self.names[place]})" if self.named else "")


def is_matrix(value: Value) -> bool:
    return (is_numeric(value) or is_sparse(value)) and value.ndim == 2 and value.dtype.kind != "c"


def flatten(variables: Mapping[str, Value]) -> dict[str, Value]:
    """The variables, with each field of a struct as one of its own, called `data.X`."""
    flat: dict[str, Value] = {}
    for name, value in variables.items():
        fields = flatten(value) if isinstance(value, dict) else {}
        flat |= {f"{name}.{key}": item for key, item in fields.items()} or {name: value}
    return flat


def describe(value: Value) -> str:
    if isinstance(value, str | dict | Handle):
        return {str: "string", dict: "struct", Handle: "function handle"}[type(value)]
    if not hasattr(value, "dtype"):
        return "MATLAB object"
    kind = {"O": "cell", "V": "struct", "U": "char", "c": "complex", "b": "logical"}.get(value.dtype.kind, "")
    return f"{'×'.join(map(str, value.shape))} {kind} array".replace("  array", " matrix")


def list_variables(variables: Mapping[str, Value]) -> str:
    return brief([f"{name} ({describe(value)})" for name, value in variables.items()], 30) or "no variables"


def brief(items: Sequence[str], most: int = 12) -> str:
    return ", ".join(items[:most]) + (f" and {len(items) - most} more" if len(items) > most else "")


def _texts(value: Value) -> list[str] | None:
    """One text for each example, from a vector of strings in a cell or from the rows of a char matrix."""
    if is_cell(value) and 0 < value.size == max(value.shape) and all(isinstance(item, str) for item in value.flat):
        return [_readable(item.encode(errors="surrogateescape")) for item in value.flat]
    if isinstance(value, np.ndarray) and value.dtype.kind == "U" and value.ndim == 2 and value.size:
        return [_readable("".join(row).encode("latin-1")) for row in value.tolist()]
    return None


@lru_cache(maxsize=1024)
def _readable(label: bytes) -> str:
    """Octave's text is bytes, in whichever encoding its author's editor used."""
    return decode(label).strip()
