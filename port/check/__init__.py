"""Run cases in Octave and in Python, and judge the two sets of values."""

from typing import TYPE_CHECKING

from port.lazy import exports

if TYPE_CHECKING:
    from port.check.checker import Checker
    from port.check.run import check

__all__ = ["Checker", "check"]
__getattr__ = exports(__name__, {"Checker": "checker", "check": "run"})
