"""Octave's fminunc, as a method for scipy.optimize.minimize."""

from port.optimize.dogleg import EXIT_MESSAGES
from port.optimize.method import octave_dogleg
from port.optimize.minimize import fminunc

__all__ = ["EXIT_MESSAGES", "fminunc", "octave_dogleg"]
