"""Find, install and drive GNU Octave."""

from typing import TYPE_CHECKING

from port.lazy import exports

if TYPE_CHECKING:
    from port.octave.session import Session

__all__ = ["Session"]
__getattr__ = exports(__name__, {"Session": "session"})
