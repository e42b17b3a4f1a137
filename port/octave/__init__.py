"""Find, install and drive GNU Octave."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from port.octave.session import Session

__all__ = ["Session"]


def __getattr__(name: str) -> Any:
    # Loaded on use, so that Octave can be started before NumPy is imported.
    if name != "Session":
        raise AttributeError(f"module 'port.octave' has no attribute {name!r}")
    return import_module("port.octave.session").Session
