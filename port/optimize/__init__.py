"""Octave's fminunc, as a method for scipy.optimize.minimize."""
