"""Run cases in Octave and in Python, and judge the two sets of values."""
