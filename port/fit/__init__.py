"""The ported workflow on a user's own data: fit, save the model, and score new cases."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from port.fit.cases import CaseFile
    from port.fit.model import Model
    from port.fit.result import Settings
    from port.fit.store import load_model
    from port.fit.workflow import fit, predict

__all__ = ["CaseFile", "Model", "Settings", "fit", "load_model", "predict"]

_HOMES = {
    "CaseFile": "cases",
    "Model": "model",
    "Settings": "result",
    "fit": "workflow",
    "load_model": "store",
    "predict": "workflow",
}


def __getattr__(name: str) -> Any:
    # Loaded on use, so that the reports can import the result alone.
    if name not in _HOMES:
        raise AttributeError(f"module 'port.fit' has no attribute {name!r}")
    return getattr(import_module(f"port.fit.{_HOMES[name]}"), name)
