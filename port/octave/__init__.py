"""Find, install and drive GNU Octave."""
