"""Results as strict JSON."""

import json
import math
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from importlib.metadata import version
from pathlib import PurePath
from typing import Any

import numpy as np

VERSION = 1


def render_json(kind: str, exit_code: int, content: Mapping[str, Any]) -> str:
    header = {"format": "octport report", "version": VERSION, "kind": kind, "octport": version("octport")}
    return json.dumps(plain({**header, "exit_code": exit_code, **content}), allow_nan=False) + "\n"


def plain(value: Any) -> Any:
    """`value` in JSON's own types. A number that JSON lacks becomes the string "NaN", "Infinity" or "-Infinity"."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else json.dumps(value)
    if isinstance(value, np.ndarray | np.generic):
        ready = value.dtype.kind in "biuf" and np.isfinite(value).all()
        return value.tolist() if ready else plain(value.tolist())
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, complex):
        return {"real": plain(value.real), "imag": plain(value.imag)}
    if isinstance(value, PurePath):
        return value.as_posix()
    if is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in fields(value)}
    return str(value)
