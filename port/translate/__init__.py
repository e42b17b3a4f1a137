"""Octave source to readable Python."""
