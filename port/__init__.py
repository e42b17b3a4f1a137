"""Octave's logistic-regression workflow in Python, and the harness that proves the numbers are the same."""

from importlib import import_module
from typing import Any

# Names load on first use, so that `import port` costs no NumPy or SciPy.
_HOMES = {
    "fminunc": "port.optimize",
    "cost_function": "port.logistic",
    "load": "port.data",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'port' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(_HOMES[name]), name)
    return value


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
